"""What a matcher is: the shape of a declaration in the tree, and its meaning."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from extractor.model.cards import Kind

if TYPE_CHECKING:
    from tree_sitter import Node


@dataclass(frozen=True, slots=True)
class Shape:
    """The parts of a declaration besides its name and body."""

    base: Node | None = None
    fields: Sequence[Node] = ()


@dataclass(frozen=True, slots=True)
class Matcher:
    """Either a statement, which has a `keyword`, or a call of `callee.method`.

    A statement's body is a scope for constants; a call's block is not. A call declares nothing
    if `callee` turns out to be another class than Ruby's own.
    """

    form: str
    kind: Kind
    shape: Callable[[Node], Shape] = lambda node: Shape()
    keyword: str | None = None
    callee: str | None = None
    method: str | None = None
    base: str | None = None
    """The superclass that this form implies."""
