"""A place in code that runs later than the import, where types stand in for most values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal, Protocol, TypeAlias

from msgspec import field
from msgspec.structs import replace

from extractor.languages.python.ledger import (
    Attribute,
    Call,
    Clause,
    Const,
    Display,
    Expr,
    Function,
    Import,
    Lambda,
    Operation,
    is_starred,
    target_names,
)
from extractor.languages.python.semantics.scopes import Place, PyModule, Scope, mangled
from extractor.languages.python.semantics.scopes import Usage as Usage
from extractor.languages.python.semantics.types import (
    UNSEEN,
    Callee,
    Super,
    Symbol,
    joined,
    possibly,
)
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Arguments,
    Either,
    Lazy,
    Unknown,
    Value,
    outcomes,
)

Protocols: TypeAlias = Literal["for", "with", "await"]
_ACCESSORS = ("getter", "setter", "deleter")
Work: TypeAlias = Callable[[], Value]


class Inferrer(Protocol):
    """What a frame asks of the inference, which itself works with frames."""

    def global_name(self, name: str, scope: Scope) -> Symbol: ...
    def as_receiver(self, owner: Value) -> Value: ...
    def member(self, owner: Value, name: str, asker: PyModule) -> Symbol: ...
    def value_of(self, symbol: Symbol, receiver: Value = None, name: str = "") -> Value: ...
    def result_of(self, callee: Value, arguments: Arguments, frame: Frame) -> Value: ...
    def passed_to(self, function: Lambda, name: str, frame: Frame) -> Value: ...
    def unwrapped(self, wrapper: Value, how: Protocols, scope: Scope) -> Value: ...
    def item_of(self, owner: Value, key: Lazy, scope: Scope) -> Value: ...
    def part_of(self, whole: Value, at: int, count: int, scope: Scope) -> Value: ...


class Observer(Protocol):
    """Is told what each expression touches, in the order of the text."""

    def read(self, symbol: Symbol, receiver: Value, usage: Usage) -> None: ...
    def read_at_run_time(self, module: Value, name: str) -> None: ...
    def read_unknown(self, owner: Value, name: str, usage: Usage) -> None: ...
    def missed_in_all(self, symbol: Symbol, receiver: Value, may_break: bool) -> None: ...
    def stored(self, symbol: Symbol, receiver: Value, name: str) -> None: ...
    def text(self, text: str) -> None: ...
    def choose(self, test: Expr, then: Work, otherwise: Work, frame: Frame) -> list[Value]: ...
    def begin_call(self, call: Call) -> None: ...
    def end_call(self, callee: Value, arguments: Arguments, frame: Frame, usage: Usage) -> None: ...


class Frame(Place, kw_only=True):
    """Names that are not among its `variables` are looked up in its scope, as that is in the end.

    With an observer every expression is evaluated in turn. Without one, only what is asked for is.
    Either way a value that would take another body to work out stays `Lazy` until it is needed.
    """

    inference: Inferrer
    observer: Observer | None = None
    variables: dict[str, Value] = field(default_factory=dict)
    imports: dict[str, tuple[Symbol, Import]] = field(default_factory=dict)
    """Those of a function. The dictionary is replaced, never changed."""
    tested: set[str] = field(default_factory=set)
    """Names whose type the code tests, so that it may be narrower than is known here."""
    in_function: bool = False
    outermost: tuple[Scope, Function] | None = None
    """The function that it is in and that lies in no other, with the scope that defines that."""
    calling: tuple[Value, Call] | None = None
    """The innermost call whose arguments are being observed, with its callee."""
    class_name: str = ""
    super: Super | None = None
    is_snapshot: bool = False

    def inner(self, names: Iterable[str] = ()) -> Frame:
        """The frame of a function, lambda or comprehension within this one."""
        hidden: dict[str, Value] = dict.fromkeys(names, UNKNOWN)
        imports = {key: each for key, each in self.imports.items() if key not in hidden}
        return replace(self, variables=self.variables | hidden, imports=imports, is_snapshot=False)

    def snapshot(self) -> Frame:
        """This moment, for evaluating later and unobserved."""
        if self.is_snapshot:
            return self
        return replace(self, variables=self.variables.copy(), observer=None, is_snapshot=True)

    def defer(self, expr: Expr) -> Lazy:
        if self.observer is not None:
            value = self.evaluate(expr)
        elif type(expr) is Const:
            value = expr.value
        elif type(expr) is str and expr in self.variables and expr not in self.imports:
            value = self.variables[expr]
        else:
            self.visit(expr)
            return Lazy(partial(self.snapshot().evaluate, expr), expr)
        return Lazy(value.get, expr) if type(value) is Lazy else Lazy(None, expr, value)

    def visit(self, expr: Expr, usage: Usage = "refers") -> None:
        """Go through an expression whose value is not needed."""
        if self.observer is not None:
            self.scope.module.interpreter.evaluate(expr, self, usage)
        elif type(expr) is Operation and not self.is_snapshot:
            if expr.operator == ":=":
                self.assign(expr.operands[0], self.defer(expr.operands[1]))
            else:
                for operand in expr.operands:
                    self.visit(operand)

    def read(self, dotted: str, usage: Usage) -> Value:
        first, dot, rest = dotted.partition(".")
        if first in self.variables and first not in self.imports:
            value = self.variables[first]
            if not self.in_function and self.observer and rest not in _ACCESSORS:
                self._note_own_method(value, usage, self.observer)
        else:
            imported = self.imports.get(first)
            symbol = imported[0] if imported else self.inference.global_name(first, self.scope)
            if self.observer is not None:
                self.observer.read(symbol, None, "passes through" if dot else usage)
            value = self.inference.value_of(symbol)
        while dot:
            name, dot, rest = rest.partition(".")
            if self.tested:
                value = possibly(value) if first in self.tested else value
                first = f"{first}.{name}"
            value = self.member(value, name, "passes through" if dot else usage)
        return value

    def _note_own_method(self, value: Value, usage: Usage, observer: Observer) -> None:
        """The body of a class may name the functions that it has defined."""
        for each in outcomes(value):
            if type(each) is Callee and each.function and each.function.place.scope.kind == "class":
                observer.read(Symbol("method", each, each.name, each.id), None, usage)

    def member(self, owner: Value, name: str, usage: Usage = "refers") -> Value:
        """`owner.name`."""
        inference, observer = self.inference, self.observer
        owner = inference.as_receiver(owner)
        is_unknown = isinstance(owner, Unknown)
        if observer is not None and (is_unknown or type(owner) is Either):
            observer.read_unknown(owner, name, usage)
        if is_unknown:
            return UNKNOWN
        key = mangled(name, self.class_name) if "__" in name else name
        if type(owner) is Either:
            return self._member_of_any(outcomes(owner), key, usage)
        symbol = inference.member(owner, key, self.scope.module)
        if observer is not None:
            observer.read(symbol, owner, usage)
            if type(owner) is PyModule:
                observer.read_at_run_time(owner, key)
        return inference.value_of(symbol, owner, key)

    def _member_of_any(self, owners: Sequence[Value], key: str, usage: Usage) -> Value:
        inference, observer = self.inference, self.observer
        doubts = [each for each in owners if isinstance(each, Unknown)]
        found = [
            (inference.member(each, key, self.scope.module), each)
            for each in owners
            if not isinstance(each, Unknown)
        ]
        present = [pair for pair in found if pair[0].kind != "missing"]
        if observer is not None:
            for symbol, each in present:
                observer.read(symbol, each, usage)
            if found and not present:
                observer.missed_in_all(*found[0], doubts in ([], [UNSEEN]))
        values = [inference.value_of(symbol, each, key) for symbol, each in found]
        return joined([*values, *[each if each is UNSEEN else UNKNOWN for each in doubts]])

    def assign(self, target: Expr, value: Value) -> None:
        if type(target) is str and "." not in target:
            self.variables[target] = value
            if target in self.imports:
                self.imports = {key: each for key, each in self.imports.items() if key != target}
        elif type(target) is Display:
            for item, part in self.unpacked(target, value):
                self.assign(item, part)
        elif type(target) is Operation and target.operator == "*x":
            self.assign(target.operands[0], UNKNOWN)
        elif self.observer is None:
            return
        elif type(target) is str:
            owner, _, name = target.rpartition(".")
            self._store(owner, name, self.observer)
        elif type(target) is Attribute:
            self._store(target.owner, target.name, self.observer)
        else:
            self.visit(target)

    def unpacked(self, targets: Display, value: Value) -> list[tuple[Expr, Lazy]]:
        count = -1 if any(map(is_starred, targets.items)) else len(targets.items)
        return [
            (item, Lazy(partial(self.inference.part_of, value, at, count, self.scope)))
            for at, item in enumerate(targets.items)
        ]

    def _store(self, written: Expr, name: str, observer: Observer) -> None:
        for owner in outcomes(self.inference.as_receiver(self.evaluate(written))):
            key = mangled(name, self.class_name)
            observer.stored(self.inference.member(owner, key, self.scope.module), owner, name)

    def within(self, clauses: Sequence[Clause]) -> Frame:
        """The frame of a comprehension's element."""
        frame = self
        for clause in clauses:
            element = self.element_of(frame.defer(clause.source))
            frame = self.inner(target_names(clause.target)) if frame is self else frame
            frame.assign(clause.target, element)
            for condition in clause.conditions:
                frame.visit(condition)
        return frame

    def element_of(self, source: Value) -> Lazy:
        """What a loop over it gives."""
        return Lazy(partial(self.inference.unwrapped, source, "for", self.scope))
