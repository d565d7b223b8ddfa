"""A card's facts in words, for `show` and the explorer."""

from collections.abc import Iterator

from extractor.checks.classifier import leading_roles
from extractor.graph.graph import Graph
from extractor.model.cards import Card, UseKind

USED_AS: dict[UseKind, str] = {
    "holds": "held by",
    "takes": "taken by",
    "returns": "returned by",
    "constructs": "constructed by",
    "raises": "raised by",
    "catches": "caught by",
    "refers": "referred to by",
    "calls": "called by",
    "string": "named in a string by",
}
_BASES_OF_A_ROLE = {
    "unanimous": "all evidence agrees",
    "most-confident": "the most confident evidence decides",
    "fallback": "only a fallback pattern matched",
    "contested": "equally confident evidence for {}",
    "nothing-matched": "no pattern matched",
    "ancestry-unknown": "an ancestor is unknown, so a pattern may have been missed",
}


def role_reason(card: Card) -> str:
    why = _BASES_OF_A_ROLE.get(card.role_basis, "not classified")
    return why.format(" and ".join(leading_roles(card.evidence)))


def role_explanation(card: Card) -> str:
    return f"{card.role_basis}: {role_reason(card)}"


def traits(card: Card) -> list[str]:
    """Single words that hold for it, such as "frozen"."""
    facts = {
        "error": card.error,
        "value": card.value,
        "local": card.local,
        card.visibility: card.visibility != "public",
    }
    return [*(word for word, holds in facts.items() if holds), *card.flags]


def details(card: Card, graph: Graph) -> Iterator[tuple[str, str]]:
    """Facts that only some cards have, each with its label."""
    facts = {
        "public name": card.public_name if card.public_name != card.name else None,
        "also in": ", ".join(card.other_paths),
        "only if": card.guard,
        "parameters": ", ".join(card.type_parameters),
        "mixins": ", ".join(f"{mixin.how} {mixin.name}" for mixin in card.mixins),
        "metaclass": graph.own_metaclass(card),
        "decorators": ", ".join(card.decorators),
        "to implement": ", ".join(card.to_implement),
    }
    yield from ((label, text) for label, text in facts.items() if text)
    for variant in card.variants:
        parts = [f"if {variant.guard} (line {variant.line})"]
        parts += ["not on the target"] if variant.ruled_out else []
        parts += [f"bases {', '.join(variant.bases)}"] if variant.bases else []
        parts += [f"methods {', '.join(variant.methods)}"] if variant.methods else []
        yield "variant", "; ".join(parts)
