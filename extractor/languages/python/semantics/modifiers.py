"""What decorators make of a function."""

from collections.abc import Sequence

from extractor.languages.python.ledger import Call, Expr, Function, Lambda
from extractor.languages.python.semantics.ancestry import descends_from
from extractor.languages.python.semantics.objects import PyClass, PyFunction, name_of
from extractor.languages.python.semantics.scopes import Place
from extractor.languages.python.semantics.values import outcomes
from extractor.languages.python.spelling import spell

MODIFIERS_OF = {
    name: frozenset(sorts.split())
    for name, sorts in {
        "builtins.classmethod": "class",
        "builtins.staticmethod": "static",
        "builtins.property": "property",
        "functools.cached_property": "property",
        "functools.partialmethod": "",
        "enum.property": "property",
        "types.DynamicClassAttribute": "property",
        "abc.abstractmethod": "abstract",
        "abc.abstractproperty": "abstract property",
        "abc.abstractclassmethod": "abstract class",
        "abc.abstractstaticmethod": "abstract static",
        "typing.overload": "overload",
    }.items()
}
KEEP_THE_SIGNATURE = frozenset(
    [
        "contextlib.asynccontextmanager",
        "contextlib.contextmanager",
        "enum.unique",
        "functools.cache",
        "functools.lru_cache",
        "functools.total_ordering",
        "typing.dataclass_transform",
        "typing.deprecated",
        "typing.final",
        "typing.no_type_check",
        "typing.override",
        "typing.runtime_checkable",
        "warnings.deprecated",
    ]
)
_IMPLICIT = {"__new__": "static", "__init_subclass__": "class", "__class_getitem__": "class"}
_ACCESSORS = (".setter", ".deleter", ".getter")


def defined(node: Function, place: Place) -> PyFunction:
    """Any other decorator is taken to leave the function what it is."""
    if not (node.decorators or node.is_async or node.name in _IMPLICIT):
        return PyFunction(node, place)
    sorts = {sort for decorator in node.decorators for sort in modifiers_given_by(decorator, place)}
    if node.is_async:
        sorts.add("async")
    if node.name in _IMPLICIT:
        sorts.add(_IMPLICIT[node.name])
    return PyFunction(node, place, frozenset(sorts))


def modifiers_given_by(decorator: Expr, place: Place) -> frozenset[str]:
    if isinstance(decorator, Call):
        decorator = decorator.callee
    if not isinstance(decorator, str):
        return frozenset()
    if decorator.endswith(_ACCESSORS):
        return frozenset(["property", "accessor"])
    value = outcomes(place.evaluate(decorator))[0]
    name = name_of(value)
    if name in MODIFIERS_OF:
        return MODIFIERS_OF[name]
    for known in ("builtins.property", "builtins.classmethod", "builtins.staticmethod"):
        if descends_from(value, (known,)):
            return MODIFIERS_OF[known]
    # Libraries have their own: `cached_property`, `hybrid_property`, `classproperty`.
    return frozenset(["property"] if (name or decorator).lower().endswith("property") else [])


def decorator_names(decorators: Sequence[Expr], place: Place) -> tuple[str, ...]:
    """Qualified, where they can be resolved."""
    callees = [each.callee if isinstance(each, Call) else each for each in decorators]
    return tuple([name_of(place.evaluate(callee)) or spell(callee) for callee in callees])


def is_wrapped(function: PyFunction) -> bool:
    """Whether a decorator may have changed what it takes or gives."""
    if isinstance(function.node, Lambda) or not function.node.decorators:
        return False
    names = decorator_names(function.node.decorators, function.place)
    return not all(
        n in MODIFIERS_OF or n in KEEP_THE_SIGNATURE or n.endswith(_ACCESSORS) for n in names
    )


def has_unknown_decorator(cls: PyClass) -> bool:
    """Whether a decorator may have given it members that are not known."""
    decorators = cls.statement.decorators if cls.statement else ()
    unknown = [n for n in decorator_names(decorators, cls.place) if n not in KEEP_THE_SIGNATURE]
    return len(unknown) > len(cls.decorations)
