"""Put together the report of `coverage`."""

from collections.abc import Callable
from dataclasses import replace

from extractor.analysis.build import build_model
from extractor.analysis.options import ReadOptions
from extractor.checks.coverage import below, totals, unit_totals, unknown_ancestors
from extractor.commands.modelling import Analysis
from extractor.languages import LANGUAGES
from extractor.languages.base import VerificationRequest
from extractor.model.config import Config
from extractor.model.errors import SystemModelError
from extractor.model.tree import Model
from extractor.model.verification import Verification
from extractor.render.coverage import CoverageReport
from extractor.render.terminal import plural


def coverage_report(
    analysis: Analysis, skip_covered: bool, verification: Verification | None
) -> CoverageReport:
    model, workspace = analysis.selected, analysis.workspace
    left_out = {path: why for path, why in workspace.left_out.items() if workspace.selects(path)}
    total = totals("total", model)
    unknown = unknown_ancestors(model)
    to_pin = [each.name for each in unknown if LANGUAGES[each.language].conventions.can_pin]
    return CoverageReport(
        model, unit_totals(model), total, left_out, skip_covered, verification, to_pin
    )


def run_the_code(
    analysis: Analysis,
    reading: ReadOptions,
    interpreter: str | None,
    seconds: float,
    announce: Callable[[str], None],
) -> Verification:
    workspace = analysis.workspace

    def model_for(config: Config) -> Model:
        return build_model(replace(workspace, config=config), reading)

    for language in LANGUAGES.values():
        files = [file for file in workspace.files if file.language == language.name]
        request = VerificationRequest(
            root=workspace.root,
            files=files,
            selected=[file for file in files if workspace.selects(file.path)],
            search_paths=workspace.search_paths,
            config=workspace.config,
            model_for=model_for,
            interpreter=interpreter,
            seconds=seconds,
            announce=announce,
        )
        if request.selected and (verification := language.verify(request)):
            return verification
    raise SystemModelError(
        f"{workspace.root / workspace.selection}: --verify runs only Python, and there is none"
        " here. Leave the option out."
    )


def shortfalls(analysis: Analysis, report: CoverageReport, fail_under: float | None) -> list[str]:
    floor = analysis.workspace.config.fail_under if fail_under is None else fail_under
    found = [
        f"coverage of {unit.unit} is {unit.coverage}%, below {floor:g}%"
        for unit in below(report.units, floor)
    ]
    if report.verification and (count := len(report.verification.differences)):
        found.append(f"the model differs from the interpreter in {plural(count, 'class')}")
    return found
