"""Where a global name, or a member of a module or a class, is defined."""

from __future__ import annotations

from msgspec.structs import replace

from extractor.languages.python.conventions import CONVENTIONS
from extractor.languages.python.ledger import Assign, ClassStatement, Function, Import
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.attributes import attribute
from extractor.languages.python.semantics.certainty import class_is_closed, module_is_closed
from extractor.languages.python.semantics.matching import shape_of
from extractor.languages.python.semantics.members import is_unknown, owners_of
from extractor.languages.python.semantics.methods import methods_of
from extractor.languages.python.semantics.names import (
    bindings_in,
    bindings_of,
    look_up,
    submodule_of,
    typed_bindings_of,
)
from extractor.languages.python.semantics.objects import Class, PyClass, PyFunction, name_of
from extractor.languages.python.semantics.registry import Registry
from extractor.languages.python.semantics.scopes import Binding, Choices, PyModule, Scope, value_of
from extractor.languages.python.semantics.serving import lazily_exported, serves
from extractor.languages.python.semantics.statements import imported
from extractor.languages.python.semantics.types import (
    UNKNOWN_SYMBOL,
    Callee,
    Instance,
    Subclass,
    Super,
    Symbol,
)
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Alias,
    Outside,
    Unknown,
    Value,
    outcomes,
)
from extractor.model.cards import card_id

_OF_EVERY_MODULE = CONVENTIONS.module_members | CONVENTIONS.class_members


