"""The facts of one Python file, with names as written.

`class B(a.A): x = 1` becomes
`ClassStatement("B", bases=("a.A",), body=(Assign(("x",), Const(1)),))`.

A ledger has two parts. Its declarations are all that is outside functions, with the signature of
each function. Its bodies are the functions' statements. Other files depend on the declarations, and
on the few bodies from which a type was inferred for them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias, final

from msgspec import Raw, Struct, msgpack
from msgspec.structs import astuple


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
    line: int = 0


class Display(Node, frozen=True):
    """A tuple, list or set; or a dict, as its keys and values in turn, `**` being a key."""

    kind: Literal["tuple", "list", "set", "dict"]
    items: tuple[Expr, ...] = ()


class Operation(Node, frozen=True):
    """An operator as Python spells it, or `[]`, `:`, `if` or `*x` (unpacking).

    `f` is an f-string. `{}` is a field of one that has a conversion or a format: its operands are
    the value, the rest of the field as written, and the fields within that.
    """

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
    kind: Literal["", "/", "keyword", "*", "**"] = ""
    """`/` is positional only, and `keyword` is keyword only."""
    default: Expr | None = None
    annotation: Expr | None = None


class TypeParameter(Fact, frozen=True):
    name: str
    stars: str = ""
    bound: Expr | None = None
    default: Expr | None = None


class Lambda(Node, frozen=True):
    parameters: tuple[Parameter, ...]
    body: Expr


# A `str` is a name, or a dotted chain of names.
Expr: TypeAlias = (
    str | Const | Verbatim | Attribute | Call | Display | Operation | Comprehension | Lambda
)
OPAQUE = Verbatim("…")
UNBROKEN = Verbatim("a loop runs to its end")
"""The test of the `if` that stands for a loop's `else`."""


class InstanceAttribute(Fact, frozen=True):
    """An assignment to `self.name`."""

    line: int
    name: str
    annotation: Expr | None = None
    """Its own, or that of the parameter which is assigned."""
    constructed: Expr | None = None
    """`Clock`, for `self.clock = Clock()`. It may have type arguments."""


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
    is_quoted: bool = False
    """Whether any part of its annotation is."""


class ExpressionStatement(Node, frozen=True):
    """An expression that is evaluated for its effect."""

    line: int
    value: Expr


class Names(Node, frozen=True):
    line: int
    keyword: Literal["del", "global", "nonlocal"]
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


@final
class Function(Node, frozen=True):
    line: int
    name: str
    body: int
    """Its position among the ledger's bodies."""
    parameters: tuple[Parameter, ...] = ()
    returns: Expr | None = None
    summary: str = ""
    decorators: tuple[Expr, ...] = ()
    attributes: tuple[InstanceAttribute, ...] = ()
    is_async: bool = False
    type_parameters: tuple[TypeParameter, ...] = ()
    not_implemented: bool = False
    """Whether all that it does is raise NotImplementedError."""
    warning: Call | None = None
    """The call of `warnings.warn`, or of a helper with such a name, that it always makes."""
    deprecation_note: str | None = None
    """From its docstring."""
    sets_any_attribute: bool = False
    """Whether it uses `setattr` or `__dict__`."""
    is_generator: bool = False
    parameter_warnings: tuple[Keyword, ...] = ()
    """Each parameter that brings a warning when it is given, with that call."""
    doc: str = ""
    """The whole docstring, if it says more than the summary."""
    is_quoted: bool = False
    """Whether any part of an annotation of its is."""


@final
class ClassStatement(Node, frozen=True):
    line: int
    name: str
    bases: tuple[Expr, ...] = ()
    body: tuple[Step, ...] = ()
    doc: str = ""
    decorators: tuple[Expr, ...] = ()
    keywords: tuple[Keyword, ...] = ()
    type_parameters: tuple[TypeParameter, ...] = ()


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


