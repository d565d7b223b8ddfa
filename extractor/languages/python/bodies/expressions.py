"""Walk an expression: work out its type, and record what it uses and calls."""

from collections.abc import Sequence
from importlib.util import resolve_name

from extractor.languages.python.bodies import containers
from extractor.languages.python.bodies.inference import Inference, Variables
from extractor.languages.python.bodies.sites import (
    DynamicImport,
    NamedCallee,
    Sites,
    may_be_of_a_subclass,
)
from extractor.languages.python.bodies.strings import record_string
from extractor.languages.python.bodies.symbols import Symbol
from extractor.languages.python.bodies.types import (
    MAX_CANDIDATES,
    NONE,
    Callee,
    Candidates,
    Instance,
    Subclass,
    Super,
    Type,
    doubted,
    joined,
)
from extractor.languages.python.combining import any_name_of
from extractor.languages.python.ledger import (
    Attribute,
    Call,
    Comprehension,
    Const,
    Display,
    Expr,
    Import,
    Lambda,
    Operation,
)
from extractor.languages.python.resolving import ancestry
from extractor.languages.python.resolving.objects import PyClass, name_of
from extractor.languages.python.resolving.registry import ERROR_ROOT
from extractor.languages.python.resolving.scopes import PyModule, Scope, mangled
from extractor.languages.python.resolving.values import Outside, Seq, outcomes
from extractor.model.cards import UseKind

_TESTS_OF_A_TYPE = frozenset(["builtins.isinstance", "builtins.issubclass"])
_PROBES = frozenset(["builtins.hasattr", "builtins.getattr"])
_TYPE = ("type", "builtins.type")
_IMPORTERS = frozenset(["importlib.import_module", "builtins.__import__"])
_TAKE_A_NAME = _PROBES | _IMPORTERS | {"builtins.setattr", "typing.cast"}


