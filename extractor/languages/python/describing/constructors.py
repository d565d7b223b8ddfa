"""What a call of a class takes."""

from typing import NamedTuple

from extractor.languages.python.describing import evaluated
from extractor.languages.python.describing.signatures import parameters_of
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.annotations import Annotations
from extractor.languages.python.semantics.matching import shape_of
from extractor.languages.python.semantics.methods import methods_of
from extractor.languages.python.semantics.modifiers import has_unknown_decorator, is_wrapped
from extractor.languages.python.semantics.objects import FieldSpec, PyClass, Shape
from extractor.languages.python.semantics.values import Outside
from extractor.model.signatures import Parameter
from extractor.model.types import Type, text_of

_TAKE_NO_ARGUMENTS = ("builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol")


class Constructor(NamedTuple):
    parameters: tuple[Parameter, ...] | None = None
    lenient: bool = False
    """Whether a call that does not fit them may work all the same."""


def constructor_of(cls: PyClass, annotations: Annotations) -> Constructor:
    """The nearest `__init__`, be it written or generated, or else the nearest `__new__`."""
    if shape_of(cls).kind == "enum":
        return Constructor()
    lenient = _metaclass_may_interfere(cls) or not ancestry.is_complete(cls)
    # The pins have no fields, which a generated constructor may inherit.
    lenient |= any(isinstance(each, Outside) and each.pinned for each in ancestry.mro(cls))
    by_new: tuple[Parameter, ...] | None = None
    for owner in ancestry.mro(cls):
        if not isinstance(owner, PyClass):
            is_plain = (
                owner.mro
                and {"__init__", "__new__"}.isdisjoint(owner.members)
                and owner.name.startswith("collections.abc.")
            )
            if owner.name in _TAKE_NO_ARGUMENTS or is_plain:
                continue
            return Constructor(by_new, lenient)
        methods, shape, scope = methods_of(owner), shape_of(owner), owner.body()
        lenient |= has_unknown_decorator(owner) or scope.open
        if by_new is None and "__new__" in methods:
            by_new = parameters_of(methods["__new__"], annotations)[1:]
        if "__init__" in methods:
            written = parameters_of(methods["__init__"], annotations)
            lenient |= (
                is_wrapped(methods["__init__"])
                or len(scope.at("__init__")) > 1
                or by_new is not None
            )
            return Constructor(
                written[1:] if written and written[0].kind.startswith("positional") else written,
                lenient,
            )
        if scope.at("__init__"):
            return Constructor()
        if shape.constructor != "none" and not _inherits_a_written_one(owner, shape):
            if by_new is not None and shape.kind == "namedtuple":
                break
            is_standard = shape.constructor == "extra-keywords" or shape.kind == "class"
            lenient = shape.constructor == "lenient" or (
                _has_unknown_parts(cls) if is_standard else lenient
            )
            return Constructor(_generated(shape, annotations), lenient)
    return (
        Constructor(by_new or (), lenient)
        if ancestry.is_complete(cls)
        else Constructor(by_new, True)
    )


def _inherits_a_written_one(cls: PyClass, shape: Shape) -> bool:
    """A pydantic model generates no `__init__`: it gets that of its base."""
    return shape.kind == "class" and isinstance(ancestry.inherited(cls).get("__init__"), PyClass)


def _has_unknown_parts(cls: PyClass) -> bool:
    """Besides the library's own base class, which a matcher knows."""
    owners = ancestry.mro(cls)
    unknown = [
        each for each in owners if isinstance(each, Outside) and (each.pinned or not each.mro)
    ]
    own = [each for each in owners if isinstance(each, PyClass)]
    return len(unknown) > 1 or any(
        has_unknown_decorator(each) or ancestry.lineage(each).problems for each in own
    )


def _metaclass_may_interfere(cls: PyClass) -> bool:
    metaclass = ancestry.metaclass(cls)
    return metaclass is not None and (
        isinstance(metaclass, PyClass)
        or metaclass.name not in ("abc.ABCMeta", "typing._ProtocolMeta")
    )


def _generated(shape: Shape, annotations: Annotations) -> tuple[Parameter, ...]:
    fields = [field for field in shape.slots.values() if field.in_constructor]
    fields.sort(key=lambda field: field.keyword_only)
    extra = [Parameter("data", "var-keyword")] if shape.constructor == "extra-keywords" else []
    return (*[_parameter(field, annotations) for field in fields], *extra)


def _parameter(field: FieldSpec, annotations: Annotations) -> Parameter:
    return Parameter(
        field.alias or field.name,
        "keyword-only" if field.keyword_only else "positional-or-keyword",
        "..." if field.required is False else field.default,
        field.type,
        text_of(declared := type_of_field(field, annotations)),
        declared,
        evaluated.of_field(field.owner, field.name),
    )


def type_of_field(field: FieldSpec, annotations: Annotations) -> Type | None:
    note = field.annotation
    return annotations.type_of(note.expr, note.place.scope) if note else None
