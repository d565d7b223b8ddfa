"""The value trees of one file, for frameworks.

Each assignment is a new version of its variable, so `urlpatterns += more` is the sum of the version
before and `more`. Where branches meet, a further version is either of theirs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from extractor.languages.python import ledger
from extractor.languages.python.describing.value_trees import Namespace, ValueTrees
from extractor.languages.python.semantics.bodies import steps_of
from extractor.languages.python.semantics.inferring.knowledge import Knowledge
from extractor.languages.python.semantics.scopes import PyModule
from extractor.model.cards import card_id
from extractor.model.declarations import (
    Call,
    ClassDeclaration,
    Declarations,
    Dynamic,
    Either,
    FunctionDeclaration,
    Items,
    Member,
    Name,
    Operation,
    PackedDeclarations,
    Pairs,
    Sum,
    Value,
    Variable,
    last_word,
)

_PLAIN_DECORATORS = frozenset(
    ["property", "cached_property", "staticmethod", "classmethod", "abstractmethod", "overload"]
)
_MOST_TESTS = 12
"""Of those that lead to a statement. Leaving one out only makes more outcomes seem possible."""
_UNTOLD = Dynamic("...")


def declarations_of(
    module: PyModule, knowledge: Knowledge, watched: frozenset[str]
) -> PackedDeclarations:
    """The body of a function is read only if it has to do with a `watched` word."""
    assert module.file and module.ledger
    reader = _Reader(module, knowledge, watched)
    reader.walk(module.ledger.body, _Scope(Namespace(module.name), reader.found.calls))
    return PackedDeclarations.of(module.file.path, reader.trees.words, reader.found)


@dataclass(slots=True)
class _Scope:
    names: Namespace
    calls: list[Call]
    attributes: dict[str, Variable] | None = None
    """Only a class has them."""
    is_watched: bool = False
    """Of a class: whether a base or a method has a watched name. Its constructor is then read."""
    functions: set[str] = field(default_factory=set)
    tests: tuple[Value, ...] = ()
    """What holds at this point of a function."""
    returned: list[tuple[Value, Value]] = field(default_factory=list)
    """Each with its test."""


class _Arm(NamedTuple):
    line: int
    steps: Sequence[ledger.Step]
    test: Value = _UNTOLD


def _all_of(tests: Sequence[Value]) -> Value:
    return tests[0] if len(tests) == 1 else Operation("and", tuple(tests[-_MOST_TESTS:]))


@cache
def _test_of_calls(watched: frozenset[str]) -> Callable[[str], bool]:
    """It tells whether a callee is watched, and remembers that."""
    as_calls = {word.removesuffix("()") for word in watched if word.endswith("()")}
    words = watched | as_calls
    return cache(lambda callee: callee in as_calls or ledger.last_word(callee) in words)


class _Reader:
    def __init__(self, module: PyModule, knowledge: Knowledge, watched: frozenset[str]) -> None:
        self._module, self._watched = module, watched
        self.trees = ValueTrees(module, knowledge)
        self.found = Declarations({}, {}, {}, [])
        self._path = self.trees.path
        self._imports: list[ledger.Import] = []

    def walk(self, steps: Sequence[ledger.Step], scope: _Scope) -> bool:
        """Whether what follows these steps can be reached."""
        idle = self._module.idle_lines
        for step in steps:
            if type(step) is ledger.Import:
                if scope.names.outer:
                    scope.names.imports[step.binds] = step
                else:
                    self._imports.append(step)
                scope.names.bound.pop(step.binds, None)
            elif step.line in idle:
                continue
            elif type(step) is ledger.Function:
                self._function(step, scope)
            elif type(step) is ledger.Assign:
                self._assignment(step, scope)
            elif type(step) is ledger.ClassStatement:
                self._class(step, scope)
            elif type(step) is ledger.ExpressionStatement:
                match step.value:
                    case ledger.Call():
                        self._call(step.value, scope)
                    case ledger.Operation("[]", (str(owner), key)):  # As `del` leaves it.
                        self._call(ledger.Call(f"{owner}.pop", (key,), (), step.line), scope)
                    case ledger.Display("tuple", (str(target), added)):  # `a.b += added`
                        self._call(ledger.Call(f"{target}.extend", (added,), (), step.line), scope)
            elif type(step) is ledger.Exit:
                if step.keyword == "return":
                    value = self.trees.of(step.value, scope.names) if step.value else None
                    scope.returned.append((value, _all_of(scope.tests)))
                if step.keyword in ("return", "raise") and scope.names.function:
                    return False
            elif (arms := self._arms(step, scope)) and not self._branch(arms, step.line, scope):
                return False
        return True

    def _arms(self, step: ledger.Step, scope: _Scope) -> list[_Arm]:
        """One of them runs. That nothing happens comes first."""
        if type(step) is ledger.Try:
            handlers = [_Arm(each.line, each.body) for each in step.handlers]
            return [_Arm(step.line, (*step.body, *step.orelse)), *handlers]
        if type(step) is ledger.Loop:
            each = self.trees.item_of(step.source, scope.names)
            for name, part in self.trees.unpacked(step.target, each):
                self._bind(name, step.line, part, scope)
                scope.names.renamed.add(name)
            return [_Arm(step.line, ()), _Arm(step.line, step.body)] if step.body else []
        if type(step) is not ledger.If:
            return []
        arms: list[_Arm] = []
        failed: list[Value] = []
        for arm in step.arms:
            if arm.test is None:
                return [*arms, _Arm(arm.line, arm.body, _all_of(failed))]
            test = self.trees.of(arm.test, scope.names) if scope.names.function else _UNTOLD
            arms.append(_Arm(arm.line, arm.body, _all_of([*failed[-_MOST_TESTS:], test])))
            failed.append(Operation("not", (test,)))
        return [_Arm(step.line, (), _all_of(failed)), *arms]

    def _branch(self, arms: list[_Arm], line: int, scope: _Scope) -> bool:
        names = scope.names
        before, branch, tests, returns = names.bound, names.branch, scope.tests, len(scope.returned)
        ends: list[tuple[Value, dict[str, Value]]] = []
        for arm in arms:
            names.bound, names.branch, scope.tests = dict(before), arm.line, (*tests, arm.test)
            if self.walk(arm.steps, scope):
                ends.append((arm.test, names.bound))
        names.branch = line if len(scope.returned) > returns else branch
        names.bound = {name: held for _, bound in ends for name, held in bound.items()}
        passed = tuple([test for test, _ in ends])
        scope.tests = tests if len(ends) == len(arms) else (*tests, Operation("or", passed))
        changed = [n for _, bound in ends for n, held in bound.items() if held is not before.get(n)]
        for name in dict.fromkeys(changed):
            held = [(self._held(name, bound, scope), test) for test, bound in ends]
            held = [(value, test) for value, test in held if value]
            if len({value for value, _ in held}) > 1:
                options, told = zip(*held, strict=True)
                last = self.found.variables.get(f"{names.prefix}.{name}", [None])[-1]
                either = Either(options, told if names.function else ())
                self._bind(
                    name,
                    last.line if last else line,
                    either,
                    scope,
                    last.annotation if last else None,
                )
        return bool(ends)

    def _held(self, name: str, bound: dict[str, Value], scope: _Scope) -> Value:
        """What a name stands for, such that a later assignment does not change it."""
        held = bound.get(name)
        if name in scope.functions and not (isinstance(held, Name) and held.version):
            full = f"{scope.names.prefix}.{name}"
            return Name(full, self._id(full), self._path, -1)
        return held or self.trees.attribute_of_self(name, scope.names)

    def _assignment(self, step: ledger.Assign, scope: _Scope) -> None:
        names = scope.names
        if step.targets == ("operations",) and names.prefix.endswith(".Migration"):
            return  # A large part of many applications, and only their history.
        for name in scope.functions.intersection(step.targets):  # `view = guarded(view)`
            names.bound[name] = self._held(name, names.bound, scope)
        match step.targets, step.value:  # `urlpatterns += more`, where the list is imported.
            case (str(name),), ledger.Operation() | ledger.Display() if not names.outer:
                if name not in names.bound and name in ledger.parts_of(step.value):
                    names.bound |= self.trees.imported(name, self._imports)
        value = None if step.value is None else self.trees.of(step.value, names)
        annotation = None if step.annotation is None else self.trees.of(step.annotation, names)
        if isinstance(value, Member):
            self.trees.words.add(value.name)  # `route = app.get`
        for target in step.targets:
            match target:
                case ledger.Operation("[]", (str(owner), key)) if "." in owner.removeprefix(
                    "self."
                ):
                    self._setter(f"{owner}.__setitem__", key, step.line, scope)
                case str() if "." in target and not target.startswith("self.") and step.value:
                    self._setter(f"{target}=", step.value, step.line, scope)
                case ledger.Operation("[]", (str(owner), ledger.Const(str(text)))):
                    self._change(owner, step.line, Pairs(((text, value),)), scope)
                case ledger.Operation("[]", (str(owner), _)):
                    self._change(owner, step.line, None, scope)
            for name, part in self.trees.unpacked(target, value):
                if "." not in name or name.startswith("self."):
                    self._bind(name, step.line, part, scope, annotation)

    def _setter(self, callee: str, given: ledger.Expr, line: int, scope: _Scope) -> None:
        """What changes another object stands as a call, such as `router.prefix=(...)`."""
        owner, _, name = callee.rpartition(".")
        self._call(ledger.Call(ledger.Attribute(owner, name), (given,), (), line), scope)

    def _bind(
        self, name: str, line: int, value: Value, scope: _Scope, annotation: Value = None
    ) -> None:
        full = f"{scope.names.prefix}.{name}"
        variable = Variable(name, self._path, line, value, annotation, scope.names.branch)
        versions = self.found.variables.setdefault(full, [])
        versions.append(variable)
        scope.names.bound[name] = Name(full, self._id(full), self._path, len(versions))
        if scope.attributes is not None:
            scope.attributes[name] = variable
        elif not scope.names.outer:
            self.trees.words.add(name)

    def _change(self, name: str, line: int, added: Value, scope: _Scope) -> None:
        """A list or a dictionary gains something, or else may have lost anything."""
        names = scope.names
        earlier = names.bound.get(name) or self.trees.attribute_of_self(name, names)
        if not (earlier or names.outer or "." in name):  # A module of settings changes another's.
            imported = self.trees.of(name, names)
            is_foreign = isinstance(imported, Name) and imported.path not in (None, self._path)
            earlier = imported if is_foreign and name.isupper() else None
        if earlier:
            now = Sum((earlier, added)) if added else Either((earlier, Dynamic(name)))
            self._bind(name, line, now, scope)

    def _call(self, written: ledger.Call, scope: _Scope) -> None:
        call = self.trees.of(written, scope.names)
        if not isinstance(call, Call):
            return
        owner, _, word = written.callee.rpartition(".") if type(written.callee) is str else "   "
        if word in ("append", "insert") and call.arguments:
            self._change(owner, call.line, Items(call.arguments[-1:]), scope)
        elif word in ("extend", "update"):
            added = call.argument(0) or Pairs(tuple(call.keywords.items()))
            self._change(owner, call.line, added, scope)
        elif word in ("remove", "pop", "clear"):
            self._change(owner, call.line, None, scope)
        scope.calls.append(call)

    def _class(self, step: ledger.ClassStatement, scope: _Scope) -> None:
        around, trees = scope.names, self.trees
        name = f"{around.prefix}.{step.name}"
        attributes: dict[str, Variable] = {}
        bases = tuple([trees.of(base, around) for base in step.bases])
        methods = [each.name for each in step.body if type(each) is ledger.Function]
        is_watched = not self._watched.isdisjoint((*map(last_word, bases), *methods))
        inner = _Scope(Namespace(name, around, around.function), [], attributes, is_watched)
        self.walk(step.body, inner)
        self.found.classes[name] = ClassDeclaration(
            bases,
            {each.name or "**": trees.of(each.value, around) for each in step.keywords},
            self._decorators(step.decorators, around),
            attributes,
            tuple(inner.calls),
        )
        self._define(step.name, around)

    def _function(self, step: ledger.Function, scope: _Scope) -> None:
        around = scope.names
        is_watched = (step.name == "__init__" and scope.is_watched) or self._is_watched(step)
        is_marked = False
        for each in step.decorators:
            is_marked |= type(each) is not str or each not in _PLAIN_DECORATORS
        for parameter in step.parameters:  # Such as `Depends(...)`, in either place.
            is_marked |= type(parameter.default) is ledger.Call
            is_marked = is_marked or self.trees.has_notes(parameter.annotation, around)
        if is_watched or is_marked:
            self._declare(step, scope, is_watched=is_watched)
        if around.outer or step.name in around.bound:
            self._define(step.name, around)
        scope.functions.add(step.name)
        if self._may_be_assigned_later(step.name, around):  # Until then, it means the function.
            around.bound[step.name] = self._held(step.name, around.bound, scope)

    def _may_be_assigned_later(self, name: str, names: Namespace) -> bool:
        if names.outer:
            return names.prefix.endswith(".<locals>")
        return any(type(each.step) is ledger.Assign for each in self._module.scope.at(name))

    def _is_watched(self, step: ledger.Function) -> bool:
        """`Framework.watched_calls` has the ways in which it can be."""
        bodies, watched = self._module.bodies, self._watched
        body = bodies.of(step)
        is_watched_call = _test_of_calls(watched)
        decorators = map(ledger.last_word, step.decorators)
        if any(map(is_watched_call, body.callees)) or any(map(is_watched_call, decorators)):
            return True
        words = [step.name, *[p.name for p in step.parameters], *[a.name for a in step.attributes]]
        if "super" in body.callees and f".{step.name}" in body.callees:
            words.append(f"super.{step.name}")
        for inner in ledger.functions_in(steps_of(body)) if bodies.has_inner_function(step) else ():
            called = [d.callee if type(d) is ledger.Call else d for d in inner.decorators]
            words += [sign + ledger.last_word(each) for each in called for sign in ("", "@")]
        return not watched.isdisjoint(words)

    def _declare(self, step: ledger.Function, scope: _Scope, *, is_watched: bool) -> None:
        around, body = scope.names, self._module.bodies.of(step)
        name = f"{around.prefix}.{step.name}"
        decorators = self._decorators(step.decorators, around)
        parameters = tuple([self._parameter(p, step.line, around) for p in step.parameters])
        is_method = scope.attributes is not None
        names = Namespace(f"{name}.<locals>", around.outer if is_method else around, name)
        inner, result = _Scope(names, self.found.calls), None
        if is_watched:
            for at, each in enumerate(parameters):
                given: Value = Dynamic(each.name)
                if is_own := is_method and not at and "staticmethod" not in step.decorators:
                    given = Name(around.prefix, self._id(around.prefix), self._path)
                self._bind(each.name, step.line, given, inner, each.annotation)
                if is_own:
                    names.own = names.bound[each.name], self._id(around.prefix)
            if self.walk(steps_of(body), inner):
                inner.returned.append((None, _all_of(inner.tests)))
            results, tests = zip(*inner.returned or [(None, None)], strict=True)
            result = Either(results, tests) if results[1:] else results[0]
        # Handlers often share a name such as `_`.
        key = f"{name}@{step.line}" if name in self.found.functions else name
        self.found.functions[key] = FunctionDeclaration(
            name,
            self._id(name),
            self._path,
            step.line,
            decorators,
            parameters,
            step.summary,
            result,
            is_watched,
            around.function,
            around.branch,
        )

    def _define(self, name: str, names: Namespace) -> None:
        full = f"{names.prefix}.{name}"
        if not names.branch:
            self.found.variables.pop(full, None)
        names.bound[name] = Name(full, self._id(full), self._path)

    def _decorators(self, written: Sequence[ledger.Expr], names: Namespace) -> tuple[Value, ...]:
        decorators = tuple([self.trees.of(each, names) for each in written])
        self.trees.words.update(map(last_word, decorators))
        return decorators

    def _parameter(self, parameter: ledger.Parameter, line: int, names: Namespace) -> Variable:
        default, annotation = (
            None if each is None else self.trees.of(each, names)
            for each in (parameter.default, parameter.annotation)
        )
        return Variable(parameter.name, self._path, line, default, annotation)

    def _id(self, name: str) -> str:
        return card_id(self._module.unit or "", name)
