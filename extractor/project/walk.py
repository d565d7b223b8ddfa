"""Walk a workspace: which files are source, which folders are units, and what is left out."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase, translate
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from extractor.languages import LANGUAGES
from extractor.languages.base import Language
from extractor.model.config import Config
from extractor.model.errors import SystemModelError
from extractor.project.config import config_file
from extractor.project.git.ignores import GitIgnores, Patterns
from extractor.project.layout import is_within

PACKAGE_MARK = "__init__.py"
PLUGIN_FOLDERS = ("plugins", "packages")
SOURCE_FOLDERS = ("src", "lib")
_NEVER_SOURCE = {".git", ".hg", ".svn", "__pycache__", ".system-model"}
_ODD = re.compile(r"[\ufffd\n\r\\]")
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_PROJECT_FILES = tuple(glob for each in LANGUAGES.values() for glob in each.project_files)
_INSTALLED = tuple(f"/{path}" for each in LANGUAGES.values() for path in each.installed_folders)
_UNLESS_A_PACKAGE = {
    "venv": "virtual environment",
    "site-packages": "virtual environment",
    "node_modules": "virtual environment",
    "__pypackages__": "virtual environment",
    "build": "build output",
    "_build": "build output",
    "dist": "build output",
}


def has_project_file(names: Collection[str]) -> bool:
    # In a package, setup.py is just a module.
    marks = filter(_any_of(_PROJECT_FILES).match, names)
    return any(name != "setup.py" or PACKAGE_MARK not in names for name in marks)


@cache
def _any_of(globs: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, globs)) or "(?!)")


@dataclass(slots=True)
class _Folder:
    path: str
    """Empty for the root, else ending in a slash."""
    entries: dict[str, os.DirEntry[bytes]] | None
    """None if it cannot be listed."""
    in_code: bool = False
    """Below a package or source folder, where names such as `build` are the code's own."""
    holds_plugins: bool = False
    left_out: str | None = None
    """Set where it is entered only to look for what `include` brings back."""


