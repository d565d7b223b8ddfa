"""What a matcher is, and the parts that several build with."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

from extractor.languages.python.ledger import Call, Const, Expr, Operation
from extractor.languages.python.resolving import ancestry
from extractor.languages.python.resolving.builtins import contents
from extractor.languages.python.resolving.objects import FieldSpec, PyClass, Shape, name_of
from extractor.languages.python.resolving.scopes import END, Annotation, Binding, Place
from extractor.languages.python.resolving.values import (
    UNKNOWN,
    Alias,
    Arguments,
    Lazy,
    Map,
    Partial,
    Seq,
    Value,
    as_map,
    as_seq,
    ready,
    tuple_of,
)
from extractor.languages.python.spelling import spell
from extractor.model.cards import Flag

EMPTY = Map({})
ShapeOf: TypeAlias = Callable[[PyClass], Shape]


class Matcher:
    """One family of declarations: its calls, its decorators, and the fields of its classes.

    It is asked once names are resolved, so `dataclass` may be aliased and `type` shadowed.
    """

    makers: tuple[str, ...] = ()
    """Qualified names of what makes a class when it is called."""
    least_arguments = 1
    decorators: tuple[str, ...] = ()
    form = ""
    """The form of a class statement that it decorates."""

    def makes(self, callee: Value, name: str, place: Place) -> bool:
        return name in self.makers

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        return UNKNOWN

    def decorates(self, callee: Value, name: str) -> bool:
        return name in self.decorators

    def decorate(self, callee: Value, arguments: Arguments) -> Value:
        """Mark the class, or wait for it if these are only the options."""
        cls = arguments.positional[-1].get() if arguments.positional else None
        if not isinstance(cls, PyClass):
            return Partial(callee, arguments) if cls is None or isinstance(cls, str) else UNKNOWN
        cls.decorations[type(self)] = Partial(callee, arguments)
        if cls.statement:
            cls.form = self.form
        return cls

    def shape(self, cls: PyClass, shape_of: ShapeOf) -> Shape | None:
        """The kind and fields of a class, if it is of this family."""
        return None


def build_class(
    name: Value, form: str, place: Place, bases: Lazy | Seq, namespace: Value = EMPTY
) -> PyClass:
    """A class that has no statement."""
    sequence = bases if isinstance(bases, Lazy) else ready(bases)
    cls = PyClass(name if isinstance(name, str) and name else None, form, place, sequence)
    members = as_map(contents(namespace, place.order if namespace is place.scope else END))
    scope = cls.body()
    scope.open = members.open
    for key, value in members.entries.items():
        if key == "__annotations__":
            for field, declared in as_map(value.get()).entries.items():
                scope.annotations[str(field)] = Annotation(declared.expr, place)
        elif isinstance(key, str):
            scope.log.append(binding := Binding(key, value, place))
            scope.write(key, (binding,))  # Only the compiler mangles names.
    return cls


def named(place: Place, *names: str) -> Seq:
    return tuple_of(map(place.interpreter.library.get, names))


def field_rows(spec: Value) -> Iterator[tuple[Value, tuple[Lazy, ...]]]:
    """The names in `"a, b"`, `["a", ("b", int)]` or `{"b": int}`, each with what goes with it."""
    if isinstance(spec, str):
        yield from ((name, ()) for name in spec.replace(",", " ").split())
        return
    if isinstance(spec, Map):
        yield from ((name, (item,)) for name, item in spec.entries.items())
    else:
        for item in as_seq(spec).items:
            row = item.get()
            yield (
                (row.items[0].get(), row.items[1:])
                if isinstance(row, Seq) and row.items
                else (row, ())
            )
    if as_seq(spec).open:
        yield UNKNOWN, ()


def annotate(cls: PyClass, name: Value, declared: Lazy | None, default: Lazy | None = None) -> None:
    """As `name: declared = default` in its body would."""
    scope = cls.body()
    if not isinstance(name, str):
        scope.open = True
        return
    expr = declared.expr if declared else None
    quoted = expr.value if isinstance(expr, Const) and isinstance(expr.value, str) else None
    scope.annotations[name] = Annotation(quoted or expr, cls.place)
    if default:
        scope.write(name, (Binding(name, default, cls.place),))


def annotated(cls: PyClass) -> Iterator[tuple[FieldSpec, str]]:
    """Its own annotations, each with the qualified name of the outermost type."""
    scope = cls.body()
    for name, (expr, place) in scope.annotations.items():
        if place.branch.is_live:
            slot = FieldSpec(
                name, cls, None if expr is None else spell(expr), default_of(cls, name)
            )
            yield slot, outermost_type(expr, place)


def outermost_type(expr: Expr | None, place: Place) -> str:
    head = expr.operands[0] if isinstance(expr, Operation) and expr.operator == "[]" else expr
    if not isinstance(head, str):
        return ""
    value = place.evaluate(head)
    name = name_of(value.origin if isinstance(value, Alias) else value)
    # As dataclasses does, trust the look of a name that is only imported for type checkers.
    return name or _BY_LOOKS.get(head.rpartition(".")[2], "")


CLASS_VAR = "typing.ClassVar"
_BY_LOOKS = {"ClassVar": CLASS_VAR, "InitVar": "dataclasses.InitVar"}
_SPECIFIERS = ("field", "Field", "ib", "attrib", "attr", "mapped_column")


def specifier(cls: PyClass, name: str) -> Call | None:
    """The call in `name = field(...)`."""
    choices = cls.body().at(name)
    expr = choices[0].value.expr if choices else None
    if not isinstance(expr, Call) or not isinstance(expr.callee, str):
        return None
    callee = name_of(choices[0].place.evaluate(expr.callee)) or expr.callee
    return expr if callee.rpartition(".")[2] in _SPECIFIERS else None


def default_of(cls: PyClass, name: str) -> str | None:
    if call := specifier(cls, name):
        given = {keyword.name: keyword.value for keyword in call.keywords}
        if factory := given.get("default_factory") or given.get("factory"):
            return spell(Call(factory))
        is_default_first = call.arguments and not str(call.callee).endswith("column")
        default = given.get("default") or (call.arguments[0] if is_default_first else None)
        text = None if default is None else spell(default)
        return None if text == "..." else text
    choices = cls.body().at(name)
    expr = choices[0].value.expr if choices else None
    return None if expr is None else spell(expr)


def inherited_shape(cls: PyClass, shape_of: ShapeOf, family: type[Matcher]) -> Shape | None:
    """A subclass that is no record itself has the fields of the nearest ancestor that is."""
    parents = ancestry.bases(cls)
    for ancestor in parents if len(parents) == 1 else ancestry.mro(cls)[1:]:
        shape = shape_of(ancestor) if isinstance(ancestor, PyClass) else Shape()
        if shape.family is family and (shape.kind != "class" or len(parents) == 1):
            return Shape("class", shape.slots, family=family)
    return None


def flags_in(options: Mapping[str, Lazy], **defaults: bool) -> frozenset[Flag]:
    wanted: tuple[Flag, ...] = ("frozen", "slots")
    return frozenset(
        flag
        for flag in wanted
        if (options[flag].get() is True if flag in options else defaults.get(flag))
    )
