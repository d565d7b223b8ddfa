"""What a file declares, as trees of values with their names resolved. Frameworks read these.

    owner = models.ForeignKey("User", null=True)

is a `Variable` whose value is
`Call(Name("django.db.models.ForeignKey"), ("User",), {"null": True})`. A name that stands for
a variable is not replaced by its value, so a file's declarations hold nothing of another's.
"""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct, msgpack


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
    """Which assignment of a variable is meant, counted from 1. 0 is the last."""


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

    @property
    def word(self) -> str:
        """The last word of the callee."""
        return last_word(self.callee)

    @property
    def receiver(self) -> Value:
        """The object whose method is called, or else None."""
        return self.callee.owner if isinstance(self.callee, Member) else None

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


class ItemOf(_Node, frozen=True):
    """Each item of a list in turn, as the variable of a loop is."""

    source: Value


class Subscript(_Node, frozen=True):
    owner: Value
    arguments: tuple[Value, ...]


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
    | Dynamic
    | None
)


def last_word(value: Value) -> str:
    """`ForeignKey` of `models.ForeignKey`; "" of what is no name."""
    if isinstance(value, (Name, Member)):
        return value.name.rpartition(".")[2]
    return value.text.rpartition(".")[2] if isinstance(value, Dynamic) else ""


class Variable(_Record, frozen=True):
    """One assignment, or a parameter with its default."""

    name: str
    path: str
    line: int
    value: Value = None
    annotation: Value = None


class FunctionDeclaration(_Record, frozen=True):
    """A function or method that is decorated, or that makes a call which a framework watches."""

    name: str
    id: str
    path: str
    line: int
    decorators: tuple[Value, ...] = ()
    parameters: tuple[Variable, ...] = ()
    summary: str = ""
    returned: tuple[Value, ...] = ()
    """What it returns, if its body was read."""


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
