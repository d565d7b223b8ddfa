"""The methods and attributes of a class."""

from collections.abc import Callable, Collection, Iterator, Mapping

from msgspec.structs import replace

from extractor.languages.python.ledger import Call, ClassStatement, Function, Lambda
from extractor.languages.python.matchers.base import CLASS_VAR, outermost_type
from extractor.languages.python.resolving.modifiers import MODIFIERS_OF, modifiers_given_by
from extractor.languages.python.resolving.objects import Class, PyClass, PyFunction, name_of
from extractor.languages.python.resolving.scopes import Binding, Place, Scope, mangled, value_of
from extractor.languages.python.resolving.values import Outside, Value, as_seq, outcomes
from extractor.languages.python.spelling import spell
from extractor.model.cards import Attribute, Method, Modifier, Visibility

_MODIFIERS: tuple[Modifier, ...] = ("abstract", "async", "class", "property", "static")
_MACHINERY = frozenset(
    [
        "__doc__",
        "__module__",
        "__qualname__",
        "__slots__",
        "__dict__",
        "__weakref__",
        "__orig_bases__",
    ]
)


def visibility(name: str) -> Visibility:
    if name[:1] != "_" or (len(name) > 4 and name[:2] == name[-2:] == "__"):
        return "public"
    return "private"


class Members:
    """`name_of` gives the name by which the model knows a class."""

    def __init__(self, name_of: Callable[[Class], str]) -> None:
        self._name_of = name_of
        self._functions: dict[PyClass, dict[str, PyFunction]] = {}

    def functions(self, cls: PyClass) -> dict[str, PyFunction]:
        if cls not in self._functions:
            scope = cls.body()
            found = {key: _function_in(choices[0], scope) for key, choices in scope.current.items()}
            self._functions[cls] = {key: function for key, function in found.items() if function}
        return self._functions[cls]

    def _has_method(self, cls: Class, name: str) -> bool:
        return name in (self.functions(cls) if isinstance(cls, PyClass) else cls.members)

    def methods(
        self, cls: PyClass, inherited: Mapping[str, Class], home: Place
    ) -> tuple[Method, ...]:
        """A line is one of `home`'s file, even if a factory elsewhere made the class."""
        found = []
        scope, root = cls.body(), cls.place.interpreter.library.object
        for name, function in self.functions(cls).items():
            has_several = len(scope.history[name]) > 1 or "overload" in function.sorts
            earlier = (
                [f for f in definitions(scope, name) if "overload" in f.sorts]
                if has_several
                else ()
            )
            node, owner = function.node, inherited.get(name)
            if owner is root or (owner and not self._has_method(owner, name)):
                owner = None
            place = (
                function.place if function.place.scope is scope else scope.current[name][0].place
            )
            found.append(
                Method(
                    name,
                    visibility(name),
                    node.signature,
                    tuple([sort for sort in _MODIFIERS if sort in function.sorts])
                    if function.sorts
                    else (),
                    node.summary if isinstance(node, Function) else "",
                    (place if place.scope.module is home.scope.module else home).line,
                    tuple([each.node.signature for each in earlier]) if earlier else (),
                    self._name_of(owner) if owner else None,
                )
            )
        return tuple(found)

    def attributes(
        self, cls: PyClass, inherited: Mapping[str, Class], shown: Collection[str]
    ) -> tuple[Attribute, ...]:
        """`shown` are the names that its card has elsewhere: its fields and nested classes."""
        functions = self.functions(cls)
        found: dict[str, Attribute] = {}
        for attribute in (*_declared(cls.body(), functions), *self._assigned(cls, inherited)):
            name = attribute.name
            if name in found:
                if attribute.type and not found[name].type:
                    found[name] = replace(
                        found[name], type=attribute.type, typed_in_method=attribute.typed_in_method
                    )
            elif not (name in functions or name in shown or name in _MACHINERY):
                found[name] = attribute
        return tuple(found.values())

    def _assigned(self, cls: PyClass, inherited: Mapping[str, Class]) -> Iterator[Attribute]:
        functions = self.functions(cls)
        first = [functions["__init__"]] if "__init__" in functions else []
        for function in (*first, *functions.values()):
            if type(function.node) is not Function or "static" in function.sorts:
                continue
            for each in function.node.attributes:
                key = mangled(each.name, cls.path[-1])
                owner = inherited.get(key)
                if owner and self._has_method(owner, key):  # It goes through a property.
                    continue
                declared = each.type
                if not declared and each.constructor:
                    made = (function.place.scope.outer or function.place).scope.end()
                    value = made.evaluate(each.constructor)
                    is_class = isinstance(value, PyClass) or (
                        isinstance(value, Outside) and value.mro
                    )
                    declared = each.constructor if is_class else None
                on_class = "class" in function.sorts
                yield Attribute(
                    key,
                    "class" if on_class else "instance",
                    visibility(key),
                    declared,
                    typed_in_method=bool(declared),
                )


