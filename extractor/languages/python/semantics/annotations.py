"""The one reader of annotations: the type that one spells, its value, and what it names."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from extractor.languages.python.ledger import (
    Assign,
    Call,
    ClassStatement,
    Const,
    Display,
    Expr,
    Import,
    Operation,
    Verbatim,
)
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.names import typed_bindings_of
from extractor.languages.python.semantics.objects import PyClass, name_of
from extractor.languages.python.semantics.scopes import Binding, Scope
from extractor.languages.python.semantics.substitution import substituted
from extractor.languages.python.semantics.symbols import Symbols
from extractor.languages.python.semantics.types import (
    MORE,
    SELF,
    UNKNOWN_SYMBOL,
    Instance,
    Symbol,
    TypeVariable,
    joined,
)
from extractor.languages.python.semantics.values import UNKNOWN, Outside, Value
from extractor.languages.python.spelling import spell
from extractor.model.types import NONE, Type, union

MAX_ALIAS_DEPTH = 5
MAX_ALIAS_LENGTH = 400
"""An alias that would be spelled out in more characters keeps its name."""

_WRAPPERS = frozenset(
    f"typing.{name}"
    for name in ("Annotated", "ClassVar", "Final", "NotRequired", "ReadOnly", "Required")
) | {"dataclasses.InitVar"}
VARIABLE_MAKERS = ("TypeVar", "ParamSpec", "TypeVarTuple")


class Meaning(NamedTuple):
    type: Type
    value: Value = UNKNOWN
    """What is known of a value that is annotated so."""
    named: tuple[Symbol, ...] = ()
    """What it names in the workspace, directly or through an alias, and what is missing."""


_NONE = Meaning(NONE, None)


class Annotations:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._meanings: dict[tuple[Scope, Expr, frozenset[str]], Meaning] = {}
        self._aliases: dict[tuple[Binding, int], Meaning] = {}

    def meaning(self, expr: Expr, scope: Scope, hidden: frozenset[str] = frozenset()) -> Meaning:
        """`hidden` are the type parameters in force, besides those of a class that is the scope."""
        key = (scope, expr, hidden)
        found = self._meanings.get(key)
        if found is None:
            with scope.module.interpreter.reading_bodies_of(None):
                hidden = hidden.union(scope.type_parameters)
                found = self._meanings[key] = self._read(expr, scope, hidden, 0)
        return found

    def type_of(
        self, expr: Expr | None, scope: Scope, hidden: frozenset[str] = frozenset()
    ) -> Type | None:
        return None if expr is None else self.meaning(expr, scope, hidden).type

    def _read(self, expr: Expr, scope: Scope, hidden: frozenset[str], depth: int) -> Meaning:
        match expr:
            case str() if expr in hidden:
                return Meaning(Type(expr, kind="variable"), TypeVariable(expr))
            case str():
                return self._name(expr, scope, depth)
            case Const(value=None):
                return _NONE
            case Const(value=str() as text) if text.replace(".", "_").isidentifier():
                return self._read(text, scope, hidden, depth)
            case Verbatim(text="..."):
                return Meaning(Type("...", kind="text"), MORE)
            case Operation(operator="|", operands=parts):
                return _union([self._read(part, scope, hidden, depth) for part in parts])
            case Operation(operator="type", operands=(inner,)):
                return self._read(inner, scope, hidden, depth)
            case Operation(operator="*x", operands=(inner,)):
                unpacked = self._read(inner, scope, hidden, depth)
                return Meaning(Type("", (unpacked.type,), "unpacked"), MORE, unpacked.named)
            case Operation(operator="[]", operands=(str() as head, index)):
                is_several = isinstance(index, Display) and index.kind == "tuple"
                items = index.items if isinstance(index, Display) and is_several else (index,)
                return self._generic(self._name(head, scope, depth), items, scope, hidden, depth)
            case Display(kind="list", items=items):
                listed = [self._read(item, scope, hidden, depth) for item in items]
                cls = self._symbols.registry.library.standard_class("builtins.tuple")
                value = Instance(cls, False, tuple([each.value for each in listed]))
                return Meaning(Type("", _types_of(listed), "list"), value, _named_in(listed))
        return Meaning(Type(spell(expr), kind="text"))

    def _generic(
        self, head: Meaning, items: Sequence[Expr], scope: Scope, hidden: frozenset[str], depth: int
    ) -> Meaning:
        name = str(head.type)
        if name == "typing.Literal":
            literals = [NONE if i == Const(None) else Type(spell(i), kind="literal") for i in items]
            members = [self._name(each, scope, depth) for each in items if isinstance(each, str)]
            return Meaning(union(literals), UNKNOWN, _named_in(members))
        items = items[:1] if name in _WRAPPERS else items
        arguments = [self._read(item, scope, hidden, depth) for item in items]
        if name == "typing.Annotated" and arguments:
            return arguments[0]
        if name in ("typing.Optional", "typing.Union") and arguments:
            return _union([*arguments, _NONE] if name == "typing.Optional" else arguments)
        spelled, value = Type(name, _types_of(arguments)), head.value
        values = tuple([each.value for each in arguments])
        if variables := dict.fromkeys(head.type.variables()):  # It is a generic alias.
            spelled = head.type.substituted(dict(zip(variables, spelled.arguments, strict=False)))
            value = substituted(value, dict(zip(variables, values, strict=False)))
        elif name in _WRAPPERS:
            value = values[0] if values else UNKNOWN
        elif type(value) is Instance:
            value = substituted(replace(value, arguments=values), None)
        return Meaning(spelled, value, _named_in([head, *arguments]))

    def _name(self, dotted: str, scope: Scope, depth: int) -> Meaning:
        first, *rest = dotted.split(".")
        symbol = self._root(first, scope)
        on_the_way: list[Symbol] = []
        for name in rest:
            on_the_way += [symbol] if symbol.id or symbol.kind == "missing" else []
            symbol = self._symbols.attribute(symbol.value, name, scope.module)
        meanings = [self._of_symbol(each, dotted, depth) for each in (symbol, *symbol.others)]
        named = (*on_the_way, *_named_in(meanings))
        return Meaning(meanings[0].type, joined([each.value for each in meanings]), named)

    def _root(self, name: str, scope: Scope) -> Symbol:
        if scope.kind == "class" and scope.outer:
            # In `date: date = None`, the member is not the type.
            for binding in scope.at(scope.key(name))[:1]:
                if (
                    isinstance(binding.step, (ClassStatement, Import))
                    or binding in self._symbols.registry.classes_held
                ):
                    return self._symbols.of_value(binding.value.get())
            scope = scope.outer.scope
        # What type checkers see counts, as it is they who read annotations.
        if scope.typed and (choices := typed_bindings_of(name, scope.end())):
            symbol = self._symbols.of_bindings(choices)
            if symbol is not UNKNOWN_SYMBOL and (symbol.id or type(symbol.value) is not PyClass):
                return symbol
        return self._symbols.global_name(name, scope)

    def _of_symbol(self, symbol: Symbol, written: str, depth: int) -> Meaning:
        named = (symbol,) if symbol.id or symbol.kind == "missing" else ()
        cls = symbol.value
        if symbol.kind == "constant":
            inner = self._alias(symbol, depth)
            return Meaning(inner.type, inner.value, (*named, *inner.named))
        if not isinstance(cls, (PyClass, Outside)):
            return Meaning(Type(symbol.name if symbol.id else written), UNKNOWN, named)
        name = symbol.name or name_of(cls)
        if name == SELF.name:
            return Meaning(Type(name), SELF)
        is_dictionary = (
            isinstance(cls, PyClass) and ancestry.TYPED_DICT in ancestry.lineage(cls).markers
        )
        says_nothing = name == "builtins.object" or name.startswith("typing.") or is_dictionary
        return Meaning(
            Type(name.removeprefix("builtins.")), UNKNOWN if says_nothing else Instance(cls), named
        )

    def _alias(self, constant: Symbol, depth: int) -> Meaning:
        """One that is no alias keeps its name. The depth ends a recursive one."""
        binding, by_name = constant.binding, Meaning(Type(constant.name))
        if not binding or not isinstance(binding.step, Assign):
            return by_name
        if (binding, depth) not in self._aliases:
            expr, scope = binding.value.expr, binding.place.scope
            meaning = by_name
            if isinstance(expr, Call):
                bound, value = _bound_of(expr), by_name.value
                if bound and depth < MAX_ALIAS_DEPTH:
                    value = self._read(bound, scope, frozenset(), depth + 1).value
                if str(expr.callee).endswith(VARIABLE_MAKERS):
                    variable = Type(constant.name, kind="variable")
                    meaning = Meaning(variable, TypeVariable(constant.name, value))
                else:
                    meaning = Meaning(by_name.type, joined([value, UNKNOWN]))
            elif depth < MAX_ALIAS_DEPTH and isinstance(expr, (str, Operation, Const)):
                meaning = self._read(expr, scope, frozenset(), depth + 1)
                if len(str(meaning.type)) > MAX_ALIAS_LENGTH:
                    meaning = meaning._replace(type=by_name.type)
            self._aliases[binding, depth] = meaning
        return self._aliases[binding, depth]


def _bound_of(call: Call) -> Expr | None:
    """What each value of `TypeVar("T", bound=X)` or `NewType("N", X)` is."""
    if str(call.callee).endswith("NewType") and len(call.arguments) == 2:
        return call.arguments[1]
    bounds = [keyword.value for keyword in call.keywords if keyword.name == "bound"]
    return bounds[0] if bounds and str(call.callee).endswith("TypeVar") else None


def _union(parts: Sequence[Meaning]) -> Meaning:
    return Meaning(union(_types_of(parts)), joined([p.value for p in parts]), _named_in(parts))


def _named_in(parts: Sequence[Meaning]) -> tuple[Symbol, ...]:
    return tuple(dict.fromkeys([symbol for part in parts for symbol in part.named]))


def _types_of(parts: Sequence[Meaning]) -> tuple[Type, ...]:
    return tuple([part.type for part in parts])
