"""Plugins that live in other repositories, joined to the workspace that they build on."""

import os
import posixpath
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from extractor.model.errors import SystemModelError
from extractor.project.discovery import open_workspace
from extractor.project.layout import Workspace


def open_users(folders: Iterable[Path], host: Workspace) -> list[Workspace]:
    """Each with only what its folder selects, and with paths that start at the host's root."""
    found: list[Workspace] = []
    copies = {unit.distribution for unit in host.units if unit.distribution}
    names, paths = {unit.name for unit in host.units}, {file.path for file in host.files}
    for folder in folders:
        other = open_workspace(folder, host.walk_options)
        if not any(other.selects(file.path) for file in other.files):
            raise SystemModelError(
                f"{folder}: no source file was found. Give --users the folder of a plugin, or one"
                " that holds several."
            )
        kept = {unit.name for unit in other.units if unit.distribution not in copies}
        other = replace(other, files=tuple(file for file in other.files if file.unit in kept))
        found.append(_seen_from(host.root, other, names, paths))
        names.update(unit.name for unit in found[-1].units)
        paths.update(file.path for file in found[-1].files)
    return found


def with_users(workspace: Workspace, users: Iterable[Workspace]) -> Workspace:
    for other in users:
        workspace = replace(
            workspace,
            units=(*workspace.units, *other.units),
            files=(*workspace.files, *other.files),
            stand_ins={**workspace.stand_ins, **other.stand_ins},
        )
    return workspace


def _seen_from(root: Path, other: Workspace, names: set[str], paths: set[str]) -> Workspace:
    """`names` and `paths` are those of the units and files that are there already."""
    prefix = Path(os.path.relpath(other.root, root)).as_posix()

    def moved(path: str) -> str:
        return posixpath.normpath(f"{prefix}/{path}")

    files = [f for f in other.files if other.selects(f.path) and moved(f.path) not in paths]
    used = {file.unit for file in files}
    renamed = {u.name: moved(u.path) if u.name in names else u.name for u in other.units}
    units = tuple(
        structs.replace(
            unit,
            name=renamed[unit.name],
            path=moved(unit.path),
            project_file=unit.project_file and moved(unit.project_file),
            entry_points=tuple(structs.replace(e, path=moved(e.path)) for e in unit.entry_points),
        )
        for unit in other.units
        if unit.name in used
    )
    return replace(
        other,
        units=units,
        files=tuple(structs.replace(f, path=moved(f.path), unit=renamed[f.unit]) for f in files),
        stand_ins={moved(file.path): other.root / file.path for file in files},
    )
