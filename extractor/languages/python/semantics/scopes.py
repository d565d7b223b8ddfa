"""Namespaces that remember every binding, so that a name resolves as it did at its place of use."""

from __future__ import annotations

import sys
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from operator import itemgetter
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

from msgspec import Struct

from extractor.languages.base import SourceFile
from extractor.languages.python.ledger import Call, Expr, Ledger, Step
from extractor.languages.python.semantics.bodies import Bodies
from extractor.languages.python.semantics.standard import Library
from extractor.languages.python.semantics.values import AbstractValue, Lazy, Option, Value, either
from extractor.languages.resolver import Lookups
from extractor.model.config import Config

END = sys.maxsize
IN_A_LOOP = "a loop runs"
MAX_STEPS = 50_000
"""The steps that one statement may spend on loops and calls."""
MAX_FRUITLESS_CALLS = 24
"""The calls that it may follow without any of them giving a new class."""
_COST_OF_A_CALL = 10
_ORDER = itemgetter(0)

Usage = Literal["refers", "calls", "raises", "catches", "awaits", "passes through"]
"""What is done with a value. A dotted name passes through all its parts but the last."""
Flow = Literal["next", "return", "raise", "break", "continue"]
State = Literal["runs", "script", "typing", "dead"]
_STATES: tuple[State, ...] = ("runs", "script", "typing", "dead")
Product = Literal["classes", "globals", "objects", "undecided", "nothing"]
"""What a function gives: new classes that it returns, or binds in its module; other objects that
may hold a class; what only a run with the real arguments can show; or nothing of the kind."""


class Interpreter(Protocol):
    """The whole interpreter, for its parts to call back."""

    config: Config
    library: Library
    matchers: Sequence[Any]
    """Each is a `Matcher`, which is defined above this module."""
    maker_words: frozenset[str]
    decorator_words: frozenset[str]
    products: dict[tuple[Place, int], Product]
    """A memo of `product`."""
    leads_to_a_maker: dict[tuple[Place, int], bool]
    """A memo, by the place of a `def` and the depth of the call."""
    running: list[PyModule]
    """The modules whose run has begun and not ended, the outermost first."""
    in_bodies_of: PyModule | None
    makers: dict[tuple[Value, int], Any]
    """A memo of the matcher for each callee and number of arguments."""
    decorators: dict[Value, Any]
    """A memo of the matcher for each decorator."""
    runs_with_unknown_arguments: dict[Place, Scope | None]
    """A memo of each function's scope for unknown arguments, by the place of its `def`."""

    def evaluate(self, expr: Expr, place: Place, usage: Usage = ...) -> Value: ...
    def execute(self, steps: Sequence[Step], place: Place) -> Flow: ...
    def find(self, name: str, importer: PyModule) -> Value: ...

    def submodule(self, package: PyModule, name: str, asker: PyModule) -> PyModule | None: ...

    def modules_ending(self, ending: str, asker: PyModule) -> list[PyModule]: ...
    def reading_bodies_of(self, module: PyModule | None) -> AbstractContextManager[None]: ...
    def product(self, function: Any) -> Product: ...

    def starred(self, star: Binding, name: str) -> Choices: ...


class Branch(Struct, frozen=True):
    """Whether code runs on import, only as a script, only for a type checker, or never."""

    state: State = "runs"
    guard: str = ""
    second_choice: bool = False

    def within(self, state: State, guard: str, *, second_choice: bool = False) -> Branch:
        return Branch(
            state if self.state == "runs" else max(self.state, state, key=_STATES.index),
            f"{self.guard} and {guard}"[:200] if self.guard and guard else self.guard or guard,
            self.second_choice or second_choice,
        )

    @property
    def is_live(self) -> bool:
        return self.state in ("runs", "script")


class Budget(Struct):
    left: int = MAX_STEPS
    calls: int = MAX_FRUITLESS_CALLS

    def spend(self, amount: int = 1) -> bool:
        self.left -= amount
        return self.left >= 0

    def affords_call(self) -> bool:
        self.calls -= 1
        return self.spend(_COST_OF_A_CALL) and self.calls >= 0

    def renew_calls(self) -> None:
        self.calls = MAX_FRUITLESS_CALLS


class Place(Struct, eq=False):
    """A moment in the run of a scope."""

    scope: Scope
    order: int
    line: int
    branch: Branch = Branch()
    budget: Budget | None = None
    """Shared by all that one statement sets off. None outside loops and calls."""

    @property
    def interpreter(self) -> Interpreter:
        return self.scope.module.interpreter

    def evaluate(self, expr: Expr) -> Value:
        return self.scope.module.interpreter.evaluate(expr, self)

    def defer(self, expr: Expr) -> Lazy:
        return Lazy(lambda: self.scope.module.interpreter.evaluate(expr, self), expr)

    def current_budget(self) -> Budget:
        self.budget = self.budget or Budget()
        return self.budget

    def callers(self) -> list[Place]:
        """This place, then each call that led to it."""
        chain = [self]
        while caller := chain[-1].scope.caller:
            chain.append(caller)
        return chain


class Binding(Struct, eq=False):
    name: str
    """As written, not mangled."""
    value: Lazy
    place: Place
    step: Step | None = None
    declared: AbstractValue | None = None
    """What a class statement made, before any decorator."""


Choices: TypeAlias = tuple[Binding, ...]
"""The bindings that a name may have, the likeliest first. None at all if it is unbound."""


def value_of(choices: Choices) -> Value:
    if len(choices) == 1:
        return choices[0].value.get()
    return either([Option(b.value.get(), b.place.branch.guard) for b in choices])


