"""The report of `coverage`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from extractor.checks.coverage import Totals
from extractor.model.cards import Card
from extractor.model.tree import Model, Outcome
from extractor.model.verification import Difference, Verification
from extractor.render.gap_advice import ADVICE
from extractor.render.json import to_json
from extractor.render.markdown import cell, code, escape, prose
from extractor.render.terminal import few, one_line, plural


@dataclass(frozen=True)
class CoverageReport:
    model: Model
    units: Sequence[Totals]
    total: Totals
    left_out: Mapping[str, str]
    skip_covered: bool
    verification: Verification | None
    to_pin: Sequence[str] = ()
    """The unknown ancestors that `pin` may learn."""

    @property
    def cards(self) -> list[Card]:
        covered = {
            f.path for f in self.model.files if self.skip_covered and f.outcome == "modelled"
        }
        return [card for card in self.model.cards if card.path not in covered]

    @property
    def rows(self) -> list[Totals]:
        return [*self.units, self.total] if len(self.units) > 1 else list(self.units)


def as_text(report: CoverageReport) -> str:
    sections = [
        [card.name for card in report.cards],
        [f"{gap.path}:{gap.line}: {gap.reason}" for gap in report.model.gaps],
        [*_advice(report)],
        *(list(_totals_text(row)) for row in report.rows),
        [_how_to_pin(report)] if report.to_pin else [],
        [_left_out(report)] if report.left_out else [],
        *(_verification_text(report.verification) if report.verification else ()),
    ]
    return "\n\n".join("\n".join(map(one_line, lines)) for lines in sections if lines)


def _advice(report: CoverageReport) -> Iterator[str]:
    counts = Counter(gap.kind for gap in report.model.gaps)
    for kind, advice in ADVICE.items():
        if counts[kind]:
            yield f"{advice.unknown} ({counts[kind]}). {advice.effect} {advice.next_step}"


def _totals_text(row: Totals) -> Iterator[str]:
    headline = f"{row.unit}: {row.coverage}% coverage, {plural(row.gaps, 'gap')}"
    if unknown := row.cards - row.bases_resolved:
        headline += f", but {unknown} of {plural(row.cards, 'card')} with unknown ancestors"
    yield headline
    yield f"  files           {row.files} ({_counts(row.outcomes)})"
    yield f"  cards           {row.cards}" + (f" ({_counts(row.forms)})" if row.cards else "")
    if row.cards:
        yield f"  bases resolved  {_share(row.bases_resolved, row.cards)}"
        yield f"  with docstring  {_share(row.documented, row.cards)}"
    if row.calls:
        yield f"  calls resolved  {_share(row.calls_resolved, row.calls)}"
    if row.inactive:
        yield f"  inactive        {plural(row.inactive, 'class')} that the target does not keep"


def _verification_text(found: Verification) -> Iterator[list[str]]:
    yield [f"{each.path}: not imported: {each.reason}" for each in found.not_imported]
    lines = []
    for each in found.differences:
        lines.append(f"{_place(each)}: {each.name} {_FAULTS[each.kind]}")
        lines += [f"  {side:<12} {', '.join(mro)}" for side, mro in _sides(each)]
    yield lines
    yield [_verdict(found)]


def _verification_markdown(found: Verification) -> Iterator[str]:
    yield escape(_verdict(found)) + "\n" * bool(found.differences or found.not_imported)
    for each in found.differences:
        yield f"- {code(_place(each))}: {code(each.name)} {_FAULTS[each.kind]}"
        yield from (f"    - {side}: {', '.join(map(code, mro))}" for side, mro in _sides(each))
    for file in found.not_imported:
        yield f"- {code(file.path)}: not imported: {escape(file.reason)}"


_FAULTS = {"no-card": "has no card", "mro": "has another MRO"}


def _place(difference: Difference) -> str:
    return f"{difference.path}:{difference.line}" if difference.line else difference.path


def _sides(difference: Difference) -> list[tuple[str, tuple[str, ...]]]:
    sides = [("model", difference.model), ("interpreter", difference.interpreter)]
    return sides if difference.kind == "mro" else []


def _verdict(found: Verification) -> str:
    return (
        f"ran the code with {found.interpreter}: {plural(len(found.differences), 'difference')};"
        f" imported {found.files - len(found.not_imported)} of {plural(found.files, 'file')},"
        f" checked {found.checked} of {plural(found.cards, 'card')}"
    )


def as_markdown(report: CoverageReport) -> str:
    table = [
        "| Unit | Coverage | Files | Cards | Bases resolved | With docstring | Gaps |",
        "| --- | ---: | --- | --- | ---: | ---: | ---: |",
    ]
    for row in report.rows:
        cells = (
            row.unit,
            f"{row.coverage}%",
            f"{row.files} ({_counts(row.outcomes)})",
            f"{row.cards} ({_counts(row.forms)})" if row.cards else "0",
            _share(row.bases_resolved, row.cards),
            _share(row.documented, row.cards),
            str(row.gaps),
        )
        table.append(f"| {' | '.join(cell(escape(text)) for text in cells)} |")
    notes = [prose(_how_to_pin(report))] if report.to_pin else []
    notes += [escape(_left_out(report))] if report.left_out else []
    if (total := report.total).calls:
        notes.insert(0, f"calls resolved: {_share(total.calls_resolved, total.calls)}")
    sections = {
        "Cards": [f"- {code(card.name)}" for card in report.cards],
        "Gaps": [f"- {code(f'{g.path}:{g.line}')}: {prose(g.reason)}" for g in report.model.gaps],
        "What the gaps mean": [f"- {prose(line)}" for line in _advice(report)],
        "Totals": [*table, *(f"\n{note}" for note in notes)],
        "Verification": [*_verification_markdown(report.verification)]
        if report.verification
        else [],
    }
    parts = [f"## {title}\n\n" + "\n".join(lines) for title, lines in sections.items() if lines]
    return "\n\n".join(["# Coverage", *parts])


def as_json(report: CoverageReport) -> bytes:
    files = report.model.files
    return to_json(
        {
            "cards": [
                {"name": c.name, "unit": c.unit, "form": c.form, "path": c.path, "line": c.line}
                for c in report.cards
            ],
            "gaps": report.model.gaps,
            "files": [f for f in files if not report.skip_covered or f.outcome in _UNCOVERED],
            "left_out": [{"path": p, "reason": why} for p, why in sorted(report.left_out.items())],
            "not_pinned": report.to_pin,
            "units": report.units,
            "total": report.total,
            "verification": report.verification,
        }
    )


_UNCOVERED = ("partial", "unknown")


def _how_to_pin(report: CoverageReport) -> str:
    return (
        f"not pinned: {', '.join(few(report.to_pin))}. To know their ancestors, install the"
        " project's requirements and run `system-model pin`."
    )


def _left_out(report: CoverageReport) -> str:
    reasons = Counter(sorted(report.left_out.values()))
    return f"left out (files or folders): {_counts(reasons)}"


def _counts(counts: Mapping[str, int] | Mapping[Outcome, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count)


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({100 * part // whole}%)" if whole else "-"
