"""Calls that find their target by a name, so that neither side mentions the other.

A send and a listener meet if they have the same kind, channel and key.

    kind      channel                          key             a send is
    hook      pluggy's name for the project    the hook        its specification
    event     its class or module, or ""       event, signal   a call that emits it
    method    the plugins' class, or ""        the method      a call that fetches it by name
    fixture   ""                               the fixture     its definition
    option    the class that reads options     the option      the list of those that it takes

The listeners of a `method` are not listed: they are the methods of that name.
"""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from extractor.model.binding import POSITIONAL
from extractor.model.signatures import Parameter

DispatchKind = Literal["hook", "event", "method", "fixture", "option"]


class Send(Struct, frozen=True, kw_only=True):
    """The arguments are those that a listener gets. That of a hook may take any of them."""

    kind: DispatchKind
    channel: str = ""
    key: str
    user: str
    user_id: str | None
    path: str
    line: int
    positional: int = 0
    keywords: tuple[str, ...] = ()
    unpacks: tuple[Literal["*", "**"], ...] = ()
    certain: bool = True
    """False if the arguments may be changed on their way."""


class Listener(Struct, frozen=True, kw_only=True):
    """Its path and line are where it is registered."""

    kind: DispatchKind
    channel: str = ""
    key: str
    target: str
    target_id: str | None
    path: str
    line: int
    parameters: tuple[Parameter, ...] | None = None
    """Without `self`. None if a decorator may have changed them."""
    required: bool = False
    """True if its host refuses it unless there is a send."""
    optional: bool = False
    """True if it says itself that there may be none."""


def hook_arguments(parameters: Iterable[Parameter]) -> tuple[str, ...]:
    """pluggy passes the positional ones that have no default."""
    return tuple([p.name for p in parameters if p.kind in POSITIONAL and p.default is None])
