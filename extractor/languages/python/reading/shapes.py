"""Let libcst parse each shape of line once.

    self.total = Price("EUR")      has the shape      _0 = _1("_2")
    kind = errors.make("plain")    has the same

libcst takes five times as long as CPython's parser, and real code has few shapes: a tenth of
Django's lines. A line is parsed by itself, so what libcst rejects costs no other line.
"""

import keyword
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import count, groupby
from operator import itemgetter
from typing import Any

import libcst as cst

from extractor.languages.python.reading.lines import NAME_CHARACTER, Line

_MAX_REMEMBERED = 400_000  # Characters of shapes. Their trees take about 200 bytes for each.
_BATCH = 200
_HOLE = "\0"
_KEYWORDS = "|".join(  # By first letter, which is quicker to rule out.
    f"{first}(?:{'|'.join(word[1:] for word in words)})"
    for first, words in groupby(sorted(keyword.kwlist), key=itemgetter(0))
)
_NAME = rf"(?!(?:{_KEYWORDS})\b)[A-Za-z_][A-Za-z_0-9]*+(?!{NAME_CHARACTER})"
# A name, or the number of a string. A soft keyword is neither, nor is the end of `1.e5`.
_WORD, _DOTTED_WORD = (
    re.compile(
        rf"(?=\w)(?<!{NAME_CHARACTER})"
        rf"((?!(?:match|case|type|lazy)\b|(?<=\d\.)[eEjJ]){_NAME}{more}|(?<=\")\d+(?=\"))"
    )
    for more in ("", rf"(?:\.{_NAME})*+")
)
_NEEDS_PLAIN_NAMES = frozenset(["def", "class", "case", "global", "nonlocal"])
_PLAIN_CLAUSES = ("else", "try", "finally")


def shape_of(line: Line, code: str, *, is_case: bool) -> tuple[str, list[str]]:
    """A whole statement with a hole for each word, and the words. `code` may be a repair."""
    text, words = _split(code, line.keyword in _NEEDS_PLAIN_NAMES)
    if line.block:
        text += "\n case _: pass" if line.keyword == "match" and not is_case else " pass"
    if is_case:
        text = f"match x:\n {text}"
    elif line.keyword == "elif":
        text = text.removeprefix("el")
    elif line.keyword in _PLAIN_CLAUSES:
        text = f"if x: pass\nelse{text.removeprefix(line.keyword)}"
    elif line.keyword == "except":
        text = f"try: pass\n{text}"
    elif code[0] == "@":
        text += "\ndef f(): pass"
    return text, words


@lru_cache(maxsize=4000)
def _split(code: str, plain: bool) -> tuple[str, list[str]]:
    parts = (_WORD if plain else _DOTTED_WORD).split(code)
    return _HOLE.join(parts[::2]), parts[1::2]


def word_offsets(line: Line) -> list[int]:
    """Where each word of its shape starts in its code."""
    pattern = _WORD if line.keyword in _NEEDS_PLAIN_NAMES else _DOTTED_WORD
    return [word.start() for word in pattern.finditer(line.code)]


class _Trees:
    """The tree of each shape seen so far; None for one that libcst rejects."""

    def __init__(self) -> None:
        self._known: dict[str, Any] = {}
        self._size = 0

    def of(self, texts: Iterable[str]) -> dict[str, Any]:
        if self._size > _MAX_REMEMBERED:
            self._known, self._size = {}, 0
        known = self._known
        new = list(dict.fromkeys(text for text in texts if text not in known))
        self._size += sum(map(len, new))
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            trees = _parsed(batch) or [next(iter(_parsed([text])), None) for text in batch]
            known.update(zip(batch, trees, strict=True))
        return known


TREES = _Trees()


def _parsed(texts: list[str]) -> list[Any]:
    """A tree for each, or none at all."""
    try:
        trees = cst.parse_module("".join([f"{_numbered(text)}\n" for text in texts])).body
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in its Rust core is no Exception.
        return []
    return list(trees) if len(trees) == len(texts) else []


def _numbered(text: str) -> str:
    *pieces, last = text.split(_HOLE)
    return "".join([f"{piece}_{number}" for piece, number in zip(pieces, count())]) + last
