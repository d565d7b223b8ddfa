"""Walk a workspace: which files are source, which folders are units, and what is left out."""

import os
import re
from collections.abc import Collection
from fnmatch import fnmatchcase, translate
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from extractor.languages import LANGUAGES
from extractor.languages.base import Language
from extractor.languages.projects import PLUGIN_FOLDERS, SOURCE_FOLDERS, Project, Root
from extractor.model.config import Config
from extractor.model.errors import SystemModelError
from extractor.project.config import OWN_FILE, config_file
from extractor.project.git.checkout import Checkout, ignored_among, read_checkout
from extractor.project.git.ignores import IgnoreFiles, Patterns
from extractor.project.layout import ANOTHER_REPOSITORY, SPARSE, WalkOptions, is_within
from extractor.project.projects import has_package_mark, is_project, is_project_file, read_projects

_NEVER_SOURCE = {".git", ".hg", ".svn", "__pycache__", ".system-model"}
_ODD = re.compile(r"[\ufffd\n\r\\]")
_DESIGN_INPUT = re.compile(r"(^|/)design/(outside\.json|baseline\.jsonl|patterns\.yaml|templates/)")
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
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


@cache
def _any_of(globs: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, globs)) or "(?!)")


class _Folder(Struct):
    path: str
    """Empty for the root, else ending in a slash."""
    entries: dict[str, os.DirEntry[bytes]] | None
    """None if it cannot be listed."""
    roots: tuple[Root, ...] = ()
    """Those that the enclosing project declares."""
    in_package: bool = False
    """In an import package, where nothing is a unit."""
    in_code: bool = False
    """In a package or source folder, where names such as `build` are the code's own."""
    holds_plugins: bool = False
    """Whether each folder in it is a unit, for want of a project file."""
    among_plugins: bool = False
    """Between a `plugins/` and its units, where a stray package mark means nothing."""
    repository: str = ""
    """The path of the clone or submodule that it is in, or empty for the workspace's own."""
    left_out: str | None = None
    """Set where it is entered only to look for what `include` brings back."""


class Found(Struct):
    """In no fixed order."""

    files: dict[str, Language[Any]] = {}
    unit_folders: list[str] = []
    projects: dict[str, dict[str, Project]] = {}
    """By folder and language."""
    output_folders: list[str] = []
    inner_configs: list[str] = []
    left_out: dict[str, str] = {}


