"""Sites that a change breaks, or may break, although wiring finds nothing wrong with them."""

from collections.abc import Iterator, Sequence

from extractor.checks.diff.compatibility import first_shifted
from extractor.checks.diff.contracts import (
    Contract,
    default_of,
    has_other_length,
    places,
)
from extractor.checks.diff.drafts import Effect, Site, breaks_if
from extractor.checks.diff.sides import Sides
from extractor.checks.diff.timing import adapts_to_coroutines, calls_elsewhere
from extractor.checks.wiring.binding import misfit
from extractor.checks.wiring.problems import Doubt
from extractor.checks.wording import Message
from extractor.model.binding import CallShape, bind
from extractor.model.cards import Card
from extractor.model.signatures import Parameter
from extractor.model.sites import Call

_PLACEHOLDERS = frozenset(["None", '"deprecated"', '"warn"'])
"""Defaults that only tell a function that nothing was given."""


def of_new_contract(
    calls: Sequence[Call], old: Contract, new: Contract, sides: Sides, *, receiver: bool = False
) -> Iterator[Site]:
    """With `receiver`, the calls that are not bound give one argument before the parameters."""
    shifted = first_shifted(old.parameters, new.parameters)
    earlier, later = ({each.name: each for each in side.parameters} for side in (old, new))
    other_defaults = [
        each.name
        for each in new.parameters
        if each.name in earlier and default_of(earlier[each.name]).equals(default_of(each)) is False
    ]
    for call in calls:
        at, given = (call.path, call.line), call.positional - (receiver and not call.bound)
        if shifted is not None and shifted < given:
            names = (places(each.parameters)[shifted] for each in (new, old))
            message = Message("{} passes for {} what was meant for {}", (call.caller, *names))
            if old.wrappers == new.wrappers:
                yield Site(_unless_edited(call, sides), message, *at)
            else:  # A decorator may pass an argument of its own.
                yield Site("may break", message, *at, "guess")
        sources = bind(new.parameters, max(given, 0), call.keywords).sources
        for name in (name for name in other_defaults if name not in sources):
            message = Message("{} relies on the default of {}", (call.caller, name))
            defaults = {default_of(each[name]).known for each in (earlier, later)}
            yield Site("may break", message, *at, "guess" if defaults & _PLACEHOLDERS else "")
        if call.unpacked_into and new.length and has_other_length(old, new):
            yield from _unpacking(call, new.length)
        elif not call.unpacked_into and new.length and (old.length or 0) > new.length:
            message = Message(
                "{} may take an item that is gone from {}", (call.caller, call.callee)
            )
            yield Site("may break", message, *at)
        yield from _of_new_timing(call, old, new, sides)


def _of_new_timing(call: Call, old: Contract, new: Contract, sides: Sides) -> Iterator[Site]:
    """When it has become `async`, or ceased to be."""
    is_async = "async" in new.sorts
    if is_async == ("async" in old.sorts) or call.awaited == is_async:
        return
    if (old if is_async else new).gives_awaitable:
        return
    hands_it_on = call.caller.rpartition(".")[2] == new.name  # As an override may, to its caller.
    if new.wrappers and new.wrappers != old.wrappers:
        effect: Effect = "may break"  # The decorator may run the coroutine, or make one.
    elif is_async:
        may_be_ready = hands_it_on or adapts_to_coroutines(call.caller_id or "", sides.now.graph)
        effect = "may break" if may_be_ready else _unless_edited(call, sides)
    else:
        may_give_one = not (new.result or new.inferred) and calls_elsewhere(
            call.callee_id, sides.now.graph
        )
        effect = breaks_if(call.certain and not may_give_one)
    phrase = "{} does not await {}" if is_async else "{} awaits {}, which is no longer async"
    yield Site(effect, Message(phrase, (call.caller, call.callee)), call.path, call.line)


def _unless_edited(call: Call, sides: Sides) -> Effect:
    """The model holds the shape of a call, but not whether an edit has adapted it."""
    return "breaks" if call.certain and not sides.is_edited(call.path) else "may break"


def of_uncallable(
    old: Card, name: str, sides: Sides, why: Message, effect: Effect
) -> Iterator[Site]:
    """The calls that led to a method before, and now lead to nothing that is known."""
    before = sides.before
    callers = {call.caller for call in before.graph.calls_of(f"{old.id}.{name}") if call.certain}
    callers -= {call.caller for call in before.unresolved_calls.get(name, ())}
    missing = {
        (each.path, each.line) for each in sides.now.model.missing_names if each.name == name
    }
    for call in sides.now.unresolved_calls.get(name, ()) if callers else ():
        around = sides.now.linker.class_around(call.caller, call.path)
        # Where the caller's own ancestry has become unknown, that is the cause.
        is_lost = around and old.id in _earlier_ancestors(around, sides) - {*around.mro_ids}
        if call.caller in callers and (call.path, call.line) not in missing and not is_lost:
            message = Message(f"{{}} calls {{}}, {why.template}", (call.caller, name, *why.quoted))
            is_sure = not sides.is_edited(call.path)
            yield Site(effect if is_sure else "may break", message, call.path, call.line)


def _earlier_ancestors(card: Card, sides: Sides) -> set[str]:
    old = sides.card_before.get(card.id)
    return set(old.mro_ids) if old else set()


