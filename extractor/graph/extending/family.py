"""The plugins of one extension point, and what counts as common to them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar
from zlib import crc32

from extractor.graph.extending.declared import Declared, is_left_open
from extractor.graph.extending.points import Code, Extensions, Point, is_example
from extractor.graph.extending.sent import as_declared, code_of, offered
from extractor.graph.grouping import grouped
from extractor.graph.index import Defined
from extractor.graph.members import own_members, parent_ids
from extractor.graph.public import is_private
from extractor.model.cards import Card, Method
from extractor.model.definitions import Constant
from extractor.model.tree import Module

T = TypeVar("T", bound=Hashable)

_MAX_IN_HOST = 12
"""Of the host's own implementations, this many stand for all."""


class Plugin(NamedTuple):
    """A unit that extends the point. Within the host, each implementation counts as one."""

    name: str
    unit: str
    code: list[Code]
    members: dict[str, Declared]
    """What it defines itself. A function that is the whole plugin is under ""."""
    is_in_host: bool

    def writes(self, name: str) -> bool:
        """Whether it defines a member, and not just to refuse the call."""
        found = self.members.get(name)
        return bool(found and not getattr(found.part, "not_implemented", False))


class Family:
    def __init__(self, point: Point, extensions: Extensions) -> None:
        self.point, self.extensions, self.graph = point, extensions, extensions.graph
        self.base = self.graph.cards.get(point.key) if point.kind == "base" else None
        code = grouped((self._plugin_name(each), each) for each in point.implementations)
        self.size = len(code)
        # An order that owes nothing to their names, so that a new one is seldom the first.
        names = sorted(code, key=lambda name: (crc32(ascii(name).encode()), name))
        own = [name for name in names if code[name][0].unit in point.hosts]
        left_out = set(own[_MAX_IN_HOST:])
        self._code = {name: code[name] for name in names if name not in left_out}

    @cached_property
    def name(self) -> str:
        card = self.graph.cards.get(self.point.key)
        return card.public_name if card else self.point.key

    @cached_property
    def hosts(self) -> set[str]:
        """With the units of the other bases."""
        cards = self.graph.cards
        return self.point.hosts | {cards[each].unit for each in self.lineage if each in cards}

    @cached_property
    def sent(self) -> dict[str, Declared]:
        """What the host calls by name."""
        return {send.key: offered(self.graph, send) for send in reversed(self.point.sends)}

    @cached_property
    def units(self) -> set[str]:
        """Those that extend it, apart from its host. The target of an entry may be unknown."""
        found = {each.unit for each in self.point.implementations}
        return (found | {each.unit for each in self.point.entries}) - self.point.hosts

    @cached_property
    def language(self) -> str:
        return next((each.language for each in self.point.implementations), "python")

    @cached_property
    def form(self) -> type | None:
        """The kind of record that a plugin is. None for a group that leads to other points."""
        forms = Counter(type(plugin.code[0]) for plugin in self.plugins)
        if not forms:
            return Constant if any(e.point.names for e in self.point.entries) else Module
        form = forms.most_common(1)[0][0]
        return None if form in (Card, Module) and self.point.leads_to else form

    @cached_property
    def plugins(self) -> list[Plugin]:
        found = []
        for name, code in self._code.items():
            members = {m.name: m for each in reversed(code) for m in self._defined_by(each)}
            unit = code[0].unit
            found.append(Plugin(name, unit, code, members, unit in self.point.hosts))
        return found

    def is_most(self, count: int) -> bool:
        return 3 * count >= 2 * len(self._code) > 0

    def common(self, of: Callable[[Plugin], Iterable[T]]) -> set[T]:
        """What at least two in three plugins have."""
        counts = Counter(each for plugin in self.plugins for each in set(of(plugin)))
        return {each for each, count in counts.items() if self.is_most(count)}

    @cached_property
    def bases(self) -> list[str]:
        """The base, and those that most plugins list beside it, in their order."""
        if self.point.kind != "base":
            return []
        key, points = self.point.key, self.extensions.bases
        lists = [
            tuple(i for i in parent_ids(card) if i in points)
            for card, *_ in self._code.values()
            if isinstance(card, Card) and key in parent_ids(card)
        ]
        return next((list(i) for i, n in Counter(lists).items() if self.is_most(n)), [key])

    @cached_property
    def lineage(self) -> list[str]:
        """The ids of all that a plugin inherits from, in the order of member lookup."""
        records = [self.graph.cards.get(each) for each in self.bases]
        outside = (self.graph.outside.get(each) for each in self.bases)
        ids = [i for card in records if card for i in card.mro_ids or (card.id,)]
        ids += [*self.bases, *(i for known in outside if known for i in known.mro)]
        if len(records) <= 1:
            return list(dict.fromkeys(ids))
        both = (c for c in self.point.implementations if isinstance(c, Card))
        card = next(c for c in both if set(self.bases) <= set(c.mro_ids))
        return [each for each in card.mro_ids if each in ids]

    @cached_property
    def inherited(self) -> dict[str, list[Declared]]:
        """Each declaration of each member that a plugin inherits, the nearest first."""
        found = []
        for class_id in self.lineage:
            if card := self.graph.cards.get(class_id):
                members = self.graph.own_members(card)
                found += [
                    Declared(name, card, each, f"{card.id}.{name}")
                    for name, each in members.items()
                ]
            elif (known := self.graph.outside.get(class_id)) and not known.root:
                found += [Declared(each.name, None, each) for each in known.methods]
        return grouped((each.name, each) for each in found)

    @cached_property
    def examples(self) -> dict[str, Code]:
        """The smallest and a typical one. Declarations decide, so no edit of a body moves them."""
        real = [p for p in self.plugins if not is_example(self.graph.units[p.unit])] or self.plugins
        real = [plugin for plugin in real if not plugin.is_in_host] or real
        usual = self.common(lambda plugin: plugin.members)
        whole = [plugin for plugin in real if all(map(plugin.writes, usual))] or real
        smallest = min(whole, key=self._declarations, default=None)
        typical = next((plugin for plugin in whole if plugin is not smallest), None)
        chosen = {"smallest": smallest, "typical": typical}
        return {label: plugin.code[0] for label, plugin in chosen.items() if plugin}

    def _declarations(self, plugin: Plugin) -> int:
        """How many public things its files declare."""
        graph, count = self.graph, 0
        for path in {each.path for each in plugin.code}:
            cards = [card for card in graph.cards_in(path) if not card.local]
            definitions: list[Defined] = [*cards, *graph.definitions_in(path)]
            count += sum(not is_private(each.short_name) for each in definitions)
            for card in (each for each in cards if not is_private(each.short_name)):
                members = own_members(card)
                count += sum(
                    len(each.parameters) for each in members
                    if isinstance(each, Method) and each.visibility == "public"
                )  # fmt: skip
        return count

    def _plugin_name(self, code: Code) -> str:
        return code.name if code.unit in self.point.hosts else code.unit

    def _defined_by(self, code: Code) -> Iterable[Declared]:
        """The nearest class's come last."""
        graph = self.graph
        if self.point.kind in ("hooks", "events"):
            own = (each for each in self.point.listeners if code_of(graph, each) is code)
            return [found for each in own for found in as_declared(graph, each)]
        if isinstance(code, Module):
            return [
                Declared(each.short_name, code, each, each.id)
                for each in graph.definitions_in(code.path)
            ]
        if not isinstance(code, Card):
            return [Declared("", graph.modules[code.path], code, code.id)]
        return [
            Declared(name, owner, member, f"{owner.id}.{name}")
            for owner in reversed(graph.lineage(code))
            if owner.unit == code.unit and owner.id not in self.lineage
            for name, member in graph.own_members(owner).items()
            if getattr(member, "scope", "class") == "class" or self._is_asked_for(name)
            # What a class between them defines, the host's many subclasses of that do not.
            if owner is code or code.unit not in self.point.hosts or self._is_hook(name)
        ]

    def _is_hook(self, name: str) -> bool:
        return any(is_left_open(each.part) for each in self.inherited.get(name, ()))

    def _is_asked_for(self, name: str) -> bool:
        """An attribute of the object may stand for what a protocol declares."""
        return bool(self.base and self.base.kind == "protocol" and name in self.inherited)
