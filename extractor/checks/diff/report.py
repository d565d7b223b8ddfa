"""What `diff` says."""

from typing import Literal

from msgspec import Struct

from extractor.checks.wording import Message

ChangeKind = Literal[
    "added",
    "removed",
    "moved",
    "renamed",
    "parents",
    "kind",
    "flag",
    "name",
    "field",
    "attribute",
    "method",
    "constructor",
    "function",
    "constant",
    "entry-point",
    "requirement",
    "dependency",
    "wiring",
    "table",
    "column",
    "relation",
    "handler",
    "guard",
]
_OF_A_UNIT = ("dependency", "requirement", "entry-point")
_OF_A_MEMBER = ("field", "attribute", "method", "constructor")


class Consequence(Struct, frozen=True):
    """What a change does to other code, with the place of that code today."""

    message: Message
    path: str
    line: int
    unit: str
    breaks: bool = False


class Change(Struct, frozen=True, kw_only=True):
    """One change to the class, function, constant, module or unit `name`."""

    kind: ChangeKind
    name: str
    unit: str
    path: str
    line: int
    message: Message
    breaking: bool
    """True if it breaks a site, or can break users that are not in the workspace."""
    old: str | None
    new: str | None
    consequences: tuple[Consequence, ...] = ()
    may_break: tuple[Consequence, ...] = ()

    @property
    def removes_a_guard(self) -> bool:
        return self.kind == "guard" and self.new is None

    @property
    def rank(self) -> int:
        """A reviewer wants lost guards first, then units, whole definitions and their members."""
        if self.removes_a_guard:
            return -1
        return 0 if self.kind in _OF_A_UNIT else 2 if self.kind in _OF_A_MEMBER else 1


class NotCompared(Struct, frozen=True):
    """A file whose definitions could be seen on one side at most."""

    path: str
    side: Literal["before", "now"]
    reason: str
    fails: bool = False
    """True if it cannot be read today, unless it could not before either and is unchanged."""


class Difference(Struct, frozen=True, kw_only=True):
    schema: int = 1
    against: str
    breaks: tuple[str, ...]
    """The sorted names of the units that have a broken site."""
    changes: tuple[Change, ...]
    not_compared: tuple[NotCompared, ...]
