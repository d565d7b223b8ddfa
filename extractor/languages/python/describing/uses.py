"""Resolve the names that bodies and signatures use."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from extractor.languages.python.annotations import parameter_names, type_names
from extractor.languages.python.describing.registry import ERROR_ROOT, Registry
from extractor.languages.python.ledger import (
    ClassStatement,
    Function,
    Import,
    Operation,
    Reference,
)
from extractor.languages.python.resolving import ancestry
from extractor.languages.python.resolving.attributes import attribute_chain
from extractor.languages.python.resolving.names import bindings_of, look_up, typed_bindings_of
from extractor.languages.python.resolving.objects import Class, PyClass, PyFunction, name_of
from extractor.languages.python.resolving.scopes import Place, PyModule, Scope, value_of
from extractor.languages.python.resolving.statements import imported
from extractor.languages.python.resolving.values import Alias, Outside, Seq, Value, outcomes
from extractor.model.cards import Use, UseKind

_IN_ANNOTATIONS = ("takes", "returns", "holds")


class CallSite(NamedTuple):
    """A call, which may turn out to make a class."""

    callee: Value
    reference: Reference
    place: Place
    in_function: bool


class _Meaning(NamedTuple):
    classes: list[tuple[str, str]]
    """By name and id."""
    maker: Value = None
    """The callee, if it may make a class."""


class Uses:
    def __init__(self, registry: Registry) -> None:
        self.calls: list[CallSite] = []
        self._registry = registry
        self._type_parameters: dict[Scope, set[str]] = {}
        self._values: dict[tuple[Scope, str, bool], Value] = {}
        self._meanings: dict[tuple[Scope, str, UseKind], _Meaning] = {}

    def of_class(
        self, cls: PyClass, functions: Iterable[tuple[str, PyFunction]]
    ) -> tuple[Use, ...]:
        """`functions` are its methods, which may be written elsewhere."""
        scope = cls.body()
        if cls.statement and cls.statement.type_parameters:
            self._type_parameters[scope] = parameter_names(cls.statement.type_parameters)
        found = list(self._of_block(cls.statement.references if cls.statement else (), scope))
        found += self._of_functions(scope)
        for name, function in functions:
            if function.place.scope is not scope and isinstance(function.node, Function):
                found += self._uses(
                    function.node.references, function.place.scope, function.node, name
                )
        if cls.statement is None:
            for key, (expr, place) in scope.annotations.items():
                notes = [Reference("holds", name, place.line, key) for name in type_names(expr)]
                found += self._of_block(notes, place.scope)
        own_id = self._registry.refer(cls)[1]
        return tuple(dict.fromkeys(use for use in found if use.id != own_id))

    def of_module(self, module: PyModule) -> tuple[Use, ...]:
        assert module.ledger
        found = [*self._of_block(module.ledger.references, module.scope)]
        return tuple(dict.fromkeys([*found, *self._of_functions(module.scope)]))

    def _of_block(self, references: Sequence[Reference], scope: Scope) -> list[Use]:
        idle = scope.module.idle_lines
        return self._uses([r for r in references if r.line not in idle], scope, None, "")

    def _of_functions(self, scope: Scope) -> list[Use]:
        found: list[Use] = []
        for binding in scope.log:
            step = binding.step
            if type(step) is Function and step.references and binding.place.branch.is_live:
                found += self._uses(step.references, scope, step, scope.key(binding.name))
        return found

    def _uses(
        self, references: Sequence[Reference], home: Scope, function: Function | None, via: str
    ) -> list[Use]:
        """`home` is the scope that holds the statements, or the function."""
        if (file := home.module.file) is None:
            return []
        if hidden := self._type_parameters.get(home):
            references = [each for each in references if each.name not in hidden]
        found = []
        local = {step.binds: step for step in function.imports} if function else {}
        for reference in references:
            kind, name, line = reference.kind, reference.name, reference.line
            first, _, rest = name.partition(".")
            in_body = function is not None and kind != "takes" and kind != "returns"
            scope = home
            if home.kind == "class" and home.outer and (in_body or first not in home.current):
                scope = home.outer.scope
            if in_body and first in local:
                value = _followed(imported(local[first], scope.end()), rest, scope)
                meaning = self._meaning(value, name, scope, kind)
            elif (scope, name, kind) in self._meanings:
                meaning = self._meanings[scope, name, kind]
            else:
                value = self._value(name, scope, kind in _IN_ANNOTATIONS)
                meaning = self._meanings[scope, name, kind] = self._meaning(
                    value, name, scope, kind
                )
            for used, used_id in meaning.classes:
                found.append(Use(kind, used, used_id, reference.via or via, file.path, line))
            if meaning.maker:
                self.calls.append(CallSite(meaning.maker, reference, scope.end(), bool(function)))
        return found

    def _meaning(self, value: Value, name: str, scope: Scope, kind: UseKind) -> _Meaning:
        registry = self._registry
        classes = _classes_in(value, kind == "catches")
        if not classes and kind in _IN_ANNOTATIONS:
            classes = self._behind_alias(name, scope, set())
        is_thrown = kind in ("raises", "catches")
        known = [c for c in classes if c in registry.entries or (is_thrown and _may_be_error(c))]
        may_make = kind == "constructs" and (
            registry.factories.may_make(value, scope.end()) or name_of(value) == "builtins.exec"
        )
        return _Meaning([registry.refer(cls) for cls in known], value if may_make else None)

    def _value(self, name: str, scope: Scope, typed: bool) -> Value:
        first, _, rest = name.partition(".")
        key = (scope, name, typed)
        if key not in self._values:
            self._values[key] = _followed(self._root(first, scope, typed), rest, scope)
        return self._values[key]

    def _root(self, name: str, scope: Scope, typed: bool) -> Value:
        if scope.kind == "class" and scope.outer:
            # In `date: date = None`, the member is not the type.
            for binding in scope.at(scope.key(name))[:1]:
                if isinstance(binding.step, (ClassStatement, Import)) or (
                    not isinstance(binding.step, Function)
                    and _classes_in(binding.value.get(), False)
                ):
                    return binding.value.get()
            return self._value(name, scope.outer.scope, typed)
        if typed and not scope.at(name) and (choices := bindings_of(name, scope.end())):
            return value_of(choices)
        choices = typed_bindings_of(name, scope.end()) if typed else ()
        value = value_of(choices) if choices else None
        is_carded = isinstance(value, PyModule) or value in self._registry.entries
        return value if is_carded else look_up(name, scope.end())

    def _behind_alias(self, name: str, scope: Scope, seen: set[tuple[Scope, str]]) -> list[Class]:
        """The classes in `Reply = Accepted | Refused`, wherever that is written."""
        if (scope, name) in seen or "." in name:
            return []
        seen.add((scope, name))
        choices = bindings_of(name, scope.end()) or typed_bindings_of(name, scope.end())
        if not choices:
            return []
        step, place, expr = choices[0].step, choices[0].place, choices[0].value.expr
        if isinstance(step, Import) and step.name:
            source = place.interpreter.find(step.module, place.scope.module)
            if isinstance(source, PyModule) and source.file:
                return self._behind_alias(step.name, source.scope, seen)
        if not isinstance(expr, Operation) or place.scope.kind == "class":
            return []
        found: list[Class] = []
        for inner in type_names(expr.operands[0] if expr.operator == "type" else expr):
            direct = _classes_in(self._value(inner, place.scope, True), False)
            found += direct or self._behind_alias(inner, place.scope, seen)
        return found


def _followed(value: Value, path: str, scope: Scope) -> Value:
    return attribute_chain(value, path.split("."), scope.end()) if path else value


def _classes_in(value: Value, in_tuples: bool, depth: int = 0) -> list[Class]:
    found: list[Class] = []
    for each in outcomes(value):
        if isinstance(each, Alias) and not each.named:
            each = each.origin if isinstance(each.origin, PyClass) else None
        if isinstance(each, (PyClass, Outside)):
            found.append(each)
        elif in_tuples and isinstance(each, Seq) and depth < 3:
            found += [c for item in each.items for c in _classes_in(item.get(), True, depth + 1)]
    return found


def _may_be_error(cls: Class) -> bool:
    """A third-party name counts if it is spelled as a class: `raise api.fail(...)` is any call."""
    if isinstance(cls, Outside) and not cls.mro:
        return cls.name.rpartition(".")[2][:1].isupper()
    return ancestry.descends_from(cls, ERROR_ROOT)
