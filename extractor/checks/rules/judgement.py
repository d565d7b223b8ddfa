"""Run every rule on a whole workspace, and keep what concerns the part that is checked."""

from collections.abc import Callable

from msgspec import Struct

from extractor.checks.rules.breaches import Breach, Fault
from extractor.checks.rules.context import Context
from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped, reachable
from extractor.model.policy import Policy
from extractor.model.tree import Gap


class Judgement(Struct, frozen=True):
    """Before the baseline is applied."""

    breaches: tuple[Breach, ...] = ()
    """Of the whole workspace."""
    faults: tuple[Fault, ...] = ()
    unreadable: tuple[Gap, ...] = ()
    """Files that could change the answer for the part that is checked."""


def judge(context: Context, policy: Policy, selects: Callable[[str], bool]) -> Judgement:
    if not policy.rule_count:
        return Judgement()
    from extractor.checks.rules.kinds import KINDS

    reports = [
        report
        for key, check in KINDS.items()
        if (setting := getattr(policy, key))
        for report in check(setting, context)
    ]
    breaches = (report for report in reports if isinstance(report, Breach))
    return Judgement(
        tuple(sorted(breaches, key=lambda breach: (breach.key, breach.finding.path))),
        tuple(dict.fromkeys(report for report in reports if isinstance(report, Fault))),
        _unreadable(context.graph, selects),
    )


def _unreadable(graph: Graph, selects: Callable[[str], bool]) -> tuple[Gap, ...]:
    """Those in the units that are checked, and in any unit that they depend on."""
    model = graph.model
    gaps = [gap for gap in model.gaps if gap.kind == "unreadable"]
    if not gaps:
        return ()
    checked = {file.unit for file in model.files if selects(file.path)}
    units = reachable(checked, grouped(graph.unit_dependencies))
    beyond = {file.path for file in model.files if file.unit not in units}
    return tuple(gap for gap in gaps if gap.path not in beyond)
