"""What an expression can stand for. `objects` has the tree's own functions and classes, and `types`
the values of which only the type is known."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Literal, TypeAlias, final

from msgspec import Struct

from extractor.languages.python.ledger import Expr

MAX_OPTIONS = 8


class AbstractValue:
    __slots__ = ()


Value: TypeAlias = AbstractValue | str | int | None


class Unknown(Struct, AbstractValue, frozen=True):
    reason: str = ""


UNKNOWN = Unknown()
CIRCULAR = Unknown("it is defined in a circle")


class Lazy(Struct, AbstractValue, eq=False):
    """A value that is worked out once, when it is first needed. `expr` is how it was written."""

    _compute: Callable[[], Value] | None
    expr: Expr | None = None
    _value: Value = None
    busy: bool = False

    def get(self) -> Value:
        if self._compute is not None:
            if self.busy:
                return CIRCULAR
            self.busy = True
            try:
                value = self._compute()
                self._value = value.get() if type(value) is Lazy else value
            except RecursionError:
                self._value = Unknown("it is defined through too many steps")
            self._compute, self.busy = None, False
        return self._value


def forced(value: Value) -> Value:
    return value.get() if type(value) is Lazy else value


def ready(value: Value) -> Lazy:
    return Lazy(None, None, value)


class Seq(Struct, AbstractValue, frozen=True, eq=False):
    """If it is `open`, there may be more items than these."""

    items: tuple[Lazy, ...]
    kind: Literal["tuple", "list", "set"] = "tuple"
    open: bool = False


def tuple_of(values: Iterable[Value]) -> Seq:
    return Seq(tuple([ready(value) for value in values]))


class Map(Struct, AbstractValue, frozen=True, eq=False):
    entries: dict[Value, Lazy]
    open: bool = False


class Option(Struct, frozen=True):
    value: Value
    guard: str = ""


class Either(Struct, AbstractValue, frozen=True, eq=False):
    """The outcomes of a branch that cannot be decided, the likeliest first."""

    options: tuple[Option, ...]


def either(choices: Iterable[Option]) -> Value:
    distinct: dict[Value, Option] = {}
    for option in choices:
        inner = option.value.options if isinstance(option.value, Either) else (option,)
        for each in inner:
            distinct.setdefault(each.value, each)
    if len(distinct) == 1:
        return next(iter(distinct))
    return Either(tuple(distinct.values())) if 0 < len(distinct) <= MAX_OPTIONS else UNKNOWN


def options(value: Value) -> tuple[Option, ...]:
    return value.options if type(value) is Either else (Option(value),)


def outcomes(value: Value) -> list[Value]:
    return [option.value for option in value.options] if type(value) is Either else [value]


def for_each(value: Either, work: Callable[[Value], Value]) -> Value:
    return either([Option(work(option.value), option.guard) for option in value.options])


@final
class Outside(Struct, AbstractValue, eq=False):
    """A dotted name that leads out of the tree. Only a standard or pinned class has an `mro`."""

    name: str
    bases: tuple[Outside, ...] = ()
    mro: tuple[Outside, ...] = ()
    metaclass: Outside | None = None
    abstract: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    """Its data, and what its methods assign. "*" stands for any other."""
    absent: bool = False
    """Its package is in the tree, but it is not."""
    pinned: bool = False


class Alias(Struct, AbstractValue, frozen=True):
    """A class with type arguments, or one of typing's `named` stand-ins, such as `Dict`."""

    origin: Value
    named: bool = False
    arguments: tuple[Value, ...] = ()
    """Only within a body are they worked out."""


class Slice(Struct, AbstractValue, frozen=True, eq=False):
    bounds: tuple[Lazy, ...]


class Arguments(Struct, frozen=True, eq=False):
    """If they are `open`, a `*` or `**` may hide more."""

    positional: tuple[Lazy, ...] = ()
    named: dict[str, Lazy] = {}
    open: bool = False

    def get(self, index: int | None, *keywords: str) -> Lazy | None:
        if index is not None and index < len(self.positional):
            return self.positional[index]
        return next((self.named[word] for word in keywords if word in self.named), None)

    def value(self, index: int | None, *keywords: str, default: Value = UNKNOWN) -> Value:
        given = self.get(index, *keywords)
        return given.get() if given else UNKNOWN if self.open else default

    def keywords(self, *but: str) -> Map:
        return Map({name: item for name, item in self.named.items() if name not in but}, self.open)


class Partial(Struct, AbstractValue, frozen=True, eq=False):
    """Something callable, with its first arguments."""

    callee: Value
    arguments: Arguments


class Bound(Struct, AbstractValue, frozen=True, eq=False):
    """A method of a string or a container."""

    owner: Value
    name: str


def as_seq(value: Value) -> Seq:
    """What iterating over it gives."""
    match value:
        case Seq():
            return value
        case Map():
            return Seq(tuple_of(value.entries).items, open=value.open)
        case str():
            return tuple_of(value)
    return Seq((), open=True)


def as_map(value: Value) -> Map:
    """What `dict(value)` gives. Of undecided dictionaries, that is all their keys."""
    if isinstance(value, Map):
        return value
    if isinstance(value, Either):
        maps = [as_map(each) for each in outcomes(value)]
        return Map({key: item for each in maps for key, item in each.entries.items()}, open=True)
    pairs = as_seq(value)
    rows = [as_seq(pair.get()).items for pair in pairs.items]
    entries = map_of([(row[0].get(), row[1]) for row in rows if len(row) == 2])
    return Map(entries.entries, pairs.open or entries.open or any(len(row) != 2 for row in rows))


def map_of(pairs: Iterable[tuple[Value, Lazy]]) -> Map:
    entries = dict(pairs)
    known = {k: item for k, item in entries.items() if not isinstance(k, (Unknown, Either, Seq))}
    return Map(known, open=len(known) < len(entries))


def united(first: Map, second: Map) -> Map:
    return Map(first.entries | second.entries, first.open or second.open)
