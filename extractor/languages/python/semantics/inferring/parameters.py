"""What a parameter without annotation holds. Whoever calls its function says that.

    class Step:
        def run(self, job: Job): ...
    class Dip(Step):
        def run(self, job):          declared, by the method that it overrides
            report(job)
    def report(job): ...             only seen, at its callers

What is declared holds for certain. What is only seen has `UNSEEN` beside it, unless all callers are
in sight. A parameter of which nothing is known is `Untyped`.
"""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from extractor.languages.python.ledger import Call, Const, Expr, Function, Lambda, last_word
from extractor.languages.python.semantics import containers
from extractor.languages.python.semantics.bodies import given_name
from extractor.languages.python.semantics.calls import bound_to
from extractor.languages.python.semantics.expressions import arguments_of
from extractor.languages.python.semantics.frames import Frame
from extractor.languages.python.semantics.inferring.callbacks import (
    function_of,
    is_bound,
    positional_names,
    promised_by_call,
    promised_by_decorator,
)
from extractor.languages.python.semantics.inferring.callers import MAX_CALLERS, Caller, Callers
from extractor.languages.python.semantics.inferring.knowledge import Knowledge, globals_of
from extractor.languages.python.semantics.members import owners_of
from extractor.languages.python.semantics.methods import methods_of
from extractor.languages.python.semantics.modifiers import is_wrapped
from extractor.languages.python.semantics.objects import PyClass, PyFunction, name_of
from extractor.languages.python.semantics.program import EVERYWHERE
from extractor.languages.python.semantics.substitution import substituted
from extractor.languages.python.semantics.types import (
    UNSEEN,
    Callee,
    Instance,
    Subclass,
    Untyped,
    common_base,
    joined,
    known_outcomes,
    possibly,
)
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    AbstractValue,
    Arguments,
    Unknown,
    Value,
    forced,
    outcomes,
)
from extractor.model.signatures import visibility


class _Promised(Struct, AbstractValue, frozen=True):
    """What the place where a function is registered declares that it passes."""

    value: Value


