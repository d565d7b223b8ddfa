"""Extension points: what a subclass has to implement, and which classes do."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from extractor.graph.names import member_names
from extractor.model.cards import Card
from extractor.render.markdown import code
from extractor.render.pages.package import one_line_summary
from extractor.render.pages.site import Links, Site, capped

_MAX_NAMES = 12
_MAX_POINTS = 100
_NOT_IMPLEMENTED = ("builtins.NotImplementedError", "NotImplementedError")


class ExtensionPoint(Struct, frozen=True):
    link: str
    summary: str
    facts: dict[str, list[str]]


def is_abstract(card: Card) -> bool:
    return card.kind == "protocol" or "abstract" in card.flags


class Implementers:
    """Who implements what, in the whole workspace."""

    def __init__(self, site: Site) -> None:
        self._site = site
        abstract = {card.id: card for card in site.cards.values() if is_abstract(card)}
        wanted = {name for point in abstract.values() for name in _required(point)}
        stubs = {card.id: names for card in site.cards.values() if (names := _stubs(card))}
        self._heirs: dict[str, list[str]] = defaultdict(list)
        self._definers: dict[str, set[str]] = defaultdict(set)
        self._overriders: dict[str, list[str]] = defaultdict(list)
        self._overridden: dict[str, set[str]] = defaultdict(set)
        for card in site.cards.values():
            if card.id in abstract:
                continue
            for point_id in abstract.keys() & card.mro_ids:
                self._heirs[point_id].append(card.id)
            for name in wanted.intersection(member_names(card)) if wanted else ():
                self._definers[name].add(card.id)
            for base_id in stubs.keys() & card.mro_ids:
                defined = stubs[base_id].intersection(member_names(card))
                if filled := defined.difference(stubs.get(card.id, ())):
                    self._overriders[base_id].append(card.id)
                    self._overridden[base_id] |= filled

    def abstract(self, cards: Iterable[Card], links: Links) -> list[ExtensionPoint]:
        """Abstract classes and protocols. A private one that nothing extends is a mere type."""
        points = [
            _point(card, links, _required(card), self._heirs[card.id], self._lookalikes(card))
            for card in cards
            if is_abstract(card) and (card.visibility == "public" or self._heirs[card.id])
        ]
        return _capped(points)

    def informal(self, cards: Iterable[Card], links: Links) -> list[ExtensionPoint]:
        """Bases with a method that raises NotImplementedError, and that a subclass replaces."""
        points = [
            _point(card, links, sorted(self._overridden[card.id]), self._overriders[card.id])
            for card in cards
            if card.id in self._overriders and not is_abstract(card)
        ]
        return _capped(points)

    def is_point(self, card: Card) -> bool:
        return is_abstract(card) or card.id in self._overriders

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


def _point(
    card: Card, links: Links, names: Sequence[str], heirs: Iterable[str], alike: Iterable[str] = ()
) -> ExtensionPoint:
    facts = {
        "Implement": capped([*map(code, names)], _MAX_NAMES),
        "Implemented by": links.to_classes(heirs, _MAX_NAMES),
        "Same members": links.to_classes(alike, _MAX_NAMES),
    }
    shown = {label: lines for label, lines in facts.items() if lines}
    return ExtensionPoint(links.to_class(card.id), one_line_summary(card.summary), shown)


def _capped(points: list[ExtensionPoint]) -> list[ExtensionPoint]:
    more = [ExtensionPoint("… and more", "", {})] if len(points) > _MAX_POINTS else []
    return points[:_MAX_POINTS] + more


def _required(point: Card) -> list[str]:
    own = member_names(point) if point.kind == "protocol" else ()
    return sorted({*point.to_implement, *own} - {"__slots__"})


def _stubs(card: Card) -> set[str]:
    """A method that also builds, raises or catches something else has work of its own."""
    raising = {use.via for use in card.uses if use.name in _NOT_IMPLEMENTED}
    if raising:
        in_bodies = (use for use in card.uses if use.kind not in ("takes", "returns"))
        raising -= {use.via for use in in_bodies if use.name not in _NOT_IMPLEMENTED}
    return raising
