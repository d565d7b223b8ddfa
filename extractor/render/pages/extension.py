"""Extension points: abstract classes and protocols, what to implement, and who does."""

from collections import defaultdict

from msgspec import Struct

from extractor.evaluate.names import member_names
from extractor.model.cards import Card
from extractor.render.markdown import code
from extractor.render.pages.cards import Fact
from extractor.render.pages.package import one_line_summary
from extractor.render.pages.site import Links, Site, capped

_MAX_NAMES = 12


class ExtensionPoint(Struct, frozen=True):
    link: str
    summary: str
    facts: list[Fact]


def is_extension_point(card: Card) -> bool:
    return card.kind == "protocol" or "abstract" in card.flags


class Implementers:
    """Who implements what, in the whole workspace."""

    def __init__(self, site: Site) -> None:
        self._site = site
        points = {card.id: card for card in site.cards.values() if is_extension_point(card)}
        wanted = {name for point in points.values() for name in _required(point)}
        self._heirs: dict[str, list[str]] = defaultdict(list)
        self._definers: dict[str, set[str]] = defaultdict(set)
        for card in site.cards.values():
            if card.id not in points:
                for point_id in points.keys() & card.mro_ids:
                    self._heirs[point_id].append(card.id)
                for name in wanted.intersection(member_names(card)):
                    self._definers[name].add(card.id)

    def view(self, point: Card, links: Links) -> ExtensionPoint:
        required = _required(point)
        facts = [
            Fact("Implement", links=capped([*map(code, required)], _MAX_NAMES)),
            Fact("Implemented by", links=links.to_classes(self._heirs[point.id], _MAX_NAMES)),
            Fact("Same members", links=links.to_classes(self._lookalikes(point), _MAX_NAMES)),
        ]
        shown = [fact for fact in facts if fact.links]
        return ExtensionPoint(links.to_class(point.id), one_line_summary(point.summary), shown)

    def _lookalikes(self, point: Card) -> set[str]:
        """A protocol needs no subclass: these define each of its members, going by name."""
        required = _required(point)
        # Half of all classes have an `__init__` or a `__call__`: such names tell nothing.
        if point.kind != "protocol" or all(name.startswith("__") for name in required):
            return set()
        definers = [self._definers[name] for name in required]
        return {
            card_id
            for card_id in min(definers, key=len).difference(self._heirs[point.id])
            if not any(ids.isdisjoint(self._site.cards[card_id].mro_ids) for ids in definers)
        }


def _required(point: Card) -> list[str]:
    own = member_names(point) if point.kind == "protocol" else ()
    return sorted({*point.to_implement, *own} - {"__slots__"})
