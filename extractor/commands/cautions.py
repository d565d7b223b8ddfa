"""Warnings for where the pages that are committed may not be those that a fresh clone checks."""

from collections.abc import Collection, Iterator

from extractor.model.tree import Model, Unit
from extractor.project.config import has_config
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
            f" into {workspace.config_place}."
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
