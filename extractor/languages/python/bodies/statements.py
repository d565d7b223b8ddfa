"""Walk the statements of a module, a class or a function, in order."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from extractor.languages.python.bodies.expressions import Frame
from extractor.languages.python.bodies.sites import Sites
from extractor.languages.python.bodies.symbols import Symbol
from extractor.languages.python.bodies.types import (
    NONE,
    SELF,
    Type,
    doubted,
    instance_of,
    joined,
)
from extractor.languages.python.ledger import (
    OPAQUE,
    Assign,
    Call,
    ClassStatement,
    Const,
    Display,
    Exit,
    Expr,
    ExpressionStatement,
    Function,
    If,
    Import,
    Loop,
    Names,
    Operation,
    Step,
    Try,
    flattened,
    target_names,
)
from extractor.languages.python.resolving.bodies import steps_of
from extractor.languages.python.resolving.objects import PyClass, name_of
from extractor.languages.python.resolving.scopes import PyModule, Scope
from extractor.languages.python.resolving.values import Outside
from extractor.model.cards import UseKind

MAX_TRACKED = 500
"""With more variables than this, a branch is not told from the code around it."""

_IMPORT_ERRORS = frozenset(["ImportError", "ModuleNotFoundError", "Exception", "BaseException"])


class Block:
    """The statements of one scope. `enter` is called for each function and class among them."""

    def __init__(
        self,
        frame: Frame,
        home: Scope,
        enter: Callable[[Function | ClassStatement, "Block"], Type],
        hidden: frozenset[str] = frozenset(),
    ) -> None:
        """Annotations are resolved in `home`, where the type parameters `hidden` are in force."""
        self.frame, self.home, self.hidden, self._enter = frame, home, hidden, enter
        self.declared: dict[str, Type] = {}
        self.annotations: dict[str, Expr] = {}
        """Those of the parameters."""
        self.own: str | None = None
        """The name of a method's first parameter."""
        self._sites: Sites = frame.sites

    def walk(self, steps: Sequence[Step]) -> bool:
        """Returns whether the code after them may run."""
        sites, goes_on = self._sites, True
        idle = () if self.frame.in_function else self.home.module.idle_lines
        for step in steps:
            sites.statement_line = sites.line = step.line
            if step.line in idle and type(step) not in (Import, If):
                sites.mentioned.update(words_in(step, self.home.module))
            elif _STEPS[type(step)](self, step) is False:
                goes_on = False
        return goes_on

    def annotate(self, annotation: Expr, kind: UseKind, via: str = "") -> Type:
        """Record what an annotation names, and return the type that it declares."""
        meaning = self.frame.inference.annotations.meaning(annotation, self.home, self.hidden)
        for symbol in meaning.named:
            if symbol.kind == "missing":
                self._sites.miss(symbol, "attribute")
            elif symbol.kind in ("class", "constant", "function"):
                self._sites.use(kind if symbol.kind == "class" else "refers", symbol, via)
        if type(annotation) is not str:
            for note in _notes_in(annotation):
                self.frame.type_of(note)
        return meaning.type

    def _assign(self, step: Assign) -> None:
        frame, target = self.frame, step.targets[0]
        held = self._held_by(target)
        declared = None
        if step.annotation is not None:
            declared = self.annotate(step.annotation, "holds" if held else "refers", held)
        elif held and type(step.value) is str and step.value in self.annotations:
            self.annotate(self.annotations[step.value], "holds", held)
        value = None
        if type(step.value) is Operation and step.value.operator == "type":
            self.annotate(step.value, "refers")
        elif step.value is not None:
            value = frame.type_of(step.value)
            if held or type(target) is Display:
                self._record_held(target, step.value)
        for each in step.targets:
            if declared is not None and declared is not SELF and type(each) is str:
                self.declared[each] = declared
            self._bind(each, value)

    def _bind(self, target: Expr, value: Type) -> None:
        if self.declared and type(target) is str and (value is None or value is NONE):
            value = self.declared.get(target, value)
        is_global = not self.frame.in_function and self.home.kind == "module"
        if is_global and type(target) is str and len(self.home.history.get(target, ())) == 1:
            return  # It has one meaning, so a later mention of it is a use of that.
        self.frame.assign(target, value)

    def _held_by(self, target: Expr) -> str:
        """The attribute that a target sets on the class or on `self`, if any."""
        if type(target) is not str:
            return ""
        if "." not in target:
            return "" if self.frame.in_function or self.home.kind != "class" else target
        owner, _, name = target.rpartition(".")
        return name if owner == self.own else ""

    def _record_held(self, target: Expr, value: Expr) -> None:
        if (
            type(target) is Display
            and type(value) is Display
            and len(target.items) == len(value.items)
        ):
            for part, item in zip(target.items, value.items, strict=True):
                self._record_held(part, item)
        elif type(value) is Operation and value.operator in ("or", "if"):
            for choice in value.operands[::2] if value.operator == "if" else value.operands:
                self._record_held(target, choice)
        elif type(value) is Call and (held := self._held_by(target)):
            callee = value.callee.operands[0] if type(value.callee) is Operation else value.callee
            for symbol in self._symbols_named(callee):
                if symbol.kind == "class":
                    self._sites.use("holds", symbol, held)

    def _symbols_named(self, expr: Expr) -> tuple[Symbol, ...]:
        """What a global or imported name stands for. Nothing is recorded."""
        frame = self.frame
        first, *rest = expr.split(".") if type(expr) is str else [""]
        if first in frame.imports:
            symbol = frame.imports[first][0]
        elif first in frame.variables:
            known = frame.variables[first]
            symbol = frame.symbols.of_value(known if type(known) is PyClass else None)
        elif first:
            symbol = frame.symbols.global_name(first, frame.scope)
        else:
            return ()
        for name in rest:
            symbol = frame.symbols.attribute(symbol.type, name, frame.scope.module)
        return (symbol, *symbol.others)

    def _expression(self, step: ExpressionStatement) -> None:
        if type(step.value) is not Const:
            self.frame.type_of(step.value)
            self._narrow(step.value)  # As `assert isinstance(...)` does.

    def _exit(self, step: Exit) -> bool:
        if step.value is not None:
            self.frame.type_of(step.value, "raises" if step.keyword == "raise" else "refers")
        return False

    def _import(self, step: Import) -> None:
        frame, module = self.frame, self.home.module
        if step.line in module.idle_lines and step.line not in module.typing_lines:
            name = name_of(module.interpreter.find(step.module, module))
            self._sites.mentioned.update(
                [step.name, f"{name}.{step.name}"] if step.name else [name]
            )
            return
        source = module.interpreter.find(step.module, module)
        if isinstance(source, Outside) and "." in source.name:
            self._record_absent(source.name)
        symbol = frame.symbols.of_import(step, module) if step.name != "*" else None
        if symbol and symbol.kind == "missing":
            self._sites.miss(symbol, "import")
            symbol = None
        if frame.in_function or self.home.kind == "class":
            frame.variables[step.binds] = None
            if symbol:
                frame.imports[step.binds] = (symbol, step)

    def _record_absent(self, name: str) -> None:
        """The first part of a module's name that its package lacks."""
        module, parts = self.home.module, name.split(".")
        for size in range(len(parts) - 1, 0, -1):
            package = module.interpreter.find(".".join(parts[:size]), module)
            if isinstance(package, PyModule):
                if not package.file:  # Another distribution may add to a namespace.
                    return
                certain = bool(package.ledger and not package.ledger.has_dynamic_names)
                self._sites.miss(
                    Symbol("missing", None, parts[size], owner=package, certain=certain), "import"
                )
                return

    def _if(self, step: If) -> bool:
        frame, endings = self.frame, []
        for arm in step.arms:
            self._sites.statement_line = self._sites.line = arm.line
            if arm.test is not None:
                frame.type_of(arm.test)
            before = _copy(frame.variables)
            narrowed = self._narrow(arm.test) if arm.test is not None else {}
            if self.walk(arm.body):
                for name, known in narrowed.items():
                    if frame.variables.get(name) is known:  # That held only within the branch.
                        frame.variables[name] = before[name]
                endings.append(frame.variables)
            frame.variables = before
            if type(arm.test) is Operation and arm.test.operator == "not":
                self._narrow(arm.test.operands[0])
        if step.arms[-1].test is not None:
            endings.append(frame.variables)
        return self._join(endings)

    def _narrow(self, test: Expr) -> dict[str, Type]:
        """Take it that the test holds. Returns the variables of which that tells more."""
        narrowed: dict[str, Type] = {}
        if type(test) is Operation and test.operator == "and":
            for operand in test.operands:
                narrowed |= self._narrow(operand)
        elif type(test) is Call and test.callee == "isinstance" and len(test.arguments) == 2:
            name, wanted = test.arguments
            if type(name) is str and name in self.frame.variables:
                narrowed[name] = self.frame.variables[name] = self._instance_of_any(wanted)
        return narrowed

    def _instance_of_any(self, wanted: Expr) -> Type:
        classes = wanted.items if type(wanted) is Display else (wanted,)
        return joined([instance_of(s.type) for each in classes for s in self._symbols_named(each)])

    def _join(self, endings: list[dict[str, Type]]) -> bool:
        if endings:
            variables = endings[0]
            for other in endings[1:]:
                if other is not variables and other != variables:
                    for name, known in other.items():
                        if variables.setdefault(name, known) is not known:
                            variables[name] = joined((variables[name], known))
            self.frame.variables = variables
        return bool(endings)

    def _try(self, step: Try) -> bool:
        frame, sites = self.frame, self._sites
        around = sites.expected
        caught = {
            name
            for arm in step.handlers
            for name in (target_names(arm.test) if arm.test else ["Exception"])
        }
        sites.expected = around.union(caught, ["ImportError"] if caught & _IMPORT_ERRORS else [])
        before, first_call, retried = _copy(frame.variables), len(sites.calls), sites.retried
        goes_on = self.walk(step.body)
        sites.expected, tried = around, sites.calls[first_call:]
        after = _copy(frame.variables)
        goes_on &= self.walk(step.orelse)
        endings = [frame.variables] if goes_on else []
        for arm in step.handlers:
            self._join([_copy(before), after])
            sites.statement_line = sites.line = arm.line
            error = (
                instance_of(frame.type_of(arm.test, "catches")) if arm.test is not None else None
            )
            body = arm.body
            if body and type(named := body[0]) is Assign and named.value == OPAQUE:
                frame.assign(named.targets[0], error)
                body = body[1:]
            if arm.test and "TypeError" in target_names(arm.test):
                # A second try with other arguments is meant for an override of an older shape.
                sites.retried = retried.union(call.callee_id for call in tried)
            if self.walk(body):
                endings.append(frame.variables)
            sites.retried = retried
        return self._join(endings)

    def _loop(self, step: Loop) -> None:
        frame = self.frame
        if not step.body and step.target is not None:  # `with manager as target`.
            self._bind(
                step.target,
                frame.type_of(step.source)
                if _is_with(step)
                else frame.element_of(frame.type_of(step.source)),
            )
            return
        # A later round sees what an earlier one assigned.
        for inner in flattened(step.body):
            for target in inner.targets if type(inner) is Assign else ():
                for name in (target,) if type(target) is str else target_names(target):
                    if frame.variables.get(name) is not None and name not in self.declared:
                        frame.variables[name] = doubted(frame.variables[name])
        source = frame.type_of(step.source)
        before = _copy(frame.variables)
        if step.target is not None:
            frame.assign(step.target, frame.element_of(source))
        self.walk(step.body)
        self._join([frame.variables, before])

    def _define(self, step: Function | ClassStatement) -> None:
        defined = self._enter(step, self)
        if self.frame.in_function or self.home.kind == "class":
            self.frame.assign(step.name, defined)

    def _names(self, step: Names) -> None:
        if step.keyword == "nonlocal":
            self.frame.variables.update(dict.fromkeys(step.names))


def _copy(variables: dict[str, Type]) -> dict[str, Type]:
    return variables.copy() if len(variables) <= MAX_TRACKED else variables


def _is_with(step: Loop) -> bool:
    return type(step.source) is Operation and step.source.operator == "with"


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
    pending: list[Any] = [step]
    while pending:
        part = pending.pop()
        if type(part) is str:
            words.update([word for word in part.split(".") if word.isidentifier()])
        elif type(part) is tuple:
            pending += part
        elif isinstance(part, Struct):
            pending += astuple(part)
            if type(part) is Function:
                pending.append(steps_of(module.bodies.of(part)))
    return words


_STEPS: dict[type, Callable[[Block, Any], bool | None]] = {
    Assign: Block._assign,
    ClassStatement: Block._define,
    Exit: Block._exit,
    ExpressionStatement: Block._expression,
    Function: Block._define,
    If: Block._if,
    Import: Block._import,
    Loop: Block._loop,
    Names: Block._names,
    Try: Block._try,
}
