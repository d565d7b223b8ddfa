"""An override cannot take the calls that the method of its base gets."""

from collections.abc import Iterator, Sequence

from extractor.checks.wiring.binding import (
    Misfit,
    arguments_of,
    fullest_arguments,
    is_required,
    least_arguments,
    misfit,
)
from extractor.checks.wiring.linker import Linker
from extractor.checks.wiring.problems import Certainty, Problem
from extractor.checks.wording import Message
from extractor.graph.grouping import grouped
from extractor.graph.members import is_callable
from extractor.model.binding import CallShape
from extractor.model.cards import Card, Method, OutsideClass
from extractor.model.signatures import Parameter
from extractor.model.sites import Call

Base = Card | OutsideClass


def bad_overrides(linker: Linker) -> Iterator[Problem]:
    """One for each override and base, the most certain. `check` needs only one base."""
    found = [*_by_calls(linker), *_by_signatures(linker), *_of_constructors(linker)]
    found.sort(key=lambda each: -each.certainty)
    by_base = linker.least < Certainty.CERTAIN
    for same in grouped(((p.path, p.subject, by_base and p.owner), p) for p in found).values():
        yield same[0]


def _by_calls(linker: Linker) -> Iterator[Problem]:
    """A call that is written in the workspace proves it."""
    calls = grouped((call.callee_id, call) for call in linker.model.calls if call.virtual)
    for callee_id, sites in calls.items():
        class_id, _, name = callee_id.rpartition(".")
        if class_id not in linker.graph.inherited_by:
            continue
        found = linker.graph.member_at(callee_id)
        if not found or not isinstance(method := found.member, Method) or not is_callable(method):
            continue
        base, shape = found.owner, _shape(method)
        if not any(
            _shape(other) != shape
            for card, other in linker.graph.methods_named(name)
            if card.path in linker.judged
            and (other.parameters, other.sorts) != (method.parameters, method.sorts)
        ):
            continue
        differing = [each for each in linker.overrides(base, name) if _shape(each[1]) != shape]
        for call in sites if differing else ():
            arguments = arguments_of(call)
            if any(_misfit(arguments, *each, linker) for each in differing):
                yield from _against_call(call, linker.receiver_of(call, base), base, method, linker)


def _shape(method: Method) -> object:
    return "static" in method.sorts, [
        (p.name, p.kind, p.default is None) for p in method.parameters
    ]


def _against_call(
    call: Call, receiver: Card, base: Card, method: Method, linker: Linker
) -> Iterator[Problem]:
    arguments = arguments_of(call)
    if misfit(arguments, linker.graph.bound_parameters(base, method)):
        return
    caller = (call.caller_id or "").rpartition(".")
    for card, override in linker.overrides(receiver, method.name):
        if not (wrong := _misfit(arguments, card, override, linker)):
            continue
        certainty = Certainty.CERTAIN if call.certain else Certainty.POSSIBLE
        subclasses = (each for each in linker.family(card) if receiver.id in each.mro_ids)
        if caller[0] == receiver.id and all(
            _replaces(h, receiver, caller[2], linker) for h in subclasses
        ):
            certainty = Certainty.POSSIBLE
        why = Message(", as at {}", (f"{call.path}:{call.line}",))
        yield _problem(card, override, base, method, wrong, certainty, why, linker)


def _replaces(card: Card, base: Card, name: str, linker: Linker) -> bool:
    """Whether the base's method `name`, and so the calls in it, never runs for this class."""
    for owner in linker.graph.lineage(card):
        if owner is base:
            break
        if name in linker.graph.own_members(owner):
            own_calls = linker.graph.calls_by(f"{owner.id}.{name}")
            if not any(call.callee_id.endswith(f".{name}") for call in own_calls):
                return True
    return False


def _of_constructors(linker: Linker) -> Iterator[Problem]:
    """A host may instantiate whatever subclass it is given. Which ones it is given is not known."""
    for call in linker.model.calls if linker.least < Certainty.CERTAIN else ():
        base = linker.graph.cards.get(call.callee_id) if call.virtual and call.certain else None
        if not base or base.constructor is None or misfit(arguments_of(call), base.constructor):
            continue
        for subclass in linker.graph.subclasses(base.id):
            if subclass.constructor is None or not linker.is_used_as_it_is(subclass):
                continue
            if wrong := misfit(arguments_of(call), subclass.constructor):
                message = Message(
                    f"{{}} cannot be instantiated at {{}}: it {wrong.phrase.template}",
                    (subclass.name, f"{call.path}:{call.line}", *wrong.phrase.quoted),
                )
                at = subclass.path, subclass.line, subclass.name
                yield Problem("bad-override", message, *at, base.id, "", Certainty.LIKELY)


