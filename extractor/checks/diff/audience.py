"""The units for whose sake two releases are compared. Most of a host cannot concern them."""

from collections.abc import Collection, Iterator

from extractor.graph.graph import Graph
from extractor.graph.members import Member, is_hook
from extractor.model.cards import Card, Field


class Audience:
    def __init__(self, units: Collection[str], words: Collection[str], *sides: Graph) -> None:
        """`words` are all that their text has."""
        self.units, self._words, self._graph = units, words, sides[-1]
        self._known_classes: set[str] = set()
        self._asked_of_unknown_objects: set[str] = set()
        for graph in sides:
            paths = {path for path, unit in graph.unit_of.items() if unit in units}
            for holder in map(graph.holder, set(_ids_used_in(paths, graph))):
                self._known_classes.update(holder.mro_ids if isinstance(holder, Card) else ())
            self._asked_of_unknown_objects.update(_names_asked_in(paths, graph))

    def knows(self, card: Card) -> bool:
        """Whether they name it or a subclass, or are seen to handle such an object."""
        return card.id in self._known_classes

    def may_ask_for(self, name: str) -> bool:
        """On an object that may be of any class."""
        return name in self._asked_of_unknown_objects

    def may_rely_on(self, member: Member, card: Card) -> bool:
        """Fields, special members and what is left to subclasses also concern silent code."""
        if member.name in self._words or type(member) is Field or is_hook(member):
            return True
        return self._graph.conventions(card.language).is_special(member.name)


def _ids_used_in(paths: set[str], graph: Graph) -> Iterator[str | None]:
    model = graph.model
    for path in paths & graph.modules.keys():
        module = graph.modules[path]
        yield from module.exports.values()
        yield from (use.id for use in module.uses)
        for card in graph.cards_in(path):
            yield from (card.id, *(use.id for use in card.uses))
    for call in model.calls:
        yield from (call.callee_id, call.receiver_id) if call.path in paths else ()
    yield from (each.member_id for each in model.accesses if each.path in paths)
    yield from (each.owner_id for each in model.missing_names if each.path in paths)


def _names_asked_in(paths: set[str], graph: Graph) -> Iterator[str]:
    model = graph.model
    yield from (call.name for call in model.unresolved_calls if call.path in paths)
    yield from (word for each in model.modules if each.path in paths for word in each.mentions)
