"""Hooks, events and fixtures that are found by name, and are no longer sent as they were."""

from collections.abc import Iterator, Sequence

from extractor.checks import wording
from extractor.checks.diff.drafts import Draft, Site, Subject
from extractor.checks.diff.reasons import Reason, Why
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.dispatch import Address
from extractor.graph.public import is_private
from extractor.model.dispatch import Send

_NOUNS = {
    "hook": "hook",
    "event": "event",
    "method": "hook",
    "fixture": "fixture",
    "option": "option",
}


def dispatch_changes(sides: Sides) -> Iterator[Draft]:
    for (kind, channel, key), old in sides.before.graph.dispatch.sends.items():
        address = kind, sides.id_today(channel), key
        new = sides.now.graph.dispatch.sends.get(address, [])
        if new and _shapes(old) == _shapes(new):
            continue
        path = sides.path_today(old[0].path)
        if not new and (not sides.is_seen(old[0].path) or sides.may_depend_on_unread(path, key)):
            continue
        was, now = _spelled(old), _spelled(new) if new else None
        place = new[0] if new else old[0]
        unit = (sides.now if new else sides.before).graph.unit_of[place.path]
        # A public specification or fixture is a function too, and its change is told as that.
        is_told = kind in ("hook", "fixture") and not is_private(place.user)
        yield Draft(
            "hook",
            Subject(place.user, unit if new else sides.unit_today(unit), place.path, place.line),
            wording.changed_member(_NOUNS[kind], was, now),
            was,
            now,
            _reason(old, new),
            # Whatever else sends it by a name that is worked out at run time is not in sight.
            uncertain=not new and kind not in ("hook", "option"),
            is_detail=is_told and not sides.before.graph.dispatch.listeners_of(old[0]),
            members=(key,),
            explains=[address[1:], (place.user, "")],
            sites=[] if new or kind != "method" else list(_idle_methods(address, old[0], sides)),
        )


def _shapes(sends: Sequence[Send]) -> set[tuple[int, frozenset[str]]]:
    return {(send.positional, frozenset(send.keywords)) for send in sends}


def _spelled(sends: Sequence[Send]) -> str:
    if sends[0].kind == "option":
        return sends[0].key
    forms = {", ".join(["_"] * s.positional + [*sorted(s.keywords), *s.unpacks]) for s in sends}
    return " or ".join(f"{sends[0].key}({form})" for form in sorted(forms))


def _reason(old: Sequence[Send], new: Sequence[Send]) -> Reason | None:
    key = old[0].key
    if not new:
        return Why.HOOK_REMOVED.of(key) if old[0].kind == "hook" else None
    if any(send.unpacks or not send.certain for send in (*old, *new)):
        return None
    lost = set.intersection(*[set(send.keywords) for send in old])
    lost -= set.intersection(*[set(send.keywords) for send in new])
    counts = [{send.positional for send in sends} for sends in (old, new)]
    is_harmful = lost or (len(counts[0]) == 1 and counts[0] != counts[1])
    return Why.HOOK_CHANGED.of(_spelled(old)) if is_harmful else None


def _idle_methods(address: Address, was: Send, sides: Sides) -> Iterator[Site]:
    graph, key = sides.now.graph, address[2]
    before = {each.target for each in sides.before.graph.dispatch.listeners_of(was)}
    for card, method in graph.methods_named(key):
        if (name := f"{card.name}.{key}") in before and not graph.calls_of(f"{card.id}.{key}"):
            message = Message("{} no longer runs, unless code elsewhere calls it", (name,))
            yield Site("may break", message, card.path, method.line)
