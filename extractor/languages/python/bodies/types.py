"""What is known of the value of an expression. None stands for nothing."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

from extractor.languages.python.resolving.objects import Class, PyClass, PyFunction
from extractor.languages.python.resolving.scopes import PyModule
from extractor.languages.python.resolving.values import Outside

MAX_CANDIDATES = 4


class Instance(Struct, frozen=True, cache_hash=True):
    """An instance of the class or, unless it is `exact`, of a subclass."""

    cls: Class
    exact: bool = False
    arguments: tuple[Type, ...] = ()
    """Those of a generic class, as in `list[Item]`."""


class Subclass(Struct, frozen=True, cache_hash=True):
    """The class or a subclass of it, as `cls` is."""

    cls: PyClass


class Super(Struct, frozen=True):
    """What `super()` gives in a method of the class."""

    cls: PyClass
    receiver: Instance | Subclass


class Callee(Struct, frozen=True, cache_hash=True):
    """A function or a method. One from outside the workspace has no id."""

    name: str
    id: str | None
    function: PyFunction | None = None
    receiver: Instance | Subclass | PyClass | None = None
    bound: bool = False


class Candidates(Struct, frozen=True):
    """It may be any of these, or something else."""

    options: tuple[Type, ...]


class NoneValue(Struct, frozen=True):
    """`None` itself, which has no members worth finding."""


class OwnType(Struct, frozen=True):
    """`Self` in an annotation."""


NONE, SELF = NoneValue(), OwnType()

Type: TypeAlias = (
    Instance
    | Subclass
    | Super
    | Callee
    | Candidates
    | NoneValue
    | OwnType
    | PyModule
    | PyClass
    | Outside
    | None
)


def options_of(known: Type) -> tuple[Type, ...]:
    return known.options if type(known) is Candidates else (known,)


def joined(types: Iterable[Type]) -> Type:
    """What a variable holds that has one of these. That it may be None changes nothing."""
    distinct = dict.fromkeys(types)
    if len(distinct) > 1:
        distinct.pop(NONE, None)
    if len(distinct) == 1:
        return next(iter(distinct))
    distinct.pop(None, None)
    options = distinct
    if Candidates in map(type, distinct):
        options = dict.fromkeys([each for known in distinct for each in options_of(known)])
    for each in options.copy() if len(options) > 1 else ():
        if type(each) is Instance and each.exact and Instance(each.cls) in options:
            del options[each]
    return Candidates(tuple(options)) if 0 < len(options) <= MAX_CANDIDATES else None


def doubted(known: Type) -> Type:
    """It may have become something else."""
    return None if known is None else joined((known, None))


def instance_of(known: Type) -> Type:
    """An instance of a class that is given as a value, as to `isinstance`."""
    if type(known) is PyClass or type(known) is Outside:
        return Instance(known)
    return Instance(known.cls) if type(known) is Subclass else None
