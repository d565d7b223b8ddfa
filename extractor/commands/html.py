"""Write the offline explorer."""

import os
from pathlib import Path

from extractor.commands.modelling import Analysis
from extractor.model.errors import SystemModelError
from extractor.project.writing import may_replace, write_file
from extractor.render.explorer.page import SIGNATURE, explorer_page

DEFAULT_FILE = Path("system-model.html")


def explorer(analysis: Analysis) -> bytes:
    return explorer_page(analysis.workspace.name, analysis.selected, analysis.graph).encode()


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
