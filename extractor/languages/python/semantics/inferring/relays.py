"""Functions that pass their arguments on to whatever goes by the name that they get first.

    def emit(self, event, **data):               def fire(self, event, *args):
        for listener in self.listeners[event]:       for plugin in self.plugins:
            listener(**data)                             getattr(plugin, f"on_{event}")(*args)

So `emit("fired", level=3)` calls the listeners of "fired" with `level`, and `fire("start", job)`
calls each `on_start` with one argument. A signal takes no name: `paid.send(total=3)` calls all that
were connected to the object `paid`.
"""

from functools import partial
from typing import Literal

from msgspec import Struct

from extractor.languages.python.ledger import (
    Assign,
    Call,
    Expr,
    Function,
    Loop,
    Operation,
    last_word,
    parts_of,
    target_names,
)
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.bodies import steps_of, topic_of
from extractor.languages.python.semantics.calls import shape_of_call, signature_of
from extractor.languages.python.semantics.inferring.knowledge import Knowledge, own_value
from extractor.languages.python.semantics.inferring.surveys import Calls
from extractor.languages.python.semantics.methods import methods_of
from extractor.languages.python.semantics.objects import Class, PyClass, PyFunction
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.types import Callee, class_of
from extractor.languages.python.semantics.values import AbstractValue, Value, forced, outcomes
from extractor.model.binding import CallShape, bind
from extractor.model.signatures import Parameter

_KEY = "\0"


class Relay(Struct, AbstractValue, frozen=True):
    kind: Literal["event", "method", "signal"]
    channel: Class | PyModule | None
    template: str
    steps: tuple[tuple[tuple[Parameter, ...], Call], ...]
    """For each function on the way, its parameters and the call that passes them on."""
    certain: bool
    """False if one of them may change its `*args` or `**kwargs` first."""

    def key(self, name: str) -> str:
        return self.template.replace(_KEY, name)

    def passed_on(self, shape: CallShape) -> CallShape:
        for parameters, call in self.steps:
            bound = bind(parameters, shape.positional, shape.keywords)
            rest = {each.kind: each.name for each in parameters}
            own = shape_of_call(call, passed=(rest.get("var-positional"), rest.get("var-keyword")))
            args = Operation("*x", (rest.get("var-positional", ""),)) in call.arguments
            kwargs = any(not k.name and k.value == rest.get("var-keyword") for k in call.keywords)
            shape = CallShape(
                own.positional + len(bound.spare_positions) * args,
                (*own.keywords, *(bound.spare_keywords if kwargs else ())),
                tuple(sorted({*own.unpacks, *shape.unpacks})),
            )
        return shape


def relay_of(knowledge: Knowledge, callee: Value) -> Relay | None:
    function = callee.function if type(callee) is Callee else callee
    if type(function) is not PyFunction or type(function.node) is not Function:
        return None
    scope = function.place.scope
    question, work = ("relay", function.key), partial(_relay, knowledge, function)
    relay = knowledge.queries.answer(question, scope.module, work)
    return relay if type(relay) is Relay else None


def emitter_of(knowledge: Knowledge, adder: Callee, kind: str) -> Relay | None:
    """What calls the listeners that are added by this: a function of the same class or module."""
    assert adder.function
    home, cls = adder.function.place.scope, class_of(adder.receiver)
    owners = [each for each in ancestry.mro(cls) if type(each) is PyClass] if cls else []
    beside: list[Value] = [method for owner in owners for method in methods_of(owner).values()]
    if home.kind == "module":
        beside = [b.value.get() for b in home.log if type(b.step) is Function]
    for each in beside:
        may_relay = type(each) is PyFunction and len(each.node.parameters) > 1
        if may_relay and (relay := relay_of(knowledge, each)) and relay.kind == kind:
            return relay
    return None


