"""The workspace that today's is compared with: another folder, or a commit.

Both are read with today's config and pins, so that a change of those is no change of design.
"""

import os
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import structs

from extractor.model.errors import SystemModelError
from extractor.project.config import config_file, load_config
from extractor.project.discovery import open_workspace, workspace_at
from extractor.project.git.command import GitError
from extractor.project.git.refs import commit_of, missing_ref, repository_of
from extractor.project.git.snapshot import export, paths_in, staged_since
from extractor.project.layout import SPARSE, Workspace, below, folders_above, joined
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
    with TemporaryDirectory(prefix="system-model-") as scratch:
        root = Path(scratch).resolve() / (today.root.name or "root")  # A package's name matters.
        # The repository may be just one plugin. Then the others are as they are today.
        tracked = today.root if today.root.is_relative_to(repository) else repository
        inner = tracked.relative_to(today.root)
        place = _earlier_place(
            tracked.relative_to(repository).as_posix(), repository, commit, today
        )
        skipped = export(repository, commit, place, root / inner, bears_on_the_model)
        _copy_all_but(tracked, today, root)
        if path.is_file() and today.selection == ".":
            files = tuple(file for file in today.files if (root / file.path).is_file())
            workspace = replace(today, root=root, files=files)
        else:
            workspace = _of_snapshot(root, today)
        absent = {path for path, why in today.left_out.items() if why == SPARSE}
        yield Earlier(
            replace(workspace, left_out={**workspace.left_out, **_below(inner, skipped)}),
            sorted(absent.intersection(staged_since(tracked, commit))) if absent else [],
        )


def _earlier_place(place: str, repository: Path, commit: str, today: Workspace) -> str:
    """Where the workspace was in its repository. Its folder may have been renamed since.

    That is the folder which has lost the most of the files that the workspace has today. Git's
    own guess would miss a move that is not staged.
    """
    if place == ".":
        return place
    ours = {file.path for file in today.files}
    ours.update(unit.project_file for unit in today.units if unit.project_file)
    ours.update([today.config_file.name] if today.config_file else [])
    paths = paths_in(repository, commit)
    if not paths.isdisjoint(joined(place, file.path) for file in today.files):
        return place
    gone = (p for p in paths if bears_on_the_model(p) and not os.path.lexists(repository / p))
    likeness = Counter(
        folder for path in gone for folder in folders_above(path) if below(folder, path) in ours
    )
    return max(sorted(likeness), key=likeness.__getitem__, default=place)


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


def _copy_all_but(tracked: Path, today: Workspace, into: Path) -> None:
    if tracked == today.root:
        return
    for folder in {above for file in today.files for above in Path(file.path).parents}:
        if not (today.root / folder).is_relative_to(tracked):
            (into / folder).mkdir(parents=True, exist_ok=True)
            for file in (today.root / folder).iterdir():
                if bears_on_the_model(file.name) and file.is_file():
                    with suppress(PermissionError):  # Today's side reports it.
                        shutil.copyfile(file, into / folder / file.name)


def _below(folder: Path, reasons: Mapping[str, str]) -> dict[str, str]:
    return {(folder / path).as_posix(): reason for path, reason in reasons.items()}
