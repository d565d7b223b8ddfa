"""Small questions about tree-sitter nodes. Importing this does not load the parser."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

_EXCERPT_LENGTH = 80
_QUOTED = ("string", "delimited_symbol", "bare_symbol", "bare_string")
_LISTS = ("array", "symbol_array", "string_array", "splat_argument")
_ASIDES = ("comment", "heredoc_body")


class Call(NamedTuple):
    node: Node
    receiver: Node | None
    name: str
    arguments: list[Node]
    block: Node | None


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def excerpt(node: Node | None) -> str:
    """The text on one short line, without comments, so that editing one changes no page."""
    words = flattened(node, _EXCERPT_LENGTH + 1)
    return words if len(words) <= _EXCERPT_LENGTH else f"{words[: _EXCERPT_LENGTH - 3]}..."


def flattened(node: Node | None, enough: int = 2000) -> str:
    """The tokens of a node, with one space wherever the source has any. Blocks are elided."""
    result, end, pending = "", None, [node] if node else []
    while pending and len(result) < enough:
        token = pending.pop()
        is_block = token.type in ("block", "do_block")
        if token.child_count and token.type not in _QUOTED and not is_block:
            pending += reversed(token.children)
        elif token.type not in _ASIDES:
            gap = " " if end is not None and token.start_byte > end else ""
            result += gap + ("{ ... }" if is_block else " ".join(text(token).split()))
            end = token.end_byte
    return result


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type not in _ASIDES] if node else []


def as_call(node: Node) -> Call:
    """`node` is a call, or an identifier that stands for one without arguments."""
    if node.type == "identifier":
        return Call(node, None, text(node), [], None)
    field = node.child_by_field_name
    arguments = parts(field("arguments"))
    return Call(node, field("receiver"), text(field("method")), arguments, field("block"))


def unwrapped(node: Node) -> Node:
    """What is left without parentheses and `.freeze`, which change no class."""
    while True:
        if node.type == "parenthesized_statements" and len(inner := parts(node)) == 1:
            node = inner[0]
        elif node.type == "call" and (call := as_call(node)).name == "freeze" and call.receiver:
            node = call.receiver
        else:
            return node


def constant_path(node: Node | None) -> str | None:
    """`A`, `A::B`, `::A` or `self::A`; None for any other expression."""
    steps = []
    while node is not None and node.type == "scope_resolution":
        steps.append(text(node.child_by_field_name("name")))
        node = node.child_by_field_name("scope")
    if node is None:
        return "::".join(["", *reversed(steps)]) if steps else None
    if node.type == "constant" or (steps and node.type == "self"):
        return "::".join([text(node), *reversed(steps)])
    return None


def literal(node: Node) -> str | None:
    """The value of a symbol, or of a string without interpolation."""
    if node.type == "simple_symbol":
        return text(node)[1:]
    if node.type in _QUOTED and [part.type for part in node.named_children] == ["string_content"]:
        return text(node.named_children[0])
    return None


def literals(nodes: Iterable[Node]) -> tuple[list[str], list[Node]]:
    """The names among arguments, through arrays and splats, and the arguments that are none."""
    names, others, pending = [], [], list(nodes)[::-1]
    while pending:
        node = pending.pop()
        if node.type in _LISTS:
            pending += reversed(parts(node))
        elif (name := literal(node)) is not None:
            names.append(name)
        else:
            others.append(node)
    return names, others
