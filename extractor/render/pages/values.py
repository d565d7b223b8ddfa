"""Small values that all views hand to templates. Their text is Markdown."""

from collections.abc import Iterable, Sequence
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from extractor.render.markdown import cell, prose

_MAX_SUMMARY = 600


class Table(Struct, frozen=True):
    title: str
    columns: list[str]
    cells: list[list[str]]
    is_list: bool = False

    @property
    def rows(self) -> list[list[str]]:
        return [[cell(text) for text in row] for row in self.cells]

    @property
    def as_list(self) -> "Table":
        """Formatters pad a table to its widest cell, so the built-in pages have lists."""
        return replace(self, is_list=True)


class Overview(Struct, frozen=True):
    """A diagram of dependencies. `mermaid` is empty if the note says it all."""

    mermaid: str
    note: str


def table(columns: Sequence[str], rows: Iterable[Sequence[str]], title: str = "") -> Table | None:
    """None if there are no rows. A column that would be empty is left out."""
    rows = list(rows)
    kept = [number for number in range(len(columns)) if any(row[number] for row in rows)]
    cells = [[row[number] for number in kept] for row in rows]
    return Table(title, [columns[number] for number in kept], cells) if rows else None


def checksum(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"


def shortened(text: str, limit: int) -> str:
    """What is cut off leaves a checksum, so that a change there is still drift."""
    is_short = len(text) <= limit + 10
    return text if is_short else f"{text[:limit].rstrip()}…#{checksum(text[limit:])}"


def summary(text: str) -> str:
    """A sentence of a docstring."""
    if text.endswith(":"):  # It leads into an example that is not shown.
        text = text.rstrip(":") + "…"
    return prose(shortened(text, _MAX_SUMMARY)) if text else ""
