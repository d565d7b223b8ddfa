"""What each file declares, as it is written. A file is unpacked when it is first asked for."""

from collections.abc import Iterable, Iterator
from typing import TypeGuard

from extractor.graph.grouping import grouped
from extractor.graph.index import Index
from extractor.model.cards import Card, Method
from extractor.model.declarations import (
    Call,
    ClassDeclaration,
    Declarations,
    FunctionDeclaration,
    Member,
    Name,
    PackedDeclarations,
    Value,
    Variable,
    last_word,
    parts_of,
)
from extractor.model.definitions import Function
from extractor.model.tree import Model, Module

_NOTHING, _EMPTY_CLASS = Declarations(), ClassDeclaration()


class Files:
    def __init__(self, model: Model, packed: Iterable[PackedDeclarations]) -> None:
        self.model, self.index = model, Index(model)
        self.lineage, self.modules = self.index.lineage, self.index.modules
        self._packed = {each.path: each for each in sorted(packed, key=lambda each: each.path)}
        self._unpacked: dict[str, Declarations] = {}
        self._paths: dict[tuple[str, ...], list[str]] = {}
        self._aliases: dict[str, dict[str, list[str]]] = {}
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
        return self._last_defined(owner.path, f"{owner.name}.{name}")

    def _last_defined(self, path: str | None, name: str) -> FunctionDeclaration | None:
        """A later definition takes the place of the first, even a plain one that is not kept."""
        functions = self.file(path).functions
        first = functions.get(name)
        if first and (last := self.routine(first)) and last.line > first.line:
            return functions.get(f"{name}@{last.line}")
        return first

    def routine(self, function: FunctionDeclaration) -> Function | Method | None:
        """The model's record of it, with all of its parameters."""
        found = self.index.member_at(function.id)
        routine = found.member if found else self.index.functions.get(function.id)
        return routine if isinstance(routine, (Function, Method)) else None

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
            self._calls[path] = _calls_among((values, file.calls, results))
        return self._calls[path]

    def aliases(self, *words: str) -> list[str]:
        """The last words of what may stand for such a call, as `route` after `route = app.get`."""
        paths, found = sorted({*self.paths_with(*words), *self.paths_with("partial")}), [*words]
        for word in found:
            names = (name for path in paths for name in self._aliases_in(path).get(word, ()))
            found += [name for name in dict.fromkeys(names) if name not in found]
        return found[len(words) :]

    def _aliases_in(self, path: str) -> dict[str, list[str]]:
        if path not in self._aliases:
            self._aliases[path] = grouped(_aliases(self.file(path)))
        return self._aliases[path]

    def calls_anywhere(self, *words: str) -> list[Call]:
        """Those with such a last word, be they statements or within other values."""
        calls = (call for path in self.paths_with(*words) for call in self.calls_in(path))
        return [call for call in calls if call.word in words]

    def calls_within(self, function: FunctionDeclaration) -> list[Call]:
        file, local = self.file(function.path), f"{function.name}.<locals>."
        values = [
            v.value for n, each in file.variables.items() if n.startswith(local) for v in each
        ]
        statements = [call for call in file.calls if call.within == function.name]
        return _calls_among((values, statements, function.result))

    def module_named(self, name: str, near: str) -> Module | None:
        """If several units have one, that in the unit of the file `near`."""
        found = self.index.module_named(name, self.modules[near].unit)
        if not found and "." in name:  # Its import root may be one that no project file declares.
            ends = [each for each in self.model.modules if each.name.endswith(f".{name}")]
            if len(ends) == 1 and self.modules[near].name.startswith(ends[0].name[: -len(name)]):
                return ends[0]
        return found


def is_partial(value: Value) -> TypeGuard[Call]:
    return isinstance(value, Call) and value.word == "partial"


def _aliases(file: Declarations) -> Iterator[tuple[str, str]]:
    """The last word of what a variable holds or a function calls in the end, and its own name."""
    for versions in file.variables.values():
        for each in versions:
            held = each.value.argument(0) if is_partial(each.value) else each.value
            if isinstance(held, (Name, Member)):
                yield last_word(held), each.name
    for name, function in file.functions.items():
        if isinstance(function.result, Call):
            yield function.result.word, name.rpartition(".")[2]


def _calls_among(values: object) -> list[Call]:
    parts = parts_of(values, closed=Name)
    return list(dict.fromkeys([each for each in parts if isinstance(each, Call)]))
