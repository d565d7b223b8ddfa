"""Put together the report of `coverage`."""

from extractor.evaluate.coverage import below, totals, unit_totals
from extractor.pipeline.analysis import Analysis
from extractor.render.coverage import CoverageReport


def coverage_report(analysis: Analysis, skip_covered: bool) -> CoverageReport:
    model, workspace = analysis.selected, analysis.workspace
    left_out = {path: why for path, why in workspace.left_out.items() if workspace.selects(path)}
    return CoverageReport(model, unit_totals(model), totals("total", model), left_out, skip_covered)


def shortfalls(analysis: Analysis, report: CoverageReport, fail_under: float | None) -> list[str]:
    floor = analysis.workspace.config.fail_under if fail_under is None else fail_under
    return [
        f"coverage of {unit.unit} is {unit.coverage}%, below {floor:g}%"
        for unit in below(report.units, floor)
    ]
