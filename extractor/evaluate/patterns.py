"""Observation: which patterns match a card or a module. Nothing here ranks, merges or decides."""

from collections.abc import Sequence

from extractor.evaluate.facts import Artifact
from extractor.evaluate.signals import SignalTests, Test
from extractor.model.cards import Card, Evidence
from extractor.model.patterns import Pattern, PatternsByUnit

Compiled = Sequence[tuple[Pattern, Test]]


def compile_patterns(patterns: PatternsByUnit, tests: SignalTests) -> dict[str, Compiled]:
    """Each unit's patterns with their tests. Units share the tests of patterns that they share."""
    distinct = dict.fromkeys(pattern for found in patterns.values() for pattern in found)
    test_of = {pattern: tests.test(pattern.signals) for pattern in distinct}
    return {unit: [(p, test_of[p]) for p in found] for unit, found in patterns.items()}


def applicable(artifact: Artifact, patterns: Compiled) -> Compiled:
    artifact_type = "card" if isinstance(artifact, Card) else "module"
    return [entry for entry in patterns if entry[0].applies_to == artifact_type]


def evidence_for(artifact: Artifact, patterns: Compiled) -> tuple[Evidence, ...]:
    """One record per match, in the order of the patterns. What cannot be known is no match."""
    matched = [pattern for pattern, test in applicable(artifact, patterns) if test(artifact)]
    return tuple(
        Evidence(p.id, artifact.path, artifact.name, p.role, p.confidence, p.rationale)
        for p in [pattern for pattern in matched if not pattern.fallback] or matched
    )
