"""Recorded evaluations, for a terminal."""

from collections.abc import Sequence
from datetime import datetime

from extractor.model.evaluations import (
    Evaluation,
    EvaluationDetail,
    EvaluationPage,
    Query,
    Sighting,
)
from extractor.model.verdicts import Finding
from extractor.render.terminal import one_line, plural

_SHORT_HASH = 8
_HISTORY_LINES = 20


def page_text(page: EvaluationPage, query: Query) -> str:
    if not page.items:
        if page.total:
            return f"Nothing at offset {query.offset}: {plural(page.total, 'evaluation')} in all."
        if query == Query(limit=query.limit, offset=query.offset):
            return "No evaluations yet. `system-model check --record` stores them."
        return "No evaluation matches."
    rows = [_cells(item) for item in page.items]
    columns = list(rows[0])
    if len({item.project for item in page.items}) == 1:
        columns.remove("PROJECT")
    table = _aligned([columns, *([row[column] for column in columns] for row in rows)])
    end = query.offset + len(page.items)
    footer = f"{query.offset + 1} to {end} of {plural(page.total, 'evaluation')}. Times are UTC."
    more = f" For more: --offset {end}" if end < page.total else ""
    return "\n".join([*table, "", footer + more])


def detail_text(detail: EvaluationDetail) -> str:
    facts = {
        "project": detail.project,
        "path": detail.path,
        "snapshot": detail.snapshot,
        "policy": detail.policy_version,
        "figures": ", ".join(f"{name} {value:.10g}" for name, value in detail.figures.items()),
    }
    title = f"Evaluation {detail.id}: {detail.evaluator} of {detail.unit}"
    lines = [one_line(f"{title} is {detail.compliance_status}")]
    lines += [f"  {line}" for line in _aligned([fact for fact in facts.items() if fact[1]])]
    lines += ["", plural(detail.finding_count, "finding")]
    lines += [f"  {line}" for finding in detail.findings for line in _finding_lines(finding)]
    lines += ["", f"Seen {plural(len(detail.history), 'time')} (UTC)"]
    history = [_sighting_line(sighting) for sighting in detail.history]
    if len(history) > _HISTORY_LINES:
        history[_HISTORY_LINES - 2 : -1] = ["... (all are in --format json)"]
    return "\n".join([*lines, *(f"  {line}" for line in history)])


def _cells(item: Evaluation) -> dict[str, str]:
    last = item.last_seen
    return {
        "ID": str(item.id),
        "PROJECT": item.project,
        "UNIT": item.unit,
        "EVALUATOR": item.evaluator,
        "STATUS": item.compliance_status,
        "FINDINGS": str(item.finding_count),
        "SNAPSHOT": item.snapshot[:_SHORT_HASH],
        "FIRST SEEN": _when(item.recorded_at, item.commit, item.dirty),
        "LAST SEEN": _when(last.seen_at, last.commit, last.dirty) + _returned(last),
    }


def _finding_lines(finding: Finding) -> list[str]:
    kind = finding.code if finding.blocking else f"{finding.code}, not blocking"
    heading = one_line(f"{finding.path}:{finding.line}: {finding.message} [{kind}]")
    return [heading, *(f"    {line}" for line in finding.detail.splitlines())]


def _sighting_line(sighting: Sighting) -> str:
    run = f" run {sighting.run_id}" if sighting.run_id else ""
    when = _when(sighting.seen_at, sighting.commit, sighting.dirty)
    return one_line(when + run + _returned(sighting))


def _when(time: datetime, commit: str | None, dirty: bool) -> str:
    checkout = f" {commit[:_SHORT_HASH]}{'-dirty' if dirty else ''}" if commit else ""
    return f"{time:%Y-%m-%d %H:%M}{checkout}"


def _returned(sighting: Sighting) -> str:
    return " (returned)" if sighting.returned else ""


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
