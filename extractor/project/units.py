"""Sort a workspace's files into units, and give each its import path."""

import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from extractor.languages import LANGUAGES
from extractor.languages.base import Language, SourceFile, UnitOutline
from extractor.model.config import Config
from extractor.model.errors import SystemModelError
from extractor.model.tree import Unit
from extractor.project.config import config_file, entry_points, project
from extractor.project.layout import is_within
from extractor.project.walk import PACKAGE_MARK, SOURCE_FOLDERS, has_project_file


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
    """`files` and `units` in path order, the workspace's `name`, and the files that no
    language has a use for."""

    def __init__(
        self, root: Path, config: Config, folders: list[str], found: Mapping[str, Language[Any]]
    ) -> None:
        self._root = root
        self._config = config
        self._roots = {folder: self._import_roots(folder) for folder in {".", *folders}}
        self._check_roots_exist()
        self.unclaimed: list[str] = []
        placed: list[tuple[str, str, str]] = []
        outlines = self._outlines(found)
        for path in sorted(found):
            folder = self._folder_of(path)
            claimed = found[path].claims(_below(folder, path), outlines[folder])
            if claimed or os.path.isdir(root / path):
                placed.append((path, folder, self._import_path(folder, path)))
            else:
                self.unclaimed.append(path)

        in_root = [import_path for _, folder, import_path in placed if folder == "."]
        self.name = config.project or self._project_name(in_root)
        listed = sorted({*folders, *(["."] if in_root or not folders else [])})
        names = self._names(listed)
        self.units = tuple(self._unit(names[folder], folder) for folder in listed)
        self.files = tuple(
            SourceFile(path, names[folder], found[path].name, import_path)
            for path, folder, import_path in placed
        )

    def _outlines(self, found: Mapping[str, Language[Any]]) -> dict[str, UnitOutline]:
        below: dict[str, list[str]] = {folder: [] for folder in self._roots}
        for path in found:
            folder = path
            while folder != ".":
                below[folder := self._folder_of(folder)].append(path)
        return {
            folder: UnitOutline(
                _project_languages(self._root / folder),
                frozenset(found[path].name for path in paths),
                frozenset(_below(folder, path).partition("/")[0] for path in paths),
            )
            for folder, paths in below.items()
            if paths
        }

    def _folder_of(self, path: str) -> str:
        while path := path.rpartition("/")[0]:
            if path in self._roots:
                return path
        return "."

    def _import_roots(self, folder: str) -> list[tuple[str, str]]:
        """Folders within the unit, deepest first, each with the package name that it stands for."""
        place = self._root / folder
        own_name = ""
        if os.path.isfile(place / PACKAGE_MARK) and (
            folder != "." or not has_project_file(os.listdir(place))
        ):
            own_name = f"{place.name}/"
        if self._config.roots is not None:
            roots = [PurePosixPath(root).as_posix() for root in self._config.roots]
        elif own_name:
            roots = []
        else:
            roots = [r for r in SOURCE_FOLDERS if not os.path.isfile(place / r / PACKAGE_MARK)]
        return [(root, "") for root in sorted(roots, key=len, reverse=True)] + [(".", own_name)]

    def _check_roots_exist(self) -> None:
        for root in self._config.roots or ():
            if not any(os.path.isdir(self._root / folder / root) for folder in self._roots):
                raise SystemModelError(
                    f"{config_file(self._root)}: `roots` has {root!r}, which is a folder of no"
                    " unit. Correct or remove it."
                )

    def _import_path(self, folder: str, path: str) -> str:
        in_unit = _below(folder, path)
        root, package = next(pair for pair in self._roots[folder] if is_within(in_unit, pair[0]))
        return package + _below(root, in_unit)

    def _project_name(self, import_paths: list[str]) -> str:
        """Never the folder's name unless that is a package's: a clone may be called anything."""
        if isinstance(name := project(self._root).get("name"), str) and name:
            return name
        parts = [path.split("/") for path in import_paths]
        packages = {steps[0] for steps in parts if steps[1:] == [PACKAGE_MARK]}
        names = packages or {steps[0].partition(".")[0] for steps in parts}
        return names.pop() if len(names) == 1 else "root"

    def _names(self, folders: list[str]) -> dict[str, str]:
        """A unit is called after its folder, or by its whole path where two would clash."""
        short = {folder: folder.rpartition("/")[2] for folder in folders if folder != "."}
        taken = Counter([*short.values(), *([self.name] if "." in folders else [])])
        names = {folder: name if taken[name] == 1 else folder for folder, name in short.items()}
        return {
            f: f"./{n}" if n == self.name and "." in folders else n for f, n in names.items()
        } | {".": self.name}

    def _unit(self, name: str, folder: str) -> Unit:
        table = project(self._root / folder)
        summary = " ".join(str(table.get("description", "")).split())
        return Unit(name, folder, summary, entry_points(table))


def _project_languages(place: Path) -> frozenset[str]:
    return frozenset(
        language.name
        for language in LANGUAGES.values()
        if any(any(place.glob(pattern)) for pattern in language.project_files)
    )


def _below(folder: str, path: str) -> str:
    return path if folder == "." else path[len(folder) + 1 :]
