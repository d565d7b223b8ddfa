"""The ledger's expressions as the model's values, with their names resolved."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from extractor.languages.python import ledger
from extractor.languages.python.semantics.names import bindings_of, typed_bindings_of
from extractor.languages.python.semantics.objects import PyClass
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.symbols import Symbols
from extractor.languages.python.semantics.types import Callee, Symbol
from extractor.languages.python.semantics.values import Outside
from extractor.languages.python.spelling import spell_briefly
from extractor.model.cards import card_id
from extractor.model.declarations import (
    Call,
    Dynamic,
    Either,
    Items,
    Member,
    Name,
    Pairs,
    Subscript,
    Sum,
    Value,
)

MAX_REEXPORTS = 10
MAX_MEMBERS = 20
MAX_DATA_ITEMS = 40
"""A longer display without any call is data, which no framework reads."""


@dataclass(slots=True)
class Namespace:
    """What a module, a class or a function has bound so far."""

    prefix: str
    outer: Namespace | None = None
    bound: dict[str, Name] = field(default_factory=dict)
    imports: dict[str, ledger.Import] = field(default_factory=dict)


class ValueTrees:
    def __init__(self, module: PyModule, symbols: Symbols) -> None:
        assert module.file
        self._module, self._symbols = module, symbols
        self.path = module.file.path
        self.words: set[str] = set()
        """The last word of each callee."""
        self._globals: dict[str, Value] = {}

    def of(self, expr: ledger.Expr, names: Namespace) -> Value:
        if type(expr) is ledger.Const:
            return expr.value
        if type(expr) is str:
            return self._dotted(expr, names)
        if type(expr) is ledger.Call:
            call = Call(
                self.of(expr.callee, names),
                tuple([self.of(each, names) for each in expr.arguments]),
                {each.name or "**": self.of(each.value, names) for each in expr.keywords},
                self.path,
                expr.line,
            )
            self.words.add(call.word)
            return self._formatted(call) if call.word == "format" else call
        if type(expr) is ledger.Display:
            return self._display(expr, names)
        if type(expr) is ledger.Attribute:
            return Member(self.of(expr.owner, names), expr.name)
        if type(expr) is ledger.Operation:
            return self._operation(expr, names)
        if type(expr) is ledger.Lambda and not expr.parameters:
            return self.of(expr.body, names)  # It only puts off the naming of a class.
        return Dynamic(expr.text if type(expr) is ledger.Verbatim else "...")

    def _display(self, display: ledger.Display, names: Namespace) -> Value:
        written = display.items
        if len(written) > MAX_DATA_ITEMS and (
            display.kind == "dict" or {str, ledger.Call}.isdisjoint(map(type, written))
        ):
            return Dynamic("...")
        if display.kind == "dict":
            values = [self.of(each, names) for each in written]
            return Pairs(tuple(zip(values[::2], values[1::2], strict=True)))
        items = tuple([self.of(each, names) for each in written])
        if ledger.Operation not in map(type, written):
            return Items(items)
        # A starred item is a Sum already.
        is_starred = [type(e) is ledger.Operation and e.operator == "*x" for e in written]
        pairs = zip(items, is_starred, strict=True)
        return Sum(tuple([item if starred else Items((item,)) for item, starred in pairs]))

    def _operation(self, expr: ledger.Operation, names: Namespace) -> Value:
        match expr.operator, expr.operands:
            case "+" | "f" | "*x", parts:
                return Sum(tuple([self.of(each, names) for each in parts]))
            case "|" | "or", options:
                return Either(tuple([self.of(each, names) for each in options]))
            case "if", (chosen, _, other):
                return Either((self.of(chosen, names), self.of(other, names)))
            case "[]", (owner, index):
                indexes = index.items if type(index) is ledger.Display else (index,)
                return Subscript(self.of(owner, names), tuple([self.of(i, names) for i in indexes]))
            case "type" | ":=", (*_, operand):
                return self.of(operand, names)
            case "-x", (ledger.Const(value=int() as number),):
                return -number
            case "%", (ledger.Const(value=str() as template), given):
                values = given.items if type(given) is ledger.Display else (given,)
                if filled := _filled(template.split("%s"), [self.of(v, names) for v in values]):
                    return filled
        return Dynamic(spell_briefly(expr, 40))

    def _formatted(self, call: Call) -> Value:
        if isinstance(call.callee, Member) and isinstance(call.callee.owner, str):
            return _filled(re.split(r"\{0?\}", call.callee.owner), list(call.arguments)) or call
        return call

    def _dotted(self, dotted: str, names: Namespace) -> Value:
        first, *rest = dotted.split(".")
        scope: Namespace | None = names
        while scope:
            if rest and (own := scope.bound.get(f"{first}.{rest[0]}")):
                return _members(own, rest[1:])
            # A function sees a global as it is in the end.
            if first in scope.bound and (scope.outer or scope is names):
                if not scope.outer and self._is_alias(first):
                    break
                return _members(scope.bound[first], rest)
            if first in scope.imports:
                symbol = self._symbols.of_import(scope.imports[first], self._module)
                return self._chain(symbol, rest, dotted)
            scope = scope.outer
        if dotted not in self._globals:
            symbol = self._symbols.global_name(first, self._module.scope)
            self._globals[dotted] = self._chain(symbol, rest, dotted)
        return self._globals[dotted]

    def _is_alias(self, name: str) -> bool:
        """Whether an assignment gives another name to a class or a module of the workspace."""
        symbol = self._symbols.global_name(name, self._module.scope)
        return symbol.kind == "class" or type(symbol.value) is PyModule

    def _chain(self, symbol: Symbol, rest: list[str], written: str) -> Value:
        home, name = self._module, written.partition(".")[0]
        while rest and type(symbol.value) is PyModule:
            home, name = symbol.value, rest[0]
            symbol = self._symbols.attribute(symbol.value, rest[0], self._module)
            rest = rest[1:]
        is_renamed = symbol.kind == "class" and not symbol.name.endswith(f".{name}")
        if is_renamed and (alias := _subscripted_alias(home, name)):
            return _members(alias, rest)
        if symbol.kind in ("missing", "unknown") or not symbol.name:
            return Dynamic(written)
        if type(symbol.value) is Outside:
            return Name(".".join([symbol.name, *rest]))
        return _members(Name(symbol.name, symbol.id, _path_of(symbol)), rest)


def _members(owner: Value, names: list[str]) -> Value:
    if len(names) > MAX_MEMBERS:
        return Dynamic("...")
    for name in names:
        owner = Member(owner, name)
    return owner


def _subscripted_alias(module: PyModule, name: str) -> Name | None:
    """`CurrentUser = Annotated[User, ...]` is the class to all else, which loses its notes."""
    for _ in range(MAX_REEXPORTS):
        place = module.scope.end()
        choices = bindings_of(name, place) or typed_bindings_of(name, place)
        if not choices:
            break
        step, module = choices[0].step, choices[0].place.scope.module
        if type(step) is ledger.Assign and type(step.value) is ledger.Operation and module.file:
            full = f"{module.name}.{name}"
            return Name(full, card_id(module.file.unit, full), module.file.path)
        if not (type(step) is ledger.Import and step.name):
            break
        if not isinstance(source := module.interpreter.find(step.module, module), PyModule):
            break
        module, name = source, step.name
    return None


def _filled(pieces: list[str], values: list[Value]) -> Sum | None:
    if len(pieces) != len(values) + 1:
        return None
    return Sum((*[part for pair in zip(pieces, values, strict=False) for part in pair], pieces[-1]))


def _path_of(symbol: Symbol) -> str | None:
    module: object = symbol.value
    if symbol.binding:
        module = symbol.binding.place.scope.module
    elif isinstance(module, PyClass):
        module = module.place.scope.module
    elif isinstance(module, Callee) and module.function:
        module = module.function.place.scope.module
    return module.file.path if isinstance(module, PyModule) and module.file else None
