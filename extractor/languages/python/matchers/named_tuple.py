"""`class Spot(NamedTuple)`, `NamedTuple("Spot", [...])` and `namedtuple("Spot", "x y")`."""

import keyword

from extractor.languages.python.matchers.base import (
    annotate,
    annotated,
    build_class,
    field_rows,
    named,
)
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.matching import Matcher, ShapeOf
from extractor.languages.python.semantics.objects import PyClass, Shape
from extractor.languages.python.semantics.scopes import Place
from extractor.languages.python.semantics.values import Arguments, Value, as_seq

_OPTIONS = ("typename", "field_names", "fields", "defaults", "rename", "module")


class NamedTuples(Matcher):
    makers = ("collections.namedtuple", ancestry.NAMED_TUPLE)

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        bases = named(place, ancestry.NAMED_TUPLE)
        cls = build_class(arguments.value(0, "typename"), "namedtuple-call", place, bases)
        by_keyword = arguments.keywords(*_OPTIONS)
        fields = list(field_rows(arguments.value(1, "field_names", "fields", default=by_keyword)))
        defaults = as_seq(arguments.value(None, "defaults")).items
        renames = arguments.value(None, "rename") is True
        for at, (name, more) in enumerate(fields):
            if renames and isinstance(name, str) and not _may_be_field(name, cls):
                name = f"_{at}"
            spare = at - len(fields) + len(defaults)
            annotate(cls, name, more[0] if more else None, defaults[spare] if spare >= 0 else None)
        return cls

    def shape(self, cls: PyClass, shape_of: ShapeOf) -> Shape | None:
        if ancestry.NAMED_TUPLE in ancestry.lineage(cls).markers:
            return Shape(
                "namedtuple", {slot.name: slot for slot, _ in annotated(cls)}, constructor="exact"
            )
        for parent in () if cls.decorations else ancestry.bases(cls):
            if not isinstance(parent, PyClass):
                # The table of the standard library does not have the order of their fields.
                if any("_asdict" in each.members for each in parent.mro):
                    return Shape("namedtuple")
            elif shape_of(parent).kind == "namedtuple":
                return shape_of(parent)._replace(constructor="none")
        return None


def _may_be_field(name: str, cls: PyClass) -> bool:
    is_free = name not in cls.body().annotations
    return is_free and name.isidentifier() and not keyword.iskeyword(name) and name[0] != "_"
