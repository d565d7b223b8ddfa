"""Groups of modules, and which may depend on which."""

from collections.abc import Iterator, Sequence

from extractor.checks.facts import Facts
from extractor.checks.globs import prefixes
from extractor.checks.rules.breaches import (
    Breach,
    Report,
    lost_statement,
    selects_nothing,
    site_lines,
    with_reason,
)
from extractor.graph.dependencies import Dependency, between
from extractor.model.errors import did_you_mean
from extractor.model.policy import GROUPS_RULE, BreachKey, Group
from extractor.model.tree import Module
from extractor.model.verdicts import Finding


def check_groups(groups: Sequence[Group], facts: Facts) -> Iterator[Report]:
    if not groups:
        return
    modules = facts.graph.modules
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

    for prefix, group in owners.items():
        if prefix not in present and not group.may_be_empty:
            what = f"the prefix `{prefix}` of `{group.name}` matches no module"
            fault = selects_nothing(GROUPS_RULE, what, prefix)
            yield fault._replace(message=fault.message + did_you_mean(prefix, present))

    for (path, target_path), sites in between(facts.graph.dependencies, str).items():
        user, used = group_of.get(path), group_of.get(target_path)
        allowed = user and used and (used is user or used.name in user.may_use)
        if user and target_path in modules and not allowed:
            yield _crossing(modules[path], user, modules[target_path], used, sites)

    for module, gap in facts.graph.first_gaps("lost-statement"):
        yield lost_statement(GROUPS_RULE, module, gap.line)


def _ungrouped(module: Module) -> Breach:
    message = f"{GROUPS_RULE}: {module.name} is in no group. Add it to the `modules` of one."
    return Breach(
        BreachKey(GROUPS_RULE, module.unit, module.name),
        Finding(code="ungrouped-module", message=message, path=module.path),
    )


def _crossing(
    module: Module, group: Group, target: Module, used: Group | None, sites: list[Dependency]
) -> Breach:
    sites = sorted(set(sites))
    what = f"`{used.name}`" if used else "a module in no group"
    message = (
        f"{GROUPS_RULE}: {module.name} depends on {target.name},"
        f" but `{group.name}` may not use {what}."
    )
    return Breach(
        BreachKey(GROUPS_RULE, module.unit, module.name, target.name),
        Finding(
            code="forbidden-dependency",
            message=with_reason(message, group.reason),
            path=module.path,
            line=sites[0].line,
            detail=site_lines(sites),
        ),
    )
