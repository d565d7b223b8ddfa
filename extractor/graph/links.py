"""The parts of a record that only the whole graph can tell."""

from collections.abc import Sequence

from msgspec.structs import replace

from extractor.graph.grouping import grouped
from extractor.model.cards import Card, Use
from extractor.model.tree import Model, Module


def linked(model: Model) -> Model:
    """Fill in `subclasses` of cards, and `used_by` of cards, functions and constants."""
    subclasses = grouped((base, card.name) for card in model.cards for base in card.base_ids)
    users = users_by_id(model.cards, model.modules)
    return replace(
        model,
        cards=tuple(
            replace(
                card,
                subclasses=tuple(subclasses.get(card.id, ())),
                used_by=tuple(users.get(card.id, ())),
            )
            for card in model.cards
        ),
        functions=tuple(replace(f, used_by=tuple(users.get(f.id, ()))) for f in model.functions),
        constants=tuple(replace(c, used_by=tuple(users.get(c.id, ()))) for c in model.constants),
    )


def users_by_id(cards: Sequence[Card], modules: Sequence[Module]) -> dict[str | None, list[Use]]:
    """Each use turned around: filed under what is used, and naming the user."""
    users: list[tuple[Card | Module, str | None]] = [(card, card.id) for card in cards]
    users += [(module, None) for module in modules]
    return grouped(
        (use.id, Use(use.kind, user.name, user_id, use.via, use.path, use.line))
        for user, user_id in users
        for use in user.uses
    )
