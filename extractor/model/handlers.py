"""Code that a framework runs in answer to something: a request, a command or an event."""

from typing import Literal

from msgspec import Struct

HandlerKind = Literal["route", "command", "task", "signal", "hook"]
ALTERNATIVES = " | "


class Handler(Struct, frozen=True, kw_only=True):
    """Its path and line are where it is registered."""

    kind: HandlerKind
    key: str
    """What selects it, such as a whole URL pattern. A part that is dynamic reads `${name}`."""
    methods: tuple[str, ...] = ()
    """Of a route. Without any, it is not known to refuse one."""
    guards: tuple[str, ...] = ()
    """The decorators, dependencies and filters that always run before it, the outermost first."""
    conditional_guards: tuple[str, ...] = ()
    """Those that run only in some cases. Of `a | b`, one is always in force."""
    unknown_guards: tuple[str, ...] = ()
    """Those of which it cannot be told. A placeholder stands for any."""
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

    @property
    def guard_states(self) -> dict[str, str]:
        """Each guard with "conditional", "unknown", or "" if it is certain."""
        states = dict.fromkeys(self.guards, "")
        states |= dict.fromkeys(self.conditional_guards, "conditional")
        return states | dict.fromkeys(self.unknown_guards, "unknown")

    @property
    def possible_guards(self) -> list[str]:
        """The name of each that may run."""
        return [name for each in self.guard_states for name in each.split(ALTERNATIVES)]

    @property
    def described_guards(self) -> list[str]:
        """Such as `need_key (conditional)`."""
        return [f"{name} ({state})" if state else name for name, state in self.guard_states.items()]


class Registration(Struct, frozen=True, kw_only=True):
    """A class or function that is entered in a registry, from which a framework takes it."""

    registry: str
    key: str = ""
    target: str
    target_id: str | None = None
    unit: str
    path: str
    line: int
