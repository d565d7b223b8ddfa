"""The projects of a workspace, as their languages read them."""

import os
import posixpath
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from extractor.languages import LANGUAGES
from extractor.languages.projects import Memo, Project

_PACKAGE_MARKS = {mark for language in LANGUAGES.values() for mark in language.package_marks}


def names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def is_project(folder: Path, names: Collection[str] | None = None) -> bool:
    """`names` is the folder's listing, if that is at hand."""
    names = names_in(folder) if names is None else names
    return any(language.is_project(str(folder), names) for language in LANGUAGES.values())


def has_package_mark(names: Collection[str]) -> bool:
    return not _PACKAGE_MARKS.isdisjoint(names)


def is_package(folder: Path) -> bool:
    return any(os.path.isfile(folder / mark) for mark in _PACKAGE_MARKS)


def read_projects(root: Path, path: str, names: Collection[str], memo: Memo) -> dict[str, Project]:
    """The projects in one folder, by language, with paths that are relative to `root`."""

    def placed(inner: str) -> str:
        return posixpath.normpath(f"{path}/{inner}")

    folder, found = f"{root}/{path}", {}  # Most folders are no project, and a `Path` is costly.
    for name, language in LANGUAGES.items():
        if language.is_project(folder, names):
            project = language.read_project(Path(folder), names, memo)
            found[name] = replace(
                project,
                file=placed(project.file),
                roots=tuple(replace(each, path=placed(each.path)) for each in project.roots),
                entry_points=tuple(replace(e, path=placed(e.path)) for e in project.entry_points),
                gaps=tuple(replace(gap, path=placed(gap.path)) for gap in project.gaps),
            )
    return found
