"""Temporary copies of a workspace as git has it: in a commit, or in the index."""

import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import structs

from extractor.project.config import load_config
from extractor.project.discovery import search_paths_of, workspace_at
from extractor.project.git.command import NoRepositoryError
from extractor.project.git.refs import repository_of
from extractor.project.git.snapshot import export, paths_in
from extractor.project.layout import Workspace, below, folders_above, joined
from extractor.project.projects import bears_on_the_model


@contextmanager
def copy_from_git(
    today: Workspace, repository: Path, commit: str | None, wanted: Callable[[str], bool]
) -> Iterator[tuple[Path, dict[str, str]]]:
    """The root of the copy, and the reason for each path that it lacks. No commit: the index.

    The repository may be just one plugin. Then the others are as they are today.
    """
    tracked = today.root if today.root.is_relative_to(repository) else repository
    inner, place = tracked.relative_to(today.root), tracked.relative_to(repository).as_posix()
    if commit:
        place = _earlier_place(place, repository, commit, today)
    with TemporaryDirectory(prefix="system-model-") as scratch:
        root = Path(scratch).resolve() / (today.root.name or "root")  # A package's name matters.
        skipped = export(repository, commit, place, root / inner, wanted)
        if tracked != today.root:
            _copy_all_but(tracked, today, root)
        yield root, {(inner / path).as_posix(): reason for path, reason in skipped.items()}


@contextmanager
def open_staged(today: Workspace) -> Iterator[Workspace]:
    """The workspace as the next commit will hold it. Outside a repository, `today` itself."""
    if (repository := repository_around(today)) is None:
        yield today
        return
    with copy_from_git(today, repository, None, _is_checked) as (root, _):
        config = load_config(root)
        unsearched = structs.replace(config, search_paths=())
        staged = workspace_at(root, unsearched, today.walk_options, today.selection, alone=True)
        search_paths = search_paths_of(today.root, config)
        yield replace(staged, config=config, search_paths=search_paths, copy_of=today.root)


def repository_around(workspace: Workspace) -> Path | None:
    """The one that PATH is in."""
    folders = (workspace.home / each for each in folders_above(f"{workspace.selection}/")[::-1])
    try:
        return repository_of(next(filter(Path.is_dir, folders)))
    except NoRepositoryError:
        return None


def seen_from(root: Path, repository: Path, paths: Iterable[str]) -> list[str]:
    """Paths of a repository, as those of a workspace that lies in it or around it."""
    return [Path(os.path.relpath(repository / path, root)).as_posix() for path in paths]


def _is_checked(path: str) -> bool:
    return bears_on_the_model(path) or path.endswith(".md") or "design" in path.split("/")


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


def _copy_all_but(tracked: Path, today: Workspace, into: Path) -> None:
    folders = {above for file in today.files for above in folders_above(file.path)}
    for folder in (*folders, "design", "design/templates"):
        if (today.root / folder).is_dir() and not (today.root / folder).is_relative_to(tracked):
            (into / folder).mkdir(parents=True, exist_ok=True)
            for file in (today.root / folder).iterdir():
                if _is_checked(joined(folder, file.name)) and file.is_file():
                    with suppress(PermissionError):  # Today's side reports it.
                        shutil.copyfile(file, into / folder / file.name)
