"""Walks of one body that answer one question. They evaluate only what the answer needs."""

from typing import Self

from extractor.languages.python.ledger import (
    Assign,
    Attribute,
    Call,
    ClassStatement,
    Comprehension,
    Display,
    Exit,
    Expr,
    Function,
    Lambda,
    Operation,
    encoded,
    last_word,
)
from extractor.languages.python.semantics.bodies import steps_of, topic_of
from extractor.languages.python.semantics.frames import Frame, Usage
from extractor.languages.python.semantics.inferring.flow import Walk
from extractor.languages.python.semantics.inferring.knowledge import Knowledge, globals_of
from extractor.languages.python.semantics.scopes import Scope, mangled
from extractor.languages.python.semantics.types import possibly
from extractor.languages.python.semantics.values import UNKNOWN, Value


class Survey(Walk):
    """`word` is the name that it looks out for, and `found` has what it finds."""

    def __init__(self, knowledge: Knowledge, home: Scope, word: str = "") -> None:
        super().__init__(knowledge, knowledge.frame(globals_of(home)), home)
        self.word = word
        self._spelling = word.rpartition("__")[2].encode(errors="replace")  # It may be mangled.
        self.found: list[Value] = []
        self.parameters: dict[str, Value] = {}
        self.given: dict[str, Value] = {}
        """Values to suppose for some of the parameters."""

    def of(self, node: Function | None) -> Self:
        """Walk a function of its scope, or else the statements of its module."""
        module = self.home.module
        self.knowledge.queries.note(topic_of(module.path, node.name if node else ""))
        if node:
            self.enter(node)
            self.frame.variables.update(self.given)
            self.parameters = {p.name: self.frame.variables[p.name] for p in node.parameters}
            self.run(node)
        elif module.ledger:
            self.walk([each for each in module.ledger.body if type(each) is not Function])
        return self

    def run(self, node: Function) -> None:
        """What follows the last mention of its word cannot matter."""
        steps = steps_of(self.home.module.bodies.of(node))
        end = len(steps)
        if self.word and not self.home.module.bodies.has_inner_function(node):
            while end and not self.may_mention(steps[end - 1]):
                end -= 1
        self.walk(steps[:end])
        self.frame.variables = {}

    def may_mention(self, part: object) -> bool:
        return self._spelling in encoded(part)

    def definition(self, step: Function | ClassStatement) -> Value:
        if type(step) is not Function or not self.frame.in_function:
            return UNKNOWN
        if self.word:
            inner = self.copy()
            inner.enter(step)
            inner.run(step)
        function = self.inner_function(step)
        return possibly(function) if step.decorators else function


class Results(Survey):
    """What a function returns, or what a generator yields."""

    is_generator = False

    def exit(self, step: Exit) -> None:
        if step.keyword == "return" and step.value is not None and not self.is_generator:
            self.found.append(self.value_of(step.value))

    def visit(self, expr: Expr, usage: Usage = "refers") -> None:
        super().visit(expr)
        if type(expr) is Operation and expr.operator == "yield":
            self.found.append(self.frame.defer(expr.operands[0]))
        elif type(expr) is Operation and expr.operator == "yield from":
            self.found.append(self.frame.element_of(self.frame.defer(expr.operands[0])))

    def value_of(self, expr: Expr) -> Value:
        self.visit(expr)
        return super().value_of(expr)


class Stores(Survey):
    """What a method assigns to one attribute of `self`."""

    def bind(self, target: Expr, value: Value) -> None:
        if type(target) is Display:
            for item, part in self.frame.unpacked(target, value):
                self.bind(item, part)
        elif type(target) is str and "." in target:
            owner, _, name = target.rpartition(".")
            if owner == self.own and mangled(name, self.frame.class_name) == self.word:
                self.found.append(value)
        else:
            super().bind(target, value)

    def assignment(self, step: Assign) -> None:
        if step.value is not None:
            super().assignment(step)


class Calls(Survey):
    """The calls that have the word as their callee or as an argument, each with its frame."""

    def __init__(self, knowledge: Knowledge, home: Scope, word: str) -> None:
        super().__init__(knowledge, home, word)
        self.calls: list[tuple[Call, Frame]] = []

    def visit(self, expr: Expr, usage: Usage = "refers") -> None:
        super().visit(expr)
        if self.may_mention(expr):
            self._search(expr, self.frame)

    def value_of(self, expr: Expr) -> Value:
        if self.may_mention(expr):
            self._search(expr, self.frame)
        return super().value_of(expr)

    def _search(self, expr: Expr, frame: Frame) -> None:
        parts: tuple[Expr, ...] = ()
        if type(expr) is Call:
            parts = (expr.callee, *expr.arguments, *[each.value for each in expr.keywords])
            if self.word in map(last_word, parts):
                self.calls.append((expr, frame.snapshot()))
        elif type(expr) is Operation:
            parts = expr.operands
        elif type(expr) is Display:
            parts = expr.items
        elif type(expr) is Attribute:
            parts = (expr.owner,)
        elif type(expr) is Comprehension:
            frame = frame.within(expr.clauses)
            parts = (expr.element, *[p for c in expr.clauses for p in (c.source, *c.conditions)])
        elif type(expr) is Lambda:
            frame, parts = frame.inner([each.name for each in expr.parameters]), (expr.body,)
        for part in parts:
            if type(part) is not str:
                self._search(part, frame)
