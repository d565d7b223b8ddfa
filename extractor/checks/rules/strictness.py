"""Signals as rules ask them: true only if true on every branch that may run."""

from functools import cached_property
from typing import Any

from extractor.checks.classifier import leading_roles
from extractor.checks.facts import Facts
from extractor.checks.globs import Matcher, matcher
from extractor.checks.patterns import PatternEvaluator
from extractor.checks.signals import SignalTests, Test, Truth
from extractor.model.cards import Card
from extractor.model.patterns import PatternsByUnit
from extractor.model.signals import words
from extractor.model.tree import Module

# These follow from the bases. A card has those of one branch.
_FROM_BASES = ("base", "ancestor", "is_a")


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
        if varying and key in _FROM_BASES:
            return lambda card: None if card.id in varying else test(card)
        return test

    def _role(self, wanted: Matcher) -> Test:
        """It is open while a pattern for that role could yet match."""

        def test(artifact: Card | Module) -> Truth:
            if artifact.role is not None and wanted(artifact.role):
                return True
            patterns = self._evaluator.applicable(artifact)
            tied = any(map(wanted, leading_roles(artifact.evidence)))
            could = any(wanted(p.role) and holds(artifact) is None for p, holds in patterns)
            return None if tied or could else False

        return test
