"""What `diff` says."""

from typing import Literal, NamedTuple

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
    "dependency",
]
_OF_A_MEMBER = ("field", "attribute", "method")


class Consequence(Struct, frozen=True):
    """What a change does to other code, with the place of that code today."""

    message: Message
    path: str
    line: int


class Aspect(NamedTuple):
    """A change, apart from what it happened to."""

    kind: ChangeKind
    message: Message
    consequences: tuple[Consequence, ...] = ()


class Change(Struct, frozen=True, kw_only=True):
    """One change to the class `name`, or to the unit `name` for a dependency."""

    kind: ChangeKind
    name: str
    unit: str
    path: str
    line: int
    message: Message
    consequences: tuple[Consequence, ...] = ()

    @property
    def rank(self) -> int:
        """A reviewer wants dependencies first, then whole classes, then their members."""
        return 0 if self.kind == "dependency" else 2 if self.kind in _OF_A_MEMBER else 1


class NotCompared(Struct, frozen=True):
    """A file whose classes could be seen on one side at most."""

    path: str
    side: Literal["before", "now"]
    reason: str


class Difference(Struct, frozen=True, kw_only=True):
    schema: int = 1
    against: str
    changes: tuple[Change, ...]
    not_compared: tuple[NotCompared, ...]
