"""Write the offline explorer."""

import os
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from extractor.analysis.options import ReadOptions
from extractor.checks.diff.report import Difference
from extractor.checks.upgrade.report import Report
from extractor.commands.modelling import Analysis
from extractor.commands.roles import undecided
from extractor.commands.rules import judged
from extractor.commands.wiring import wiring_breaches
from extractor.graph.graph import Graph
from extractor.model.errors import SystemModelError
from extractor.model.tree import Model
from extractor.project.writing import may_replace, write_file
from extractor.render.explorer.data import Subject
from extractor.render.explorer.page import SIGNATURE, explorer_page
from extractor.render.explorer.verdicts import of_difference, of_upgrade
from extractor.render.omissions import ONLY_REACHED

if TYPE_CHECKING:
    from extractor.commands.upgrade import Question

DEFAULT_FILE = Path("system-model.html")


def explorer(analysis: Analysis) -> bytes:
    workspace = analysis.workspace
    breaches = {
        "rules": judged(analysis, workspace.config).breaches,
        "wiring": wiring_breaches(analysis),
    }
    subject = Subject(
        title=workspace.root_unit.title
        or ("This repository" if workspace.name == "root" else workspace.name),
        selection=workspace.selection,
        selected=analysis.selected,
        graph=analysis.graph,
        findings={
            evaluator: [finding for _, finding in found if workspace.selects(finding.path)]
            for evaluator, found in breaches.items()
        },
        source_url=workspace.config.source_url,
        undecided=undecided(analysis.graph, analysis.patterns),
    )
    return explorer_page(subject).encode()


def diff_explorer(difference: Difference, now: Analysis, *, with_links: bool) -> bytes:
    """Of the whole workspace, since a broken site may lie anywhere."""
    workspace, graph = now.workspace, now.with_roles.graph
    subject = Subject(
        title=workspace.root_unit.title or workspace.name,
        selected=graph.model,
        graph=graph,
        source_url=workspace.config.source_url if with_links else None,
        undecided=undecided(graph, now.patterns),
        verdicts=of_difference(difference),
    )
    return explorer_page(subject).encode()


def upgrade_explorer(
    path: Path, question: "Question", options: ReadOptions, tell: Callable[[str], None]
) -> tuple[Report, bytes]:
    """With a range of versions, the map is that of the last one."""
    from extractor.commands.upgrade import upgrade  # It takes long to load.

    last = deque([Graph(Model())], maxlen=1)
    report, _ = upgrade(path, question, options, tell, last.append)
    subject = Subject(
        title="Upgrade",
        selected=last[0].model,
        graph=last[0],
        verdicts=of_upgrade(report),
        partial=ONLY_REACHED,
    )
    return report, explorer_page(subject).encode()


def write_explorer(analysis: Analysis, output: Path | None) -> Path:
    """A file that the user named is replaced whatever it is; the default only if it is ours."""
    if output is None and not may_replace(DEFAULT_FILE, SIGNATURE.encode()):
        raise SystemModelError(
            f"{DEFAULT_FILE}: it exists and is not an explorer. Name another file with --output,"
            " or name this one to overwrite it."
        )
    target = output or DEFAULT_FILE
    if os.path.isdir(target):
        raise SystemModelError(f"{target}: is a folder. Name a file: {target / DEFAULT_FILE}.")
    write_file(target, explorer(analysis))
    return target
