"""Parse a file, giving up only the statements that the parser cannot read.

tree-sitter's own recovery may turn a whole file into one error for the sake of one line. So a
file with an error is cut into statements by its layout, and each is parsed alone. One that fails
is searched in the same way, and the smallest that still fails is blanked. Lines keep their numbers.
"""

import re
from collections.abc import Iterator
from functools import cache

import tree_sitter_ruby
from tree_sitter import Language, Node, Parser

from extractor.languages.base import UnreadableError
from extractor.languages.ruby.ledger import Loss
from extractor.languages.secrets import MAY_NAME_A_SECRET

_MAX_REPARSED_LINES = 1_000_000
_MAX_SEARCH_DEPTH = 50
_MAX_SEARCHED_LINE = 2000
_LITERALS = ("string", "heredoc_body", "comment", "regex", "uninterpreted")
_HEAD = r"\bdef\s+(?:\w+\.)?[^\s(;]+(?:\s*\((?:[^()]|\([^()]*\))*\)\s*|\s+)=(?=\s|$)"
_ENDLESS_HEAD = re.compile(rf"\s*(?:\w+\s+)?{_HEAD}")
_ENDLESS_WITHIN_LINE = re.compile(
    rf"""({_HEAD})(?:"[^"]*"|'[^']*'|[^;"'])*?(?=;|\send\s*$|\s}}\s*$|$)"""
)
_OPENS = re.compile(
    r"\s*(?:(?:\w+\s+)?def|class|module|if|unless|case|begin|while|until|for)\b(?!.*\bend\s*$)"
    r"|[^#]*\bdo\s*(?:\|[^|]*\|\s*)?$"
)
_ENDS = re.compile(r"\s*end\b")
_CONTINUES = re.compile(r"\s*(?:(?:end|else|elsif|when|in|rescue|ensure)\b|[})\]]|&?\.)")
_MAY_DECLARE = re.compile(
    r"^[^#\n]*?(?:(?<![.\w])(?:class|module)\s+(?:::)?[^\W\d_a-z]"
    r"|\b(?:Class|Module|Struct|Data)\.(?:new|define)\b)|^<{7} ",
    re.MULTILINE,
)


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_ruby.language()))


def _parse(lines: list[str]) -> Node:
    return _parser().parse("\n".join([*lines, ""]).encode()).root_node


def parse(lines: list[str]) -> tuple[Node, list[Loss]]:
    """A tree without errors, and what was given up to get it."""
    root = _parse(lines)
    if not root.has_error:
        return root, []
    repair = _Repair(lines, root)
    for step in (repair.drop_endless_bodies, repair.drop_statements):
        step()
        if not (root := _parse(repair.lines)).has_error:
            return root, repair.losses
    raise UnreadableError("cannot be parsed as Ruby; check it with `ruby -c`")


