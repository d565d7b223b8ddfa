"""All changes between two models. What one side could not see is never called added or removed."""

from collections.abc import Callable, Iterator, Sequence
from typing import get_args

from packaging.utils import canonicalize_name

from extractor.checks.diff.drafts import Draft, Site
from extractor.checks.diff.kinds import KINDS
from extractor.checks.diff.kinds.secrets import secret_changes
from extractor.checks.diff.reasons import Why
from extractor.checks.diff.report import Bump, Change, Consequence, Difference, NotCompared, Release
from extractor.checks.diff.sides import Sides
from extractor.checks.diff.tracing import with_broken_sites
from extractor.checks.diff.versions import is_far_enough
from extractor.model.config import Accept

_BUMPS: tuple[Bump, ...] = get_args(Bump)


def compare(
    sides: Sides,
    *,
    against: str,
    selects: Callable[[str], bool] = lambda path: True,
    accept: Sequence[Accept] = (),
) -> Difference:
    """The changes in the files that `selects` accepts. Consequences may lie anywhere."""
    if sides.before.model == sides.now.model:
        drafts = list(secret_changes(sides))
    else:
        drafts = with_broken_sites([draft for kind in KINDS for draft in kind(sides)], sides)
    accepted, changes = _Accepted(accept, sides), []
    for draft in drafts:
        if draft.subject.path in (sides.before if draft.new is None else sides.now).graph.loose:
            draft.is_api, draft.is_detail = False, True
        if not draft.is_detail or any(site.is_likely for site in draft.sites):
            change = _change(draft, accepted, sides)
            if any(map(selects, draft.paths or [sides.path_today(draft.subject.path)])):
                changes.append(change)
    changes.sort(key=lambda c: (c.breaking and c.deprecated, c.unit, c.rank, c.name))
    bumps = _bumps(changes, selects, sides)
    return Difference(
        against=against,
        breaks=tuple(sorted({site.unit for change in changes for site in change.broken_sites})),
        changes=tuple(changes),
        not_compared=tuple(
            NotCompared(path, side, reason, side == "now" and sides.is_newly_unread(path))
            for (path, side), reason in sorted(sides.blind.items())
            if selects(path) or path in sides.now.unreadable
        ),
        bumps=bumps,
        releases=tuple(_releases(bumps, sides)),
        unused_accepts=tuple(accepted.unused),
    )


class _Accepted:
    def __init__(self, accept: Sequence[Accept], sides: Sides) -> None:
        self._reasons = {each.name: each.reason for each in accept}
        self._units = sides.before.graph.units | sides.now.graph.units
        self.unused = dict.fromkeys(self._reasons)

    def of_change(self, draft: Draft) -> str | None:
        """By any name of what changed, of the module that it went with, or of its distribution."""
        subject = draft.subject
        owners = [subject.name, *subject.aliases]
        names = [f"{owner}.{member}" for owner in owners for member in draft.members]
        names += [*owners, *(draft.cause.quoted if draft.cause else ())]
        return self._among(names) or self.of_unit(subject.unit)

    def of_unit(self, name: str) -> str | None:
        distribution = self._units[name].distribution if name in self._units else None
        spellings = (each for each in self._reasons if canonicalize_name(each) == distribution)
        return self._among([*spellings] if distribution else [name])

    def _among(self, names: list[str]) -> str | None:
        found = [name for name in names if name in self._reasons]
        for name in found:
            self.unused.pop(name, None)
        return self._reasons[found[0]] if found else None


def _change(draft: Draft, accepted: _Accepted, sides: Sides) -> Change:
    def at_each_place(effect: str) -> dict[tuple[str, int], Site]:
        guesses_last = sorted(draft.sites, key=lambda site: site.doubt == "guess")
        found = {(s.path, s.line): s for s in reversed(guesses_last) if s.effect == effect}
        return dict(sorted(found.items()))

    def consequence(site: Site) -> Consequence:
        unit = sides.now.linker.unit_at(site.path) or subject.unit
        breaks = site.effect == "breaks"
        is_accepted = bool(because or (breaks and accepted.of_unit(unit)))
        doubt = (
            "" if breaks or (draft.uncertain and site.doubt in ("seen", "named")) else site.doubt
        )
        place = site.path, site.line, unit
        return Consequence(site.message, *place, breaks, is_accepted, doubt, site.later)

    subject, because = draft.subject, accepted.of_change(draft)
    places = at_each_place("breaks")
    broken = [*map(consequence, places.values())]
    reason = draft.reason if draft.is_api else None
    is_major = bool(reason) or any(s.unit != subject.unit and not s.accepted for s in broken)
    if broken and not reason:
        reason = Why.BREAKS_A_SITE.of(f"{broken[0].path}:{broken[0].line}", broken[0].message)
        if not because and all(site.accepted for site in broken):
            because = accepted.of_unit(broken[0].unit)
    is_major &= draft.kind != "wiring"
    bump: Bump = "minor" if is_major or (draft.adds and draft.is_api) else "patch"
    return Change(
        kind=draft.kind,
        name=subject.name,
        public_name=(*subject.aliases, subject.name)[0],
        member=draft.members[0] if draft.members else None,
        unit=subject.unit,
        path=subject.path,
        line=subject.line,
        message=draft.message,
        brief=draft.brief or draft.message,
        cause=draft.cause,
        api=draft.is_api,
        breaking=bool(reason),
        reason=reason.sentence if reason else None,
        reason_code=reason.code if reason else None,
        deprecated=draft.deprecated,
        accepted=bool(because),
        accepted_because=because,
        bump="major" if is_major and not because else bump,
        old=draft.old,
        new=draft.new,
        consequences=(*broken, *(consequence(s) for s in draft.sites if s.effect == "note")),
        may_break=tuple(
            consequence(s) for at, s in at_each_place("may break").items() if at not in places
        ),
    )


def _bumps(
    changes: Sequence[Change], selects: Callable[[str], bool], sides: Sides
) -> dict[str, Bump]:
    """Any edit to what a unit ships needs a patch."""
    before, now = sides.before, sides.now
    bumps: dict[str, Bump] = {}
    for file in (file for file in now.model.files if selects(file.path)):
        if bumps.setdefault(file.unit, "none") == "none" and file.path not in now.graph.loose:
            bumps[file.unit] = "patch" if sides.is_edited(file.path) else "none"
    for file in before.model.files:
        path = sides.path_today(file.path)
        if path not in now.paths and file.path not in before.graph.loose and selects(path):
            bumps[sides.unit_today(file.unit)] = "patch"
    for change in changes:
        if change.path not in now.graph.loose:
            bumps[change.unit] = max(bumps.get(change.unit, "none"), change.bump, key=_BUMPS.index)
    return dict(sorted(bumps.items()))


def _releases(bumps: dict[str, Bump], sides: Sides) -> Iterator[Release]:
    for name, unit in sorted(sides.units.items()):
        if unit.distribution and (needs := bumps.get(unit.name)):
            old = sides.before.graph.units[name].version
            yield Release(
                unit.name, old, unit.version, needs, is_far_enough(old, unit.version, needs)
            )