class Symbols:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self._globals: dict[tuple[Scope, str], Symbol] = {}
        self._members: dict[tuple[Class, str, int, bool], Symbol] = {}
        self._of_modules: dict[tuple[PyModule, str, PyModule, bool], Symbol] = {}
        self._imported: dict[Binding, Symbol] = {}
        self._of_values: dict[Value, Symbol] = {}
        self._following: set[Binding] = set()

    def global_name(self, name: str, scope: Scope) -> Symbol:
        """What the name means once the scope, or one around it, has run."""
        symbol = self._globals.get((scope, name))
        if symbol is None:
            place, module = scope.end(), scope.module
            if choices := bindings_of(name, place) or typed_bindings_of(name, place):
                symbol = self.of_bindings(choices)
            elif isinstance(value := look_up(name, place), Unknown) and name[:2] != "__":
                symbol = self._unbound(module, name, may_be_certain=False)
            else:
                symbol = self.of_value(value)
            self._globals[scope, name] = symbol
        return symbol

    def attribute(self, owner: Value, name: str, asker: PyModule) -> Symbol:
        """`owner.name`, as written in the module `asker`."""
        if type(owner) is not PyModule:
            return self.member(owner, name)
        key = (owner, name, asker, asker.interpreter.in_bodies_of is asker)
        if key not in self._of_modules:
            self._of_modules[key] = self._of_module(owner, name, asker)
        return self._of_modules[key]

    def member(self, owner: Value, name: str) -> Symbol:
        """Of anything but a module. A method is not bound to its receiver."""
        if type(owner) is Instance:
            if name == "__class__":
                cls = owner.cls
                return Symbol(
                    "other", Subclass(cls, owner.is_self) if type(cls) is PyClass else cls
                )
            symbol = self._of_class(owner.cls, name, 0, on_instance=True)
            if owner.proxy and symbol.kind == "missing":
                return self._through(owner.proxy, symbol)
            return symbol
        if type(owner) is Outside:
            return self.of_value(self._of_outside(owner, name))
        if type(owner) is PyClass:
            return self._of_class(owner, name, 0, on_instance=False)
        if type(owner) is Subclass:
            return self._of_class(owner.cls, name, 0, on_instance=False)
        if type(owner) is Super:
            return self._of_class(owner.cls, name, 1, on_instance=type(owner.receiver) is Instance)
        return UNKNOWN_SYMBOL

    def _through(self, proxy: Class, missing: Symbol) -> Symbol:
        """A proxy has its own members, and asks its target for the rest."""
        if not ancestry.is_complete(proxy):
            return UNKNOWN_SYMBOL
        own = self._of_class(proxy, missing.name, 0, on_instance=True)
        return (
            missing if own.kind == "missing" else UNKNOWN_SYMBOL if own.kind == "attribute" else own
        )

    def first_absent(self, name: str, asker: PyModule) -> Symbol | None:
        """The first part of a module's name that a package of the workspace lacks."""
        parts = name.split(".")
        for size in range(len(parts) - 1, 0, -1):
            package = asker.interpreter.find(".".join(parts[:size]), asker)
            if isinstance(package, PyModule):
                if not package.file:  # Another distribution may add to a namespace.
                    return None
                ledger = package.ledger
                certain = (
                    bool(ledger and not ledger.has_dynamic_names) and "" not in package.installs
                )
                return Symbol("missing", UNKNOWN, parts[size], owner=package, certain=certain)
        return None

    def of_import(self, step: Import, importer: PyModule) -> Symbol:
        if step.name is None:
            return self.of_value(imported(step, importer.scope.end()))
        source = importer.interpreter.find(step.module, importer)
        if isinstance(source, PyModule) and source.file:
            symbol = self._of_module(source, step.name, importer)
            if symbol is not UNKNOWN_SYMBOL:
                return symbol
        return self.of_value(imported(step, importer.scope.end()))

    def absent_at_run_time(self, source: Value, name: str, importer: PyModule) -> Symbol | None:
        """A name that a module has only under `if TYPE_CHECKING:`."""
        if type(source) is not PyModule or name not in (scope := source.run()).typed:
            return None
        if bindings_in(scope, name) or submodule_of(source, name, importer) or importer.is_stub:
            return None
        is_closed = source.ledger and name not in source.ledger.global_names
        if is_closed and module_is_closed(source, name):
            return Symbol("missing", UNKNOWN, name, owner=source)
        return None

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
            callee = Callee(name, known_as, value)
            if scope.kind != "class":
                return Symbol(
                    "function" if scope.kind == "module" else "other", callee, name, known_as
                )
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
            return Symbol(
                "constant", UNKNOWN, name, card_id(scope.module.unit or "", name), binding
            )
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
            if module.file and serves(scope, name):
                full = f"{module.name}.{name}"
                return replace(
                    self.of_value(value), served_as=(full, card_id(module.file.unit, full))
                )
        if isinstance(value, Unknown) and module.file and name not in _OF_EVERY_MODULE:
            return self._unbound(module, name, may_be_certain=True)
        return self.of_value(value)

    def _unbound(self, module: PyModule, name: str, *, may_be_certain: bool) -> Symbol:
        if name in module.scope.annotations and module.file:
            full = f"{module.name}.{name}"
            return Symbol("constant", UNKNOWN, full, card_id(module.unit or "", full), owner=module)
        if (
            module.ledger is None
            or name in module.scope.history
            or name in module.ledger.global_names
        ):
            return UNKNOWN_SYMBOL
        certain = may_be_certain and module_is_closed(module, name)
        return Symbol("missing", UNKNOWN, name, owner=module, certain=certain)

    def _of_class(self, cls: Class, name: str, skip: int, *, on_instance: bool) -> Symbol:
        """`skip` is 1 to start after the class itself, as `super()` does."""
        key = (cls, name, skip, on_instance)
        symbol = self._members.get(key)
        if symbol is None:
            symbol = self._found(cls, name, skip) or self._not_found(cls, name, skip, on_instance)
            self._members[key] = symbol
        return symbol

    def _found(self, cls: Class, name: str, skip: int) -> Symbol | None:
        assigner: PyClass | None = None
        is_certain = True
        for owner in owners_of(cls, name, skip=skip):
            if type(owner) is Outside:
                if not assigner and (owner.mro or owner is cls):
                    return Symbol("other", Callee(f"{owner.name}.{name}", None))
                is_certain &= not is_unknown(owner)
                continue
            scope = owner.body()
            choices = scope.at(name) or scope.typed.get(name, ())
            function = methods_of(owner).get(name)
            if not function and choices and isinstance(choices[0].step, Function):
                for_checkers = choices[0].value.get()
                function = for_checkers if isinstance(for_checkers, PyFunction) else None
            if function and name not in scope.annotations:  # Else a field with such a default.
                is_property = "property" in function.sorts
                if assigner and not is_property:  # An instance attribute hides a method.
                    break
                full, known_as = self._member_name(owner, name)
                return Symbol(
                    "property" if is_property else "method",
                    Callee(full, known_as, function),
                    full,
                    known_as,
                    owner=owner,
                    certain=is_certain and len(scope.at(name)) <= 1,
                )
            if choices and isinstance(choices[0].step, ClassStatement) and not assigner:
                return self.of_value(value_of(choices))
            assigner = owner
            if choices or name in scope.annotations:
                break
        if assigner is None:
            return None
        return Symbol("attribute", UNKNOWN, *self._member_name(assigner, name), owner=assigner)

    def _not_found(self, cls: Class, name: str, skip: int, on_instance: bool) -> Symbol:
        is_special = name[:2] == name[-2:] == "__"
        if type(cls) is not PyClass or cls not in self.registry.entries or is_special:
            return UNKNOWN_SYMBOL
        if not on_instance and (metaclass := ancestry.metaclass(cls)):
            found = self._of_class(metaclass, name, 0, on_instance=True)
            if found.kind not in ("missing", "unknown"):
                return found
        for owner in owners_of(cls, "__getattr__", on_import=True)[:1] if on_instance else ():
            if type(owner) is PyClass and serves(owner.body(), name):
                full, known_as = self._member_name(owner, name)
                return Symbol("unknown", served_as=(full, known_as) if known_as else None)
        certain = class_is_closed(cls, name, skip) and (
            shape_of(cls).kind != "enum" or name.isupper()
        )
        return Symbol("missing", UNKNOWN, name, owner=cls, certain=certain)

    def _member_name(self, owner: PyClass, name: str) -> tuple[str, str | None]:
        entry = self.registry.entries.get(owner)
        return (
            (f"{entry.name}.{name}", f"{entry.id}.{name}")
            if entry
            else (f"{name_of(owner)}.{name}", None)
        )


def _several(symbols: list[Symbol]) -> Symbol:
    first, *others = symbols
    return replace(first, others=(*first.others, *others)) if others else first
