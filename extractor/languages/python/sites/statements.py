"""What the statements of a module, a class or a function add to the record."""

from collections.abc import Callable, Collection, Sequence

from extractor.languages.python.ledger import (
    Arm,
    Assign,
    Call,
    ClassStatement,
    Display,
    Exit,
    Expr,
    Function,
    If,
    Import,
    Loop,
    Operation,
    Step,
    Try,
    is_starred,
    last_word,
    parts_of,
    target_names,
)
from extractor.languages.python.semantics.bodies import steps_of
from extractor.languages.python.semantics.inferring.flow import Walk
from extractor.languages.python.semantics.inferring.knowledge import Knowledge
from extractor.languages.python.semantics.objects import name_of
from extractor.languages.python.semantics.scopes import PyModule, Scope
from extractor.languages.python.semantics.types import Symbol
from extractor.languages.python.semantics.values import Outside, Value, forced, outcomes
from extractor.languages.python.sites.recorder import ABSENCES, Recorder
from extractor.languages.python.sites.skimming import Skimmer, is_of_note
from extractor.languages.python.sites.version_guards import VersionGuards
from extractor.model.cards import UseKind

_IMPORT_ERRORS = frozenset(["ImportError", "ModuleNotFoundError", "Exception", "BaseException"])


class Block(Walk):
    """`define` is called for each function and class among its statements."""

    def __init__(
        self,
        knowledge: Knowledge,
        sites: Recorder,
        skimmer: Skimmer,
        home: Scope,
        define: Callable[[Function | ClassStatement, "Block"], Value],
        names_from: Scope | None = None,
    ) -> None:
        super().__init__(knowledge, knowledge.frame(names_from or home), home)
        self.frame.observer, self._sites, self._define = sites, sites, define
        self._skimmer = skimmer
        self.frame.class_name = home.path[-1] if home.kind == "class" else ""
        self.annotations: dict[str, Expr] = {}
        """Those of the parameters."""
        self.callees_of_note: Collection[str] | None = None
        """In a body that is skimmed, only the statements that call one of these are recorded."""
        self._fallbacks: set[int] = set()
        """The ids of the blocks that are for a library without something which this one has."""
        self._undecided_test: Arm | None = None
        """The arm after whose test the code is in doubt."""
        self._insisted: set[int] = set()
        """The lines of the imports in a `try` whose handlers only raise another error."""
        self._tried: dict[int, list[str]] = {}
        """The ids of what a `try` called, by its line."""

    def run(self, node: Function) -> None:
        around, self._sites.guards = self._sites.guards, VersionGuards(self.home.module)
        self._fallbacks = set()  # Its steps are decoded anew, so their ids do not last.
        super().run(node)
        self._sites.guards = around

    def walk(self, steps: Sequence[Step]) -> bool:
        """What the version of a library rules out is passed over, and what it may is in doubt."""
        sites, goes_on, is_cut_off = self._sites, True, False
        around = sites.in_doubt, sites.expected
        if id(steps) in self._fallbacks:
            sites.expected |= ABSENCES
        for step in steps:
            if is_cut_off:
                sites.mentioned.update(words_in(step, self.home.module))
            elif self.callees_of_note is not None:
                goes_on &= self._skim(step, is_noted=is_of_note(step, self.callees_of_note))
            elif type(step) is If:
                answers = [a.test and sites.guards.answer(a.test, self.frame) for a in step.arms]
                is_decided = self.frame.in_function and bool in map(type, answers)
                live = self._without_idle_arms(step, answers) if is_decided else step
                goes_on &= self._guarded(live, is_undecided="undecided" in answers)
                is_cut_off = is_decided and not goes_on
            else:
                goes_on &= self.step(step)
        sites.in_doubt, sites.expected = around
        return goes_on

    def _skim(self, step: Step, *, is_noted: bool) -> bool:
        """Unobserved, a statement only binds its names, to values that are worked out on demand."""
        around, self.frame.observer = self.frame.observer, self._sites if is_noted else None
        self._sites.statement_line = step.line
        goes_on = Walk.step(self, step)
        self.frame.observer = around
        return goes_on

    def _guarded(self, step: If, *, is_undecided: bool) -> bool:
        """An arm that ends in an exit leaves the code after it as its `else`."""
        sites, in_doubt, taken = self._sites, self._sites.in_doubt, None
        for arm in step.arms:
            has = sites.guards.presence(arm.test, self.frame) if arm.test and not taken else None
            if taken or has is False:
                self._fallbacks.add(id(arm.body))
            taken = arm if has else taken
        first = step.arms[0]
        if is_undecided and not (type(first.test) is Operation and first.test.operator == "or"):
            self._undecided_test = first  # It runs whatever it answers, so it has to work.
        else:
            sites.in_doubt |= is_undecided
        goes_on = self.step(step)
        if taken and Exit in map(type, taken.body):
            sites.expected |= ABSENCES
        if not (is_undecided and any(Exit in map(type, arm.body) for arm in step.arms)):
            sites.in_doubt = in_doubt
        return goes_on

    def _without_idle_arms(self, step: If, answers: Sequence[object]) -> If:
        arms: list[Arm] = []
        is_settled = False
        for arm, answer in zip(step.arms, answers, strict=True):
            if type(answer) is bool and not is_settled:
                self.test(arm)
            if is_settled or answer is False:
                self._sites.mentioned.update(words_in(If(arm.line, (arm,)), self.home.module))
            else:
                is_settled = answer is True
                arms.append(Arm(arm.line, None, arm.body) if is_settled else arm)
        return If(step.line, tuple(arms) or (Arm(step.line, None, ()),))

    def step(self, step: Step) -> bool:
        if self.frame.in_function and (type(step) is Assign or type(step) is Import):
            self._sites.guards.note(step, self.frame)
        self._sites.statement_line = step.line
        self._sites.assigning = last_word(step.targets[0]) if type(step) is Assign else ""
        is_idle = not self.frame.in_function and step.line in self.home.module.idle_lines
        if is_idle and type(step) not in (Import, If):
            self._sites.mentioned.update(words_in(step, self.home.module))
            return True
        if not self.frame.in_function and self._skimmer.only_binds(step, self.home.module):
            return self._skim(step, is_noted=False)
        return super().step(step)

    def definition(self, step: Function | ClassStatement) -> Value:
        return self._define(step, self)

    def annotate(
        self, annotation: Expr, kind: UseKind, via: str = "", *, is_plain: bool = False
    ) -> None:
        """Record what an annotation names. One that `is_plain`, and not quoted, may be run."""
        for symbol in self.knowledge.annotations.meaning(annotation, self.home, self.hidden).named:
            if symbol.kind == "missing":
                self._sites.miss(symbol, "attribute", raises=is_plain and self._runs_annotations())
            elif symbol.kind in ("class", "constant", "function"):
                self._sites.use(kind if symbol.kind == "class" else "refers", symbol, via)
        if type(annotation) is not str:
            for note in _notes_in(annotation):
                self.visit(note)

    def _runs_annotations(self) -> bool:
        module = self.home.module
        is_deferred = module.is_stub or module.interpreter.library.minor >= 14
        steps = module.ledger.body if module.ledger else ()
        futures = [
            each.name for each in steps if type(each) is Import and each.module == "__future__"
        ]
        return not is_deferred and "annotations" not in futures

    def assignment(self, step: Assign) -> None:
        if self.frame.observer is None:
            return super().assignment(step)
        target, value = step.targets[0], step.value
        held = self._held_by(target)
        # In `query: query.Kind = ...`, a checker takes the `query` around the class.
        if step.annotation is not None and not str(step.annotation).startswith(f"{target}."):
            is_plain = not (step.is_quoted or self.frame.in_function)
            self.annotate(step.annotation, "holds" if held else "refers", held, is_plain=is_plain)
        elif held and type(value) is str and value in self.annotations:
            self.annotate(self.annotations[value], "holds", held)
        if type(value) is Operation and value.operator == "type":
            self.annotate(value, "refers")
        if value is not None and type(target) is Display:
            is_awaited = type(value) is Operation and value.operator == "await"
            call = value.operands[0] if type(value) is Operation and is_awaited else value
            starred = sum(map(is_starred, target.items))
            self._sites.unpacking = call, (len(target.items) - starred, bool(starred))
        super().assignment(step)
        if value is not None and (held or type(target) is Display):
            self._record_held(target, value)
        return None

    def _held_by(self, target: Expr) -> str:
        """The attribute that a target sets on the class or on `self`, if any."""
        if type(target) is not str:
            return ""
        if "." not in target:
            return "" if self.frame.in_function or self.home.kind != "class" else target
        owner, _, name = target.rpartition(".")
        return name if owner == self.own else ""

    def _record_held(self, target: Expr, value: Expr) -> None:
        if type(target) is Display and type(value) is Display:
            for part, item in zip(target.items, value.items, strict=False):
                self._record_held(part, item)
        elif type(value) is Operation and value.operator in ("or", "if"):
            for choice in value.operands[::2] if value.operator == "if" else value.operands:
                self._record_held(target, choice)
        elif type(value) is Call and (held := self._held_by(target)):
            callee = value.callee.operands[0] if type(value.callee) is Operation else value.callee
            made = forced(self.frame.snapshot().evaluate(callee)) if type(callee) is str else None
            for symbol in map(self.knowledge.symbols.of_value, outcomes(made)):
                if symbol.kind == "class":
                    self._sites.use("holds", symbol, held)

    def importing(self, step: Import) -> Symbol | None:
        module, sites = self.home.module, self._sites
        if self.frame.observer is None:
            is_global = self.home.kind == "module" and not self.frame.in_function
            return None if is_global else super().importing(step)
        source = module.interpreter.find(step.module, module)
        is_idle = step.line in module.idle_lines and step.line not in self._insisted
        if is_idle and step.line not in module.typing_lines:
            name = name_of(source)
            sites.mentioned.update([step.name, f"{name}.{step.name}"] if step.name else [name])
            return None
        if isinstance(source, Outside) and (
            absent := self.knowledge.symbols.first_absent(source.name, module)
        ):
            sites.miss(absent, "import")
        symbol = super().importing(step)
        if symbol and symbol.kind == "missing":
            sites.miss(symbol, "import")
        elif step.name and not is_idle:
            sites.read_at_run_time(source, step.name, "import")
        return symbol

    def test(self, arm: Arm) -> None:
        self._sites.statement_line = arm.line
        super().test(arm)
        if arm is self._undecided_test:
            self._sites.in_doubt, self._undecided_test = True, None

    def attempt(self, step: Try) -> bool:
        sites, around = self._sites, self._sites.expected
        caught = {
            name
            for arm in step.handlers
            for name in (target_names(arm.test) if arm.test else ["Exception"])
        }
        is_a_probe = len(step.body) == 1 and type(step.body[0]) not in (If, Loop, Try)
        swallows = not any(_raises(each) for arm in step.handlers for each in arm.body)
        tolerated = ABSENCES if is_a_probe and swallows and "Exception" in caught else caught
        sites.expected = around.union(tolerated, ["ImportError"] if caught & _IMPORT_ERRORS else [])
        if all(any(_raises(each) for each in arm.body) for arm in step.handlers):
            sites.expected -= {"ImportError"} - around
            self._insisted |= {each.line for each in step.body if type(each) is Import}
        first_call = len(sites.calls)
        doubts, uses = len(sites.missing) + len(sites.unresolved_calls), sites.resolved
        goes_on = super().attempt(step)
        sources = [self._source_of(each) for each in step.body if type(each) is Import]
        is_sound = doubts == len(sites.missing) + len(sites.unresolved_calls)
        if (
            is_sound
            and caught <= ABSENCES - {"TypeError"}
            and (sources or uses < sites.resolved)
            and all(sources)
        ):
            self._fallbacks.update(id(arm.body) for arm in step.handlers)
        sites.expected = around
        if "TypeError" in caught:
            self._tried[step.line] = [call.callee_id for call in sites.calls[first_call:]]
        return goes_on

    def _source_of(self, step: Import) -> PyModule | None:
        module = self.home.module
        found = module.interpreter.find(step.module, module)
        is_idle = step.line in module.idle_lines
        return found if type(found) is PyModule and not is_idle else None

    def handler(self, arm: Arm, step: Try) -> bool:
        sites, retried = self._sites, self._sites.retried
        sites.statement_line = arm.line
        if arm.test and "TypeError" in target_names(arm.test):
            # A second try with other arguments is meant for an override of an older shape.
            sites.retried = retried.union(self._tried[step.line])
        expected = sites.expected
        sites.expected |= ABSENCES if id(arm.body) in self._fallbacks else set()
        goes_on = super().handler(arm, step)
        sites.expected = expected
        sites.retried = retried
        return goes_on


def _raises(step: Step) -> bool:
    return type(step) is Exit and step.keyword == "raise"


def _notes_in(annotation: Expr) -> list[Expr]:
    """What `Annotated[T, Depends(check)]` holds besides its type."""
    match annotation:
        case Operation(operator="[]", operands=(str() as head, Display(items=(first, *notes)))) if (
            head.endswith("Annotated")
        ):
            return [*_notes_in(first), *notes]
        case Operation(operands=parts) | Display(items=parts):
            return [note for part in parts for note in _notes_in(part)]
    return []


def words_in(step: Step, module: PyModule) -> set[str]:
    """Every word of a statement that is not walked, such as one for another platform."""
    words: set[str] = set()
    for part in parts_of(step):
        if type(part) is str:
            words.update([word for word in part.split(".") if word.isidentifier()])
        elif type(part) is Function:
            for inner in steps_of(module.bodies.of(part)):
                words |= words_in(inner, module)
    return words
