"""The report of an upgrade: the answer, a table of users or versions, then sites by cause."""

import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from extractor.checks.upgrade.report import FAILING, VERDICTS, Report, Site, User, Verdict
from extractor.checks.wording import Message
from extractor.graph.grouping import grouped
from extractor.render.diff import MAX_COMMENT_BYTES, plain
from extractor.render.github import annotation, from_top
from extractor.render.json import to_json
from extractor.render.markdown import cell, span
from extractor.render.terminal import inert, one_line, plural

Mark = Callable[[str], str]

TITLES: dict[Verdict, str] = {
    "broken": "Broken",
    "not-judged": "Not judged",
    "may-break": "May break",
    "deprecated": "Deprecated",
}
_MOST_CAUSES: dict[Verdict, int] = {"broken": 25, "not-judged": 10, "may-break": 5, "deprecated": 8}
_MOST_SITES = 4
_LONGEST_CELL = 70
_WIDTH = 100
_LONGEST_LINE = 240
_THE_REST = "`--verbose` lists them"


class Cause(NamedTuple):
    """The sites of one level that one change explains, each with the name of its user."""

    message: Message
    sites: list[tuple[str, Site]]


def causes(report: Report) -> dict[Verdict, list[Cause]]:
    """For each level, first the causes that head a user's line, then those with most users."""
    users = [user for row in report.versions or () for user in row.users] or report.users
    sites = {
        (u.name, s.path, s.line, s.level, s.cause): (u.name, s) for u in users for s in u.sites
    }
    firsts = {user.sites[0].cause for user in users if user.sites}
    found: dict[Verdict, list[Cause]] = {}
    for level in TITLES:
        same = grouped((each[1].cause, each) for each in sites.values() if each[1].level == level)
        found[level] = sorted(
            (Cause(*each) for each in same.items()),
            key=lambda c: (c.message not in firsts, -len({name for name, _ in c.sites})),
        )
    return found


def headline(report: Report, mark: Mark = str) -> str:
    if report.versions is not None:
        host = report.replaced[0]
        return f"{mark(host.name + (host.new or ''))}, each compared with {mark(host.old or '')}"
    steps = [
        f"{mark(each.name)} {mark(each.old)} to {mark(each.new or '')}"
        for each in report.replaced
        if each.old
    ]
    new = [mark(f"{each.name} {each.new}") for each in report.replaced if not each.old]
    return "; ".join(filter(None, [", ".join(steps), f"new: {', '.join(new)}" * bool(new)]))


def total(report: Report) -> str:
    if not report.replaced:
        return "Nothing changes: these versions are there already."
    rows = report.users if report.versions is None else report.versions
    if not rows:
        return "Nothing imports what is replaced."
    counts = Counter(row.verdict for row in rows)
    words = [f"{counts[each]} {each.replace('-', ' ')}" for each in VERDICTS if counts[each]]
    noun = "user" if report.versions is None else "version"
    accepted = sum(user.accepted and user.verdict in FAILING for user in report.users)
    tail = f"; {accepted} accepted" * bool(accepted)
    return f"{plural(len(rows), noun)}: {', '.join(words)}{tail}."


def promises(report: Report, mark: Mark = str) -> Iterator[str]:
    """Where a declared requirement admits a version that breaks the workspace."""
    for user in report.users:
        rows = [
            (r.version, u) for r in report.versions or () for u in r.users if u.name == user.name
        ]
        if false := [version for version, u in rows if u.admits and u.verdict == "broken"]:
            host, listed = report.replaced[0].name, ", ".join(map(mark, false))
            yield (
                f"The requirements of {mark(user.name)} promise more than holds:"
                f" they admit {mark(host)} {listed}."
            )


def table(report: Report, mark: Mark = str) -> list[list[str]]:
    """Its first row has the headings."""

    def row(name: str, user: User) -> list[str]:
        admits = "yes" if user.admits else f"no: {mark(user.excluding[0])}"
        admits += f" and {len(user.excluding) - 1} more" * (len(user.excluding) > 1)
        cause = ""
        if user.sites:
            site = user.sites[0]
            through = [step.user for step in site.chain if step.user != user.name]
            start = f"through {mark(through[-1])}: " if through else ""
            cause = start + _spelled(site.cause, mark, _LONGEST_CELL)
        verdict = user.verdict + ", in an optional module" * _is_in_a_corner(user)
        return [name, verdict + ", accepted" * (user.accepted and bool(user.sites)), admits, cause]

    if report.versions is None:
        rows = [row(mark(f"{u.name} {u.version or ''}".strip()), u) for u in report.users]
        return [["User", "Verdict", "Admits it", "First cause"], *rows]
    rows = [row(mark(each.version), each.users[0]) for each in report.versions]
    return [["Version", "Verdict", "Admitted", "First cause"], *rows]


def _is_in_a_corner(user: User) -> bool:
    return user.verdict == "broken" and user.sites[0].optional


