"""The output folders as they are on disk. None of this needs the model."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from extractor.model.errors import SystemModelError
from extractor.model.pages import StoredPages, output_folder
from extractor.model.pins import PINS_FILE
from extractor.project.config import has_config
from extractor.project.git.checkout import ignored_among
from extractor.project.layout import Workspace
from extractor.project.pages import read_pages
from extractor.render.terminal import few


def ignored_output(workspace: Workspace) -> Iterator[str]:
    folders = [*filter(workspace.selects, workspace.output_folders), *_of_selected_units(workspace)]
    paths = {f"{folder}/index.md": folder for folder in folders}
    if workspace.pins.classes:
        paths[PINS_FILE] = PINS_FILE
    untracked = [path for path in paths if path not in workspace.tracked]
    if ignored := sorted(paths[path] for path in ignored_among(workspace.root, untracked)):
        yield (
            f"git ignores {', '.join(few(ignored))}, so a fresh clone lacks it, and `check` fails"
            " there. Change the rule that `git check-ignore -v` names, or the config's `output`."
        )


def pages_left_behind(workspace: Workspace) -> Iterator[StoredPages]:
    """Our pages in folders that are no units, unless another workspace has its config there."""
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


def leftovers(workspace: Workspace) -> Iterator[str]:
    if folders := [stored.folder for stored in pages_left_behind(workspace)]:
        yield (
            f"{', '.join(few(folders))}: pages of a folder that is no longer a unit."
            " Run `system-model generate`, which removes them."
        )


def _of_selected_units(workspace: Workspace) -> list[str]:
    output = workspace.config.output
    return [output_folder(unit.path, output) for unit in workspace.selected_units()]
