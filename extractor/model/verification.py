"""What running the code showed about the model."""

from typing import Literal

from msgspec import Struct


class Difference(Struct, frozen=True, order=True):
    """A class that has no card, or whose card has another MRO than the interpreter's."""

    path: str
    name: str
    kind: Literal["no-card", "mro"]
    line: int | None
    """The card's line."""
    model: tuple[str, ...]
    interpreter: tuple[str, ...]


class NotImported(Struct, frozen=True):
    """A file that is no evidence either way."""

    path: str
    reason: str


class Verification(Struct, frozen=True, kw_only=True):
    interpreter: str
    files: int
    cards: int
    checked: int
    """The cards whose class was found in an imported file."""
    differences: tuple[Difference, ...]
    not_imported: tuple[NotImported, ...]
