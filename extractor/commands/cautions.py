"""Warnings for where the pages that are committed may not be those that a fresh clone checks."""

from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from extractor.commands.modelling import Analysis
from extractor.model.errors import SystemModelError
from extractor.model.pages import StoredPages, output_folder
from extractor.model.pins import PINS_FILE
from extractor.model.tree import Model, Unit
from extractor.project.config import OWN_FILE, has_config
from extractor.project.discovery import stands_apart
from extractor.project.git.checkout import ignored_among
from extractor.project.pages import read_pages
from extractor.render.terminal import few


def unapplied_config(analysis: Analysis) -> Iterator[str]:
    workspace = analysis.workspace
    for path in analysis.folders_with_config:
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
        for unit in _selected_units(analysis)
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


def ignored_output(analysis: Analysis) -> Iterator[str]:
    workspace = analysis.workspace
    folders = [folder for folder in workspace.output_folders if workspace.selects(folder)]
    folders += [
        output_folder(unit.path, workspace.config.output) for unit in analysis.selected.units
    ]
    paths = {f"{folder}/index.md": folder for folder in folders}
    if workspace.pins.classes:
        paths[PINS_FILE] = PINS_FILE
    if ignored := sorted(paths[path] for path in ignored_among(workspace.root, list(paths))):
        yield (
            f"git ignores {', '.join(few(ignored))}, so a fresh clone lacks it, and `check` fails"
            " there. Change the rule that `git check-ignore -v` names, or the config's `output`."
        )


def pages_left_behind(analysis: Analysis) -> Iterator[StoredPages]:
    """Our pages in folders that are no units, unless another workspace has its config there."""
    workspace = analysis.workspace
    output = workspace.config.output
    expected = {
        output_folder(unit.path, output) for unit in (workspace.root_unit, *workspace.units)
    }
    for folder in sorted(set(workspace.output_folders) - expected):
        above = PurePosixPath(folder).parents[:-1]
        if workspace.selects(folder) and not any(has_config(workspace.root / f) for f in above):
            try:
                stored = read_pages(workspace.root, folder)
            except SystemModelError:  # No page of this run depends on it.
                continue
            if stored.pages:
                yield stored


def leftovers(analysis: Analysis) -> Iterator[str]:
    if folders := [stored.folder for stored in pages_left_behind(analysis)]:
        yield (
            f"{', '.join(few(folders))}: pages of a folder that is no longer a unit."
            " Run `system-model generate`, which removes them."
        )


def _selected_units(analysis: Analysis) -> list[Unit]:
    return [unit for unit in analysis.selected.units if unit.path != "."]
