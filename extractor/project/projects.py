"""The projects of a workspace, as their languages read them."""

import os
import posixpath
import re
from collections.abc import Collection
from fnmatch import translate
from pathlib import Path

from msgspec.structs import replace

from extractor.languages import LANGUAGES
from extractor.languages.projects import Memo, Project

_PACKAGE_MARKS = {mark for language in LANGUAGES.values() for mark in language.package_marks}
_SUFFIXES = tuple(suffix for language in LANGUAGES.values() for suffix in language.suffixes)
_OTHER_INPUT = re.compile(r"(?i:readme|version)|system-model\.toml|pyvenv\.cfg|.*\.(txt|in)\Z")
_PROJECT_FILE = re.compile(
    "|".join(translate(name) for each in LANGUAGES.values() for name in each.project_files)
)


def names_in(folder: Path | str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def is_project_file(name: str) -> bool:
    return _PROJECT_FILE.match(name) is not None


def bears_on_the_model(path: str) -> bool:
    """Source, and all that says where it is and what it is called."""
    name = posixpath.basename(path)
    return name.endswith(_SUFFIXES) or is_project_file(name) or _OTHER_INPUT.match(name) is not None


def is_project(folder: Path | str, names: Collection[str] | None = None) -> bool:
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

    folder, found = root / path, {}
    for name, language in LANGUAGES.items():
        if language.is_project(str(folder), names):
            project = language.read_project(folder, names, memo)
            found[name] = replace(
                project,
                file=placed(project.file),
                roots=tuple(replace(each, path=placed(each.path)) for each in project.roots),
                entry_points=tuple(replace(e, path=placed(e.path)) for e in project.entry_points),
                gaps=tuple(replace(gap, path=placed(gap.path)) for gap in project.gaps),
                unread=tuple(replace(gap, path=placed(gap.path)) for gap in project.unread),
            )
    return found
