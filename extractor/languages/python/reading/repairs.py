"""Rewrites of one line, for valid code that libcst rejects or cannot afford."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extractor.languages.python.reading.lines import Line

MAX_STATEMENT = 40_000
"""Characters of code, not counting strings. A longer statement loses its value, not its name."""

_STAND_INS = {
    "if": "if ...:",
    "elif": "elif ...:",
    "else": "else:",
    "for": "while ...:",
    "while": "while ...:",
    "with": "if ...:",
    "try": "try:",
    "except": "except ...:",
    "finally": "finally:",
}
_SOFT_STAND_INS = {"match": "match ...:", "case": "case _:"}


def repairs(line: Line) -> Iterator[str]:
    """Ever bolder rewrites, none of which changes a class."""
    code = line.code
    if line.keyword == "class":
        yield (code := _keywords_last(code))
    # `(x): int = 1` binds x, but does not annotate it.
    yield re.sub(r"^(\(+[\w. ]+\)+) *:[^=;]*", r"\1", code)


def stand_in(line: Line) -> str:
    """What takes the place of a lost line, so that its neighbours and its block still parse."""
    if line.code[0] == "@":
        return "@..."
    if line.block:
        return _STAND_INS.get(line.keyword) or _SOFT_STAND_INS.get(line.keyword, "if ...:")
    return f"{_STAND_INS.get(line.keyword, '')} pass".lstrip()


def shortened(line: Line) -> tuple[str, str]:
    """The line with its largest brackets emptied, or else with no value; and the code that went."""
    if header := re.match(r"(?:async\s+)?def\s+\w{1,999}", line.code):
        return f"{header[0]}(*_):{'' if line.block else ' pass'}", line.code
    open_brackets: list[list[str]] = [[]]
    dropped = []
    for piece in re.split(r"([][(){}])", line.code):
        if piece in ("(", "[", "{"):
            open_brackets.append([piece])
        elif piece in (")", "]", "}") and len(open_brackets) > 1:
            text = "".join(open_brackets.pop())
            if len(text) >= MAX_STATEMENT // 2:
                dropped.append(text)
                text = f"{text[0]}*...,"
            open_brackets[-1].append(text + piece)
        else:
            open_brackets[-1].append(piece)
    if len(open_brackets) == 1 and len(code := "".join(open_brackets[0])) <= MAX_STATEMENT:
        return code, " ".join(dropped)
    target = re.match(r"[\w.]{1,999}\s*(:[^=]{1,200})?=(?!=)", line.code)
    is_plain = target and line.keyword not in _STAND_INS and not line.block
    return f"{target[0]} ..." if target and is_plain else stand_in(line), line.code


def _keywords_last(code: str) -> str:
    """`class A(metaclass=M, *B)` as `class A(*B, metaclass=M)`."""
    depth = 0
    cuts: list[int] = []
    for mark in re.finditer(r"[][(){},]", code):
        depth += mark[0] in "([{"
        if depth == 1 and (mark[0] == "(" or (cuts and mark[0] in ",)")):
            cuts.append(mark.start())
        depth -= mark[0] in ")]}"
        if cuts and not depth:
            arguments = [code[a + 1 : b].strip() for a, b in pairwise(cuts)]
            arguments.sort(key=lambda text: re.match(r"\w+\s*=(?!=)|\*\*", text) is not None)
            return f"{code[: cuts[0]]}({', '.join(filter(None, arguments))}{code[cuts[-1] :]}"
    return code