def _by_signatures(linker: Linker) -> Iterator[Problem]:
    """A hook is called from where the model does not see, in the ways that it declares."""
    graph = linker.graph
    pinned = {name: known for name, known in graph.outside.items() if known.methods}
    for card in linker.model.cards:
        if len(card.mro_ids) < 2 or card.path not in linker.judged:
            continue
        constructors = linker.graph.conventions(card.language).constructors
        for override in card.methods:
            if not (override.overrides or pinned) or override.name in constructors:
                continue
            for ancestor_id in card.mro_ids:
                base = graph.cards.get(ancestor_id) or pinned.get(ancestor_id)
                if base and base is not card and (method := _method(base, override.name, linker)):
                    yield from _against_signature(card, override, base, method, linker)
                    if linker.least is Certainty.CERTAIN:
                        break


def _method(base: Base, name: str, linker: Linker) -> Method | None:
    if isinstance(base, OutsideClass):
        return next((each for each in base.methods if each.name == name), None)
    member = linker.graph.own_members(base).get(name)
    return member if isinstance(member, Method) else None


def _against_signature(
    card: Card, override: Method, base: Base, method: Method, linker: Linker
) -> Iterator[Problem]:
    if override.parameters == method.parameters or not is_callable(method):
        return
    parameters = linker.graph.bound_parameters(base, method)
    own = linker.graph.bound_parameters(card, override)
    is_open = any(each.kind.startswith("var-") for each in parameters)
    if wrong := _misfit(least_arguments(parameters), card, override, linker):
        is_hook = isinstance(base, OutsideClass) or "abstract" in method.sorts
        is_hook = is_hook or (isinstance(base, Card) and base.unit != card.unit)
        # A class method is mostly called on a class that is named, and so is no hook.
        is_hook &= not {"class", "static"} & {*method.sorts} or "abstract" in method.sorts
        # Its callers may give every argument, or give each by name.
        by_name = CallShape(0, tuple(each.name for each in parameters if is_required(each)))
        others = (fullest_arguments(parameters), by_name)
        takes_none = all(_misfit(each, card, override, linker) for each in others)
        is_sure = is_hook and takes_none and not _is_misdeclared(base, method, own, linker)
        certainty = Certainty.CERTAIN if is_sure else Certainty.LIKELY
        if (
            is_open
            and misfit(CallShape(*least_arguments(parameters)[:2], ("*", "**")), own) is None
        ):
            certainty = Certainty.POSSIBLE
    elif wrong := _misfit(fullest_arguments(parameters), card, override, linker):
        certainty = Certainty.POSSIBLE
    else:
        return
    problem = _problem(card, override, base, method, wrong, certainty, Message(""), linker)
    # Where calls are in sight, they are the proof.
    is_called = any(
        call.virtual for call in linker.graph.calls_of(f"{problem.owner}.{method.name}")
    )
    yield problem._replace(raises=certainty is Certainty.CERTAIN and not is_called)


def _is_misdeclared(base: Base, method: Method, own: Sequence[Parameter], linker: Linker) -> bool:
    """Whether the calls that the hook really gets fit the override's parameters, not its own."""
    calls = linker.graph.calls_of(f"{base.id}.{method.name}") if isinstance(base, Card) else ()
    given = [arguments_of(call) for call in calls if call.virtual and call.certain]
    declared = linker.graph.bound_parameters(base, method)
    return bool(given) and all(misfit(each, declared) and not misfit(each, own) for each in given)


def _misfit(arguments: CallShape, card: Card, override: Method, linker: Linker) -> Misfit | None:
    if not is_callable(override):
        return None
    return misfit(arguments, linker.graph.bound_parameters(card, override))


def _problem(
    card: Card,
    override: Method,
    base: Base,
    method: Method,
    wrong: Misfit,
    certainty: Certainty,
    why: Message,
    linker: Linker,
) -> Problem:
    is_lenient = override.wrapped or method.wrapped or override.overloads or method.overloads
    if is_lenient or not linker.graph.conventions(card.language).calls_are_recorded:
        certainty = min(certainty, Certainty.LIKELY)
    subject = f"{card.name}.{override.name}"
    message = Message(
        f"{{}} cannot take the calls of {{}}: it {wrong.phrase.template}{why.template}",
        (subject, f"{base.name}.{method.name}", *wrong.phrase.quoted, *why.quoted),
    )
    owner = base.id if isinstance(base, Card) else base.name
    at = card.path, override.line or card.line, subject
    return Problem("bad-override", message, *at, owner, method.name, certainty, wrong.parameter)
