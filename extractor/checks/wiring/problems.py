"""What every kind of wiring check reports."""

from enum import IntEnum
from typing import Literal, NamedTuple

from extractor.checks.wording import Message


class Certainty(IntEnum):
    """`check` reports only what is certain. `diff` knows more: that the site worked before."""

    POSSIBLE = 0
    """The code is ready for it, or may never meet it."""
    LIKELY = 1
    """Certain, unless something unknown steps in, such as an outside base or a decorator."""
    CERTAIN = 2


Doubt = Literal["", "ready", "seen", "named", "guess"]
"""Why a site is not sure to fail, where that is one of these:

    ready   the code provides for the failure
    seen    the object's class is not declared, but code in sight gives it one of that class
    named   a parameter is named after the class and used as one, or a mark after its owner
    guess   little speaks for it, as where many classes have a member of that name
"""


class Problem(NamedTuple):
    """One site that does not fit what it is wired to."""

    code: str
    message: Message
    path: str
    line: int
    subject: str
    """The name of the code at fault."""
    owner: str
    """What it is wired to: the id of a class or function, or the name of a module or unit."""
    member: str = ""
    """The name that is asked of the owner."""
    certainty: Certainty = Certainty.CERTAIN
    parameter: str = ""
    """The parameter or keyword that does not fit, if it is one."""
    raises: bool = True
    """False if the code may run all the same: only a type checker minds, or no call is in sight."""
    doubt: Doubt = ""
