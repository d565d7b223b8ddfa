"""How a language resolves one file at a time, so that an edit costs only what it can reach."""

from abc import ABC, abstractmethod
from collections.abc import Collection

from msgspec import Struct


class Lookups(Struct, array_like=True):
    """What was asked about other files on behalf of one, with the answers.

    An answer that names a file is its path. So these are also the files that it read.
    """

    by_declarations: dict[str, str] = {}
    """Whoever reads this file depends on these too."""
    by_bodies: dict[str, str] = {}
    influenced_by: set[str] = set()
    """The files whose code changes this one's classes, as by decorating one of them."""
    inferred_from: set[str] = set()
    """The files whose code was read to work out a type for this one."""
    topics: set[int] = set()
    """The bodies that were read there, and the words looked for, as the language numbers them."""


class Edit(Struct):
    """What a change to one file means to the others."""

    changes_declarations: bool
    topics: set[int]


class Part(Struct, array_like=True):
    """The records of one file, in a form that only its language reads."""

    records: bytes
    positions_in: tuple[str, ...] = ()
    """Other files whose lines or bodies the records hold, as those of a class from a factory do."""


class FileResolver(ABC):
    """One resolution of a workspace. Making one is cheap, and it is used on a deep stack."""

    @abstractmethod
    def answer(self, path: str, question: str) -> str:
        """What a lookup of that file gives today."""

    @abstractmethod
    def load(self, paths: Collection[str]) -> None:
        """Resolve the declarations of these files. It is called once, before `part`."""

    @abstractmethod
    def part(self, path: str) -> Part:
        """It does not depend on which parts were asked for before, so processes can share them."""

    @abstractmethod
    def lookups(self) -> dict[str, Lookups]:
        """All that were made so far, by path."""