class Frame:
    """One scope of the walk. Names that are not among its `variables` are looked up in `scope`."""

    def __init__(self, inference: Inference, sites: Sites, scope: Scope) -> None:
        self.inference, self.symbols = inference, inference.symbols
        self.sites, self.scope = sites, scope
        self._globals = inference.symbols.globals_of[scope]
        self.variables: Variables = {}
        self.imports: dict[str, tuple[Symbol, Import]] = {}
        """Those of a function."""
        self.tested: set[str] = set()
        """Names whose type the code tests, so that it may be narrower than is known here."""
        self.in_function = False
        self.super: Super | None = None

    def inner(self, names: Sequence[str]) -> "Frame":
        """The frame of a function, lambda or comprehension within this one."""
        frame = Frame(self.inference, self.sites, self.scope)
        frame.variables = self.variables | dict.fromkeys(names)
        frame.imports = {key: each for key, each in self.imports.items() if key not in names}
        frame.tested, frame.in_function, frame.super = self.tested, self.in_function, self.super
        return frame

    def type_of(self, expr: Expr, kind: UseKind = "refers") -> Type:
        """`kind` is how the value of the whole expression is used."""
        if type(expr) is str:
            if expr in self.variables and not self.imports:
                return self.variables[expr]
            return self._name(expr, kind)
        if type(expr) is Call:
            return self._call(expr, "raises" if kind == "raises" else "calls")
        if type(expr) is Const:
            if type(expr.value) is str:
                record_string(expr.value, self.scope.module, self.symbols, self.sites)
                return self.inference.text
            return NONE if expr.value is None else None
        if type(expr) is Operation:
            return self._operation(expr, kind)
        if type(expr) is Display:
            return self._display(expr, kind)
        if type(expr) is Attribute:
            return self._member(self.type_of(expr.owner), expr.name, kind)
        if type(expr) is Comprehension:
            return self._comprehension(expr)
        if type(expr) is Lambda:
            for parameter in expr.parameters:
                if parameter.default is not None:
                    self.type_of(parameter.default)
            self.inner([parameter.name for parameter in expr.parameters]).type_of(expr.body)
        return None

    def assign(self, target: Expr, value: Type) -> None:
        if type(target) is str and "." not in target:
            self.variables[target] = value
            self.imports.pop(target, None)
        elif type(target) is str:
            owner, _, name = target.rpartition(".")
            self._store(owner, name)
        elif type(target) is Display:
            for item, part in zip(
                target.items, containers.parts_of(value, len(target.items)), strict=True
            ):
                self.assign(item, part)
        elif type(target) is Operation and target.operator == "*x":
            self.assign(target.operands[0], None)
        elif type(target) is Attribute:
            self._store(target.owner, target.name)
        else:
            self.type_of(target)

    def _store(self, written: Expr, name: str) -> None:
        owner = self.type_of(written)
        symbol = self.symbols.attribute(owner, self._mangled(name), self.scope.module)
        if symbol.kind in ("attribute", "property", "method"):
            self.sites.access(symbol, assigns=True)
        elif symbol.id:
            self.sites.use("refers", symbol)
        else:
            self.sites.assigned.add(name)

    def _name(self, dotted: str, kind: UseKind) -> Type:
        first, dot, rest = dotted.partition(".")
        if self.imports and first in self.imports:
            known = self._read(self.imports[first][0], None, "refers" if dot else kind)
        elif first in self.variables:
            known = self.variables[first]
        else:
            symbol = self._globals.get(first) or self.symbols.global_name(first, self.scope)
            known = self._read(symbol, None, "refers" if dot else kind)
        while dot:
            name, dot, rest = rest.partition(".")
            if self.tested:
                known = doubted(known) if first in self.tested else known
                first = f"{first}.{name}"
            known = self._member(known, name, "refers" if dot else kind)
        return known

    def _mangled(self, name: str) -> str:
        own = self.sites.own_class
        return mangled(name, own.path[-1]) if own and name[:2] == "__" else name

    def _member(self, owner: Type, name: str, kind: UseKind) -> Type:
        if owner is None:
            if kind != "calls":
                self.sites.mentioned.add(name)
            return None
        key = self._mangled(name) if "__" in name else name
        if type(owner) is PyModule:
            return self._read(self.symbols.attribute(owner, key, self.scope.module), owner, kind)
        if type(owner) is Candidates:
            self.sites.mentioned.add(name)
            return self._member_of_any(owner, key, kind)
        symbol = self.symbols.members.get((owner, key)) or self.symbols.member(owner, key)
        return self._read(symbol, owner, kind)

    def _member_of_any(self, owner: Candidates, key: str, kind: UseKind) -> Type:
        symbols = [
            (self.symbols.attribute(each, key, self.scope.module), each) for each in owner.options
        ]
        found = [
            self._read(symbol, each, kind) for symbol, each in symbols if symbol.kind != "missing"
        ]
        if all(symbol.kind == "missing" for symbol, _ in symbols):
            self.sites.miss(symbols[0][0], "attribute", symbols[0][1], one_of_several=True)
        return joined([*found, None])

    def _read(self, symbol: Symbol, receiver: Type, kind: UseKind) -> Type:
        """Record the use of a definition, and return its value."""
        sites, what, known = self.sites, symbol.kind, symbol.type
        if what == "other":
            if kind in ("raises", "catches"):
                self._record_thrown(known, kind)
        elif what in ("attribute", "property"):
            sites.access(symbol)
            known = self.inference.value_of(symbol, receiver)
        elif what == "method":
            if kind != "calls":
                sites.access(symbol)
        elif what == "missing":
            sites.miss(symbol, "attribute", receiver)
            sites.mentioned.add(symbol.name)
        elif symbol.id:
            sites.use(_use_kind(what, kind), symbol)
        if what == "constant":
            if kind == "catches":
                self._record_caught_tuple(symbol)
            known = self.inference.value_of(symbol, receiver)
        if not symbol.others:
            return known
        types = [known]
        for other in symbol.others:
            types.append(self._read(other, receiver, kind))
        return joined(types)

    def _record_thrown(self, cls: Type, kind: UseKind) -> None:
        registry = self.symbols.registry
        if isinstance(cls, (PyClass, Outside)) and (cls in registry.entries or may_be_error(cls)):
            name, known_as = registry.refer(cls)
            self.sites.use(kind, Symbol("class", cls, name, known_as))

    def _record_caught_tuple(self, constant: Symbol) -> None:
        pending = [(constant.binding.value.get(), 0)] if constant.binding else []
        while pending:
            value, depth = pending.pop()
            for each in reversed(outcomes(value)):
                if isinstance(each, Seq) and depth < 3:
                    pending += [(item.get(), depth + 1) for item in reversed(each.items)]
                elif isinstance(each, (PyClass, Outside)):
                    self._record_thrown(each, "catches")

    def _call(self, call: Call, kind: UseKind) -> Type:
        sites, callee = self.sites, call.callee
        outer_line, sites.line = sites.line, call.line
        called = self._name(callee, kind) if type(callee) is str else self.type_of(callee, kind)
        if type(called) is not Callee or type(called.receiver) is not Instance:
            self._note_named_call(call)
        # A logger's name is dotted, but need not be that of any code.
        is_logger = type(called) is Outside and called.name == "logging.getLogger"
        arguments = []
        for argument in call.arguments:
            if not (is_logger and type(argument) is Const):
                arguments.append(known := self.type_of(argument))
                if type(known) is PyModule:  # Whoever gets a module may call all that it has.
                    sites.mentioned.add(known.name)
        for keyword in call.keywords:
            self.type_of(keyword.value)
        sites.line = outer_line
        if called is None:
            sites.unresolved(_last_word(callee), call)
            return None
        is_resolved = False
        for each in called.options if type(called) is Candidates else (called,):
            is_resolved |= self._record_call(each, call, each is called)
        if not is_resolved:
            sites.unresolved(_last_word(callee), call)
        if type(called) is Outside and (
            special := self._standard_result(called.name, call, arguments)
        ):
            return special
        return self.inference.result_of(called)

    def _note_named_call(self, call: Call) -> None:
        name = call.callee
        if type(name) is Operation and name.operator == "[]":
            name = name.operands[0]
        elif type(name) is Call and name.callee == "type" and _has_bases(call):
            name = "type"  # As in `type(base)(name, (base,), {})`.
        if type(name) is not str or (name in _TYPE and not _may_have_three_arguments(call)):
            return
        first = name.partition(".")[0]
        step = self.imports[first][1] if first in self.imports else None
        if step or first not in self.variables or not self.in_function:
            callee = NamedCallee(name, self.scope, self.in_function, step)
            self.sites.named_calls.append((self.sites.statement_line, callee))

    def _record_call(self, called: Type, call: Call, certain: bool) -> bool:
        """Returns whether it is known what is called."""
        if type(called) is Instance and type(called.cls) is PyClass:
            called = self.symbols.member(called, "__call__").type
        if type(called) is Callee:
            is_super = (
                type(call.callee) is Attribute and _last_word(call.callee.owner, "") == "super"
            )
            virtual = may_be_of_a_subclass(called.receiver) and not is_super
        elif type(called) is Outside:
            called, virtual = Callee(called.name, None), False
        elif type(called) is PyClass or type(called) is Subclass:
            virtual = type(called) is Subclass
            symbol = self.symbols.of_value(called.cls if isinstance(called, Subclass) else called)
            called = Callee(symbol.name, symbol.id)
        else:
            return False
        self.sites.call(called, call, virtual, certain)
        return True

    def _standard_result(self, name: str, call: Call, arguments: list[Type]) -> Type:
        """For the functions whose result, or effect, depends on their arguments."""
        if name == "builtins.super":
            named = arguments[0] if arguments else None
            return (
                Super(named, self.super.receiver)
                if self.super and type(named) is PyClass
                else self.super
            )
        if not arguments:
            return None
        written, first = call.arguments[0], arguments[0]
        if name in _TESTS_OF_A_TYPE and type(written) is str:
            self.tested.add(written)
        if name == "builtins.setattr" and Const not in map(type, call.arguments[1:2]):
            target = first.cls if type(first) is Instance else first
            if isinstance(target, (PyClass, PyModule)):
                self.sites.assigned.add(any_name_of(name_of(target)))
        if name in _TAKE_A_NAME:
            return self._result_for_a_name(name, call)
        if name == "builtins.type" and type(first) is Instance and type(first.cls) is PyClass:
            return Subclass(first.cls) if len(arguments) == 1 else None
        return containers.result_of_function(name, first, self.inference.library)

    def _result_for_a_name(self, function: str, call: Call) -> Type:
        match function, call.arguments:
            case "typing.cast", (annotation, _):
                return self.inference.annotations.meaning(annotation, self.scope).type
            case "builtins.setattr", (_, Const(value=str() as attribute), _):
                self.sites.assigned.add(attribute)
            case _, (_, Const(value=str() as attribute), *_) if function in _PROBES:
                self.sites.probed.add(attribute)
            case _, (Const(value=str() as imported), *_) if function in _IMPORTERS:
                return self._dynamic_import(
                    imported, call, is_module=function != "builtins.__import__"
                )
        return None

    def _dynamic_import(self, name: str, call: Call, *, is_module: bool) -> Type:
        module = self.scope.module
        if name[:1] == ".":
            given = [*call.arguments[1:], *[k.value for k in call.keywords if k.name == "package"]]
            anchor = module.scope.end().evaluate(given[0]) if given else None
            if (
                not isinstance(anchor, str)
                or not anchor
                or anchor.count(".") < len(name) - len(name.lstrip(".")) - 1
            ):
                return None
            name = resolve_name(name, anchor)
        if not all(map(str.isidentifier, name.split("."))):
            return None
        guarded = "ImportError" in self.sites.expected
        self.sites.dynamic_imports.append(DynamicImport(name, call.line, self.in_function, guarded))
        found = module.interpreter.find(name, module)
        return found if is_module and isinstance(found, (PyModule, Outside)) else None

    def _operation(self, expr: Operation, kind: UseKind) -> Type:
        symbol, operands = expr.operator, expr.operands
        if symbol == "[]":
            owner = self.type_of(operands[0], kind)
            self.type_of(index := operands[1])
            if type(owner) is PyClass or (type(index) is Operation and index.operator == ":"):
                return owner if type(owner) is PyClass or containers.element_of(owner) else None
            if type(owner) is Instance and type(owner.cls) is PyClass:
                return self.inference.result_of(self.symbols.member(owner, "__getitem__").type)
            return containers.item_of(owner)
        if symbol == ":=":
            self.assign(operands[0], value := self.type_of(operands[1]))
            return value
        if symbol == "if":
            self.type_of(operands[1])
            return joined([self.type_of(operands[0]), self.type_of(operands[2])])
        if symbol == "await":
            around, self.sites.awaited = self.sites.awaited, operands[0]
            awaitable = self.type_of(operands[0])
            self.sites.awaited = around
            return self.inference.unwrapped(awaitable, "await")
        types = []
        for operand in operands:
            types.append(self.type_of(operand))
        if symbol == "or":
            return joined(types)
        if symbol == "with":
            return self.inference.unwrapped(types[0], "with")
        return self.inference.text if symbol == "f" else None

    def _display(self, display: Display, kind: UseKind) -> Type:
        if not display.items:
            return containers.container(self.inference.library, display.kind)
        kind = kind if kind == "catches" else "refers"
        types = [self.type_of(item, kind) if item != "**" else None for item in display.items]
        is_known = (
            display.kind == "tuple"
            and len(types) <= MAX_CANDIDATES
            and Operation not in map(type, display.items)
        )
        return containers.container(
            self.inference.library, display.kind, *(types if is_known else ())
        )

    def _comprehension(self, expr: Comprehension) -> Type:
        frame = self
        for clause in expr.clauses:
            source = frame.type_of(clause.source)
            frame = self.inner(()) if frame is self else frame
            frame.assign(clause.target, self.element_of(source))
            for condition in clause.conditions:
                frame.type_of(condition)
        element = frame.type_of(expr.element)
        if expr.kind == "dict":
            return containers.container(
                self.inference.library, "dict", *containers.parts_of(element, 2)
            )
        return containers.container(
            self.inference.library, "set" if expr.kind == "set" else "list", element
        )

    def element_of(self, source: Type) -> Type:
        if type(source) is Instance and type(source.cls) is PyClass:
            source = self.inference.result_of(self.symbols.member(source, "__iter__").type)
        return containers.element_of(source)


def _use_kind(what: str, kind: UseKind) -> UseKind:
    if what == "class":
        return "constructs" if kind == "calls" else kind
    return "calls" if kind == "calls" or (kind == "raises" and what == "function") else "refers"


def _last_word(callee: Expr, otherwise: str = "()") -> str:
    if type(callee) is str:
        return callee.rpartition(".")[2]
    if type(callee) is Call and not otherwise:
        return _last_word(callee.callee)
    return callee.name if type(callee) is Attribute else otherwise


def _has_bases(call: Call) -> bool:
    bases = call.arguments[1] if len(call.arguments) == 3 else None
    return type(bases) is Display and bases.kind == "tuple"


def _may_have_three_arguments(call: Call) -> bool:
    is_unpacked = any(type(each) is Operation and each.operator == "*x" for each in call.arguments)
    return is_unpacked or len(call.arguments) == 3


def may_be_error(cls: PyClass | Outside) -> bool:
    """A third-party name counts if it is spelled as a class: `raise api.fail(...)` is any call."""
    if isinstance(cls, Outside) and not cls.mro:
        return cls.name.rpartition(".")[2][:1].isupper()
    return ancestry.descends_from(cls, ERROR_ROOT)
