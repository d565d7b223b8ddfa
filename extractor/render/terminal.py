"""Users' text stays text on a terminal."""

import re
from collections.abc import Sequence

# Control characters but tab and newline, line separators, and marks that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COMMAND = re.compile(r"^([^\S\n]*)::", re.MULTILINE)
_FEW = 5


def printable(text: str) -> str:
    """Spell out the characters that a terminal would act on."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    """`printable`, for a name or path that must not start a line of its own."""
    return printable(text).replace("\n", "\\n")


def inert(text: str) -> str:
    """For whole lines of output. GitHub Actions obeys one that starts with `::` or holds `##[`."""
    return _COMMAND.sub(r"\1\\::", text).replace("##[", "##\\[")


def few(places: Sequence[str]) -> Sequence[str]:
    """The places that share one message: each of a few, or the first of many."""
    return places if len(places) <= _FEW else [f"{places[0]} and {len(places) - 1} more"]


def plural(count: int, noun: str) -> str:
    ending = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count} {noun}{ending}"
