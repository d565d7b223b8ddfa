"""Groups of modules, and which may depend on which."""

from collections.abc import Iterator, Mapping, Sequence

from extractor.checks.globs import prefixes
from extractor.checks.rules.breaches import (
    Breach,
    Report,
    lost_statement,
    selects_nothing,
    site_lines,
    with_reason,
)
from extractor.checks.rules.context import Context
from extractor.graph.dependencies import Dependency, between
from extractor.graph.imports import Node
from extractor.model.errors import did_you_mean
from extractor.model.policy import GROUPS_RULE, BreachKey, Group
from extractor.model.tree import Module
from extractor.model.verdicts import Finding


def check_groups(groups: Sequence[Group], context: Context) -> Iterator[Report]:
    modules = context.graph.modules
    owners = {prefix: group for group in groups for prefix in group.modules}
    group_of: dict[str, Group] = {}
    present: set[str] = set()
    for module in modules.values():
        enclosing = list(prefixes(module.name))
        present.update(enclosing)
        if most_specific := next((prefix for prefix in enclosing if prefix in owners), None):
            group_of[module.path] = owners[most_specific]
        else:
            yield _ungrouped(module)

    names = {module.name for module in modules.values()}
    # A module with no file in the model may be in another group than the package around it.
    unread = {
        node: group
        for node in context.imports.nodes
        if node.unit and node.path not in modules and (group := _named_below(node, owners, names))
    }
    present.update(name for node in unread for name in prefixes(node.name))
    edges = [edge for edge in context.imports.edges if edge.target in unread]
    for source, line, target, *_ in {(e.source, e.target): e for e in reversed(edges)}.values():
        user = group_of.get(source.path)
        if user and not _may_use(user, unread[target]):
            site = Dependency(source.path, line, source.name, "imports", target.path, target.name)
            yield _crossing(modules[source.path], user, target.name, unread[target], [site])
    judged = {(edge.source.path, edge.line, edge.target.name) for edge in edges}
    dependencies = (
        d for d in context.graph.dependencies if (d.path, d.line, d.target) not in judged
    )

    for prefix, group in owners.items():
        if prefix not in present and not group.may_be_empty:
            what = f"the prefix `{prefix}` of `{group.name}` matches no module"
            fault = selects_nothing(GROUPS_RULE, what, prefix)
            yield fault._replace(message=fault.message + did_you_mean(prefix, present))

    for (path, target_path), sites in between(dependencies, str).items():
        user, used = group_of.get(path), group_of.get(target_path)
        if user and target_path in modules and not _may_use(user, used):
            yield _crossing(modules[path], user, modules[target_path].name, used, sites)

    for module, gap in context.graph.first_gaps("lost-statement"):
        yield lost_statement(GROUPS_RULE, module, gap.line)


def _may_use(user: Group, used: Group | None) -> bool:
    return used is not None and (used is user or used.name in user.may_use)


def _named_below(node: Node, owners: Mapping[str, Group], packages: set[str]) -> Group | None:
    """Its group, unless the nearest package around it stands for it."""
    for name in prefixes(node.name):
        if name in packages:
            return None
        if name in owners:
            return owners[name]
    return None


def _ungrouped(module: Module) -> Breach:
    message = f"{GROUPS_RULE}: {module.name} is in no group. Add it to the `modules` of one."
    return Breach(
        BreachKey(GROUPS_RULE, module.unit, module.name),
        Finding(code="ungrouped-module", message=message, path=module.path),
    )


def _crossing(
    module: Module, group: Group, target: str, used: Group | None, sites: list[Dependency]
) -> Breach:
    sites = sorted(set(sites))
    what = f"`{used.name}`" if used else "a module in no group"
    message = (
        f"{GROUPS_RULE}: {module.name} depends on {target}, but `{group.name}` may not use {what}."
    )
    return Breach(
        BreachKey(GROUPS_RULE, module.unit, module.name, target),
        Finding(
            code="forbidden-dependency",
            message=with_reason(message, group.reason),
            path=module.path,
            line=sites[0].line,
            detail=site_lines(sites),
        ),
    )
