"""Observation: which patterns match a card or a module. Nothing here ranks, merges or decides."""

from collections.abc import Sequence
from functools import cache

from extractor.checks.classifier import leading_roles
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

    def open_roles(self, artifact: Card) -> list[str]:
        """The roles that it would get or contest, if what is not known turned out to match."""
        leading = leading_roles(artifact.evidence)
        found = {
            p.role
            for p, test in self.applicable(artifact)
            if test(artifact) is None
            and p.role in leading_roles([*artifact.evidence, _evidence(p, artifact)])
        }
        return sorted({*found, *leading} - {artifact.role or ""})

    def evidence(self, artifact: Artifact) -> tuple[Evidence, ...]:
        """One record per match, in the order of the patterns. What cannot be known is no match."""
        matched = [pattern for pattern, test in self.applicable(artifact) if test(artifact)]
        if not matched:
            return ()
        chosen = [pattern for pattern in matched if not pattern.fallback] or matched
        return tuple(_evidence(pattern, artifact) for pattern in chosen)


def _evidence(p: Pattern, artifact: Artifact) -> Evidence:
    return Evidence(p.id, artifact.path, artifact.name, p.role, p.confidence, p.rationale)
