"""Get each line's tree, and confine what libcst rejects to that line."""

import re
from collections.abc import Iterator

from msgspec import Struct

from extractor.languages.python.ledger import UnreadStatement
from extractor.languages.python.reading.expressions import ParsedLine
from extractor.languages.python.reading.lines import Line, Source, conflict_error, syntax_error
from extractor.languages.python.reading.repairs import MAX_STATEMENT, repairs, shortened, stand_in
from extractor.languages.python.reading.shapes import Trees, shape_of
from extractor.languages.python.reading.sparing import Vocabulary
from extractor.languages.python.reading.suspicion import looks_wrong

_TREES = Trees()
_FLAT_IMPORT = re.compile(r"from[\w .]{1,999}\bimport\s*\(?[\w ,]*\)?")
_DECLARES = re.compile(r"\b(?:class|import)\b")


class _Placed(Struct, gc=False):
    line: Line
    is_case: bool
    in_function: bool


def parse(
    source: Source, vocabulary: Vocabulary
) -> tuple[dict[Line, ParsedLine], list[UnreadStatement]]:
    placed = list(_placed(source.lines, is_case=False, in_function=False))
    long = [each.line for each in placed if len(each.line.code) > MAX_STATEMENT]
    unread = [loss for line in long if (loss := _shorten(line, vocabulary))]
    shapes = [shape_of(each.line, each.line.code, is_case=each.is_case) for each in placed]
    trees = _TREES.of([text for text, _ in shapes])
    parsed_lines = {}
    for each, (text, words) in zip(placed, shapes, strict=True):
        tree = trees[text]
        parsed = ParsedLine(tree, words, source.strings) if tree else _repaired(each, source)
        if parsed is None:
            unread.append(_loss(each, vocabulary))
            parsed = _parse_line(each, stand_in(each.line), source)
        if parsed is None:
            raise syntax_error("not valid Python", each.line.number)
        parsed_lines[each.line] = parsed
    return parsed_lines, unread


def _placed(lines: list[Line], *, is_case: bool, in_function: bool) -> Iterator[_Placed]:
    for line in lines:
        yield _Placed(line, is_case, in_function)
        if line.block:
            yield from _placed(
                line.block,
                is_case=line.keyword == "match" and not is_case,
                in_function=in_function or line.keyword == "def",
            )


def _shorten(line: Line, vocabulary: Vocabulary) -> UnreadStatement | None:
    """libcst's parser recurses on chains, and kills the process when the stack is full."""
    if _FLAT_IMPORT.fullmatch(line.code):
        return None
    line.code, dropped = shortened(line)
    if vocabulary.makes_class(dropped) or _DECLARES.search(dropped):
        reason = "a statement that may make a class is too long to read; split it"
        return UnreadStatement(line.number, reason, may_hide_class=True)
    if line.keyword == "def" or ";" in dropped:
        return UnreadStatement(line.number, "this line is too long to read whole; split it", False)
    return None


def _parse_line(placed: _Placed, code: str, source: Source) -> ParsedLine | None:
    text, words = shape_of(placed.line, code, is_case=placed.is_case)
    tree = _TREES.of([text])[text]
    return ParsedLine(tree, words, source.strings) if tree else None


def _repaired(placed: _Placed, source: Source) -> ParsedLine | None:
    attempts = (_parse_line(placed, code, source) for code in repairs(placed.line))
    return next(filter(None, attempts), None)


def _loss(placed: _Placed, vocabulary: Vocabulary) -> UnreadStatement:
    """Raises UnreadableError if the fault seems to be the line's, not libcst's."""
    line, code = placed.line, placed.line.code
    if looks_wrong(code, line.keyword) or line.keyword in ("def", "class", "import", "from"):
        if code.startswith("<<<<<<<"):
            raise conflict_error(line.number)
        is_old = re.match(r"(print|exec)\s", code)
        raise syntax_error("Python 2 is not read" if is_old else "not valid Python", line.number)
    binds_a_call = not placed.in_function and re.search(r"[\w\])]\s*\(", code.partition("=")[2])
    may_hide_class = bool(binds_a_call or _DECLARES.search(code) or vocabulary.makes_class(code))
    return UnreadStatement(
        line.number, "the parser rejects this statement; rewrite it", may_hide_class
    )
