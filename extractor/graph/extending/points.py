"""An extension point is whatever other units extend: a base, a protocol, a group or hooks."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from extractor.graph.extending.sent import code_of
from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.index import Defined
from extractor.graph.members import ClassMember, is_hook, parent_ids
from extractor.graph.public import is_private, is_public
from extractor.model.cards import Card, Method
from extractor.model.dispatch import Listener, Send
from extractor.model.tree import EntryPoint, Module, Unit

SCRIPT_GROUPS = ("console_scripts", "gui_scripts")

Code = Defined | Module
Kind = Literal["base", "group", "hooks", "events"]


class Entry(NamedTuple):
    unit: str
    point: EntryPoint
    target: Code | None


@dataclass(slots=True, eq=False)
class Point:
    kind: Kind
    key: str
    """The id of the base or the emitter, or the name of the group, the hooks' project or host."""
    implementations: list[Code] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    hosts: set[str] = field(default_factory=set)
    leads_to: list["Point"] = field(default_factory=list)
    """Of a group, the bases that its classes extend and the hooks that its targets have."""
    sends: list[Send] = field(default_factory=list)
    listeners: list[Listener] = field(default_factory=list)

    _added: set[int] = field(default_factory=set)

    def add(self, code: Code) -> None:
        if id(code) not in self._added:
            self._added.add(id(code))
            self.implementations.append(code)


def is_abstract(card: Card) -> bool:
    return card.kind == "protocol" or "abstract" in card.flags


def introduces_hooks(card: Card) -> bool:
    """A method that overrides another to raise NotImplementedError only refuses that."""
    methods = (method for method in card.methods if not method.overrides)
    return is_abstract(card) or any(map(is_hook, methods)) or any(map(is_hook, card.attributes))


def required_members(card: Card, graph: Graph) -> list[ClassMember]:
    """What it leaves to subclasses, by name."""
    return [
        found
        for _, found in sorted(graph.members(card).items())
        if is_hook(found.member) or found.owner.kind == card.kind == "protocol"
    ]


def imported_units(graph: Graph, unit: str) -> list[str]:
    """Those whose modules it imports outside functions, or whose classes it extends."""
    modules = [module for module in graph.modules_of(unit) if not module.loose]
    cards = [card for card in graph.cards_of(unit) if not (card.local or card.path in graph.loose)]
    paths = {i.path for module in modules for i in module.imports if not i.in_function}
    parents = {each for card in cards for each in parent_ids(card)}
    units = {graph.unit_of[path] for path in paths if path in graph.unit_of}
    units |= {graph.cards[parent].unit for parent in parents if parent in graph.cards}
    return sorted(units - {unit})


def is_called_plugin(unit: Unit) -> bool:
    return "plugin" in f"{unit.name} {unit.path}".lower()


def is_example(unit: Unit) -> bool:
    return "examples" in unit.path.split("/")[:-1]


