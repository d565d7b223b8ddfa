"""`@attrs.define` and its older spellings, and `attrs.make_class(...)`."""

from extractor.languages.python.ledger import Call, Function
from extractor.languages.python.matchers.base import (
    CLASS_VAR,
    annotate,
    annotated,
    build_class,
    default_of,
    field_rows,
    inherited_shape,
    record_shape,
    specifier,
    with_field_options,
)
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.factories import callees_of
from extractor.languages.python.semantics.matching import Matcher, ShapeOf
from extractor.languages.python.semantics.methods import defined_in
from extractor.languages.python.semantics.objects import (
    FieldSpec,
    PyClass,
    PyFunction,
    Shape,
    name_of,
)
from extractor.languages.python.semantics.scopes import Place
from extractor.languages.python.semantics.values import Arguments, Map, Partial, Seq, Value, ready

_MODERN = ("define", "mutable", "frozen")
_CLASSIC = ("attr.s", "attr.attrs", "attr.attributes", "attr.dataclass", "attr._make.attrs")
_FIELD_MAKERS = ("attr.ib", "attr.attr", "attr.attrib", "attr.field", "attrs.field")
_MAX_HELPERS = 3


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
        cls = build_class(arguments.value(0, "name"), "make-class-call", place, bases, namespace)
        for name, more in field_rows(arguments.value(1, "attrs")):
            annotate(cls, name, None, *more[:1])
        cls.decorations[Attrs] = Partial(callee, arguments)
        return cls

    def shape(self, cls: PyClass, shape_of: ShapeOf) -> Shape | None:
        if not (mark := cls.decorations.get(Attrs)):
            return inherited_shape(cls, shape_of, Attrs)
        word = name_of(mark.callee).rpartition(".")[2]
        by_mro = mark.arguments.value(None, "collect_by_mro", default=word in _MODERN) is True
        slots = _inherited_slots(cls, shape_of, by_mro=by_mro)
        keyword_only = mark.arguments.value(None, "kw_only") is True
        own = {
            name: with_field_options(_as_parameter(field), keyword_only=keyword_only)
            for name, field in _own_slots(cls, word, mark.arguments).items()
        }
        slots = {name: slot for name, slot in slots.items() if name not in own} | own
        defaults = {
            "frozen": word == "frozen",
            "slots": word in _MODERN,
            "order": word in ("s", "attrs", "attributes", "dataclass")
            and mark.arguments.value(None, "eq", "cmp") is not False,
        }
        shape = record_shape("dataclass", slots, Attrs, mark.arguments.named, **defaults)
        has_helpers = any(
            _is_specified(cls, name) and not specifier(cls, name)
            for name in own
            if cls.body().at(name)
        )
        is_unsure = has_helpers or {"these", "field_transformer"} & mark.arguments.named.keys()
        return (
            shape._replace(constructor="lenient")
            if is_unsure and shape.constructor == "exact"
            else shape
        )


def _as_parameter(field: FieldSpec) -> FieldSpec:
    """attrs drops leading underscores, and takes a default from `@name.default`."""
    default = field.default
    for function in defined_in(field.owner.body()):
        if (
            isinstance(function.node, Function)
            and f"{field.name}.default" in function.node.decorators
        ):
            default = f"self.{function.node.name}()"
    return field._replace(alias=field.name.lstrip("_"), default=default)


def _inherited_slots(cls: PyClass, shape_of: ShapeOf, *, by_mro: bool) -> dict[str, FieldSpec]:
    """`define` puts the farthest ancestor's first, and `attr.s` all that the nearest has."""
    ancestors = [each for each in ancestry.mro(cls)[1:] if isinstance(each, PyClass)]
    slots: dict[str, FieldSpec] = {}
    for ancestor in reversed(ancestors) if by_mro else ancestors:
        if (shape := shape_of(ancestor)).family is Attrs:
            for name, slot in shape.slots.items():
                if not by_mro:
                    slots.setdefault(name, slot)
                elif slot.owner is ancestor:
                    slots.pop(name, None)
                    slots[name] = slot
    return slots


def _own_slots(cls: PyClass, word: str, options: Arguments) -> dict[str, FieldSpec]:
    if (these := options.value(None, "these", default=None)) is not None:
        return {
            name: FieldSpec(name, cls) for name, _ in field_rows(these) if isinstance(name, str)
        }
    typed = {slot.name: slot for slot, outermost in annotated(cls) if outermost != CLASS_VAR}
    specified = [name for name in cls.body().current if _is_specified(cls, name)]
    by_annotation = word in ("dataclass", "make_class") or (
        word in _MODERN and all(name in typed for name in specified)
    )
    if options.value(None, "auto_attribs", default=by_annotation) is True:
        return typed
    return {
        name: typed.get(name) or FieldSpec(name, cls, None, default_of(cls, name))
        for name in specified
    }


def _is_specified(cls: PyClass, name: str) -> bool:
    binding = cls.body().at(name)[0]
    expr = binding.value.expr
    return isinstance(expr, Call) and bool(
        specifier(cls, name) or _makes_field(binding.place.evaluate(expr.callee), _MAX_HELPERS)
    )


def _makes_field(callee: Value, depth: int) -> bool:
    """`attr.ib`, a partial of it, or a helper that calls it."""
    if isinstance(callee, Partial):
        return _makes_field(callee.callee, depth)
    if not isinstance(callee, PyFunction) or not depth:
        return name_of(callee) in _FIELD_MAKERS
    node, around = callee.node, callee.place.scope.end()
    if not isinstance(node, Function):
        return isinstance(node.body, Call) and _makes_field(
            around.evaluate(node.body.callee), depth - 1
        )
    return not callee.declares and any(_makes_field(each, depth - 1) for each in callees_of(callee))
