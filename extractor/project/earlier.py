"""The workspace that today's is compared with: another folder, or a commit.

Both are read with today's config and pins, so that a change of those is no change of design.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from extractor.model.errors import SystemModelError
from extractor.project.config import config_file, load_config
from extractor.project.copies import copy_from_git, seen_from
from extractor.project.discovery import open_workspace, workspace_at
from extractor.project.git.command import GitError
from extractor.project.git.refs import commit_of, missing_ref, repository_of
from extractor.project.git.snapshot import staged_since
from extractor.project.layout import SPARSE, Workspace
from extractor.project.projects import bears_on_the_model


@dataclass(frozen=True, slots=True)
class Earlier:
    workspace: Workspace
    absent_edits: list[str] = field(default_factory=list)
    """The files that have changed since, but that a sparse checkout keeps off the disk."""


@contextmanager
def open_earlier(against: str, today: Workspace, path: Path) -> Iterator[Earlier]:
    """`today` is the workspace of `path`. A commit's files last as long as the context."""
    folder = path if path.is_dir() else path.parent
    commit = commit_of(folder, against)
    if os.path.isdir(against) or (path.is_file() and os.path.isfile(against)):
        if commit:
            raise SystemModelError(
                f"`{against}` is both a folder and a git ref. Write `./{against}` for the folder,"
                f" or `{against}~0` for the ref."
            )
        yield Earlier(_of_folder(Path(against), today))
        return
    try:
        repository = repository_of(folder)
    except GitError as error:
        raise SystemModelError(
            f"`{against}` is no folder, and cannot be read as a git ref. Give a folder with"
            f" another copy of the source, or run this in a git repository.\n{error}"
        ) from error
    if commit is None:
        raise missing_ref(repository, against)
    with copy_from_git(today, repository, commit, bears_on_the_model) as (root, skipped):
        if path.is_file() and today.selection == ".":
            files = tuple(file for file in today.files if (root / file.path).is_file())
            workspace = replace(today, root=root, files=files)
        else:
            workspace = _of_snapshot(root, today)
        absent = {path for path, why in today.left_out.items() if why == SPARSE}
        edits = staged_since(repository, commit) if absent else []
        yield Earlier(
            replace(workspace, left_out={**workspace.left_out, **skipped}),
            sorted(absent.intersection(seen_from(today.root, repository, edits))),
        )


def _of_folder(folder: Path, today: Workspace) -> Workspace:
    other = open_workspace(folder, today.walk_options)
    if not any(other.selects(file.path) for file in other.files):
        raise SystemModelError(
            f"{folder}: nothing to compare with, no source file was found."
            " Give a folder with another copy of the source."
        )
    files = other.files
    if _is_package(other) and _is_package(today):  # `shop.bak` is a copy of the package `shop`.
        files = tuple(structs.replace(f, import_path=f"{today.root.name}/{f.path}") for f in files)
    return replace(
        other, files=files, config=today.config, search_paths=today.search_paths, pins=today.pins
    )


def _is_package(workspace: Workspace) -> bool:
    return all(f.import_path == f"{workspace.root.name}/{f.path}" for f in workspace.files)


def _of_snapshot(root: Path, today: Workspace) -> Workspace:
    """Only where the source lies is taken from the commit's own config, if that is of use."""
    config = structs.replace(today.config, search_paths=())
    layouts = [config]
    with suppress(SystemModelError):
        if config_file(root):
            own = load_config(root)
            include, exclude = (*own.include, *config.include), (*own.exclude, *config.exclude)
            merged = structs.replace(config, include=include, exclude=exclude)
            layouts.insert(0, structs.replace(merged, units=own.units, roots=own.roots))
    for layout in layouts:
        with suppress(SystemModelError):
            workspace = workspace_at(root, layout, today.walk_options, alone=True)
            break
    else:
        found = structs.replace(config, units=None, roots=None)
        workspace = workspace_at(root, found, today.walk_options, alone=True)
    return replace(workspace, search_paths=today.search_paths, pins=today.pins)