class Annotation(NamedTuple):
    expr: Expr | None
    place: Place


class Scope(AbstractValue):
    """As a value, it is what `globals()` or `locals()` gives."""

    def __init__(
        self,
        kind: Literal["module", "class", "function"],
        module: PyModule,
        path: tuple[str, ...] = (),
        outer: Place | None = None,
        caller: Place | None = None,
    ) -> None:
        self.kind, self.module, self.path, self.caller = kind, module, path, caller
        while outer and outer.scope.kind == "class":  # A class body encloses nothing.
            outer = outer.scope.outer
        self.outer: Place | None = outer
        self.clock = 0
        self.log: list[Binding] = []
        """Every binding, on any branch."""
        self.history: dict[str, list[tuple[int, Choices]]] = {}
        self.current: dict[str, Choices] = {}
        """The names that are bound now: once it has run, in the end."""
        self.typed: dict[str, Choices] = {}
        """What is bound under TYPE_CHECKING."""
        self.possibly_unbound: set[str] = set()
        """Names that some undecided path leaves without a binding."""
        self.stars: list[Binding] = []
        self.annotations: dict[str, Annotation] = {}
        self.global_names: tuple[str, ...] = ()
        self.results: list[Option] = []
        self.may_raise = False
        """Whether its run came to a `raise`."""
        self.warnings: list[tuple[Call, Place]] = []
        """The calls of `warn` that its run came to."""
        self.owner: AbstractValue | None = None
        """The class whose body it is."""
        self.type_parameters: tuple[str, ...] = ()
        self.escapes: list[tuple[Flow, dict[str, Choices]]] = []
        """What was bound on undecided paths that left the round of the current loop."""
        self.is_unbroken: bool | None = True
        """Whether the last loop ran to its end."""
        self.open = False
        """Whether it may have names that could not be read."""
        self._written: list[str] = []

    def key(self, name: str) -> str:
        return mangled(name, self.path[-1]) if "__" in name and self.kind == "class" else name

    def at(self, key: str, order: int = END) -> Choices:
        if order >= self.clock:
            return self.current.get(key, ())
        entries = self.history.get(key)
        if not entries:
            return ()
        index = bisect_right(entries, order, key=_ORDER)
        return entries[index - 1][1] if index else ()

    def bind(self, binding: Binding) -> None:
        self.log.append(binding)
        self.write(self.key(binding.name), (binding,))

    def write(self, key: str, choices: Choices) -> None:
        self.clock += 1
        self.history.setdefault(key, []).append((self.clock, choices))
        self._written.append(key)
        if choices:
            self.current[key] = choices
        else:
            self.current.pop(key, None)

    def run_and_undo(self, run: Callable[[], Flow]) -> tuple[Flow, dict[str, Choices]]:
        """Run a branch, take back what it bound, and return that."""
        start, mark = self.clock, len(self._written)
        flow = run()
        changes = {key: self.at(key) for key in self._written[mark:]}
        for key in changes:
            self.write(key, self.at(key, start))
        del self._written[mark:]
        return flow, changes

    def end(self) -> Place:
        return Place(self, END, 0)


def mangled(name: str, class_name: str) -> str:
    if name[:2] != "__" or name[-2:] == "__" or not class_name.strip("_"):
        return name
    return f"_{class_name.lstrip('_')}{name}"


class PyModule(AbstractValue):
    """Without a `file` it is from a search path, or a folder with no `__init__.py`."""

    def __init__(
        self,
        interpreter: Interpreter,
        name: str,
        unit: str | None,
        read: Callable[[], Ledger | None],
        file: SourceFile | None = None,
        *,
        is_package: bool = False,
        is_stub: bool = False,
    ) -> None:
        self.interpreter, self.name, self.unit = interpreter, name, unit
        self._read, self.file, self.path = read, file, file.path if file else ""
        self.is_package, self.is_stub = is_package, is_stub
        self.package = name if is_package else name.rpartition(".")[0]
        self.scope = Scope("module", self)
        self.progress: Literal["new", "running", "done"] = "new"
        self.raises_on_import = False
        """Whether importing it raises, on the target."""
        self.idle_lines: set[int] = set()
        """Those of statements that do not run on the target."""
        self.typing_lines: set[int] = set()
        """Those among them that type checkers read."""
        self.open_lines: set[tuple[PyModule, int]] = set()
        """Statements that bind names which cannot be read, and its calls that led there."""
        self.lookups = Lookups()
        self.loaded: set[str] = set()
        """The modules that its imports name, and their packages."""
        self.installs: dict[str, Lazy] = {}
        """What it puts into `sys.modules`."""

    @cached_property
    def ledger(self) -> Ledger | None:
        """After an edit, few are asked for."""
        return self._read()

    @cached_property
    def bodies(self) -> Bodies:
        return Bodies(self.ledger or Ledger(), self.interpreter.maker_words)

    def run(self) -> Scope:
        running = self.interpreter.running
        if self.progress == "new":
            self.progress = "running"
            running.append(self)
            try:
                self.interpreter.execute(
                    self.ledger.body if self.ledger else (), Place(self.scope, 0, 1)
                )
            finally:
                running.pop()
            self.progress = "done"
        elif self.progress == "running" and running[-1:] != [self]:
            # It is seen half run, and how far that is depends on where the cycle was entered.
            for module in running:
                module.note_influence(running[0])
        return self.scope

    def note_influence(self, other: PyModule) -> None:
        """What this module holds depends on the code of one that it need not import."""
        if other is not self and other.file:
            self.lookups.influenced_by.add(other.file.path)