class _Repair:
    def __init__(self, lines: list[str], root: Node) -> None:
        self.lines = list(lines)
        self.losses: list[Loss] = []
        self._original = lines
        self._budget = _MAX_REPARSED_LINES
        self._quoted = set(_rows_within_literals(root))

    def drop_endless_bodies(self) -> None:
        """Most valid code that fails is like `def a = raise Foo, "x"`. The method can be kept."""
        for row, line in enumerate(self.lines):
            if not self._is_code(row) or len(line) > _MAX_SEARCHED_LINE:
                continue
            if head := _ENDLESS_HEAD.match(line):
                end = self._end_by_indent(row, len(self.lines))
                if self._fails(row, end) and not _parse([f"{head[0]} nil"]).has_error:
                    self._blank(row, end)
                    self.lines[row] = f"{head[0]} nil"
                continue
            for found in _ENDLESS_WITHIN_LINE.finditer(line):
                if _parse([found[0]]).has_error:
                    self.lines[row] = self.lines[row].replace(found[0], f"{found[1]} nil", 1)
                    self.losses.append(Loss(row + 1, _complaint(found[0]), "lost-statement"))

    def drop_statements(self) -> None:
        self._search(0, len(self.lines), 0)

    def _search(self, start: int, stop: int, depth: int) -> None:
        for row, end in self._statements(start, stop):
            if not self._fails(row, end):
                continue
            if end - row > 1 and depth < _MAX_SEARCH_DEPTH and self._opens(row):
                closed = bool(_ENDS.match(self.lines[end - 1]))
                self._search(row + 1, end - closed, depth + 1)
                if not self._fails(row, end):
                    continue
            self._blank(row, end)

    def _statements(self, row: int, stop: int) -> Iterator[tuple[int, int]]:
        while row < stop:
            end = row + 1
            if self._is_code(row) and not self._is_clause(row):
                end = self._end_by_keyword(row, stop) or self._end_by_indent(row, stop)
                yield row, end
            row = end

    def _is_code(self, row: int) -> bool:
        line = self.lines[row].lstrip()
        return bool(line) and not line.startswith("#") and row not in self._quoted

    def _is_clause(self, row: int) -> bool:
        """`else` and the like belong to the statement that is being searched."""
        return bool(re.match(r"\s*(?:else|elsif|when|in|rescue|ensure)\b", self.lines[row]))

    def _indent(self, row: int) -> int:
        line = self.lines[row].expandtabs()
        return len(line) - len(line.lstrip())

    def _opens(self, row: int) -> bool:
        line = self.lines[row][:_MAX_SEARCHED_LINE]
        return bool(_OPENS.match(line)) and not _ENDLESS_HEAD.match(line)

    def _end_by_keyword(self, start: int, stop: int) -> int | None:
        """The row after the `end` that lines up with an opening keyword."""
        if not self._opens(start):
            return None
        indent, depth = self._indent(start), 0
        for row in range(start, stop):
            self._spend(1)
            if self._is_code(row) and self._indent(row) == indent:
                depth += self._opens(row) - bool(_ENDS.match(self.lines[row]))
                if not depth:
                    return row + 1
        return None

    def _end_by_indent(self, start: int, stop: int) -> int:
        indent, end = self._indent(start), start + 1
        for row in range(end, stop):
            if self._is_code(row):
                step = self._indent(row) - indent
                if step < 0 or (step == 0 and not _CONTINUES.match(self.lines[row])):
                    break
            if self._is_code(row) or row in self._quoted:
                end = row + 1
        return end

    def _fails(self, start: int, end: int) -> bool:
        self._spend(end - start + 10)
        return _parse(self.lines[start:end]).has_error

    def _spend(self, lines: int) -> None:
        self._budget -= lines
        if self._budget < 0:
            raise UnreadableError("has too many syntax errors; check it with `ruby -c`")

    def _blank(self, start: int, end: int) -> None:
        lost = "\n".join(self._original[start:end])
        self.lines[start:end] = [""] * (end - start)
        while self.losses and start < self.losses[-1].line <= end:
            self.losses.pop()
        what = _complaint(self._original[start])
        if _MAY_DECLARE.search(lost) and not _ENDLESS_HEAD.match(lost):
            reason = f"{what}, which may declare a class; check it with `ruby -c`"
            self.losses.append(Loss(start + 1, reason, "unreadable"))
        else:
            self.losses.append(Loss(start + 1, what, "lost-statement"))


def _complaint(line: str) -> str:
    if MAY_NAME_A_SECRET.search(line):  # There is no tree to tell which text is the secret.
        line = re.sub(r"""(["']|%[qQw]?[({[]).*""", "…", line)
    return f"cannot parse the statement `{' '.join(line.partition(' # ')[0].split())[:60]}`"


def _rows_within_literals(root: Node) -> Iterator[int]:
    """Rows that start inside a string or a block comment, where layout means nothing."""
    pending = [root]
    while pending:
        node = pending.pop()
        (first, column), (last, last_column) = node.start_point, node.end_point
        if node.type in _LITERALS and last > first:
            starts_row = node.type == "comment" and not column
            yield from range(first + (not starts_row), last + bool(last_column))
        elif last > first:
            pending += node.children
