"""What units depend on: as their code shows it, and as their project files declare it."""

from collections.abc import Iterator

from extractor.checks import wording
from extractor.checks.diff.drafts import Draft, Site, Subject
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.dependencies import Dependency
from extractor.graph.grouping import grouped
from extractor.graph.routes import cycles
from extractor.model.tree import Unit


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
        old=None if is_new else target,
        new=target if is_new else None,
        sites=[Site("note", phrase, site.path, site.line) for phrase in phrases],
    )


def requirement_changes(sides: Sides) -> Iterator[Draft]:
    for old_name, unit in sides.units.items():
        was = sides.before.graph.units[old_name]
        if was.requirements == unit.requirements:
            continue
        before, now = _declared(was), _declared(unit)
        for name in sorted(before | now):
            old, new = before.get(name), now.get(name)
            is_known = (old or was.requirements_complete) and (new or unit.requirements_complete)
            if old != new and is_known:
                yield Draft(
                    "requirement",
                    Subject(unit.name, unit.name, unit.project_file or unit.path, 1),
                    wording.changed_member("requirement", old, new),
                    old,
                    new,
                    explains=[(unit.name, name)],
                )


def _declared(unit: Unit) -> dict[str, str]:
    """Each as `shop[cards]`, or `shop (for the extra docs)`, by its name."""
    found = {}
    for name, same in grouped((each.name, each) for each in unit.requirements).items():
        asked = sorted({extra for each in same for extra in each.extras})
        groups = sorted({each.extra or "" for each in same})
        found[name] = name + (f"[{','.join(asked)}]" if asked else "")
        found[name] += f" (for the extra {', '.join(groups)})" if all(groups) else ""
    return found
