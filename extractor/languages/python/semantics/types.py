"""The values of which only the type is known, and how several values are joined into one."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.objects import Class, PyClass, PyFunction
from extractor.languages.python.semantics.scopes import Binding, PyModule
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    AbstractValue,
    Alias,
    Either,
    Lazy,
    Option,
    Outside,
    Unknown,
    Value,
    forced,
    outcomes,
)

MAX_CANDIDATES = 4


class Instance(Struct, AbstractValue, frozen=True):
    """An instance of the class or, unless it is `exact`, of a subclass."""

    cls: Class
    exact: bool = False
    arguments: tuple[Value, ...] = ()
    """Those of a generic class, as in `list[Item]`. A tuple has one for each item."""
    is_self: bool = False
    """Of the class of `self`. To a caller, that is the class of the receiver."""
    proxy: Class | None = None
    """The class of the object that stands in for it, and adds members of its own."""


class Subclass(Struct, AbstractValue, frozen=True):
    """The class or a subclass of it, as `cls` is."""

    cls: PyClass
    is_self: bool = False


class Super(Struct, AbstractValue, frozen=True):
    """What `super()` gives in a method of the class."""

    cls: PyClass
    receiver: Instance | Subclass


class Callee(Struct, AbstractValue, frozen=True):
    """A function or a method. One from outside the workspace has no id."""

    name: str
    id: str | None
    function: PyFunction | None = None
    receiver: Value = None
    bound: bool = False


class TypeVariable(Struct, AbstractValue, frozen=True):
    name: str
    bound: Value = UNKNOWN


class Untyped(Unknown, frozen=True):
    """What a parameter of no known type holds. Its `reason` is the parameter's full name."""


SELF = TypeVariable("typing.Self")
MORE = Unknown("any number of such items")
"""The `...` of `tuple[Item, ...]`."""
UNSEEN = Unknown("code that is out of sight may give something else")
"""Beside a type that is seen but not declared. A site that does not fit that type may break."""
LOADED = Unknown("it is imported by a name that is computed")


class Symbol(Struct, frozen=True, eq=False):
    """A definition. Only what is in the workspace has an id."""

    kind: Literal[
        "class",
        "function",
        "constant",
        "method",
        "property",
        "attribute",
        "other",
        "missing",
        "unknown",
    ]
    value: Value = UNKNOWN
    """Unknown for a constant or an attribute: `Inference` works those out."""
    name: str = ""
    id: str | None = None
    binding: Binding | None = None
    """Of a constant."""
    owner: PyClass | PyModule | None = None
    """The class that declares a member, or what lacks a missing name."""
    certain: bool = True
    """Whether nothing unknown could supply a missing name, or take the place of a method."""
    others: tuple[Symbol, ...] = ()
    """What the name means on other branches."""
    served_as: tuple[str, str] | None = None
    """If a `__getattr__` serves it, the name and id under which that is asked for it."""


UNKNOWN_SYMBOL = Symbol("unknown")


def joined(values: Iterable[Value]) -> Value:
    """What a variable holds that has one of these. That it may be None changes nothing."""
    distinct = dict.fromkeys(values)
    if len(distinct) < 2:
        return next(iter(distinct), UNKNOWN)
    if Lazy in map(type, distinct):
        return Lazy(partial(_joined_once_known, distinct))
    if Either in map(type, distinct):
        distinct = dict.fromkeys([each for value in distinct for each in outcomes(value)])
    known: list[Value] = []
    doubt: Unknown | None = None
    for each in distinct:
        if type(each) is Unknown and each is not LOADED:
            doubt = UNSEEN if each is UNSEEN and doubt is None else UNKNOWN
        elif each is not None:
            known.append(each)
    if len(known) > 1:
        known = _without_covered(known)
    if len(known) > MAX_CANDIDATES:
        known, doubt = [*filter(None, [common_base(known)])], UNKNOWN
    if not known:
        return UNKNOWN
    if doubt:
        known.append(doubt)
    return known[0] if len(known) == 1 else Either(tuple(map(Option, known)))


def _joined_once_known(values: Iterable[Value]) -> Value:
    return joined([forced(each) for each in values])


def _without_covered(values: list[Value]) -> list[Value]:
    """An instance of exactly one class adds nothing beside any instance of that class."""
    return [
        each
        for each in values
        if not (type(each) is Instance and (each.exact or each.is_self))
        or replace(each, exact=False, is_self=False) not in values
    ]


def common_base(values: Iterable[Value]) -> Instance | None:
    """An instance of the nearest class of the workspace that they are all instances of."""
    shared: list[Class] | None = None
    for each in values:
        if type(each) is not Instance:
            return None
        order = ancestry.mro(each.cls)
        shared = [cls for cls in (order if shared is None else shared) if cls in order]
    return Instance(shared[0]) if shared and type(shared[0]) is PyClass else None


def possibly(value: Value, otherwise: Unknown = UNKNOWN) -> Value:
    """The value, or something else."""
    return joined((value, otherwise))


def known_outcomes(value: Value) -> list[Value]:
    return [each for each in outcomes(value) if each is not None and not isinstance(each, Unknown)]


def instance_of(value: Value) -> Value:
    """An instance of a class that is given as a value, as to `isinstance`."""
    match forced(value):
        case PyClass() | Outside() as cls:
            return Instance(cls)
        case Subclass(cls=cls, is_self=is_self):
            return Instance(cls, is_self=is_self)
        case Alias(origin=PyClass() | Outside() as cls, arguments=arguments):
            return Instance(cls, False, arguments)
        case Either() as several:
            return joined([instance_of(each) for each in outcomes(several)])
        case Instance() as instance if instance.arguments and instance.cls.name == "builtins.type":
            return instance.arguments[0]
    return UNKNOWN


def class_of(value: Value) -> Class | None:
    """The class in which the members of a class or an instance are looked up."""
    if type(value) is Instance or type(value) is Subclass or type(value) is Super:
        return value.cls
    return value if type(value) is PyClass else None


def may_be_of_a_subclass(receiver: Value) -> bool:
    return type(receiver) is Subclass or (type(receiver) is Instance and not receiver.exact)
