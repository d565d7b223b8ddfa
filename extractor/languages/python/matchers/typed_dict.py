"""`class Address(TypedDict)` and `TypedDict("Address", {...})`."""

from extractor.languages.python.matchers.base import (
    Matcher,
    ShapeOf,
    annotate,
    annotated,
    build_class,
    field_rows,
    named,
)
from extractor.languages.python.resolving import ancestry
from extractor.languages.python.resolving.objects import FieldSpec, PyClass, Shape
from extractor.languages.python.resolving.scopes import Place
from extractor.languages.python.resolving.values import Arguments, Value

_OPTIONS = ("total", "closed", "extra_items")


class TypedDicts(Matcher):
    makers = (ancestry.TYPED_DICT,)

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        cls = build_class(
            arguments.value(0), "typeddict-call", place, named(place, ancestry.TYPED_DICT)
        )
        by_keyword = arguments.keywords(*_OPTIONS)
        for name, more in field_rows(arguments.value(1, default=by_keyword)):
            annotate(cls, name, more[0] if more else None)
        return cls

    def shape(self, cls: PyClass, shape_of: ShapeOf) -> Shape | None:
        if ancestry.TYPED_DICT not in ancestry.lineage(cls).markers:
            return None
        slots: dict[str, FieldSpec] = {}
        for parent in ancestry.bases(cls):
            if isinstance(parent, PyClass):
                slots |= shape_of(parent).slots
        return Shape("typeddict", slots | {slot.name: slot for slot, _ in annotated(cls)})
