"""Warnings for where the pages that are committed may not be those that a fresh clone checks."""

from collections.abc import Collection, Iterator

from extractor.commands.modelling import Analysis
from extractor.model.tree import Model, Unit
from extractor.project.config import OWN_FILE, has_config
from extractor.project.discovery import stands_apart
from extractor.project.layout import Workspace
from extractor.render.terminal import few


def folders_with_config(workspace: Workspace) -> list[str]:
    """Those below the root that PATH selects."""
    units = _units_below_the_root(workspace)
    found = {unit.path for unit in units if has_config(f"{workspace.root}/{unit.path}")}
    return sorted(found.union(filter(workspace.selects, workspace.inner_configs)))


def unapplied_config(workspace: Workspace, folders: list[str]) -> Iterator[str]:
    for path in folders:
        yield (
            f"{path} has config of its own, which applies only when PATH is in that folder, so"
            " its rules and limits do not count here, and its pages may differ. Move that config"
            f" into {workspace.config_file or workspace.root / OWN_FILE}."
        )


def units_apart(analysis: Analysis) -> Iterator[str]:
    """A unit with config is not named: config at the root would not join it to the others."""
    root = analysis.workspace.root
    if analysis.workspace.config_file or (root / ".git").exists():
        return
    apart = [
        unit
        for unit in _units_below_the_root(analysis.workspace)
        if not has_config(root / unit.path) and stands_apart(root / unit.path, root)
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


def _units_below_the_root(workspace: Workspace) -> list[Unit]:
    return [unit for unit in workspace.selected_units() if unit.path != "."]
