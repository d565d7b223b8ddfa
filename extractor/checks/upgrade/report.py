"""What `upgrade` says."""

from typing import Literal, get_args

from msgspec import Struct

from extractor.checks.wording import Message

Verdict = Literal["broken", "not-judged", "may-break", "deprecated", "fine"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
"""The gravest first."""
FAILING = VERDICTS[:2]


class Step(Struct, frozen=True):
    """One place on the way from a site to the line that fails."""

    user: str
    path: str
    line: int
    message: Message


class Site(Struct, frozen=True, kw_only=True):
    """A line of a user. Its path is that of a wheel, or in the workspace relative to its root."""

    path: str
    line: int
    """0 where there is no file to point at."""
    level: Verdict
    message: Message
    cause: Message
    """The change of the host. Sites with one cause have equal ones."""
    offers: Message | None = None
    """What the host has instead, or advises."""
    old: str | None = None
    """What the change is about, as it was written before. `new` is how it is now."""
    new: str | None = None
    when: Literal["import", "call"] = "call"
    optional: bool = False
    """True if nothing is seen to load its module: no top module, entry point or other user."""
    private: bool = False
    """True if it uses what the host never made public."""
    chain: tuple[Step, ...] = ()
    """If it fails through another distribution, the way on. The last step uses the host."""
    accepted: bool = False


class User(Struct, frozen=True, kw_only=True):
    name: str
    version: str | None
    verdict: Verdict
    admits: bool
    """Whether its declared requirements let an installer make this upgrade."""
    excluding: tuple[str, ...] = ()
    """Those that do not."""
    in_workspace: bool = False
    accepted: bool = False
    accepted_because: str | None = None
    sites: tuple[Site, ...] = ()
    """The gravest first."""

    @property
    def fails(self) -> bool:
        return self.verdict in FAILING and not self.accepted


class Replacement(Struct, frozen=True):
    name: str
    old: str | None
    """None if it is new."""
    new: str | None


class HostVersion(Struct, frozen=True, kw_only=True):
    """One row of `--range`. Its verdict is the gravest of its users'."""

    version: str
    verdict: Verdict
    admits: bool
    users: tuple[User, ...]


class Report(Struct, frozen=True, kw_only=True):
    schema: int = 1
    replaced: tuple[Replacement, ...]
    """With `--range`, the host, with the requirement as `new`."""
    breaks: tuple[str, ...]
    """The sorted names of the broken users."""
    users: tuple[User, ...]
    """The gravest first. With `--range`, each as it is with the version that suits it least."""
    versions: tuple[HostVersion, ...] | None = None
    notes: tuple[Message, ...] = ()
    """What was not seen, or is amiss, and belongs to no site."""

    @property
    def fails(self) -> bool:
        return any(user.fails for user in self.users)