def _function_in(binding: Binding, scope: Scope) -> PyFunction | None:
    step, expr = binding.step, binding.value.expr
    if type(step) is Function and not step.decorators:
        value = binding.value.get()
        return value if type(value) is PyFunction else None
    if isinstance(step, ClassStatement):
        return None
    if isinstance(expr, Call) and expr.arguments and isinstance(expr.arguments[0], (str, Lambda)):
        # `name = wrap(method)` is that method, whatever the wrapper returns.
        inner = binding.place.evaluate(expr.arguments[0])
        if isinstance(inner, PyFunction):
            sorts = modifiers_given_by(expr.callee, binding.place)
            wrapper = binding.place.evaluate(expr.callee)
            makes_object = isinstance(wrapper, PyClass) or (
                isinstance(wrapper, Outside) and wrapper.mro
            )
            if sorts or (inner.place.scope is scope and not makes_object):
                return replace(inner, sorts=inner.sorts | sorts)
    if expr is not None and not isinstance(expr, (str, Lambda, Call)):
        return None
    if isinstance(expr, Call) and not _may_return_function(binding.place.evaluate(expr.callee)):
        return None
    value = outcomes(binding.value.get())[0]
    if not isinstance(value, PyFunction):
        return None
    if "accessor" in value.sorts:  # The getter tells the type and the purpose.
        for getter in definitions(scope, scope.key(binding.name)):
            if "property" in getter.sorts and "accessor" not in getter.sorts:
                return replace(getter, sorts=getter.sorts | value.sorts)
    return value


def _may_return_function(callee: Value) -> bool:
    if isinstance(callee, PyFunction):
        body = callee.node.body
        return isinstance(body, tuple) and any(type(step) is Function for step in body)
    return name_of(callee) in MODIFIERS_OF


def definitions(scope: Scope, key: str) -> list[PyFunction]:
    """Each `def` of a name that has several, such as overloads or a property's parts."""
    entries = scope.history.get(key, ())
    bindings = dict.fromkeys(binding for _, choices in entries for binding in choices)
    values = [
        each.value.get()
        for each in bindings
        if isinstance(each.step, Function) and each.place.branch.state != "dead"
    ]
    return [value for value in values if isinstance(value, PyFunction)]


def _declared(scope: Scope, functions: Collection[str]) -> Iterator[Attribute]:
    own = scope.current
    for key, (binding, *_) in own.items():
        if key not in functions and not isinstance(binding.step, ClassStatement):
            note, expr = scope.annotations.get(key), binding.value.expr
            declared = spell(note.expr) if note and note.expr else None
            yield Attribute(
                key, "class", visibility(key), declared, None if expr is None else spell(expr)
            )
    for key, (expr, place) in scope.annotations.items():
        if key not in own and key != "_":
            is_shared = outermost_type(expr, place) == CLASS_VAR
            declared = None if expr is None else spell(expr)
            yield Attribute(key, "class" if is_shared else "instance", visibility(key), declared)
    for name in slot_names(scope):
        yield Attribute(scope.key(name), "instance", visibility(name))


def slot_names(scope: Scope) -> list[str]:
    if not (choices := scope.at("__slots__")):
        return []
    slots = value_of(choices)
    names = [slots] if isinstance(slots, str) else [item.get() for item in as_seq(slots).items]
    return [name for name in names if isinstance(name, str)]
