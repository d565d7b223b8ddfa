"""Sort a workspace's files into units, and give each its import path."""

import os
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from extractor.languages.base import Language, SourceFile, UnitOutline
from extractor.languages.projects import SOURCE_FOLDERS, Project, Root
from extractor.model.config import Config
from extractor.model.errors import SystemModelError
from extractor.model.tree import Unit
from extractor.project.config import config_file
from extractor.project.layout import is_within
from extractor.project.projects import has_package_mark, is_package


def configured_units(root: Path, patterns: tuple[str, ...]) -> list[str]:
    folders = []
    for pattern in patterns:
        clean = PurePosixPath(pattern).as_posix()
        try:
            found = [root] if clean == "." else [p for p in root.glob(clean) if p.is_dir()]
        except ValueError:
            found = []
        if not found:
            raise SystemModelError(
                f"{config_file(root)}: `units` has {pattern!r}, which matches no folder."
                " Correct or remove it."
            )
        folders += [folder.relative_to(root).as_posix() for folder in found]
    return folders


class Units:
    """`files` and `units` in path order, the `root` as a unit even if it is none of them, and the
    files that no language has a use for."""

    def __init__(
        self,
        root: Path,
        config: Config,
        folders: list[str],
        found: Mapping[str, Language[Any]],
        projects: Mapping[str, Mapping[str, Project]],
    ) -> None:
        """`projects` are by folder and language."""
        self._root = root
        self._config = config
        self._projects = projects
        self._folders = {".", *folders}
        self._conventional: dict[str, list[Root]] = {}
        self._check_roots_exist()
        self.unclaimed: list[str] = []
        placed: list[tuple[str, str, str, bool | None]] = []
        outlines = self._outlines(found)
        for path in sorted(found):
            folder = _nearest(path, self._folders)
            claimed = found[path].claims(_below(folder, path), outlines[folder])
            if claimed or os.path.isdir(root / path):
                placed.append((path, folder, *self._import_path(folder, path, found[path].name)))
            else:
                self.unclaimed.append(path)

        in_root = [import_path for _, folder, import_path, _ in placed if folder == "."]
        self.root = self._unit(config.project or self._project_name(in_root), ".")
        listed = sorted({*folders, *(["."] if in_root or not folders else [])})
        names = self._names(listed)
        self.units = tuple(self._unit(names[folder], folder) for folder in listed)
        self.files = tuple(
            SourceFile(path, names[folder], found[path].name, import_path, installed)
            for path, folder, import_path, installed in placed
        )

    def _outlines(self, found: Mapping[str, Language[Any]]) -> dict[str, UnitOutline]:
        below: dict[str, list[str]] = {folder: [] for folder in self._folders}
        for path in found:
            folder = path
            while folder != ".":
                below[folder := _nearest(folder, self._folders)].append(path)
        return {
            folder: UnitOutline(
                frozenset(self._projects.get(folder, ())),
                frozenset(found[path].name for path in paths),
                frozenset(_below(folder, path).partition("/")[0] for path in paths),
            )
            for folder, paths in below.items()
            if paths
        }

    def _import_path(self, unit: str, path: str, language: str) -> tuple[str, bool | None]:
        """Config decides, then packaging, then the names of folders. Also: is it installed?"""
        declared: tuple[Root, ...] = ()
        if self._config.roots is None:
            folder = _nearest(path, self._projects)
            if project := self._projects.get(folder, {}).get(language):
                if path == project.file:
                    return _below(folder, path), False
                declared = project.roots
            if holding := [root for root in declared if is_within(path, root.path)]:
                return _installed_path(max(holding, key=lambda root: len(root.path)), path), True
            if not is_within(unit, folder):
                unit = folder
        if unit not in self._conventional:
            self._conventional[unit] = list(self._conventional_roots(unit))
        root = next(each for each in self._conventional[unit] if is_within(path, each.path))
        installed = True if root.path != unit else False if declared else None
        return _installed_path(root, path), installed

    def _conventional_roots(self, folder: str) -> Iterator[Root]:
        """The deepest first."""
        place = self._root / folder
        is_own_package = is_package(place) and (folder != "." or folder not in self._projects)
        if self._config.roots is not None:
            inner = sorted(self._config.roots, key=len, reverse=True)
        elif is_own_package:
            inner = []
        else:
            inner = [name for name in SOURCE_FOLDERS if not is_package(place / name)]
        yield from (Root(PurePosixPath(folder, path).as_posix(), "") for path in inner)
        yield Root(folder, place.name if is_own_package else "")

    def _check_roots_exist(self) -> None:
        for root in self._config.roots or ():
            if not any(os.path.isdir(self._root / folder / root) for folder in self._folders):
                raise SystemModelError(
                    f"{config_file(self._root)}: `roots` has {root!r}, which is a folder of no"
                    " unit. Correct or remove it."
                )

    def _project_name(self, import_paths: list[str]) -> str:
        """Never the folder's name unless that is a package's: a clone may be called anything."""
        if name := next((p.name for p in self._projects.get(".", {}).values() if p.name), None):
            return name
        parts = [path.split("/") for path in import_paths]
        packages = {steps[0] for steps in parts if has_package_mark(steps[1:2])}
        names = packages or {steps[0].partition(".")[0] for steps in parts}
        return names.pop() if len(names) == 1 else "root"

    def _names(self, folders: list[str]) -> dict[str, str]:
        """A unit is called after its folder, or by its whole path where two would clash."""
        own = self.root.name
        short = {folder: folder.rpartition("/")[2] for folder in folders if folder != "."}
        taken = Counter([*short.values(), *([own] if "." in folders else [])])
        names = {folder: name if taken[name] == 1 else folder for folder, name in short.items()}
        return {
            folder: f"./{name}" if name == own and "." in folders else name
            for folder, name in names.items()
        } | {".": own}

    def _unit(self, name: str, folder: str) -> Unit:
        projects = list(self._projects.get(folder, {}).values())
        if not projects:
            return Unit(name, folder)
        project = next((each for each in projects if each.distribution), projects[0])
        return Unit(
            name,
            folder,
            project.summary,
            project.entry_points,
            project.distribution,
            project.requirements,
            project.requirements_complete,
            project.file,
        )


def _nearest(path: str, folders: Container[str]) -> str:
    """The innermost of the folders that is above the path."""
    while path := path.rpartition("/")[0]:
        if path in folders:
            return path
    return "."


def _installed_path(root: Root, path: str) -> str:
    return "/".join(filter(None, (root.installed_as, _below(root.path, path))))


def _below(folder: str, path: str) -> str:
    return path if folder == "." else path[len(folder) + 1 :]
