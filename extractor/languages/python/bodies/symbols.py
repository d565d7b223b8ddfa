"""Where a global name, or a member of a module or a class, is defined."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from extractor.languages.python.bodies.certainty import class_is_closed, module_is_closed
from extractor.languages.python.bodies.types import (
    Callee,
    Candidates,
    Instance,
    Subclass,
    Super,
    Type,
)
from extractor.languages.python.ledger import Assign, ClassStatement, Function, Import
from extractor.languages.python.resolving import ancestry
from extractor.languages.python.resolving.attributes import attribute
from extractor.languages.python.resolving.expressions import lazily_exported
from extractor.languages.python.resolving.matching import shape_of
from extractor.languages.python.resolving.methods import assigned_attributes, methods_of, slot_names
from extractor.languages.python.resolving.names import (
    bindings_in,
    bindings_of,
    look_up,
    typed_bindings_of,
)
from extractor.languages.python.resolving.objects import Class, PyClass, PyFunction, name_of
from extractor.languages.python.resolving.registry import Registry
from extractor.languages.python.resolving.scopes import Binding, Choices, PyModule, Scope, value_of
from extractor.languages.python.resolving.statements import imported
from extractor.languages.python.resolving.values import Alias, Outside, Unknown, Value, outcomes
from extractor.model.cards import card_id

SymbolKind = Literal[
    "class",
    "function",
    "constant",
    "method",
    "property",
    "attribute",
    "other",
    "missing",
    "unknown",
]


class Symbol(Struct, frozen=True, eq=False):
    """A definition. Only what is in the workspace has an id."""

    kind: SymbolKind
    type: Type = None
    """None for a constant, an attribute or a property: `Inference` works those out."""
    name: str = ""
    id: str | None = None
    binding: Binding | None = None
    """Of a constant."""
    owner: PyClass | PyModule | None = None
    """The class that declares a member, or what lacks a missing name."""
    certain: bool = True
    """For a missing name: whether nothing unknown could supply it."""
    others: tuple[Symbol, ...] = ()
    """What the name means on other branches."""


UNKNOWN_SYMBOL = Symbol("unknown")


class Symbols:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.globals_of: dict[Scope, dict[str, Symbol]] = defaultdict(dict)
        """What `global_name` has given so far."""
        self.members: dict[tuple[Type, str], Symbol] = {}
        """What `member` has given so far."""
        self._of_modules: dict[tuple[PyModule, str, PyModule, bool], Symbol] = {}
        self._imported: dict[Binding, Symbol] = {}
        self._of_values: dict[Value, Symbol] = {}
        self._following: set[Binding] = set()

    def global_name(self, name: str, scope: Scope) -> Symbol:
        """What the name means once the scope, or one around it, has run."""
        symbol = self.globals_of[scope].get(name)
        if symbol is None:
            place, module = scope.end(), scope.module
            if choices := bindings_of(name, place) or typed_bindings_of(name, place):
                symbol = self.of_bindings(choices)
            elif isinstance(value := look_up(name, place), Unknown) and name[:2] != "__":
                symbol = self._unbound(module, name, may_be_certain=False)
            else:
                symbol = self.of_value(value)
            self.globals_of[scope][name] = symbol
        return symbol

    def attribute(self, owner: Type, name: str, asker: PyModule) -> Symbol:
        """`owner.name`, as written in the module `asker`."""
        if type(owner) is not PyModule:
            return self.member(owner, name)
        key = (owner, name, asker, asker.interpreter.in_bodies_of is asker)
        if key not in self._of_modules:
            self._of_modules[key] = self._of_module(owner, name, asker)
        return self._of_modules[key]

    def member(self, owner: Type, name: str) -> Symbol:
        """Of anything but a module."""
        symbol = self.members.get((owner, name))
        if symbol is None:
            symbol = self.members[owner, name] = self._member(owner, name)
        return symbol

    def of_import(self, step: Import, importer: PyModule) -> Symbol:
        if step.name is None:
            return self.of_value(imported(step, importer.scope.end()))
        source = importer.interpreter.find(step.module, importer)
        if isinstance(source, PyModule) and source.file:
            symbol = self._of_module(source, step.name, importer)
            if symbol is not UNKNOWN_SYMBOL:
                return symbol
        return self.of_value(imported(step, importer.scope.end()))

    def of_bindings(self, choices: Choices) -> Symbol:
        if len(choices) == 1:
            return self._of_binding(choices[0])
        return _several([self._of_binding(binding) for binding in choices])

    def of_value(self, value: Value) -> Symbol:
        symbol = self._of_values.get(value)
        if symbol is None:
            symbol = self._of_values[value] = _several(
                list(map(self._of_one_value, outcomes(value)))
            )
        return symbol

    def _of_one_value(self, value: Value) -> Symbol:
        if isinstance(value, Alias):
            value = value.origin
        if isinstance(value, PyClass) and (entry := self.registry.entries.get(value)):
            return Symbol("class", value, entry.name, entry.id)
        if isinstance(value, PyFunction) and (name := name_of(value)):
            scope = value.place.scope
            known_as = card_id(scope.module.unit or "", name) if scope.module.file else None
            kind: SymbolKind = "function" if scope.kind == "module" else "other"
            callee = Callee(name, known_as, value)
            return Symbol(kind, callee, name, known_as) if scope.kind != "class" else UNKNOWN_SYMBOL
        if isinstance(value, (PyClass, PyModule, Outside)):
            return Symbol("other", value, name_of(value))
        return UNKNOWN_SYMBOL

    def _of_binding(self, binding: Binding) -> Symbol:
        step, scope = binding.step, binding.place.scope
        if type(step) is Import and binding.name != "*":
            return self._imported.get(binding) or self._followed(binding, step)
        if type(step) is Assign and not self._is_alias(binding):
            if scope.kind != "module" or not scope.module.file:
                return UNKNOWN_SYMBOL
            name = f"{scope.module.name}.{binding.name}"
            return Symbol("constant", None, name, card_id(scope.module.unit or "", name), binding)
        return self.of_value(binding.value.get())

    def _followed(self, binding: Binding, step: Import) -> Symbol:
        if binding in self._following:  # A circle of imports, which the interpreter untangles.
            return UNKNOWN_SYMBOL
        module = binding.place.scope.module
        self._following.add(binding)
        with module.interpreter.reading_bodies_of(None):
            symbol = self.of_import(step, module)
        self._following.discard(binding)
        # The import is what is at fault, and not each use of the name.
        self._imported[binding] = UNKNOWN_SYMBOL if symbol.kind == "missing" else symbol
        return self._imported[binding]

    def _is_alias(self, binding: Binding) -> bool:
        """Whether an assignment binds a class, a function or a module, and so is no constant."""
        if binding in self.registry.classes_held:
            return True
        is_rebound = len(binding.place.scope.history.get(binding.name, ())) > 1
        if type(binding.value.expr) is not str and not is_rebound:
            return False
        value = outcomes(binding.value.get())[0]
        if isinstance(value, PyFunction):
            return isinstance(value.node, Function) and value.place.scope.kind == "module"
        return isinstance(value, (PyModule, PyClass))

    def _member(self, owner: Type, name: str) -> Symbol:
        if type(owner) is Instance or type(owner) is Subclass:
            cls = owner.cls
            if name == "__class__" and type(owner) is Instance:
                return Symbol("other", Subclass(cls) if isinstance(cls, PyClass) else cls)
            return self._of_class(cls, name, owner, 0)
        if type(owner) is Outside:
            return self.of_value(self._of_outside(owner, name))
        if type(owner) is PyClass:
            return self._of_class(owner, name, owner, 0)
        if type(owner) is Super:
            return self._of_class(owner.cls, name, owner.receiver, 1)
        return UNKNOWN_SYMBOL

    def _of_outside(self, owner: Outside, name: str) -> Value:
        full = f"{owner.name}.{name}"
        known = Outside(full, absent=True) if owner.absent else self.registry.library.get(full)
        return known if isinstance(known, (Outside, Alias)) else Unknown()

    def _of_module(self, module: PyModule, name: str, asker: PyModule) -> Symbol:
        scope, place = module.run(), asker.scope.end()
        if choices := bindings_in(scope, name) or typed_bindings_of(name, scope.end()):
            symbol = self.of_bindings(choices)
            # In a circle of imports, the interpreter knows which binding counts.
            return (
                self.of_value(attribute(module, name, place))
                if symbol is UNKNOWN_SYMBOL
                else symbol
            )
        value = attribute(module, name, place)
        if isinstance(value, Unknown):
            value = lazily_exported(module, name, value, place)
        if isinstance(value, Unknown) and module.file and name[:2] != "__":
            return self._unbound(module, name, may_be_certain=True)
        return self.of_value(value)

    def _unbound(self, module: PyModule, name: str, *, may_be_certain: bool) -> Symbol:
        if name in module.scope.annotations and module.file:
            full = f"{module.name}.{name}"
            return Symbol("constant", None, full, card_id(module.unit or "", full), owner=module)
        if (
            module.ledger is None
            or name in module.scope.history
            or name in module.ledger.global_names
        ):
            return UNKNOWN_SYMBOL
        certain = may_be_certain and module_is_closed(module)
        return Symbol("missing", None, name, owner=module, certain=certain)

    def _of_class(
        self, cls: Class, name: str, receiver: Instance | Subclass | PyClass, skip: int
    ) -> Symbol:
        """`skip` is 1 to start after the class itself, as `super()` does."""
        order = ancestry.mro(cls)[skip:]
        assigner: PyClass | None = None
        for owner in order:
            if type(owner) is Outside:
                if not assigner and (name in owner.members or (owner is cls and not owner.mro)):
                    callee = Callee(f"{owner.name}.{name}", None, None, receiver, bound=True)
                    return Symbol("other", callee)
                continue
            scope = owner.body()
            if function := methods_of(owner).get(name):
                if name in scope.annotations:  # A field whose default is a function.
                    return self._data(owner, name)
                # An instance attribute hides a method, but not a property.
                if assigner and "property" not in function.sorts:
                    break
                return self._method(owner, name, function, receiver, order)
            choices = scope.at(name) or scope.typed.get(name, ())
            if choices and isinstance(choices[0].step, ClassStatement) and not assigner:
                return self.of_value(value_of(choices))
            is_def = choices and isinstance(choices[0].step, Function) and not assigner
            if is_def and isinstance(for_checkers := choices[0].value.get(), PyFunction):
                return self._method(owner, name, for_checkers, receiver, order)
            if choices or name in scope.annotations:
                return self._data(owner, name)
            if name in assigned_attributes(owner) or name in slot_names(scope):
                assigner = owner
        if assigner:
            return self._data(assigner, name)
        if (
            not isinstance(cls, PyClass)
            or cls not in self.registry.entries
            or name[:2] == name[-2:] == "__"
        ):
            return UNKNOWN_SYMBOL
        if not isinstance(receiver, Instance) and (metaclass := ancestry.metaclass(cls)):
            found = self._of_class(metaclass, name, Instance(metaclass), 0)
            if found.kind not in ("missing", "unknown"):
                return found
        certain = class_is_closed(cls, name, skip) and (
            shape_of(cls).kind != "enum" or name.isupper()
        )
        return Symbol("missing", None, name, owner=cls, certain=certain)

    def _data(self, owner: PyClass, name: str) -> Symbol:
        return Symbol("attribute", None, *self._member_name(owner, name), owner=owner)

    def _method(
        self,
        owner: PyClass,
        name: str,
        function: PyFunction,
        receiver: Instance | Subclass | PyClass,
        order: Sequence[Class],
    ) -> Symbol:
        full, known_as = self._member_name(owner, name)
        sorts = function.sorts
        bound = "class" in sorts or (type(receiver) is Instance and "static" not in sorts)
        callee: Type = Callee(full, known_as, function, receiver, bound)
        # A base of which nothing is known comes first, or another branch defines it otherwise.
        earlier = order[: order.index(owner)]
        if len(owner.body().at(name)) > 1 or any(map(_is_unknown, earlier)):
            callee = Candidates((callee,))
        return Symbol(
            "property" if "property" in sorts else "method", callee, full, known_as, owner=owner
        )

    def _member_name(self, owner: PyClass, name: str) -> tuple[str, str | None]:
        entry = self.registry.entries.get(owner)
        return (
            (f"{entry.name}.{name}", f"{entry.id}.{name}")
            if entry
            else (f"{name_of(owner)}.{name}", None)
        )


def _is_unknown(cls: Class) -> bool:
    return type(cls) is Outside and not cls.mro


def _several(symbols: list[Symbol]) -> Symbol:
    first, *others = symbols
    return replace(first, others=(*first.others, *others)) if others else first
