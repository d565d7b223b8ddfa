"""A difference for a terminal. The first screen is the answer, and `verbose` has everything."""

from collections.abc import Iterator, Sequence

from extractor.checks.diff.reasons import Why
from extractor.checks.diff.report import Change, Consequence, Difference
from extractor.checks.wording import line
from extractor.graph.grouping import grouped
from extractor.render.diff import (
    gravity,
    lost_guards,
    marks,
    total,
    unused_accepts,
    verdict,
    version_steps,
)
from extractor.render.terminal import few, inert, one_line, plural

_MOST_SITES = 5
_MOST_OF_A_CAUSE = 4
_MOST_MINOR = 10
"""Of the changes that break nothing, and of those whose sites only may break."""
_LONGEST_MESSAGE = 100
_PLAIN_REASONS = {Why.NAME_REMOVED.code, Why.MEMBER_REMOVED.code, Why.BREAKS_A_SITE.code}
"""The line of the change says as much."""


def difference_text(difference: Difference, *, verbose: bool = False) -> str:
    changes = sorted(difference.changes, key=gravity)
    head = [verdict(difference.breaks, str)] * bool(difference.breaks)
    head += filter(None, [lost_guards(difference, str)])
    listed = [c for c in changes if verbose or not c.is_addition]
    causes = grouped((n if verbose or not c.cause else c.cause, c) for n, c in enumerate(listed))
    grave = [each for each in causes.values() if each[0].breaking or verbose]
    minor = [each for each in causes.values() if not (each[0].breaking or verbose)]
    body = [text for same in (*grave, *minor[:_MOST_MINOR]) for text in _of_cause(same, verbose)]
    counts = {
        "other change": sum(map(len, minor[_MOST_MINOR:])),
        "addition": len(changes) - len(listed),
    }
    if folded := [plural(count, noun) for noun, count in counts.items() if count]:
        body.append(f"{' and '.join(folded)}: `--verbose` lists them")
    unseen = grouped(((file.side, file.reason), file.path) for file in difference.not_compared)
    doubts = [*_may_break(changes, verbose)]
    notes = [
        f"not compared: {files} ({side}): {reason}"
        for (side, reason), paths in unseen.items()
        for files in few(paths)
    ]
    (doubts or body).extend(notes)
    tail = [
        *unused_accepts(difference, str),
        *version_steps(difference, str, None if verbose else _MOST_SITES),
    ]
    parts = filter(None, (head, body, doubts, [*tail, total(difference, difference.against)]))
    return inert("\n\n".join("\n".join(map(one_line, part)) for part in parts))


def _of_cause(same: Sequence[Change], verbose: bool) -> Iterator[str]:
    """One change, or a few of those that have one cause. Their sites are told together."""
    first = same[0]
    if len(same) == 1:
        yield _heading(first, verbose) + marks(first)
    else:
        yield f"{first.cause}: {plural(len(same), 'change')}{marks(first)}"
        yield from _some([_heading(each, verbose) for each in same], _MOST_OF_A_CAUSE)
    if first.reason and (verbose or first.reason_code not in _PLAIN_REASONS):
        yield f"    {first.reason}"
    yield from _sites([site for each in same for site in each.consequences], verbose)


def _may_break(changes: Sequence[Change], verbose: bool) -> Iterator[str]:
    doubtful = [change for change in changes if change.may_break]
    shown = doubtful if verbose else doubtful[:_MOST_MINOR]
    yield from ["May break"] * bool(doubtful)
    for change in shown:
        yield f"  {_heading(change, verbose)}"
        yield from (f"  {text}" for text in _sites(change.may_break, verbose))
    if rest := len(doubtful) - len(shown):
        yield f"  and the sites of {plural(rest, 'more change')}"


def _heading(change: Change, verbose: bool) -> str:
    is_long = not verbose and len(str(change.message)) > _LONGEST_MESSAGE
    return line(change.name, change.brief if is_long else change.message)


def _sites(sites: Sequence[Consequence], verbose: bool) -> Iterator[str]:
    """Where not all fit, the first broken one of each unit comes first."""
    if not verbose and len(sites) > _MOST_SITES:
        firsts = {site.unit: site for site in reversed(sites) if site.breaks}.values()
        sites = sorted(sites, key=lambda site: (not site.breaks, site not in firsts))
    texts = [f"{site.path}:{site.line}: {site.message}" for site in sites]
    return _some(texts, len(texts) if verbose else _MOST_SITES)


def _some(texts: Sequence[str], most: int) -> Iterator[str]:
    yield from (f"    {text}" for text in texts[:most])
    if len(texts) > most:
        yield f"    and {len(texts) - most} more"
