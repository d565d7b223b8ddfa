"""What happens when a handler runs: its guards, the calls below it, and the tables they touch."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.names import steps
from extractor.model.cards import Card, Method
from extractor.model.handlers import Handler

MAX_DEPTH = 6
MAX_STEPS = 200
_REQUEST = re.compile(r"(?:([A-Za-z,]+) +)?(/.*)")
_PARAMETER = re.compile(r"\$?\{[^}]*\}|\(\?P<\w+>[^)]*\)|<[^>]*>|[:*]\w+")
_ENTRY_METHODS = ("handle", "add_arguments", "run", "dispatch", "__call__")


class Step(Struct, frozen=True):
    """A function, method or class that runs. `depth` is 0 for a guard or the target."""

    name: str
    depth: int
    path: str
    line: int
    caller: str | None = None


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


def handler_profile(handler: Handler, graph: Graph) -> HandlerProfile:
    guards = [each for name in handler.possible_guards if (each := _guard_id(name, handler, graph))]
    walk = _Walk(graph, guards)
    calls = [step for each in _entries(handler, graph) for step in walk.steps(each)]
    guard_calls = [step for each in guards for step in walk.steps(each)]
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


def _entries(handler: Handler, graph: Graph) -> list[str]:
    """Of a class, the methods that a framework is known to call, or else all of its own."""
    if not (card := graph.cards.get(handler.target_id or "")):
        return [handler.target_id] if handler.target_id else []
    if handler.target != card.name:  # An action that has no method.
        return []
    wanted = [*map(str.lower, handler.methods), *_ENTRY_METHODS]
    found = [each for name in wanted if (each := _method_id(card, name, graph))]
    return list(dict.fromkeys([*found, *[f"{card.id}.{each.name}" for each in card.methods]]))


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
    def __init__(self, graph: Graph, guards: Sequence[str]) -> None:
        self._graph, self._guards = graph, guards
        self._seen: set[str] = set()
        self.touched: list[tuple[str, str]] = []
        """The id of a table's class, and the name of what touches it."""
        self.unresolved: set[str] = set()
        self.is_cut_short = False

    def steps(self, any_id: str, depth: int = 0, caller: str | None = None) -> Iterator[Step]:
        graph = self._graph
        found = graph.definition(any_id)
        owner = found or graph.owner(any_id)
        if any_id in self._seen or owner is None:
            return
        if depth > MAX_DEPTH or len(self._seen) >= MAX_STEPS:
            self.is_cut_short = True
            return
        self._seen.add(any_id)
        short = steps(any_id)[-1]
        name = owner.name if found else f"{owner.name}.{short}"
        methods = owner.methods if isinstance(owner, Card) and not found else ()
        line = next((each.line for each in methods if each.name == short), owner.line)
        yield Step(name, depth, owner.path, line, caller)
        if isinstance(owner, Card) and owner.table:
            self.touched.append((owner.id, caller or name))
        if isinstance(found, Card):
            return
        holder = owner if isinstance(owner, Card) else graph.modules[owner.path]
        for use in holder.uses:
            if use.via == short and (card := graph.cards.get(use.id or "")) and card.table:
                self.touched.append((card.id, name))
        self.unresolved.update(
            each.name for each in graph.unresolved_calls_within(holder) if each.caller == name
        )
        for call in graph.calls_by(any_id):
            if call.callee_id not in self._guards:  # A decorator counts as its function's call.
                yield from self.steps(call.callee_id, depth + 1, name)
