"""Distributions as the users of a workspace, in the form in which `diff` joins them to it."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from extractor.model.errors import SystemModelError
from extractor.project.distributions.distribution import Distribution
from extractor.project.distributions.reach import Modules, reach
from extractor.project.distributions.resolving import World
from extractor.project.layout import Workspace


def published_users(
    found: Iterable[Distribution], own: World, host: Workspace, scratch: Path
) -> Workspace:
    """Those that lead to the host's `own`, which takes the place of any copy of it among them.

    What lies in `scratch` was fetched, and keeps the paths of its wheel.
    """
    taken = {file.import_path for each in own.values() for file in each.files}
    others = {
        each.name: each
        for each in found
        if each.name not in own and not (each.files and taken >= {f.path for f in each.files})
    }
    modules = Modules([*own.values(), *others.values()])
    reached = reach(modules, modules, own, ())
    for name in others:
        if others[name].problem:
            raise SystemModelError(f"--users: {name} was not read: {others[name].problem}")
    paths = {path for path in reached.now if modules.owner(path) in others}
    joined = modules.as_workspace(paths, host)
    shown = {
        path: path
        if place.is_relative_to(scratch)
        else Path(os.path.relpath(place, host.root)).as_posix()
        for path, place in joined.stand_ins.items()
    }
    return replace(
        joined,
        files=tuple(structs.replace(file, path=shown[file.path]) for file in joined.files),
        stand_ins={shown[path]: place for path, place in joined.stand_ins.items()},
    )
