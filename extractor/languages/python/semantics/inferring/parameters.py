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

from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from extractor.languages.python.ledger import Call, Const, Expr, Function, last_word
from extractor.languages.python.semantics import containers
from extractor.languages.python.semantics.bodies import given_name
from extractor.languages.python.semantics.calls import bound_to, signature_of
from extractor.languages.python.semantics.expressions import arguments_of
from extractor.languages.python.semantics.frames import Frame
from extractor.languages.python.semantics.inferring.callers import MAX_CALLERS, Caller, Callers
from extractor.languages.python.semantics.inferring.knowledge import (
    Knowledge,
    globals_of,
    own_value,
)
from extractor.languages.python.semantics.members import owners_of
from extractor.languages.python.semantics.methods import methods_of
from extractor.languages.python.semantics.modifiers import is_wrapped
from extractor.languages.python.semantics.objects import PyClass, PyFunction, name_of
from extractor.languages.python.semantics.program import EVERYWHERE
from extractor.languages.python.semantics.substitution import substituted
from extractor.languages.python.semantics.types import (
    SELF,
    UNSEEN,
    Callee,
    Instance,
    Subclass,
    TypeVariable,
    Untyped,
    class_of,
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
    ready,
)
from extractor.model.binding import POSITIONAL
from extractor.model.signatures import visibility


class _Promised(Struct, AbstractValue, frozen=True):
    """What the place where a function is registered declares that it passes."""

    value: Value


class Parameters:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._callers = knowledge, Callers(knowledge)

    def value(self, function: PyFunction, name: str, around: Frame | None = None) -> Value:
        if around:  # Of a function within another, only the decorators are in sight.
            value = self._by_decorators(function, name, around)
        else:
            scope = function.place.scope
            question = ("parameter", scope, id(function.node), name)
            work = partial(self._inferred, function, name)
            value = self._knowledge.queries.answer(question, scope.module, work)
        is_unknown = type(value) is Unknown
        return Untyped(f"{name_of(function)}({name})") if is_unknown else value

    def _inferred(self, function: PyFunction, name: str) -> Value:
        sources = (self._by_hook, self._by_fixture, self._by_decorators, self._by_override)
        for source in (*sources, self._by_callers):
            found = source(function, name)
            if found is not UNKNOWN and type(value := self._plain(found)) is not Unknown:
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
                return self._knowledge.declared_by(found[0], name)
        return UNKNOWN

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
            expected = self._expected_by(decorator, Arguments((ready(SELF),)))
            return self._plain(_argument_for(function, name, expected))
        return UNKNOWN

    def _expected_by(self, callee: Value, arguments: Arguments) -> Value:
        """The declared type of the parameter that gets the argument `SELF`."""
        values = []
        for each in outcomes(callee):
            if listed := _listed_parameters(each):
                values.append(listed[0])
            elif target := self._function_of(each):
                bound = bound_to(target, arguments, is_bound=_is_bound(each))
                names = [name for name, given in bound.items() if given.peek() is SELF]
                declared = self._knowledge.declared_by(target, names[0]) if names else UNKNOWN
                declared = declared.bound if type(declared) is TypeVariable else declared
                owner = target.place.scope.owner
                if type(each) is Callee and type(owner) is PyClass:
                    meanings = self._knowledge.generics.meanings(each.receiver, owner)
                    declared = substituted(declared, meanings)
                values.append(declared)
            else:
                values.append(each if each is UNSEEN else UNKNOWN)
        return joined(values)

    def _function_of(self, callee: Value) -> PyFunction | None:
        """That which gets the arguments of a call."""
        if type(callee) is not Callee and (cls := class_of(callee)):
            method = "__call__" if type(callee) is Instance else "__init__"
            callee = self._knowledge.symbols.member(Instance(cls), method).value
        return callee.function if type(callee) is Callee else None

    def _by_callers(self, function: PyFunction, name: str) -> Value:
        node, scope = function.node, function.place.scope
        assert type(node) is Function
        if scope.module.unit in self._knowledge.program.skimmed_units:
            return UNKNOWN
        word = scope.path[-1] if node.name == "__init__" and scope.owner else node.name
        callers = self._callers.naming(word, scope.module)
        # It passes on what it got itself, as does an override that calls it.
        others = [each for each in callers if not (each[1] and each[1].name == word)]
        given = []
        for caller in others[:MAX_CALLERS]:
            question = ("argument", scope, id(node), name, caller[0], id(caller[1]))
            work = partial(self._given_by, caller, function, name, word)
            given.append(self._knowledge.queries.answer(question, caller[0].module, work))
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
        given = [
            value
            for call, frame in self._callers.calls(caller, word)
            for value in self._given_at(call, frame, function, name, word)
        ]
        if promised := [each.value for each in given if type(each) is _Promised]:
            return _Promised(joined(promised))
        return joined([self._plain(each) for each in given]) if given else None

    def _given_at(
        self, call: Call, frame: Frame, function: PyFunction, name: str, word: str
    ) -> Iterator[Value]:
        def is_it(value: Value) -> bool:
            target = self._function_of(value)
            return target is not None and target.node is function.node

        arguments = arguments_of(call.arguments, call.keywords, frame)
        if last_word(call.callee) == word:
            for callee in filter(is_it, outcomes(forced(frame.evaluate(call.callee)))):
                bound = bound_to(function, arguments, is_bound=_is_bound(callee))
                yield bound.get(name, UNKNOWN if arguments.open else None)
        for argument in (*arguments.positional, *arguments.named.values()):
            if last_word(argument.expr) == word and any(map(is_it, outcomes(argument.get()))):
                marked = Arguments(
                    tuple([ready(SELF if a is argument else None) for a in arguments.positional]),
                    {k: ready(SELF) for k, each in arguments.named.items() if each is argument},
                )
                expected = self._expected_by(forced(frame.evaluate(call.callee)), marked)
                value = self._plain(_argument_for(function, name, expected))
                yield _Promised(value) if type(value) is Instance else value


def _is_bound(callee: Value) -> bool:
    return type(callee) is not Callee or callee.bound


def _decorators(node: Function, word: str) -> list[Expr]:
    return [d for d in node.decorators if last_word(d.callee if type(d) is Call else d) == word]


def _positional(function: PyFunction) -> list[str]:
    """Without `self` or `cls`."""
    cls = function.place.scope.owner
    names = [each.name for each in signature_of(function) if each.kind in POSITIONAL]
    return names[1:] if type(cls) is PyClass and own_value(function, cls) else names


def _counterpart(
    function: PyFunction, name: str, other: PyFunction, *, by_position: bool
) -> str | None:
    """The parameter of the other function that gets the same argument."""
    if any(each.name == name and each.kind[:1] != "*" for each in other.node.parameters):
        return name
    pairs = zip(_positional(function), _positional(other), strict=False)
    return dict(pairs).get(name) if by_position else None


def _listed_parameters(value: Value) -> tuple[Value, ...]:
    """Those of `Callable[[Job, int], None]`."""
    if type(value) is Instance and value.arguments and name_of(value.cls).endswith(".Callable"):
        return listed.arguments if type(listed := value.arguments[0]) is Instance else ()
    return ()


def _argument_for(function: PyFunction, name: str, expected: Value) -> Value:
    """What the parameter gets, if the function is taken as one of the expected type."""
    values = []
    for each in outcomes(expected):
        each = each.bound if type(each) is TypeVariable else each
        for option in outcomes(each):
            given = dict(zip(_positional(function), _listed_parameters(option), strict=False))
            values.append(option if option is UNSEEN else given.get(name, UNKNOWN))
    return joined(values)
