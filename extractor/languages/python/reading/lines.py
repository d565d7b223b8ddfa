"""Split source into logical lines, nested by indentation.

Each statement, clause and decorator is one line. libcst parses them one by one, and their numbers
and nesting come from here: libcst gives positions only at several times the price of a parse.
"""

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate

from msgspec import Struct

from extractor.languages.base import UnreadableError
from extractor.languages.python.reading.strings import HIDDEN_NEWLINE, blank

# CPython's own limits.
MAX_BRACKETS = 200
MAX_INDENTS = 100

NAME_CHARACTER = r"[^\x00-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\x7f]"
_FIRST_WORDS = re.compile(rf"(?:async[^\S\n]+)?({NAME_CHARACTER}*+).*+\n")
_ROUND = bytes.maketrans(b"[]{}", b"()()")
_NO_BRACKETS = bytes(set(range(256)) - set(b"()[]{}\n"))
_BLANKS = " \t\f" + HIDDEN_NEWLINE
_CONFLICT_MARKER = re.compile(r"^<{7}(?: |$)", re.MULTILINE)


class Line(Struct, eq=False, gc=False):
    number: int
    code: str
    """On one line, with its strings numbered."""
    keyword: str = ""
    """Its first word, past `async`."""
    indent: int = 0
    block: list["Line"] = []
    breaks: tuple[list[int], list[int]] | None = None
    """If it spans several lines: where each ends in `code`, and the number of each."""

    def number_at(self, offset: int) -> int:
        """The number of the physical line that holds this character of `code`."""
        return self.breaks[1][bisect_right(self.breaks[0], offset)] if self.breaks else self.number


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
        lines = _logical_lines(code)
        return Source(_nested(lines), strings, lines)
    except UnreadableError:
        if marker := _CONFLICT_MARKER.search(text):
            raise conflict_error(text.count("\n", 0, marker.start()) + 1) from None
        raise


def first_word(code: str) -> str:
    """Past `async`."""
    word: str = _FIRST_WORDS.findall(f"{code}\n")[0]
    return word


def syntax_error(cause: str, line: int) -> UnreadableError:
    return UnreadableError(f"syntax error: {cause}; mend it", line)


def conflict_error(line: int) -> UnreadableError:
    return UnreadableError("merge conflict markers; finish the merge", line)


def _logical_lines(code: str) -> list[Line]:
    lines: list[Line] = []
    number, width, depth = 0, 0, 0
    texts: list[str] = []
    numbers: list[int] = []
    for physical, brackets in zip(code.split("\n"), _brackets_by_line(code), strict=True):
        start = number = number + 1
        if not physical:
            continue
        stripped = physical.lstrip(" ")
        if not (depth or brackets) and stripped.isprintable():  # As most lines are.
            if stripped:
                lines.append(Line(start, stripped.rstrip(), "", len(physical) - len(stripped)))
            continue
        stripped = stripped.strip(_BLANKS)
        if HIDDEN_NEWLINE in physical:
            start += physical.count(HIDDEN_NEWLINE, 0, physical.find(stripped[:1]))
            number += physical.count(HIDDEN_NEWLINE)
        if not stripped:
            continue
        if not depth and physical[width := len(physical) - len(physical.lstrip(" "))] in _BLANKS:
            width = _width(physical[: len(physical) - len(physical.lstrip(_BLANKS))])
        if brackets and (depth := depth + 2 * brackets.count(b"(") - len(brackets)) < 0:
            raise syntax_error("a closing bracket has no opening one", start)
        if start != number:
            texts += (pieces := stripped.split(HIDDEN_NEWLINE))
            numbers += range(start, start + len(pieces))
        elif depth or texts:
            texts.append(stripped)
            numbers.append(start)
        else:
            lines.append(Line(start, stripped, "", width))
        if texts and not depth:
            lines.append(_joined(texts, numbers, width))
            texts, numbers = [], []
    if texts:
        raise syntax_error("a bracket is never closed", numbers[0])
    words = _FIRST_WORDS.findall("\n".join([line.code for line in lines]) + "\n")
    for line, word in zip(lines, words, strict=False):
        line.keyword = word
        if len(line.code) > MAX_BRACKETS:
            _check_depth(line)
    return lines


def _brackets_by_line(code: str) -> list[bytes]:
    """Its brackets alone, all round, less the innermost pairs."""
    return code.encode().translate(_ROUND, _NO_BRACKETS).replace(b"()", b"").split(b"\n")


def _joined(texts: list[str], numbers: list[int], indent: int) -> Line:
    """One line of several physical ones."""
    line = Line(numbers[0], " ".join(texts), "", indent)
    if len(texts) > 1:
        line.breaks = list(accumulate([len(text) + 1 for text in texts])), numbers
    return line


def _check_depth(line: Line) -> None:
    marks = line.code.encode().translate(_ROUND, _NO_BRACKETS)
    steps = (1 if mark == ord("(") else -1 for mark in marks)
    if len(marks) > MAX_BRACKETS and max(accumulate(steps)) > MAX_BRACKETS:
        reason = f"brackets nest deeper than the limit of {MAX_BRACKETS}; flatten them"
        raise UnreadableError(reason, line.number)


def _width(margin: str) -> int:
    # After a lone backslash, the first margin that is not empty counts.
    margin = margin.lstrip(HIDDEN_NEWLINE).partition(HIDDEN_NEWLINE)[0]
    return len(margin.rpartition("\f")[2].expandtabs(8))


def _nested(lines: list[Line]) -> list[Line]:
    widths: list[int] = [0]
    blocks: list[list[Line]] = [[]]
    header: Line | None = None
    for line in lines:
        width = line.indent
        if header:
            if width <= widths[-1]:
                break
            widths.append(width)
            blocks.append(header.block)
            if len(widths) > MAX_INDENTS + 1:
                reason = f"blocks nest deeper than the limit of {MAX_INDENTS}; flatten them"
                raise UnreadableError(reason, line.number)
        elif width != widths[-1]:
            if width not in widths:
                raise syntax_error("the indentation fits no block", line.number)
            kept = widths.index(width) + 1
            del widths[kept:], blocks[kept:]
        blocks[-1].append(line)
        header = line if line.code[-1] == ":" else None
    if header:
        raise syntax_error("a block is missing", header.number)
    return blocks[0]
