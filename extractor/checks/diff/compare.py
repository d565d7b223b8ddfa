"""All changes between two models. What one side could not see is never called added or removed."""

from collections.abc import Callable

from extractor.checks.diff.drafts import Draft, Site
from extractor.checks.diff.kinds import KINDS
from extractor.checks.diff.kinds.secrets import secret_changes
from extractor.checks.diff.report import Change, Consequence, Difference, NotCompared
from extractor.checks.diff.sides import Sides
from extractor.checks.diff.tracing import with_broken_sites


def compare(sides: Sides, *, against: str, selects: Callable[[str], bool]) -> Difference:
    """The changes in the files that `selects` accepts. Consequences may lie anywhere."""
    if sides.before.model == sides.now.model:
        drafts = list(secret_changes(sides))
    else:
        drafts = with_broken_sites([draft for kind in KINDS for draft in kind(sides)], sides)
    changes = [
        _change(draft, sides)
        for draft in drafts
        if any(map(selects, draft.paths or [sides.path_today(draft.subject.path)]))
        and (not draft.minor or any(site.effect == "breaks" for site in draft.sites))
    ]
    changes.sort(key=lambda change: (change.unit, change.rank, change.name))
    broken = {each.unit for change in changes for each in change.consequences if each.breaks}
    return Difference(
        against=against,
        breaks=tuple(sorted(broken)),
        changes=tuple(changes),
        not_compared=tuple(
            NotCompared(path, side, reason, side == "now" and sides.is_newly_unread(path))
            for (path, side), reason in sorted(sides.blind.items())
            if selects(path) or path in sides.now.unreadable
        ),
    )


def _change(draft: Draft, sides: Sides) -> Change:
    def by_place(effect: str) -> dict[tuple[str, int], Site]:
        return {(s.path, s.line): s for s in reversed(draft.sites) if s.effect == effect}

    def consequence(site: Site) -> Consequence:
        unit = sides.now.linker.unit_at(site.path) or draft.subject.unit
        return Consequence(site.message, site.path, site.line, unit, site.effect == "breaks")

    broken, doubtful = by_place("breaks"), by_place("may break")
    notes = [site for site in draft.sites if site.effect == "note"]
    return Change(
        kind=draft.kind,
        **draft.subject._asdict(),
        message=draft.message,
        breaking=draft.incompatible or bool(broken),
        old=draft.old,
        new=draft.new,
        consequences=tuple(map(consequence, [*(broken[at] for at in sorted(broken)), *notes])),
        may_break=tuple(
            consequence(doubtful[at]) for at in sorted(doubtful.keys() - broken.keys())
        ),
    )
