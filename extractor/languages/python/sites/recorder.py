"""Write down what the expressions of one file touch, as the model's records."""

from collections import defaultdict
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from extractor.languages.python import ledger
from extractor.languages.python.combining import any_name_of
from extractor.languages.python.ledger import last_word
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.builtins import name_to_import
from extractor.languages.python.semantics.calls import shape_of_call
from extractor.languages.python.semantics.frames import Frame, Usage, Work
from extractor.languages.python.semantics.inferring.inference import Inference
from extractor.languages.python.semantics.inferring.results import is_loader
from extractor.languages.python.semantics.inferring.standard_results import lacked_by
from extractor.languages.python.semantics.loaders import IMPORTERS_OF_OBJECTS
from extractor.languages.python.semantics.objects import PyClass, name_of
from extractor.languages.python.semantics.registry import ERROR_ROOT
from extractor.languages.python.semantics.scopes import PyModule, Scope
from extractor.languages.python.semantics.types import (
    LOADED,
    Callee,
    Instance,
    Subclass,
    Super,
    Symbol,
    Untyped,
    class_of,
    may_be_of_a_subclass,
)
from extractor.languages.python.semantics.values import (
    Alias,
    Arguments,
    Either,
    Outside,
    Seq,
    Value,
    forced,
    outcomes,
)
from extractor.languages.python.sites.dispatches import Dispatches
from extractor.languages.python.sites.strings import is_meant_as_code, mentioned_in, named_by
from extractor.languages.python.sites.version_guards import VersionGuards
from extractor.model.cards import Use, UseKind
from extractor.model.sites import Access, Call, MissingName, Read, UnresolvedCall
from extractor.model.tree import Gap

ABSENCES = frozenset(["AttributeError", "ImportError", "ModuleNotFoundError", "TypeError"])
"""What comes of asking a library for what another of its releases has."""
_TYPE = ("type", "builtins.type")
_IMPORTERS = ("importlib.import_module", "builtins.__import__")


class NamedCallee(Struct, frozen=True):
    """What is called by a global or imported name, and may turn out to make a class."""

    name: str
    scope: Scope
    in_function: bool
    local_import: ledger.Import | None


class DynamicImport(NamedTuple):
    module: str
    line: int
    in_function: bool
    guarded: bool


