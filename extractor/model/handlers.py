"""Code that a framework runs in answer to something: a request, a command or an event."""

from typing import Literal

from msgspec import Struct

HandlerKind = Literal["route", "command", "task", "signal", "hook"]


class Handler(Struct, frozen=True, kw_only=True):
    kind: HandlerKind
    key: str
    """What selects it, such as a whole URL pattern or a command's name."""
    methods: tuple[str, ...] = ()
    guards: tuple[str, ...] = ()
    target: str
    target_id: str | None = None
    unit: str
    path: str
    line: int
    summary: str = ""