class FileWalk:
    """The walk. With `toward`, it goes down that one path only."""

    def __init__(
        self, root: Path, config: Config, options: WalkOptions, *, alone: bool, toward: str = "."
    ) -> None:
        self._output = f"/{PurePosixPath(config.output)}"
        self._root = root
        self._options = options
        self._configured_units = config.units or ()
        self._place = os.fsencode(root) + b"/"
        self._toward = toward
        # git has nothing to say of what lies in a folder that it ignores.
        is_gits = not (alone and ignored_among(root, ["."]))
        self._checkout: Checkout | None = read_checkout(root) if is_gits else None
        self._inner_checkout = cache(lambda folder: read_checkout(root / folder))
        self.found = Found()
        self._ignore_files = IgnoreFiles(root, inherit=not (alone or self._checkout))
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
        top = _Folder("", self._listing(""))
        pending = [top]
        while pending:
            pending += self._visit(pending.pop())
        for path in self._checkout.absent if self._checkout else ():
            if self._would_take(path):
                self.found.left_out[path] = SPARSE
        if top.holds_plugins:  # The workspace's own notes and pages then lie among its plugins.
            own = {"design", PurePosixPath(config.output).parts[0]}
            own -= {path.partition("/")[0] for path in self.found.files}
            self.found.unit_folders = [
                folder for folder in self.found.unit_folders if folder not in own
            ]

    def _listing(self, path: str) -> dict[str, os.DirEntry[bytes]] | None:
        try:
            with os.scandir(self._place + path.encode()) as listing:
                return {entry.name.decode(errors="replace"): entry for entry in listing}
        except OSError:
            return None

    def _visit(self, folder: _Folder) -> list[_Folder]:
        if (entries := folder.entries) is None:
            if self._languages and not folder.left_out:  # Reading it will fail too, as a gap.
                self.found.files[folder.path[:-1] or "."] = next(iter(self._languages.values()))
            return []
        if ".gitignore" in entries and not self._checkout_of(folder):
            self._ignore_files.enter(folder.path)
        if OWN_FILE in entries and folder.path and not folder.left_out:
            self.found.inner_configs.append(folder.path[:-1])
        self._classify(folder, entries)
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
                self.found.left_out[path] = "link"
        return below

    def _classify(self, folder: _Folder, names: Collection[str]) -> None:
        """Packaging decides what a folder is. Its name is the fallback."""
        path = folder.path[:-1] or "."
        name = path.rpartition("/")[2] if folder.path else self._root.name
        is_marked = has_package_mark(names)
        declared = [root for root in folder.roots if is_within(path, root.path)]
        if folder.in_package or any(root.installed_as for root in declared):
            folder.in_package = folder.in_code = True
            return
        is_plugins = name in PLUGIN_FOLDERS and not (folder.in_code or declared)
        folder.among_plugins |= is_plugins
        if projects := self._projects_in(folder, names):
            self.found.projects[path] = projects
            self.found.unit_folders += [path] if folder.path else []
            folder.roots = tuple(root for each in projects.values() for root in each.roots)
            folder.in_code, folder.among_plugins = False, is_plugins
        elif is_marked:
            counts = any(root.path != path for root in declared) or not folder.roots
            folder.in_package, folder.in_code = counts and not folder.among_plugins, True
        else:
            folder.in_code |= bool(declared) or (name in SOURCE_FOLDERS and path != ".")
        folder.holds_plugins = is_plugins and not is_marked

    def _projects_in(self, folder: _Folder, names: Collection[str]) -> dict[str, Project]:
        if not is_project(f"{self._root}/{folder.path}", names):
            return {}
        names = [
            name
            for name in names
            if not (is_project_file(name) and self._is_ignored(folder, folder.path + name))
        ]
        projects = read_projects(self._root, folder.path[:-1] or ".", names, self._options.memo)
        return {
            language: replace(
                each, unread=tuple(gap for gap in each.unread if not self._refusal(gap.path))
            )
            for language, each in projects.items()
        }

    def _take_folder(self, parent: _Folder, name: str) -> _Folder | None:
        path = parent.path + name
        reason = self._refusal(f"{path}/")
        entries = None if reason else self._listing(path)
        child = replace(parent, path=f"{path}/", entries=entries, left_out=None)
        child.holds_plugins = False
        if ".git" in (entries or ()):
            child.repository = child.path
        is_ours = not (parent.left_out or child.repository)
        if is_ours and f"/{path}".endswith(self._output):
            self.found.output_folders.append(path)
        if not reason and not self._include.verdict(f"{path}/"):
            reason = parent.left_out or self._default_for_folder(parent, name, entries or ())
            if reason and self._may_include_below(path):
                return replace(child, left_out=reason)
        if reason:
            self.found.left_out[path] = reason
            return None
        if parent.holds_plugins:
            self.found.unit_folders.append(path)
            child.among_plugins = False
        return child

    def _default_for_folder(self, parent: _Folder, name: str, holds: Collection[str]) -> str | None:
        path = parent.path + name
        if not _ENVIRONMENT_MARKS.isdisjoint(holds):
            return "virtual environment"
        if f"/{path}".endswith(_INSTALLED):
            return "installed packages"
        if self._is_ignored(parent, f"{path}/"):
            return "ignored by git"
        if name.startswith("."):
            return "hidden"
        if self._is_another_repository(parent, path, holds):
            return ANOTHER_REPOSITORY
        is_own = parent.in_code or parent.holds_plugins
        if name in self._test_folders:
            return None if is_own and name != "tests" else "tests"
        if name in _UNLESS_A_PACKAGE and not has_package_mark(holds):
            return None if is_own and name != "node_modules" else _UNLESS_A_PACKAGE[name]
        return None

    def _is_another_repository(self, parent: _Folder, path: str, holds: Collection[str]) -> bool:
        """A fresh clone lacks it. But plugins are often clones, side by side."""
        if not self._checkout or any(fnmatchcase(path, each) for each in self._configured_units):
            return False
        if path in self._checkout.submodules:
            return not self._options.submodules
        return ".git" in holds and not (
            parent.holds_plugins and os.path.isdir(self._root / path / ".git")
        )

    def _checkout_of(self, folder: _Folder) -> Checkout | None:
        return self._inner_checkout(folder.repository) if folder.repository else self._checkout

    def _is_ignored(self, parent: _Folder, path: str) -> bool:
        if checkout := self._checkout_of(parent):
            return checkout.ignores(path.removeprefix(parent.repository))
        return self._ignore_files.ignores(path)

    def _would_take(self, path: str) -> bool:
        """Whether a file that is not on the disk would be read, as far as its path tells."""
        if _DESIGN_INPUT.search(path):
            return not self._refusal(path)
        *folders, name = path.split("/")
        language = self._languages.get(name[name.rfind(".") :])
        above = [f"{folder}/" for folder in PurePosixPath(path).parents[:-1]]
        is_main_project_file = is_project_file(name) and "requirements" not in name
        if not (language or is_main_project_file) or any(map(self._refusal, [path, *above])):
            return False
        test_files = _any_of(language.test_files if language else ())
        is_test = test_files.match(name) or self._test_folders & set(folders)
        return bool(self._include.verdict(path)) or not (is_test or "/." in f"/{path}")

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
        if language.is_superseded(f"{self._root}/{folder.path}", name, siblings):
            return
        reason = self._refusal(path) or self._not_a_plain_file(entry)
        if not reason and not self._include.verdict(path):
            if folder.left_out:
                reason = folder.left_out
            elif self._is_ignored(folder, path):
                reason = "ignored by git"
            elif name.startswith("."):
                reason = "hidden"
            elif _any_of(language.test_files).match(name):
                reason = "tests"
        if reason:
            self.found.left_out[path] = reason
        else:
            self.found.files[path] = language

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