class Body(Fact, frozen=True):
    """The statements of a function, and a few facts that spare most readers decoding them.

    `size`, `callees` and the flags cover the functions within it too.
    """

    steps: Raw
    """A `tuple[Step, ...]` in msgpack, which takes a tenth of the memory."""
    size: int
    """In logical lines."""
    local_names: tuple[str, ...] = ()
    callees: tuple[str, ...] = ()
    """As written. `x().name()` gives `.name`. `type` counts only if it may make a class."""
    imports: tuple[Import, ...] = ()
    takes_instance: bool = False
    returns_an_object: bool = False
    has_class: bool = False
    binds_globals: bool = False
    is_nested: bool = False
    words: tuple[str, ...] = ()
    """The last words of what it calls, and of the names that it passes to a call."""
    returns_a_tuple: bool = False


class UnreadStatement(Fact, frozen=True):
    """A statement that could not be read, or not all of it."""

    line: int
    reason: str
    may_declare: bool = False
    """Whether it may have a class statement or an import, or bind the result of a call."""
    callees: tuple[str, ...] = ()


class Ledger(Fact, frozen=True):
    body: tuple[Step, ...] = ()
    """The statements of the module."""
    summary: str = ""
    doc: str = ""
    changed: tuple[str, ...] = ()
    """Top-level names that some function treats as a container to add to, or take from."""
    global_names: tuple[str, ...] = ()
    """Those that some function declares `global`."""
    has_dynamic_names: bool = False
    """Whether it touches `globals()`, `sys.modules` or the like, so that it may have any name."""
    unread: tuple[UnreadStatement, ...] = ()
    bodies: tuple[Body, ...] = ()
    words: tuple[str, ...] = ()
    """As those of a body, for the code outside functions."""


def blocks_of(step: Step) -> Sequence[Sequence[Step]]:
    """The blocks of an `if`, a `try` or a loop."""
    if type(step) is If:
        return [arm.body for arm in step.arms]
    if type(step) is Try:
        return [step.body, *[arm.body for arm in step.handlers], step.orelse]
    return [step.body] if type(step) is Loop else ()


def flattened(steps: Sequence[Step]) -> list[Step]:
    """The steps of one scope, those within `if`, `try` and loops too."""
    found: list[Step] = []
    for step in steps:
        found.append(step)
        if type(step) in _HAVE_BLOCKS:
            for block in blocks_of(step):
                found += flattened(block)
    return found


_HAVE_BLOCKS = frozenset([If, Try, Loop])


def target_names(target: Expr | None) -> Iterator[str]:
    if isinstance(target, str):
        yield target
    elif isinstance(target, Display):
        for item in target.items:
            yield from target_names(item)
    elif isinstance(target, Operation) and target.operator == "*x":
        yield from target_names(target.operands[0])


def is_starred(expr: Expr) -> bool:
    return type(expr) is Operation and expr.operator == "*x"


def generic_origin(expr: Expr | None) -> Expr | None:
    """`Queue`, of `Queue[int]`. Anything else is itself."""
    return expr.operands[0] if type(expr) is Operation and expr.operator == "[]" else expr


def last_word(expr: Expr | None) -> str:
    """`total` of `cart.total` and of `load().total`; "" of what is no name."""
    if type(expr) is str:
        return expr.rpartition(".")[2]
    return expr.name if type(expr) is Attribute else ""


def parts_of(whole: object) -> Iterator[object]:
    """Every record, name and constant within a part of a ledger, in no particular order."""
    pending = [whole]
    while pending:
        yield (part := pending.pop())
        if type(part) is tuple:
            pending += part
        elif isinstance(part, Struct):
            pending += astuple(part)


encoded = msgpack.Encoder().encode
"""Bytes with all names and strings of a part of a ledger. A search is far quicker than a walk."""


def functions_in(steps: Sequence[Step]) -> list[Function]:
    """Those of a scope and of its classes, on any branch."""
    found, pending = [], flattened(steps)
    for step in pending:
        if type(step) is Function:
            found.append(step)
        elif type(step) is ClassStatement:
            pending += flattened(step.body)
    return found
