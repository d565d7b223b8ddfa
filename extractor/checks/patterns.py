"""Observation: which patterns match a card or a module. Nothing here ranks, merges or decides."""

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
        distinct = {id(found): found for found in patterns.values()}  # Units often share a list.
        self._list_of = {unit: id(found) for unit, found in patterns.items()}
        self._tests = {
            (key, kind): [(p, test_of(p.signals)) for p in found if p.applies_to == kind]
            for key, found in distinct.items()
            for kind in ("card", "module")
        }

    def applicable(self, artifact: Artifact) -> Sequence[tuple[Pattern, Test]]:
        kind = "card" if isinstance(artifact, Card) else "module"
        return self._tests[self._list_of[artifact.unit], kind]

    def evidence(self, artifact: Artifact) -> tuple[Evidence, ...]:
        """One record per match, in the order of the patterns. What cannot be known is no match."""
        matched = [pattern for pattern, test in self.applicable(artifact) if test(artifact)]
        if not matched:
            return ()
        return tuple(
            Evidence(p.id, artifact.path, artifact.name, p.role, p.confidence, p.rationale)
            for p in [pattern for pattern in matched if not pattern.fallback] or matched
        )
