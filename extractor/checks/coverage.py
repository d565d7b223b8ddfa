"""How much of the source is in the model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from extractor.model.cards import Card, OutsideClass
from extractor.model.sites import Call, UnresolvedCall
from extractor.model.tree import FileOutcome, Gap, Model, Module, Outcome
from extractor.model.verdicts import Finding, Status, Verdict

_Placed = TypeVar("_Placed", FileOutcome, Card, Module, Gap, Call, UnresolvedCall)


class Totals(Struct, frozen=True):
    """The figures of one unit, or of several."""

    unit: str
    files: int
    outcomes: dict[Outcome, int]
    cards: int
    forms: dict[str, int]
    bases_resolved: int
    """Cards whose whole ancestry is known."""
    documented: int
    gaps: int
    inactive: int
    coverage: float
    """The percentage of files with classes, or that may have some, that are fully modelled."""
    calls: int = 0
    calls_resolved: int = 0
    """Those whose target is known, be it in the workspace or outside."""


def totals(name: str, model: Model) -> Totals:
    outcomes = Counter(file.outcome for file in model.files)
    counted = len(model.files) - outcomes["no_classes"]
    resolved = len(model.calls) + len(model.outside_calls)
    return Totals(
        unit=name,
        files=len(model.files),
        outcomes={o: outcomes[o] for o in ("modelled", "partial", "unknown", "no_classes")},
        cards=len(model.cards),
        forms=dict(sorted(Counter(card.form for card in model.cards).items())),
        bases_resolved=sum(card.mro_complete for card in model.cards),
        documented=sum(bool(card.summary) for card in model.cards),
        gaps=len(model.gaps),
        inactive=sum(len(module.inactive) for module in model.modules),
        # Rounded down, so that 100 means all.
        coverage=1000 * outcomes["modelled"] // counted / 10 if counted else 100.0,
        calls=resolved + len(model.unresolved_calls),
        calls_resolved=resolved,
    )


def unit_totals(model: Model) -> list[Totals]:
    return [totals(name, part) for name, part in by_unit(model).items()]


def unknown_ancestors(model: Model) -> list[OutsideClass]:
    """The outside classes that leave a card's ancestry incomplete, the most common first."""
    unknown = {known.name: known for known in model.outside if not known.mro_complete}
    subclasses = Counter(name for card in model.cards for name in card.mro_ids if name in unknown)
    return [
        unknown[name] for name in sorted(subclasses, key=lambda name: (-subclasses[name], name))
    ]


def by_unit(model: Model, *, with_calls: bool = True) -> dict[str, Model]:
    """What the figures of each unit are made from."""
    if not with_calls:
        model = replace(model, calls=(), outside_calls=(), unresolved_calls=())
    folders = {unit.path: unit.name for unit in model.units}
    unit_of = {file.path: file.unit for file in model.files}
    for gap in model.gaps:  # A project file is no source file.
        above = (folders.get(str(folder)) for folder in PurePosixPath(gap.path).parents)
        unit_of.setdefault(gap.path, next(filter(None, above), ""))

    def grouped(records: Iterable[_Placed]) -> defaultdict[str | None, list[_Placed]]:
        groups = defaultdict(list)
        for record in records:
            groups[unit_of.get(record.path)].append(record)
        return groups

    files, cards = grouped(model.files), grouped(model.cards)
    modules, gaps = grouped(model.modules), grouped(model.gaps)
    calls, outside_calls = grouped(model.calls), grouped(model.outside_calls)
    unresolved = grouped(model.unresolved_calls)
    return {
        name: Model(
            files=tuple(files[name]),
            cards=tuple(cards[name]),
            modules=tuple(modules[name]),
            gaps=tuple(gaps[name]),
            calls=tuple(calls[name]),
            outside_calls=tuple(outside_calls[name]),
            unresolved_calls=tuple(unresolved[name]),
        )
        for name in (unit.name for unit in model.units)
    }


def below(figures: Sequence[Totals], fail_under: float | None) -> list[Totals]:
    return [unit for unit in figures if fail_under is not None and unit.coverage < fail_under]


def coverage_verdict(part: Model, unit_name: str, fail_under: float | None) -> Verdict:
    """Gaps are findings that do not block. A figure below `fail_under` does.

    `part` is the unit's own part of the model.
    """
    figures = totals(unit_name, part)
    findings = [
        Finding(code=gap.kind, message=gap.reason, path=gap.path, line=gap.line, blocking=False)
        for gap in part.gaps
    ]
    if failed := below([figures], fail_under):
        message = f"coverage of {unit_name} is {figures.coverage}%, below {fail_under:g}%"
        first = next(file for file in part.files if file.outcome in ("partial", "unknown"))
        findings.insert(0, Finding(code="fail-under", message=message, path=first.path))
    status: Status = "non_compliant" if failed else "compliant"
    return Verdict(
        evaluator="coverage",
        unit=unit_name,
        status="errored" if figures.outcomes["unknown"] else status,
        findings=tuple(findings),
        figures={
            "coverage": figures.coverage,
            "files": figures.files,
            "cards": figures.cards,
            "gaps": figures.gaps,
        },
        policy=f"1/fail-under={fail_under or 0:g}",
    )