class Extensions:
    """The extension points of a whole workspace. Only the root's pages may depend on these."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._units = set(graph.unit_of.values())
        self._with_hooks: dict[str, bool] = {}
        self.bases: dict[str, Point] = {}
        self.groups: dict[str, Point] = {}
        self.by_name: list[Point] = []
        self.plugins_in: dict[str, set[str]] = {}
        """By entry-point group, the units that are plugins through it."""
        self.plugins_of: dict[str, set[str]] = {}
        """By host, the units that extend it without an entry point."""
        self.hosts: set[str] = set()
        for unit in (graph.units[name] for name in sorted(self._units)):
            is_registered = self._add_entry_points(unit)
            hosts = self._add_subclasses(unit)
            if unit.path != "." and not is_registered:
                for host in hosts:
                    self.plugins_of.setdefault(host, set()).add(unit.name)
                self.hosts |= hosts
        sends = (s for s in graph.model.sends if s.kind != "fixture" and s.path not in graph.loose)
        channels = grouped(((s.kind, s.channel or graph.unit_of[s.path]), s) for s in sends)
        for (_, channel), each in sorted(channels.items()):
            self._add_sends(channel, each)

    @property
    def points(self) -> list[Point]:
        return [*self.groups.values(), *self.bases.values(), *self.by_name]

    def _base(self, class_id: str) -> Point:
        card = self.graph.cards.get(class_id)
        hosts = {card.unit} if card else set()
        return self.bases.setdefault(class_id, Point("base", class_id, hosts=hosts))

    def _add_entry_points(self, unit: Unit) -> bool:
        """Returns whether they make it a plugin."""
        cards, is_plugin = self.graph.cards, False
        for declared in unit.entry_points:
            if declared.group in SCRIPT_GROUPS:
                continue
            found = self.graph.target(declared, unit.name)
            target = found if isinstance(found, Code) and found.unit == unit.name else None
            entry, bases = Entry(unit.name, declared, target), []
            if isinstance(target, Card):
                bases = self._entry_bases(target)
                for base in map(self._base, bases):
                    base.add(target)
                    base.entries.append(entry)
            hosts = {cards[base].unit for base in bases if base in cards}
            if (namesake := declared.group.partition(".")[0]) in self._units:
                hosts = hosts or {namesake}
            group = self.groups.setdefault(declared.group, Point("group", declared.group))
            group.entries.append(entry)
            group.leads_to += [self.bases[base] for base in bases]
            group.hosts |= hosts
            if target:
                group.add(target)
            if unit.name not in hosts or not cards.keys() >= set(bases):
                is_plugin = True
                self.plugins_in.setdefault(declared.group, set()).add(unit.name)
                self.hosts |= hosts - {unit.name}
        return is_plugin

    def _add_subclasses(self, unit: Unit) -> set[str]:
        """Returns the units of which they make it a plugin."""
        graph, hosts = self.graph, set()
        own_points = {
            c.id
            for c in graph.cards_of(unit.name)
            if unit.path == "."
            and c.id in graph.inherited_by
            and is_public(c)
            and introduces_hooks(c)
        }
        for card in graph.cards_of(unit.name):
            is_alone = len(self._units) == 1 and own_points.isdisjoint(card.mro_ids)
            if is_alone or not self._is_implementation(card):
                continue
            for base in self._bases_elsewhere(card) if len(self._units) > 1 else ():
                has_hooks, overrides = self._has_hooks(base), self._overrides(card, base)
                if has_hooks or overrides or not base.value:
                    self._base(base.id).add(card)
                    if has_hooks or is_called_plugin(unit) or (overrides and not is_example(unit)):
                        hosts.add(base.unit)
            for base_id in own_points.intersection(card.mro_ids) - {card.id}:
                self._base(base_id).add(card)
        return hosts

    def _bases_elsewhere(self, card: Card) -> Iterator[Card]:
        cards = self.graph.cards
        yield from (cards[each] for each in self._foreign_bases(card) if each in cards)
        yield from self._protocols_met(card)

    def _add_sends(self, channel: str, sends: list[Send]) -> None:
        """A method that is fetched by name belongs to the base of the classes that have it."""
        graph, kind = self.graph, sends[0].kind
        hosts = {graph.unit_of[each.path] for each in sends}
        hosts = {graph.cards[channel].unit} if channel in graph.cards else hosts
        point = Point("events" if kind == "event" else "hooks", channel, hosts=hosts, sends=sends)
        for send in {each.key: each for each in sends}.values():
            for listener in graph.dispatch.listeners_of(send):
                code = code_of(graph, listener)
                is_apart = code.path in graph.loose or is_example(graph.units[code.unit])
                if code.unit in hosts or is_apart:
                    continue
                if send.channel or any(self._needs(code.unit, host) for host in hosts):
                    point.add(code)
                    point.listeners.append(listener)
        own = {id(each) for each in point.implementations}
        bases = [b for b in self.bases.values() if own & {*map(id, b.implementations)}]
        bases = [self.bases[channel]] if channel in self.bases else bases
        if kind == "method" and bases:
            for base in bases:
                base.sends += sends
        elif point.implementations:
            self.by_name.append(point)
            for group in self.groups.values() if kind != "event" else ():
                if entries := [each for each in group.entries if id(each.target) in own]:
                    point.entries += entries
                    group.leads_to.append(point)
                    group.hosts |= hosts
            for host in hosts if kind != "event" else ():
                registered = {unit for units in self.plugins_in.values() for unit in units}
                if units := {each.unit for each in point.implementations} - registered:
                    self.plugins_of.setdefault(host, set()).update(units)
                self.hosts.add(host)

    def _needs(self, unit: str, host: str) -> bool:
        found, distribution = self.graph.units[unit], self.graph.units[host].distribution
        return (
            any(each.name == distribution for each in found.requirements)
            or any(each.group.partition(".")[0] == host for each in found.entry_points)
            or host in imported_units(self.graph, unit)
        )

    def _is_implementation(self, card: Card) -> bool:
        """A private class is no design, so it must not bring a guide."""
        is_named = is_public(card) or not (card.local or is_private(card.short_name))
        is_shipped = card.path not in self.graph.loose and card.role != "migration"
        is_concrete = not (card.error or is_abstract(card) or "unnamed" in card.flags)
        return is_named and is_shipped and is_concrete

    def _has_hooks(self, card: Card) -> bool:
        if card.id not in self._with_hooks:
            required = required_members(card, self.graph)
            self._with_hooks[card.id] = is_abstract(card) or bool(required)
        return self._with_hooks[card.id]

    def _overrides(self, card: Card, base: Card) -> bool:
        names = (each.name for each in card.methods if not each.name.startswith("__"))
        return any(self.graph.member(base, name) for name in names)

    def _entry_bases(self, card: Card) -> list[str]:
        """Where its ancestry leaves its unit, or else its own unit's bases with hooks."""
        cards = self.graph.cards
        own = (cards[each] for each in parent_ids(card) if each in cards)
        return (
            list(self._foreign_bases(card))
            or [base.id for base in own if self._has_hooks(base)]
            or [protocol.id for protocol in self._protocols_met(card)]
        )

    def _foreign_bases(self, card: Card) -> Iterator[str]:
        graph = self.graph
        own = (each for each in graph.lineage(card) if each.unit == card.unit)
        for parent in (parent for each in own for parent in parent_ids(each)):
            if base := graph.cards.get(parent):
                is_foreign = base.unit != card.unit
            else:  # The likes of `ABC` and `dict` are known in full, but are not pinned.
                known = graph.outside.get(parent)
                is_foreign = known is None or not known.mro_complete or bool(known.methods)
            if is_foreign:
                yield parent

    def _protocols_met(self, card: Card) -> Iterator[Card]:
        """Those of a unit that its own needs, if it has their methods without naming them."""
        own = {_shape(method) for method in card.methods if not method.overrides}
        for protocol, shapes in (each for shape in own for each in self._protocols.get(shape, ())):
            is_met = shapes <= own and protocol.id not in card.mro_ids
            if is_met and protocol.unit != card.unit and self._needs(card.unit, protocol.unit):
                yield protocol

    @cached_property
    def _protocols(self) -> dict[tuple[str, ...], list[tuple[Card, set[tuple[str, ...]]]]]:
        """Each public one with the shapes of its methods, under one of those."""
        found = []
        for card in self.graph.model.cards:
            if card.kind == "protocol" and is_public(card):
                members = (each.member for each in self.graph.members(card).values())
                shapes = {_shape(each) for each in members if isinstance(each, Method)}
                # Any class may have `__call__` or `close()` by chance.
                if len(shapes) > 1 or any(len(s) > 2 and s[0][:2] != "__" for s in shapes):
                    found.append((min(shapes), (card, shapes)))
        return grouped(found)


def _shape(method: Method) -> tuple[str, ...]:
    return method.name, *(each.name for each in method.parameters)
