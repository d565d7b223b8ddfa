"""The functions and classes of the tree."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias, final

from msgspec import Struct

from extractor.languages.python.ledger import (
    ClassStatement,
    Function,
    InstanceAttribute,
    Lambda,
    Step,
)
from extractor.languages.python.semantics.scopes import Annotation, Binding, Place, PyModule, Scope
from extractor.languages.python.semantics.values import (
    AbstractValue,
    Lazy,
    Outside,
    Partial,
    Seq,
    Value,
)
from extractor.model.cards import Flag, Kind


class PyFunction(Struct, AbstractValue, frozen=True, eq=False):
    node: Function | Lambda
    place: Place
    sorts: frozenset[str] = frozenset()
    """Those of a card's method, and `overload`, `accessor` (a setter or deleter) and `unwrapped`
    (its decorators only mark it)."""

    @property
    def key(self) -> tuple[Scope, object]:
        """Tells it from all others. The node of an inner function is decoded anew for each walk."""
        return self.place.scope, self.node.body

    def is_written_as(self, other: PyFunction) -> bool:
        """Whether both come from one `def`, which a factory may run many times."""
        return self.node == other.node and self.place.scope.module is other.place.scope.module

    @property
    def steps(self) -> tuple[Step, ...] | None:
        """Those of a `def`, if the interpreter may follow it."""
        node, bodies = self.node, self.place.scope.module.bodies
        return bodies.steps_to_follow(node) if isinstance(node, Function) else None

    @property
    def declares(self) -> bool:
        """Whether its body looks as if it makes a class."""
        node, bodies = self.node, self.place.scope.module.bodies
        return isinstance(node, Function) and bodies.declares(node.body)

    @property
    def binds_globals(self) -> bool:
        node, bodies = self.node, self.place.scope.module.bodies
        return isinstance(node, Function) and bodies.of(node).binds_globals


class WithMetaclass(Struct, AbstractValue, frozen=True, eq=False):
    """What `six.with_metaclass` gives: a base that is replaced by others."""

    metaclass: Lazy
    bases: Seq


class Lineage(Struct):
    bases: tuple[Class, ...]
    mro: tuple[Class, ...]
    complete: bool = True
    metaclass: Class | None = None
    markers: frozenset[str] = frozenset()
    """Bases that are none at run time, such as `typing.NamedTuple`."""
    problems: tuple[str, ...] = ()
    cycle: frozenset[PyClass] = frozenset()
    """Classes that were waiting for it while it asked for them."""
    depth: int = 0


class FieldSpec(NamedTuple):
    """A field. One that is not `real` only holds a position, as a dataclass's ClassVar does."""

    name: str
    owner: PyClass
    type: str | None = None
    default: str | None = None
    real: bool = True
    annotation: Annotation | None = None
    in_constructor: bool = True
    keyword_only: bool = False
    alias: str | None = None
    """Its name in the constructor, if that differs."""
    required: bool | None = None
    """For a key of a TypedDict."""


class Shape(NamedTuple):
    """What a matcher makes of a class. Fields are inherited within one `family`."""

    kind: Kind = "class"
    slots: Mapping[str, FieldSpec] = {}
    flags: frozenset[Flag] = frozenset()
    family: type | None = None
    unknown_flags: frozenset[Flag] = frozenset()
    constructor: Literal["none", "exact", "extra-keywords", "lenient"] = "none"
    """Whether a constructor is generated from the fields, and what else that accepts."""


@final
class PyClass(Struct, AbstractValue, eq=False):
    """One class, however it was declared. `name` is its `__name__`, if that is known."""

    name: str | None
    form: str
    place: Place
    bases: Lazy
    """A sequence, as written."""
    keywords: Mapping[str, Lazy] = {}
    statement: ClassStatement | None = None
    decorations: dict[type, Partial] = {}
    """For each matcher whose decorator it went through, that decorator with its options."""
    additions: list[Binding] = []
    """What is assigned to it from outside, until its body runs."""
    # Worked out on demand.
    shape: Shape | None = None
    lineage: Lineage | None = None
    ancestor_names: frozenset[str] = frozenset()
    methods: dict[str, PyFunction] | None = None
    assigned: dict[str, list[tuple[PyFunction, InstanceAttribute]]] | None = None
    declared_names: set[str] | None = None
    sets_any_attribute: bool | None = None
    offered: Mapping[str, Class] | None = None
    _scope: Scope | None = None
    _qualified: str = ""

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.place.scope.path, self.name or "<unnamed>")

    def qualified(self) -> str:
        if not self._qualified:
            self._qualified = ".".join((self.place.scope.module.name, *self.path))
        return self._qualified

    def rename(self, name: str) -> None:
        self.body()  # Its private names are mangled with the old one.
        self.name, self._qualified = name, ""

    def rebase(self, bases: Lazy) -> None:
        self.bases, self.lineage, self.ancestor_names, self.offered = bases, None, frozenset(), None

    def body(self) -> Scope:
        if self._scope is None:
            around = self.place
            self._scope = Scope("class", around.scope.module, self.path, around)
            self._scope.owner = self
            if self.statement:
                self._scope.type_parameters = tuple(
                    [p.name for p in self.statement.type_parameters]
                )
                start = Place(self._scope, 0, around.line, budget=around.budget)
                around.interpreter.execute(self.statement.body, start)
        while self.additions:
            self._scope.bind(self.additions.pop(0))
        return self._scope


Class: TypeAlias = PyClass | Outside


def name_of(value: Value) -> str:
    """The dotted name that it has at run time; "" if it has none."""
    if type(value) is PyClass:
        return value.qualified()
    if type(value) is Outside or type(value) is PyModule:
        return value.name
    if type(value) is PyFunction and type(value.node) is Function:
        scope = value.place.scope
        return ".".join((scope.module.name, *scope.path, value.node.name))
    return ""
