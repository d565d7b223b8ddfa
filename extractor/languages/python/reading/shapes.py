"""Let libcst parse each shape of line once.

    self.total = Price("EUR")      has the shape      _ = _(_)
    kind = errors.make(404)        has the same

A shape is cut further at its brackets, here into `_ = _` and `_(_)`. Real code has few such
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

from extractor.languages.python.reading.lines import NAME_CHARACTER, first_word

_MAX_REMEMBERED = 400_000  # Characters of pieces. Their trees take about 200 bytes for each.
_MAX_ROUNDS = 16
_BATCH = 200
_SHORT = 200
_HOLE = "\0"
_CONSTANTS = ("False", "None", "True")
_KEYWORDS = "|".join(  # By first letter, which is quicker to rule out.
    f"{first}(?:{'|'.join(word[1:] for word in words)})"
    for first, words in groupby(sorted({*keyword.kwlist} - {*_CONSTANTS}), key=itemgetter(0))
)
_CONSTANT = f"(?:{'|'.join(_CONSTANTS)})"
# The first character of a word is taken and then looked at again, which lets the search skip ahead.
_FIRST = r'[A-Za-z_0-9"]'
_STARTS = rf"(?<!{NAME_CHARACTER}.)"
_ENDS = rf"[A-Za-z_0-9]*+(?!{NAME_CHARACTER})"
# A soft keyword is no name, nor is the end of `1.e5`.
_NO_NAME = rf"(?:{_KEYWORDS}|match|case|type|lazy)\b|{_CONSTANT}\.|(?<=\d\.)[eEjJ]"
_NAME = rf"{_STARTS}(?<=(?!{_NO_NAME})[A-Za-z_]){_ENDS}"
_ATTRIBUTES = rf"(?>(?:\.(?!(?:{_KEYWORDS}|{_CONSTANT})\b)[A-Za-z_]{_ENDS})*)"
_STRINGS = r'(?<=")\d++"(?>(?:\s*+"\d++")*)'
_INTEGER = rf"{_STARTS}(?<!\..)(?<![eE][-+].)(?:(?<=0)|(?<=[1-9])\d{{0,8}}+)(?!\.|{NAME_CHARACTER})"
_WORD = re.compile(rf"({_FIRST}(?:{_NAME}{_ATTRIBUTES}|{_STRINGS}|{_INTEGER}))")
_WORD_OF_A_CASE = re.compile(rf"({_FIRST}(?:(?<=(?!{_CONSTANT}\b).){_NAME}|{_STRINGS}))")
_PLAIN_CLAUSES = ("else", "try", "finally")

# In these lines a bracket need not hold an expression.
_KEPT_WHOLE = re.compile(r"(?:async )?(?:class|def|match|type)\b(?!\()|.*\bimport\b")
_PADDING = re.compile(r" (?:(?<=[(\[{ ] ) *| *(?=[)\]}]))")
_LAST_COMMA = re.compile(r",(?=[)\]}])(?:(?<=, \0,)|(?<=\0=\0,)|(?<=\0: \0,))")
_INSIDE = r"[^()\[\]{}]"
_AFTER_A_KEYWORD = "|".join(
    rf"(?<=\b{word} )" for word in ("and", "if", "in", "not", "or", "return")
)
# A call or a subscript with no brackets inside, an attribute, or else a display or a parenthesis.
_INNERMOST = re.compile(
    rf"(\0(?<![.\w]\0)(?<!\. \0)(?:\({_INSIDE}*+\)|\[{_INSIDE}*+\]|\.\0)"
    rf"|(?=[(\[{{])(?:(?<![\w\0)\]}}.])(?<![\w\0)\]}}.] )|{_AFTER_A_KEYWORD})"
    rf"(?:\[{_INSIDE}*+\]|\{{{_INSIDE}*+\}}|\((?={_INSIDE}*[ ,]){_INSIDE}*+\)))"
)


class Piece(Struct, eq=False, gc=False):
    """A tree, and what stands in each of its holes."""

    tree: Any
    fillers: "list[Filler]"


Filler: TypeAlias = int | Piece
"""An int is a position among the parts of the line."""


def shape_of(code: str, is_case: bool = False) -> tuple[str, list[str]]:
    """The code with a hole for each word, and its parts.

    A word is a dotted name, a constant, a small integer or a run of strings. The parts are the
    words, at the odd positions, and all between them.
    """
    if is_case:
        return _shape_of_a_case(code)
    parts = _WORD.split(code)
    return _HOLE.join(parts[::2]), parts


def _shape_of_a_case(code: str) -> tuple[str, list[str]]:
    """In a pattern, a plain name means something else than any other word."""
    parts = _WORD_OF_A_CASE.split(code)
    marked = parts.copy()
    marked[1::2] = [f'"{_HOLE}"' if word[0] == '"' else _HOLE for word in parts[1::2]]
    return f"match x:\n {''.join(marked)}", parts


def whole_statement(shape: str) -> str:
    """With what a header, a clause or a decorator needs around it."""
    keyword = first_word(shape)
    if shape[-1] == ":":
        shape += "\n case _: pass" if keyword == "match" and "\n" not in shape else " pass"
    if keyword == "elif":
        return shape.removeprefix("el")
    if keyword in _PLAIN_CLAUSES:
        return f"if x: pass\nelse{shape.removeprefix(keyword)}"
    if keyword == "except":
        return f"try: pass\n{shape}"
    return f"{shape}\ndef f(): pass" if shape[0] == "@" else shape


class _Cut(Struct, eq=False, gc=False):
    """A piece that is not parsed yet."""

    text: str
    fillers: "list[int | _Cut]"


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
            shape: _cut(whole_statement(shape), texts)
            for shape in dict.fromkeys(shapes)
            if shape not in self._pieces
        }
        self._parse(texts)
        for shape, cut in new.items():
            self._size += len(shape) // 8
            piece = self._assembled(cut, is_statement=True)
            if piece is None:  # Perhaps it was cut where it should not be.
                self._parse([statement := whole_statement(shape)])
                piece = self._assembled(_uncut(statement), is_statement=True)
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
    for _ in range(0 if _KEPT_WHOLE.match(shape) else _MAX_ROUNDS):
        text, old = cut.text, cut.fillers
        outer, found = (_remembered_matches if len(text) < _SHORT else _matches)(text)
        if not found:
            break
        cut, used = _Cut(outer, []), 0
        for inner, start, end in found:
            cut.fillers += old[used:start]
            cut.fillers.append(_Cut(inner, old[start:end]))
            texts.append(inner)
            used = end
        cut.fillers += old[used:]
    cut.text = _without_last_commas(cut.text)
    texts.append(cut.text)
    return cut


def _matches(text: str) -> tuple[str, list[tuple[str, int, int]]]:
    """The text with a hole for each innermost expression; and each, with its range of holes."""
    parts = _INNERMOST.split(text)
    matches, end = [], 0
    for position in range(1, len(parts), 2):
        start = end + parts[position - 1].count(_HOLE)
        end = start + parts[position].count(_HOLE)
        matches.append((_without_last_commas(parts[position]), start, end))
    return _HOLE.join(parts[::2]), matches


def _without_last_commas(text: str) -> str:
    return _LAST_COMMA.sub("", text) if "," in text else text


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
