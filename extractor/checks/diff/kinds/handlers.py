"""Routes and other handlers that come, go or lead elsewhere, and the guards before them."""

from collections.abc import Iterator

from msgspec.structs import replace

from extractor.checks import wording
from extractor.checks.diff.drafts import Draft, Subject
from extractor.checks.diff.reasons import Why
from extractor.checks.diff.side import Side
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.grouping import grouped
from extractor.model.handlers import Handler

_ANY = ""


def handler_changes(sides: Sides) -> Iterator[Draft]:
    names = {was.name: now.name for was, now in sides.pairs if was.name != now.name}

    def today(name: str) -> str:
        owner, _, member = name.rpartition(".")
        return names.get(name) or (f"{names[owner]}.{member}" if owner in names else name)

    before = {
        (sides.unit_today(h.unit), h.kind, h.key, today(h.target)): h for h in _merged(sides.before)
    }
    now = {(h.unit, h.kind, h.key, h.target): h for h in _merged(sides.now)}
    come = grouped((key[1:3], now[key]) for key in now if key not in before)
    for key, old in before.items():
        if (new := now.get(key)) is None:
            rivals = come.get(key[1:3], [])
            new = next((each for each in rivals if _overlap(old, each)), None)
            if new is None:
                if sides.is_seen(old.path) and not _is_in_doubt(
                    old, sides.path_today(old.path), sides.now, sides
                ):
                    yield _came_or_went(old, key[0], is_new=False)
                continue
            rivals.remove(new)
            if key[3] != new.target:
                message = wording.changed_fact("target", [old.target], [new.target])
                yield Draft("handler", _subject(new), message, old.target, new.target)
        yield from _method_changes(old, new)
        yield from _guard_changes([today(each) for each in old.guards], new)
    for new in (each for found in come.values() for each in found):
        if sides.was_seen(new.path) and not _is_in_doubt(new, new.path, sides.before, sides):
            yield _came_or_went(new, new.unit, is_new=True)


def _is_in_doubt(handler: Handler, path: str, other: Side, sides: Sides) -> bool:
    """Whether the other side lacks it only for want of a file, such as one with its prefix."""
    top, name = handler.target.partition(".")[0], handler.target.rpartition(".")[2]
    if not sides.may_be_swayed(path, top, name):
        return False
    handlers = other.model.handlers
    if any(each.target == handler.target for each in handlers):
        return True
    is_still_known = any(each.path == handler.path for each in handlers) and sides.is_edited(path)
    return not is_still_known and sides.may_be_swayed(path, name)


def _merged(side: Side) -> Iterator[Handler]:
    """One target may be registered under one key for each of several methods."""
    alike = grouped(((h.unit, h.kind, h.key, h.target), h) for h in side.model.handlers)
    for first, *others in alike.values():
        methods = {m for each in (first, *others) for m in each.methods or [_ANY]}
        guards = [g for g in first.guards if all(g in each.guards for each in others)]
        yield replace(
            first, methods=() if _ANY in methods else tuple(sorted(methods)), guards=tuple(guards)
        )


def _overlap(old: Handler, new: Handler) -> bool:
    return not (old.methods and new.methods) or not set(old.methods).isdisjoint(new.methods)


def _subject(handler: Handler, unit: str = "") -> Subject:
    return Subject(handler.label, unit or handler.unit, handler.path, handler.line)


def _came_or_went(handler: Handler, unit: str, *, is_new: bool) -> Draft:
    guards = f" behind {wording.slots(handler.guards)}" if handler.guards else " with no guard"
    told = is_new and handler.kind == "route"
    message = Message(
        f"{handler.kind} {'added' if is_new else 'removed'}: {{}}" + guards * told,
        (handler.target, *handler.guards * told),
    )
    old, new = (None, handler.target) if is_new else (handler.target, None)
    is_called_from_outside = handler.kind in ("route", "command", "task")
    reason = Why.HANDLER_REMOVED.of(handler.label) if is_called_from_outside > is_new else None
    return Draft("handler", _subject(handler, unit), message, old, new, reason, adds=is_new)


def _method_changes(old: Handler, new: Handler) -> Iterator[Draft]:
    if old.methods != new.methods:
        was, now = (", ".join(each.methods) or "any" for each in (old, new))
        is_narrower = bool(new.methods) and not set(old.methods or [_ANY]) <= set(new.methods)
        message = wording.changed_fact("methods", [was], [now])
        lost = (
            ",".join(each for each in old.methods if each not in new.methods) or "another method of"
        )
        reason = Why.HANDLER_REMOVED.of(f"{lost} {new.key}") if is_narrower else None
        yield Draft("handler", _subject(new), message, was, now, reason, adds=not is_narrower)


def _guard_changes(before: list[str], new: Handler) -> Iterator[Draft]:
    """A lost guard may open a route to all, so it counts as breaking."""
    for guard in before:
        if guard not in new.guards:
            message = Message("guard removed: {}", (guard,))
            yield Draft("guard", _subject(new), message, guard, None, Why.GUARD_REMOVED.of(guard))
    for guard in new.guards:
        if guard not in before:
            yield Draft("guard", _subject(new), Message("guard added: {}", (guard,)), None, guard)
