"""The functions that the body of a class binds."""

from msgspec.structs import replace

from extractor.languages.python.ledger import (
    Call,
    ClassStatement,
    Function,
    InstanceAttribute,
    Lambda,
)
from extractor.languages.python.semantics.modifiers import MODIFIERS_OF, modifiers_given_by
from extractor.languages.python.semantics.objects import PyClass, PyFunction, name_of
from extractor.languages.python.semantics.scopes import Binding, Scope, mangled, value_of
from extractor.languages.python.semantics.values import Outside, Value, as_seq, outcomes


def methods_of(cls: PyClass) -> dict[str, PyFunction]:
    if cls.methods is None:
        scope = cls.body()
        found = {key: _function_in(choices[0], scope) for key, choices in scope.current.items()}
        cls.methods = {key: function for key, function in found.items() if function}
    return cls.methods


def assigned_attributes(cls: PyClass) -> dict[str, list[tuple[PyFunction, InstanceAttribute]]]:
    """What its methods assign to `self` or `cls`, those of `__init__` first."""
    if cls.assigned is None:
        cls.assigned, methods = {}, methods_of(cls)
        first = [methods["__init__"]] if "__init__" in methods else []
        functions = {
            id(each.node): each for each in (*first, *methods.values(), *defined_in(cls.body()))
        }
        for function in functions.values():
            is_static = (
                "static" in function.sorts and getattr(function.node, "name", "") != "__new__"
            )
            if isinstance(function.node, Function) and not is_static:
                for each in function.node.attributes:
                    cls.assigned.setdefault(mangled(each.name, cls.path[-1]), []).append(
                        (function, each)
                    )
    return cls.assigned


def sets_any_attribute(cls: PyClass) -> bool:
    """Whether one of its methods uses `setattr` or `__dict__`."""
    if cls.sets_any_attribute is None:
        nodes = [function.node for function in defined_in(cls.body())]
        cls.sets_any_attribute = any(
            isinstance(n, Function) and n.sets_any_attribute for n in nodes
        )
    return cls.sets_any_attribute


def defined_in(scope: Scope) -> list[PyFunction]:
    """Each `def` that runs in it, even if its name is bound again, as that of a getter is."""
    bindings = [b for b in scope.log if type(b.step) is Function and b.place.branch.is_live]
    return [value for b in bindings if isinstance(value := b.value.get(), PyFunction)]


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
        body = callee.steps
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


def slot_names(scope: Scope) -> list[str]:
    if not (choices := scope.at("__slots__")):
        return []
    slots = value_of(choices)
    names = [slots] if isinstance(slots, str) else [item.get() for item in as_seq(slots).items]
    return [name for name in names if isinstance(name, str)]
