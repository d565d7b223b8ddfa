"""What each function calls, reads, sets and raises. A file is sorted out when first asked for."""

from functools import cache
from typing import Literal, NamedTuple

from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped

Verb = Literal["call", "read", "set", "raise"]


class Deed(NamedTuple):
    verb: Verb
    target: str
    """An id, or the name of a parameter that is called."""


class Site(NamedTuple):
    deed: Deed
    line: int
    keywords: tuple[str, ...] = ()


class Sites:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.holder = cache(graph.holder)
        self.of = cache(self._of)
        self.unresolved = cache(self._unresolved)
        self._by_user = cache(self._in_file)

    def _of(self, user_id: str) -> list[Site]:
        holder = self.holder(user_id)
        return self._by_user(holder.path).get(user_id, []) if holder else []

    def _unresolved(self, path: str) -> dict[str, list[str]]:
        """By the name of the caller, the last words of what it calls in vain."""
        calls = self._graph.unresolved_calls_within(self._graph.modules[path])
        return grouped((call.caller, call.name) for call in calls)

    def _in_file(self, path: str) -> dict[str | None, list[Site]]:
        graph, module = self._graph, self._graph.modules[path]
        found = [
            (call.caller_id, Site(Deed("call", call.callee_id), call.line, call.keywords))
            for call in graph.calls_within(module)
        ]
        found += [
            (each.user_id, Site(Deed("set" if each.assigns else "read", each.member_id), each.line))
            for each in graph.accesses_in(path)
            if each.certain
        ]
        raised = [
            (graph.id_in(module, use.via), use) for use in module.uses if use.kind == "raises"
        ]
        for card in graph.cards_in(path):
            raised += [(f"{card.id}.{use.via}", use) for use in card.uses if use.kind == "raises"]
        found += [(user, Site(Deed("raise", use.id or use.name), use.line)) for user, use in raised]
        return grouped(found)
