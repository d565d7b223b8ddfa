"""What most plugins call, read, set and raise, of all that is not their own.

class Mine(Stage):
    def work(self, tray):
        self._fill(tray)          its own, so what `_fill` does counts for `work`
        self._out.send(Pot())     reads `_out`, calls `send` through it, and calls `Pot`
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from extractor.graph.extending.declared import Declared
from extractor.graph.extending.family import Family, Plugin
from extractor.graph.grouping import grouped, reachable
from extractor.graph.members import Member, is_hook
from extractor.model.cards import Method
from extractor.model.definitions import Function
from extractor.model.types import Type

Verb = Literal["call", "read", "set", "raise"]
_VERBS = ("read", "call", "set", "raise")


class Deed(NamedTuple):
    verb: Verb
    target: str
    """An id, or the name of a parameter that is called."""


class Habit(NamedTuple):
    verb: Verb
    target: str
    within: tuple[str, ...]
    """The members in which they do it."""
    receiver: str
    """Such as `self`, `self._out` or a parameter. Empty if it is none of those."""
    keywords: frozenset[str]
    """Those that most of the callers give."""


class _Site(NamedTuple):
    user: str
    deed: Deed
    line: int
    keywords: tuple[str, ...] = ()


def habits(family: Family, duties: Sequence[Declared]) -> list[Habit]:
    """What one class offers is in the order in which it defines that."""
    return _Survey(family, duties).habits()


class _Survey:
    def __init__(self, family: Family, duties: Sequence[Declared]) -> None:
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
        graph = self._graph
        paths = {each.path for each in plugin.code}
        if not plugin.is_in_host:
            paths |= {module.path for module in graph.modules_of(plugin.unit)}
        sites = grouped((site.user, site) for path in paths for site in self._sites(path))

        def is_own(target: str) -> bool:
            holder = graph.holder(target)
            return bool(holder and holder.path in paths and holder.id not in self._family.lineage)

        steps = {
            user: [s.deed.target for s in each if is_own(s.deed.target)]
            for user, each in sites.items()
        }
        done: set[tuple[str | None, Deed]] = set()
        duties = {each.name for each in self._duties}
        for name, member in plugin.members.items():
            deeds = set()
            for user in reachable({member.id}, steps):
                here = sites.get(user, ())
                inherited = [each for each in here if self._is_inherited(each.deed.target)]
                for _, deed, line, keywords in here:
                    if not is_own(deed.target) and self._teaches(deed):
                        deeds.add(deed)
                        beside = (each.deed.target for each in inherited if each.line == line)
                        self._neighbours.update((deed.target, each) for each in beside)
                        given = self._keywords.setdefault(deed.target, set())
                        given.update((word, plugin.name) for word in keywords)
            deeds |= self._parameters_called(member)
            done |= {(name if name in duties else None, deed) for deed in deeds}
        return done

    def _sites(self, path: str) -> Iterator[_Site]:
        graph, module = self._graph, self._graph.modules[path]
        for call in graph.calls_within(module):
            if call.caller_id:
                yield _Site(call.caller_id, Deed("call", call.callee_id), call.line, call.keywords)
        for access in graph.accesses_in(path):
            if access.user_id and access.certain:
                verb: Verb = "set" if access.assigns else "read"
                yield _Site(access.user_id, Deed(verb, access.member_id), access.line)
        uses = [(graph.id_in(module, use.via), use) for use in module.uses if use.kind == "raises"]
        uses += [
            (f"{card.id}.{use.via}", use) for card in graph.cards_in(path) for use in card.uses
        ]
        for user, use in uses:
            if use.kind == "raises":
                yield _Site(user, Deed("raise", use.id or use.name), use.line)

    def _teaches(self, deed: Deed) -> bool:
        """Of what is outside the workspace, only an error or the host's own library does."""
        if self._graph.holder(deed.target):
            return True
        if deed.target == "builtins.NotImplementedError":
            return False
        library = self._family.name.partition(".")[0]
        return deed.verb == "raise" or deed.target.startswith(f"{library}.")

    def _parameters_called(self, member: Declared) -> set[Deed]:
        if not (isinstance(member.part, Method | Function) and member.owner):
            return set()
        names = {each.name for each in member.part.parameters}
        calls = self._graph.unresolved_calls_within(member.owner)
        is_method = isinstance(member.part, Method)
        caller = f"{member.owner.name}.{member.part.name}" if is_method else member.part.name
        return {Deed("call", c.name) for c in calls if c.name in names and c.caller == caller}

    def _is_inherited(self, target: str) -> bool:
        return target.rpartition(".")[0] in self._family.lineage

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
