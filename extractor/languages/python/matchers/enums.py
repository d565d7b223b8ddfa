"""A class that descends from `Enum`, and `Enum("Colour", "RED GREEN")`."""

from extractor.languages.python.ledger import Call, ClassStatement, Function
from extractor.languages.python.matchers.base import build_class, default_of, field_rows
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.matching import Matcher, ShapeOf
from extractor.languages.python.semantics.modifiers import MODIFIERS_OF
from extractor.languages.python.semantics.objects import (
    FieldSpec,
    PyClass,
    PyFunction,
    Shape,
    name_of,
)
from extractor.languages.python.semantics.scopes import Binding, Place, value_of
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Arguments,
    Seq,
    Value,
    map_of,
    ready,
)

_ENUM = ("enum.Enum",)
_NESTED_CLASSES_ARE_MEMBERS_UNTIL = 12
_PARTIALS_ARE_MEMBERS_UNTIL = 12


class Enums(Matcher):
    makers = ("enum.Enum", "enum.IntEnum", "enum.StrEnum", "enum.Flag", "enum.IntFlag")
    least_arguments = 2

    def makes(self, callee: Value, name: str, place: Place) -> bool:
        """Calling an enum that has members looks one up."""
        is_enum = ancestry.descends_from(callee, _ENUM)
        return is_enum and not (isinstance(callee, PyClass) and _members(callee))

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        spec = arguments.value(1, "names")
        start = arguments.value(None, "start", default=1)
        is_counted = name_of(callee) in ("enum.Enum", "enum.IntEnum")
        members = map_of(
            (
                name,
                more[0]
                if more
                else ready(start + at if is_counted and type(start) is int else UNKNOWN),
            )
            for at, (name, more) in enumerate(field_rows(spec))
        )
        mixed_in = arguments.get(None, "type")
        bases = Seq((mixed_in, ready(callee)) if mixed_in else (ready(callee),))
        return build_class(arguments.value(0, "value"), "enum-call", place, bases, members)

    def shape(self, cls: PyClass, shape_of: ShapeOf) -> Shape | None:
        if not ancestry.descends_from(cls, _ENUM):
            return None
        slots = {name: FieldSpec(name, cls, None, default_of(cls, name)) for name in _members(cls)}
        return Shape("enum", slots)


def _members(cls: PyClass) -> list[str]:
    own = cls.body().current
    ignored = (
        {name for name, _ in field_rows(value_of(own["_ignore_"]))} if "_ignore_" in own else set()
    )
    return [
        name
        for name, (binding, *_) in own.items()
        if name not in ignored
        and name == binding.name
        and not (len(name) > 2 and name[0] == name[-1] == "_")
        and (cls.statement is None or binding.place.scope is cls.body())
        and _is_member(binding)
    ]


def _is_member(binding: Binding) -> bool:
    step, place, expr = binding.step, binding.place, binding.value.expr
    wrappers = step.decorators if isinstance(step, (Function, ClassStatement)) else ()
    if isinstance(expr, Call):
        wrappers = (expr.callee,)
    values = [place.evaluate(each) for each in wrappers]
    if names := {"enum.member", "enum.nonmember"}.intersection(map(name_of, values)):
        return "enum.member" in names
    if "functools.partial" in map(name_of, values):
        return place.interpreter.library.minor <= _PARTIALS_ARE_MEMBERS_UNTIL
    if isinstance(step, ClassStatement):
        return place.interpreter.library.minor <= _NESTED_CLASSES_ARE_MEMBERS_UNTIL
    return not any(map(_makes_descriptor, values)) and not isinstance(
        binding.value.get(), PyFunction
    )


def _makes_descriptor(callee: Value) -> bool:
    if isinstance(callee, PyClass) and (
        callee.body().at("__get__") or "__get__" in ancestry.inherited(callee)
    ):
        return True
    return ancestry.descends_from(callee, MODIFIERS_OF)
