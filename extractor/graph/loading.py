"""What importing a module loads: the packages around it, and what it imports at once."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from extractor.model.tree import Module


class Load(NamedTuple):
    """One module loads another, by an import or, with no line, by being inside it."""

    by_path: str
    by: str
    line: int | None
    name: str
    path: str | None
    """The file that is loaded, if the workspace has it."""


def loads(modules: Mapping[str, Module]) -> list[Load]:
    """Type-only imports and those in functions load nothing."""
    found: list[Load] = []
    for path, module in modules.items():
        found += (
            Load(path, module.name, imported.line, imported.name, imported.path)
            for imported in module.imports
            if not (imported.type_only or imported.in_function)
        )
        found += (
            Load(path, module.name, None, modules[parent].name, parent)
            for parent in module.parents
            if parent in modules
        )
    return found


def first_steps(every: Iterable[Load], last_steps: Iterable[Load]) -> dict[str, Load]:
    """For each file that leads to one of `last_steps`, the first step of a shortest way there."""
    loaders: dict[str | None, list[Load]] = defaultdict(list)
    for load in every:
        loaders[load.path].append(load)
    first: dict[str, Load] = {}
    queue = deque(last_steps)
    while queue:
        load = queue.popleft()
        if load.by_path not in first:
            first[load.by_path] = load
            queue += loaders[load.by_path]
    return first