def _spelled(message: Message, mark: Mark, room: int | None) -> str:
    """Users' text is cut, the longest piece first."""
    quoted = list(message.quoted)
    if room and quoted and (over := len(str(message)) - room) > 0:
        at = max(range(len(quoted)), key=lambda at: len(quoted[at]))
        if (kept := max(len(quoted[at]) - over, _LONGEST_CELL // 2 + 15)) < len(quoted[at]):
            quoted[at] = quoted[at][:kept].rstrip() + "…"
    return message.template.format(*map(mark, quoted))


def circumstances(site: Site) -> str:
    words = ["on import" if site.when == "import" else "when called"]
    return ", ".join(words + ["optional module"] * site.optional + ["accepted"] * site.accepted)


def _outline(cause: Cause, mark: Mark, verbose: bool) -> Iterator[tuple[int, str]]:
    """Lines with their depth."""
    first, room = cause.sites[0][1], None if verbose else _LONGEST_LINE
    yield 0, _spelled(cause.message, mark, room) + " [private]" * first.private
    if first.offers:
        yield 1, _spelled(first.offers, mark, room)
    by_user = grouped(cause.sites)
    shown = [(sites, n) for sites in by_user.values() for n in range(len(sites) if verbose else 1)]
    for sites, number in shown if verbose else shown[:_MOST_SITES]:
        site = sites[number]
        text = mark(f"{site.path}:{site.line}" if site.line else site.path)
        text += f" and {len(sites) - 1} more" * (not verbose and len(sites) > 1)
        text += f": {_spelled(site.message, mark, room)}" * (site.message != site.cause)
        yield 1, text + f" ({circumstances(site)})" * (site.level != "not-judged")
        for step in site.chain if verbose else site.chain[-1:]:
            yield 2, f"at {mark(f'{step.path}:{step.line}')}: {_spelled(step.message, mark, room)}"
    if not verbose and (rest := [*by_user][_MOST_SITES:]):
        yield 1, f"and in {', '.join(map(mark, rest))}"


def _sections(
    report: Report, mark: Mark, verbose: bool
) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    for level, found in causes(report).items():
        shown = found if verbose else found[: _MOST_CAUSES[level]]
        lines = [line for cause in shown for line in _outline(cause, mark, verbose)]
        if rest := len(found) - len(shown):
            lines.append((0, f"{plural(rest, 'more cause')}: {_THE_REST}"))
        if lines:
            yield TITLES[level], lines


def upgrade_text(report: Report, *, verbose: bool = False) -> str:
    rows = [[one_line(text) for text in row] for row in table(report)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    parts = [
        textwrap.wrap(headline(report), _WIDTH, break_on_hyphens=False),
        ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows] * (len(rows) > 1),
        *(
            [title, *("  " * (depth + 1) + "  " * bool(depth) + text for depth, text in lines)]
            for title, lines in _sections(report, str, verbose)
        ),
        [*map(str, report.notes), *_reasons(report, str), *promises(report), total(report)],
    ]
    return inert("\n\n".join("\n".join(map(one_line, part)) for part in parts if part))


def _reasons(report: Report, mark: Mark) -> Iterator[str]:
    for user in report.users:
        if user.accepted_because and user.verdict in FAILING:
            yield f"{mark(user.name)} is accepted: {mark(user.accepted_because)}"


def upgrade_markdown(report: Report, *, verbose: bool = False) -> str:
    """It is cut to fit a comment."""
    head, *rows = table(report, span)
    lines = [f"### Upgrade: {headline(report, span)}", ""] * bool(report.replaced)
    said = [f"**{total(report)}**", *promises(report, span), *_reasons(report, span)]
    lines += [
        line for each in (*said, *(n.spell(span) for n in report.notes)) for line in (each, "")
    ]
    lines += [f"| {' | '.join(map(cell, row))} |" for row in (head, ["---"] * 4, *rows) if rows]
    for title, outline in _sections(report, span, verbose):
        lines += ["", f"**{title}**", "", *(f"{'    ' * depth}- {text}" for depth, text in outline)]
    return "\n".join(_fitting(lines)).rstrip()


def _fitting(lines: Sequence[str]) -> Iterator[str]:
    room = MAX_COMMENT_BYTES
    for line in lines:
        if (room := room - len(line.encode()) - 1) < 0:
            yield "\nThe rest did not fit in a comment: `--format json` has it all."
            return
        yield line


def upgrade_github(report: Report, folder: str) -> str:
    """An annotation at each site of the workspace, and one for each other user that is not fine.

    `folder` is where the workspace is in its repository.
    """
    own, lines = {user.name for user in report.users if user.in_workspace}, []
    accepted = {user.name for user in report.users if user.accepted}
    for level, found in causes(report).items():
        every = sorted((each for cause in found for each in cause.sites), key=lambda each: each[0])
        for name, same in groupby(every, key=lambda each: each[0]):
            sites = [site for _, site in same]
            for site in sites if name in own else sites[:1]:
                is_error = level in FAILING and not (site.accepted or name in accepted)
                place = from_top(folder, site.path) if name in own else site.path
                text = f"{name}: {place}:{site.line}: {site.message}"
                text += f" ({site.cause})" * (site.cause != site.message)
                kind, title = "error" if is_error else "warning", f"system-model upgrade: {level}"
                lines.append(
                    annotation(kind, place * (name in own), site.line, title, one_line(text))
                )
    summary = [headline(report), *map(str, report.notes), *promises(report), total(report)]
    return "\n".join([*lines, *(inert(one_line(each)) for each in summary if each)])


def upgrade_json(report: Report) -> bytes:
    fields = plain(report)
    assert isinstance(fields, dict)
    return to_json({key: value for key, value in fields.items() if value is not None})
