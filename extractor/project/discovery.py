"""Find the workspace that a path belongs to."""

import os
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from msgspec import structs

from extractor.languages import LANGUAGES
from extractor.languages.base import SourceFile
from extractor.languages.projects import PLUGIN_FOLDERS, SOURCE_FOLDERS
from extractor.model.config import Config
from extractor.model.errors import SystemModelError
from extractor.model.pins import PINS_FILE
from extractor.model.policy import BASELINE_FILE
from extractor.model.tree import Unit
from extractor.project.config import config_file, load_config
from extractor.project.git.checkout import not_ignored
from extractor.project.git.ignores import as_patterns
from extractor.project.imports import has_links, shipped_tests
from extractor.project.layout import WalkOptions, Workspace, is_within
from extractor.project.pins import read_pins
from extractor.project.projects import is_package, is_project
from extractor.project.units import Units, configured_units
from extractor.project.walk import FileWalk, Found


def open_workspace(path: Path, options: WalkOptions | None = None) -> Workspace:
    options = options or WalkOptions()
    target = _existing(path)
    root, alone = _locate(target, options)
    if root is None:
        return _single_file(target)
    selection = target.relative_to(root).as_posix()
    workspace = workspace_at(root, load_config(root), options, selection, alone=alone)
    if service := _service_apart(workspace):
        selection = target.relative_to(root / service).as_posix()
        return workspace_at(root / service, workspace.config, options, selection, alone=alone)
    if target.is_dir() and _is_unclaimed(workspace):
        return workspace_at(target, load_config(target), options, alone=True)
    return workspace


def workspace_at(
    root: Path, config: Config, options: WalkOptions, selection: str = ".", *, alone: bool
) -> Workspace:
    """The workspace with this root. With `alone`, a workspace above has left it out."""
    found, units = _sorted_out(root, config, options, alone)
    if tests := _shipped_tests(root, found, units):
        wider = structs.replace(config, include=(*config.include, *as_patterns(tests)))
        found, units = _sorted_out(root, wider, options, alone)
    languages = {file.language for file in units.files}
    projects = [
        by_language[language]
        for _, by_language in sorted(found.projects.items())
        for language in sorted(languages.intersection(by_language))
    ]
    return Workspace(
        root=root,
        root_unit=units.root,
        config=config,
        config_file=config_file(root),
        selection=selection,
        units=units.units,
        files=units.files,
        left_out=dict(sorted(found.left_out.items())) | dict.fromkeys(units.unclaimed, "no module"),
        search_paths=search_paths_of(root, config),
        pins=read_pins(root),
        gaps=tuple(gap for project in projects for gap in project.gaps),
        unread_projects=tuple(gap for project in projects for gap in project.unread),
        services=frozenset(units.services),
        inner_configs=tuple(sorted(found.inner_configs)),
        output_folders=tuple(sorted(found.output_folders)),
        walk_options=options,
    )


def _sorted_out(
    root: Path, config: Config, options: WalkOptions, alone: bool
) -> tuple[Found, Units]:
    found = FileWalk(root, config, options, alone=alone).found
    folders = found.unit_folders
    if config.units is not None:
        folders = [f for f in configured_units(root, config.units) if f not in found.left_out]
    return found, Units(root, config, folders, found.files, found.projects)


def _shipped_tests(root: Path, found: Found, units: Units) -> list[str]:
    tests = {path for path, why in found.left_out.items() if why == "tests"}
    if not tests:
        return []
    targets = [(unit.name, entry.module) for unit in units.units for entry in unit.entry_points]
    paths = {
        path
        for language in LANGUAGES.values()
        if language.package_marks
        for path in shipped_tests(root, language, units.files, targets, units.import_roots(), tests)
    }
    return not_ignored(root, sorted(paths))


def _service_apart(workspace: Workspace) -> str | None:
    """The service around PATH, if nothing but a repository ties it to the rest of the tree."""
    root = workspace.root
    around = (folder for folder in workspace.services if is_within(workspace.selection, folder))
    service = next(around, None)
    if not service or workspace.config_file or is_project(root) or _has_stored_design(root):
        return None
    return None if has_links(root, workspace.files, service) else service


