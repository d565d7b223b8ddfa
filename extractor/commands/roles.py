"""Give cards and modules their evidence and role."""

from typing import TypeVar, get_args

from msgspec.structs import replace

from extractor.checks.classifier import classify
from extractor.checks.facts import Facts
from extractor.checks.patterns import PatternEvaluator
from extractor.checks.signals import SignalTests
from extractor.graph.graph import Graph
from extractor.model.cards import Card, Kind
from extractor.model.patterns import PatternsByUnit
from extractor.model.tree import Model, Module

ArtifactT = TypeVar("ArtifactT", Card, Module)


def undecided(graph: Graph, patterns: PatternsByUnit) -> dict[str, dict[str, list[str]]]:
    """By the id of a card, each role and kind that it may have, though that is not known."""
    tests = SignalTests(Facts(graph))
    evaluator = PatternEvaluator(patterns, tests)
    is_of = {kind: tests.leaf("kind", kind) for kind in get_args(Kind)}
    found = {}
    for card in graph.model.cards:
        roles = evaluator.open_roles(card)
        kinds = [kind for kind, test in is_of.items() if test(card) is None]
        if roles or kinds:
            found[card.id] = {"role": roles, "kind": kinds}
    return found


def with_roles(model: Model, patterns: PatternsByUnit) -> Model:
    evaluator = PatternEvaluator(patterns, SignalTests(Facts(Graph(model))))
    fallbacks = {unit: {p.id for p in found if p.fallback} for unit, found in patterns.items()}

    def classified(artifact: ArtifactT, ancestry_known: bool) -> ArtifactT:
        evidence = evaluator.evidence(artifact)
        if artifact.evidence:  # A framework stated it, so no fallback applies.
            evidence = artifact.evidence + tuple(
                each for each in evidence if each.pattern_id not in fallbacks[artifact.unit]
            )
        role, basis = classify(evidence, ancestry_known, fallbacks[artifact.unit])
        return replace(artifact, role=role, role_basis=basis, evidence=evidence)

    return replace(
        model,
        cards=tuple(classified(card, card.mro_complete) for card in model.cards),
        modules=tuple(classified(module, True) for module in model.modules),
    )
