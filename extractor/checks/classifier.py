"""Decision: from evidence to a role, and the name of the rule that decided it."""

from collections.abc import Container, Sequence
from typing import Literal, NamedTuple, get_args

from extractor.model.cards import Confidence, Evidence

Basis = Literal[
    "ancestry-unknown", "nothing-matched", "contested", "fallback", "unanimous", "most-confident"
]
_CONFIDENCES = get_args(Confidence)


class Classification(NamedTuple):
    role: str | None
    basis: Basis


def classify(
    evidence: Sequence[Evidence], ancestry_known: bool, fallback_ids: Container[str] = ()
) -> Classification:
    """The first rule that applies wins."""
    only_fallbacks = all(record.pattern_id in fallback_ids for record in evidence)
    if only_fallbacks and not ancestry_known:
        return Classification(None, "ancestry-unknown")
    if not evidence:
        return Classification(None, "nothing-matched")
    role, *rivals = leading_roles(evidence)
    if rivals:
        return Classification(None, "contested")
    if only_fallbacks:
        return Classification(role, "fallback")
    if all(record.asserted_role == role for record in evidence):
        return Classification(role, "unanimous")
    return Classification(role, "most-confident")


def leading_roles(evidence: Sequence[Evidence]) -> list[str]:
    """The roles that are asserted with the highest confidence."""
    top = max((record.confidence for record in evidence), key=_CONFIDENCES.index, default=None)
    return sorted({record.asserted_role for record in evidence if record.confidence == top})
