"""`class Address(TypedDict)` and `TypedDict("Address", {...})`."""

import re

from extractor.languages.python.matchers.base import (
    annotate,
    annotated,
    build_class,
    field_rows,
    named,
)
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.matching import Matcher, ShapeOf
from extractor.languages.python.semantics.objects import FieldSpec, PyClass, Shape
from extractor.languages.python.semantics.scopes import Place
from extractor.languages.python.semantics.values import Arguments, Value

_OPTIONS = ("total", "closed", "extra_items")
_QUALIFIER = re.compile(r"(?:[\w.]*(?:Annotated|ReadOnly)\[)*(?:\w+\.)?(Not)?Required\[")


class TypedDicts(Matcher):
    makers = (ancestry.TYPED_DICT,)

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        cls = build_class(
            arguments.value(0), "typeddict-call", place, named(place, ancestry.TYPED_DICT)
        )
        cls.keywords = {key: arguments.named[key] for key in _OPTIONS if key in arguments.named}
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
        is_total = "total" not in cls.keywords or cls.keywords["total"].get() is not False
        for field, _ in annotated(cls):
            marked = _QUALIFIER.match(field.type or "")
            required = not marked[1] if marked else is_total
            slots[field.name] = field._replace(required=required, keyword_only=True, default=None)
        return Shape("typeddict", slots, constructor="lenient")  # It takes what `dict` takes.
