"""A framework, and the facts that it can state."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

from msgspec import Struct

from extractor.frameworks.guards import Guard
from extractor.model.cards import Card
from extractor.model.declarations import FunctionDeclaration, Value
from extractor.model.dispatch import DispatchKind
from extractor.model.handlers import HandlerKind
from extractor.model.hints import Hint
from extractor.model.tables import Column, RelationKind

if TYPE_CHECKING:
    from extractor.frameworks.code import Code


class Place(Protocol):
    """A card, a call, a variable or a function."""

    @property
    def path(self) -> str: ...

    @property
    def line(self) -> int: ...


Target: TypeAlias = Card | FunctionDeclaration | Value
"""A string is the name of something that the workspace does not declare."""


class IsTable(Struct, frozen=True):
    card: Card
    name: str
    columns: Sequence[Column] = ()
    schema: str | None = None


class Relates(Struct, frozen=True):
    """It makes a use, and a relation too if the class is a table."""

    card: Card
    name: str
    kind: RelationKind
    target: Target
    at: Place
    optional: bool = False
    reverse: str | None = None
    through: str | None = None
    missing: bool = False


class Handles(Struct, frozen=True):
    kind: HandlerKind
    key: str
    target: Target
    at: Place
    methods: Sequence[str] = ()
    guards: Sequence[str | Guard] = ()
    """A name alone is a certain one."""
    summary: str = ""
    """Without one, that of the target is taken."""
    missing: bool = False


class Registers(Struct, frozen=True):
    registry: str
    target: Target
    at: Place
    key: str = ""


class Specifies(Struct, frozen=True):
    """The function says what a hook's implementations may take, or provides a fixture."""

    kind: DispatchKind
    channel: str
    key: str
    function: FunctionDeclaration


class Sends(Struct, frozen=True):
    """The listeners of the key are called with these arguments, and if `is_open` with more."""

    kind: DispatchKind
    channel: str
    key: str
    at: Place
    positional: int = 0
    keywords: Sequence[str] = ()
    is_open: bool = False


class Listens(Struct, frozen=True):
    kind: DispatchKind
    channel: str
    key: str
    target: Target
    at: Place
    required: bool = False
    """True if the host refuses it unless something specifies the key."""
    optional: bool = False
    """True if it says itself that nothing may."""


class HasRole(Struct, frozen=True):
    card: Card
    role: str
    rationale: str


class HasMember(Struct, frozen=True):
    """A member that the framework adds. One that the class declares itself stays as it is."""

    card: Card
    name: str
    sort: Literal["attribute", "class attribute", "method", "class method"] = "attribute"
    line: int = 0


class Constrains(Struct, frozen=True):
    card: Card
    field: str
    constraints: Sequence[str]


class CannotKnow(Struct, frozen=True):
    """A gap. Pages may print the reason, so it should hold no line number."""

    at: Place
    reason: str


Fact: TypeAlias = (
    IsTable
    | Relates
    | Handles
    | Registers
    | Specifies
    | Sends
    | Listens
    | HasRole
    | HasMember
    | Constrains
    | CannotKnow
)


class Framework(Struct, frozen=True):
    name: str
    read: "Callable[[Code], Iterable[Fact]]"
    libraries: tuple[str, ...] = ()
    """It runs only if the workspace imports, extends or defines one of these. Empty: always."""
    watched_calls: tuple[str, ...] = ()
    """The last words of the calls that it needs to see within functions too.

    A function is also read if such a word names it, a parameter or an attribute that it sets.
    `path()` is only the call, `@get` is a decorator within the function, and `super.get` is a
    method `get` that calls the inherited one.
    """
    hints: tuple[Hint, ...] = ()
    """What it knows of the types in a body. They apply before `read` runs."""