def _is_unclaimed(workspace: Workspace) -> bool:
    """Whether PATH holds only source that is none of this workspace's, as a `lib/` of Ruby."""
    reasons = {why for path, why in workspace.left_out.items() if workspace.selects(path)}
    is_read = any(workspace.selects(file.path) for file in workspace.files)
    return workspace.selection != "." and "no module" in reasons and not is_read


def _has_stored_design(folder: Path) -> bool:
    stored = (f"{Config().output}/index.md", PINS_FILE, BASELINE_FILE)
    return any(os.path.isfile(folder / path) for path in stored)


def find_config(path: Path) -> tuple[Path, Config]:
    """The root and config of the workspace of `path`, which may take no walk."""
    target = _existing(path)
    root = _locate(target, WalkOptions())[0]
    if root and root != target and not config_file(root):
        root = open_workspace(target).root
    return (target.parent, Config()) if root is None else (root, load_config(root))


def _existing(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path, strict=True))
    except OSError as error:
        raise SystemModelError(f"{path}: {error.strerror}. Check the path.") from error


def _locate(target: Path, options: WalkOptions) -> tuple[Path | None, bool]:
    """The root, or None for a file by itself; and whether a workspace above left it out."""
    folders = [target, *target.parents] if target.is_dir() else list(target.parents)
    alone = False
    while (root := _root_among(folders) or (target if target.is_dir() else None)) is not None:
        if root == target:
            break
        selection = target.relative_to(root).as_posix()
        found = FileWalk(root, load_config(root), options, alone=alone, toward=selection).found
        skipped = next((place for place in found.left_out if is_within(selection, place)), None)
        if skipped is None:
            break
        folders = [folder for folder in folders if folder.is_relative_to(root / skipped)]
        alone = True
    return root, alone


def _root_among(folders: Sequence[Path]) -> Path | None:
    """`folders` run from the nearest outwards."""
    if configured := next((folder for folder in folders if config_file(folder)), None):
        return configured
    # A home folder may be a repository of settings, and either may hold a stray project file.
    shared = {os.path.realpath(f) for f in (os.path.expanduser("~"), os.getenv("TMPDIR", "/tmp"))}
    folders = [folders[0], *takewhile(lambda folder: str(folder) not in shared, folders[1:])]
    tops = [folder for folder in folders if os.path.exists(folder / ".git")]
    if tops and not _holds_plugins(tops[-1].parent):  # Plugins are often clones, side by side.
        return tops[-1]
    holder = next(filter(_holds_plugins, folders), None)
    roots = [folder for folder in folders if not is_package(folder.parent) and is_project(folder)]
    if holder:
        roots.append(holder.parent if holder.parent in folders else holder)
    roots += filter(_has_stored_design, folders[1:])
    if roots or tops:
        return min([*roots, *tops], key=lambda folder: len(folder.parts))
    nearest = next((i for i, folder in enumerate(folders[:2]) if is_package(folder)), None)
    return None if nearest is None else list(takewhile(is_package, folders[nearest:]))[-1]


def _holds_plugins(folder: Path) -> bool:
    """Not where it is part of some code: a package, or a folder within a package or `lib/`."""
    if folder.name not in PLUGIN_FOLDERS or is_package(folder):
        return False
    for above in folder.parents:
        if is_project(above):
            return folder.relative_to(above).parts[0] not in SOURCE_FOLDERS
        if is_package(above):
            return False
    return True


def _single_file(file: Path) -> Workspace:
    """Its neighbours are searched for its bases, but get no cards."""
    packages = list(takewhile(is_package, file.parents))
    import_root = packages[-1].parent if packages else file.parent
    name = file.stem.encode(errors="replace").decode()
    files = tuple(
        SourceFile(file.name, name, language.name, file.relative_to(import_root).as_posix())
        for language in LANGUAGES.values()
        if file.suffix in language.suffixes and file.is_file() and name == file.stem
    )
    return Workspace(
        root=file.parent,
        root_unit=Unit(name, "."),
        config=Config(),
        config_file=None,
        selection=".",
        units=(Unit(name, "."),),
        files=files,
        left_out={},
        search_paths=(import_root,),
    )


def search_paths_of(root: Path, config: Config) -> tuple[Path, ...]:
    for entry in config.search_paths:
        if not os.path.isdir(root / entry):
            raise SystemModelError(
                f"{config_file(root)}: `search-paths` has {entry!r}, which is no folder."
                " Install the packages there, or remove the entry."
            )
    return tuple(root / entry for entry in config.search_paths)
