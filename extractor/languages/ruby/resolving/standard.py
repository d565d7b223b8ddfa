"""Ruby's core and standard-library classes, from the table that tools/ruby_classes.rb writes."""

from functools import cache
from importlib.resources import files
from typing import Literal

import msgspec

ROOTS = ("Object", "Kernel", "BasicObject")


class StandardClass(msgspec.Struct, frozen=True):
    kind: Literal["class", "module"]
    superclass: str | None
    segment: tuple[str, ...]
    """Its ancestors up to its superclass's: what it prepends, itself, and what it includes."""
    methods: str
    libraries: tuple[str, ...]
    """Each of these loads it. A core class has none."""


class Table(msgspec.Struct, frozen=True):
    aliases: dict[str, str]
    classes: dict[str, StandardClass]


@cache
def table() -> Table:
    return msgspec.json.decode(
        files(__package__).joinpath("standard.json").read_bytes(), type=Table
    )


def standard_ancestors(name: str) -> list[str]:
    ancestors: list[str] = []
    current: str | None = name
    while current:
        known = table().classes[current]
        ancestors += known.segment
        current = known.superclass
    return ancestors
