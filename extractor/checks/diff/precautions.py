"""Whether the text around a read provides for its failure, where the model has only the word."""

import re
from collections.abc import Iterator, Sequence

_HEADING = re.compile(rb"\s*(if|elif|else|try|except)\b")
_DEFINITION = re.compile(rb"\s*((async )?def|class) ")
_ABOUT_RELEASES = rb"\s*(el)?if\b.*((?i:version)|\b[A-Z_]+\d)|\s*try:"


def is_provided_for(name: str, lines: Sequence[bytes], line: int) -> bool:
    """It stands below a test of a version, in a `try`, or after a question for that very name."""
    asks = re.compile(rb"""attr\(.*["']%b["']""" % re.escape(name.encode()))
    start = next((at for at in range(line - 1, 0, -1) if _DEFINITION.match(lines[at])), 0)
    return any(map(asks.search, lines[start:line])) or any(
        re.match(_ABOUT_RELEASES, heading) for heading in headings_around(lines, line)
    )


def headings_around(lines: Sequence[bytes], line: int) -> Iterator[bytes]:
    """With an `else`, also the `if` that it belongs to."""
    deepest = _depth(lines[line - 1]) - 1
    for text in reversed(lines[: line - 1]):
        if _depth(text) <= deepest and (_HEADING.match(text) or _DEFINITION.match(text)):
            yield text
            deepest = _depth(text) - (not text.lstrip().startswith((b"el", b"except")))


def _depth(text: bytes) -> int:
    return len(text) - len(text.lstrip())
