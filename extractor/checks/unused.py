"""Classes, functions and methods that nothing reaches.

The list must be safe rather than long, so whatever may be reached counts as reached.
"""

import re
from collections.abc import Collection, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped, reachable
from extractor.graph.index import Defined
from extractor.graph.members import parent_ids
from extractor.graph.public import is_public, is_public_member
from extractor.graph.routes import Edge
from extractor.model.cards import Card, Method
from extractor.model.definitions import Function
from extractor.model.tree import EntryPoint, Module

_Kind = Literal["class", "function", "method"]
_START = ""
_PLAIN_BASES = ("builtins.", "abc.", "typing.", "collections.abc.")
_PLAIN_DECORATORS = ("dataclasses.", "typing.", "functools.", "enum.", "attr.", "attrs.")
_FOUND_BY_TEST_RUNNERS = ("test_", "pytest_", "setUp", "tearDown")
_FOUND_BY_PLACE = re.compile(  # As `path:name`: the hooks of behave, and the benchmarks of asv.
    r"(.*/)?environment\.py:(before|after)_(all|feature|rule|scenario|step|tag)"
    r"|.*benchmarks/.*:((time|timeraw|mem|peakmem|track)_.*|setup|setup_cache|teardown)"
)
_FIND_BY_NAME = ("builtins.getattr", "builtins.dir", "inspect.getmembers")


class Unused(Struct, frozen=True):
    kind: _Kind
    name: str
    unit: str
    path: str
    line: int
    public: bool
    """Whether other repositories can install its unit, and import it by a public name."""
    used_by: tuple[str, ...] = ()
    """Others on the list that use it."""


def unused(graph: Graph, words: Collection[str], languages: Collection[str]) -> list[Unused]:
    """`words` are those of the tests and of other files that are not in the model."""
    reach = _Reach(graph, words)
    edges = list(reach.edges())
    reached = reachable({_START}, grouped(edges))
    found = dict(_unreached(graph, reached, languages))
    users: dict[str, set[str]] = {}
    for user, used in edges:
        owner = user if user in found else user.rpartition(".")[0]
        if owner in found and used in found and owner != used:
            users.setdefault(used, set()).add(found[owner].name)
    listed = (replace(each, used_by=tuple(sorted(users.get(i, ())))) for i, each in found.items())
    return sorted(listed, key=lambda each: (each.path, each.line))


def _unreached(
    graph: Graph, reached: set[str], languages: Collection[str]
) -> Iterator[tuple[str, Unused]]:
    """By id. The methods and inner classes of a class that is listed are not listed again."""
    definitions: list[Card | Function] = [*graph.model.functions, *graph.model.cards]
    for each in definitions:
        card = each if isinstance(each, Card) else None
        outer = card and graph.owner(card.id)
        if (
            each.language not in languages
            or (card and card.local)
            or (outer and outer.id not in reached)
        ):
            continue
        public = is_public(each) and bool(graph.units[each.unit].distribution)
        if each.id not in reached:
            kind: _Kind = "class" if card else "function"
            yield each.id, Unused(kind, each.name, each.unit, each.path, each.line, public)
        for method in card.methods if card and card.id in reached else ():
            if (method_id := f"{each.id}.{method.name}") not in reached:
                name, is_offered = f"{each.name}.{method.name}", public and is_public_member(method)
                yield (
                    method_id,
                    Unused("method", name, each.unit, each.path, method.line, is_offered),
                )


