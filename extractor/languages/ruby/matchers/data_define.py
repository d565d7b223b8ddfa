"""`Name = Data.define(:field)`"""

from __future__ import annotations

from typing import TYPE_CHECKING

from extractor.languages.ruby.matchers.base import Matcher, Shape
from extractor.languages.ruby.syntax import as_call

if TYPE_CHECKING:
    from tree_sitter import Node


def _shape(node: Node) -> Shape:
    return Shape(fields=as_call(node).arguments)


MATCHER = Matcher("data-define", "data", _shape, callee="Data", method="define", base="Data")
