"""Distributions as further units of a workspace: its users for `diff`, its hosts for `check`."""

import os
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from extractor.model.errors import SystemModelError
from extractor.project.distributions.distribution import Distribution, of_workspace
from extractor.project.distributions.installed import installed_in
from extractor.project.distributions.modules import Modules
from extractor.project.distributions.reach import reach
from extractor.project.layout import Workspace


def own_distributions(workspace: Workspace, *, as_installed: bool) -> dict[str, Distribution]:
    whole = replace(workspace, selection=".")
    return {each.name: each for each in of_workspace(whole, as_installed=as_installed)}


def published_users(found: Iterable[Distribution], host: Workspace, scratch: Path) -> Workspace:
    """Those that lead to the host. What lies in `scratch` keeps the paths of its wheel."""
    own = own_distributions(host, as_installed=True)
    others = _without_copies(found, own.values())
    for each in others.values():
        if each.problem:
            raise SystemModelError(f"--users: {each.name} was not read: {each.problem}")
    modules = Modules([*own.values(), *others.values()], host.walk_options.memo)
    paths = {p for p in reach(modules, modules, own, ()).now if modules.owner(p) in others}
    return _seen_from(host, modules.as_workspace(paths, host), scratch)


def installed_hosts(plugin: Workspace) -> Workspace:
    """What it loads of the code on its search paths."""
    own = own_distributions(plugin, as_installed=False)
    found = (each for folder in plugin.search_paths for each in installed_in(folder))
    others = _without_copies(found, own.values())
    units = {unit.name for unit in plugin.units}
    others = {name: each for name, each in others.items() if name not in units}
    modules = Modules([*own.values(), *others.values()], plugin.walk_options.memo)
    named = {name for each in own.values() for f in each.files for name in modules.named_in(f.path)}
    paths = modules.paths_named(modules.loaded_by(named, others))
    hosts = modules.as_workspace({path for path in paths if modules.owner(path) in others}, plugin)
    return _seen_from(plugin, hosts, None)


def _without_copies(
    found: Iterable[Distribution], own: Collection[Distribution]
) -> dict[str, Distribution]:
    """The workspace takes the place of a release of itself. Of two namesakes, the first counts."""
    names = {each.name for each in own}
    modules = {file.import_path for each in own for file in each.files}
    kept: dict[str, Distribution] = {}
    for each in found:
        shared = sum(file.path in modules for file in each.files)
        if each.name not in names and 2 * shared <= len(each.files):
            kept.setdefault(each.name, each)
    return kept


def _seen_from(workspace: Workspace, others: Workspace, scratch: Path | None) -> Workspace:
    """With paths that start at the workspace's root."""
    shown = {
        path: Path(os.path.relpath(place, workspace.home)).as_posix()
        for path, place in others.stand_ins.items()
        if not (scratch and place.is_relative_to(scratch))
    }
    return replace(
        others,
        files=tuple(structs.replace(f, path=shown.get(f.path, f.path)) for f in others.files),
        stand_ins={shown.get(path, path): place for path, place in others.stand_ins.items()},
    )
