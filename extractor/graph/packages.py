"""Imports that enter a package of the workspace, but end at a file that is not in the model."""

from collections import defaultdict
from collections.abc import Iterable

from extractor.model.tree import Module


class Packages:
    """Places a module that is compiled, generated or excluded, such as `shop.web._speedups`."""

    def __init__(self, modules: Iterable[Module]) -> None:
        self._named: dict[str, list[Module]] = defaultdict(list)
        self.folders: set[str] = set()
        """The names that have modules below them, with or without an `__init__.py`."""
        for module in modules:
            name = module.name
            self._named[name].append(module)
            while (name := name.rpartition(".")[0]) and name not in self.folders:
                self.folders.add(name)

    def around(self, name: str, importer: Module) -> Module | None:
        """The nearest module that encloses `name`; of several, that of the importer's unit."""
        while name := name.rpartition(".")[0]:
            if found := self._named.get(name):
                return next((each for each in found if each.unit == importer.unit), found[0])
        return None
