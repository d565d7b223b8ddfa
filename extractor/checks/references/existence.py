"""Whether a name in a note is missing from the code, and whether that is certain."""

import difflib
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from msgspec import Struct

from extractor.graph.graph import Graph
from extractor.graph.names import Named, Steps, steps
from extractor.model.cards import Card
from extractor.model.tree import Module

_NEAR = 0.8


class Miss(Struct, frozen=True):
    """A name that was not found. It is `certain` if nothing unknown could supply it."""

    certain: bool
    nearest: str | None


class Existence:
    """`unseen` are the paths that the model says nothing about: left out, or unreadable."""

    def __init__(self, graph: Graph, unseen: Iterable[str]) -> None:
        self._graph = graph
        model = graph.model
        self._names = graph.names
        self._unseen = {(path.parent.name, path.stem) for path in map(PurePosixPath, unseen)}
        self._entry_groups = {point.group for unit in model.units for point in unit.entry_points}
        self._bound = {name for module in model.modules for name in module.names}
        self._bound.update(known.short_name for known in model.outside)
        outside = {i.name for module in model.modules for i in module.imports if i.path is None}
        self._imported = {steps(name)[:size] for name in outside for size in (1, 2, 3)}

    def is_ours(self, name: str) -> bool:
        return bool(self._names.follow(name))

    def is_member(self, name: str) -> bool:
        """Whether its last word is asked of a class."""
        owners = self._names.follow(name.rpartition(".")[0] or name)
        found = (each for scope, rest in owners if not rest for each in self._names.at(scope))
        return any(isinstance(each, Card) for each in found)

    def miss(self, name: str) -> Miss | None:
        """None if the name exists, or does not look like one of the workspace."""
        if name in self._entry_groups:
            return None
        if not (stops := self._names.follow(name)):
            return self._stranger(steps(name))
        misses = []
        for scope, rest in stops:
            if not rest or (miss := self._miss_in(scope, rest, name)) is None:
                return None
            misses.append(miss)
        nearest = next((miss.nearest for miss in misses if miss.nearest), None)
        return Miss(all(miss.certain for miss in misses), nearest)

    def _miss_in(self, scope: Steps, rest: Steps, name: str) -> Miss | None:
        found = self._names.at(scope)
        if not all(isinstance(each, Card | Module) for each in found):
            return None  # What the value of a member or a constant has is not known.
        is_class = any(isinstance(each, Card) for each in found)
        members, complete = self._members(scope, rest[0])
        if rest[0] in members or rest[0] in self._implicit(found):
            return None
        if {(scope[-1], rest[0]), ("", rest[0])} & self._unseen:
            return None
        # A class of that very name elsewhere has most likely moved.
        wanted = rest[:1] if is_class and rest[0][0].islower() else rest
        moved = [card.name for step in wanted for card in self._names.cards_called(step)]
        if moved and complete:
            return Miss(True, difflib.get_close_matches(name, moved, 1, 0)[0])
        near = difflib.get_close_matches(rest[0], sorted(members), 1, 0.6 if complete else _NEAR)
        before, _, after = name.rpartition(rest[0])
        return Miss(complete, before + near[0] + after if near else None)

    def _implicit(self, found: Sequence[Named]) -> set[str]:
        """What these have without declaring it. A mere folder has what any module has."""
        words: set[str] = set()
        for each in found:
            if isinstance(each, Card):
                words |= self._graph.conventions(each.language).class_members
            elif isinstance(each, Module):
                words |= self._graph.conventions(each.language).module_members
                words.update(["__all__"] * (each.listed is not None))
        for conventions in () if found else self._graph.around.conventions.values():
            words |= conventions.module_members
        return words

    def _members(self, scope: Steps, wanted: str) -> tuple[set[str], bool]:
        """The names within a scope, and whether `wanted` would be among them if it existed."""
        members, found = self._names.within(scope), self._names.at(scope)
        modules = [each for each in found if isinstance(each, Module)]
        # Another distribution may add to a namespace package.
        complete = bool(modules) or (*scope, wanted) not in self._imported
        for module in modules:
            names = self._graph.module_names(module)
            members.update(names.known)
            complete &= names.complete
        for card in (each for each in found if isinstance(each, Card)):
            members.update(self._graph.member_names(card).known)
            complete &= self._would_list(card, wanted)
        return members, complete

    def _would_list(self, card: Card, wanted: str) -> bool:
        graph = self._graph
        names, conventions = graph.member_names(card), graph.conventions(card.language)
        if card.kind == "enum" and wanted.isupper():
            return not names.despite("ancestor", "metaclass", "decorator", "mixin")
        if conventions.is_special(wanted):
            # Those of outside classes are not listed, and a decorator may write some.
            outside = [graph.outside[each] for each in card.mro_ids if each in graph.outside]
            if any(owner.decorators for owner in graph.lineage(card)) or not all(
                each.root or (each.name in conventions.members_by_origin and not each.error)
                for each in outside
            ):
                return False
        return not names.despite("decorator")

    def _stranger(self, path: Steps) -> Miss | None:
        """A bare class name, or one below another root, may be ours from before a renaming."""
        if path[0] in self._bound or path[:1] in self._imported:
            return None
        if len(path) == 1:
            if path[0][0].islower() or path[0].isupper():
                return None
            near = difflib.get_close_matches(
                path[0], sorted(self._graph.cards_by_short_name), 1, _NEAR
            )
            return Miss(False, near[0]) if near else None
        for card in self._names.cards_called(path[-1]):
            if len(path) > 2 and steps(card.name)[1:] == path[1:]:
                return Miss(False, card.name)
        return None
