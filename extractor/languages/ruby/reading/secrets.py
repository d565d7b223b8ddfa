"""Hide the secrets in a file's text, before anything is read from it. Lines keep their numbers."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from extractor.languages.ruby.ledger import Loss
from extractor.languages.ruby.reading.parsing import parse
from extractor.languages.ruby.syntax import parts, text
from extractor.languages.secrets import MAY_NAME_A_SECRET, is_secret, without_passwords
from extractor.model.secrets import HIDDEN, Secret

_NAMED_BY = {
    "assignment": "left",
    "operator_assignment": "left",
    "pair": "key",
    "optional_parameter": "name",
    "keyword_parameter": "name",
}
_HANDS_ON = ("array", "parenthesized_statements", "conditional", "chained_string", "block_body")
_LAST_WORD = re.compile(r"""(\w[\w-]*)\W*\Z""")


def parse_without_secrets(lines: list[str], found: list[Secret]) -> tuple[Node, list[Loss]]:
    """`lines` are changed too. What was hidden is added to `found`."""
    for row, line in enumerate(lines):
        passwords: list[str] = []
        lines[row] = without_passwords(line, passwords)
        found += [Secret(row + 1, "", each) for each in passwords]
    root, losses = parse(lines)
    if not any(map(MAY_NAME_A_SECRET.search, lines)):
        return root, losses
    count = len(found)
    for literal in _literals_from_the_end(root):
        value = "".join(text(part) for part in literal.named_children)
        if name := next((each for each in _names_of(literal) if is_secret(value, each)), None):
            found.append(Secret(literal.start_point[0] + 1, name, value))
            _blank(lines, literal.named_children[0], literal.named_children[-1])
    return parse(lines) if len(found) > count else (root, losses)


def _literals_from_the_end(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in ("string", "bare_string"):
            yield node
        else:
            pending += node.named_children


def _names_of(node: Node) -> Iterator[str]:
    """What the text is given to, compared with, or the default of."""
    while parent := node.parent:
        siblings = parts(parent)
        operator = text(parent.child_by_field_name("operator"))
        if field := _NAMED_BY.get(parent.type):
            holder = parent.child_by_field_name(field)
            if holder != node:
                yield _last_word(holder)
            if holder == node or _last_word(holder) != "default" or not parent.parent:
                return
            yield _last_word(parts(parent.parent)[0])
        elif operator in ("==", "!="):
            yield from (_last_word(each) for each in siblings if each != node)
            return
        elif parent.type == "argument_list":
            method = _last_word(parent.parent and parent.parent.child_by_field_name("method"))
            if siblings[0] != node and method in ("fetch", "set", "store"):
                yield _last_word(siblings[0])
            elif not re.search("decode|hex", method):
                return
        elif parent.type == "block" and parent.parent:  # `ENV.fetch("TOKEN") { "oboe" }`
            yield _last_word(parent.parent.child_by_field_name("arguments"))
        elif parent.type not in (*_HANDS_ON, "string_array", "binary", "call"):
            return
        node = parent


def _last_word(node: Node | None) -> str:
    found = _LAST_WORD.search(text(node)[-80:])
    return found[1] if found else ""


def _blank(lines: list[str], first: Node, last: Node) -> None:
    (top, start), (bottom, end) = first.start_point, last.end_point
    before, after = lines[top].encode()[:start].decode(), lines[bottom].encode()[end:].decode()
    lines[top : bottom + 1] = (before + HIDDEN + "\n" * (bottom - top) + after).split("\n")
