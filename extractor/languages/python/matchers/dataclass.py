"""`@dataclass`, `make_dataclass(...)`, and what `dataclass_transform` says acts like them."""

from collections.abc import Iterable, Mapping

from extractor.languages.python.ledger import Call, Expr, Function
from extractor.languages.python.matchers.base import (
    CLASS_VAR,
    annotate,
    annotated,
    build_class,
    default_of,
    field_option,
    field_rows,
    inherited_shape,
    record_shape,
    with_field_options,
)
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.matching import Matcher, ShapeOf
from extractor.languages.python.semantics.objects import (
    Class,
    FieldSpec,
    PyClass,
    PyFunction,
    Shape,
    name_of,
)
from extractor.languages.python.semantics.scopes import Place, value_of
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Arguments,
    Lazy,
    Map,
    Partial,
    Seq,
    Value,
    as_map,
    outcomes,
    ready,
)

_TRANSFORMING_BASES = ("msgspec.Struct", "sqlalchemy.orm.MappedAsDataclass")


class Dataclass(Matcher):
    makers = ("dataclasses.make_dataclass",)
    decorators = (
        "dataclasses.dataclass",
        "pydantic.dataclasses.dataclass",
        "pydantic.v1.dataclasses.dataclass",
    )
    form = "dataclass-decorator"

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        bases = arguments.get(None, "bases") or ready(Seq((), open=arguments.open))
        namespace = arguments.value(None, "namespace", default=None) or Map({})
        cls = build_class(
            arguments.value(0, "cls_name"), "make-dataclass-call", place, bases, namespace
        )
        for name, more in field_rows(arguments.value(1, "fields")):
            annotate(cls, name, *(more[:2] or (None,)))
        cls.decorations[Dataclass] = Partial(callee, arguments)
        return cls

    def decorates(self, callee: Value, name: str) -> bool:
        return name in self.decorators or _transform_of(callee) is not None

    def shape(self, cls: PyClass, shape_of: ShapeOf) -> Shape | None:
        if mark := cls.decorations.get(Dataclass):
            options = {**(_transform_of(mark.callee) or {}), **mark.arguments.named}
            if name_of(mark.callee) == "pydantic.dataclasses.dataclass":
                options = _pydantic_options(cls, options.get("config")) | options
        elif (defaults := _inherited_transform(cls)) is not None:
            options = {**defaults, **cls.keywords}
            if any(
                isinstance(p, PyClass) and "frozen" in shape_of(p).flags
                for p in ancestry.bases(cls)
            ):
                options.setdefault("frozen", ready(True))
        else:
            return inherited_shape(cls, shape_of, Dataclass)
        slots = _inherited_slots(cls, shape_of)
        keyword_only = "kw_only" in options and options["kw_only"].get() is True
        for field, outermost in annotated(cls):
            if outermost == "dataclasses.KW_ONLY":
                keyword_only = True
                continue
            field = with_field_options(field, keyword_only=keyword_only)
            # Where a subclass makes it a field again, it has kept its position.
            slots[field.name] = field._replace(
                real=outermost not in (CLASS_VAR, "dataclasses.InitVar"),
                in_constructor=field.in_constructor and outermost != CLASS_VAR,
                default=field.default or _inherited_default(cls, field.name),
            )
        shape = record_shape("dataclass", slots, Dataclass, options)
        is_standard = mark and name_of(mark.callee) in ("dataclasses.dataclass", *self.makers)
        # A library that acts like dataclasses has rules of its own, such as for defaults.
        return (
            shape
            if is_standard or shape.constructor == "none"
            else shape._replace(constructor="lenient")
        )


def _pydantic_options(cls: PyClass, given: Lazy | None) -> dict[str, Lazy]:
    """Its config may say `frozen` in place of the decorator."""
    declared = cls.body().at("__pydantic_config__")
    config = as_map(given.get() if given else value_of(declared) if declared else Map({}))
    frozen = config.entries.get("frozen") or ready(UNKNOWN if config.open else False)
    return {"frozen": frozen}


def _inherited_default(cls: PyClass, name: str) -> str | None:
    """A bare annotation takes the class attribute of a base as its default."""
    owner = None if cls.body().at(name) else ancestry.inherited(cls).get(name)
    if not isinstance(owner, PyClass) or field_option(owner, name, "default_factory", None):
        return None
    return default_of(owner, name)


def _inherited_slots(cls: PyClass, shape_of: ShapeOf) -> dict[str, FieldSpec]:
    """The farthest ancestor's first. A sole base that is a dataclass has gathered them already."""
    ancestors = [each for each in ancestry.mro(cls)[1:] if isinstance(each, PyClass)]
    first = shape_of(ancestors[0]) if ancestors else Shape()
    if len(ancestry.bases(cls)) == 1 and first.family is Dataclass and first.kind == "dataclass":
        return dict(first.slots)
    slots: dict[str, FieldSpec] = {}
    for ancestor in reversed(ancestors):
        if (shape := shape_of(ancestor)).family is Dataclass:
            slots |= shape.slots
    return slots


def _inherited_transform(cls: PyClass) -> Mapping[str, Lazy] | None:
    metaclass = ancestry.metaclass(cls)
    candidates: list[Class] = [
        *ancestry.mro(cls)[1:],
        *(ancestry.mro(metaclass) if metaclass else ()),
    ]
    for each in candidates:
        if isinstance(each, PyClass):
            decorators = each.statement.decorators if each.statement else ()
            if decorators and (found := _transform_in(decorators, each.place)) is not None:
                return found
        elif each.name in _TRANSFORMING_BASES:
            return {}
    return None


def _transform_of(function: Value) -> Mapping[str, Lazy] | None:
    """Any one overload may carry the mark."""
    if not isinstance(function, PyFunction) or not isinstance(function.node, Function):
        return None
    for _, choices in function.place.scope.history.get(function.node.name, ()):
        if choices and isinstance(step := choices[0].step, Function):
            found = _transform_in(step.decorators, choices[0].place)
            if found is not None:
                return found
    return None


def _transform_in(decorators: Iterable[Expr], place: Place) -> Mapping[str, Lazy] | None:
    """The default options, if one of the decorators is `dataclass_transform(...)`."""
    for each in decorators:
        if isinstance(each, Call):
            names = [name_of(value) for value in outcomes(place.evaluate(each.callee))]
            if any(
                name.endswith((".dataclass_transform", ".__dataclass_transform__"))
                for name in names
            ):
                given = {k.name.removesuffix("_default"): k.value for k in each.keywords if k.name}
                return {name: place.defer(value) for name, value in given.items()}
    return None
