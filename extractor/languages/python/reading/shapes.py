"""Let libcst parse each shape of line once.

    self.total = Price("EUR")      has the shape      _ = _("_")
    kind = errors.make("plain")    has the same

A shape is cut further at its brackets, here into `_ = _` and `_("_")`. Real code has few such
pieces, and libcst takes five times as long as CPython's parser. A line is parsed by itself, so what
libcst rejects costs no other line.
"""

import keyword
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import count, groupby
from operator import itemgetter
from typing import Any, TypeAlias

import libcst as cst
from msgspec import Struct

from extractor.languages.python.ledger import Const
from extractor.languages.python.reading.lines import NAME_CHARACTER, Line

_MAX_REMEMBERED = 400_000  # Characters of pieces. Their trees take about 200 bytes for each.
_MAX_ROUNDS = 16
_BATCH = 200
_SHORT = 200
_HOLE = "\0"
_LONE_STRING = '"\0"'
_KEYWORDS = "|".join(  # By first letter, which is quicker to rule out.
    f"{first}(?:{'|'.join(word[1:] for word in words)})"
    for first, words in groupby(sorted(keyword.kwlist), key=itemgetter(0))
)
_REST = rf"[A-Za-z_0-9]*+(?!{NAME_CHARACTER})"
# A name, or the number of a string. A soft keyword is neither, nor is the end of `1.e5`.
# The first character is taken and then looked at again, which lets the search skip ahead.
_WORD, _DOTTED_WORD = (
    re.compile(
        rf"([A-Za-z_0-9](?<!{NAME_CHARACTER}.)"
        rf"(?:(?<=(?!(?:{_KEYWORDS}|match|case|type|lazy)\b|(?<=\d\.)[eEjJ])\D){_REST}{more}"
        r'|(?<="\d)\d*+(?=")))'
    )
    for more in ("", rf"(?:\.(?!(?:{_KEYWORDS})\b)[A-Za-z_]{_REST})*+")
)
_NEEDS_PLAIN_NAMES = frozenset(["def", "class", "case", "global", "nonlocal"])
_PLAIN_CLAUSES = ("else", "try", "finally")

# In these lines a bracket need not hold an expression.
_KEPT_WHOLE = re.compile(r"(?:async )?(?:class|match|type)\b(?!\()|.*\bimport\b")
_PADDING = re.compile(r" (?:(?<=[(\[{ ] ) *| *(?=[)\]}]))")
_LAST_COMMA = re.compile(r"(, \0|\0=\0|\0: \0),(?=[)\]}])")
_ATOM = re.compile(
    r'"\0"(?: *"\0")*'
    r"|(?<![\w.\0])(?<!\. )(?<![eE][-+])(?:None|True|False|0|[1-9]\d{0,8})(?![\w.\0])"
)
_INSIDE = r"[^()\[\]{}]"
_AFTER_A_KEYWORD = "|".join(
    rf"(?<=\b{word} )" for word in ("and", "if", "in", "not", "or", "return")
)
# A call or a subscript with no brackets inside, an attribute, or else a display or a parenthesis.
_INNERMOST = re.compile(
    rf"\0(?<![.\w]\0)(?<!\. \0)(?:\({_INSIDE}*+\)|\[{_INSIDE}*+\]|\.\0)"
    rf"|(?=[(\[{{])(?:(?<![\w\0)\]}}.])(?<![\w\0)\]}}.] )|{_AFTER_A_KEYWORD})"
    rf"(?:\[{_INSIDE}*+\]|\{{{_INSIDE}*+\}}|\((?={_INSIDE}*[ ,]){_INSIDE}*+\))"
)
_CONSTANTS = {"None": None, "True": True, "False": False}


class Piece(Struct, eq=False, gc=False):
    """A tree, and what stands in each of its holes."""

    tree: Any
    fillers: "list[Filler]"


class StringAt(Struct, eq=False, gc=False):
    """A lone string, whose number is at this position among the parts of the line."""

    position: int


Filler: TypeAlias = int | Const | StringAt | Piece
"""An int is a position among the parts of the line."""


def shape_of(line: Line, code: str, is_case: bool = False) -> tuple[str, list[str]]:
    """A whole statement with a hole for each word, and the parts of `code`, which may be a repair.

    The parts are the words, at the odd positions, and all between them.
    """
    keyword = line.keyword
    parts = (_WORD if keyword in _NEEDS_PLAIN_NAMES else _DOTTED_WORD).split(code)
    text = _HOLE.join(parts[::2])
    if line.block:
        text += "\n case _: pass" if keyword == "match" and not is_case else " pass"
    if is_case:
        text = f"match x:\n {text}"
    elif keyword == "elif":
        text = text.removeprefix("el")
    elif keyword in _PLAIN_CLAUSES:
        text = f"if x: pass\nelse{text.removeprefix(keyword)}"
    elif keyword == "except":
        text = f"try: pass\n{text}"
    elif code[0] == "@":
        text += "\ndef f(): pass"
    return text, parts


