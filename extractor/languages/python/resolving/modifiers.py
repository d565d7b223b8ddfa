"""What decorators make of a function."""

from extractor.languages.python.ledger import Call, Expr, Function
from extractor.languages.python.resolving.ancestry import descends_from
from extractor.languages.python.resolving.objects import PyFunction, name_of
from extractor.languages.python.resolving.scopes import Place
from extractor.languages.python.resolving.values import outcomes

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
