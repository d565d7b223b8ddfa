"""What a change to a class does to the classes that extend it.

An override is broken only if a call in sight shows that it fails, or that it no longer runs.
"""

from collections.abc import Iterator

from extractor.checks.diff.compatibility import first_shifted
from extractor.checks.diff.contracts import Contract, Reading, places
from extractor.checks.diff.drafts import Site, breaks_if
from extractor.checks.diff.sides import Sides
from extractor.checks.diff.timing import adapts_to_coroutines, calls_elsewhere
from extractor.checks.wiring.problems import Doubt
from extractor.checks.wording import Message
from extractor.graph.members import ClassMember
from extractor.model.cards import Card, Method
from extractor.model.sites import Call


def of_lost_hook(old: Card, new: Card, name: str, successor: str, sides: Sides) -> Iterator[Site]:
    """Overrides of a member that the base has no more. `successor` is its new name, if any."""
    before, now = sides.before, sides.now
    if not (overrides := list(_overrides(new, name, sides))):
        return
    is_still_asked_for = now.may_mean(new.path, name) or any(
        each.name == name and each.owner_id == new.id and now.graph.unit_of[each.path] == new.unit
        for each in now.model.missing_names
    )
    was_dispatched = any(
        call.path == old.path or call.certain for call in before.dispatches(old, name)
    )
    for found in overrides:
        followed = now.graph.member(found.owner, successor)
        if followed and followed.owner.id not in new.mro_ids:
            continue
        is_called = bool(now.graph.calls_of(found.id))
        is_sure = bool(successor) + was_dispatched + (not is_called) > 1
        fate = "no longer runs" if isinstance(found.member, Method) else "is no longer read"
        cause = "{} is now {}" if successor else "{} is gone"
        quoted = (found.name, f"{new.name}.{name}", successor)
        message = Message(f"{{}} {fate}: {cause}", quoted if successor else quoted[:2])
        effect = breaks_if(is_sure and not is_still_asked_for)
        yield Site(effect, message, found.owner.path, found.line, later=True)


def of_changed_hook(card: Card, old: Contract, new: Contract, sides: Sides) -> Iterator[Site]:
    """Overrides that take the calls, but expect what the base no longer does."""
    reading = Reading(sides.now.graph, card)
    if new.name in reading.conventions.constructors:
        return  # A subclass has a constructor of its own, and calls that of its base as any other.
    calls = [call for call in sides.now.dispatches(card, new.name) if call.certain]
    for found in _overrides(card, new.name, sides):
        if not isinstance(found.member, Method):
            continue
        own, at = reading.contract(found.member), (found.owner.path, found.line)
        for sort, what in ("async", "async"), ("property", "a property"):
            if (sort in own.sorts) == (sort in old.sorts) != (sort in new.sorts):
                state = "is still" if sort in own.sorts else "is not yet"
                fails = True if sort == "property" else _is_mistimed(found, own, calls, sides)
                if fails is not False:
                    yield Site(
                        breaks_if(fails), Message(f"{{}} {state} {what}", (found.name,)), *at
                    )
        was_awaited = "async" in old.sorts and "async" not in (*new.sorts, *own.sorts)
        if was_awaited and not sides.is_edited(at[0]):
            yield Site("may break", Message("{} still gives an awaitable", (found.name,)), *at)
        shifted, names = first_shifted(old.parameters, new.parameters), places(own.parameters)
        if shifted is None or names[shifted : shifted + 1] in ([], [new.parameters[shifted].name]):
            continue
        is_met = any(call.positional - (not call.bound) > shifted for call in calls)
        is_as_before = names[shifted] == old.parameters[shifted].name or not sides.is_edited(at[0])
        message = Message("{} takes its arguments in the old order", (found.name,))
        yield Site(breaks_if(is_met and is_as_before), message, *at)


def _is_mistimed(found: ClassMember, own: Contract, calls: list[Call], sides: Sides) -> bool | None:
    """Whether a plain override is awaited, or an async one is not. None if that is not known."""
    graph, may_wrap = sides.now.graph, isinstance(found.member, Method) and found.member.wrapped
    if "async" in own.sorts:
        callers = {call.caller_id or "" for call in calls if not call.awaited}
        is_dropped = any(not adapts_to_coroutines(each, graph) for each in callers)
        return (is_dropped and not may_wrap) or None
    callees = (graph.routine(c.callee_id) for c in graph.calls_by(found.id) if not c.awaited)
    if own.gives_awaitable or any(each and "async" in each.sorts for each in callees):
        return False
    may_be_adapted = sides.is_edited(found.owner.path) and calls_elsewhere(found.id, graph)
    return (any(call.awaited for call in calls) and not (may_wrap or may_be_adapted)) or None


def of_new_stub(card: Card, method: Method, sides: Sides) -> Iterator[Site]:
    """Classes that inherit a method which has come to do nothing but raise."""
    graph = sides.now.graph
    for subclass in graph.subclasses(card.id):
        found = graph.member(subclass, method.name)
        if found and found.owner is card and sides.now.linker.is_used_as_it_is(subclass):
            message = Message("{} does not implement {}", (subclass.name, method.name))
            doubt: Doubt = "" if sides.now.dispatches(card, method.name) else "guess"
            yield Site("may break", message, subclass.path, subclass.line, doubt, later=True)


def of_final(card: Card, sides: Sides) -> Iterator[Site]:
    """Only a type checker minds."""
    for subclass_id in sides.now.graph.extended_by.get(card.id, ()):
        each = sides.now.graph.cards[subclass_id]
        yield Site("may break", Message("{} extends it", (each.name,)), each.path, each.line)


def of_no_class(old: Card, sides: Sides) -> Iterator[Site]:
    """The classes that still extend what has become a function."""
    direct = set(sides.before.graph.extended_by.get(old.id, ()))
    for was, each in sides.cards:
        if was.id in direct and not each.mro_complete:
            message = Message("{} extends {}, which is now a function", (each.name, old.name))
            yield Site(breaks_if(not sides.is_edited(each.path)), message, each.path, each.line)


def of_fewer_type_parameters(card: Card, count: int, sides: Sides) -> Iterator[Site]:
    for each in sides.now.graph.subclasses(card.id):
        for base in each.base_types:
            if base.name == card.name and len(base.arguments) > count:
                message = Message("{} gives {} too many type arguments", (each.name, card.name))
                yield Site("breaks", message, each.path, each.line)


def of_new_order(card: Card, sides: Sides) -> Iterator[Site]:
    """A subclass with several bases may have no consistent order of them any more."""
    for each in sides.now.graph.subclasses(card.id):
        was = sides.card_before.get(each.id)
        if was and was.mro_complete and len(each.bases) > 1 and not each.mro_complete:
            message = Message("the bases of {} may no longer go together", (each.name,))
            yield Site("may break", message, each.path, each.line)


def _overrides(card: Card, name: str, sides: Sides) -> Iterator[ClassMember]:
    """Those that were there before, in descendants or in the classes that they mix in."""
    graph, seen = sides.now.graph, set(card.mro_ids)
    for subclass in graph.subclasses(card.id):
        found = graph.member(subclass, name)
        if found and found.owner.id not in seen:
            seen.add(found.owner.id)
            old = sides.card_before.get(found.owner.id)
            if old and name in sides.before.graph.own_members(old):
                yield found
