"""A call does not fit the parameters of the function, method or class that it resolves to."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from extractor.checks.wiring.binding import arguments_of, misfit
from extractor.checks.wiring.linker import Linker
from extractor.checks.wiring.problems import Certainty, Problem
from extractor.checks.wiring.suggestions import with_nearest
from extractor.checks.wording import Message
from extractor.graph.members import is_callable
from extractor.model.binding import BY_NAME, CallShape, without_receiver
from extractor.model.cards import Card, Method
from extractor.model.signatures import Parameter
from extractor.model.sites import Call


class _Callee(NamedTuple):
    owner: str
    member: str
    language: str
    parameters: Sequence[Parameter]
    is_lenient: bool
    """Whether a call that does not fit them may work all the same."""


def bad_calls(linker: Linker) -> Iterator[Problem]:
    every = (*linker.model.calls, *_of_generated_constructors(linker))
    calls = [call for call in every if call.path in linker.judged]
    first_calls = {_shape(call): call for call in calls}
    bad = {
        shape
        for shape, call in first_calls.items()
        if (callee := _callee(call, linker)) and misfit(arguments_of(call), callee.parameters)
    }
    for call in calls if bad else ():
        if _shape(call) in bad and (problem := _problem(call, linker)):
            yield problem


def _of_generated_constructors(linker: Linker) -> Iterator[Call]:
    """A call through `super()` of a constructor that is written nowhere, as one of its class."""
    graph = linker.graph
    records = (card for card in linker.model.cards if card.kind == "dataclass" and card.fields)
    for record in records:
        names = linker.graph.conventions(record.language).constructors
        if not names.isdisjoint(linker.graph.own_members(record)):
            continue
        for subclass in linker.graph.subclasses(record.id):
            if subclass.mro_ids[1] == record.id and not names.isdisjoint(
                linker.graph.own_members(subclass)
            ):
                for call in graph.calls_within(subclass):
                    name = call.callee.rpartition(".")[2]
                    if call.bound and name in names and call.caller == f"{subclass.name}.{name}":
                        yield replace(call, callee=record.name, callee_id=record.id, bound=False)


def _shape(call: Call) -> tuple[object, ...]:
    return call.callee_id, call.bound, call.positional, call.keywords, call.unpacks


def _callee(call: Call, linker: Linker) -> _Callee | None:
    graph = linker.graph
    if function := graph.functions.get(call.callee_id):
        is_lenient = function.wrapped or bool(function.guard) or bool(function.overloads)
        return _Callee(function.id, "", function.language, function.parameters, is_lenient)
    if card := graph.cards.get(call.callee_id):
        if card.constructor is None:
            return None
        is_lenient = card.constructor_lenient or bool(card.variants)
        return _Callee(card.id, "", card.language, card.constructor, is_lenient)
    found = linker.graph.member_at(call.callee_id)
    if not found or not isinstance(method := found.member, Method) or not is_callable(method):
        return None
    card = found.owner
    parameters = without_receiver(method.parameters) if call.bound else method.parameters
    is_lenient = method.wrapped or bool(card.variants) or bool(method.overloads)
    # A protocol for callbacks often describes what is given, and not the wrapper that is kept.
    is_lenient |= card.kind == "protocol" and method.name == "__call__"
    return _Callee(card.id, method.name, card.language, parameters, is_lenient)


def _problem(call: Call, linker: Linker) -> Problem | None:
    callee, arguments = _callee(call, linker), arguments_of(call)
    if not callee or not (wrong := misfit(arguments, callee.parameters)):
        return None
    certainty = Certainty.CERTAIN if call.certain else Certainty.POSSIBLE
    if callee.is_lenient or not linker.graph.conventions(callee.language).calls_are_recorded:
        certainty = min(certainty, Certainty.LIKELY)
    if card := linker.graph.cards.get(callee.owner):
        certainty = min(certainty, _despite_dispatch(call, card, callee.member, linker))
    message = Message(f"{{}} {wrong.phrase.template}", (call.callee, *wrong.phrase.quoted))
    names = [each.name for each in callee.parameters if each.kind in BY_NAME]
    if wrong.parameter in call.keywords and wrong.parameter not in names:
        message = with_nearest(message, wrong.parameter, set(names) - set(call.keywords))
    at = call.path, call.line, call.caller
    return Problem(
        "bad-call", message, *at, callee.owner, callee.member, certainty, wrong.parameter
    )


def _despite_dispatch(call: Call, card: Card, name: str, linker: Linker) -> Certainty:
    """How sure it is that no other method runs in the place of the callee, and takes the call."""
    arguments = arguments_of(call)
    if call.virtual:
        family = linker.family(linker.receiver_of(call, card) if name else card)
        failing = [each for each in family if not _may_take(each, name, arguments, linker)]
        if name and _is_for_another_shape(call, card, name, linker):
            return Certainty.POSSIBLE
        if len(failing) == len(family):
            # A class that is passed in may be anyone's subclass, with a constructor of its own.
            is_foreign = not name and linker.class_around(call.caller, call.path) is not card
            return Certainty.LIKELY if is_foreign else Certainty.CERTAIN
        is_met = any(map(linker.is_used_as_it_is, failing))
        return Certainty.LIKELY if is_met else Certainty.POSSIBLE
    caller = linker.class_around(call.caller, call.path)
    if name and caller and card.id in caller.mro_ids[1:]:
        # It may go through `super()`, and a subclass may put another class in between.
        for subclass in linker.family(caller):
            order = subclass.mro_ids
            between = order[order.index(caller.id) + 1 : order.index(card.id)]
            if call.bound and any(_may_define(each, name, linker) for each in between):
                return Certainty.POSSIBLE if subclass is caller else Certainty.LIKELY
    return Certainty.CERTAIN


def _is_for_another_shape(call: Call, card: Card, name: str, linker: Linker) -> bool:
    """Beside a call that fits, one with more arguments is meant for overrides of an older shape."""
    beside = [
        c for c in linker.graph.calls_by(call.caller_id or "") if c.callee_id == call.callee_id
    ]
    return any(
        each.positional < call.positional and _may_take(card, name, arguments_of(each), linker)
        for each in beside
        if each.line != call.line and linker.least is Certainty.CERTAIN
    )


def _may_take(card: Card, name: str, arguments: CallShape, linker: Linker) -> bool:
    if not name:
        is_open = card.constructor is None or card.constructor_lenient
        return is_open or not misfit(arguments, card.constructor or ())
    found = linker.graph.member(card, name)
    if not found or not isinstance(method := found.member, Method) or not is_callable(method):
        return True
    return not misfit(arguments, linker.graph.bound_parameters(found.owner, method))


def _may_define(class_id: str, name: str, linker: Linker) -> bool:
    if not (card := linker.graph.cards.get(class_id)):
        outside = linker.graph.outside.get(class_id)
        return (
            not outside
            or class_id not in linker.graph.conventions(outside.language).members_by_origin
        )
    is_generated = name in linker.graph.conventions(card.language).constructors and bool(
        card.fields
    )
    return is_generated or name in linker.graph.own_members(card)
