"""`class Finder(Protocol)`. A subclass is a protocol only if it says so again."""

from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.matching import Matcher, ShapeOf
from extractor.languages.python.semantics.objects import PyClass, Shape, name_of


class Protocols(Matcher):
    def shape(self, cls: PyClass, shape_of: ShapeOf) -> Shape | None:
        is_protocol = ancestry.PROTOCOL in map(name_of, ancestry.bases(cls))
        return Shape("protocol") if is_protocol and not cls.decorations else None
