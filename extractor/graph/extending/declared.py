"""One thing that a base offers, or that a plugin defines."""

from typing import NamedTuple

from extractor.graph.members import Member, is_hook
from extractor.model.cards import Card
from extractor.model.definitions import Constant, Function
from extractor.model.tree import Module

Part = Member | Function | Constant


class Declared(NamedTuple):
    name: str
    """That of the member, the hook or the event. Empty for a function that is the whole plugin."""
    owner: Card | Module | None
    """None if the workspace does not declare it."""
    part: Part
    id: str = ""
    spelt: str = ""
    """What to call a function for it, if not `name`."""

    @property
    def word(self) -> str:
        return self.spelt or self.name


def is_left_open(part: Part) -> bool:
    return not isinstance(part, Function | Constant) and is_hook(part)
