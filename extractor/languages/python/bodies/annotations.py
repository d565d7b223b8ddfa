"""What an annotation means: its normal form, the type that it declares, and what it names.

In the normal form names are qualified, aliases are expanded and unions are sorted, so
`Optional[List["Cart"]]` and `None | list[shop.Cart]` both give `list[shop.cart.Cart] | None`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from extractor.languages.python.bodies.symbols import UNKNOWN_SYMBOL, Symbol, Symbols
from extractor.languages.python.bodies.types import (
    NONE,
    SELF,
    Instance,
    Subclass,
    Type,
    doubted,
    joined,
)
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
from extractor.languages.python.resolving import ancestry
from extractor.languages.python.resolving.names import typed_bindings_of
from extractor.languages.python.resolving.objects import PyClass, name_of
from extractor.languages.python.resolving.scopes import Binding, Scope
from extractor.languages.python.resolving.values import Outside
from extractor.languages.python.spelling import spell
from extractor.model import types as forms
from extractor.model.types import Type as Form

MAX_ALIAS_DEPTH = 5
MAX_ALIAS_LENGTH = 400
"""An alias that would be spelled out in more characters keeps its name."""

_WRAPPERS = frozenset(
    f"typing.{name}"
    for name in ("Annotated", "ClassVar", "Final", "NotRequired", "ReadOnly", "Required")
) | {"dataclasses.InitVar"}
_SAY_NOTHING = ("typing.Any", "builtins.object")


class Meaning(NamedTuple):
    form: Form
    type: Type = None
    named: tuple[Symbol, ...] = ()


class Annotations:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._meanings: dict[tuple[Scope, Expr, frozenset[str]], Meaning] = {}
        self._aliases: dict[tuple[Binding, int], Meaning] = {}

    def meaning(self, expr: Expr, scope: Scope, hidden: frozenset[str] = frozenset()) -> Meaning:
        """`hidden` are the type parameters in force."""
        key = (scope, expr, hidden)
        found = self._meanings.get(key)
        if found is None:
            with scope.module.interpreter.reading_bodies_of(None):
                found = self._meanings[key] = self._read(expr, scope, hidden, 0)
        return found

    def form(self, expr: Expr | None, scope: Scope) -> Form | None:
        return None if expr is None else self.meaning(expr, scope).form

    def _read(self, expr: Expr, scope: Scope, hidden: frozenset[str], depth: int) -> Meaning:
        match expr:
            case str():
                return (
                    Meaning(Form(expr, kind="variable"))
                    if expr in hidden
                    else self._name(expr, scope, depth)
                )
            case Const(value=None):
                return Meaning(forms.NONE, NONE)
            case Const(value=str() as text) if text.replace(".", "_").isidentifier():
                return self._read(text, scope, hidden, depth)
            case Operation(operator="|", operands=parts):
                return _union([self._read(part, scope, hidden, depth) for part in parts])
            case Operation(operator="type", operands=(inner,)):
                return self._read(inner, scope, hidden, depth)
            case Operation(operator="*x", operands=(inner,)):
                unpacked = self._read(inner, scope, hidden, depth)
                return Meaning(Form("", (unpacked.form,), "unpacked"), None, unpacked.named)
            case Operation(operator="[]", operands=(str() as head, index)):
                items = (
                    index.items
                    if isinstance(index, Display) and index.kind == "tuple"
                    else (index,)
                )
                return self._generic(self._name(head, scope, depth), items, scope, hidden, depth)
            case Display(kind="list", items=items):
                inner_meanings = [self._read(item, scope, hidden, depth) for item in items]
                return Meaning(
                    Form("", _listed(inner_meanings), "list"), None, _named_in(inner_meanings)
                )
        return Meaning(Form(spell(expr), kind="text"))

    def _generic(
        self, head: Meaning, items: Sequence[Expr], scope: Scope, hidden: frozenset[str], depth: int
    ) -> Meaning:
        name = str(head.form)
        if name == "typing.Literal":
            literals = [
                forms.NONE if each == Const(None) else Form(spell(each), kind="literal")
                for each in items
            ]
            return Meaning(
                forms.union(literals),
                None,
                _named_in(
                    [self._name(each, scope, depth) for each in items if isinstance(each, str)]
                ),
            )
        items = items[:1] if name in _WRAPPERS else items
        arguments = [self._read(item, scope, hidden, depth) for item in items]
        if name == "typing.Annotated" and arguments:
            return arguments[0]
        if name in ("typing.Optional", "typing.Union") and arguments:
            return _union(
                [*arguments, Meaning(forms.NONE, NONE)] if name == "typing.Optional" else arguments
            )
        types = tuple(
            [
                each.type
                for each, item in zip(arguments, items, strict=True)
                if item != Verbatim("...")
            ]
        )
        declared = head.type
        if name in _WRAPPERS:
            declared = types[0] if types else None
        elif name == "type":
            held = types[0] if types else None
            declared = (
                Subclass(held.cls) if type(held) is Instance and type(held.cls) is PyClass else None
            )
        elif type(declared) is Instance and type(declared.cls) is Outside:
            declared = Instance(declared.cls, False, types)
        form = Form(name, _listed(arguments))
        if variables := dict.fromkeys(head.form.variables()):
            form = head.form.substituted(dict(zip(variables, form.arguments, strict=False)))
        return Meaning(form, declared, _named_in([head, *arguments]))

    def _name(self, dotted: str, scope: Scope, depth: int) -> Meaning:
        first, *rest = dotted.split(".")
        symbol = self._root(first, scope)
        on_the_way: list[Symbol] = []
        for name in rest:
            on_the_way += [symbol] if symbol.id or symbol.kind == "missing" else []
            symbol = (
                self._symbols.attribute(symbol.type, name, scope.module)
                if symbol.kind != "method"
                else UNKNOWN_SYMBOL
            )
        meanings = [self._of_symbol(each, dotted, depth) for each in (symbol, *symbol.others)]
        first_meaning = meanings[0]
        named = (*on_the_way, *_named_in(meanings))
        return Meaning(first_meaning.form, joined([each.type for each in meanings]), named)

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
            if symbol is not UNKNOWN_SYMBOL and (symbol.id or not isinstance(symbol.type, PyClass)):
                return symbol
        return self._symbols.global_name(name, scope)

    def _of_symbol(self, symbol: Symbol, written: str, depth: int) -> Meaning:
        named = (symbol,) if symbol.id or symbol.kind == "missing" else ()
        cls = symbol.type
        if symbol.kind == "constant":
            inner = self._alias(symbol.binding, depth) if symbol.binding else Meaning(Form())
            fits = 0 < len(str(inner.form)) <= MAX_ALIAS_LENGTH
            return Meaning(
                inner.form
                if fits
                else Form(
                    symbol.name, kind=inner.form.kind if inner.form.kind == "variable" else "named"
                ),
                inner.type,
                (*named, *inner.named),
            )
        if isinstance(cls, Outside) and cls.name == "typing.Self":
            return Meaning(Form(cls.name), SELF)
        if not isinstance(cls, (PyClass, Outside)):
            return Meaning(Form(symbol.name if symbol.id else written), None, named)
        name = symbol.name or name_of(cls)
        is_dictionary = (
            isinstance(cls, PyClass) and ancestry.TYPED_DICT in ancestry.lineage(cls).markers
        )
        says_nothing = name in _SAY_NOTHING or name.startswith("typing.") or is_dictionary
        return Meaning(
            Form(name.removeprefix("builtins.")), None if says_nothing else Instance(cls), named
        )

    def _alias(self, binding: Binding, depth: int) -> Meaning:
        """With no alternatives if the constant is no alias. The depth ends a recursive one."""
        key = (binding, depth)
        if key not in self._aliases:
            expr, scope = binding.value.expr, binding.place.scope
            meaning = Meaning(Form())
            if depth < MAX_ALIAS_DEPTH and isinstance(binding.step, Assign):
                if isinstance(expr, (str, Operation, Const)):
                    meaning = self._read(expr, scope, frozenset(), depth + 1)
                elif isinstance(expr, Call) and (bound := _bound_of(expr)):
                    meaning = self._read(bound, scope, frozenset(), depth + 1)
                    meaning = Meaning(Form(), doubted(meaning.type))
                if isinstance(expr, Call) and str(expr.callee).endswith(
                    ("TypeVar", "ParamSpec", "TypeVarTuple")
                ):
                    meaning = meaning._replace(form=Form(kind="variable"))
            self._aliases[key] = meaning
        return self._aliases[key]


def _bound_of(call: Call) -> Expr | None:
    """What each value of `TypeVar("T", bound=X)` or `NewType("N", X)` is."""
    if str(call.callee).endswith("NewType") and len(call.arguments) == 2:
        return call.arguments[1]
    bounds = [keyword.value for keyword in call.keywords if keyword.name == "bound"]
    return bounds[0] if bounds and str(call.callee).endswith("TypeVar") else None


def _union(parts: Sequence[Meaning]) -> Meaning:
    return Meaning(
        forms.union([part.form for part in parts]),
        joined([part.type for part in parts]),
        _named_in(parts),
    )


def _named_in(parts: Sequence[Meaning]) -> tuple[Symbol, ...]:
    return tuple(dict.fromkeys([symbol for part in parts for symbol in part.named]))


def _listed(parts: Sequence[Meaning]) -> tuple[Form, ...]:
    return tuple([part.form for part in parts])
