"""`class Name < Base`"""

from __future__ import annotations

from typing import TYPE_CHECKING

from extractor.languages.ruby.matchers.base import Matcher, Shape
from extractor.languages.ruby.syntax import parts

if TYPE_CHECKING:
    from tree_sitter import Node


def _shape(node: Node) -> Shape:
    return Shape(base=next(iter(parts(node.child_by_field_name("superclass"))), None))


MATCHER = Matcher("class-statement", "class", _shape, keyword="class")
