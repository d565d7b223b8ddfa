"""The parts of a card that only the whole graph can tell."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from extractor.model.cards import Card, Use
from extractor.model.tree import Module


def link(cards: Sequence[Card], modules: Sequence[Module]) -> tuple[Card, ...]:
    """Fill in `subclasses` and `used_by`."""
    subclasses: dict[str, list[str]] = defaultdict(list)
    users: dict[str | None, list[Use]] = defaultdict(list)
    for card in cards:
        for base in card.base_ids:
            subclasses[base].append(card.name)
        for use in card.uses:
            users[use.id].append(replace(use, name=card.name, id=card.id))
    for module in modules:
        for use in module.uses:
            users[use.id].append(replace(use, name=module.name, id=None))

    return tuple(
        replace(
            card,
            subclasses=tuple(subclasses.get(card.id, ())),
            used_by=tuple(users.get(card.id, ())),
        )
        for card in cards
    )
