"""Code that a framework runs in answer to something: a request, a command or an event."""

from typing import Literal

from msgspec import Struct

HandlerKind = Literal["route", "command", "task", "signal", "hook"]


class Handler(Struct, frozen=True, kw_only=True):
    """Its path and line are where it is registered."""

    kind: HandlerKind
    key: str
    """What selects it, such as a whole URL pattern. A part that is dynamic reads `${name}`."""
    methods: tuple[str, ...] = ()
    """Of a route. Without any, it is not known to refuse one."""
    guards: tuple[str, ...] = ()
    """The decorators, dependencies and filters that run before it, the outermost first."""
    target: str
    target_id: str | None = None
    unit: str
    path: str
    line: int
    summary: str = ""
    missing: bool = False
    """True if the target is certain not to exist."""

    @property
    def label(self) -> str:
        """Such as `POST /items/`."""
        return f"{','.join(self.methods)} {self.key}".lstrip()


class Registration(Struct, frozen=True, kw_only=True):
    """A class or function that is entered in a registry, from which a framework takes it."""

    registry: str
    key: str = ""
    target: str
    target_id: str | None = None
    unit: str
    path: str
    line: int
