"""What importing a module loads: the packages around it, and what it imports at once."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extractor.graph.index import Index
from extractor.graph.routes import first_steps
from extractor.model.tree import Import


class Load(NamedTuple):
    """One module loads another, by an import or, with no line, by being inside it."""

    by_path: str
    by: str
    line: int | None
    name: str
    path: str | None
    """The file that is loaded, or else the nearest package around it, if the workspace has it."""
    unseen: bool = False
    """True if it ends in source that should be the workspace's, but is not in the model."""


def loads(index: Index) -> Iterator[Load]:
    """Type-only imports and those in functions load nothing."""
    modules = index.modules
    for path, module in modules.items():
        for found in module.imports:
            if found.type_only or found.in_function:
                continue
            for name in imported_names(found):
                load = Load(path, module.name, found.line, name, None)
                if found.path and name == found.name:
                    load = load._replace(path=found.path)
                elif around := index.module_around(name, module.unit):
                    unseen = around.package == around.name and name not in index.submodules
                    load = load._replace(path=around.path, unseen=unseen)
                yield load
        for parent in module.parents:
            if parent in modules:
                yield Load(path, module.name, None, modules[parent].name, parent)


def imported_names(found: Import) -> list[str]:
    """`from django import db` may load the module `django.db`."""
    return [found.name, *(f"{found.name}.{member}" for member in found.members)]


def first_loads(every: Iterable[Load], last: Iterable[Load]) -> dict[str, Load]:
    """For each file that leads to one of the `last` loads, the first of a shortest way there."""
    steps = ((load.by_path, load.path, load) for load in every if load.path)
    return first_steps(steps, [(load.by_path, load) for load in last])
