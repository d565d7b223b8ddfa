"""A difference as text, as Markdown for a pull request, as annotations and as JSON."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import msgspec

from extractor.checks.diff.report import Change, Consequence, Difference, NotCompared
from extractor.checks.wording import line
from extractor.graph.grouping import grouped
from extractor.render.github import annotation, from_top
from extractor.render.json import to_json
from extractor.render.markdown import span
from extractor.render.terminal import few, inert, one_line, plural

MAX_CONSEQUENCES = 10
MAX_SITES_OF_A_UNIT = 5
MAX_COMMENT_BYTES = 60_000  # GitHub refuses a comment of over 65,536 characters.
_MAX_UNITS_NAMED = 100
_ALL_OF_THEM = "`--format json` has them all"


def difference_text(difference: Difference) -> str:
    lines = [_verdict(difference.breaks, str), ""] if difference.breaks else []
    lines += [guards, ""] if (guards := _lost_guards(difference, str)) else []
    several_units = len({change.unit for change in difference.changes}) > 1
    for unit, changes in groupby(difference.changes, key=lambda change: change.unit):
        lines += [f"In {unit}"] if several_units else []
        for change in changes:
            heading = line(change.name, change.message) + " [breaking]" * change.breaking
            block = [heading, *_site_lines(change.consequences)]
            lines += ["  " * several_units + each for each in block]
    if doubtful := [change for change in difference.changes if change.may_break]:
        lines += ["", "May break"]
        for change in doubtful:
            block = [line(change.name, change.message), *_site_lines(change.may_break)]
            lines += [f"  {each}" for each in block]
    for (side, reason), paths in _unseen(difference).items():
        lines += [f"not compared: {files} ({side}): {reason}" for files in few(paths)]
    lines += [""] if lines else []
    return inert("\n".join(map(one_line, [*lines, _total(difference, difference.against)])))


def difference_markdown(difference: Difference) -> str:
    """The verdict, the broken units, then the rest folded. What matters least is cut first."""
    verdict = _verdict(difference.breaks[:_MAX_UNITS_NAMED], span, len(difference.breaks))
    parts = ["### Design changes", *[f"**{verdict}**"] * bool(difference.changes)]
    parts += [f"**{guards}**"] if (guards := _lost_guards(difference, span)) else []
    parts.append(_total(difference, span(difference.against)))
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
    warnings = []
    for change in difference.changes:
        cause = line(change.name, change.message)
        broken = [each for each in change.consequences if each.breaks]
        errors += [(each.path, each.line, f"{each.message} ({cause})") for each in broken]
        warnings += [(change.path, change.line, cause)] if change.breaking and not broken else []
    lines = []
    for level, found in ("error", errors), ("warning", warnings):
        for path, number, text in found:
            place = from_top(folder, path)
            message = one_line(f"{place}:{number}: {text}")
            lines.append(annotation(level, place, number, "system-model diff", message))
    summary = [_verdict(difference.breaks, str)] * bool(difference.breaks)
    summary.append(_total(difference, difference.against))
    return "\n".join([*lines, *(inert(one_line(each)) for each in summary)])


def difference_json(difference: Difference) -> bytes:
    document = msgspec.to_builtins(difference)
    for change, record in zip(difference.changes, document["changes"], strict=True):
        record["message"] = str(change.message)
        for key in ("consequences", "may_break"):
            for consequence, inner in zip(getattr(change, key), record[key], strict=True):
                inner["message"] = str(consequence.message)
    return to_json(document)


def _verdict(units: Sequence[str], mark: Callable[[str], str], count: int = 0) -> str:
    if not units:
        return "Breaks no unit."
    more = f" and {count - len(units)} more" if count > len(units) else ""
    return f"Breaks {plural(count or len(units), 'unit')}: {', '.join(map(mark, units))}{more}"


def _lost_guards(difference: Difference, mark: Callable[[str], str]) -> str:
    names = dict.fromkeys(change.name for change in difference.changes if change.removes_a_guard)
    listed = ", ".join(map(mark, [*names][:MAX_CONSEQUENCES]))
    more = f" and {len(names) - MAX_CONSEQUENCES} more" * (len(names) > MAX_CONSEQUENCES)
    return f"Removes a guard from {plural(len(names), 'handler')}: {listed}{more}" if names else ""


def _total(difference: Difference, against: str) -> str:
    count, unseen = len(difference.changes), len({f.path for f in difference.not_compared})
    total = f"{plural(count, 'design change') if count else 'No design change'} against {against}"
    if count:
        total += f", {sum(change.breaking for change in difference.changes) or 'none'} breaking"
        if uncertain_sites := {
            (s.path, s.line) for change in difference.changes for s in change.may_break
        }:
            total += f"; {plural(len(uncertain_sites), 'site')} may break"
    if unread := sum(file.fails for file in difference.not_compared):
        total = f"{plural(unread, 'file')} cannot be read, so this is not all. {total}"
    return f"{total}; {plural(unseen, 'file')} not compared." if unseen else f"{total}."


def _unseen(difference: Difference) -> dict[tuple[str, str], list[str]]:
    paths: dict[tuple[str, str], list[str]] = defaultdict(list)
    for file in difference.not_compared:
        paths[file.side, file.reason].append(file.path)
    return paths


def _site_lines(sites: Sequence[Consequence]) -> list[str]:
    """Every broken site, and a few of the others."""
    shown = max(MAX_CONSEQUENCES, sum(site.breaks for site in sites))
    lines = [f"{site.path}:{site.line}: {site.message}" for site in sites[:shown]]
    return [f"    {each}" for each in (*lines, *_more(len(sites) - shown))]


class _Block(NamedTuple):
    fold: str
    title: str
    text: str
    priority: int


def _blocks(difference: Difference) -> Iterator[_Block]:
    changes = difference.changes
    broken = grouped((site.unit, site) for c in changes for site in c.consequences if site.breaks)
    for unit in difference.breaks:
        sites = sorted(
            set(broken[unit]), key=lambda site: (site.path, site.line, str(site.message))
        )
        yield _Block("", "What breaks", _item(span(unit), sites, MAX_SITES_OF_A_UNIT), -3)
    for change in changes:
        if change.breaking:
            yield _Block("", "Breaking changes", _change_item(change), -2)
    for change in changes:
        if change.may_break:
            text = _item(_heading(change), change.may_break, MAX_CONSEQUENCES)
            yield _Block("Sites that may break", f"Through {span(change.unit)}", text, 3)
    for change in changes:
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
    return _item(_heading(change) + reach, notes, MAX_CONSEQUENCES)


def _item(heading: str, sites: Sequence[Consequence], most: int) -> str:
    lines = [f"{span(f'{s.path}:{s.line}')}: {s.message.spell(span)}" for s in sites[:most]]
    return "\n    - ".join([f"- {heading}", *lines, *_more(len(sites) - most)])


def _file_item(file: NotCompared) -> str:
    # A reason may quote source. In a code span, `@name` and `#1` notify nobody.
    return f"- {span(file.path)} ({file.side}): {span(file.reason)}"


def _more(count: int) -> list[str]:
    return [f"and {count} more: {_ALL_OF_THEM}"] if count > 0 else []
