"""Sort a workspace's files into units, and give each its import path."""

import os
import posixpath
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec.structs import replace

from extractor.languages.base import Language, SourceFile, UnitOutline
from extractor.languages.projects import SOURCE_FOLDERS, Project, Root
from extractor.languages.secrets import without_passwords
from extractor.model.config import Config
from extractor.model.errors import SystemModelError
from extractor.model.tree import Unit
from extractor.project.config import config_file
from extractor.project.design import read_readme_title
from extractor.project.imports import LOOSE_FOLDERS, ImportRoots
from extractor.project.layout import below, folders_above, is_within
from extractor.project.loose import is_loose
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
        self._root, self._config, self._found, self._projects = root, config, found, projects
        self._folders = {".", *folders}
        self._conventional: dict[str, list[Root]] = {}
        self._check_roots_exist()
        self.unclaimed: list[str] = []
        self.services: set[str] = set()
        """The folders below the root that hold a program with no project file."""
        self._roots: dict[str, Root] = {}
        self._installed: dict[str, bool | None] = {}
        self._loose: set[str] = set()
        outlines = self._outlines()
        for path in sorted(found):
            folder = _nearest(path, self._folders)
            claimed = found[path].claims(below(folder, path), outlines[folder])
            if claimed or os.path.isdir(root / path):
                self._roots[path], self._installed[path] = self._declared_root(folder, path)
            else:
                self.unclaimed.append(path)
        self._place_the_rest()

        unit_of = {path: _nearest(path, self._folders) for path in self._roots}
        in_root = [path for path, folder in unit_of.items() if folder == "."]
        self.root = self._root_unit(path for path in in_root if path not in self._loose)
        has_root = in_root or "." in folders or self._folders == {"."}
        listed = sorted(self._folders if has_root else self._folders - {"."})
        names = self._names(listed)
        self.units = tuple(self.root if f == "." else self._unit(names[f], f) for f in listed)
        self.files = tuple(
            SourceFile(
                path,
                names[folder],
                found[path].name,
                self._import_path(path),
                self._installed[path],
                path in self._loose,
            )
            for path, folder in unit_of.items()
        )

    def import_roots(self) -> dict[str, set[Root]]:
        """By unit, the roots of all that its code can import."""
        declared = {r for each in self._projects.values() for p in each.values() for r in p.roots}
        shared = declared | {self._roots[f.path] for f in self.files if f.installed}
        roots = {unit.name: {*shared, *self._conventional_roots(unit.path)} for unit in self.units}
        for file in self.files:
            roots[file.unit].add(self._roots[file.path])
        return roots

    def _outlines(self) -> dict[str, UnitOutline]:
        within: dict[str, list[str]] = defaultdict(list)
        for path in self._found:
            for folder in self._folders.intersection(folders_above(path)):
                within[folder].append(path)
        return {
            folder: UnitOutline(
                frozenset(self._projects.get(folder, ())),
                frozenset(self._found[path].name for path in paths),
                frozenset(below(folder, path).partition("/")[0] for path in paths),
            )
            for folder, paths in within.items()
        }

    def _project_of(self, path: str) -> tuple[str, Project | None]:
        folder = _nearest(path, self._projects)
        return folder, self._projects.get(folder, {}).get(self._found[path].name)

    def _declared_root(self, unit: str, path: str) -> tuple[Root, bool | None]:
        """Config decides, then packaging, then the names of folders. Also: is it installed?"""
        declared: tuple[Root, ...] = ()
        if self._config.roots is None:
            folder, project = self._project_of(path)
            if project and path == project.file:
                return Root(folder, ""), False
            declared = project.roots if project else ()
            if holding := [root for root in declared if is_within(path, root.path)]:
                return max(holding, key=lambda root: len(root.path)), True
            if not is_within(unit, folder):
                unit = folder
        if unit not in self._conventional:
            self._conventional[unit] = list(self._conventional_roots(unit))
        root = next(each for each in self._conventional[unit] if is_within(path, each.path))
        return root, True if root.path != unit else False if declared else None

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

    def _place_the_rest(self) -> None:
        """Of the files that nothing installs, find the import roots, and the loose ones."""
        groups: dict[Root, dict[str, str]] = defaultdict(dict)
        for path, root in self._roots.items():
            if not (self._installed[path] or root.installed_as) and self._found[path].package_marks:
                groups[root][path] = self._found[path].name
        has_projects = any(p.roots for each in self._projects.values() for p in each.values())
        for root, languages in groups.items():
            is_unpackaged = root.path == "." and None in map(self._installed.get, languages)
            inferred = ImportRoots(self._root, root.path, languages, guess=is_unpackaged)
            if self._config.roots is None:
                self._roots |= {path: Root(folder, "") for path, folder in inferred.of.items()}
                if is_unpackaged:
                    self._add_services(inferred.with_programs)
            programs = (inferred.with_programs | self.services) - {root.path}
            for path in languages:
                folder, project = self._project_of(path)
                if is_loose(
                    below(root.path, path),
                    self._found[path],
                    project if folder == root.path else None,
                    in_program=inferred.is_in_package(path)
                    or not programs.isdisjoint(folders_above(path)),
                    among_projects=is_unpackaged and (has_projects or len(self.services) > 1),
                ):
                    self._loose.add(path)
        moved = {p: root for root in groups for p in groups[root] if self._roots[p] != root}
        clashing = self._clashing_roots() if moved else ()
        self._roots |= {p: root for p, root in moved.items() if self._roots[p].path in clashing}

    def _add_services(self, roots: set[str]) -> None:
        """Several are units, since each may have its own `app`."""
        homes = {root.removesuffix("/src") for root in roots - {"."}}
        homes = {home for home in homes if home.partition("/")[0] not in LOOSE_FOLDERS}
        self.services = {home for home in homes if homes.isdisjoint(folders_above(home))}
        if (
            self._config.units is None
            and homes
            and (len(self.services) > 1 or self._clashing_roots())
        ):
            self._folders |= self.services

    def _clashing_roots(self) -> set[str]:
        """Those that give a unit one top-level name twice."""
        roots: dict[tuple[str, str], set[str]] = defaultdict(set)
        for path, root in self._roots.items():
            top = self._import_path(path).partition("/")[0].partition(".")[0]
            roots[_nearest(path, self._folders), top].add(root.path)
        return {root for same in roots.values() if len(same) > 1 for root in same} - self._folders

    def _import_path(self, path: str) -> str:
        root = self._roots[path]
        return "/".join(filter(None, (root.installed_as, below(root.path, path))))

    def _check_roots_exist(self) -> None:
        for root in self._config.roots or ():
            if not any(os.path.isdir(self._root / folder / root) for folder in self._folders):
                raise SystemModelError(
                    f"{config_file(self._root)}: `roots` has {root!r}, which is a folder of no"
                    " unit. Correct or remove it."
                )

    def _root_unit(self, paths: Iterable[str]) -> Unit:
        """Never named after its folder, unless that is a package: a clone may have any name."""
        projects = self._projects.get(".", {}).values()
        name = self._config.project or next((p.name for p in projects if p.name), None)
        title = name or next((p.distribution for p in projects if p.distribution), None)
        parts = [self._import_path(path).split("/") for path in paths]
        tops = {steps[0] for steps in parts if has_package_mark(steps[1:2])}
        tops = tops or {posixpath.splitext(steps[0])[0] for steps in parts}
        is_alone = self._folders == {"."} and tops.isdisjoint(LOOSE_FOLDERS)
        is_its_own = len(tops) == 1 and (is_alone or any(map(has_package_mark, parts)))
        unit = self._unit(name or (tops.pop() if is_its_own else "root"), ".")
        return replace(unit, title=title or read_readme_title(self._root))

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
            without_passwords(project.summary, []),
            project.entry_points,
            project.distribution,
            project.requirements,
            project.requirements_complete,
            project.file,
            version=project.version,
            requires_python=project.requires_python,
        )


def _nearest(path: str, folders: Container[str]) -> str:
    """The innermost of the folders that is above the path."""
    while path := path.rpartition("/")[0]:
        if path in folders:
            return path
    return "."