class _Cut(Struct, eq=False, gc=False):
    """A piece that is not parsed yet."""

    text: str
    fillers: "list[int | Const | StringAt | _Cut]"


class _Shapes:
    """The piece of each shape seen so far; None for one that libcst rejects."""

    def __init__(self) -> None:
        self._pieces: dict[str, Piece | None] = {}
        self._trees: dict[str, Any] = {}
        self._size = 0

    def of(self, shapes: Iterable[str]) -> dict[str, Piece | None]:
        if self._size > _MAX_REMEMBERED:
            self._pieces, self._trees, self._size = {}, {}, 0
        texts: list[str] = []
        new = {
            shape: _cut(shape, texts)
            for shape in dict.fromkeys(shapes)
            if shape not in self._pieces
        }
        self._parse(texts)
        for shape, cut in new.items():
            self._size += len(shape) // 8
            piece = self._assembled(cut, is_statement=True)
            if piece is None:  # Perhaps it was cut where it should not be.
                self._parse([shape])
                piece = self._assembled(_uncut(shape), is_statement=True)
            self._pieces[shape] = piece
        return self._pieces

    def _parse(self, texts: list[str]) -> None:
        new = [text for text in dict.fromkeys(texts) if text not in self._trees]
        self._size += sum(map(len, new))
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            trees = _parsed(batch) or [next(iter(_parsed([text])), None) for text in batch]
            self._trees.update(zip(batch, trees, strict=True))

    def _assembled(self, cut: _Cut, *, is_statement: bool) -> Piece | None:
        tree = self._trees[cut.text]
        fillers: list[Any] = [
            self._assembled(each, is_statement=False) if type(each) is _Cut else each
            for each in cut.fillers
        ]
        if tree is None or None in fillers:
            return None
        return Piece(tree if is_statement else tree.body[0].value, fillers)


SHAPES = _Shapes()


def _uncut(shape: str) -> _Cut:
    return _Cut(shape, list(range(1, 2 * shape.count(_HOLE), 2)))


def _cut(shape: str, texts: list[str]) -> _Cut:
    """Replace each innermost expression with a hole, as long as there are any.

    The text of each piece is added to `texts`.
    """
    cut = _uncut(_PADDING.sub("", shape))
    if not _KEPT_WHOLE.match(shape):
        cut = _replaced(cut, _ATOM, texts)
        for _ in range(0 if shape.startswith(("def", "async def")) else _MAX_ROUNDS):
            if cut is (cut := _replaced(cut, _INNERMOST, texts)):
                break
    texts.append(cut.text)
    return cut


def _replaced(cut: _Cut, pattern: re.Pattern[str], texts: list[str]) -> _Cut:
    text, old = cut.text, cut.fillers
    outer, found = (_remembered_matches if len(text) < _SHORT else _matches)(text, pattern)
    if not found:
        return cut
    fillers: list[int | Const | StringAt | _Cut] = []
    used = 0
    for inner, start, end in found:
        fillers += old[used:start]
        used = end
        if isinstance(inner, str):
            if inner == _LONE_STRING and type(position := old[start]) is int:
                fillers.append(StringAt(position))
            else:
                fillers.append(_Cut(inner, old[start:end]))
                texts.append(inner)
        else:
            fillers.append(inner)
    return _Cut(outer, fillers + old[used:])


def _matches(text: str, pattern: re.Pattern[str]) -> tuple[str, list[tuple[str | Const, int, int]]]:
    """The text with a hole for each match; and each match, with the range of the holes in it."""
    kept: list[str] = []
    matches: list[tuple[str | Const, int, int]] = []
    position = end = 0
    for found in pattern.finditer(text):
        kept.append(before := text[position : found.start()])
        inner, position = found[0], found.end()
        start = end + before.count(_HOLE)
        end = start + inner.count(_HOLE)
        if inner.isalnum():
            matches.append(
                (Const(int(inner) if inner.isdigit() else _CONSTANTS[inner]), start, end)
            )
        else:
            matches.append(
                (_LAST_COMMA.sub(r"\1", inner) if inner[-2] == "," else inner, start, end)
            )
    return _HOLE.join([*kept, text[position:]]), matches


# With each round of cutting, more shapes come to look alike.
_remembered_matches = lru_cache(maxsize=20_000)(_matches)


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
    """Each hole becomes a name, with a space on either side where a word would touch it."""
    *pieces, last = _TOUCHING.sub(" ", text).split(_HOLE)
    return "".join([f"{piece}_{number}" for piece, number in zip(pieces, count())]) + last


_TOUCHING = re.compile(r"(?<=\0)(?=[\w\0])|(?<=\w)(?=\0)")
