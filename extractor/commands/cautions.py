"""Warnings for where pages depend on more than the source of their unit."""

from collections.abc import Collection, Iterator
from pathlib import Path

from extractor.commands.modelling import Analysis
from extractor.model.errors import SystemModelError
from extractor.model.tree import Model, Unit
from extractor.project.config import OWN_FILE, config_file
from extractor.project.discovery import stands_apart
from extractor.render.terminal import few


def unapplied_config(analysis: Analysis) -> Iterator[str]:
    workspace = analysis.workspace
    for unit in _selected_units(analysis):
        if _has_config(workspace.root / unit.path):
            yield (
                f"{unit.path} has config of its own, which applies only when PATH is in that unit,"
                " so its pages may then differ. Move that config into"
                f" {workspace.config_file or workspace.root / OWN_FILE}."
            )


def units_apart(analysis: Analysis) -> Iterator[str]:
    """A unit with config is not named: config at the root would not join it to the others."""
    root = analysis.workspace.root
    apart = [
        unit
        for unit in _selected_units(analysis)
        if not _has_config(root / unit.path) and stands_apart(root / unit.path, root)
    ]
    linked = {name for pair in analysis.graph.unit_dependencies for name in pair} if apart else ()
    if paths := [unit.path for unit in apart if unit.name in linked]:
        yield (
            f"{', '.join(few(paths))}: given alone as PATH, such a unit is another workspace, and"
            " its pages lose their links with other units. To keep them together, create an empty"
            f" {root / OWN_FILE}."
        )


def unreadable_elsewhere(model: Model, changed: Collection[str]) -> Iterator[str]:
    """`changed` names the units, all readable themselves, whose pages are not as they were."""
    paths = sorted({gap.path for gap in model.gaps if gap.kind == "unreadable"})
    if changed and paths:
        yield (
            f"{', '.join(few(paths))} could not be read, which may be the cause of the change in"
            f" the pages of {', '.join(few(sorted(changed)))}. Mend that before you commit them."
        )


def _selected_units(analysis: Analysis) -> list[Unit]:
    return [unit for unit in analysis.selected.units if unit.path != "."]


def _has_config(folder: Path) -> bool:
    try:
        return config_file(folder) is not None
    except SystemModelError:  # It is faulty, but no page of this run depends on it.
        return True
