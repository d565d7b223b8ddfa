"""The output folders as they are on disk. None of this needs the model."""

import os
import posixpath
from collections.abc import Container, Iterator
from urllib.parse import unquote

from extractor.model.errors import SystemModelError
from extractor.model.pages import StoredPages, output_folder
from extractor.model.pins import PINS_FILE
from extractor.project.config import has_config
from extractor.project.git.checkout import ignored_among
from extractor.project.layout import Workspace, folders_above
from extractor.project.pages import read_pages
from extractor.render.terminal import few


def ignored_output(workspace: Workspace) -> Iterator[str]:
    folders = [*filter(workspace.selects, workspace.output_folders), *_of_selected_units(workspace)]
    paths = {f"{folder}/index.md": folder for folder in folders}
    if workspace.pins.classes:
        paths[PINS_FILE] = PINS_FILE
    if ignored := sorted(paths[path] for path in ignored_among(workspace.home, list(paths))):
        yield (
            f"git ignores {', '.join(few(ignored))}, so a fresh clone lacks it, and `check` fails"
            " there. Change the rule that `git check-ignore -v` names, or the config's `output`."
        )


def pages_left_behind(workspace: Workspace) -> Iterator[StoredPages]:
    """The pages of folders that are no units, but that the root's index still lists as such.

    Pages anywhere else are someone's copy, or belong to another workspace.
    """
    output = workspace.config.output
    own = output_folder(".", output)
    expected = {own, *(output_folder(unit.path, output) for unit in workspace.units)}
    others = sorted(filter(workspace.selects, set(workspace.output_folders) - expected))
    index = _stored(workspace, own).texts.get("index.md", "") if others else ""
    for folder in others:
        is_listed = _links_to(index, posixpath.relpath(f"{folder}/index.md", own))
        if is_listed and not any(has_config(workspace.home / f) for f in folders_above(folder)[1:]):
            stored = _stored(workspace, folder)
            yield from [stored] if stored.pages else []


def without_copies(
    workspace: Workspace, stored: StoredPages, needed: Container[str]
) -> StoredPages:
    """A page that was copied from another output folder, and that no page here links to, is the
    user's."""
    others = [folder for folder in workspace.output_folders if folder != stored.folder]
    copies = [
        name
        for name in stored.pages
        if name not in needed
        and name != "index.md"
        and any(os.path.isfile(workspace.home / folder / name) for folder in others)
        and not any(_links_to(page.text, name) for n, page in stored.pages.items() if n != name)
    ]
    pages = {name: page for name, page in stored.pages.items() if name not in copies}
    return StoredPages(stored.folder, pages, (*stored.foreign, *copies))


def _links_to(page: str, path: str) -> bool:
    return f"]({path}" in unquote(page)


def _stored(workspace: Workspace, folder: str) -> StoredPages:
    try:
        return read_pages(workspace.home, folder)
    except SystemModelError:  # If a unit needs the folder, it will say so.
        return StoredPages(folder)


def leftovers(workspace: Workspace) -> Iterator[str]:
    if folders := [stored.folder for stored in pages_left_behind(workspace)]:
        yield (
            f"{', '.join(few(folders))}: pages of a folder that is no longer a unit."
            " Run `system-model generate`, which removes them."
        )


def _of_selected_units(workspace: Workspace) -> list[str]:
    output = workspace.config.output
    return [output_folder(unit.path, output) for unit in workspace.selected_units()]
