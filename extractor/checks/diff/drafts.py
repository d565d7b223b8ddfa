"""A change while it is being worked out."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from extractor.checks.diff.reasons import Reason
from extractor.checks.diff.report import ChangeKind
from extractor.checks.wiring.problems import Doubt
from extractor.checks.wording import Message
from extractor.graph.index import Defined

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
    doubt: Doubt = ""
    later: bool = False
    """True if the line itself runs, and what it declares fails or lies idle afterwards."""

    @property
    def is_likely(self) -> bool:
        return self.effect == "breaks" or self.doubt in ("seen", "named")


def breaks_if(is_certain: object) -> Effect:
    return "breaks" if is_certain else "may break"


class Subject(NamedTuple):
    """What a change happened to. The place of something removed is its earlier one."""

    name: str
    unit: str
    path: str
    line: int
    aliases: tuple[str, ...] = ()
    """The names by which users know it, the usual one first."""


def subject_of(defined: Defined, *earlier: Defined) -> Subject:
    every = (defined, *earlier)
    names = (name for each in every for name in (each.public_name, each.name, *each.public_names))
    return Subject(defined.name, defined.unit, defined.path, defined.line, tuple(names))


@dataclass(slots=True)
class Draft:
    kind: ChangeKind
    subject: Subject
    message: Message
    old: str | None = None
    new: str | None = None
    reason: Reason | None = None
    """How code that relied on what was there fails. That is breaking if it `is_api`."""
    is_api: bool = True
    adds: bool = False
    """True if it gives users something new, so that it needs a minor version."""
    is_detail: bool = False
    """True if it is worth telling only where it breaks a site."""
    uncertain: bool = False
    """True if something unknown, such as a decorator, may make up for it."""
    deprecated: bool = False
    """True if what was there had been deprecated."""
    members: tuple[str, ...] = ()
    """The part of the subject that it concerns, by today's name and by its earlier one."""
    brief: Message | None = None
    """What differs, without the rest of a long signature."""
    cause: Message | None = None
    """What it has in common with other changes, such as a module that is gone."""
    explains: list[Cause] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    paths: tuple[str, ...] = ()
    """Further files that it concerns, by which PATH may select it."""
