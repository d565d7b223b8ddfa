"""What happens when a handler runs: its guards, the calls below it, and the tables they touch."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.names import steps
from extractor.graph.trails import Hop, How, Stop, Trails, handler_stop
from extractor.model.cards import Card, Method
from extractor.model.handlers import Handler

MAX_DEPTH = 6
MAX_STEPS = 200
_REQUEST = re.compile(r"(?:([A-Za-z,]+) +)?(/.*)")
_PARAMETER = re.compile(r"\$?\{[^}]*\}|\(\?P<\w+>[^)]*\)|<[^>]*>|[:*]\w+")


class Step(Struct, frozen=True):
    """Code that runs, or a signal on the way. `depth` is 0 for a guard or the target."""

    name: str
    depth: int
    path: str
    line: int
    caller: str | None = None
    how: How = "call"
    not_followed: tuple[tuple[str, int], ...] = ()
    """The last word and the line of each of its calls whose target is not known."""


class TouchedTable(Struct, frozen=True):
    table: str
    name: str
    id: str
    by: tuple[str, ...]


class HandlerProfile(Struct, frozen=True, kw_only=True):
    schema: int = 1
    kind: Literal["handler"] = "handler"
    handler: Handler
    guard_calls: tuple[Step, ...]
    calls: tuple[Step, ...]
    """In the order of a walk that goes deep first. Each stands once."""
    tables: tuple[TouchedTable, ...]
    unresolved: tuple[str, ...]
    """The last words of the calls whose targets the text does not decide."""
    is_cut_short: bool


def find_handlers(name: str, handlers: Sequence[Handler]) -> list[Handler]:
    """By key, by a real path that fits it, or by its end. `command NAME` tells the kind."""
    if not (request := _REQUEST.fullmatch(name)) or request[1] in ("command", "task"):
        return [each for each in handlers if name in (each.key, f"{each.kind} {each.key}")]
    verbs, path = set((request[1] or "").upper().split(",")) - {"", "ROUTE"}, request[2]
    routes = [
        each
        for each in handlers
        if each.kind == "route" and (not each.methods or verbs <= set(each.methods))
    ]
    bare = path.rstrip("/")
    return (
        [each for each in routes if each.key == path]
        or [each for each in routes if each.key.rstrip("/") == bare]
        or [each for each in routes if bare and each.key.rstrip("/").endswith(bare)]
        or [each for each in routes if _fits(each.key, path.partition("?")[0])]
    )


def _fits(key: str, path: str) -> bool:
    """Each parameter takes one segment. A pattern could take long where they stand side by side."""
    wanted, given = _PARAMETER.sub("\0", key).strip("/").split("/"), path.strip("/").split("/")
    return len(wanted) == len(given) and all(
        a == b or ("\0" in a and b.startswith(a.split("\0")[0]) and b.endswith(a.split("\0")[-1]))
        for a, b in zip(wanted, given, strict=True)
    )


def handler_profile(handler: Handler, trails: Trails) -> HandlerProfile:
    graph = trails.graph
    guards = [each for name in handler.possible_guards if (each := _guard_id(name, handler, graph))]
    walk = _Walk(trails, guards)
    calls = [
        step for hop in trails.out_of(handler_stop(handler).id) for step in walk.steps(hop.target)
    ]
    guard_calls = [step for each in guards for step in walk.steps(trails.stop(each))]
    by_table = grouped(walk.touched)
    return HandlerProfile(
        handler=handler,
        guard_calls=tuple(guard_calls),
        calls=tuple(calls),
        tables=tuple(
            TouchedTable(
                card.table.full_name, card.name, card.id, tuple(dict.fromkeys(by_table[key]))
            )
            for key in sorted(by_table)
            if (card := graph.cards[key]).table
        ),
        unresolved=tuple(sorted(walk.unresolved)),
        is_cut_short=walk.is_cut_short,
    )


def _method_id(card: Card, name: str, graph: Graph) -> str | None:
    found = graph.member(card, name)
    return found.id if found and isinstance(found.member, Method) else None


def _guard_id(name: str, handler: Handler, graph: Graph) -> str | None:
    named = [each for each in graph.model.functions if each.name == name]
    if named:
        return next((each.id for each in named if each.unit == handler.unit), named[0].id)
    card = graph.holder(handler.target_id)
    return _method_id(card, name, graph) if isinstance(card, Card) else None


class _Walk:
    def __init__(self, trails: Trails, guards: Sequence[str]) -> None:
        self._trails, self._graph, self._guards = trails, trails.graph, guards
        self._seen: set[str] = set()
        self.touched: list[tuple[str, str]] = []
        """The id of a table's class, and the name of what touches it."""
        self.unresolved: set[str] = set()
        self.is_cut_short = False

    def steps(self, stop: Stop, depth: int = 0, by: Hop | None = None) -> Iterator[Step]:
        if stop.id in self._seen or stop.kind in ("outside", "unknown"):
            return
        if depth > MAX_DEPTH or len(self._seen) >= MAX_STEPS:
            self.is_cut_short = True
            return
        self._seen.add(stop.id)
        graph, hops = self._graph, self._trails.out_of(stop.id)
        owner = graph.holder(stop.id)
        place = graph.member_at(stop.id) or owner or by
        unknown = tuple((h.target.name, h.line) for h in hops if h.target.kind == "unknown")
        self.unresolved.update(name for name, _ in unknown)
        how = "call" if by is None else by.how if by.target == stop else "override"
        path, caller = (by.path, by.source.name) if by else ("", None)
        path = owner.path if owner else path
        yield Step(stop.name, depth, path, place.line if place else 1, caller, how, unknown)
        if isinstance(owner, Card) and owner.table:
            self.touched.append((owner.id, caller or stop.name))
        if owner and stop.id not in graph.cards:
            short = steps(stop.id)[-1]
            for use in (owner if isinstance(owner, Card) else graph.modules[owner.path]).uses:
                if use.via == short and (card := graph.cards.get(use.id or "")) and card.table:
                    self.touched.append((card.id, stop.name))
        for hop in hops:
            if hop.target.id not in self._guards:  # A decorator counts as its function's call.
                for each in (hop.target, *map(self._trails.stop, hop.overrides)):
                    yield from self.steps(each, depth + 1, hop)
