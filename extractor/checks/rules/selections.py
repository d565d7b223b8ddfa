"""Class rules and module rules: select, then require or forbid."""

import json
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import msgspec

from extractor.checks.classifier import leading_roles
from extractor.checks.facts import Artifact, Facts
from extractor.checks.globs import Matcher, matcher, prefix_matcher
from extractor.checks.patterns import PatternEvaluator
from extractor.checks.rules.breaches import Breach, Report, selects_nothing, with_reason
from extractor.checks.signals import SignalTests, Test, Truth, negate, settle
from extractor.graph.loading import imported_names
from extractor.model.cards import Card, OutsideClass
from extractor.model.patterns import PatternsByUnit
from extractor.model.policy import BreachKey, Rule
from extractor.model.signals import Signals, words
from extractor.model.verdicts import Finding


class RuleTests(SignalTests):
    """Stricter than patterns need to be, and with `role`."""

    def __init__(self, facts: Facts, patterns: PatternsByUnit) -> None:
        super().__init__(facts)
        self._patterns = patterns

    @cached_property
    def _evaluator(self) -> PatternEvaluator:
        return PatternEvaluator(self._patterns, SignalTests(self.facts))

    def leaf(self, key: str, value: Any) -> Test:
        if key == "role":
            return self._role(matcher(words(value)))
        test, varying = super().leaf(key, value), self.facts.varying
        if varying and key in ("base", "ancestor", "is_a"):
            # A card has the bases of one branch. What holds of those may not hold of the others.
            return lambda card: None if card.id in varying else test(card)
        return test

    def _role(self, wanted: Matcher) -> Test:
        """It is open while a pattern for that role could yet match."""

        def test(artifact: Artifact) -> Truth:
            if artifact.role is not None and wanted(artifact.role):
                return True
            patterns = self._evaluator.applicable(artifact)
            tied = any(map(wanted, leading_roles(artifact.evidence)))
            could = any(wanted(p.role) and holds(artifact) is None for p, holds in patterns)
            return None if tied or could else False

        return test


def check_rule(rule: Rule, tests: RuleTests) -> Iterator[Report]:
    model = tests.facts.model
    selects = tests.test(rule.select)
    demands = _demands(rule, tests.test)
    selected = False
    for artifact in model.cards if rule.applies_to == "card" else model.modules:
        chosen = selects(artifact)
        if chosen is False:
            continue
        selected = selected or bool(chosen)
        answers = {demand: met(artifact) for demand, met in demands.items()}
        if chosen and (broken := [demand for demand, met in answers.items() if met is False]):
            yield _breach(rule, artifact, f"{artifact.name} {' and '.join(broken)}", False)
        elif not all(answers.values()):
            unmet = " or ".join(demand for demand, met in answers.items() if not met)
            question = f"whether it {unmet}" if chosen else "whether it is selected"
            cause = _cause_of_doubt(artifact, tests.facts)
            yield _breach(rule, artifact, f"undecided for {artifact.name}: {cause}", True, question)
    if rule.applies_to == "card":
        yield from _classes_without_cards(rule, tests)
    if not (selected or rule.may_be_empty):
        noun = "class" if rule.applies_to == "card" else "module"
        yield selects_nothing(rule.name, f"no {noun} is known to match `select`", rule.name)


def _demands(rule: Rule, build: Callable[[Signals], Test]) -> dict[str, Test]:
    """Each thing that the rule asks, by the words for failing it."""
    parts = (Signals(**{key: value}) for key, value in rule.require.given().items())
    demands = {f"lacks {_written(part)}": build(part) for part in parts}
    if rule.forbid.given():
        forbidden = build(rule.forbid)
        demands[f"has the forbidden {_written(rule.forbid)}"] = lambda a: negate(forbidden(a))
    return demands


def _classes_without_cards(rule: Rule, tests: RuleTests) -> Iterator[Breach]:
    selects = tests.test_of_unseen_class(rule.select)
    demands = _demands(rule, tests.test_of_unseen_class).values()
    for module, gap in tests.facts.graph.first_gaps("no-card"):
        if selects(module) is not False and not settle(False, (met(module) for met in demands)):
            message = f"{rule.name}: undecided for a class of {module.name} that has no card."
            yield Breach(
                BreachKey(rule.name, module.unit, module.name, undecided=True),
                Finding(
                    code="undecided",
                    message=message,
                    path=gap.path,
                    line=gap.line,
                    detail=gap.reason,
                ),
            )


def _breach(
    rule: Rule, artifact: Artifact, what: str, undecided: bool, question: str = ""
) -> Breach:
    message = f"{rule.name}: {what}."
    return Breach(
        BreachKey(rule.name, artifact.unit, artifact.name, undecided=undecided),
        Finding(
            code="undecided" if undecided else "broken-rule",
            message=message if undecided else with_reason(message, rule.reason),
            path=artifact.path,
            line=_line(rule, artifact),
            detail=question and f"It is not known {question}.",
        ),
    )


def _line(rule: Rule, artifact: Artifact) -> int:
    if isinstance(artifact, Card):
        return artifact.line
    globs = [glob for key, value in rule.forbid.walk() if key == "imports" for glob in words(value)]
    forbidden = prefix_matcher(globs)
    lines = (found.line for found in artifact.imports if any(map(forbidden, imported_names(found))))
    return min(lines, default=1)


def _cause_of_doubt(artifact: Artifact, facts: Facts) -> str:
    if isinstance(artifact, Card):
        if artifact.id in facts.varying:
            return "its bases depend on which branch runs"
        if not facts.ancestry_known(artifact):
            above = (facts.ancestors.get(i) for i in artifact.mro_ids)
            for outside in above:
                if isinstance(outside, OutsideClass) and not outside.mro_complete:
                    return f"its ancestor {outside.name} is in no unit and on no `search-paths`"
            return "its ancestry is not fully known"
        if not facts.members_known(artifact):
            return "its members are not fully known"
    if artifact.role_basis == "contested":
        return "its role is contested"
    return "the model does not hold all that the rule asks about"


def _written(signals: Signals) -> str:
    """As in a config file."""

    def toml(value: object) -> str:
        if isinstance(value, dict):
            return "{ " + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + " }"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(toml, value)) + "]"
        return json.dumps(value, ensure_ascii=False)

    return f"`{toml(msgspec.to_builtins(signals))[2:-2]}`"
