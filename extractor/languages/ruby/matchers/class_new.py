"""`Name = Class.new(Base)`"""

from __future__ import annotations

from typing import TYPE_CHECKING

from extractor.languages.ruby.matchers.base import Matcher, Shape
from extractor.languages.ruby.syntax import as_call

if TYPE_CHECKING:
    from tree_sitter import Node


def _shape(node: Node) -> Shape:
    return Shape(
        base=next((a for a in as_call(node).arguments if a.type != "block_argument"), None)
    )


MATCHER = Matcher("class-new", "class", _shape, callee="Class", method="new")
