"""No model holds the value of a secret, nor anything that is worked out from one."""

from typing import NamedTuple

HIDDEN = "<hidden>"
"""Stands in its place."""


class Secret(NamedTuple):
    """A hidden value, as `diff` reads it to tell whether it changed. It is never stored."""

    line: int
    name: str
    """Empty for a password within a text."""
    value: str
