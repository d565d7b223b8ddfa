"""A difference as Markdown, as annotations and as JSON, and the sentences that all forms share."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import msgspec

from extractor.checks.diff.report import Change, Consequence, Difference, NotCompared, Release
from extractor.checks.wording import Message, line
from extractor.graph.grouping import grouped
from extractor.render.github import annotation, from_top
from extractor.render.json import to_json
from extractor.render.markdown import span
from extractor.render.terminal import inert, one_line, plural

MAX_CONSEQUENCES = 10
MAX_SITES_OF_A_UNIT = 5
MAX_COMMENT_BYTES = 60_000  # GitHub refuses a comment of over 65,536 characters.
_MAX_UNITS_NAMED = 100
_ALL_OF_THEM = "`--format json` has them all"


def difference_markdown(difference: Difference) -> str:
    """The verdict, the broken units, then the rest folded. What matters least is cut first."""
    answer = verdict(difference.breaks[:_MAX_UNITS_NAMED], span, len(difference.breaks))
    parts = ["### Design changes", *[f"**{answer}**"] * bool(difference.changes)]
    parts += [f"**{guards}**"] if (guards := lost_guards(difference, span)) else []
    parts.append(total(difference, span(difference.against)))
    parts += [
        *version_steps(difference, span, MAX_SITES_OF_A_UNIT),
        *unused_accepts(difference, span),
    ]
    blocks = list(_blocks(difference))
    room, kept = MAX_COMMENT_BYTES - len("".join(parts).encode()), set()
    titled: set[str] = set()
    for number in sorted(range(len(blocks)), key=lambda number: blocks[number].priority):
        _, title, text, _ = blocks[number]
        if (size := len(f"{'' if title in titled else title + ' ' * 8}{text}\n".encode())) <= room:
            room -= size
            kept.add(number)
            titled.add(title)
    for fold, within in groupby((blocks[n] for n in sorted(kept)), key=lambda block: block.fold):
        parts += [f"<details><summary>{fold}</summary>"] * bool(fold)
        for title, same in groupby(within, key=lambda block: block.title):
            parts += [f"**{title}**", "\n".join(block.text for block in same)]
        parts += ["</details>"] * bool(fold)
    if len(kept) < len(blocks):
        parts.append(f"{len(blocks) - len(kept)} more did not fit in a comment: {_ALL_OF_THEM}.")
    return "\n\n".join(parts)


def difference_github(difference: Difference, folder: str) -> str:
    """An error at each broken line, and a warning at each breaking change that breaks none here.

    `folder` is where the workspace is in its repository.
    """
    errors = [(file.path, 1, file.reason) for file in difference.not_compared if file.fails]
    warnings: list[tuple[str, int, str]] = []
    for change in difference.changes:
        cause = line(change.name, change.message)
        for each in change.broken_sites:
            found = warnings if each.accepted else errors
            found.append((each.path, each.line, f"{each.message} ({cause})"))
        if change.reason and not (change.broken_sites or change.accepted):
            warnings.append((change.path, change.line, f"{cause}. {change.reason}"))
    lines = []
    for level, found in ("error", errors), ("warning", warnings):
        for path, number, text in found:
            place = from_top(folder, path)
            message = one_line(f"{place}:{number}: {text}")
            lines.append(annotation(level, place, number, "system-model diff", message))
    summary = [verdict(difference.breaks, str)] * bool(difference.breaks)
    summary += [*unused_accepts(difference, str), *version_steps(difference, str, None)]
    summary.append(total(difference, difference.against))
    return "\n".join([*lines, *(inert(one_line(each)) for each in summary)])


def difference_json(difference: Difference) -> bytes:
    return to_json(plain(difference))


def plain(value: object) -> object:
    if isinstance(value, msgspec.Struct):
        return {key: plain(each) for key, each in msgspec.structs.asdict(value).items()}
    if isinstance(value, tuple):
        return [*map(plain, value)]
    return str(value) if isinstance(value, Message) else value


def verdict(units: Sequence[str], mark: Callable[[str], str], count: int = 0) -> str:
    if not units:
        return "Breaks no unit."
    more = f" and {count - len(units)} more" if count > len(units) else ""
    return f"Breaks {plural(count or len(units), 'unit')}: {', '.join(map(mark, units))}{more}"


def lost_guards(difference: Difference, mark: Callable[[str], str]) -> str:
    names = dict.fromkeys(change.name for change in difference.changes if change.removes_a_guard)
    listed = ", ".join(map(mark, [*names][:MAX_CONSEQUENCES]))
    more = f" and {len(names) - MAX_CONSEQUENCES} more" * (len(names) > MAX_CONSEQUENCES)
    return f"Removes a guard from {plural(len(names), 'handler')}: {listed}{more}" if names else ""


def total(difference: Difference, against: str) -> str:
    count, unseen = len(difference.changes), len({f.path for f in difference.not_compared})
    text = f"{plural(count, 'design change') if count else 'No design change'} against {against}"
    if count:
        text += f", {sum(change.breaking for change in difference.changes) or 'none'} breaking"
        if accepted := sum(change.accepted for change in difference.changes):
            text += f", {accepted} accepted"
        if uncertain_sites := {
            (s.path, s.line) for change in difference.changes for s in change.may_break
        }:
            text += f"; {plural(len(uncertain_sites), 'site')} may break"
    if unread := sum(file.fails for file in difference.not_compared):
        text = f"{plural(unread, 'file')} cannot be read, so this is not all. {text}"
    return f"{text}; {plural(unseen, 'file')} not compared." if unseen else f"{text}."


def gravity(change: Change) -> tuple[bool, ...]:
    """What is broken comes first, and what was announced comes after what was not."""
    first = change.removes_a_guard, change.broken_sites, change.breaking, not change.deprecated
    return change.accepted, *(
        not each for each in (*first, change.kind == "deprecation", change.api)
    )


def marks(
    change: Change, mark: Callable[[str], str] = str, first: Sequence[str] = ("breaking",)
) -> str:
    words = [*first] * change.breaking + ["was deprecated"] * change.deprecated
    words += [f"accepted: {mark(change.accepted_because)}"] if change.accepted_because else []
    return f" [{', '.join(words)}]" if words else ""


def version_steps(
    difference: Difference, mark: Callable[[str], str], most: int | None
) -> list[str]:
    """A line for each distribution that needs a step. Those that fall short come first."""
    releases = [each for each in difference.releases if each.needs != "none"]
    releases.sort(key=lambda each: (bool(each.enough), each.needs))
    lines = [
        f"{mark(e.unit)} needs a {e.needs} version: {_step(e, mark)}." for e in releases[:most]
    ]
    rest = len(releases) - len(lines)
    return lines + [f"So do {plural(rest, 'more unit')}."] * bool(rest)


def _step(release: Release, mark: Callable[[str], str]) -> str:
    if not (release.old and release.new):
        return "its version is not known"
    old, new = mark(release.old), mark(release.new)
    if old == new:
        return f"{new} is enough" if release.enough else f"it is still {new}"
    return f"{old} to {new} is {'enough' if release.enough else 'not enough'}"


def unused_accepts(difference: Difference, mark: Callable[[str], str]) -> list[str]:
    names = difference.unused_accepts
    return [f"{mark(name)} is under `accept` in the config, but matches nothing." for name in names]


def unknown_versions(difference: Difference) -> list[str]:
    """Why `--fail-on version` could not judge."""
    remedy = "Give it a `version` in its project file, or use `--fail-on breaking`."
    units = [each.unit for each in difference.releases if each.enough is None]
    if not difference.releases:
        units = [unit for unit, bump in difference.bumps.items() if bump != "none"]
    return [f"{unit}: its version cannot be read on both sides. {remedy}" for unit in units]


class _Block(NamedTuple):
    fold: str
    title: str
    text: str
    priority: int


def _blocks(difference: Difference) -> Iterator[_Block]:
    changes = sorted(difference.changes, key=gravity)
    broken = grouped((site.unit, site) for c in changes for site in c.consequences if site.breaks)
    for unit in difference.breaks:
        sites = sorted(
            set(broken[unit]), key=lambda site: (site.path, site.line, str(site.message))
        )
        yield _Block("", "What breaks", _item(span(unit), sites, MAX_SITES_OF_A_UNIT), -3)
    for change in changes:
        if change.breaking:
            yield _Block("", "Breaking changes", _change_item(change), -2)
    for change in difference.changes:
        if change.may_break:
            text = _item(_heading(change), change.may_break, MAX_CONSEQUENCES)
            yield _Block("Sites that may break", f"Through {span(change.unit)}", text, 3)
    for change in difference.changes:
        if not change.breaking:
            priority = -1 if change.consequences else change.rank
            yield _Block("Other changes", f"In {span(change.unit)}", _change_item(change), priority)
    for file in difference.not_compared:
        yield _Block("", "Not compared", _file_item(file), -1)


def _heading(change: Change) -> str:
    return f"{span(change.name)}: {change.message.spell(span)}"


def _change_item(change: Change) -> str:
    units = {site.unit for site in change.consequences if site.breaks}
    reach = f", which breaks {plural(len(units), 'unit')}" if units else ""
    notes = [site for site in change.consequences if not site.breaks]
    why = f". {change.reason.spell(span)}" if change.reason and not units else ""
    return _item(_heading(change) + marks(change, span, ()) + reach + why, notes, MAX_CONSEQUENCES)


def _item(heading: str, sites: Sequence[Consequence], most: int) -> str:
    lines = [f"{span(f'{s.path}:{s.line}')}: {s.message.spell(span)}" for s in sites[:most]]
    return "\n    - ".join([f"- {heading}", *lines, *_more(len(sites) - most)])


def _file_item(file: NotCompared) -> str:
    # A reason may quote source. In a code span, `@name` and `#1` notify nobody.
    return f"- {span(file.path)} ({file.side}): {span(file.reason)}"


def _more(count: int) -> list[str]:
    return [f"and {count} more: {_ALL_OF_THEM}"] if count > 0 else []
