"""An answer that is a list, and says whether it is complete."""

from collections.abc import Collection, Sequence
from typing import Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from extractor.model.tree import GapKind

T = TypeVar("T")
Cause = Literal[
    "ancestor",
    "metaclass",
    "decorator",
    "mixin",
    "catch-all",
    "star-import",
    "computed-names",
    "gap",
    "unpinned",
    "unknown-call",
    "namesake",
    "mention",
    "handed-on",
    "wrapper",
    "special",
    "outside-hook",
    "outside-base",
    "outside-sender",
    "outside-listener",
    "language",
    GapKind,
]
"""`render/omissions.py` has the sentence for each."""


class Omission(Struct, frozen=True):
    """Something that may add to a list, such as the ancestor `stripe.Source`."""

    cause: Cause
    name: str


class Listing(NamedTuple, Generic[T]):
    known: Collection[T]
    omissions: Sequence[Omission] = ()

    @property
    def complete(self) -> bool:
        return not self.omissions

    def despite(self, *causes: Cause) -> list[Omission]:
        """The omissions that remain for a reader who knows better than to fear these."""
        return [each for each in self.omissions if each.cause not in causes]
