"""The facts of one Ruby file. Constant paths are as written: `A::B`, `::Top`, `self::B`."""

from typing import Literal

from msgspec import Struct

from extractor.model.cards import Attribute, Method, UseKind, Visibility
from extractor.model.declarations import Call
from extractor.model.signatures import Parameter
from extractor.model.tree import GapKind

How = Literal["include", "prepend", "extend"]

# Forms of a site besides those of the matchers.
FILE = "file"
CONSTANT = "constant"
REOPENING = "reopening"
"""A class that is changed from outside: `A.include B`, `A.class_eval do`, `def A.b`."""
OBJECT = "object"
"""A body that belongs to no class that can be named, such as `class << logger`."""

SELF = "self"
CONCERN = "ActiveSupport::Concern"
ANY_ARGUMENTS = (Parameter("args", "var-positional"), Parameter("options", "var-keyword"))


class Guard(Struct, frozen=True, array_like=True):
    """The condition of a branch. A fallback is any branch but the first."""

    text: str
    fallback: bool = False


class Mixing(Struct, frozen=True, array_like=True):
    """`include`, `prepend` or `extend` of one module. With `doubt`, the reason that it is a gap.

    With `hook`, such as `included`, it changes the class that triggers the hook.
    """

    how: How
    path: str | None
    line: int
    position: int
    hook: str | None = None
    doubt: str | None = None


class Macro(Struct, frozen=True, array_like=True):
    """A mixin within a method, which takes effect in a class whose body calls that method."""

    name: str
    singleton: bool
    mixing: Mixing


class Definition(Struct, frozen=True, array_like=True, tag=0):
    method: Method
    singleton: bool
    fallback: bool = False
    guard: str = ""
    """A condition within the class body on which it depends."""


class Alias(Struct, frozen=True, array_like=True, tag=1):
    name: str
    singleton: bool
    original: str
    line: int


class Exposure(Struct, frozen=True, array_like=True, tag=2):
    """A change to a method that is defined already."""

    name: str
    singleton: bool
    change: Literal["public", "protected", "private", "module_function", "remove", "undefine"]


class Reference(Struct, frozen=True, array_like=True):
    kind: UseKind
    path: str
    via: str
    line: int


class Message(Struct, frozen=True, array_like=True):
    """A call. Its receiver is SELF, a constant path, or None for anything else."""

    receiver: str | None
    name: str
    line: int
    via: str
    singleton: bool
    in_block: bool
    """A block may be run with another `self`."""
    positional: int = 0
    keywords: tuple[str, ...] = ()
    unpacks: tuple[Literal["*", "**"], ...] = ()


class Loss(Struct, frozen=True, array_like=True):
    """A gap that has no path yet."""

    line: int
    reason: str
    kind: GapKind


class Site(Struct, kw_only=True, omit_defaults=True):
    """One place that declares, reopens or assigns a constant, with the facts of its body."""

    form: str
    name: str | None = None
    line: int = 1
    position: int = 0
    """The offset in the file, which orders statements."""
    parent: int = 0
    """The index of the site that encloses it."""
    maker: str | None = None
    """The form of the call that makes the class or its superclass."""
    callee: str | None = None
    """The receiver of that call, which may turn out to be shadowed."""
    base: str | None = None
    unknown_base: str | None = None
    """The text of a superclass that is no constant path."""
    fields: tuple[str, ...] = ()
    value: str | None = None
    """The text that is assigned."""
    target: str | None = None
    """The constant that is assigned, which makes this one an alias."""
    doc: str = ""
    guard: Guard | None = None
    mixins: list[Mixing] = []
    macros: list[Macro] = []
    calls: dict[str, int] = {}
    """The methods that its body calls on itself, each with the position of the first call."""
    members: list[Definition | Alias | Exposure] = []
    attributes: list[Attribute] = []
    constant_visibility: dict[str, Visibility] = {}
    references: list[Reference] = []
    messages: list[Message] = []
    statements: list[Call] = []
    """The calls that stand in its body, with their arguments."""
    losses: list[Loss] = []

    @property
    def is_concern(self) -> bool:
        return any(m.how == "extend" and (m.path or "").lstrip(":") == CONCERN for m in self.mixins)


class Require(Struct, frozen=True, array_like=True):
    """`require`, `require_relative` or `autoload`. A lazy one does not load with the file."""

    feature: str
    relative: bool
    lazy: bool
    line: int
    position: int
    autoloads: str | None = None
    """The constant whose first use loads it."""


class Ledger(Struct, frozen=True):
    """Sites are in source order. The first stands for the file's top level."""

    sites: list[Site]
    requires: list[Require]
    losses: list[Loss]
    probed: list[str]
    """The words of the constants that it asks `defined?` about."""
