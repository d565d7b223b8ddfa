"""Generated pages: how one is told from a hand-written file, and what it says of a class."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from extractor.model.tree import Model

FORMAT = 3
"""Raise it whenever the same source would give other pages."""

_MARKER = re.compile(r"^<!-- system-model page (\S+), format (\d{1,9})\b.*-->$", re.MULTILINE)


def output_folder(unit_path: str, output: str) -> str:
    return posixpath.normpath(f"{unit_path}/{output}")


def marker(file_name: str) -> str:
    """It names its own file, so that a page which someone copied or renamed is theirs."""
    return (
        f"<!-- system-model page {file_name}, format {FORMAT}."
        " Do not edit: run `system-model generate`. -->"
    )


def marked(text: str) -> tuple[str, int] | None:
    """The file name and the format in the text's marker."""
    found = _MARKER.search(text)
    return (found[1], int(found[2])) if found else None


class StoredPage(Struct, frozen=True):
    """A page on disk that `generate` wrote, with its line ends normalised."""

    text: str
    format: int


class StoredPages(Struct, frozen=True):
    """An output folder as it is on disk. `folder` is relative to the workspace."""

    folder: str
    pages: dict[str, StoredPage] = {}
    foreign: tuple[str, ...] = ()
    """The names of all else that is there."""

    @property
    def texts(self) -> dict[str, str]:
        return {name: page.text for name, page in self.pages.items()}

    def in_the_way(self, names: Iterable[str]) -> dict[str, str]:
        """The foreign file that each page would replace, on a disk that ignores case."""
        foreign = {name.casefold(): name for name in self.foreign}
        return {name: foreign[name] for name in names if name in foreign}


ReadBack = Callable[[Mapping[str, str]], Model]
"""Gives as much of a model as some pages show. The path of each record is its page."""
