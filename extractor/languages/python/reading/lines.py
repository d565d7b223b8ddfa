"""Split source into logical lines, nested by indentation.

Each statement, clause and decorator is one line. libcst parses them one by one, and their numbers
and nesting come from here: libcst gives positions only at several times the price of a parse.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, count
from operator import itemgetter

from msgspec import Struct

from extractor.languages.base import UnreadableError
from extractor.languages.python.reading.strings import HIDDEN_NEWLINE, blank

# CPython's own limits.
MAX_BRACKETS = 200
MAX_INDENTS = 100

NAME_CHARACTER = r"[^\x00-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\x7f]"
_FIRST_WORD = re.compile(rf"(?:async\s+)?({NAME_CHARACTER}*)")
_ROUND = bytes.maketrans(b"[]{}", b"()()")
_NO_BRACKETS = bytes(set(range(256)) - set(b"()[]{}\n"))
_BLANKS = " \t\f" + HIDDEN_NEWLINE
_CLAUSES = frozenset(["elif", "else", "except", "finally"])
_CONFLICT_MARKER = re.compile(r"^<{7}(?: |$)", re.MULTILINE)


class Line(Struct, eq=False, gc=False):
    number: int
    code: str
    """On one line, with its strings numbered."""
    keyword: str = ""
    """Its first word, past `async`."""
    block: list["Line"] = []
    breaks: list[tuple[int, int]] | None = None
    """If it spans several lines: where each later one starts in `code`, with its number."""

    def number_at(self, offset: int) -> int:
        """The number of the physical line that holds this character of `code`."""
        before = bisect_right(self.breaks or (), offset, key=itemgetter(0))
        return self.breaks[before - 1][1] if self.breaks and before else self.number


class Source(Struct):
    lines: list[Line]
    strings: list[str]
    in_order: list[Line]
    """Every line, however deeply it is nested."""


def scan(text: str) -> Source:
    if "\0" in text:
        raise UnreadableError("binary (it has NUL bytes); exclude it, or save it as UTF-8")
    try:
        code, strings = blank(text)
        if not code.isascii():
            code = unicodedata.normalize("NFKC", code)  # As CPython does with names.
            if code.count('"') != 2 * len(strings):
                raise syntax_error("a character that Python does not allow", 1)
        lines = list(_logical_lines(code))
        return Source(_nested(lines), strings, [line for _, line in lines])
    except UnreadableError:
        if marker := _CONFLICT_MARKER.search(text):
            raise conflict_error(text.count("\n", 0, marker.start()) + 1) from None
        raise


def syntax_error(cause: str, line: int) -> UnreadableError:
    return UnreadableError(f"syntax error: {cause}; mend it", line)


def conflict_error(line: int) -> UnreadableError:
    return UnreadableError("merge conflict markers; finish the merge", line)


def statements(lines: list[Line]) -> Iterator[list[Line]]:
    """Lines grouped by statement: a header with its further clauses, or with its decorators."""
    statement: list[Line] = []
    for line in lines:
        if statement and line.keyword not in _CLAUSES and statement[-1].code[0] != "@":
            yield statement
            statement = []
        statement.append(line)
    if statement:
        yield statement


def _logical_lines(code: str) -> Iterator[tuple[int, Line]]:
    """Each line with the width of its indentation."""
    number, first, width, depth = 0, 1, 0, 0
    parts: list[tuple[str, int]] = []
    for physical, brackets in zip(code.split("\n"), _brackets_by_line(code), strict=True):
        number += 1
        if not physical:
            continue
        is_continued = HIDDEN_NEWLINE in physical
        if stripped := physical.strip(_BLANKS):
            start = number
            if is_continued:
                start += physical.count(HIDDEN_NEWLINE, 0, physical.index(stripped[0]))
            if not depth:
                first, width = start, len(physical) - len(physical.lstrip(" "))
                if physical[width] in _BLANKS:
                    width = _width(physical[: len(physical) - len(physical.lstrip(_BLANKS))])
            if brackets and (depth := depth + 2 * brackets.count(b"(") - len(brackets)) < 0:
                raise syntax_error("a closing bracket has no opening one", number)
            if is_continued:
                parts += zip(stripped.split(HIDDEN_NEWLINE), count(start))
            elif depth or parts:
                parts.append((stripped, start))
            if not depth:
                yield width, _joined(parts) if parts else _line(first, stripped)
                parts = []
        if is_continued:
            number += physical.count(HIDDEN_NEWLINE)
    if parts:
        raise syntax_error("a bracket is never closed", first)


def _brackets_by_line(code: str) -> list[bytes]:
    """Its brackets alone, all round, less the innermost pairs."""
    return code.encode().translate(_ROUND, _NO_BRACKETS).replace(b"()", b"").split(b"\n")


def _joined(parts: list[tuple[str, int]]) -> Line:
    """One line of several physical ones, each given with its number."""
    texts, numbers = zip(*parts, strict=True)
    line = _line(numbers[0], " ".join(texts))
    line.breaks = list(
        zip(accumulate([len(text) + 1 for text in texts]), numbers[1:], strict=False)
    )
    return line


def _line(number: int, code: str) -> Line:
    if len(code) > MAX_BRACKETS:
        marks = code.encode().translate(_ROUND, _NO_BRACKETS)
        if (
            max(accumulate(1 if mark == ord("(") else -1 for mark in marks), default=0)
            > MAX_BRACKETS
        ):
            reason = f"brackets nest deeper than the limit of {MAX_BRACKETS}; flatten them"
            raise UnreadableError(reason, number)
    word = _FIRST_WORD.match(code)
    return Line(number, code, word[1] if word else "")


def _width(margin: str) -> int:
    # After a lone backslash, the first margin that is not empty counts.
    margin = margin.lstrip(HIDDEN_NEWLINE).partition(HIDDEN_NEWLINE)[0]
    return len(margin.rpartition("\f")[2].expandtabs(8))


def _nested(lines: list[tuple[int, Line]]) -> list[Line]:
    widths: list[int] = [0]
    blocks: list[list[Line]] = [[]]
    header: Line | None = None
    for width, line in lines:
        if header:
            if width <= widths[-1]:
                break
            widths.append(width)
            blocks.append(header.block)
            if len(widths) > MAX_INDENTS + 1:
                reason = f"blocks nest deeper than the limit of {MAX_INDENTS}; flatten them"
                raise UnreadableError(reason, line.number)
        while width < widths[-1]:
            widths.pop()
            blocks.pop()
        if width != widths[-1]:
            raise syntax_error("the indentation fits no block", line.number)
        blocks[-1].append(line)
        header = line if line.code[-1] == ":" else None
    if header:
        raise syntax_error("a block is missing", header.number)
    return blocks[0]
