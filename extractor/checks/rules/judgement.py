"""Run every rule on a whole workspace, and keep what concerns the part that is checked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from extractor.checks.facts import Facts
from extractor.checks.rules.breaches import Breach, Fault, Report
from extractor.checks.rules.cycles import check_cycles
from extractor.checks.rules.groups import check_groups
from extractor.checks.rules.mentions import Mentions
from extractor.checks.rules.purity import check_purity
from extractor.checks.rules.selections import RuleTests, check_rule
from extractor.graph.graph import Graph
from extractor.graph.routes import reachable
from extractor.model.patterns import PatternsByUnit
from extractor.model.policy import Policy
from extractor.model.tree import Gap


@dataclass(frozen=True, slots=True)
class Judgement:
    """Before the baseline is applied."""

    breaches: tuple[Breach, ...] = ()
    """Of the whole workspace."""
    faults: tuple[Fault, ...] = ()
    unreadable: tuple[Gap, ...] = ()
    """Files that could change the answer for the part that is checked."""


def judge(
    graph: Graph, policy: Policy, patterns: PatternsByUnit, selects: Callable[[str], bool]
) -> Judgement:
    if not policy.rule_count:
        return Judgement()
    reports = list(_reports(Facts(graph), policy, patterns))
    breaches = (report for report in reports if isinstance(report, Breach))
    return Judgement(
        tuple(sorted(breaches, key=lambda breach: (breach.key, breach.finding.path))),
        tuple(dict.fromkeys(report for report in reports if isinstance(report, Fault))),
        _unreadable(graph, selects),
    )


def _reports(facts: Facts, policy: Policy, patterns: PatternsByUnit) -> Iterator[Report]:
    tests, mentions = RuleTests(facts, patterns), Mentions(facts, patterns)
    for rule in policy.rules:
        yield from mentions.check_rule(rule)
        yield from check_rule(rule, tests)
    yield from check_groups(policy.groups, facts)
    every_load = facts.graph.loads if policy.purity else []
    for purity in policy.purity:
        for target in purity.must_not_load:
            yield from mentions.check_word(purity.name, "imports", target)
        yield from check_purity(purity, facts, every_load)
    if policy.no_unit_cycles:
        yield from check_cycles(facts)


def _unreadable(graph: Graph, selects: Callable[[str], bool]) -> tuple[Gap, ...]:
    """Those in the units that are checked, and in any unit that they depend on."""
    model = graph.model
    gaps = [gap for gap in model.gaps if gap.kind == "unreadable"]
    if not gaps:
        return ()
    checked = sorted({file.unit for file in model.files if selects(file.path)})
    units = reachable(graph.unit_dependencies, checked)
    beyond = {file.path for file in model.files if file.unit not in units}
    return tuple(gap for gap in gaps if gap.path not in beyond)
