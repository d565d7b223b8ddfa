"""The units for whose sake two releases are compared. Most of a host cannot concern them."""

from collections.abc import Collection, Iterable, Iterator

from extractor.graph.graph import Graph
from extractor.graph.index import Defined
from extractor.graph.members import ClassMember, MemberPair, is_alike, is_hook, own_members
from extractor.model.cards import Card, Field
from extractor.model.conventions import Conventions


class Audience:
    def __init__(self, units: Collection[str], words: set[str], before: Graph, now: Graph) -> None:
        """`words` are all that their text has."""
        self.units, self._words, self._before, self._now = units, words, before, now
        self._known: set[str] = set()
        """The ids of what they define, name or are seen to handle, and of its ancestors."""
        self._asked_of_any_object: set[str] = set()
        self._compared: set[int] = set()
        for graph in before, now:
            paths = {path for path, unit in graph.unit_of.items() if unit in units}
            for used in filter(None, map(graph.holder, set(_ids_used_in(paths, graph)))):
                self._known.update(used.mro_ids if isinstance(used, Card) else [used.id])
            self._asked_of_any_object.update(_names_asked_in(paths, graph))

    def may_mind(self, old: Defined, new: Defined) -> bool:
        if self._knows(old, new):
            return True
        if not (isinstance(old, Card) and isinstance(new, Card)):
            return old.short_name in self._words
        today = self._now.own_members(new)
        return any(
            name in self._asked_of_any_object and not is_alike(member, today.get(name))
            for name, member in self._before.own_members(old).items()
        )

    def members_minded(
        self, old: Card, new: Card, pairs: Iterable[MemberPair]
    ) -> Iterator[MemberPair]:
        """What a user inherits is told once, as a change of the host. So bases must come first."""
        if new.unit in self.units and _only_inherits_changes(old, new):
            return
        is_known, conventions = self._knows(old, new), self._now.conventions(new.language)
        for was, now in pairs:
            is_compared = was and id(was.member) in self._compared
            if was and is_compared and new.unit not in (was.owner.unit, now and now.owner.unit):
                continue
            if is_known:
                is_minded = any(self._may_rely_on(each, conventions) for each in (was, now) if each)
            else:
                is_minded = was is not None and was.member.name in self._asked_of_any_object
            if is_minded:
                self._compared.add(id(was and was.member))
                yield was, now

    def _may_rely_on(self, found: ClassMember, conventions: Conventions) -> bool:
        """Fields, special members and what is left to subclasses also concern silent code."""
        member, name = found.member, found.member.name
        return (
            name in self._words
            or type(member) is Field
            or is_hook(member)
            or conventions.is_special(name)
        )

    def _knows(self, old: Defined, new: Defined) -> bool:
        return old.id in self._known or new.id in self._known


def _only_inherits_changes(old: Card, new: Card) -> bool:
    """From one base, to which it gives no type arguments."""
    is_plain = len(new.base_ids) == 1 and not new.base_types
    return is_plain and (old.base_ids, own_members(old)) == (new.base_ids, own_members(new))


def _ids_used_in(paths: set[str], graph: Graph) -> Iterator[str | None]:
    model = graph.model
    for path in paths & graph.modules.keys():
        module = graph.modules[path]
        yield from module.exports.values()
        yield from (use.id for use in module.uses)
        yield from (each.id for each in graph.definitions_in(path))
        for card in graph.cards_in(path):
            yield from (card.id, *(use.id for use in card.uses))
    for call in (each for each in model.calls if each.path in paths):
        yield from (call.callee_id, call.receiver_id)
        routine = graph.routine(call.callee_id) if call.unpacked_into else None
        if routine and routine.returns_value and routine.returns_value.name in graph.cards_by_name:
            yield graph.cards_by_name[routine.returns_value.name].id
    yield from (each.member_id for each in model.accesses if each.path in paths)
    yield from (each.owner_id for each in model.missing_names if each.path in paths)


def _names_asked_in(paths: set[str], graph: Graph) -> Iterator[str]:
    model = graph.model
    yield from (call.name for call in model.unresolved_calls if call.path in paths)
    yield from (word for each in model.modules if each.path in paths for word in each.mentions)