class _Reach:
    """Edges between ids. What is reached from outside, or may be, hangs from the start."""

    def __init__(self, graph: Graph, words: Collection[str]) -> None:
        model = graph.model
        self._graph = graph
        self._mentioned = mentioned = {word for module in model.modules for word in module.mentions}
        self._prefixes = tuple(
            w for w in mentioned if w.endswith("_") and len(w.strip("_")) > 1 and w[-2] != "_"
        )
        self._suffixes = tuple(w for w in mentioned if w.startswith("_") and len(w.strip("_")) > 1)
        self._prefixes += tuple(word[:-1] for word in words if word.endswith("*"))
        self._suffixes += tuple(word[1:] for word in words if word.startswith("*"))
        self._words = mentioned.union(words, [call.name for call in model.unresolved_calls])
        outside = [c for c in model.outside_calls if not c.callee.startswith("builtins.")]
        self._library_calls = {(call.path, call.line) for call in outside}
        finders = [call for name in _FIND_BY_NAME for call in graph.calls_of(name)]
        self._reflective = {
            card.id for call in finders if (card := graph.owner(call.caller_id or ""))
        }

    def edges(self) -> Iterator[Edge]:
        yield from self._from_modules()
        yield from self._from_sites()
        for function in self._graph.model.functions:
            is_in_named_module = function.module in self._mentioned
            is_named = self._is_named(function.short_name)
            is_run = _is_found_by_a_runner(function.path, function.short_name)
            if function.wrapped or is_in_named_module or is_named or is_run:
                yield _START, function.id
        for card in self._graph.model.cards:
            yield from self._of_class(card)

    def _is_named(self, name: str) -> bool:
        is_special = name[:2] == name[-2:] == "__" or name.startswith(_FOUND_BY_TEST_RUNNERS)
        return (
            is_special
            or name in self._words
            or name.startswith(self._prefixes)
            or name.endswith(self._suffixes)
        )

    def _from_modules(self) -> Iterator[Edge]:
        graph = self._graph
        for module in graph.model.modules:
            functions = {each.short_name: each.id for each in graph.definitions_in(module.path)}
            for use in module.uses:
                yield functions.get(use.via, _START), use.id or _START
            for name in (*module.reexports, *(module.listed or ())):
                yield _START, graph.id_in(module, name)
            for each in module.imports:  # The import would fail without it.
                if source := graph.modules.get(each.path or ""):
                    yield from ((_START, graph.id_in(source, name)) for name in each.names)
        for constant in graph.model.constants:
            yield _START, constant.id
        for handler in graph.model.handlers:
            yield _START, handler.target_id or _START
        for unit in graph.model.units:
            for point in unit.entry_points:
                yield from self._from_entry_point(point, unit.name)

    def _from_entry_point(self, point: EntryPoint, unit: str) -> Iterator[Edge]:
        """Its host may call anything that a class or a module offers."""
        graph = self._graph
        if isinstance(found := graph.target(point, unit), Module):
            inside: list[Defined] = [*graph.definitions_in(found.path), *graph.cards_in(found.path)]
            yield from ((_START, each.id) for each in inside)
        elif found:
            yield _START, found.id

    def _from_sites(self) -> Iterator[Edge]:
        model = self._graph.model
        known = {f"{card.id}.{method.name}" for card in model.cards for method in card.methods}
        known.update(self._graph.functions, self._graph.cards)
        sites = [(call.caller_id, call.callee_id) for call in model.calls]
        sites += [(access.user_id, access.member_id) for access in model.accesses]
        for user, used in sites:
            yield user if user and user in known else _START, used

    def _of_class(self, card: Card) -> Iterator[Edge]:
        graph, is_opaque = self._graph, self._may_be_called_unseen(card)
        methods = {method.name: f"{card.id}.{method.name}" for method in card.methods}
        is_named = self._is_named(card.short_name) or card.module in self._mentioned
        if card.local or is_named or self._may_be_found_unseen(card):
            yield _START, card.id
        if outer := graph.owner(card.id):
            yield card.id, outer.id
            if self._may_be_called_unseen(outer):
                yield outer.id, card.id
        if card.metaclass in graph.cards_by_name:
            yield card.id, graph.cards_by_name[card.metaclass].id
        yield from ((card.id, parent) for parent in parent_ids(card))
        for use in card.uses:
            yield methods.get(use.via, card.id), use.id or _START
            if use.kind == "calls" and not use.via:  # Its body runs on import, to some effect.
                yield _START, card.id
        for method in card.methods:
            yield methods[method.name], card.id
            if _is_found_by_a_runner(card.path, method.name):
                yield _START, methods[method.name]
            if is_opaque or card.local or self._is_called_with_its_class(card, method):
                yield card.id, methods[method.name]

    def _is_called_with_its_class(self, card: Card, method: Method) -> bool:
        is_declaration = "abstract" in method.sorts or card.kind == "protocol"
        if is_declaration or method.overrides or method.wrapped or self._is_named(method.name):
            return True
        namesakes = [other for other, _ in self._graph.methods_named(method.name)]
        if any(other.kind == "protocol" for other in namesakes):  # A class fits one unannounced.
            return True
        # In a descendant, it may stand before the method of another base.
        subclasses = self._graph.subclasses(card.id)
        others = {other.id for other in namesakes} - {card.id}
        return any(not others.isdisjoint(subclass.mro_ids) for subclass in subclasses)

    def _may_be_called_unseen(self, card: Card) -> bool:
        """Whether a library's class, a decorator or `getattr` may call any of its methods."""
        if (outer := self._graph.owner(card.id)) and self._may_be_called_unseen(outer):
            return True  # As a form does with its `Meta`.
        subclasses = self._graph.subclasses(card.id)
        return any(
            _has_unknown_part(each)
            or self._is_handed_on(each)
            or not self._reflective.isdisjoint(each.mro_ids)
            or any(
                i not in self._graph.cards and not i.startswith(_PLAIN_BASES) for i in each.mro_ids
            )
            for each in (card, *subclasses)
        )

    def _is_handed_on(self, card: Card) -> bool:
        """Whether it is in a string or a top-level table, or in a call of a library."""
        return any(
            use.kind == "string"
            or (
                use.kind in ("refers", "constructs")
                and (not use.via or (use.path, use.line) in self._library_calls)
            )
            for use in card.used_by
        )

    def _may_be_found_unseen(self, card: Card) -> bool:
        """Whether a framework, a metaclass or a base may keep a list of such classes."""
        graph = self._graph
        if _has_unknown_part(card) or card.metaclass in graph.cards_by_name:
            return True
        is_listed = "__subclasses__" in self._words and len(graph.lineage(card)) > 1
        pinned = any(graph.outside[i].public_names for i in card.mro_ids if i in graph.outside)
        hooks = [m.name for owner in graph.lineage(card)[1:] for m in owner.methods]
        return is_listed or pinned or "__init_subclass__" in hooks


def _is_found_by_a_runner(path: str, name: str) -> bool:
    return bool(_FOUND_BY_PLACE.fullmatch(f"{path}:{name}"))


def _has_unknown_part(card: Card) -> bool:
    return not card.mro_complete or not all(
        each.startswith(_PLAIN_DECORATORS) for each in card.decorators
    )
