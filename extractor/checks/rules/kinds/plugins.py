"""The plugins of an entry-point group have the right base, and do not import each other."""

from collections.abc import Iterator

from msgspec.structs import replace

from extractor.checks.rules.breaches import Breach, Fault, Report, selects_nothing, with_reason
from extractor.checks.rules.context import Context
from extractor.checks.rules.crossings import check_crossings
from extractor.checks.rules.explanations import cause_of_doubt
from extractor.checks.rules.kinds.layers import keep_apart
from extractor.checks.signals import Test
from extractor.graph.members import ClassMember
from extractor.model.cards import Card
from extractor.model.definitions import Constant
from extractor.model.errors import did_you_mean
from extractor.model.policy import BreachKey, Plugins
from extractor.model.signals import Signals
from extractor.model.tree import EntryPoint, Unit
from extractor.model.verdicts import Finding
from extractor.model.wildcards import wildcard_matcher


def check_plugins(rule: Plugins, context: Context) -> Iterator[Report]:
    rule, graph = replace(rule, name=rule.name or rule.group), context.graph
    every = [(unit, point) for unit in graph.model.units for point in unit.entry_points]
    in_group = wildcard_matcher(rule.group)
    points = [(unit, point) for unit, point in every if in_group(point.group)]
    if not (points or rule.may_be_empty):
        fault = selects_nothing(rule.name, "no unit has an entry point in this group", rule.group)
        hint = did_you_mean(rule.group, {point.group for _, point in every})
        yield fault._replace(message=fault.message + hint)

    bases = [each for each in graph.names.resolve(rule.base or "") if isinstance(each, Card)]
    if rule.base and not bases:
        yield from context.mentions.check_word(rule.name, "is_a", rule.base)
    if rule.base:
        test = context.tests.test(Signals(is_a=tuple(base.name for base in bases) or rule.base))
        needed = set()
        for unit, point in points:
            for breach in _check_target(rule, unit, point, test, context):
                needed.add(point.name)
                if point.name not in rule.unchecked:
                    yield breach
        for name in sorted({*rule.unchecked} - needed):
            message = f"{rule.name}: `{name}` need not be `unchecked`. Delete it there."
            yield Fault("unused-exception", message, name)

    # The unit that defines the base is the host. It may have plugins of its own.
    plugins = {unit.name for unit, _ in points} - {base.unit for base in bases}
    zones = {node: node.unit for node in context.imports.nodes if node.unit in plugins}
    yield from check_crossings(rule, context, zones, keep_apart)


def _check_target(
    rule: Plugins, unit: Unit, point: EntryPoint, has_base: Test, context: Context
) -> Iterator[Breach]:
    target, name = context.graph.target(point, unit.name), point.dotted
    path, line = point.path or unit.path, point.line or 1
    if isinstance(target, Card):
        verdict, path, line = has_base(target), target.path, target.line
        doubt = cause_of_doubt(target, context.facts)
        fault = f"does not descend from {rule.base}"
    elif target is None:
        home = context.graph.module_named(point.module, unit.name)
        names = context.graph.module_names(home) if home and point.names else None
        is_gone = names and names.complete and point.names[0] not in names.known
        verdict = False if is_gone else None
        doubt, fault = "it is no class of the workspace", "does not exist"
    else:
        is_value = isinstance(target, Constant | ClassMember)
        verdict = None if is_value else False
        path, line = getattr(target, "path", path), getattr(target, "line", line)
        doubt, fault = "it is not known to be a class", f"is no class, and so no {rule.base}"
    if verdict:
        return
    subject = f"the plugin `{point.name}`, {name}"
    undecided = verdict is None
    message = (
        f"undecided for {subject}: {doubt}. To accept that, list it under `unchecked`."
        if undecided
        else f"{subject}, {fault}."
    )
    finding = Finding(
        code="undecided" if undecided else "wrong-plugin",
        message=with_reason(f"{rule.name}: {message}", "" if undecided else rule.reason),
        path=path,
        line=line,
    )
    yield Breach(BreachKey(rule.name, unit.name, name, undecided=undecided), finding)