class Recorder:
    """The observer of a frame. The fields from `user` on say where the walk is."""

    def __init__(self, module: PyModule, inference: Inference) -> None:
        self.path, self._module, self._inference = module.path, module, inference
        self._symbols, self._registry = inference.symbols, inference.symbols.registry
        self.calls: list[Call] = []
        self.outside_calls: list[Call] = []
        self.unresolved_calls: list[UnresolvedCall] = []
        self.accesses: list[Access] = []
        self.missing: list[MissingName] = []
        self.untyped_reads: dict[str, list[Read]] = defaultdict(list)
        """By the parameter of no known type on which they are made."""
        self.dispatches = Dispatches(module.path, inference)
        self.gaps: list[Gap] = []
        self.named_calls: list[tuple[int, NamedCallee]] = []
        """Each with the line of its statement."""
        self.dynamic_imports: list[DynamicImport] = []
        self.mentioned: set[str] = set()
        """Names that may mean something of the workspace, though that could not be decided."""
        self.assigned: set[str] = set()
        """Attributes that are assigned from outside their class or module."""
        self.probed: dict[str, set[str]] = {}
        """The names that `hasattr` or `getattr` asks for, each with the functions that ask, and the
        last words of what they ask. Outside functions, it is "" that asks."""
        self.uses: list[Use] = []
        self.user, self.via = module.name, ""
        self.user_id: str | None = None
        self.own_class: PyClass | None = None
        self.statement_line = 0
        self.expected: frozenset[str] = frozenset()
        """The errors that the code is ready for here."""
        self.guards = VersionGuards(module)
        self.in_doubt = False
        """Whether a version that is not known decides if the code here runs."""
        self.retried: frozenset[str] = frozenset()
        """Within `except TypeError`, the ids of what its `try` called."""
        self.unpacking: tuple[ledger.Expr, tuple[int, bool]] | None = None
        """The value of the last assignment that has several targets, and its `unpacked_into`."""
        self.assigning = ""
        """The last word of the target of the current statement."""
        self._calls: list[ledger.Call] = []
        self._patched: set[tuple[object, str]] = set()
        """The missing members that the file has itself assigned so far."""

    @property
    def line(self) -> int:
        return self._calls[-1].line if self._calls else self.statement_line

    @property
    def resolved(self) -> int:
        """It grows with each site that leads into the workspace."""
        return len(self.uses) + len(self.calls) + len(self.accesses)

    def use(self, kind: UseKind, symbol: Symbol, via: str = "") -> None:
        self.uses.append(
            Use(kind, symbol.name, symbol.id, via or self.via, self.path, self.statement_line)
        )

    def read(self, symbol: Symbol, receiver: Value, usage: Usage) -> None:
        kind = symbol.kind
        if kind == "other":
            if usage == "raises" or usage == "catches":
                self._thrown(symbol.value, usage)
            elif usage == "refers" and type(symbol.value) is PyModule:
                self.mentioned.add(symbol.name)  # Whoever gets a module may call all that it has.
        elif kind in ("attribute", "property", "method"):
            if kind != "method" or usage != "calls":
                self._access(symbol)
            cls = None if symbol.id else class_of(receiver)
            if type(cls) is PyClass and not cls.place.scope.module.file:
                self.mentioned.add(name_of(cls))
        elif kind == "missing":
            self.miss(symbol, "attribute", receiver)
            self.mentioned.add(symbol.name)
        elif symbol.id:
            self.use(_use_kind(kind, usage), symbol)
            if usage == "catches" and symbol.binding:
                self._thrown(symbol.binding.value.get(), usage)
        if symbol.served_as:
            name, known_as = symbol.served_as
            self.accesses.append(
                Access(self.user, name, self.path, self.line, self.user_id, known_as)
            )
        for other in symbol.others:
            self.read(other, receiver, usage)

    def read_at_run_time(
        self, module: Value, name: str, how: Literal["import", "attribute"] = "attribute"
    ) -> None:
        if absent := self._symbols.absent_at_run_time(module, name, self._module):
            self.miss(absent, how)

    def read_unknown(self, owner: Value, name: str, usage: Usage) -> None:
        if usage != "calls" or type(owner) is Either:
            self.mentioned.add(name)
        for each in outcomes(owner):
            if (
                type(each) is Untyped
                and "AttributeError" not in self.expected
                and not self.in_doubt
            ):
                call = (
                    self._record(Callee("", ""), True, False, usage) if usage == "calls" else None
                )
                read = Read(name, self.user, self.user_id, self.line, call)
                self.untyped_reads[each.reason].append(read)

    def stored(self, symbol: Symbol, receiver: Value, name: str) -> None:
        if type(receiver) is PyModule and name in receiver.scope.typed:
            self.assigned.add(name)  # Its module has it only for checkers, and gets it here.
        if symbol.kind in ("attribute", "property", "method"):
            self._access(symbol, assigns=True)
        elif symbol.id:
            self.use("refers", symbol)
        else:
            self.assigned.add(name)
            self._patched.add((symbol.owner, name))

    def _access(self, symbol: Symbol, assigns: bool = False) -> None:
        if symbol.id and (symbol.owner is not self.own_class or symbol.kind != "attribute"):
            at = self.path, self.line
            may_fail = assigns and (self.in_doubt or "AttributeError" in self.expected)
            self.accesses.append(
                Access(self.user, symbol.name, *at, self.user_id, symbol.id, assigns, not may_fail)
            )

    def _thrown(self, thrown: Value, kind: Literal["raises", "catches"], depth: int = 3) -> None:
        for each in outcomes(thrown):
            if type(each) is Seq and depth:
                for item in each.items:
                    self._thrown(item.get(), kind, depth - 1)
            elif isinstance(each, (PyClass, Outside)) and (
                each in self._registry.entries or _may_be_error(each)
            ):
                self.use(kind, Symbol("class", each, *self._registry.refer(each)))

    def missed_in_all(self, symbol: Symbol, receiver: Value, may_break: bool) -> None:
        self.miss(
            symbol, "attribute", receiver, certain=False, tolerated=not may_break, raises=False
        )

    def miss(
        self,
        symbol: Symbol,
        how: Literal["import", "attribute", "string"],
        receiver: Value = None,
        *,
        certain: bool = True,
        tolerated: bool = False,
        raises: bool = True,
    ) -> None:
        owner = symbol.owner
        entry = self._registry.entries.get(owner) if isinstance(owner, PyClass) else None
        tolerated |= ("ImportError" if how == "import" else "AttributeError") in self.expected
        tolerated |= (owner, symbol.name) in self._patched
        if self.in_doubt and not tolerated:
            tolerated, raises = True, False
        self.missing.append(
            MissingName(
                self.user,
                entry.name if entry else name_of(owner),
                symbol.name,
                self.path,
                self.line,
                how,
                entry.id if entry else None,
                certain and symbol.certain and not tolerated,
                type(receiver) is Super or may_be_of_a_subclass(receiver),
                tolerated,
                raises,
            )
        )

    def missing_names(self) -> list[MissingName]:
        """A name that the file asks for is in doubt, and where it is asked for it is expected."""
        found = []
        for each in dict.fromkeys(self.missing):
            if askers := self.probed.get(each.name):
                is_ready = each.tolerated or not each.owner_id or {"", each.user} & askers
                raises = each.raises and bool(is_ready)
                each = replace(each, certain=False, tolerated=True, raises=raises)
            found.append(each)
        return found

    def text(self, text: str) -> None:
        # A logger's name is dotted, but need not be that of any code.
        if self._calls and last_word(self._calls[-1].callee) == "getLogger":
            return
        self.mentioned.update(mentioned_in(text))
        for symbol in (
            named_by(text, self._module, self._symbols) if "." in text or ":" in text else ()
        ):
            if symbol.kind == "missing":
                call = self._calls[-1] if self._calls else None
                is_meant = is_meant_as_code(text, call, self.assigning, self._module.name)
                self.miss(symbol, "string", certain=is_meant, raises=is_meant)
            elif symbol.kind in ("class", "function", "constant") and symbol.id:
                self.use("string", symbol)
            elif type(symbol.value) is PyModule:
                self.mentioned.add(symbol.name)

    def choose(self, test: ledger.Expr, then: Work, otherwise: Work, frame: Frame) -> list[Value]:
        answer, before = self.guards.answer(test, frame), self.in_doubt
        self.in_doubt |= answer == "undecided"
        has, expected, values = self.guards.presence(test, frame), self.expected, []
        for holds, work in (True, then), (False, otherwise):
            self.expected = expected | ABSENCES if has is (not holds) else expected
            values += [work()] if answer is not (not holds) else []
        self.in_doubt, self.expected = before, expected
        return values

    def begin_call(self, call: ledger.Call) -> None:
        self._calls.append(call)

    def end_call(self, callee: Value, arguments: Arguments, frame: Frame, usage: Usage) -> None:
        call = self._calls[-1]
        if type(callee) is not Callee or type(callee.receiver) is not Instance:
            self._note_named_call(call, frame)
        is_known = False
        for each in outcomes(callee):
            is_known |= self._call(each, each is callee, usage)
        if not is_known:
            word = last_word(call.callee) or "()"
            self.unresolved_calls.append(UnresolvedCall(self.user, word, self.path, call.line))
        elif type(callee) is Outside and arguments.positional:
            self._standard_call(callee.name, arguments, frame)
        elif type(callee) is Callee and callee.function:
            self.dispatches.note(call, callee, arguments, frame, (self.user, self.user_id))
        if self._loads(callee) and (arguments.positional or arguments.named):
            self._loaded(callee, arguments, frame)
        self._calls.pop()

    def _call(self, callee: Value, certain: bool, usage: Usage) -> bool:
        """Returns whether it is known what is called."""
        call = self._calls[-1]
        callee = callee.origin if type(callee) is Alias else callee
        if type(callee) is Instance and type(callee.cls) is PyClass:
            method = self._symbols.member(callee, "__call__")
            callee = self._inference.value_of(method, callee) if method.kind == "method" else None
        if type(callee) is Callee:
            if self._is_handed_out(callee):
                return False  # It mostly wraps what really runs, which is not known.
            owner = call.callee.owner if type(call.callee) is ledger.Attribute else None
            is_super = type(owner) is ledger.Call and owner.callee == "super"
            virtual = may_be_of_a_subclass(callee.receiver) and not is_super
        elif type(callee) is Outside:
            callee, virtual = Callee(callee.name, None), False
        elif type(callee) is PyClass or type(callee) is Subclass:
            symbol, virtual = self._symbols.of_value(class_of(callee)), type(callee) is Subclass
            callee = Callee(symbol.name, symbol.id)
        else:
            return False
        record = self._record(callee, virtual, certain, usage)
        (self.calls if callee.id else self.outside_calls).append(record)
        return True

    def _is_handed_out(self, callee: Callee) -> bool:
        """Whether it is an inner function of another function than those that the walk is in."""
        around = callee.name.rpartition(".")[0]
        return around.endswith("<locals>") and not f"{self.user}.<locals>".startswith(around)

    def _record(self, callee: Callee, virtual: bool, certain: bool, usage: Usage) -> Call:
        """Of the call at hand."""
        call = self._calls[-1]
        cls = class_of(callee.receiver) if virtual and callee.id else None
        receiver = self._registry.entries.get(cls) if type(cls) is PyClass else None
        targets = self.unpacking[1] if self.unpacking and self.unpacking[0] is call else None
        certain &= not (self.in_doubt and callee.id)
        return Call(
            self.user,
            callee.name,
            self.path,
            call.line,
            self.user_id,
            callee.id or callee.name,
            *shape_of_call(call),
            callee.bound,
            virtual,
            certain and "TypeError" not in self.expected and callee.id not in self.retried,
            receiver.id if receiver else None,
            usage == "awaits",
            targets,
        )

    def _note_named_call(self, call: ledger.Call, frame: Frame) -> None:
        name = call.callee
        if type(name) is ledger.Operation and name.operator == "[]":
            name = name.operands[0]
        elif type(name) is ledger.Call and name.callee == "type" and _has_bases(call):
            name = "type"  # As in `type(base)(name, (base,), {})`.
        if type(name) is not str or (name in _TYPE and not _may_have_three_arguments(call)):
            return
        first = name.partition(".")[0]
        step = frame.imports[first][1] if first in frame.imports else None
        if step or first not in frame.variables or not frame.in_function:
            callee = NamedCallee(name, frame.scope, frame.in_function, step)
            self.named_calls.append((self.statement_line, callee))

    def _standard_call(self, function: str, arguments: Arguments, frame: Frame) -> None:
        """For the functions that take the name of an attribute or a module, and for `partial`."""
        given = arguments.positional
        if function in ("builtins.hasattr", "builtins.getattr", "builtins.setattr"):
            name = arguments.value(1)
            if type(name) is str and function == "builtins.setattr":
                self.assigned.add(name)
            elif type(name) is str and function == "builtins.getattr" and len(given) == 2:
                frame.member(given[0], name)
            elif type(name) is str:
                asked = last_word(arguments.positional[0].expr) or "?"
                self.probed.setdefault(name, set()).update([self.user * frame.in_function, asked])
            elif function == "builtins.setattr":
                for owner in outcomes(arguments.value(0)):
                    if isinstance(target := class_of(owner) or owner, (PyClass, PyModule)):
                        self.assigned.add(any_name_of(name_of(target)))
        elif function == "functools.partial" and type(held := arguments.value(0)) is Callee:
            call = self._record(held, may_be_of_a_subclass(held.receiver), False, "refers")
            later = replace(
                call, positional=call.positional - 1, unpacks=("*", "**"), unpacked_into=None
            )
            self.calls += [later] if held.id else []
        elif function in _IMPORTERS and (imported := name_to_import(arguments)):
            guarded = "ImportError" in self.expected
            self.dynamic_imports.append(
                DynamicImport(imported, self.line, frame.in_function, guarded)
            )

    def _loads(self, callee: Value) -> bool:
        if type(callee) is Callee:
            return callee.function is not None and is_loader(self._inference, callee.function)
        return type(callee) is Outside and callee.name in IMPORTERS_OF_OBJECTS

    def _loaded(self, loader: Value, arguments: Arguments, frame: Frame) -> None:
        loaded = self._inference.result_of(loader, arguments, frame)
        parts = loaded.items if type(loaded) is Seq else outcomes(loaded)
        values = [value for each in parts for value in outcomes(forced(each))]
        for value in values:
            if (symbol := self._symbols.of_value(getattr(value, "function", value))).id:
                self.use("string", symbol)
            elif type(value) is PyModule:
                self.mentioned.add(value.name)
        if LOADED in values:
            word = last_word(self._calls[-1].callee)
            reason = f"`{word}(…)` loads something by a name that is only known at run time"
            self.gaps.append(Gap(self.path, self.line, reason, "loader", frame.in_function))
            for symbol in lacked_by(self._inference, arguments, self._module):
                self.miss(symbol, "string", certain=False)  # It may look elsewhere too.


def _use_kind(kind: str, usage: Usage) -> UseKind:
    if kind == "class" and (usage == "raises" or usage == "catches"):
        return usage
    if usage == "calls" or (usage == "raises" and kind == "function"):
        return "constructs" if kind == "class" else "calls"
    return "refers"


def _has_bases(call: ledger.Call) -> bool:
    bases = call.arguments[1] if len(call.arguments) == 3 else None
    return type(bases) is ledger.Display and bases.kind == "tuple"


def _may_have_three_arguments(call: ledger.Call) -> bool:
    return len(call.arguments) == 3 or any(map(ledger.is_starred, call.arguments))


def _may_be_error(cls: PyClass | Outside) -> bool:
    """A third-party name counts if it is spelled as a class: `raise api.fail(...)` is any call."""
    if isinstance(cls, Outside) and not cls.mro:
        return cls.name.rpartition(".")[2][:1].isupper()
    return ancestry.descends_from(cls, ERROR_ROOT)
