"""The methods and attributes of a class."""

from collections.abc import Collection, Iterator, Mapping
from typing import Literal

from msgspec.structs import replace

from extractor.languages.python.describing import evaluated
from extractor.languages.python.describing.inferred import inferred_returns
from extractor.languages.python.describing.signatures import callable_fields
from extractor.languages.python.ledger import (
    Call,
    ClassStatement,
    Expr,
    Function,
    InstanceAttribute,
    generic_origin,
)
from extractor.languages.python.matchers.base import CLASS_VAR, outermost_type
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.inferring.inference import Inference
from extractor.languages.python.semantics.inferring.knowledge import globals_of
from extractor.languages.python.semantics.methods import (
    assigned_attributes,
    definitions,
    methods_of,
    slot_names,
)
from extractor.languages.python.semantics.objects import Class, PyClass, PyFunction
from extractor.languages.python.semantics.scopes import Place, Scope
from extractor.languages.python.semantics.values import Outside
from extractor.languages.python.spelling import spell_if_given
from extractor.model.cards import Attribute, Method
from extractor.model.signatures import visibility
from extractor.model.types import text_of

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


class Members:
    """Those of one class. A line is one of `home`'s file, even if a factory elsewhere made it."""

    def __init__(self, cls: PyClass, home: Place, inference: Inference) -> None:
        self._cls, self._home, self._scope = cls, home, cls.body()
        self._inference = inference
        self._inherited: Mapping[str, Class] = ancestry.inherited(cls)
        self._annotations, self._registry = inference.annotations, inference.symbols.registry

    def methods(self) -> tuple[Method, ...]:
        found, scope = [], self._scope
        for name, function in methods_of(self._cls).items():
            owner, node = self._inherited.get(name), function.node
            overrides = (
                owner and owner is not self._registry.library.object and _has_method(owner, name)
            )
            place = (
                function.place if function.place.scope is scope else scope.current[name][0].place
            )
            found.append(
                Method(
                    name,
                    line=self._line(place, place.line),
                    overrides=self._registry.refer(owner)[0] if owner and overrides else None,
                    has_setter="property" in function.sorts and _has_setter(scope, name),
                    not_implemented=isinstance(node, Function) and node.not_implemented,
                    inferred_returns=inferred_returns(function, self._inference),
                    **callable_fields(function, scope, name, self._annotations),
                )
            )
        return tuple(found)

    def attributes(self, shown: Collection[str]) -> tuple[Attribute, ...]:
        """`shown` are the names that its card has elsewhere: its fields and nested classes."""
        methods = methods_of(self._cls)
        found: dict[str, Attribute] = {}
        for attribute in (*self._declared(), *self._assigned()):
            name = attribute.name
            if name in found:
                if attribute.type and not found[name].type:
                    found[name] = replace(
                        found[name],
                        type=attribute.type,
                        resolved_type=attribute.resolved_type,
                        type_value=attribute.type_value,
                        typed_in_method=attribute.typed_in_method,
                    )
            elif not (name in methods or name in shown or name in _MACHINERY):
                found[name] = attribute
        return tuple(found.values())

    def _declared(self) -> Iterator[Attribute]:
        scope = self._scope
        for key, (binding, *_) in scope.current.items():
            if key not in methods_of(self._cls) and not isinstance(binding.step, ClassStatement):
                note, place = scope.annotations.get(key), binding.place
                attribute = self._attribute(
                    key, "class", note.expr if note else None, place, place.line
                )
                default = spell_if_given(binding.value.expr)
                yield replace(attribute, default=default, evaluated=evaluated.of_name(key, scope))
        for key, (expr, place) in scope.annotations.items():
            if key not in scope.current and key != "_":
                is_shared = outermost_type(expr, place) == CLASS_VAR
                yield self._attribute(
                    key, "class" if is_shared else "instance", expr, place, place.line
                )
        for name in slot_names(scope):
            place = scope.current["__slots__"][0].place
            yield self._attribute(scope.key(name), "instance", None, place, place.line)

    def _assigned(self) -> Iterator[Attribute]:
        for key, assignments in assigned_attributes(self._cls).items():
            owner = self._inherited.get(key)
            if owner and _has_method(owner, key):  # It goes through a property.
                continue
            for function, each in assignments:
                declared = each.annotation or _constructed_class(each, function)
                is_on_class = "class" in function.sorts or "static" in function.sorts
                attribute = self._attribute(
                    key, "class" if is_on_class else "instance", declared, function.place, each.line
                )
                yield replace(attribute, typed_in_method=declared is not None)

    def _attribute(
        self,
        name: str,
        scope: Literal["class", "instance"],
        annotation: Expr | None,
        place: Place,
        line: int,
    ) -> Attribute:
        resolved = self._annotations.type_of(annotation, place.scope)
        return Attribute(
            name,
            scope,
            visibility(name),
            spell_if_given(annotation),
            None,
            text_of(resolved),
            self._line(place, line),
            type_value=resolved,
        )

    def _line(self, place: Place, line: int) -> int:
        return line if place.scope.module is self._home.scope.module else self._home.line


def _has_method(cls: Class, name: str) -> bool:
    return name in (methods_of(cls) if isinstance(cls, PyClass) else cls.members)


def _has_setter(scope: Scope, name: str) -> bool:
    if isinstance(call := scope.current[name][0].value.expr, Call):  # `property(get, set)`.
        return len(call.arguments) > 1 or any(each.name == "fset" for each in call.keywords)
    nodes = [each.node for each in definitions(scope, name) if isinstance(each.node, Function)]
    return any(str(each).endswith(".setter") for node in nodes for each in node.decorators)


def _constructed_class(assignment: InstanceAttribute, function: PyFunction) -> Expr | None:
    """`Clock`, for `self.clock = Clock()`."""
    if name := generic_origin(assignment.constructed):
        value = globals_of(function.place.scope).end().evaluate(name)
        if isinstance(value, PyClass) or (isinstance(value, Outside) and value.mro):
            return assignment.constructed
    return None
