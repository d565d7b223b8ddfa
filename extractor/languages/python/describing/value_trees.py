"""The ledger's expressions as the model's values. What a name means is asked of `semantics`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from extractor.languages.python import ledger
from extractor.languages.python.semantics.inferring.knowledge import Knowledge
from extractor.languages.python.semantics.inferring.results import loaded_by_call
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.types import Symbol
from extractor.languages.python.semantics.values import Outside
from extractor.languages.python.semantics.whereabouts import path_of, subscripted_alias
from extractor.languages.python.spelling import spell_briefly
from extractor.model.declarations import (
    Call,
    Dynamic,
    Either,
    Instance,
    ItemOf,
    Items,
    Member,
    Name,
    Operation,
    Pairs,
    Subscript,
    Sum,
    Value,
    last_word,
)

MAX_MEMBERS = 20
MAX_DATA_ITEMS = 40
"""A longer display without any call is data, which no framework reads."""
_READ_BY_FRAMEWORKS = frozenset(
    ["==", "!=", "in", "not in", "is", "is not", "not", "and", "&", "%"]
)


@dataclass(slots=True)
class Namespace:
    """What a module, a class or a function has bound so far."""

    prefix: str
    outer: Namespace | None = None
    function: str = ""
    """The name of the function that it is, or is in."""
    branch: int = 0
    own: tuple[Value, str] | None = None
    """In a method: its first parameter, and the id of its class."""
    bound: dict[str, Value] = field(default_factory=dict)
    renamed: set[str] = field(default_factory=set)
    """The variables that stand for one class or another in turn, as that of a loop does."""
    imports: dict[str, ledger.Import] = field(default_factory=dict)


class ValueTrees:
    def __init__(self, module: PyModule, knowledge: Knowledge) -> None:
        assert module.file
        self._module, self._knowledge, self._symbols = module, knowledge, knowledge.symbols
        self.path = module.file.path
        self.words: set[str] = set()
        """The last word of each callee."""
        self._globals: dict[str, Value] = {}
        self._numbers = count(1)
        self._functions: dict[str, Symbol] = {}

    def of(self, expr: ledger.Expr, names: Namespace) -> Value:
        if type(expr) is ledger.Const:
            return expr.value
        if type(expr) is str:
            return self._dotted(expr, names)
        if type(expr) is ledger.Call:
            return self._call(expr, names)
        if type(expr) is ledger.Display:
            return self._display(expr, names)
        if type(expr) is ledger.Attribute:
            return Member(self.of(expr.owner, names), expr.name)
        if type(expr) is ledger.Operation:
            return self._operation(expr, names)
        if type(expr) is ledger.Comprehension and expr.kind != "dict":
            return self._comprehension(expr, names)
        if type(expr) is ledger.Lambda and not expr.parameters:
            return self.of(expr.body, names)  # It only puts off the naming of a class.
        return Dynamic(expr.text if type(expr) is ledger.Verbatim else "...")

    def item_of(self, source: ledger.Expr, names: Namespace) -> ItemOf:
        return ItemOf(self.of(source, names), next(self._numbers))

    def unpacked(self, target: ledger.Expr | None, value: Value) -> Iterator[tuple[str, Value]]:
        """Each name in the target, with its part of the value."""
        if type(target) is ledger.Display and not any(map(ledger.is_starred, target.items)):
            parts = value.items if isinstance(value, Items) else ()
            is_written = len(parts) == len(target.items)
            for at, item in enumerate(target.items):
                yield from self.unpacked(item, parts[at] if is_written else Subscript(value, (at,)))
        else:
            for name in ledger.target_names(target):
                yield name, value if name == target else Dynamic(name)

    def imported(self, name: str, imports: list[ledger.Import]) -> dict[str, Value]:
        """What the last of these imports that has the name binds to it."""
        for each in (step for step in reversed(imports) if step.binds in (name, "*")):
            asked = ledger.Import(each.line, each.module, name) if each.name == "*" else each
            if (symbol := self._symbols.of_import(asked, self._module)).id:
                return {name: _named(symbol)}
        return {}

    def attribute_of_self(self, name: str, names: Namespace) -> Value:
        """`self.name` as it is before the method assigns it. None for any other name."""
        owner, _, attribute = name.partition(".")
        return Member(names.own[0], attribute) if names.own and owner == "self" else None

    def has_notes(self, annotation: ledger.Expr | None, names: Namespace) -> bool:
        """Whether it is `Annotated[...]`, or a variable that may hold that."""
        if type(annotation) is ledger.Operation:
            return ledger.last_word(annotation.operands[0]) == "Annotated"
        if type(annotation) is not str:
            return False
        home, (first, *rest) = self._module, annotation.split(".")
        if rest and type(held := self._symbols.global_name(first, home.scope).value) is PyModule:
            home, first = held, rest[0]
        return subscripted_alias(home, first, "Annotated") is not None

    def _call(self, expr: ledger.Call, names: Namespace) -> Value:
        arguments = tuple([self.of(each, names) for each in expr.arguments])
        if expr.callee == "super" and names.own:
            own, after = names.own
            after = (
                (arguments[0].id or arguments[0].name)
                if arguments and type(arguments[0]) is Name
                else after
            )
            stored = [(n[5:], held) for n, held in names.bound.items() if n.startswith("self.")]
            return Instance(own, tuple(stored), after)
        callee = self.of(expr.callee, names)
        self.words.add(last_word(callee))
        if type(callee) is Name and (function := self._functions.get(callee.name)):
            loaded = [_named(each) for each in loaded_by_call(self._knowledge, function, expr)]
            if loaded:
                return Either(tuple(loaded)) if loaded[1:] else loaded[0]
        keywords = {each.name or "**": self.of(each.value, names) for each in expr.keywords}
        place = names.function, names.branch, next(self._numbers)
        return Call(callee, arguments, keywords, self.path, expr.line, (), *place)

    def _comprehension(self, expr: ledger.Comprehension, around: Namespace) -> Value:
        before = around.bound
        around.bound = dict(before)
        for clause in expr.clauses:
            each = self.item_of(clause.source, around)
            around.bound.update(self.unpacked(clause.target, each))
            around.renamed.update(ledger.target_names(clause.target))
        listed = Items((self.of(expr.element, around),))
        around.bound = before
        return Either((listed, Items())) if any(c.conditions for c in expr.clauses) else listed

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
            case "if", (chosen, written, other):
                test = self.of(written, names)
                outcomes = self.of(chosen, names), self.of(other, names)
                return Either(outcomes, (test, Operation("not", (test,))))
            case "[]", (owner, index):
                indexes = index.items if type(index) is ledger.Display else (index,)
                return Subscript(self.of(owner, names), tuple([self.of(i, names) for i in indexes]))
            case "type" | ":=" | "await", (*_, operand):
                return self.of(operand, names)
            case operator, operands if operator in _READ_BY_FRAMEWORKS:
                given = tuple([self.of(each, names) for each in operands])
                return Operation(operator, given, spell_briefly(expr, 40))
        return Dynamic(spell_briefly(expr, 40))

    def _dotted(self, dotted: str, names: Namespace) -> Value:
        first, *rest = dotted.split(".")
        scope: Namespace | None = names
        while scope:
            if rest and (own := scope.bound.get(f"{first}.{rest[0]}")):
                return _members(own, rest[1:])
            # A function sees a global as it is in the end.
            if first in scope.bound and (scope.outer or scope is names):
                if not scope.outer and first not in scope.renamed and self._is_alias(first):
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
        if is_renamed and (alias := subscripted_alias(home, name)):
            return _members(_named(alias), rest)
        if symbol.kind in ("missing", "unknown") or not symbol.name:
            return Dynamic(written)
        if symbol.others and any(
            each.id for each in (symbol, *symbol.others) if each.kind != "constant"
        ):
            options = [_named(e) if e.name else Dynamic(written) for e in (symbol, *symbol.others)]
            return _members(Either(tuple(options)), rest)
        if type(symbol.value) is Outside:
            return Name(".".join([symbol.name, *rest]))
        if symbol.kind == "function":
            self._functions[symbol.name] = symbol
        return _members(_named(symbol), rest)


def _named(symbol: Symbol) -> Name:
    return Name(symbol.name, symbol.id, path_of(symbol))


def _members(owner: Value, names: list[str]) -> Value:
    if len(names) > MAX_MEMBERS:
        return Dynamic("...")
    for name in names:
        owner = Member(owner, name)
    return owner
