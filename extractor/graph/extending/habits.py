"""What most plugins call, read, set and raise, of all that is not their own.

class Mine(Stage):
    def work(self, tray):
        self._fill(tray)          its own, so what `_fill` does counts for `work`
        self._out.send(Pot())     reads `_out`, calls `send` through it, and calls `Pot`
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from extractor.graph.extending.declared import Declared
from extractor.graph.extending.family import Family, Plugin
from extractor.graph.extending.sites import Deed, Sites, Verb
from extractor.graph.members import Member, is_hook
from extractor.model.cards import Method
from extractor.model.definitions import Function
from extractor.model.types import Type

_VERBS = ("read", "call", "set", "raise")


class Habit(NamedTuple):
    verb: Verb
    target: str
    within: tuple[str, ...]
    """The members in which they do it."""
    receiver: str
    """Such as `self`, `self._out` or a parameter. Empty if it is none of those."""
    keywords: frozenset[str]
    """Those that most of the callers give."""


def habits(family: Family, duties: Sequence[Declared], sites: Sites) -> list[Habit]:
    """What one class offers is in the order in which it defines that."""
    return _Survey(family, duties, sites).habits()


class _Survey:
    def __init__(self, family: Family, duties: Sequence[Declared], sites: Sites) -> None:
        self._sites, self._lineage = sites, set(family.lineage)
        self._family, self._graph, self._duties = family, family.graph, duties
        self._keywords: dict[str, set[tuple[str, str]]] = {}
        """By callee, each keyword with each plugin that gives it."""
        self._neighbours: Counter[tuple[str, str]] = Counter()
        """How often a target is on a line with an inherited member."""

    def habits(self) -> list[Habit]:
        family = self._family
        done = {plugin.name: self._done_by(plugin) for plugin in family.plugins}
        counts = Counter(pair for pairs in done.values() for pair in pairs)
        doers = Counter(deed for pairs in done.values() for deed in {deed for _, deed in pairs})
        places: dict[Deed, list[Declared]] = {d: [] for d in doers if family.is_most(doers[d])}
        for duty in self._duties:
            writers = sum(plugin.writes(duty.name) for plugin in family.plugins)
            for deed in doers:
                count = counts[duty.name, deed]
                if (deed in places and 2 * count > doers[deed]) or 3 * count >= 2 * writers > 4:
                    places.setdefault(deed, []).append(duty)
        if len(done) == 1:  # One plugin sets no custom, and each edit of it would change a page.
            places = {deed: at for deed, at in places.items() if self._is_inherited(deed.target)}
        for duty, deed in self._results():
            places[deed] = [d for d in self._duties if d is duty or d in places.get(deed, ())]
        found = []
        for deed in sorted(places, key=self._place):
            within = tuple(each.name for each in places[deed])
            if Deed("raise", deed.target) in places and deed.verb == "call":
                continue
            if within in ((), ("__init__",)) and self._is_incidental(deed):
                continue
            given = Counter(word for word, _ in self._keywords.get(deed.target, ()))
            keywords = frozenset(w for w, count in given.items() if 3 * count >= 2 * doers[deed])
            found.append(Habit(*deed, within, self._receiver(deed, places[deed], places), keywords))
        return found

    def _results(self) -> Iterator[tuple[Declared, Deed]]:
        """To return a record is to make one, whatever the bodies show."""
        for duty in self._duties:
            if isinstance(duty.part, Method) and is_hook(duty.part) and duty.part.returns_value:
                card = self._graph.cards_by_name.get(duty.part.returns_value.name)
                if card and card.value and card.kind != "enum":
                    yield duty, Deed("call", card.id)

    def _is_incidental(self, deed: Deed) -> bool:
        """A constructor checks its own arguments, and narrows the types of what it inherits."""
        if deed.verb == "set" and (found := self._graph.member_at(deed.target)):
            given = (each.name for each in found.owner.constructor or ())
            return found.member.name.lstrip("_") in given
        return deed.verb == "raise" and not self._graph.holder(deed.target)

    def _done_by(self, plugin: Plugin) -> set[tuple[str | None, Deed]]:
        """Each deed under None, and under each member that leads to it."""
        done: set[tuple[str | None, Deed]] = set()
        duties = {each.name for each in self._duties}
        for name, member in plugin.members.items():
            deeds = {*self._deeds_from(member.id, plugin), *self._parameters_called(member)}
            done |= {(name if name in duties else None, deed) for deed in deeds}
        return done

    def _deeds_from(self, start: str, plugin: Plugin) -> Iterator[Deed]:
        """Those of a function, and of all the plugin's own that it reaches."""
        users, seen = [start], {start}
        for user in users:
            here = self._sites.of(user)
            inherited = [each for each in here if self._is_inherited(each.deed.target)]
            for deed, line, keywords in here:
                if self._is_own(deed.target, plugin):
                    users += [deed.target] * (deed.target not in seen)
                    seen.add(deed.target)
                elif self._teaches(deed):
                    yield deed
                    beside = (each.deed.target for each in inherited if each.line == line)
                    self._neighbours.update((deed.target, each) for each in beside)
                    given = self._keywords.setdefault(deed.target, set())
                    given.update((word, plugin.name) for word in keywords)

    def _is_own(self, target: str, plugin: Plugin) -> bool:
        """Within the host, that is what its file has."""
        holder = self._sites.holder(target)
        if not holder or holder.id in self._lineage:
            return False
        if plugin.is_in_host:
            return holder.path == plugin.code[0].path
        return holder.unit == plugin.unit

    def _teaches(self, deed: Deed) -> bool:
        """Of what is outside the workspace, only an error or the host's own library does."""
        if self._sites.holder(deed.target):
            return True
        if deed.target == "builtins.NotImplementedError":
            return False
        library = self._family.name.partition(".")[0]
        return deed.verb == "raise" or deed.target.startswith(f"{library}.")

    def _parameters_called(self, member: Declared) -> set[Deed]:
        if not (isinstance(member.part, Method | Function) and member.owner):
            return set()
        names = {each.name for each in member.part.parameters}
        is_method = isinstance(member.part, Method)
        caller = f"{member.owner.name}.{member.part.name}" if is_method else member.part.name
        called = self._sites.unresolved(member.owner.path).get(caller, ())
        return {Deed("call", name) for name in called if name in names}

    def _is_inherited(self, target: str) -> bool:
        return target.rpartition(".")[0] in self._lineage

    def _place(self, deed: Deed) -> tuple[object, ...]:
        member = self._graph.member_at(deed.target)
        group = member.owner.id if member else deed.target
        is_own = self._is_inherited(deed.target)
        line = member.line if member else 0
        return _VERBS.index(deed.verb), not is_own, not member, group, line, deed.target

    def _receiver(self, deed: Deed, within: list[Declared], deeds: Iterable[Deed]) -> str:
        """The parameter or inherited attribute of a class that has it, or else is beside it."""
        graph = self._graph
        if self._is_inherited(deed.target):
            return "self"
        if not (found := graph.member_at(deed.target)):
            return ""
        holders = [
            (0, each.name, each.type_value)
            for duty in within
            if isinstance(duty.part, Method | Function)
            for each in duty.part.parameters
        ]
        for other in {each.target for each in deeds if self._is_inherited(each.target)}:
            if held := graph.member_at(other):
                count = self._neighbours[deed.target, other]
                holders.append((count, f"self.{held.member.name}", _type_read(held.member)))
        fitting = {
            (count, name)
            for count, name, kind in holders
            for option in (kind.options if kind else ())
            if (card := graph.cards_by_name.get(option.name)) and found.owner.id in card.mro_ids
        }
        count, name = max(fitting, default=(0, ""))
        return name if count or len(fitting) == 1 else ""


def _type_read(member: Member) -> Type | None:
    if isinstance(member, Method):
        return member.returns_value if "property" in member.sorts else None
    return member.type_value
