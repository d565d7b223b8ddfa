"""What `diff` says."""

from typing import Literal

from msgspec import Struct

from extractor.checks.wiring.problems import Doubt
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
    "deprecation",
    "entry-point",
    "requirement",
    "python",
    "dependency",
    "wiring",
    "table",
    "column",
    "relation",
    "hook",
    "handler",
    "guard",
]
Bump = Literal["none", "patch", "minor", "major"]

_OF_A_UNIT = ("dependency", "requirement", "python", "entry-point")
_OF_A_MEMBER = ("field", "attribute", "method", "constructor")


class Consequence(Struct, frozen=True):
    """What a change does to other code, with the place of that code today."""

    message: Message
    path: str
    line: int
    unit: str
    breaks: bool = False
    accepted: bool = False
    """True if the config accepts the change, or the distribution that the code is in."""
    doubt: Doubt = ""
    later: bool = False
    """True if the line itself runs, and what it declares fails or lies idle afterwards."""


class Change(Struct, frozen=True, kw_only=True):
    """One change to the class, function, constant, module or unit `name`."""

    kind: ChangeKind
    name: str
    public_name: str
    """The name by which users know it."""
    member: str | None
    unit: str
    path: str
    line: int
    message: Message
    brief: Message
    """The message, without what is alike in two long signatures."""
    cause: Message | None
    """What it may have in common with other changes."""
    api: bool
    breaking: bool
    """True if it breaks a site, or can break users that are not in the workspace."""
    reason: Message | None
    reason_code: str | None
    deprecated: bool
    """True if what it changes or removes had been deprecated."""
    accepted: bool
    accepted_because: str | None
    bump: Bump
    old: str | None
    new: str | None
    consequences: tuple[Consequence, ...] = ()
    may_break: tuple[Consequence, ...] = ()

    @property
    def removes_a_guard(self) -> bool:
        return self.kind == "guard" and self.new is None

    @property
    def broken_sites(self) -> list[Consequence]:
        return [each for each in self.consequences if each.breaks]

    @property
    def is_addition(self) -> bool:
        """Of something that was not there, with no harm to anyone."""
        is_harmless = not (self.breaking or self.may_break or self.consequences)
        return self.old is None and is_harmless and self.kind in ("added", *_OF_A_MEMBER)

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


class Release(Struct, frozen=True):
    """The version of a distribution on both sides, and the step that its changes need."""

    unit: str
    old: str | None
    new: str | None
    needs: Bump
    enough: bool | None
    """None if a version could not be read."""


class Difference(Struct, frozen=True, kw_only=True):
    schema: int = 1
    against: str
    breaks: tuple[str, ...]
    """The sorted names of the units that have a broken site."""
    changes: tuple[Change, ...]
    not_compared: tuple[NotCompared, ...]
    bumps: dict[str, Bump]
    releases: tuple[Release, ...]
    unused_accepts: tuple[str, ...]
    """The names in the config's `accept` that match nothing."""

    def fails(self, on: str) -> bool:
        """`on` is a value of `--fail-on`."""
        changes = [change for change in self.changes if not change.accepted]
        return {
            "change": bool(changes),
            "breaking": any(change.breaking for change in changes),
            "broken": any(not site.accepted for change in changes for site in change.broken_sites),
            "version": any(release.enough is False for release in self.releases),
        }[on]
