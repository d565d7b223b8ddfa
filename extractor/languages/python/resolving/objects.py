"""The functions and classes of the tree."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from extractor.languages.python.ledger import ClassStatement, Function, Lambda
from extractor.languages.python.resolving.scopes import Binding, Place, PyModule, Scope
from extractor.languages.python.resolving.values import Lazy, Outside, Partial, Seq, Thing, Value
from extractor.model.cards import Flag, Kind


@dataclass(frozen=True, slots=True, eq=False)
class Func(Thing):
    node: Function | Lambda
    place: Place
    sorts: frozenset[str] = frozenset()
    """Those of a card's method, and `overload` and `accessor` (a setter or deleter)."""


@dataclass(frozen=True, slots=True, eq=False)
class WithMetaclass(Thing):
    """What `six.with_metaclass` gives: a base that is replaced by others."""

    metaclass: Lazy
    bases: Seq


@dataclass(slots=True)
class Lineage:
    bases: tuple[Class, ...]
    mro: tuple[Class, ...]
    complete: bool = True
    metaclass: Class | None = None
    markers: frozenset[str] = frozenset()
    """Bases that are none at run time, such as `typing.NamedTuple`."""
    problems: tuple[str, ...] = ()


class Slot(NamedTuple):
    """A field. One that is not `real` only holds a position, as a dataclass's ClassVar does."""

    name: str
    owner: PyClass
    type: str | None = None
    default: str | None = None
    real: bool = True


class Shape(NamedTuple):
    """What a matcher makes of a class. Fields are inherited within one `family`."""

    kind: Kind = "class"
    slots: Mapping[str, Slot] = {}
    flags: frozenset[Flag] = frozenset()
    family: type | None = None


@dataclass(eq=False)
class PyClass(Thing):
    """One class, however it was declared. `name` is its `__name__`, if that is known."""

    name: str | None
    form: str
    place: Place
    bases: Lazy
    """A sequence, as written."""
    keywords: Mapping[str, Lazy] = field(default_factory=dict)
    statement: ClassStatement | None = None
    marks: dict[type, Partial] = field(default_factory=dict)
    """For each matcher whose decorator it went through, that decorator with its options."""
    additions: list[Binding] = field(default_factory=list)
    """What is assigned to it from outside, until its body runs."""
    # Worked out on demand.
    shape: Shape | None = None
    lineage: Lineage | None = None
    ancestor_names: frozenset[str] = frozenset()
    offered: Mapping[str, Class] | None = None
    _scope: Scope | None = None

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.place.scope.path, self.name or "<unnamed>")

    def body(self) -> Scope:
        if self._scope is None:
            around = self.place
            self._scope = Scope("class", around.scope.module, self.path, around)
            if self.statement:
                start = Place(self._scope, 0, around.line, fuel=around.fuel)
                around.machine.execute(self.statement.body, start)
        while self.additions:
            self._scope.bind(self.additions.pop(0))
        return self._scope


Class: TypeAlias = PyClass | Outside


def name_of(value: Value) -> str:
    """The dotted name that it has at run time; "" if it has none."""
    match value:
        case Outside() | PyModule():
            return value.name
        case PyClass():
            return ".".join((value.place.scope.module.name, *value.path))
        case Func(node=Function(name=name), place=Place(scope=scope)):
            return ".".join((scope.module.name, *scope.path, name))
    return ""
