"""`@attrs.define` and its older spellings, and `attrs.make_class(...)`."""

from extractor.languages.python.matchers.base import (
    CLASS_VAR,
    Matcher,
    ShapeOf,
    annotate,
    annotated,
    built,
    default_of,
    flags_in,
    inherited_slots,
    plain_heir,
    rows,
    specifier,
)
from extractor.languages.python.resolving.objects import PyClass, Shape, Slot, name_of
from extractor.languages.python.resolving.scopes import Place
from extractor.languages.python.resolving.values import Arguments, Map, Partial, Seq, Value, ready

_MODERN = ("define", "mutable", "frozen")
_CLASSIC = ("attr.s", "attr.attrs", "attr.attributes", "attr.dataclass", "attr._make.attrs")


class Attrs(Matcher):
    makers = ("attrs.make_class", "attr.make_class", "attr._make.make_class")
    decorators = (
        *(f"{module}.{name}" for module in ("attrs", "attr", "attr._next_gen") for name in _MODERN),
        *_CLASSIC,
    )
    form = "attrs-decorator"

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        bases = arguments.get(2, "bases") or ready(Seq((), open=arguments.open))
        namespace = arguments.value(3, "class_body", default=None) or Map({})
        cls = built(arguments.value(0, "name"), "make-class-call", place, bases, namespace)
        for name, more in rows(arguments.value(1, "attrs")):
            annotate(cls, name, None, *more[:1])
        cls.marks[Attrs] = Partial(callee, arguments)
        return cls

    def shape(self, cls: PyClass, shape_of: ShapeOf) -> Shape | None:
        if not (mark := cls.marks.get(Attrs)):
            return plain_heir(cls, shape_of, Attrs)
        slots = inherited_slots(cls, shape_of, Attrs)
        word = name_of(mark.callee).rpartition(".")[2]
        own = _own_slots(cls, word, mark.arguments)
        slots = {name: slot for name, slot in slots.items() if name not in own} | own
        flags = flags_in(mark.arguments.named, frozen=word == "frozen", slots=word in _MODERN)
        return Shape("dataclass", slots, flags, Attrs)


def _own_slots(cls: PyClass, word: str, options: Arguments) -> dict[str, Slot]:
    if (these := options.value(None, "these", default=None)) is not None:
        return {name: Slot(name, cls) for name, _ in rows(these) if isinstance(name, str)}
    typed = {slot.name: slot for slot, outermost in annotated(cls) if outermost != CLASS_VAR}
    specified = [name for name in cls.body().current if specifier(cls, name)]
    by_annotation = word in ("dataclass", "make_class") or (
        word in _MODERN and all(name in typed for name in specified)
    )
    if options.value(None, "auto_attribs", default=by_annotation) is True:
        return typed
    return {
        name: typed.get(name) or Slot(name, cls, None, default_of(cls, name)) for name in specified
    }
