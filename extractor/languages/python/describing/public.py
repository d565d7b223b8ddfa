"""The shortest public path by which a class can be imported."""

from collections import defaultdict

from extractor.languages.python.describing.registry import Entry, Registry
from extractor.languages.python.ledger import Import
from extractor.languages.python.resolving.names import bindings_in
from extractor.languages.python.resolving.objects import PyClass
from extractor.languages.python.resolving.program import Program
from extractor.languages.python.resolving.scopes import PyModule, value_of


class PublicNames:
    """A package offers what it imports from within itself. Any module offers its `__all__`."""

    def __init__(self, program: Program, registry: Registry) -> None:
        self._program = program
        self._offers: dict[PyClass, list[str]] = defaultdict(list)
        for module in program.modules:
            exports = program.stars.exports(module)
            names = [*exports.listed]
            lazy = module.scope.typed if "__getattr__" in module.scope.current else {}
            for name, choices in (lazy | module.scope.current).items():
                step = choices[0].step if choices else None
                if isinstance(step, Import) and (step.alias == step.name or module.is_package):
                    names.append(name)
            for name in names:
                choices = bindings_in(module.scope, name) or lazy.get(name, ())
                cls = value_of(choices) if choices and exports.include(name) else None
                entry = registry.entries.get(cls) if isinstance(cls, PyClass) else None
                if entry and _may_offer(module, entry, is_listed=name in exports.listed):
                    self._offers[entry.cls].append(f"{module.name}.{name}")

    def of(self, entry: Entry) -> str:
        own = entry.name.rpartition(".")[2]
        paths = [entry.name, *self._offers.get(entry.cls, ())]
        if entry.outer:
            paths.append(f"{self.of(entry.outer)}.{own}")
        elif entry.is_named and "<locals>" not in entry.name:
            for package in self._program.finder.packages_of(entry.module):
                scope = package.run()
                if scope.stars and self._program.stars.exports(package).include(own):
                    choices = bindings_in(scope, own)
                    if choices and value_of(choices) is entry.cls:
                        paths.append(f"{package.name}.{own}")
        return min(
            paths,
            key=lambda path: (
                "._" in path,
                path.count("."),
                not path.endswith(f".{own}"),
                path != entry.name,
                len(path),
                path,
            ),
        )


def _may_offer(module: PyModule, entry: Entry, *, is_listed: bool) -> bool:
    home = entry.module
    if module.unit != home.unit or module.name.partition(".")[0] != home.name.partition(".")[0]:
        return False
    # Another package's `__all__` counts only for a class that its own module keeps private.
    return (
        f"{home.name}.".startswith(f"{module.name}.")
        or (is_listed and "._" in home.name)
        or (not module.is_package and "._" in home.name)
    )
