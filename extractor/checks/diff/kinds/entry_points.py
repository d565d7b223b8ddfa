"""Entry points that come, go or lead elsewhere."""

from collections.abc import Iterator

from extractor.checks import wording
from extractor.checks.diff.drafts import Draft, Subject
from extractor.checks.diff.reasons import Why
from extractor.checks.diff.sides import Sides
from extractor.model.tree import EntryPoint


def entry_point_changes(sides: Sides) -> Iterator[Draft]:
    before = {
        (sides.unit_today(unit.name), entry.group, entry.name): entry
        for unit in sides.before.model.units
        for entry in unit.entry_points
    }
    now = {(u.name, e.group, e.name): e for u in sides.now.model.units for e in u.entry_points}
    claimed = {key[1:] for key in now}
    for key, entry in (before | now).items():
        old, new = _written(before.get(key)), _written(now.get(key))
        if old == new or (not (old and new) and _is_hidden(entry, bool(new), sides)):
            continue
        yield Draft(
            "entry-point",
            Subject(key[0], key[0], entry.path, entry.line),
            wording.changed_member("entry point", old, new),
            old,
            new,
            reason=None if key[1:] in claimed else Why.ENTRY_POINT_REMOVED.of(entry.name),
            adds=old is None,
            members=(entry.name,),
            explains=[(key[0], f"{entry.group}:{entry.name}")],
        )


def _is_hidden(entry: EntryPoint, is_new: bool, sides: Sides) -> bool:
    """Whether the side that lacks it may only have failed to read it."""
    side, other = (sides.before, sides.now) if is_new else (sides.now, sides.before)
    reasons = [{g.reason for g in s.graph.gaps_in(entry.path)} for s in (side, other)]
    return bool(side.why_blind(entry.path)) or bool(reasons[0] - reasons[1])


def _written(entry: EntryPoint | None) -> str | None:
    return f"[{entry.group}] {entry.name} = {entry.target}" if entry else None
