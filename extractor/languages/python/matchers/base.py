"""The parts that several matchers build with."""

from collections.abc import Iterator, Mapping

from extractor.languages.python.ledger import Call, Const, Expr, Operation, Verbatim
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.builtins import contents
from extractor.languages.python.semantics.constants import truth
from extractor.languages.python.semantics.matching import Matcher, ShapeOf
from extractor.languages.python.semantics.objects import FieldSpec, PyClass, Shape, name_of
from extractor.languages.python.semantics.scopes import END, Annotation, Binding, Place
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Alias,
    Lazy,
    Map,
    Seq,
    Value,
    as_map,
    as_seq,
    ready,
    tuple_of,
)
from extractor.languages.python.spelling import spell_if_given
from extractor.model.cards import Flag, Kind

EMPTY = Map({})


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
    for name, annotation in scope.annotations.items():
        expr, place = annotation
        if place.branch.is_live:
            field = FieldSpec(
                name, cls, spell_if_given(expr), default_of(cls, name), annotation=annotation
            )
            yield field, outermost_type(expr, place)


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


def field_option(cls: PyClass, name: str, option: str, default: Value) -> Value:
    """The value of a keyword in `name = field(...)`."""
    call = specifier(cls, name)
    for keyword in call.keywords if call else ():
        if keyword.name == option:
            return cls.body().at(name)[0].place.evaluate(keyword.value)
    return default


def with_field_options(field: FieldSpec, *, keyword_only: bool) -> FieldSpec:
    """Apply the `init`, `kw_only` and `alias` that dataclasses and their kin share."""
    cls, name = field.owner, field.name
    alias = field_option(cls, name, "alias", field.alias)
    return field._replace(
        in_constructor=field_option(cls, name, "init", True) is not False,
        keyword_only=field_option(cls, name, "kw_only", keyword_only) is True,
        alias=alias if isinstance(alias, str) else None,
    )


def default_of(cls: PyClass, name: str) -> str | None:
    return spell_if_given(default_source(cls, name))


def default_source(cls: PyClass, name: str) -> Expr | None:
    """What gives a field its default, also within `field(...)`."""
    if call := specifier(cls, name):
        given = {keyword.name: keyword.value for keyword in call.keywords}
        if factory := given.get("default_factory") or given.get("factory"):
            return Call(factory)
        is_default_first = call.arguments and not str(call.callee).endswith("column")
        default = given.get("default") or (call.arguments[0] if is_default_first else None)
        return None if default == Verbatim("...") else default
    choices = cls.body().at(name)
    return choices[0].value.expr if choices else None


def inherited_shape(cls: PyClass, shape_of: ShapeOf, family: type[Matcher]) -> Shape | None:
    """A subclass that is no record itself has the fields of the nearest ancestor that is."""
    parents = ancestry.bases(cls)
    for ancestor in parents if len(parents) == 1 else ancestry.mro(cls)[1:]:
        shape = shape_of(ancestor) if isinstance(ancestor, PyClass) else Shape()
        if shape.family is family and (shape.kind != "class" or len(parents) == 1):
            return Shape("class", shape.slots, family=family)
    return None


def record_shape(
    kind: Kind,
    fields: Mapping[str, FieldSpec],
    family: type[Matcher],
    options: Mapping[str, Lazy],
    **defaults: bool,
) -> Shape:
    """The shape that options such as `frozen=True` and `init=False` give."""

    def holds(option: str, default: bool) -> bool | None:
        return truth(options[option].get()) if option in options else default

    flags: tuple[Flag, ...] = ("frozen", "order", "slots")
    answers = {flag: holds(flag, defaults.get(flag, False)) for flag in flags}
    has_init = holds("init", True)
    return Shape(
        kind,
        fields,
        frozenset(flag for flag in flags if answers[flag]),
        family,
        frozenset(flag for flag in flags if answers[flag] is None),
        "none"
        if has_init is False
        else "exact"
        if has_init and holds("kw_only", False) is not None
        else "lenient",
    )
