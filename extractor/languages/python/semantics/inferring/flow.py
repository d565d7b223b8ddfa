"""Follow the statements of a body in order, and keep what each variable may hold.

    cart = load()                     `cart` is whatever `load` gives
    if isinstance(cart, Gift): ...    within the branch it is a Gift
    for cart in carts: ...            afterwards it is either

Subclasses add what they are after: `Survey` what a body returns, stores or passes, and
`sites.statements.Block` the records of the model.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from extractor.languages.python.ledger import (
    OPAQUE,
    Arm,
    Assign,
    Call,
    ClassStatement,
    Const,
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
from extractor.languages.python.semantics.bodies import steps_of
from extractor.languages.python.semantics.frames import Frame, Usage
from extractor.languages.python.semantics.inferring.knowledge import Knowledge, own_value
from extractor.languages.python.semantics.modifiers import defined
from extractor.languages.python.semantics.objects import PyClass, PyFunction, name_of
from extractor.languages.python.semantics.scopes import Scope
from extractor.languages.python.semantics.substitution import substituted
from extractor.languages.python.semantics.types import (
    SELF,
    UNSEEN,
    Callee,
    Instance,
    Super,
    Symbol,
    Untyped,
    instance_of,
    joined,
    possibly,
)
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Either,
    Lazy,
    Map,
    Seq,
    Unknown,
    Value,
    forced,
)
from extractor.model.cards import card_id

MAX_TRACKED = 500
"""With more variables than this, a branch is not told from the code around it."""

_Variables = dict[str, Value]


class Walk:
    """The statements of one scope."""

    def __init__(self, knowledge: Knowledge, frame: Frame, home: Scope) -> None:
        """Annotations are resolved in `home`, where the type parameters `hidden` are in force."""
        self.knowledge, self.frame, self.home = knowledge, frame, home
        self.hidden: frozenset[str] = frozenset()
        self.own: str | None = None
        """The name of a method's first parameter."""
        self._declared: _Variables = {}

    def copy(self) -> Self:
        """To enter a function with. `copy.copy` takes eight times as long."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def enter(self, node: Function) -> None:
        """Become the walk of a function that is defined in the scope of this one."""
        outer, home = self.frame, self.home
        names = home.module.bodies.of(node).local_names
        frame = outer.inner(names) if outer.in_function else self.knowledge.frame(outer.scope)
        if not outer.in_function:
            # An inner function that is entered by itself does not know the variables around it.
            enclosed = home.module.bodies.names_around(node) if home.kind == "module" else ()
            frame.variables = dict.fromkeys((*names, *enclosed), UNKNOWN)
            frame.observer, frame.outermost = outer.observer, (home, node)
            frame.class_name = home.path[-1] if home.kind == "class" else ""
        self.frame, frame.in_function, self._declared = frame, True, {}
        if home.type_parameters or node.type_parameters:
            self.hidden |= {*home.type_parameters, *[p.name for p in node.type_parameters]}
        function = defined(node, home.end())
        self.own = self.own if outer.in_function and self.own not in names else None
        cls = home.owner if type(home.owner) is PyClass and not outer.in_function else None
        receiver = own_value(function, cls) if cls else None
        if cls and receiver:
            self.own, frame.super = node.parameters[0].name, Super(cls, receiver)
        around = outer.snapshot() if outer.in_function else None
        for parameter in node.parameters:
            name, annotation = parameter.name, parameter.annotation
            if receiver and parameter is node.parameters[0]:
                # With another first parameter, it may be a plain function that its class calls.
                is_a_method = type(receiver) is not Instance or "self" in name
                frame.variables[name] = receiver if is_a_method else possibly(receiver, UNSEEN)
            elif parameter.kind[:1] == "*":
                continue
            elif annotation is None:
                frame.variables[name] = self.knowledge.parameter(function, name, around)
            else:
                frame.variables[name] = self._declared[name] = self.declared(annotation)
                if self._declared[name] is UNKNOWN:  # `Any` says no more than no annotation.
                    frame.variables[name] = Untyped(f"{name_of(function)}({name})")
        self.home = outer.scope

    def run(self, node: Function) -> None:
        """Walk the body of the function that it has entered."""
        self.walk(steps_of(self.home.module.bodies.of(node)))
        self.frame.variables = {}  # They refer to the frame, and so would never be freed.

    def declared(self, annotation: Expr) -> Value:
        value = self.knowledge.annotations.meaning(annotation, self.home, self.hidden).value
        own = self.frame.super
        return (
            substituted(value, {SELF.name: instance_of(own.cls)})
            if value is SELF and own
            else value
        )

    def walk(self, steps: Sequence[Step]) -> bool:
        """Returns whether the code after them may run."""
        goes_on = True
        for step in steps:
            goes_on &= self.step(step)
        return goes_on

    def step(self, step: Step) -> bool:
        if type(step) is Assign:
            self.assignment(step)
        elif type(step) is ExpressionStatement:
            if type(step.value) is not Const:
                self.visit(step.value)
                self._narrow(step.value)  # As `assert isinstance(...)` does.
        elif type(step) is If:
            return self._if(step)
        elif type(step) is Exit:
            self.exit(step)
            return False
        elif type(step) is Function or type(step) is ClassStatement:
            value = self.definition(step)
            if self.frame.in_function or self.home.kind == "class":
                self.frame.assign(step.name, value)
        elif type(step) is Import:
            self.importing(step)
        elif type(step) is Try:
            return self._try(step)
        elif type(step) is Loop:
            self._loop(step)
        elif type(step) is Names and step.keyword == "nonlocal":
            self.frame.variables.update(dict.fromkeys(step.names, UNKNOWN))
        return True

    def visit(self, expr: Expr, usage: Usage = "refers") -> None:
        self.frame.visit(expr, usage)

    def value_of(self, expr: Expr) -> Value:
        frame = self.frame
        is_at_hand = frame.observer or (type(expr) is str and expr in frame.variables)
        return frame.evaluate(expr) if is_at_hand else frame.defer(expr)

    def definition(self, step: Function | ClassStatement) -> Value:
        """Returns what the statement binds to its name."""
        return UNKNOWN

    def inner_function(self, node: Function) -> Callee:
        """A `def` within a function, before its decorators. It is named after the outermost."""
        assert self.frame.outermost
        scope, outermost = self.frame.outermost
        around = scope.module.name, *scope.path, scope.key(outermost.name)
        name = ".".join((*around, "<locals>", node.name))
        known_as = card_id(scope.module.unit or "", name) if scope.module.file else None
        return Callee(name, known_as, PyFunction(node, self.home.end()))

    def exit(self, step: Exit) -> None:
        if step.value is not None:
            self.visit(step.value, "raises" if step.keyword == "raise" else "refers")

    def assignment(self, step: Assign) -> None:
        is_alias = type(step.value) is Operation and step.value.operator == "type"
        value = UNKNOWN if step.value is None or is_alias else self.value_of(step.value)
        for target in step.targets:
            if step.annotation is not None and type(target) is str:
                self._declared[target] = self.declared(step.annotation)
            self.bind(target, value)

    def bind(self, target: Expr, value: Value) -> None:
        if type(target) is str and target in self._declared:
            value = _or_declared(value, self._declared[target])
        is_global = not self.frame.in_function and self.home.kind == "module"
        if is_global and type(target) is str and len(self.home.history.get(target, ())) == 1:
            return  # It has one meaning, so a later mention of it is a use of that.
        self.frame.assign(target, value)

    def importing(self, step: Import) -> Symbol | None:
        """Returns what it imports."""
        frame = self.frame
        if step.name == "*":
            return None
        symbol = self.knowledge.symbols.of_import(step, self.home.module)
        if frame.in_function or self.home.kind == "class":
            frame.assign(step.binds, UNKNOWN)
            if symbol.kind != "missing":
                frame.imports = frame.imports | {step.binds: (symbol, step)}
        return symbol

    def test(self, arm: Arm) -> None:
        if arm.test is not None:
            self.visit(arm.test)

    def _if(self, step: If) -> bool:
        frame, endings = self.frame, []
        for arm in step.arms:
            self.test(arm)
            before = _copy(frame.variables)
            narrowed = self._narrow(arm.test) if arm.test is not None else {}
            if self.walk(arm.body):
                for name, value in narrowed.items():
                    if frame.variables.get(name) is value:  # That held only within the branch.
                        frame.variables[name] = before[name]
                endings.append(frame.variables)
            frame.variables = before
            if type(arm.test) is Operation and arm.test.operator == "not":
                self._narrow(arm.test.operands[0])
        if step.arms[-1].test is not None:
            endings.append(frame.variables)
        return self._join(endings)

    def _narrow(self, test: Expr) -> _Variables:
        """Take it that the test holds. Returns the variables of which that tells more."""
        narrowed: _Variables = {}
        if type(test) is Operation and test.operator == "and":
            for operand in test.operands:
                narrowed |= self._narrow(operand)
        elif type(test) is Call and test.callee == "isinstance" and len(test.arguments) == 2:
            name, wanted = test.arguments
            if type(name) is str and name in self.frame.variables:
                classes = self.frame.snapshot().defer(wanted)
                narrowed[name] = self.frame.variables[name] = _instance_of_any(classes)
        return narrowed

    def _join(self, endings: list[_Variables]) -> bool:
        if endings:
            variables = endings[0]
            for other in endings[1:]:
                if other is not variables and other != variables:
                    for name, value in other.items():
                        if variables.setdefault(name, value) is not value:
                            variables[name] = joined((variables[name], value))
            self.frame.variables = variables
        return bool(endings)

    def attempt(self, step: Try) -> bool:
        return self.walk(step.body)

    def handler(self, arm: Arm, step: Try) -> bool:
        body = arm.body
        if arm.test is not None:
            self.visit(arm.test, "catches")
            if body and type(named := body[0]) is Assign and named.value == OPAQUE:
                error = _instance_of_any(self.frame.snapshot().defer(arm.test))
                self.frame.assign(named.targets[0], error)
                body = body[1:]
        return self.walk(body)

    def _try(self, step: Try) -> bool:
        frame = self.frame
        before = _copy(frame.variables)
        goes_on = self.attempt(step)
        after = _copy(frame.variables)
        goes_on &= self.walk(step.orelse)
        endings = [frame.variables] if goes_on else []
        for arm in step.handlers:
            self._join([_copy(before), after])
            if self.handler(arm, step):
                endings.append(frame.variables)
        return self._join(endings)

    def _loop(self, step: Loop) -> None:
        frame, variables = self.frame, self.frame.variables
        if type(step.source) is Operation and step.source.operator == "with":
            self.bind(step.target or OPAQUE, self.value_of(step.source))
            return
        # A later round sees what an earlier one assigned.
        for inner in flattened(step.body):
            for target in inner.targets if type(inner) is Assign else ():
                for name in target_names(target):
                    if name in variables and name not in self._declared:
                        variables[name] = possibly(variables[name])
        source = self.value_of(step.source)
        before = _copy(variables)
        if step.target is not None:
            self.bind(step.target, frame.element_of(source))
        self.walk(step.body)
        self._join([frame.variables, before])


def _copy(variables: _Variables) -> _Variables:
    return variables.copy() if len(variables) <= MAX_TRACKED else variables


def _or_declared(assigned: Value, declared: Value) -> Value:
    """What is assigned says more than the annotation, if it is known for certain."""

    def chosen() -> Value:
        value = forced(assigned)
        is_vague = value is None or isinstance(value, (Unknown, Either, Seq, Map))
        return declared if is_vague and declared is not UNKNOWN else value

    return Lazy(chosen)


def _instance_of_any(classes: Lazy) -> Lazy:
    def instance() -> Value:
        value = classes.get()
        return joined([instance_of(v) for v in (value.items if type(value) is Seq else [value])])

    return Lazy(instance)