class Parameters:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._callers = knowledge, Callers(knowledge)

    def value(self, function: PyFunction, name: str, around: Frame | None = None) -> Value:
        """`around` is the frame of a function that encloses it."""
        if around:
            value = self._of_inner_function(function, name, around)
        else:
            value = self._asked(self._inferred, function, name)
        is_unknown = type(value) is Unknown
        return Untyped(f"{name_of(function)}({name})") if is_unknown else value

    def of_lambda(self, callee: Value, call: Call, function: PyFunction, name: str) -> Value:
        """Of one that is an argument of the call."""
        node = function.node
        assert type(node) is Lambda
        return self._plain(promised_by_call(self._knowledge, callee, call, node, function, name))

    def _asked(
        self, source: Callable[[PyFunction, str], Value], function: PyFunction, name: str
    ) -> Value:
        question, module = (source.__name__, function.key, name), function.place.scope.module
        return self._knowledge.queries.answer(question, module, partial(source, function, name))

    def _of_inner_function(self, function: PyFunction, name: str, around: Frame) -> Value:
        """Only the function around it is in sight, and that may hand it out."""
        node = function.node
        assert type(node) is Function and around.outermost
        if node.decorators:
            return self._by_decorators(function, name, around)
        given = self._given_by(around.outermost, function, name, node.name)
        if type(given) is _Promised:
            return given.value
        return given if isinstance(given, Unknown) else possibly(given, UNSEEN)

    def _inferred(self, function: PyFunction, name: str) -> Value:
        sources = (self._by_hook, self._by_fixture, self._by_decorators, self._by_override)
        for source in (*sources, self._by_callers):
            value = source(function, name)
            if value is not UNKNOWN and type(value := self._plain(value)) is not Unknown:
                return value
        return UNKNOWN

    def _plain(self, value: Value) -> Value:
        """Without what means something only in the code that it comes from."""
        value = containers.settled(value, self._knowledge.library)
        if isinstance(value, Unknown):
            return value
        value = substituted(value, {})
        return joined(
            [
                replace(each, is_self=False) if isinstance(each, (Instance, Subclass)) else each
                for each in outcomes(value)
            ]
        )

    def _by_override(self, function: PyFunction, name: str) -> Value:
        cls, method = function.place.scope.owner, getattr(function.node, "name", "")
        if type(cls) is not PyClass:
            return UNKNOWN
        is_constructor = method in ("__init__", "__new__")
        for owner in owners_of(cls, method, skip=1):
            if type(owner) is PyClass and (overridden := methods_of(owner).get(method)):
                theirs = _counterpart(function, name, overridden, by_position=not is_constructor)
                if theirs is None:
                    continue
                value = self._knowledge.declared_by(overridden, theirs)
                if value is UNKNOWN and not is_constructor:
                    seen = known_outcomes(self.value(overridden, theirs))
                    return joined([*seen, UNSEEN])
                value = substituted(value, self._knowledge.generics.meanings(Instance(cls), owner))
                # A constructor need not take what that of its base takes.
                return possibly(value, UNSEEN) if is_constructor else value
        return UNKNOWN

    def _by_hook(self, function: PyFunction, name: str) -> Value:
        node, module = function.node, function.place.scope.module
        assert type(node) is Function
        for hooks in self._knowledge.hints.hooks:
            marks = _decorators(node, hooks.implementation)
            if not marks and not (hooks.prefix and node.name.startswith(hooks.prefix)):
                continue
            hook = (marks and given_name(marks[0])) or node.name
            home = module.interpreter.find(hooks.module, module) if hooks.module else UNKNOWN
            listed = self._knowledge.symbols.attribute(home, hook, module).value
            found = [listed.function] if type(listed) is Callee and listed.function else []
            found = found or self._callers.marked(hooks.specification, hook)
            if len(found) == 1:
                declared = self._knowledge.declared_by(found[0], name)
                is_said = declared is not UNKNOWN
                return declared if is_said else self._asked(self._by_hook_calls, found[0], name)
        return UNKNOWN

    def _by_hook_calls(self, specification: PyFunction, name: str) -> Value:
        """What its host passes, as in `manager.hook.shop_paid(cart=cart)`."""
        node = specification.node
        assert type(node) is Function
        given = [
            self._plain(frame.evaluate(keyword.value))
            for caller in self._callers.naming(node.name, specification.place.scope.module)
            for call, frame in self._callers.calls(caller, node.name)
            for keyword in call.keywords
            if keyword.name == name and last_word(call.callee) == node.name
        ]
        return possibly(joined(known_outcomes(joined(given))), UNSEEN)

    def _by_fixture(self, function: PyFunction, name: str) -> Value:
        node, module, knowledge = function.node, function.place.scope.module, self._knowledge
        assert type(node) is Function
        for fixtures in knowledge.hints.fixtures:
            if not (_decorators(node, fixtures.decorator) or node.name.startswith(fixtures.prefix)):
                continue
            if hinted := dict(fixtures.built_in).get(name):
                return knowledge.hints.value(hinted, module)
            found = [
                f for f in self._callers.marked(fixtures.decorator, name) if f.node is not node
            ]
            own = [each for each in found if each.place.scope.module.unit == module.unit]
            if len(nearest := own or found) == 1:
                fixture, frame = nearest[0], knowledge.frame(module.scope)
                # Its decorator only marks it.
                fixture = replace(fixture, sorts=frozenset(["unwrapped"]))
                result = knowledge.result_of(Callee("", None, fixture), Arguments(), frame)
                is_generator = getattr(fixture.node, "is_generator", False)
                return frame.element_of(result) if is_generator else result
        return UNKNOWN

    def _by_decorators(self, function: PyFunction, name: str, around: Frame | None = None) -> Value:
        """The innermost one gets the function itself."""
        assert type(function.node) is Function
        for written in function.node.decorators[-1:]:
            frame = around or self._knowledge.frame(globals_of(function.place.scope))
            decorator = forced(frame.evaluate(written))
            return self._plain(promised_by_decorator(self._knowledge, decorator, function, name))
        return UNKNOWN

    def _by_callers(self, function: PyFunction, name: str) -> Value:
        node, scope = function.node, function.place.scope
        assert type(node) is Function
        if self._knowledge.program.skims(scope.module):
            return UNKNOWN
        word = scope.path[-1] if node.name == "__init__" and scope.owner else node.name
        callers = self._callers.naming(word, scope.module)
        # It passes on what it got itself, as does an override that calls it.
        others = [each for each in callers if not (each[1] and each[1].name == word)]
        given = [self._given_by(each, function, name, word) for each in others[:MAX_CALLERS]]
        if promised := [each.value for each in given if type(each) is _Promised]:
            return joined(promised)
        values = [each for value in given for each in outcomes(value) if each is not None]
        known = dict.fromkeys([each for each in values if not isinstance(each, Unknown)])
        if not known:
            return values[0] if len(set(values)) == 1 else UNKNOWN
        agreed = next(iter(known)) if len(known) == 1 else common_base(known) or UNKNOWN
        is_all = len(given) == len(callers) and self._is_only_called_in_sight(function, name)
        is_certain = is_all and not any(isinstance(each, Unknown) for each in values)
        return agreed if is_certain else possibly(agreed, UNSEEN)

    def _is_only_called_in_sight(self, function: PyFunction, name: str) -> bool:
        scope, node = function.place.scope, function.node
        default = next(each.default for each in node.parameters if each.name == name)
        parts = name_of(function).split(".")
        is_private = "private" in map(visibility, parts[-1:] if scope.owner else parts)
        return (
            is_private
            and default in (None, Const(None))
            and not is_wrapped(function)
            and not scope.owner  # A call of a method on an object of no known class is not seen.
            and self._knowledge.program.sight_of(scope.module).name == EVERYWHERE
        )

    def _given_by(self, caller: Caller, function: PyFunction, name: str, word: str) -> Value:
        """None if it turns out to call another function of that name."""

        def work() -> Value:
            given = [
                value
                for call, frame in self._callers.calls(caller, word)
                for value in self._given_at(call, frame, function, name, word)
            ]
            if promised := [each.value for each in given if type(each) is _Promised]:
                return _Promised(joined(promised))
            return joined([self._plain(each) for each in given]) if given else None

        scope, node = caller
        question = ("argument", function.key, name, scope, node and node.body)
        return self._knowledge.queries.answer(question, scope.module, work)

    def _given_at(
        self, call: Call, frame: Frame, function: PyFunction, name: str, word: str
    ) -> Iterator[Value]:
        def is_it(value: Value) -> bool:
            target = function_of(self._knowledge, value)
            return target is not None and target.is_written_as(function)

        if last_word(call.callee) == word:
            for callee in filter(is_it, outcomes(forced(frame.evaluate(call.callee)))):
                arguments = arguments_of(call.arguments, call.keywords, frame)
                bound = bound_to(function, arguments, is_bound=is_bound(callee))
                yield bound.get(name, UNKNOWN if arguments.open else None)
        for written in (*call.arguments, *[each.value for each in call.keywords]):
            passed = forced(frame.evaluate(written)) if last_word(written) == word else None
            if passed and any(map(is_it, outcomes(passed))):
                callee = forced(frame.evaluate(call.callee))
                promised = promised_by_call(self._knowledge, callee, call, written, function, name)
                value = self._plain(promised)
                yield _Promised(value) if type(value) is Instance else value


def _decorators(node: Function, word: str) -> list[Expr]:
    return [d for d in node.decorators if last_word(d.callee if type(d) is Call else d) == word]


def _counterpart(
    function: PyFunction, name: str, other: PyFunction, *, by_position: bool
) -> str | None:
    """The parameter of the other function that gets the same argument."""
    if any(each.name == name and each.kind[:1] != "*" for each in other.node.parameters):
        return name
    pairs = zip(positional_names(function), positional_names(other), strict=False)
    return dict(pairs).get(name) if by_position else None
