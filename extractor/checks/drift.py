"""Whether the pages on disk are those that the source gives."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from extractor.checks import wording
from extractor.checks.digest import digest
from extractor.graph.names import steps
from extractor.model.pages import FORMAT, Outline, StoredPages
from extractor.model.verdicts import Finding, Verdict

_MAX_CHANGES = 12
_MAX_DIFF_LINES = 12
_MAX_LINE = 160
_DIFF_WINDOW = 300
"""Lines compared from the first difference on: difflib is quadratic."""

Outliner = Callable[[Mapping[str, str]], dict[str, Outline]]


def drift_verdict(
    unit: str, expected: Mapping[str, str], stored: StoredPages, outliner: Outliner
) -> Verdict:
    """`outliner` reads the classes back from pages."""
    found = stored.texts
    stale = sorted(n for n in {*expected, *found} if expected.get(n) != found.get(n))
    findings = tuple(_findings(stale, expected, stored, outliner)) if stale else ()
    return Verdict(
        evaluator="drift",
        unit=unit,
        status="non_compliant" if findings else "compliant",
        findings=findings,
        figures={"pages": len(expected), "stale": len(stale)},
        policy=f"1/format={FORMAT}/{stored.folder}",
        # Templates and config are inputs too, and show in what is expected.
        inputs=digest(
            {f"found/{name}": text for name, text in found.items()}
            | {f"expected/{name}": expected[name] for name in stale if name in expected}
            | {f"foreign/{name}": "" for name in stored.in_the_way(expected)}
        ),
    )


def _findings(
    stale: list[str], expected: Mapping[str, str], stored: StoredPages, outliner: Outliner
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
    changes = _changes_by_page(outliner(before), outliner(after))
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
    before: Mapping[str, Outline], after: Mapping[str, Outline]
) -> dict[str, list[str]]:
    changes = defaultdict(list)
    former = _former_names(before, after)
    for name in sorted({*before, *after}.difference(former.values())):
        old, new = before.get(name), after.get(name)
        for phrase in [_relocated(former[name], name)] if name in former else _changes(old, new):
            changes[(new or before[name]).page].append(wording.line(name, phrase))
    return changes


def _former_names(before: Mapping[str, Outline], after: Mapping[str, Outline]) -> dict[str, str]:
    """A class that is gone and a new one are the same if they alone have just these members."""
    alike: dict[object, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, (these, others) in enumerate(((before, after), (after, before))):
        for name, each in these.items():
            if name not in others and each.members:
                alike[each.kind, each.bases, each.flags, *each.members.values()][side].append(name)
    return {new[0]: old[0] for old, new in alike.values() if len(old) == len(new) == 1}


def _relocated(old: str, new: str) -> wording.Message:
    return (wording.moved if steps(old)[-1] == steps(new)[-1] else wording.renamed)(old)


def _changes(old: Outline | None, new: Outline | None) -> list[wording.Message]:
    if new is None:
        return [wording.removed()]
    if old is None:
        return [wording.added(new.kind, new.bases)]
    phrases = []
    if old.kind != new.kind:
        phrases.append(wording.changed_kind(old.kind, new.kind))
    if old.bases != new.bases:
        phrases.append(wording.new_parents(old.bases, new.bases))
    for flag in sorted(set(old.flags) ^ set(new.flags)):
        phrases.append(wording.changed_flag(flag, now_set=flag in new.flags))
    for key in sorted({*old.members, *new.members}):
        if (was := old.members.get(key)) != (now := new.members.get(key)):
            phrases.append(wording.changed_member(key[0], was, now))
    return phrases or [wording.changed()] * (old.rest != new.rest)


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
