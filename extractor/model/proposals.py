"""Rules that `init` offers to write."""

from typing import Any, NamedTuple


class Proposal(NamedTuple):
    """One table of the config, such as `[[layers]]`, or one switch, as users would write it."""

    key: str
    value: dict[str, Any] | bool
    comment: str = ""


class Conversion(NamedTuple):
    """What another linter's config comes to."""

    file: str
    proposals: list[Proposal]
    not_converted: list[str]
