"""The facts of one Python file, with names as written.

A ledger is the file cut down to what binds names: `class B(a.A): x = 1` becomes
`ClassStatement("B", bases=("a.A",), body=(Assign(("x",), Const(1)),))`. Of a function it keeps a
summary, and the body only if that may build or return a class.
"""

from __future__ import annotations

from typing import Literal, TypeAlias

from msgspec import Struct

from extractor.model.cards import UseKind


class Fact(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    pass


class Node(Fact, frozen=True, tag=True):
    pass


class Const(Node, frozen=True):
    value: str | int | bool | None


class Verbatim(Node, frozen=True):
    """An expression whose value does not matter to classes, such as a float."""

    text: str


class Attribute(Node, frozen=True):
    """An attribute of anything but a plain name."""

    owner: Expr
    name: str


class Keyword(Fact, frozen=True):
    name: str | None
    """None for `**mapping`."""
    value: Expr


class Call(Node, frozen=True):
    callee: Expr
    arguments: tuple[Expr, ...] = ()
    keywords: tuple[Keyword, ...] = ()


class Display(Node, frozen=True):
    """A tuple, list or set; or a dict, as its keys and values in turn, `**` being a key."""

    kind: Literal["tuple", "list", "set", "dict"]
    items: tuple[Expr, ...] = ()


class Operation(Node, frozen=True):
    """An operator as Python spells it, or `[]`, `:`, `if`, `f` (an f-string), `*x` (unpacking)."""

    operator: str
    operands: tuple[Expr, ...] = ()


class Clause(Fact, frozen=True):
    target: Expr
    source: Expr
    conditions: tuple[Expr, ...] = ()


class Comprehension(Node, frozen=True):
    """The element of a dict comprehension is a pair."""

    kind: Literal["generator", "list", "set", "dict"]
    element: Expr
    clauses: tuple[Clause, ...]


class Parameter(Fact, frozen=True):
    name: str
    kind: Literal["", "keyword", "*", "**"] = ""
    default: Expr | None = None


class Lambda(Node, frozen=True):
    parameters: tuple[Parameter, ...]
    signature: str
    body: Expr


# A `str` is a name, or a dotted chain of names.
Expr: TypeAlias = (
    str | Const | Verbatim | Attribute | Call | Display | Operation | Comprehension | Lambda
)
OPAQUE = Verbatim("…")
UNBROKEN = Verbatim("a loop runs to its end")
"""The test of the `if` that stands for a loop's `else`."""


class Reference(Fact, frozen=True):
    """A name that may be a class, where it is used. Local variables are not among them."""

    kind: UseKind
    name: str
    line: int
    via: str = ""


class InstanceAttribute(Fact, frozen=True):
    name: str
    type: str | None = None
    constructor: str | None = None
    """The name that is called to make its value, which is its type if that is a class."""


class Import(Node, frozen=True):
    """One imported name: `import module`, or `from module import name`, where name may be `*`."""

    line: int
    module: str
    """With its leading dots."""
    name: str | None = None
    alias: str | None = None

    @property
    def binds(self) -> str:
        return self.alias or self.name or self.module.partition(".")[0]


class Assign(Node, frozen=True):
    line: int
    targets: tuple[Expr, ...]
    value: Expr | None
    annotation: Expr | None = None


class ExpressionStatement(Node, frozen=True):
    """An expression that is evaluated for its effect."""

    line: int
    value: Expr


class Names(Node, frozen=True):
    line: int
    keyword: Literal["del", "global"]
    names: tuple[str, ...]


class Exit(Node, frozen=True):
    line: int
    keyword: Literal["return", "raise", "break", "continue"]
    value: Expr | None = None


class Arm(Fact, frozen=True):
    """A branch of an `if`, or a handler of a `try`. `else` and a bare `except` have no test."""

    line: int
    test: Expr | None
    body: tuple[Step, ...]


class If(Node, frozen=True):
    line: int
    arms: tuple[Arm, ...]


class Try(Node, frozen=True):
    line: int
    body: tuple[Step, ...]
    handlers: tuple[Arm, ...]
    orelse: tuple[Step, ...] = ()


class Loop(Node, frozen=True):
    """A `for`, or a `while`, which has no target."""

    line: int
    target: Expr | None
    source: Expr
    body: tuple[Step, ...]


class Function(Node, frozen=True):
    line: int
    name: str
    signature: str
    summary: str = ""
    references: tuple[Reference, ...] = ()
    decorators: tuple[Expr, ...] = ()
    attributes: tuple[InstanceAttribute, ...] = ()
    imports: tuple[Import, ...] = ()
    is_async: bool = False
    parameters: tuple[Parameter, ...] = ()
    body: tuple[Step, ...] | None = None
    declares: bool = False
    """Whether the body has a class statement, or a call that looks as if it makes a class."""
    reaches_out: bool = False
    """Whether the body may bind names in its module."""


class ClassStatement(Node, frozen=True):
    line: int
    name: str
    bases: tuple[Expr, ...] = ()
    body: tuple[Step, ...] = ()
    summary: str = ""
    references: tuple[Reference, ...] = ()
    decorators: tuple[Expr, ...] = ()
    keywords: tuple[Keyword, ...] = ()
    type_parameters: tuple[str, ...] = ()


Step: TypeAlias = (
    Import
    | Assign
    | ExpressionStatement
    | Names
    | Exit
    | If
    | Try
    | Loop
    | Function
    | ClassStatement
)


class UnreadStatement(Fact, frozen=True):
    """A statement that could not be read."""

    line: int
    reason: str
    may_hide_class: bool


class Ledger(Fact, frozen=True):
    body: tuple[Step, ...] = ()
    summary: str = ""
    doc: str = ""
    references: tuple[Reference, ...] = ()
    function_imports: tuple[Import, ...] = ()
    unread: tuple[UnreadStatement, ...] = ()
    changed: tuple[str, ...] = ()
    """Top-level names that some function treats as a container to add to, or take from."""
