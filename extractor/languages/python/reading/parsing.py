"""Get each line's tree, and confine what libcst rejects to that line."""

import ast
import re
import warnings

from extractor.languages.python.ledger import UnreadStatement
from extractor.languages.python.reading.expressions import Mentions, ParsedLine
from extractor.languages.python.reading.lines import (
    Line,
    Source,
    conflict_error,
    syntax_error,
)
from extractor.languages.python.reading.repairs import MAX_STATEMENT, repairs, shortened, stand_in
from extractor.languages.python.reading.shapes import SHAPES, Piece, shape_of, whole_statement

_FLAT_IMPORT = re.compile(r"from[\w .]{1,999}\bimport\s*\(?[\w ,]*\)?")
_DECLARES = re.compile(r"\b(?:class|import)\b")
_CALLEE = re.compile(r"\b(\w++)\s*+\(")


def parse(source: Source) -> tuple[dict[Line, ParsedLine], Mentions]:
    lines, mentions = source.in_order, Mentions()
    cases = {case for line in lines if line.keyword == "match" for case in line.block}
    too_long = [line for line in lines if len(line.code) > MAX_STATEMENT]
    mentions.unread += filter(None, map(_shorten, too_long))
    shapes = [shape_of(line.code, line in cases) for line in lines]
    pieces = SHAPES.of([text for text, _ in shapes])
    parsed = {}
    for line, (text, parts) in zip(lines, shapes, strict=True):
        if (piece := pieces[text]) is None:
            piece, parts = _second_try(line, line in cases, mentions)
        strings = source.strings if '"' in line.code else ()
        parsed[line] = ParsedLine(line, piece.tree, piece.fillers, parts, strings, mentions)
    return parsed, mentions


def _shorten(line: Line) -> UnreadStatement | None:
    """libcst's parser recurses on chains, and kills the process when the stack is full."""
    if _FLAT_IMPORT.fullmatch(line.code):
        return None
    line.code, dropped = shortened(line)
    line.breaks = None
    may_declare, callees = bool(_DECLARES.search(dropped)), _callees(dropped)
    if may_declare or callees or line.keyword == "def" or ";" in dropped:
        reason = "this statement is too long to read whole; split it"
        return UnreadStatement(line.number, reason, may_declare, callees)
    return None


def _second_try(line: Line, is_case: bool, mentions: Mentions) -> tuple[Piece, list[str]]:
    """The tree and parts of a repair of the line, or else of a stand-in for it."""
    line.breaks = None
    attempts = [*repairs(line), None]
    for code in attempts:
        if code is None:
            mentions.unread.append(_rejected(line, is_case))
        text, parts = shape_of(code or stand_in(line), is_case)
        if piece := SHAPES.of([text])[text]:
            return piece, parts
    raise syntax_error("not valid Python", line.number)


def _rejected(line: Line, is_case: bool) -> UnreadStatement:
    """Raises UnreadableError if the fault is the line's, not libcst's."""
    code = line.code
    is_valid = _is_python(whole_statement(f"match x:\n {code}" if is_case else code))
    if not is_valid or line.keyword in ("def", "class", "import", "from"):
        if code.startswith("<<<<<<<"):
            raise conflict_error(line.number)
        is_old = re.match(r"(print|exec)\s", code)
        raise syntax_error("Python 2 is not read" if is_old else "not valid Python", line.number)
    binds_a_call = re.search(r"[\w\])]\s*\(", code.partition("=")[2])
    reason = "the parser rejects this statement; rewrite it"
    return UnreadStatement(
        line.number, reason, bool(binds_a_call or _DECLARES.search(code)), _callees(code)
    )


def _is_python(statement: str) -> bool:
    """By the oldest grammar that this runs on, so that every Python gives the same answer."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(statement, feature_version=(3, 11))
    except (SyntaxError, RecursionError, MemoryError):
        return False
    return True


def _callees(code: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_CALLEE.findall(code)))
