"""`Name = Struct.new(:field, keyword_init: true)`"""

from __future__ import annotations

from typing import TYPE_CHECKING

from extractor.languages.ruby.matchers.base import Matcher, Shape
from extractor.languages.ruby.syntax import as_call

if TYPE_CHECKING:
    from tree_sitter import Node


def _shape(node: Node) -> Shape:
    arguments = [argument for argument in as_call(node).arguments if argument.type != "pair"]
    names_the_class = bool(arguments) and arguments[0].type in ("string", "nil")
    return Shape(fields=arguments[1:] if names_the_class else arguments)


MATCHER = Matcher("struct-new", "struct", _shape, callee="Struct", method="new", base="Struct")
