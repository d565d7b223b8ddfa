"""The `wiring` evaluator of `check`."""

from functools import cache

from extractor.checks.rules.breaches import Breach
from extractor.checks.wiring.linker import Files, Linker
from extractor.checks.wiring.verdicts import breaches, verdicts
from extractor.commands.modelling import Analysis
from extractor.model.verdicts import Verdict
from extractor.project.baseline import read_baseline
from extractor.project.git.checkout import ignored_among
from extractor.project.other_files import attributes_set_outside


def files_of(analysis: Analysis) -> Files:
    return Files(
        is_ignored=cache(lambda path: bool(ignored_among(analysis.workspace.home, [path]))),
        set_outside=cache(lambda: attributes_set_outside(analysis.workspace)),
    )


def wiring_breaches(analysis: Analysis, *, blocking: bool = True) -> list[Breach]:
    """An installed host is there to be checked against, and its own faults are not ours."""
    found = breaches(Linker(analysis.with_hosts, files_of(analysis)), blocking=blocking)
    hosts = analysis.with_hosts.units.keys() - analysis.graph.units.keys()
    return [breach for breach in found if breach.key.unit not in hosts]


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
