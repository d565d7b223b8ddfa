"""Write the offline explorer."""

import os
from pathlib import Path

from extractor.commands.modelling import Analysis
from extractor.commands.roles import undecided
from extractor.commands.rules import judged
from extractor.commands.wiring import wiring_breaches
from extractor.model.errors import SystemModelError
from extractor.project.writing import may_replace, write_file
from extractor.render.explorer.data import Subject
from extractor.render.explorer.page import SIGNATURE, explorer_page

DEFAULT_FILE = Path("system-model.html")


def explorer(analysis: Analysis) -> bytes:
    workspace = analysis.workspace
    breaches = {
        "rules": judged(analysis, workspace.config).breaches,
        "wiring": wiring_breaches(analysis),
    }
    subject = Subject(
        title=workspace.root_unit.title or workspace.name,
        selection=workspace.selection,
        selected=analysis.selected,
        graph=analysis.graph,
        surroundings=analysis.surroundings,
        findings={
            evaluator: [finding for _, finding in found if workspace.selects(finding.path)]
            for evaluator, found in breaches.items()
        },
        source_url=workspace.config.source_url,
        undecided=undecided(analysis.graph, analysis.patterns),
    )
    return explorer_page(subject).encode()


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