def _relay(knowledge: Knowledge, function: PyFunction) -> Value:
    node, scope = function.node, function.place.scope
    assert type(node) is Function
    knowledge.queries.note(topic_of(scope.module.path, node.name))
    owner = scope.owner if type(scope.owner) is PyClass else None
    parameters = tuple(signature_of(function)[bool(owner and own_value(function, owner)) :])
    body = scope.module.bodies.of(node)
    rest = [each.name for each in parameters if each.kind.startswith("var-")]
    own = set(body.local_names).difference([each.name for each in node.parameters])
    calls_a_local = any(name.partition(".")[0] in own for name in body.callees)
    if not parameters or not (rest or calls_a_local or "getattr" in body.words):
        return None
    key, steps = parameters[0].name, steps_of(body)
    parts = list(parts_of(steps))
    is_certain = all(sum(_is_part_of(each, name) for each in parts) <= 1 for name in rest)
    fetched = _fetched_by(key, parts)
    for call in sorted([each for each in parts if type(each) is Call], key=lambda each: each.line):
        source = (
            fetched.get(call.callee.partition(".")[0]) if type(call.callee) is str else call.callee
        )
        step = ((parameters, call),)
        if type(source) is Call and source.callee == "getattr" and len(source.arguments) > 1:
            if relay := _by_name(knowledge, function, source, key):
                return Relay("method", *relay, step, is_certain)
        elif type(source) is Loop and (rest or call.callee in fetched):
            return Relay("event", owner or scope.module, _KEY, step, is_certain)
        elif (
            rest
            and call.arguments[:1] == (key,)
            and (inner := _onward(knowledge, function, call))
            and inner.kind != "signal"
        ):
            is_certain &= inner.certain
            return Relay(inner.kind, inner.channel, inner.template, step + inner.steps, is_certain)
    if owner and rest and (sending := _broadcast(node.parameters[0].name, rest, parts)):
        return Relay("signal", None, "", ((parameters, sending),), is_certain)
    return None


def _broadcast(own: str, rest: list[str], parts: list[object]) -> Call | None:
    """The call that passes the spare arguments to each item of something that the object holds."""
    for loop in [each for each in parts if type(each) is Loop and each.target]:
        if any(_is_part_of(each, own) for each in parts_of(loop.source)):
            for call in [each for each in parts_of(loop.body) if type(each) is Call]:
                if call.callee == loop.target and any(p in rest for p in parts_of(call)):
                    return call
    return None


def _is_part_of(part: object, name: str) -> bool:
    return type(part) is str and part.partition(".")[0] == name


def _fetched_by(key: str, parts: list[object]) -> dict[str, Expr | Loop]:
    """The locals that depend on the key, each with its value, or the loop that it runs in."""
    bindings: list[tuple[Expr, Expr, Expr | Loop]] = []
    for part in parts:
        if type(part) is Assign and part.value is not None:
            bindings.append((part.targets[0], part.value, part.value))
        elif type(part) is Operation and part.operator == ":=":
            bindings.append((part.operands[0], part.operands[1], part.operands[1]))
        elif type(part) is Loop and part.target and part.source != key and part.body:
            bindings.append((part.target, part.source, part))
    found: dict[str, Expr | Loop] = {}
    for target, source, origin in bindings * 3:  # They are in no order, and chains are short.
        if any(each == key or each in found for each in parts_of(source) if type(each) is str):
            found |= dict.fromkeys(target_names(target), origin)
    return found


def _by_name(
    knowledge: Knowledge, function: PyFunction, fetch: Call, key: str
) -> tuple[Class | None, str] | None:
    """The class of what `getattr` is asked of, and the name with a gap for the key."""
    assert type(function.node) is Function
    survey = Calls(knowledge, function.place.scope, "getattr")
    survey.given = {key: _KEY}
    for call, frame in survey.of(function.node).calls:
        name = forced(frame.evaluate(call.arguments[1])) if call == fetch else None
        if type(name) is str and _KEY in name:
            return class_of(outcomes(forced(frame.evaluate(call.arguments[0])))[0]), name
    return None


def _onward(knowledge: Knowledge, function: PyFunction, inner: Call) -> Relay | None:
    assert type(function.node) is Function
    survey = Calls(knowledge, function.place.scope, last_word(inner.callee) or _KEY)
    for call, frame in survey.of(function.node).calls:
        if call == inner:
            return relay_of(knowledge, outcomes(forced(frame.evaluate(call.callee)))[0])
    return None
