"""The type of an expression, and of the constants, attributes and results that it reads."""

from __future__ import annotations

from typing import Literal

from extractor.languages.python.bodies import containers
from extractor.languages.python.bodies.annotations import Annotations
from extractor.languages.python.bodies.symbols import Symbol, Symbols
from extractor.languages.python.bodies.types import (
    NONE,
    SELF,
    Callee,
    Candidates,
    Instance,
    Subclass,
    Super,
    Type,
    doubted,
    instance_of,
    joined,
    options_of,
)
from extractor.languages.python.ledger import (
    Attribute,
    Call,
    Const,
    Display,
    Expr,
    Function,
    Operation,
)
from extractor.languages.python.resolving import ancestry
from extractor.languages.python.resolving.methods import assigned_attributes, methods_of
from extractor.languages.python.resolving.modifiers import decorator_names, is_wrapped
from extractor.languages.python.resolving.objects import PyClass, PyFunction
from extractor.languages.python.resolving.registry import Registry
from extractor.languages.python.resolving.scopes import PyModule, Scope
from extractor.languages.python.resolving.values import Outside

MAX_DEPTH = 3
"""How many assignments are followed, as from `self.a = self.b` to `self.b = Clock()`."""

Variables = dict[str, Type]


class Inference:
    def __init__(self, registry: Registry) -> None:
        self.symbols = Symbols(registry)
        self.annotations = Annotations(self.symbols)
        self.library, self._interpreter = registry.library, registry.program
        self._values: dict[tuple[Symbol, Type, int], Type] = {}
        self._results: dict[Type, Type] = {None: None}
        self._selves: dict[PyClass, Instance] = {}
        self.text = containers.container(self.library, "str")

    def value_of(self, symbol: Symbol, receiver: Type = None, depth: int = 0) -> Type:
        """What reading the symbol gives. `receiver` is what a member was read from."""
        if symbol.kind not in ("constant", "attribute", "property"):
            return symbol.type
        key = (symbol, receiver, depth)
        if key not in self._values:
            with self._interpreter.reading_bodies_of(None):
                self._values[key] = (
                    self._value_of(symbol, receiver, depth) if depth < MAX_DEPTH else None
                )
        return self._values[key]

    def _value_of(self, symbol: Symbol, receiver: Type, depth: int) -> Type:
        name = symbol.name.rpartition(".")[2]
        if symbol.kind == "constant":
            return self._constant(symbol, name, depth)
        if symbol.kind == "attribute":
            return self._attribute(name, receiver, depth)
        return self.result_of(symbol.type) if type(receiver) in (Instance, Super) else None

    def _constant(self, symbol: Symbol, name: str, depth: int) -> Type:
        binding = symbol.binding
        module = binding.place.scope.module if binding else symbol.owner
        assert isinstance(module, PyModule)
        note = module.scope.annotations.get(name)
        if (
            note
            and note.expr
            and (declared := self.annotations.meaning(note.expr, module.scope).type)
        ):
            return declared
        if binding is None or binding.value.expr is None:
            return None
        assigned = self._of_source(binding.value.expr, module.scope, {}, depth + 1)
        return (
            doubted(assigned) if module.ledger and name in module.ledger.global_names else assigned
        )

    def _attribute(self, name: str, receiver: Type, depth: int) -> Type:
        """The nearest annotation decides. Without one, it is what the classes assign."""
        if isinstance(receiver, Super):
            receiver = receiver.receiver
        cls = receiver.cls if isinstance(receiver, (Instance, Subclass)) else receiver
        assert isinstance(cls, PyClass)
        assigned: list[Type] = []
        is_bound = False
        for owner in ancestry.mro(cls):
            if not isinstance(owner, PyClass):
                continue
            scope = owner.body()
            if (note := scope.annotations.get(name)) and note.expr:
                declared = self.annotations.meaning(note.expr, note.place.scope).type
                if declared or not scope.at(name):
                    return self._through_descriptor(
                        instance_of(cls) if declared is SELF else declared
                    )
            for function, each in assigned_attributes(owner).get(name, ()):
                home = function.place.scope
                if each.annotation:
                    declared = self.annotations.meaning(each.annotation, home).type
                    if declared and not assigned:
                        return instance_of(cls) if declared is SELF else declared
                    assigned.append(declared)
                    continue
                own: Variables = {
                    function.node.parameters[0].name: self.receiver_of(function, owner)
                }
                around = home.outer.scope if home.kind == "class" and home.outer else home
                assigned += [
                    self._of_source(source, around, own, depth + 1) for source in each.sources
                ]
            for binding in () if is_bound else scope.at(name):
                is_bound, expr = True, binding.value.expr
                value = (
                    None
                    if expr is None
                    else self._of_source(expr, binding.place.scope, {}, depth + 1)
                )
                value = self._through_descriptor(value, on_class=receiver is cls)
                # A subclass may well replace a class attribute.
                assigned.append(Subclass(value) if type(value) is PyClass else value)
        found = joined([each for each in assigned if each is not SELF])
        is_fixed = receiver is cls or (isinstance(receiver, Instance) and receiver.exact)
        return doubted(found) if is_bound and not is_fixed else found

    def _through_descriptor(self, held: Type, *, on_class: bool = False) -> Type:
        """A class attribute with `__get__`, or of a class that may have it, gives anything.

        Read from the class, as in `Order.objects`, an unknown `__get__` is taken to give itself.
        """
        if type(held) is Instance and type(held.cls) is PyClass:
            if self.symbols.member(held, "__get__").kind == "method":
                return None
            return held if on_class or ancestry.is_complete(held.cls) else doubted(held)
        return None if type(held) is Callee and not held.bound else held

    def _of_source(self, expr: Expr, scope: Scope, variables: Variables, depth: int) -> Type:
        """The type of an assigned value. Arguments are not looked at, and nothing is recorded."""
        match expr:
            case str():
                first, *rest = expr.split(".")
                if first in variables:
                    known = variables[first]
                elif scope.kind == "class" and first in scope.current:
                    known = self.symbols.of_value(scope.end().evaluate(first)).type
                else:
                    known = self._read(self.symbols.global_name(first, scope), None, depth)
                for name in rest:
                    known = self._member_type(known, name, scope, depth)
                return known
            case Attribute():
                return self._member_type(
                    self._of_source(expr.owner, scope, variables, depth), expr.name, scope, depth
                )
            case Call():
                return self.result_of(self._of_source(expr.callee, scope, variables, depth))
            case Operation(operator="instance", operands=(annotation,)):
                return self.annotations.meaning(annotation, scope).type
            case Operation(operator="or" | "if", operands=operands):
                choices = operands[::2] if expr.operator == "if" else operands
                return joined([self._of_source(each, scope, variables, depth) for each in choices])
            case Operation(operator="[]", operands=(owner, _)):
                generic = self._of_source(owner, scope, variables, depth)
                return generic if type(generic) is PyClass else None
            case Display() | Const():
                return self.literal(expr)
        return None

    def _member_type(self, owner: Type, name: str, scope: Scope, depth: int) -> Type:
        found = [
            self._read(self.symbols.attribute(each, name, scope.module), each, depth)
            for each in options_of(owner)
        ]
        return joined([*found, None] if type(owner) is Candidates else found)

    def _read(self, symbol: Symbol, receiver: Type, depth: int) -> Type:
        return joined([self.value_of(each, receiver, depth) for each in (symbol, *symbol.others)])

    def literal(self, expr: Display | Const) -> Type:
        if type(expr) is Display:
            return containers.container(self.library, expr.kind)
        assert isinstance(expr, Const)
        if expr.value is None:
            return NONE
        return self.text if type(expr.value) is str else None

    def result_of(self, called: Type) -> Type:
        """What calling it gives, whatever the arguments."""
        if called not in self._results:
            self._results[called] = self._result_of(called)
        return self._results[called]

    def _result_of(self, called: Type) -> Type:
        match called:
            case Callee():
                return self._result_of_function(called)
            case PyClass():
                is_record = ancestry.TYPED_DICT in ancestry.lineage(called).markers
                has_own_new = "__new__" in methods_of(called) or isinstance(
                    ancestry.inherited(called).get("__new__"), PyClass
                )
                made = Instance(called, exact=True)
                return None if is_record else doubted(made) if has_own_new else made
            case Outside() if called.mro and called.name not in (
                "builtins.type",
                "builtins.super",
                "builtins.object",
            ):
                return Instance(called, exact=True)
            case Subclass():
                return Instance(called.cls)
            case Candidates():
                return joined([*map(self.result_of, called.options), None])
            case Instance(cls=PyClass()):
                method = self.symbols.member(called, "__call__")
                return self.result_of(method.type) if method.kind == "method" else None
        return None

    def _result_of_function(self, callee: Callee) -> Type:
        function, receiver = callee.function, callee.receiver
        if function is None:
            name = callee.name.rpartition(".")[2]
            return (
                containers.result_of_method(receiver, name, self.library)
                if type(receiver) is Instance
                else None
            )
        node = function.node
        if not isinstance(node, Function):
            return None
        own = receiver if type(receiver) is Instance else instance_of(receiver)
        if node.returns is None:
            result = own if node.returns_self else None
        elif node.parameters and node.returns == node.parameters[0].annotation and callee.bound:
            result = own  # As in `def copy(self: T) -> T`.
        else:
            hidden = frozenset([each.name for each in node.type_parameters])
            result = self.annotations.meaning(node.returns, function.place.scope, hidden).type
            result = (
                joined([own if each is SELF else each for each in options_of(result)])
                if SELF in options_of(result)
                else result
            )
        if node.decorators and any(
            name.endswith("contextmanager")
            for name in decorator_names(node.decorators, function.place)
        ):
            manager = self.library.standard_class("contextlib.AbstractContextManager")
            return Instance(manager, False, (containers.element_of(result),))
        if node.is_async and not node.is_generator:
            result = Instance(
                self.library.standard_class("collections.abc.Awaitable"), False, (result,)
            )
        return (
            doubted(result) if is_wrapped(function) and "property" not in function.sorts else result
        )

    def unwrapped(self, wrapper: Type, how: Literal["await", "with"]) -> Type:
        """What `await wrapper` gives, or `with wrapper as name`."""
        if type(wrapper) is Candidates:
            return joined([*[self.unwrapped(each, how) for each in wrapper.options], None])
        if type(wrapper) is not Instance:
            return None
        if isinstance(wrapper.cls, Outside):
            names = _AWAITABLES if how == "await" else _MANAGERS
            if wrapper.arguments and wrapper.cls.name.endswith(names):
                return wrapper.arguments[-1 if how == "await" else 0]
            return None
        if how == "await":
            return None
        entered = self.result_of(self.symbols.member(wrapper, "__enter__").type)
        return entered or self.unwrapped(
            self.result_of(self.symbols.member(wrapper, "__aenter__").type), "await"
        )

    def receiver_of(self, function: PyFunction, cls: PyClass) -> Instance | Subclass | None:
        """What its first parameter holds."""
        name = function.node.name if isinstance(function.node, Function) else ""
        if "class" in function.sorts or name == "__new__":
            return Subclass(cls)
        if "static" in function.sorts:
            return None
        # One object for all methods of the class is quicker to look up.
        return self._selves.get(cls) or self._selves.setdefault(cls, Instance(cls))


_AWAITABLES = (".Awaitable", ".Coroutine", ".Task", ".Future")
_MANAGERS = ("ContextManager",)
