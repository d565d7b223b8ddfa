"""A change while it is being worked out."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from extractor.checks.diff.report import ChangeKind
from extractor.checks.wording import Message

Effect = Literal["breaks", "may break", "note"]

Cause = tuple[str, str]
"""What a wiring problem can be traced to. One of:

    the id of a class today, and the name of a member, or PARENTS
    the id of a function or class today, and CALL
    the name of a module or class before, and a name that it has lost
    the name of a unit, and that of a distribution or of an entry point
"""
CALL, PARENTS = "", "<parents>"


class Site(NamedTuple):
    """A place in today's code, and what a change does to it."""

    effect: Effect
    message: Message
    path: str
    line: int


class Subject(NamedTuple):
    """What a change happened to. The place of something removed is its earlier one."""

    name: str
    unit: str
    path: str
    line: int


@dataclass(slots=True)
class Draft:
    kind: ChangeKind
    subject: Subject
    message: Message
    old: str | None = None
    new: str | None = None
    incompatible: bool = False
    """True if code outside the workspace may rely on what was there."""
    minor: bool = False
    """True if it is worth telling only where it breaks a site."""
    hedged: bool = False
    """True if something unknown came with it, such as a decorator, that may make up for it."""
    explains: list[Cause] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    paths: tuple[str, ...] = ()
    """Further files that it concerns, by which PATH may select it."""
