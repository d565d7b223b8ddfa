"""The `wiring` evaluator of `check`."""

from extractor.checks.rules.breaches import Breach
from extractor.checks.wiring.linker import Linker
from extractor.checks.wiring.problems import Certainty
from extractor.checks.wiring.verdicts import breaches, verdicts
from extractor.commands.modelling import Analysis
from extractor.model.verdicts import Verdict
from extractor.project.baseline import read_baseline


def linker_of(analysis: Analysis, least: Certainty = Certainty.CERTAIN) -> Linker:
    unshipped = {file.path for file in analysis.workspace.files if file.installed is False}
    return Linker(analysis.graph, analysis.surroundings, lambda path: path not in unshipped, least)


def wiring_breaches(analysis: Analysis, *, blocking: bool = True) -> list[Breach]:
    return breaches(linker_of(analysis), blocking=blocking)


def wiring_verdicts(analysis: Analysis, *, blocking: bool) -> list[Verdict]:
    """Judge the whole workspace, and report on the part that PATH selects."""
    workspace = analysis.workspace
    entries = read_baseline(workspace.root)
    return verdicts(
        analysis.model,
        wiring_breaches(analysis, blocking=blocking),
        {entry: line for entry, line in entries.items() if entry.evaluator == "wiring"},
        workspace.selects,
        workspace_name=workspace.name,
        blocking=blocking,
    )
