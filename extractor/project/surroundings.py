"""Find modules that the model has no record of: excluded, generated, compiled or installed ones."""

import glob
import os
import re
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

from extractor.languages import LANGUAGES
from extractor.model.conventions import Surroundings
from extractor.project.layout import Workspace

_NOT_OURS = ("virtual environment", "build output", "installed packages")


def surroundings(workspace: Workspace) -> Surroundings:
    """Nothing is read from the disk until a question is asked."""
    finder = _Finder(workspace)
    conventions = {name: language.conventions for name, language in LANGUAGES.items()}
    return Surroundings(conventions, cache(finder.left_out), finder.installed)


class _Finder:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def left_out(self, language: str, name: str) -> str | None:
        steps = re.split(r"[./]", name)
        found = _module_files(language, steps, self._roots_holding.get(steps[0], ()))
        if steps[1:] and steps[0] in self._root_package:
            found = _module_files(language, steps[1:], [self._workspace.root])
        for path in found:
            inside = path.relative_to(self._workspace.root).as_posix()
            if inside not in self._read:
                return inside
        return None

    def installed(self, language: str, name: str) -> bool:
        return any(_module_files(language, re.split(r"[./]", name), self._workspace.search_paths))

    @cached_property
    def _root_package(self) -> set[str]:
        """The name of the root, if that is itself a package."""
        name, files = self._workspace.root.name, self._workspace.files
        return {name for file in files if file.import_path == f"{name}/{file.path}"}

    @cached_property
    def _read(self) -> set[str]:
        return {file.path for file in self._workspace.files}

    @cached_property
    def _roots_holding(self) -> dict[str, list[Path]]:
        """The import roots, by each top-level name that they hold."""
        workspace = self._workspace
        roots = {
            file.path.removesuffix(file.import_path)
            for file in workspace.files
            if file.path.endswith(file.import_path)
        }
        project_files = [name for each in LANGUAGES.values() for name in each.project_files]
        for path, reason in workspace.left_out.items():
            folder = workspace.root / path
            if reason == "excluded" and any(any(folder.glob(name)) for name in project_files):
                roots |= {f"{path}/", f"{path}/src/", f"{path}/lib/"}
        holding: dict[str, list[Path]] = {}
        for root in sorted(roots):
            for name in glob.glob("*", root_dir=workspace.root / root):
                if workspace.left_out.get(root + name) not in _NOT_OURS:
                    holding.setdefault(name.partition(".")[0], []).append(workspace.root / root)
        return holding


def _module_files(language: str, steps: list[str], roots: Iterable[Path]) -> Iterable[Path]:
    if not all(steps):
        return
    stem = glob.escape(os.path.join(*steps))
    for root in roots:
        for form in LANGUAGES[language].conventions.module_files:
            yield from (
                root / found for found in sorted(glob.glob(form.format(stem), root_dir=root))
            )
