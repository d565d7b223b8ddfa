"""What is wrong with each page that is not as the source gives it."""

import difflib
import html
import re
from collections.abc import Iterator, Mapping
from itertools import islice

from extractor.checks import wording
from extractor.checks.diff.kinds import KINDS
from extractor.checks.diff.kinds.descriptions import description_changes
from extractor.checks.diff.side import Side
from extractor.checks.diff.sides import Sides
from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.model.pages import FORMAT, ReadBack, StoredPages
from extractor.model.verdicts import Finding

_MAX_CHANGES = 12
_MAX_DIFF_LINES = 12
_MAX_LINE = 240
_DIFF_WINDOW = 300
"""Lines compared from the first difference on: difflib is quadratic."""
_NOT_A_WORD = re.compile(r"[\W_]+")
_LAYOUT = re.compile(r"(?P<code><code>.*?</code>)|</?p>|\s+")
_LEAVE_ALONE = (
    "The design is the same: a formatter or an editor has rewritten the page.\n"
    "Exclude {} from it, as in .prettierignore or the `exclude` of its pre-commit hook."
)


def stale_page_findings(
    stale: list[str], expected: Mapping[str, str], stored: StoredPages, read_back: ReadBack
) -> Iterator[Finding]:
    def finding(code: str, name: str, message: str, line: int = 1, detail: str = "") -> Finding:
        path = f"{stored.folder}/{name}"
        return Finding(code=code, message=message, path=path, line=line, detail=detail)

    in_the_way = stored.in_the_way(expected)
    for name in in_the_way.values():
        yield finding("foreign-file", name, "not written by system-model: move it out of the way")
    if not stored.pages:
        yield finding("missing-page", next(iter(expected)), "no pages have been generated yet")
        return
    if older := [name for name, page in stored.pages.items() if page.format != FORMAT]:
        formats = f"from {stored.pages[older[0]].format} to {FORMAT}"
        message = f"the page format changed {formats} with this release; the design may not have"
        yield finding("format-changed", older[0], message)
        return
    before = {name: stored.pages[name].text for name in stale if name in stored.pages}
    after = {name: expected[name] for name in stale if name in expected}
    for name in sorted(before.keys() & after.keys()):
        if _differs_only_in_layout(before[name], after[name]):
            remedy = _LEAVE_ALONE.format(stored.folder)
            yield finding("layout-changed", name, "only the layout differs", 1, remedy)
            del before[name], after[name]
    stale = [name for name in stale if name in before or name in after]
    changes = _changes_by_page(before, after, read_back)
    # Pages that can name a class come first: the others mostly follow from them.
    for name in sorted(stale, key=lambda name: name not in changes):
        said = _clipped(changes.get(name, []), _MAX_CHANGES)
        if name not in after:
            yield finding("orphaned-page", name, "page is no longer needed", 1, "\n".join(said))
        elif name in before:
            line, diff = _short_diff(before[name], after[name])
            yield finding("changed-page", name, "page is out of date", line, "\n".join(said + diff))
        elif name not in in_the_way:
            yield finding("missing-page", name, "page is missing", 1, "\n".join(said))


def _changes_by_page(
    before: Mapping[str, str], after: Mapping[str, str], read_back: ReadBack
) -> dict[str, list[str]]:
    def side(pages: Mapping[str, str]) -> Side:
        return Side(Graph(read_back(pages)), lambda name: pages.get(name, "").encode())

    sides = Sides(side(before), side(after))
    drafts = [
        draft
        for kind in (*KINDS, description_changes)
        for draft in kind(sides)
        if not draft.is_detail
    ]
    drafts.sort(key=lambda draft: draft.subject.name)
    return grouped((d.subject.path, wording.line(d.subject.name, d.message)) for d in drafts)


def _differs_only_in_layout(before: str, after: str) -> bool:
    """Whether a reader would see the same. Parsing is slow, so the words are compared first."""
    if _NOT_A_WORD.sub("", html.unescape(before)) != _NOT_A_WORD.sub("", html.unescape(after)):
        return False
    from markdown_it import MarkdownIt

    to_html = MarkdownIt("commonmark").enable("table").render
    return _LAYOUT.sub(_kept_code, to_html(before)) == _LAYOUT.sub(_kept_code, to_html(after))


def _kept_code(found: re.Match[str]) -> str:
    return found["code"] or ""


def _short_diff(before: str, after: str) -> tuple[int, list[str]]:
    """The number of the first line that differs, and the start of the diff."""
    old, new = before.split("\n"), after.split("\n")
    pairs = enumerate(zip(old, new, strict=False))
    start = next((number for number, (a, b) in pairs if a != b), min(len(old), len(new)) - 1)
    old, new = old[start:], new[start:]
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    opcodes = difflib.SequenceMatcher(None, old[:_DIFF_WINDOW], new[:_DIFF_WINDOW]).get_opcodes()
    cut = max(len(old), len(new)) > _DIFF_WINDOW
    if cut and len(opcodes) > 1 and opcodes[-1][0] != "equal":
        opcodes.pop()  # It tells only where the window ends.
    lines = (
        f"{sign} {line}".rstrip()
        for tag, old_from, old_to, new_from, new_to in opcodes
        if tag != "equal"
        for sign, part in (("-", old[old_from:old_to]), ("+", new[new_from:new_to]))
        for line in part
    )
    shown = list(islice(lines, _MAX_DIFF_LINES + 1))
    return start + 1, _clipped(shown, min(_MAX_DIFF_LINES, len(shown)), more=cut)


def _clipped(lines: list[str], limit: int, *, more: bool = False) -> list[str]:
    shown = [line if len(line) <= _MAX_LINE else f"{line[:_MAX_LINE]}…" for line in lines[:limit]]
    return [*shown, "…"] if more or len(lines) > limit else shown