def idle_assignments(card: Card, name: str, sides: Sides) -> Iterator[Site]:
    """To a member that is gone. They raise nothing, and have no effect."""
    for each in sides.before.graph.accesses_of(f"{card.id}.{name}"):
        path = sides.path_today(each.path)
        is_foreign = sides.before.graph.unit_of[each.path] != card.unit
        if each.assigns and is_foreign and path in sides.now.paths and not sides.is_edited(path):
            message = Message("{} assigns {}, which nothing reads any more", (each.user, name))
            yield Site("may break", message, path, each.line)


def replacements(old: Card, new: Card, name: str, sides: Sides) -> Iterator[Site]:
    """Code that puts a function of its own in the place of a method whose calls have changed."""
    graph = sides.now.graph
    earlier, calls = (
        [call for call in side.graph.calls_of(f"{card.id}.{name}") if call.bound and call.certain]
        for side, card in ((sides.before, old), (sides.now, new))
    )
    for each in (each for each in graph.accesses_of(f"{new.id}.{name}") if each.assigns):
        at = each.path, each.line
        user = graph.owner(each.user_id or "") or graph.modules[each.path]
        used = {use.id for use in user.uses if use.line == each.line and use.id not in graph.cards}
        named = [graph.functions.get(known_as or "") for known_as in used]
        own = named[0].parameters if len(named) == 1 and named[0] else None
        # It may be given the receiver or not. The calls that it took before tell which.
        extras = [n for n in (0, 1) if own is not None and earlier and not _misfit(earlier, n, own)]
        if own is None or not (extras and calls):
            message = Message("{} replaces {}, which is now called otherwise", (each.user, name))
            yield from [Site("may break", message, *at)] * (not sides.is_edited(each.path))
        elif all(wrong := [_misfit(calls, extra, own) for extra in extras]) and (why := wrong[0]):
            phrase = f"{{}} replaces {{}} with a function that {why.template}"
            yield Site("breaks", Message(phrase, (each.user, name, *why.quoted)), *at)


def _misfit(calls: Sequence[Call], extra: int, parameters: Sequence[Parameter]) -> Message | None:
    shapes = (CallShape(call.positional + extra, call.keywords, call.unpacks) for call in calls)
    return next((wrong.phrase for each in shapes if (wrong := misfit(each, parameters))), None)


def of_uncovered(old: Card, name: str, sides: Sides) -> Iterator[Site]:
    """The calls that led to a method before, and now lead to the one that it overrode."""
    model = sides.now.model
    abstract_modules = sides.now.graph.conventions(old.language).abstract_modules
    callers = {call.caller for call in sides.before.graph.calls_of(f"{old.id}.{name}")}
    earlier = sides.before.model
    others = {
        (call.caller, call.callee)
        for call in (*earlier.calls, *earlier.outside_calls)
        if call.caller in callers
    }
    for call in (*model.calls, *model.outside_calls) if callers else ():
        is_new = call.caller in callers and (call.caller, call.callee) not in others
        if is_new and call.callee.endswith(f".{name}"):
            message = Message("{} now calls {}", (call.caller, call.callee))
            # A method such as `Mapping.get` is made to do what its overrides do.
            is_alike = call.callee.startswith(abstract_modules)
            yield Site("may break", message, call.path, call.line, "guess" if is_alike else "")
    yield from of_uncallable(old, name, sides, Message("which it now inherits"), "may break")


def unpackings(card: Card, sides: Sides) -> Iterator[Site]:
    """Of what a function gives, for a named tuple that has another length."""
    graph, length = sides.now.graph, len(card.fields)
    for call in (each for each in graph.model.calls if each.unpacked_into):
        routine = graph.routine(call.callee_id)
        gives_it = routine and routine.returns_value and routine.returns_value.name == card.name
        if gives_it or call.callee_id == card.id:
            yield from _unpacking(call, length)


def _unpacking(call: Call, length: int) -> Iterator[Site]:
    count, has_star = call.unpacked_into or (length, False)
    if count > length or (count < length and not has_star):
        message = Message(
            f"{{}} unpacks {count} values, but {{}} gives {length}", (call.caller, call.callee)
        )
        yield Site(breaks_if(call.certain), message, call.path, call.line)


def operations(card: Card, name: str, sides: Sides) -> Iterator[Site]:
    """Python calls a special method by itself, so any other unit with such an object may."""
    graph = sides.now.graph
    for use in graph.users(card.id):
        if use.kind in ("constructs", "takes") and graph.unit_of[use.path] != card.unit:
            message = Message("{} has a {}, which has lost {}", (use.name, card.short_name, name))
            yield Site("may break", message, use.path, use.line, "guess")


def assignments(card: Card, name: str, sides: Sides) -> Iterator[Site]:
    """For a member that can only be read now."""
    for access in sides.now.graph.accesses_of(f"{card.id}.{name}"):
        if access.assigns:
            message = Message("{} assigns {}, which is now read-only", (access.user, name))
            doubt: Doubt = "" if access.certain else "ready"
            yield Site(breaks_if(access.certain), message, access.path, access.line, doubt)


def reads(card: Card, name: str, sides: Sides) -> Iterator[Site]:
    """For a value that has become a method."""
    for access in sides.now.graph.accesses_of(f"{card.id}.{name}"):
        message = Message("{} reads {}, which is now a method", (access.user, name))
        effect = breaks_if(access.certain and not (access.assigns or sides.is_edited(access.path)))
        yield Site(effect, message, access.path, access.line)
