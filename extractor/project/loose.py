"""Which files are examples and loose scripts: code beside the packages, which nothing installs.

An application is not loose, though nothing installs it either. Nor is anything that it imports.
"""

import posixpath
import re
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from extractor.languages.base import Language
from extractor.languages.projects import Project
from extractor.model.tree import Module
from extractor.project.imports import LOOSE_FOLDERS
from extractor.project.layout import Workspace


def is_loose(
    path: str,
    language: Language[Any],
    project: Project | None,
    *,
    in_program: bool,
    among_projects: bool,
) -> bool:
    """For a file that its project does not install. `path` is relative to that, or to its unit.

    `in_program`: it is in a package, or among files that import each other.
    `among_projects`: it is in the root of a tree of packaged projects, or of services.
    """
    *folders, name = path.split("/")
    has_packages = bool(project and project.roots)
    if re.fullmatch(language.build_scripts, path):
        return True
    if project and project.is_built is False:
        return False
    if folders and folders[0] in LOOSE_FOLDERS:
        return has_packages or among_projects or bool(project and project.is_built)
    if project and project.is_built and has_packages:
        return True
    is_application = in_program or posixpath.splitext(name)[0] in language.program_names
    return not is_application and (has_packages or (among_projects and bool(folders)))


def with_loose_marked(found: Iterable[Module], workspace: Workspace) -> tuple[Module, ...]:
    """In path order. What other code imports, or an entry point names, is design after all."""
    loose = {file.path for file in workspace.files if file.loose}
    targets = {entry.module for unit in workspace.units for entry in unit.entry_points}
    modules = sorted(found, key=lambda module: module.path)
    by_path = {module.path: module for module in modules}
    pending = [m for m in modules if m.path not in loose or m.name in targets] if loose else []
    while pending:
        module = pending.pop()
        loose.discard(module.path)
        needed = loose.intersection([*module.parents, *(each.path for each in module.imports)])
        pending += [by_path[path] for path in needed if path in by_path]
    return tuple(replace(each, loose=True) if each.path in loose else each for each in modules)
