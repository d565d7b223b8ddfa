"""Answers that are worked out once, on demand, together with what they were worked out from.

    def load(): return fetch()       the result of `load` asks for that of `fetch`
    def fetch(): return Cart()       so whoever calls `load` depends on both bodies

Answers that need each other in a circle are all `CIRCULAR`, wherever the circle is entered. So no
answer depends on the order of the questions, and a cached run agrees with a fresh one. The circles
are the strongly connected components of Tarjan's algorithm.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from msgspec import Struct

from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.values import CIRCULAR, Value

T = TypeVar("T")
_CLOSED = sys.maxsize


class _Query(Struct, eq=False):
    position: int
    """Among the open queries: those that run, or lie on a circle with one that does."""
    module: PyModule | None
    sources: list[_Query | str]
    """The queries that it asked, and the topics that it read."""
    earliest_reached: int = _CLOSED
    answer: Value = CIRCULAR
    borrowed: tuple[Hashable, Any] | None = None


class Queries:
    def __init__(self) -> None:
        self._asked: dict[Hashable, _Query] = {}
        self._open: list[_Query] = []
        self._running = _Query(_CLOSED, None, [])
        self._to_borrow: dict[Hashable, tuple[_Query, Any]] = {}

    def answer(self, question: Hashable, module: PyModule, work: Callable[[], Value]) -> Value:
        """`work` reads the code of `module`, and must leave nothing lazy in its answer."""
        asker, query = self._running, self._asked.get(question)
        if query is None:
            query = self._asked[question] = _Query(len(self._open), module, [])
            self._run(query, work)
        asker.sources.append(query)
        if query.position != _CLOSED:
            reached = min(query.position, query.earliest_reached)
            asker.earliest_reached = min(asker.earliest_reached, reached)
        return query.answer

    def _run(self, query: _Query, work: Callable[[], Value]) -> None:
        assert query.module
        self._open.append(query)
        asker, self._running, start = self._running, query, query.position
        try:
            with query.module.interpreter.reading_bodies_of(query.module):
                answer = work()
            if query.earliest_reached > start:
                query.answer = answer
                if query.borrowed:
                    self._to_borrow[query.borrowed[0]] = query, query.borrowed[1]
        finally:
            self._running, query.borrowed = asker, None
            if query.earliest_reached >= start:
                for each in self._open[start:]:
                    each.position = _CLOSED
                del self._open[start:]

    def borrow(self, name: Hashable, make: Callable[[], T]) -> T:
        """Something with lazy values in it, which one query after another may work with.

        The next one finds some of them worked out, and so depends on all that this one does. What
        a query on a circle has worked out holds only there, and is not handed on.
        """
        last: tuple[_Query, T] | None = self._to_borrow.pop(name, None)
        if last:
            self._running.sources.append(last[0])
        self._running.borrowed = name, (thing := last[1] if last else make())
        return thing

    def note(self, topic: str) -> None:
        """The answer at hand depends on this. `describing.changes` says which edits touch it."""
        self._running.sources.append(topic)

    def note_module(self, module: PyModule) -> None:
        """The answer at hand depends on the declarations of this."""
        self._running.sources.append(_Query(_CLOSED, module, []))

    def take_sources(self) -> tuple[set[str], set[str]]:
        """The paths and the topics behind all that was asked since the last time."""
        pending, self._running.sources = self._running.sources, []
        self._to_borrow.clear()
        seen: set[_Query | str] = set()
        while pending:
            if (source := pending.pop()) not in seen:
                seen.add(source)
                if type(source) is _Query:
                    pending += source.sources
        modules = {each.module for each in seen if type(each) is _Query}
        paths = {module.file.path for module in modules if module and module.file}
        return paths, {each for each in seen if type(each) is str}
