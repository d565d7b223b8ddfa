"""Observation: which patterns match a card or a module. Nothing here ranks, merges or decides."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from extractor.checks.facts import Artifact
from extractor.checks.signals import SignalTests, Test
from extractor.model.cards import Card, Evidence
from extractor.model.patterns import Pattern, PatternsByUnit


class PatternEvaluator:
    """Each unit's patterns with their tests. Units share the tests of patterns that they share."""

    def __init__(self, patterns: PatternsByUnit, tests: SignalTests) -> None:
        test_of = cache(tests.test)
        self._tests: dict[tuple[str, str], list[tuple[Pattern, Test]]] = defaultdict(list)
        for unit, found in patterns.items():
            for pattern in found:
                self._tests[unit, pattern.applies_to].append((pattern, test_of(pattern.signals)))

    def applicable(self, artifact: Artifact) -> Sequence[tuple[Pattern, Test]]:
        return self._tests[artifact.unit, "card" if isinstance(artifact, Card) else "module"]

    def evidence(self, artifact: Artifact) -> tuple[Evidence, ...]:
        """One record per match, in the order of the patterns. What cannot be known is no match."""
        matched = [pattern for pattern, test in self.applicable(artifact) if test(artifact)]
        if not matched:
            return ()
        return tuple(
            Evidence(p.id, artifact.path, artifact.name, p.role, p.confidence, p.rationale)
            for p in [pattern for pattern in matched if not pattern.fallback] or matched
        )
