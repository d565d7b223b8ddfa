"""What a file declares, as trees of values with their names resolved. Frameworks read these.

    owner = models.ForeignKey("User", null=True)

is a `Variable` whose value is
`Call(Name("django.db.models.ForeignKey"), ("User",), {"null": True})`. A name that stands for
a variable is not replaced by its value, so a file's declarations hold nothing of another's.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from msgspec import Struct, msgpack
from msgspec.structs import astuple, replace


class _Record(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    pass


class _Node(_Record, frozen=True, tag=True):
    pass


class Name(_Node, frozen=True):
    """A class, function, variable or module. Only what the workspace declares has a `path`."""

    name: str
    id: str | None = None
    path: str | None = None
    version: int = 0
    """Which assignment of a variable is meant, counted from 1. 0 is the last, and -1 is the
    function or class that had the name before any."""


class Member(_Node, frozen=True):
    """`owner.name`, where the owner is no module."""

    owner: Value
    name: str


class Call(_Node, frozen=True, eq=False):
    callee: Value
    arguments: tuple[Value, ...] = ()
    keywords: dict[str, Value] = {}
    """What `**` unpacks is under "**"."""
    path: str = ""
    line: int = 0
    block: tuple[Call, ...] = ()
    """The calls in its Ruby block."""
    within: str = ""
    """The name of the function whose body makes it."""
    branch: int = 0
    """The line of the branch or loop that it depends on. 0 if it is always made."""
    number: int = 0
    """Tells it from the other calls of its file, since packing makes copies. 0 if it is derived."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Call) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> object:
        return (self.path, self.number) if self.number else id(self)

    @property
    def word(self) -> str:
        """The last word of the callee."""
        return last_word(self.callee)

    @property
    def receiver(self) -> Value:
        """The object whose method is called, or else None."""
        return self.callee.owner if isinstance(self.callee, Member) else None

    def of(self, callee: Value) -> Call:
        """The same call of something else."""
        return replace(self, callee=callee, number=0)

    def argument(self, position: int | None, *keywords: str) -> Value:
        """The argument at this position or under one of these keywords, or else None."""
        if position is not None and position < len(self.arguments):
            return self.arguments[position]
        return next((self.keywords[word] for word in keywords if word in self.keywords), None)


class Items(_Node, frozen=True):
    """A list, a tuple or a set."""

    items: tuple[Value, ...] = ()


class Pairs(_Node, frozen=True):
    """A dictionary."""

    pairs: tuple[tuple[Value, Value], ...] = ()


class Sum(_Node, frozen=True):
    """Strings or lists that are joined, as by `+`, an f-string or `append`."""

    parts: tuple[Value, ...]


class Either(_Node, frozen=True):
    """One of several: the outcomes of a branch, or the members of a union."""

    options: tuple[Value, ...]
    tests: tuple[Value, ...] = ()
    """If given, what holds for each option when it is the one."""


class ItemOf(_Node, frozen=True):
    """Each item of a list in turn, as the variable of a loop is."""

    source: Value
    number: int = 0
    """Tells it from another loop over the same list."""


class Subscript(_Node, frozen=True):
    owner: Value
    arguments: tuple[Value, ...]


class Operation(_Node, frozen=True):
    """An operator as Python spells it, such as `==`, `in`, `not` or `%`."""

    operator: str
    operands: tuple[Value, ...]
    text: str = "..."


class Instance(_Node, frozen=True):
    """An object or a class, with attributes that were set on it."""

    of: Value
    attributes: tuple[tuple[str, Value], ...] = ()
    after: str = ""
    """For `super()`, the id of the class after which members are looked for."""


class Dynamic(_Node, frozen=True):
    """What only a run could tell. `text` is how it is written."""

    text: str


Value: TypeAlias = (
    str
    | int
    | bool
    | Name
    | Member
    | Call
    | Items
    | Pairs
    | Sum
    | Either
    | ItemOf
    | Subscript
    | Operation
    | Instance
    | Dynamic
    | None
)


def last_word(value: Value) -> str:
    """`ForeignKey` of `models.ForeignKey`; "" of what is no name."""
    if isinstance(value, Either):
        return last_word(value.options[0])
    if isinstance(value, (Name, Member)):
        return value.name.rpartition(".")[2]
    return value.text.rpartition(".")[2] if isinstance(value, Dynamic) else ""


def parts_of(whole: object, closed: type | tuple[()] = ()) -> Iterator[object]:
    """Every record and constant within it, in the order of the text. Names are not followed.

    What is within a record of the `closed` type is left out.
    """
    pending = [whole]
    while pending:
        yield (part := pending.pop())
        if isinstance(part, closed):
            continue
        if isinstance(part, Struct):
            pending += astuple(part)[::-1]
        elif isinstance(part, (tuple, list, dict)):
            pending += reversed(part.values() if isinstance(part, dict) else part)


class Variable(_Record, frozen=True):
    """One assignment, or a parameter with its default."""

    name: str
    path: str
    line: int
    value: Value = None
    annotation: Value = None
    branch: int = 0

    def on_any_branch(self) -> Value:
        """Its value, or what the name means where the assignment is not made."""
        return Either((self.value, Dynamic(self.name)))


class FunctionDeclaration(_Record, frozen=True):
    """A function or method that is decorated, or that makes a call which a framework watches."""

    name: str
    id: str
    path: str
    line: int
    decorators: tuple[Value, ...] = ()
    parameters: tuple[Variable, ...] = ()
    summary: str = ""
    result: Value = None
    """What it returns, if its body was read."""
    is_read: bool = False
    within: str = ""
    branch: int = 0


class ClassDeclaration(_Record, frozen=True):
    """The statement of a class. Its card has the rest."""

    bases: tuple[Value, ...] = ()
    keywords: dict[str, Value] = {}
    decorators: tuple[Value, ...] = ()
    attributes: dict[str, Variable] = {}
    calls: tuple[Call, ...] = ()
    """The calls that stand as statements in its body, as Ruby's `has_many :items` does."""


class Declarations(_Record, frozen=True):
    """Those of one file, each under its qualified name."""

    variables: dict[str, list[Variable]] = {}
    classes: dict[str, ClassDeclaration] = {}
    functions: dict[str, FunctionDeclaration] = {}
    calls: list[Call] = []
    """Those that stand as statements, outside classes."""


class PackedDeclarations(_Record, frozen=True):
    """Most files are of no interest to any framework, so they are never decoded."""

    path: str
    words: str
    """The last words of its calls, decorators and variables, each between spaces."""
    data: bytes

    @classmethod
    def of(cls, path: str, words: set[str], declarations: Declarations) -> PackedDeclarations:
        return cls(path, f" {' '.join(sorted(words))} ", msgpack.encode(declarations))

    def unpacked(self) -> Declarations:
        return msgpack.decode(self.data, type=Declarations)
