"""What a change to a class does to the classes that extend it."""

from collections.abc import Iterator

from extractor.checks.diff.compatibility import first_shifted
from extractor.checks.diff.drafts import Effect, Site
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.members import Member
from extractor.model.cards import Card, Method


def of_lost_hook(old: Card, new: Card, name: str, successor: str, sides: Sides) -> Iterator[Site]:
    """Overrides of a member that the base has no more. `successor` is its new name, if any."""
    before, now = sides.before, sides.now
    hook_id = f"{old.id}.{name}"
    is_still_asked_for = any(
        each.name == name and each.owner_id == new.id and now.graph.unit_of[each.path] == new.unit
        for each in now.model.missing_names
    )
    was_dispatched = any(call.virtual for call in before.graph.calls_of(hook_id))
    for subclass, member in _overrides(new, name, sides):
        inherited = now.graph.member(subclass, successor)
        if inherited and inherited.owner is not new and inherited.owner.id not in new.mro_ids:
            continue  # It has followed the rename.
        is_called = bool(now.graph.calls_of(f"{subclass.id}.{name}"))
        is_sure = successor or (was_dispatched and not is_called)
        effect: Effect = "breaks" if is_sure and not is_still_asked_for else "may break"
        fate = "no longer runs" if isinstance(member, Method) else "is no longer read"
        cause = "{} is now {}" if successor else "{} is gone"
        quoted = (f"{subclass.name}.{name}", f"{new.name}.{name}", successor)
        message = Message(f"{{}} {fate}: {cause}", quoted if successor else quoted[:2])
        yield Site(effect, message, subclass.path, _line(subclass, member))


def of_changed_hook(card: Card, old: Method, new: Method, sides: Sides) -> Iterator[Site]:
    """Overrides that take the calls, but expect what the base no longer does."""
    shifted = first_shifted(old.parameters, new.parameters)
    for subclass, member in _overrides(card, new.name, sides):
        if not isinstance(member, Method):
            continue
        name, at = f"{subclass.name}.{new.name}", (subclass.path, _line(subclass, member))
        for sort in ("async", "property"):
            if (sort in member.sorts) == (sort in old.sorts) != (sort in new.sorts):
                state = "is still" if sort in member.sorts else "is not yet"
                what = "async" if sort == "async" else "a property"
                yield Site("breaks", Message(f"{{}} {state} {what}", (name,)), *at)
        if shifted is not None and len(member.parameters) > shifted:
            own = member.parameters[shifted]
            if own.name != new.parameters[shifted].name and not own.kind.startswith("var-"):
                is_as_before = own.name == old.parameters[shifted].name
                is_sure = is_as_before or not sides.is_edited(subclass.path)
                message = Message("{} takes its arguments in the old order", (name,))
                yield Site("breaks" if is_sure else "may break", message, *at)


def of_new_stub(card: Card, method: Method, sides: Sides) -> Iterator[Site]:
    """Classes that inherit a method which has come to do nothing but raise."""
    linker = sides.now.linker
    for subclass in linker.graph.subclasses(card.id):
        found = linker.graph.member(subclass, method.name)
        if found and found.owner is card and linker.is_used_as_it_is(subclass):
            message = Message("{} does not implement {}", (subclass.name, method.name))
            yield Site("may break", message, subclass.path, subclass.line)


def of_final(card: Card, sides: Sides) -> Iterator[Site]:
    """Only a type checker minds."""
    for subclass_id in sides.now.graph.extended_by.get(card.id, ()):
        subclass = sides.now.graph.cards[subclass_id]
        yield Site(
            "may break", Message("{} extends it", (subclass.name,)), subclass.path, subclass.line
        )


def _overrides(card: Card, name: str, sides: Sides) -> Iterator[tuple[Card, Member]]:
    """Those that were there before, in descendants or in the classes that they mix in."""
    linker, seen = sides.now.linker, set(card.mro_ids)
    for subclass in linker.graph.subclasses(card.id):
        found = linker.graph.member(subclass, name)
        if found and found.owner.id not in seen:
            seen.add(found.owner.id)
            old = sides.card_before.get(found.owner.id)
            if old and name in sides.before.graph.own_members(old):
                yield found


def _line(card: Card, member: Member) -> int:
    return getattr(member, "line", 0) or card.line
