"""What each file declares, as it is written. A file is unpacked when it is first asked for."""

from collections.abc import Iterable

from extractor.graph.index import Index
from extractor.model.cards import Card
from extractor.model.declarations import (
    Call,
    ClassDeclaration,
    Declarations,
    FunctionDeclaration,
    Name,
    PackedDeclarations,
    Value,
    Variable,
    parts_of,
)
from extractor.model.tree import Model, Module

_NOTHING, _EMPTY_CLASS = Declarations(), ClassDeclaration()


class Files:
    def __init__(self, model: Model, packed: Iterable[PackedDeclarations]) -> None:
        self.model, self.index = model, Index(model)
        self.lineage, self.modules = self.index.lineage, self.index.modules
        self._packed = {each.path: each for each in sorted(packed, key=lambda each: each.path)}
        self._unpacked: dict[str, Declarations] = {}
        self._paths: dict[tuple[str, ...], list[str]] = {}
        self._calls: dict[str, list[Call]] = {}

    def file(self, path: str | None) -> Declarations:
        if path is None or path not in self._packed:
            return _NOTHING
        if path not in self._unpacked:
            self._unpacked[path] = self._packed[path].unpacked()
        return self._unpacked[path]

    def paths_with(self, *words: str) -> list[str]:
        """The files with a call, a decorator or a global variable that ends in such a word."""
        if any("*" in word for word in words):
            return list(self._packed)
        if words not in self._paths:
            spaced, packed = [f" {word} " for word in words], self._packed.values()
            found = {each.path for word in spaced for each in packed if word in each.words}
            self._paths[words] = sorted(found)
        return self._paths[words]

    def declaration(self, card: Card) -> ClassDeclaration:
        return self.file(card.path).classes.get(card.name, _EMPTY_CLASS)

    def attribute(self, card: Card, name: str) -> Variable | None:
        """A class attribute, its own or inherited."""
        found = (self.declaration(e).attributes.get(name) for e in self.index.declarers(card, name))
        return next(filter(None, found), None)

    def method(self, owner: Card, name: str) -> FunctionDeclaration | None:
        """One of its own, if that is decorated or its body was read."""
        return self.file(owner.path).functions.get(f"{owner.name}.{name}")

    def stores(self, card: Card, name: str) -> list[Name]:
        """`self.name` as each method that was read leaves it, those of the nearest class first."""
        found = [
            Name(f"{owner.name}.{method.name}.<locals>.self.{name}", None, owner.path)
            for owner in self.index.declarers(card, name)
            for method in owner.methods
        ]
        return [each for each in found if self.variable(each)]

    def variable(self, value: Value) -> Variable | None:
        """The assignment that a name stands for."""
        if not isinstance(value, Name) or value.version < 0:
            return None
        found = self.file(value.path).variables.get(value.name)
        return found[min(value.version, len(found)) - 1] if found else None

    def variables(self, name: str) -> list[tuple[Module, Variable]]:
        """The last assignment to a global of this name, in each module that has one."""
        modules = [self.modules[path] for path in self.paths_with(name) if path in self.modules]
        found = [(m, self.file(m.path).variables.get(f"{m.name}.{name}")) for m in modules]
        return [(module, versions[-1]) for module, versions in found if versions]

    def calls_in(self, path: str) -> list[Call]:
        """All that were read, also those within other values."""
        if path not in self._calls:
            file = self.file(path)
            values = [v.value for versions in file.variables.values() for v in versions]
            results = [function.result for function in file.functions.values()]
            parts = parts_of((values, file.calls, results), closed=Name)
            self._calls[path] = list(dict.fromkeys([p for p in parts if isinstance(p, Call)]))
        return self._calls[path]

    def calls_anywhere(self, *words: str) -> list[Call]:
        """Those with such a last word, be they statements or within other values."""
        calls = (call for path in self.paths_with(*words) for call in self.calls_in(path))
        return [call for call in calls if call.word in words]

    def calls_within(self, function: FunctionDeclaration) -> list[Call]:
        return [call for call in self.calls_in(function.path) if call.within == function.name]

    def module_named(self, name: str, near: str) -> Module | None:
        """If several units have one, that in the unit of the file `near`."""
        found = self.index.module_named(name, self.modules[near].unit)
        if not found and "." in name:  # Its import root may be one that no project file declares.
            ends = [each for each in self.model.modules if each.name.endswith(f".{name}")]
            if len(ends) == 1 and self.modules[near].name.startswith(ends[0].name[: -len(name)]):
                return ends[0]
        return found
