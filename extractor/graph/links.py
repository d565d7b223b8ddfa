"""The parts of a card that only the whole graph can tell."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from extractor.graph.index import inheritance_graph
from extractor.model.cards import Card, Use
from extractor.model.tree import Module


def link(cards: Sequence[Card], modules: Sequence[Module]) -> tuple[Card, ...]:
    """Fill in `subclasses` and `used_by`."""
    inheritance = inheritance_graph(cards)
    by_id = {card.id: card for card in cards}
    users: dict[str | None, list[Use]] = defaultdict(list)
    for card in cards:
        for use in card.uses:
            users[use.id].append(replace(use, name=card.name, id=card.id))
    for module in modules:
        for use in module.uses:
            users[use.id].append(replace(use, name=module.name, id=None))

    def subclasses(card: Card) -> tuple[str, ...]:
        children = (by_id[child] for child in inheritance.successors(card.id))
        return tuple(child.name for child in children if card.id in child.base_ids)

    return tuple(
        replace(card, subclasses=subclasses(card), used_by=tuple(users.get(card.id, ())))
        for card in cards
    )
