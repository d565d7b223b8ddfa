"""Dependencies between files, and between any grouping of them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from msgspec import Struct

from extractor.graph.index import Index
from extractor.graph.members import parent_ids
from extractor.model.cards import UseKind
from extractor.model.tree import Model


class Dependency(Struct, frozen=True, order=True):
    """One site where a file of the workspace depends on another."""

    path: str
    line: int
    source: str
    """The name of the class or module that depends."""
    kind: Literal["imports", "inherits"] | UseKind
    target_path: str
    target: str


def dependencies(index: Index) -> Iterator[Dependency]:
    """Every import, base and use whose target is in the workspace.

    A name in a string is no dependency, and nor is a call of a method on some object at hand.
    """
    model, cards = index.model, index.cards
    for module in model.modules:
        for found in module.imports:
            package = None if found.path else index.module_around(found.name, module.unit)
            if path := package.path if package else found.path:
                yield Dependency(module.path, found.line, module.name, "imports", path, found.name)
    for card in model.cards:
        for parent_id in parent_ids(card):
            if parent := cards.get(parent_id):
                yield Dependency(
                    card.path, card.line, card.name, "inherits", parent.path, parent.name
                )
    for users in (model.cards, model.modules):
        for user in users:
            for use in user.uses:
                if use.kind not in ("calls", "string") and (used := cards.get(use.id or "")):
                    yield Dependency(use.path, use.line, user.name, use.kind, used.path, used.name)
    yield from _on_definitions(model)


def _on_definitions(model: Model) -> Iterator[Dependency]:
    """Uses of functions and constants that no import accounts for, as where Ruby autoloads."""
    exported = {target for module in model.modules for target in module.exports.values()}
    definitions = (*model.functions, *model.constants)
    paths = {each.id: each.path for each in definitions if each.id not in exported}
    imported = {(module.path, found.path) for module in model.modules for found in module.imports}
    for users in (model.cards, model.modules):
        for user in users:
            for use in user.uses:
                path = paths.get(use.id or "", use.path)
                if path != use.path and use.kind != "string" and (use.path, path) not in imported:
                    yield Dependency(use.path, use.line, user.name, use.kind, path, use.name)


def between(
    found: Iterable[Dependency], group_of: Callable[[str], str | None]
) -> dict[tuple[str, str], list[Dependency]]:
    """The dependencies that cross groups, by sorted pair. `group_of` maps a path to its group."""
    crossing: dict[tuple[str, str], list[Dependency]] = {}
    for dependency in found:
        source, target = group_of(dependency.path), group_of(dependency.target_path)
        if source is not None and target is not None and source != target:
            crossing.setdefault((source, target), []).append(dependency)
    return dict(sorted(crossing.items()))
