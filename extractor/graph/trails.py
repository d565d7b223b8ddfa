"""The steps by which one piece of code makes another run, be it by a call or by dispatch.

    def checkout(gateway: Gateway):      checkout → Gateway.charge, or its override Card.charge
        gateway.charge()                 checkout → the signal `paid` → each of its listeners
        paid.send()                      checkout → `write`, whose target is not known
        log.write()

Handlers, entry-point groups and registries are stops too, so a trail can start at one. What a list
of steps may lack is in `doubts.py`.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from extractor.graph.dispatch import address_of
from extractor.graph.extending.points import SCRIPT_GROUPS
from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.names import steps
from extractor.model.cards import Card, Method
from extractor.model.dispatch import Listener, Send
from extractor.model.handlers import Handler
from extractor.model.sites import UnresolvedCall
from extractor.model.tree import Module

Channel = Literal["event", "hook", "method", "group", "script", "registry"]
How = Literal[
    "call",
    "override",
    "property",
    "reference",
    "string",
    "task",
    "constructor",
    "send",
    "specification",
    "listener",
    "fixture",
    "handler",
    "lookup",
    "entry-point",
    "registration",
]
_ENTRY_METHODS = ("handle", "add_arguments", "run", "dispatch", "__call__")


class Stop(Struct, frozen=True, gc=False):
    """One end of a step. The id of a module is its path."""

    kind: Literal["code", "module", "handler", "outside", "unknown"] | Channel
    name: str
    id: str


class Hop(Struct, frozen=True, gc=False):
    """One step, with the place where it is written."""

    source: Stop
    target: Stop
    how: How
    path: str
    line: int
    certain: bool = True
    overrides: tuple[str, ...] = ()
    """The ids of the methods that may run in place of the target."""


def handler_stop(handler: Handler) -> Stop:
    return Stop("handler", handler.label, f"{handler.path}:{handler.line}:{handler.label}")


class Trails:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.stop = cache(self._stop)
        self._overrides = cache(self._overrides_below)
        self._stops_in = cache(self._stops_by_name)

    def out_of(self, stop_id: str) -> Sequence[Hop]:
        return self._by_source.get(stop_id, ())

    def into(self, stop_id: str) -> list[Hop]:
        """A step that reaches an override keeps the hook as its target."""
        found = self._by_target.get(stop_id, ())
        return [hop if hop.target.id == stop_id else replace(hop, how="override") for hop in found]

    @cached_property
    def hops(self) -> list[Hop]:
        kinds = self._calls, self._references, self._constructors, self._sends, self._listeners
        kinds_of_start = self._handlers, self._entry_points, self._registrations
        return list(dict.fromkeys(hop for kind in (*kinds, *kinds_of_start) for hop in kind()))

    @cached_property
    def _by_source(self) -> dict[str, list[Hop]]:
        in_order = sorted(self.hops, key=lambda hop: (hop.path, hop.line))
        return grouped((hop.source.id, hop) for hop in in_order)

    @cached_property
    def _by_target(self) -> dict[str, list[Hop]]:
        return grouped((i, hop) for hop in self.hops for i in (hop.target.id, *hop.overrides))

    def _stop(self, any_id: str) -> Stop:
        graph = self.graph
        if module := graph.modules.get(any_id):
            return Stop("module", module.name, any_id)
        if found := graph.definition(any_id):
            return Stop("code", found.name, any_id)
        if owner := graph.owner(any_id):
            return Stop("code", owner.name + any_id[len(owner.id) :], any_id)
        return Stop("outside", any_id, any_id)

    def _stops_by_name(self, path: str) -> dict[str, Stop]:
        cards = self.graph.cards_in(path)
        ids = [each.id for each in (*self.graph.definitions_in(path), *cards)]
        return {stop.name: stop for stop in map(self.stop, ids)}

    def caller_of(self, call: UnresolvedCall) -> Stop:
        named, word = self._stops_in(call.path), steps(call.caller)[-1]
        if found := named.get(call.caller):
            return found
        owner = named.get(call.caller.removesuffix(word)[:-1])
        return self.stop(owner.id + call.caller[len(owner.name) :] if owner else call.path)

    def _running(self, caller: Stop) -> Stop:
        """The body of a class runs with its module, and not when the class is called."""
        card = self.graph.cards.get(caller.id)
        return self.stop(card.path) if card else caller

    def _overrides_below(self, class_id: str, member_id: str) -> tuple[str, ...]:
        graph, name = self.graph, steps(member_id)[-1]
        classes = graph.subclasses(class_id)
        if (card := graph.cards.get(class_id)) and card.kind == "protocol":
            wanted = [n for n, m in graph.members(card).items() if isinstance(m.member, Method)]
            namesakes = (each for each, _ in graph.methods_named(name) if each.kind != "protocol")
            classes += (each for each in namesakes if all(graph.member(each, n) for n in wanted))
        found = filter(None, (graph.member(each, name) for each in classes))
        others = (each for each in found if isinstance(each.member, Method))
        return tuple(sorted({each.id for each in others} - {member_id}))

    def _calls(self) -> Iterator[Hop]:
        graph, stop = self.graph, self.stop
        for call in (*graph.model.calls, *graph.model.outside_calls):
            if call.callee.startswith("builtins.") and not call.receiver_id:
                continue
            is_inner = call.callee.rpartition(".")[0] == f"{call.caller}.<locals>"
            if is_inner and call.callee_id not in graph.cards:
                continue  # What an inner function calls counts as called by the one around it.
            owner = None if call.callee_id in graph.cards else graph.owner(call.callee_id)
            overrides: tuple[str, ...] = ()
            if call.virtual and owner:
                overrides = self._overrides(call.receiver_id or owner.id, call.callee_id)
            elif call.virtual and call.callee_id in graph.cards:
                overrides = tuple(graph.inherited_by.get(call.callee_id, ()))
            ends = self._running(stop(call.caller_id or call.path)), stop(call.callee_id)
            yield Hop(*ends, "call", call.path, call.line, call.certain, overrides)
        sent = {(send.path, send.line) for send in graph.model.sends if send.kind == "event"}
        hooks = grouped((send.key, send) for send in graph.model.sends if send.kind == "hook")
        for each in graph.model.unresolved_calls:
            source, place = self._running(self.caller_of(each)), (each.path, each.line)
            for send in hooks.get(each.name, ()):
                yield Hop(source, _channel(send), "send", *place, certain=False)
            if each.name not in hooks and not (place in sent and "send" in each.name):
                yield Hop(source, Stop("unknown", each.name, f"? {each.name}"), "call", *place)

    def _references(self) -> Iterator[Hop]:
        """Whoever is given a function may call it."""
        graph, stop = self.graph, self.stop
        tasks = {each.target_id for each in graph.model.handlers if each.kind == "task"}
        named = {(each.path, each.line, each.target_id) for each in graph.model.listeners}
        routed = {(each.path, each.target_id) for each in graph.model.handlers}
        for each in graph.model.accesses:
            found, place = graph.member_at(each.member_id), (each.path, each.line)
            if found and isinstance(found.member, Method) and (*place, found.id) not in named:
                how: How = "property" if "property" in found.member.sorts else "reference"
                ends = stop(each.user_id or each.path), stop(found.id)
                overrides = self._overrides(found.owner.id, found.id)
                yield Hop(*ends, how, *place, each.certain, overrides)
        for user in graph.code:
            for use in user.uses:
                if use.id in graph.functions and use.kind in ("refers", "string"):
                    how = "string" if use.kind == "string" else "reference"
                    how = "task" if use.id in tasks else how
                    is_routed = not use.via and (use.path, use.id) in routed
                    if not is_routed and (use.path, use.line, use.id) not in named:
                        yield Hop(self._user(user, use.via), stop(use.id), how, use.path, use.line)

    def _user(self, holder: Card | Module, via: str) -> Stop:
        if isinstance(holder, Card):
            is_method = isinstance(self.graph.own_members(holder).get(via), Method)
            return self.stop(f"{holder.id}.{via}" if is_method else holder.id)
        return self._stops_in(holder.path).get(f"{holder.name}.{via}") or self.stop(holder.path)

    def _constructors(self) -> Iterator[Hop]:
        graph, stop = self.graph, self.stop
        for card in graph.model.cards:
            for name in sorted(graph.conventions(card.language).constructors):
                if found := graph.member(card, name):
                    place = found.owner.path, found.line
                    yield Hop(stop(card.id), stop(found.id), "constructor", *place)

    def _sends(self) -> Iterator[Hop]:
        for send in self.graph.model.sends:
            if send.kind not in ("fixture", "option"):
                how: How = "specification" if send.kind == "hook" else "send"
                yield Hop(self._sender(send), _channel(send), how, send.path, send.line)

    def _sender(self, send: Send) -> Stop:
        """A framework tells only the line, so a call on that line tells the function."""
        if send.user_id:
            return self.stop(send.user_id)
        module = self.graph.modules[send.path]
        calls = (c for c in self.graph.calls_within(module) if c.line == send.line)
        unresolved = (c for c in self.graph.unresolved_calls_within(module) if c.line == send.line)
        known = next((self.stop(call.caller_id) for call in calls if call.caller_id), None)
        return known or next(map(self.caller_of, unresolved), self.stop(send.path))

    def _listeners(self) -> Iterator[Hop]:
        dispatch = self.graph.dispatch
        for each in (each for same in dispatch.listeners.values() for each in same):
            listener, place = self.stop(each.target_id or each.path), (each.path, each.line)
            if each.kind == "fixture":
                for send in dispatch.sends_to(each):
                    yield Hop(listener, self._sender(send), "fixture", *place)
            elif each.kind != "option":
                # A bound method may be a subclass's. Those fetched by name are all listed as it is.
                found = self.graph.member_at(listener.id) if each.kind == "event" else None
                overrides = self._overrides(found.owner.id, found.id) if found else ()
                yield Hop(_channel(each), listener, "listener", *place, overrides=overrides)

    def _handlers(self) -> Iterator[Hop]:
        for handler in self.graph.model.handlers:
            for each in map(self.stop, self._entries(handler)):
                yield Hop(handler_stop(handler), each, "handler", handler.path, handler.line)

    def _entries(self, handler: Handler) -> list[str]:
        """Of a class, the methods that a framework is known to call, and all of its own."""
        if not (card := self.graph.cards.get(handler.target_id or "")):
            return [handler.target_id] if handler.target_id else []
        if handler.target != card.name:  # An action that has no method.
            return []
        wanted = [*map(str.lower, handler.methods), *_ENTRY_METHODS]
        found = (self.graph.member(card, n) for n in (*wanted, *(m.name for m in card.methods)))
        return [each.id for each in found if each and isinstance(each.member, Method)]

    def _entry_points(self) -> Iterator[Hop]:
        """The model has no arguments, so any call that looks a group up may mean each of them."""
        graph, groups = self.graph, dict[Stop, None]()
        for unit in graph.model.units:
            for point in unit.entry_points:
                if found := graph.target(point, unit.name):
                    group = Stop("group", point.group, f"group {point.group}")
                    if point.group in SCRIPT_GROUPS:
                        group = Stop("script", point.name, f"script {point.name}")
                    target = self.stop(found.path if isinstance(found, Module) else found.id)
                    groups[group] = None
                    yield Hop(group, target, "entry-point", point.path or unit.path, point.line)
        for call in graph.model.outside_calls if groups else ():
            readers = graph.conventions(graph.modules[call.path].language).entry_point_readers
            for group in groups if steps(call.callee)[-1] in readers else ():
                if group.kind == "group":
                    source = self.stop(call.caller_id or call.path)
                    yield Hop(source, group, "lookup", call.path, call.line, certain=False)

    def _registrations(self) -> Iterator[Hop]:
        graph, registries = self.graph, {}
        for each in graph.model.registrations:
            registry = Stop("registry", each.registry, f"registry {each.registry}")
            registries[each.registry] = registry
            target = self.stop(each.target_id or each.target)
            yield Hop(registry, target, "registration", each.path, each.line)
        for user in graph.code if registries else ():
            for use in user.uses:
                if use.name in registries and use.id in graph.constants:
                    source = self._user(user, use.via)
                    yield Hop(source, registries[use.name], "lookup", use.path, use.line)


def _channel(each: Send | Listener) -> Stop:
    kind: Channel = "hook" if each.kind == "hook" else "event" if each.kind == "event" else "method"
    return Stop(kind, each.key, " ".join(filter(None, address_of(each))))
