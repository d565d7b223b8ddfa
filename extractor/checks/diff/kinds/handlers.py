"""Routes and other handlers that come, go or lead elsewhere, and the guards before them."""

from collections.abc import Callable, Iterator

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
    today = sides.meaning.name_today
    parts_before, parts_now = _merged(sides.before), _merged(sides.now)
    before = {(sides.unit_today(h.unit), h.kind, h.key, today(h.target)): h for h in parts_before}
    now = {(h.unit, h.kind, h.key, h.target): h for h in parts_now}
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
        yield from _guard_changes(parts_before[old], parts_now[new], new, today)
    for new in (each for found in come.values() for each in found):
        if sides.was_seen(new.path) and not _is_in_doubt(new, new.path, sides.before, sides):
            yield _came_or_went(new, new.unit, is_new=True)


def _is_in_doubt(handler: Handler, path: str, other: Side, sides: Sides) -> bool:
    """Whether the other side lacks it only for want of a file, such as one with its prefix."""
    top, name = handler.target.partition(".")[0], handler.target.rpartition(".")[2]
    if not sides.may_depend_on_unread(path, top, name):
        return False
    handlers = other.model.handlers
    if any(each.target == handler.target for each in handlers):
        return True
    is_still_known = any(each.path == handler.path for each in handlers) and sides.is_edited(path)
    return not is_still_known and sides.may_depend_on_unread(path, name)


def _merged(side: Side) -> dict[Handler, list[Handler]]:
    """One target may be registered under one key for each of several methods."""
    merged = {}
    for parts in grouped(
        ((h.unit, h.kind, h.key, h.target), h) for h in side.model.handlers
    ).values():
        methods = {m for each in parts for m in each.methods or [_ANY]}
        states = _states(parts)
        whole = replace(
            parts[0],
            methods=() if _ANY in methods else tuple(sorted(methods)),
            guards=tuple([name for name in states if not states[name]]),
            conditional_guards=tuple([name for name in states if states[name] == "conditional"]),
            unknown_guards=tuple([name for name in states if states[name] == "unknown"]),
        )
        merged[whole] = parts
    return merged


def _states(parts: list[Handler], method: str | None = None) -> dict[str, str]:
    """Of the guards for one method, or for all. One that only some parts have is conditional."""
    if method is not None:
        parts = [e for e in parts if method in e.methods] or [e for e in parts if not e.methods]
    each = [part.guard_states for part in parts]
    return {
        name: state if all(other.get(name) == state for other in each) else "conditional"
        for states in each
        for name, state in states.items()
    }


def _overlap(old: Handler, new: Handler) -> bool:
    return not (old.methods and new.methods) or not set(old.methods).isdisjoint(new.methods)


def _subject(handler: Handler, unit: str = "") -> Subject:
    return Subject(handler.label, unit or handler.unit, handler.path, handler.line)


def _came_or_went(handler: Handler, unit: str, *, is_new: bool) -> Draft:
    names = handler.described_guards
    guards = f" behind {wording.slots(names)}" if names else " with no guard"
    told = is_new and handler.kind == "route"
    message = Message(
        f"{handler.kind} {'added' if is_new else 'removed'}: {{}}" + guards * told,
        (handler.target, *names * told),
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


def _guard_changes(
    before: list[Handler], now: list[Handler], whole: Handler, today: Callable[[str], str]
) -> Iterator[Draft]:
    """A guard that is lost, or no longer sure to run, may open a route to all. So that breaks."""
    methods = dict.fromkeys(m for each in (*now, *before) for m in each.methods or [_ANY])
    shared = [
        method
        for method in methods
        if all(any(method in (e.methods or methods) for e in side) for side in (before, now))
    ]
    changes: list[tuple[tuple[str, str | None, str | None], str]] = []
    for method in shared:
        old = {today(name): state for name, state in _states(before, method).items()}
        new = _states(now, method)
        changed = [name for name in old | new if old.get(name) != new.get(name)]
        changes += [((name, old.get(name), new.get(name)), method) for name in changed]
    for (name, was, state), affected in grouped(changes).items():
        is_whole = len(affected) == len(shared) or _ANY in affected
        subject = _subject(whole if is_whole else replace(whole, methods=tuple(sorted(affected))))
        if was is None or (state is not None and was):
            verb = "added" if was is None else f"is now {state or 'certain'}"
            told = f"guard {verb}: {{}}" + f" ({state})" * bool(state and was is None)
            yield Draft("guard", subject, Message(told, (name,)), None, name)
        elif "${" in name:  # Nothing that is known is lost.
            yield Draft("guard", subject, Message("guards are now known: {}", (name,)), name, "")
        else:
            told = "guard removed: {}" if state is None else f"guard is now {state}: {{}}"
            message = Message(told + f" ({was})" * bool(was), (name,))
            yield Draft("guard", subject, message, name, None, Why.GUARD_REMOVED.of(name))