class FileWalk:
    """The walk. With `toward`, it goes down that one path only."""

    def __init__(self, root: Path, config: Config, *, alone: bool, toward: str = ".") -> None:
        self.files: dict[str, Language[Any]] = {}
        self.unit_folders: list[str] = []
        self.left_out: dict[str, str] = {}
        self._root = root
        self._place = os.fsencode(root) + b"/"
        self._toward = toward
        self._git = GitIgnores(root, inherit=not alone)
        chosen = LANGUAGES if config.languages is None else config.languages
        self._languages = {s: LANGUAGES[name] for name in chosen for s in LANGUAGES[name].suffixes}
        self._test_folders = {f for each in self._languages.values() for f in each.test_folders}
        self._included = [_clean(pattern) for pattern in config.include]
        try:
            self._include = Patterns(self._included, reach_below=True)
            self._exclude = Patterns(map(_clean, config.exclude))
        except ValueError as error:
            raise SystemModelError(
                f"{config_file(root)}: {error}. Write `include` and `exclude` as in .gitignore."
            ) from error
        holds_plugins = root.name in PLUGIN_FOLDERS and not os.path.isfile(root / PACKAGE_MARK)
        pending = [_Folder("", self._listing(""), holds_plugins=holds_plugins)]
        while pending:
            pending += self._visit(pending.pop())
        if holds_plugins:  # The workspace's own notes and pages then lie among its plugins.
            own = {"design", PurePosixPath(config.output).parts[0]}
            own -= {path.partition("/")[0] for path in self.files}
            self.unit_folders = [folder for folder in self.unit_folders if folder not in own]

    def _listing(self, path: str) -> dict[str, os.DirEntry[bytes]] | None:
        try:
            with os.scandir(self._place + path.encode()) as listing:
                return {entry.name.decode(errors="replace"): entry for entry in listing}
        except OSError:
            return None

    def _visit(self, folder: _Folder) -> list[_Folder]:
        if (entries := folder.entries) is None:
            if self._languages and not folder.left_out:  # Reading it will fail too, as a gap.
                self.files[folder.path[:-1] or "."] = next(iter(self._languages.values()))
            return []
        if ".gitignore" in entries:
            self._git.enter(folder.path)
        is_project = not folder.in_code and has_project_file(entries)
        if is_project and folder.path:
            self.unit_folders.append(folder.path[:-1])
        if PACKAGE_MARK in entries and not is_project:
            folder.in_code, folder.holds_plugins = True, False
        below = []
        for name, entry in entries.items():
            path = folder.path + name
            if name in _NEVER_SOURCE or not (self._toward == "." or is_within(self._toward, path)):
                continue
            if entry.is_dir(follow_symlinks=False):
                if child := self._take_folder(folder, name):
                    below.append(child)
            elif language := self._languages.get(name[name.rfind(".") :]):
                self._take_file(folder, name, entry, language, entries)
            elif entry.is_symlink() and os.path.isdir(entry.path):
                self.left_out[path] = "link"
        return below

    def _take_folder(self, parent: _Folder, name: str) -> _Folder | None:
        path = parent.path + name
        reason = self._refusal(f"{path}/")
        entries = None if reason else self._listing(path)
        if not reason and not self._include.verdict(f"{path}/"):
            reason = parent.left_out or self._default_for_folder(parent, name, entries or ())
            if reason and self._may_include_below(path):
                return _Folder(f"{path}/", entries, parent.in_code, left_out=reason)
        if reason:
            self.left_out[path] = reason
            return None
        if parent.holds_plugins:
            self.unit_folders.append(path)
        in_code = parent.in_code or name in SOURCE_FOLDERS
        return _Folder(f"{path}/", entries, in_code, name in PLUGIN_FOLDERS and not in_code)

    def _default_for_folder(self, parent: _Folder, name: str, holds: Collection[str]) -> str | None:
        if not _ENVIRONMENT_MARKS.isdisjoint(holds):
            return "virtual environment"
        if f"/{parent.path}{name}".endswith(_INSTALLED):
            return "installed packages"
        if self._git.ignores(f"{parent.path}{name}/"):
            return "ignored by git"
        if name.startswith("."):
            return "hidden"
        is_own = parent.in_code or parent.holds_plugins
        if name in self._test_folders:
            return None if is_own and name != "tests" else "tests"
        if name in _UNLESS_A_PACKAGE and PACKAGE_MARK not in holds:
            return None if is_own and name != "node_modules" else _UNLESS_A_PACKAGE[name]
        return None

    def _may_include_below(self, path: str) -> bool:
        """Only a pattern that spells out its folders reaches into one that is left out."""
        parts = path.split("/")
        for pattern in self._included:
            steps = pattern.strip("/").split("/")
            if len(steps) > len(parts) and all(map(fnmatchcase, parts, steps)):
                return True
            if "**" in steps[1:] and fnmatchcase(path, "/".join(steps[: steps.index("**") + 1])):
                return True
        return False

    def _take_file(
        self,
        folder: _Folder,
        name: str,
        entry: os.DirEntry[bytes],
        language: Language[Any],
        siblings: Collection[str],
    ) -> None:
        path = folder.path + name
        stem, dot, ending = name.rpartition(".")
        preferred = language.suffixes[: language.suffixes.index(dot + ending)]
        if any(stem + other in siblings for other in preferred):
            return
        reason = self._refusal(path) or self._not_a_plain_file(entry)
        if not reason and not self._include.verdict(path):
            if folder.left_out:
                reason = folder.left_out
            elif self._git.ignores(path):
                reason = "ignored by git"
            elif name.startswith("."):
                reason = "hidden"
            elif _any_of(language.test_files).match(name):
                reason = "tests"
        if reason:
            self.left_out[path] = reason
        else:
            self.files[path] = language

    def _refusal(self, path: str) -> str | None:
        """The reasons that `include` does not overrule."""
        if _ODD.search(path):
            return "odd name"
        return "excluded" if self._exclude.verdict(path) else None

    def _not_a_plain_file(self, entry: os.DirEntry[bytes]) -> str | None:
        if entry.is_symlink():
            target = Path(os.fsdecode(os.path.realpath(entry.path)))
            return None if os.path.isfile(target) and target.is_relative_to(self._root) else "link"
        return None if entry.is_file() else "special file"


def _clean(pattern: str) -> str:
    """People write `./docs`, which in a .gitignore would match nothing."""
    return pattern[1:] if pattern.startswith("./") else pattern
