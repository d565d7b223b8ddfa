"""Hand lines to libcst, and confine what it rejects to one statement."""

import re
from collections.abc import Iterator

import libcst as cst

from extractor.languages.base import UnreadableError
from extractor.languages.python.ledger import Loss
from extractor.languages.python.reading.lines import (
    Line,
    Source,
    conflict_error,
    in_order,
    statements,
    syntax_error,
)
from extractor.languages.python.reading.repairs import MAX_STATEMENT, repairs, shortened, stand_in
from extractor.languages.python.reading.sparing import Vocabulary
from extractor.languages.python.reading.strings import is_formatted, restore
from extractor.languages.python.reading.suspicion import looks_wrong

MAX_ELIFS = 10_000
_PRECEDED_BY = {"elif": "if x", "else": "if x", "except": "try", "finally": "try"}


def parse(source: Source, vocabulary: Vocabulary) -> tuple[cst.Module, list[Loss]]:
    """The tree of `source.lines`, which are changed to what was parsed."""
    losses = _keep_within_limits(source, vocabulary)
    if module := _parsed(_text(source)):
        return module, losses
    for line, parent, in_function in _placed(source.lines, None, False):
        if loss := _mend(line, parent, in_function, source.strings, vocabulary):
            losses.append(loss)
    if module := _parsed(_text(source)):
        return module, losses
    raise syntax_error("a clause or decorator is out of place", _first_bad_statement(source))


def _keep_within_limits(source: Source, vocabulary: Vocabulary) -> list[Loss]:
    """libcst's parser recurses on chains, and kills the process when the stack is full."""
    losses, elifs = [], 0
    for number, string in enumerate(source.strings):
        if len(string) > MAX_STATEMENT and is_formatted(string):
            source.strings[number] = 'f"{...}"'
    for line in in_order(source.lines):
        elifs += line.keyword == "elif"
        if elifs > MAX_ELIFS:
            reason = f"more than the limit of {MAX_ELIFS} `elif`s; split or exclude it"
            raise UnreadableError(reason, line.number)
        if len(line.code) > MAX_STATEMENT:
            if vocabulary.makes_class(line.code) or line.keyword in ("class", "import", "from"):
                reason = "a statement that may make a class is too long to read; split it"
                losses.append(Loss(line.number, reason, may_hide_class=True))
            line.code = shortened(line)
    return losses


def _text(source: Source) -> str:
    pieces: list[str] = []

    def add(lines: list[Line], margin: str) -> None:
        for line in lines:
            pieces.append(margin + line.code)
            if line.block:
                add(line.block, margin + " ")

    add(source.lines, "")
    return restore("\n".join(pieces) + "\n", source.strings)


def _parsed(text: str) -> cst.Module | None:
    try:
        return cst.parse_module(text)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in its Rust core is no Exception.
        return None


def _placed(
    lines: list[Line], parent: Line | None, in_function: bool
) -> Iterator[tuple[Line, Line | None, bool]]:
    for line in lines:
        yield line, parent, in_function
        yield from _placed(line.block, line, in_function or line.keyword == "def")


def _mend(
    line: Line, parent: Line | None, in_function: bool, strings: list[str], vocabulary: Vocabulary
) -> Loss | None:
    """Make one line acceptable to libcst, at a loss if need be."""
    written = line.code
    for code in (written, *repairs(line, strings)):
        if _parsed(restore(_by_itself(line, code, parent), strings)):
            line.code = code
            return None
    if looks_wrong(written, line.keyword) or line.keyword in ("def", "class", "import", "from"):
        if written.startswith("<<<<<<<"):
            raise conflict_error(line.number)
        is_old = re.match(r"(print|exec)\s", written)
        raise syntax_error("Python 2 is not read" if is_old else "not valid Python", line.number)
    line.code = stand_in(line)
    binds_a_call = not in_function and re.search(r"=.*\w\s*\(|\bimport\b", written) is not None
    may_hide_class = binds_a_call or vocabulary.makes_class(written)
    return Loss(line.number, "the parser rejects this statement; rewrite it", may_hide_class)


def _by_itself(line: Line, code: str, parent: Line | None) -> str:
    """The line with the least around it that makes a whole module."""
    if line.block:
        code += "\n case _: pass" if line.keyword == "match" else " pass"
    if parent and parent.keyword == "match":
        code = f"match x:\n {code}"
    elif opener := _PRECEDED_BY.get(line.keyword):
        code = f"{opener}: pass\n{code}"
    elif line.keyword == "try":
        code += "\nfinally: pass"
    elif code[0] == "@":
        code += "\ndef f(): pass"
    return code + "\n"


def _first_bad_statement(source: Source) -> int:
    """The line of the first top-level statement that does not parse."""
    for statement in statements(source.lines):
        if not _parsed(_text(Source(statement, source.strings))):
            return statement[0].number
    return 1
