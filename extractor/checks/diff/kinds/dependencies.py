"""What units depend on: as their code shows it, and as their project files declare it."""

from collections.abc import Iterator

from extractor.checks import wording
from extractor.checks.diff.drafts import Draft, Site, Subject
from extractor.checks.diff.reasons import Why
from extractor.checks.diff.sides import Sides
from extractor.checks.diff.versions import lost_series
from extractor.checks.wording import Message
from extractor.graph.dependencies import Dependency
from extractor.graph.grouping import grouped
from extractor.graph.routes import cycles
from extractor.model.tree import Requirement


def dependency_changes(sides: Sides) -> Iterator[Draft]:
    if all(len({*side.graph.unit_of.values()}) == 1 for side in (sides.before, sides.now)):
        return
    now = sides.now.graph.unit_dependencies
    before = {
        (sides.unit_today(source), sides.unit_today(target)): sites
        for (source, target), sites in sides.before.graph.unit_dependencies.items()
    }
    loops = cycles(now) if now.keys() - before.keys() else []
    for pair in sorted(now.keys() ^ before.keys()):
        is_new = pair in now
        seen = sides.was_seen if is_new else sides.is_seen
        found = (now if is_new else before)[pair]
        sites = sorted(site for site in found if seen(site.path) and seen(site.target_path))
        # Code that has not changed has only lost what it imports, and that is told elsewhere.
        is_own_doing = is_new or any(_is_touched(site.path, sides) for site in sites)
        if sites and is_own_doing:
            draft = _dependency(*pair, sites[0], loops if is_new else None)
            draft.paths = tuple(sides.path_today(site.path) for site in sites)
            if target := sides.now.graph.units.get(pair[1]):
                draft.explains.append((pair[0], target.distribution or ""))
            yield draft


def _is_touched(old_path: str, sides: Sides) -> bool:
    path = sides.path_today(old_path)
    return path not in sides.now.paths or sides.is_edited(path)


def _dependency(source: str, target: str, site: Dependency, loops: list[list[str]] | None) -> Draft:
    """`loops` has today's cycles if the dependency is new, and is None if it is gone."""
    is_new = loops is not None
    closed = [loop for loop in loops or () if source in loop and target in loop]
    phrases = [Message(f"it is part of a cycle: {wording.slots(c)}", tuple(c)) for c in closed]
    if is_new:
        phrases.insert(0, Message(f"{{}} {site.kind} {{}}", (site.source, site.target)))
    return Draft(
        "dependency",
        Subject(source, source, site.path, site.line),
        wording.changed_dependency(target, now_set=is_new),
        is_api=False,
        old=None if is_new else target,
        new=target if is_new else None,
        sites=[Site("note", phrase, site.path, site.line) for phrase in phrases],
    )


def requirement_changes(sides: Sides) -> Iterator[Draft]:
    for old_name, unit in sides.units.items():
        was = sides.before.graph.units[old_name]
        subject = Subject(unit.name, unit.name, unit.project_file or unit.path, 1)
        yield from _of_python(was.requires_python, unit.requires_python, subject)
        before, now = (grouped((r.name, r) for r in each.requirements) for each in (was, unit))
        for name in sorted(before | now) if was.requirements != unit.requirements else ():
            olds, news = before.get(name, []), now.get(name, [])
            old, new = _written(olds), _written(news)
            is_known = (old or was.requirements_complete) and (new or unit.requirements_complete)
            if old == new or not is_known:
                continue
            message = wording.changed_member("requirement", old, new)
            draft = Draft("requirement", subject, message, old, new, explains=[(unit.name, name)])
            draft.subject = subject._replace(aliases=(unit.name, name))
            if olds and news and _written(olds, versions=False) == _written(news, versions=False):
                draft.is_detail = not _judge_versions(draft, olds, news, sides)
            yield draft


def _of_python(old: str, new: str, subject: Subject) -> Iterator[Draft]:
    """Where none was declared, a first floor only says what was so."""
    lost, gained = lost_series([old], [new], 2), lost_series([new], [old], 2)
    if old != new and (lost_series([old], [new], 3) or gained):
        message = wording.changed_fact("requires-python", [old] * bool(old), [new] * bool(new))
        reason = Why.PYTHON_DROPPED.of(lost) if lost and old else None
        cause = Message("requires-python is now {}", (new or "open",))
        yield Draft("python", subject, message, old or None, new or None, reason, cause=cause)


def _judge_versions(
    draft: Draft, olds: list[Requirement], news: list[Requirement], sides: Sides
) -> bool:
    """Returns whether it is narrower.

    Floors rise all the time, so only the loss of a whole major version is breaking. Even that is
    not for an extra, nor between units, which are released together.
    """
    old, new = ([each.versions for each in side] for side in (olds, news))
    if not lost_series(old, new, 3):
        return False
    draft.message = Message("requirement narrowed: {} (was {})", (draft.new or "", draft.old or ""))
    name = news[0].name
    is_ours = any(unit.distribution == name for unit in sides.now.model.units)
    is_needed = any(each.extra is None for each in news)
    if (lost := lost_series(old, new, 1)) and all(old) and is_needed and not is_ours:
        draft.reason = Why.REQUIREMENT_NARROWED.of(f"{name} {lost}")
    return True


def _written(same: list[Requirement], *, versions: bool = True) -> str | None:
    """Such as `shop[cards]>=2`, or `shop (for the extra docs)`."""
    if not same:
        return None
    asked = sorted({extra for each in same for extra in each.extras})
    groups = sorted({each.extra or "" for each in same})
    admitted = " or ".join(sorted({each.versions for each in same} - {""})) * versions
    text = same[0].name + (f"[{','.join(asked)}]" if asked else "") + admitted
    return text + (f" (for the extra {', '.join(groups)})" if all(groups) else "")
