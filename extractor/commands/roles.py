"""Give cards and modules their evidence and role."""

from typing import TypeVar

from msgspec.structs import replace

from extractor.checks.classifier import classify
from extractor.checks.facts import Facts
from extractor.checks.patterns import PatternEvaluator
from extractor.checks.signals import SignalTests
from extractor.graph.graph import Graph
from extractor.model.cards import Card
from extractor.model.patterns import PatternsByUnit
from extractor.model.tree import Model, Module

ArtifactT = TypeVar("ArtifactT", Card, Module)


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
