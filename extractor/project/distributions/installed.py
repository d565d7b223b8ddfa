"""The distributions of a site-packages, from their metadata."""

import csv
import json
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from msgspec import structs
from packaging.utils import canonicalize_name

from extractor.languages.base import SourceFile
from extractor.languages.environments import added_by_pth_file
from extractor.model.errors import SystemModelError
from extractor.model.tree import EntryPoint, Unit
from extractor.project.discovery import open_workspace
from extractor.project.distributions.distribution import (
    LANGUAGE,
    Distribution,
    of_workspace,
    parsed_requirements,
)
from extractor.project.projects import is_project, names_in

COMPILED = (".so", ".pyd", ".pyc")
_METADATA = (".dist-info", ".egg-info")
_FIELDS = ("Name", "Version", "Requires-Python")
_NO_PACKAGES = ("__pycache__", "bin")


def has_metadata(folder: Path) -> bool:
    return any(name.endswith(_METADATA) for name in names_in(folder))


def is_own_project(folder: Path) -> bool:
    """Whether it has a project file, other than one that a careless wheel installed there."""
    names = {*names_in(folder)}
    if not is_project(folder, names):
        return False
    for info in [name for name in names if name.endswith(".dist-info")]:
        with suppress(OSError, ValueError, csv.Error):
            names.difference_update(_listed_by(metadata.PathDistribution(folder / info)))
    return is_project(folder, names)


def installed_in(site: Path) -> list[Distribution]:
    """A package or module that no metadata claims is a distribution of its own name."""
    names = sorted(names_in(site))
    found = [_described_by(site / name) for name in names if name.endswith(_METADATA)]
    for link in (name for name in names if name.endswith(".egg-link")):
        found += _checkout(next(added_by_pth_file(site / link), site / link))
    claimed = {top for each in found for top in each.top_names}
    for top in sorted({name.partition(".")[0] for name in names if not name.endswith(_METADATA)}):
        if top not in claimed and top not in _NO_PACKAGES and not top.startswith("__editable__"):
            stray = with_files(Unit(canonicalize_name(top), top), _below(site, [top]))
            found += [stray] * bool(stray.files)
    return found


def with_files(unit: Unit, places: dict[str, Path]) -> Distribution:
    """`places` has any files, by their paths below an import root.

    A package wins over a module of its name, and a module over its stub.
    """
    modules = {path: p for path, p in places.items() if _is_importable(path)}
    for path in [path for path in modules if f"{path.partition('.')[0]}/__init__.py" in modules]:
        del modules[path]
    sources = {
        SourceFile(path, unit.name, LANGUAGE, path, True): place
        for path, place in sorted(modules.items())
        if path.endswith(".py") or (path.endswith(".pyi") and path[:-1] not in modules)
    }
    stems = {path.partition(".")[0] for path in modules if _is_compiled_module(path, places)}
    stems -= {file.path.partition(".")[0] for file in sources}
    compiled = sorted(stem.removesuffix("/__init__").replace("/", ".") for stem in stems)
    return Distribution(unit, sources, compiled=tuple(compiled))


def _is_compiled_module(path: str, others: Collection[str]) -> bool:
    """A `.so` with no tag, in a folder that is no package, is a library for something else."""
    folder, _, name = path.rpartition("/")
    is_plain_library = (
        name.partition(".")[2] == "so" and folder and f"{folder}/__init__.py" not in others
    )
    return name.endswith(COMPILED) and not is_plain_library


def _is_importable(path: str) -> bool:
    *folders, name = path.split("/")
    is_plain = name.count(".") == 1 or name.endswith(COMPILED)
    is_placed = all(each.isidentifier() and each != "__pycache__" for each in folders)
    return is_plain and is_placed and folders[:1] != ["bin"] and not name.startswith("__editable__")


def _is_code(path: str) -> bool:
    """Most files of some packages are data, such as translations."""
    return path.endswith((".py", ".pyi", ".pth", *COMPILED)) and "__pycache__/" not in path


def _described_by(info: Path) -> Distribution:
    site, found = info.parent, metadata.PathDistribution(info)
    name = canonicalize_name(info.stem.partition("-")[0])
    try:
        fields = found.metadata
        written, version, python = ((fields.get_all(key) or [""])[0] for key in _FIELDS)
        name = canonicalize_name(written or name)
        path = f"{info.name}/entry_points.txt"
        points = sorted((each.group, each.name, each.value) for each in found.entry_points)
        unit = Unit(
            name,
            f"{name}.dist-info",
            entry_points=tuple(EntryPoint(*each, path) for each in points),
            distribution=name,
            version=version or None,
            requires_python=python,
        )
        listed = _listed_by(found)
        places = {path: site / path for path in listed if _is_code(path)}
        if not listed:
            tops = (found.read_text("top_level.txt") or name.replace("-", "_")).split()
            places = _below(site, tops)
        places |= _of_editable(found, name, [p for k, p in places.items() if k.endswith(".pth")])
        requirements = parsed_requirements(fields.get_all("Requires-Dist") or found.requires or ())
    except (OSError, ValueError, TypeError, csv.Error, SystemModelError) as error:
        problem = f"its metadata in {info.name} cannot be read ({error}); install it again"
        return Distribution(Unit(name, info.name, distribution=name), problem=problem)
    return replace(with_files(unit, places), requirements=requirements)


def _listed_by(found: metadata.Distribution) -> list[str]:
    """Its files within the site."""
    rows = csv.reader((found.read_text("RECORD") or "").splitlines())
    return [row[0] for row in rows if row and row[0][:1] not in "./"]


def _of_editable(found: metadata.Distribution, name: str, links: list[Path]) -> dict[str, Path]:
    """The project's own files say best what it installs. Some editables only add to the path."""
    origin = json.loads(found.read_text("direct_url.json") or "{}")
    if origin.get("dir_info", {}).get("editable"):
        from urllib.request import url2pathname  # It takes long to load.

        own = _checkout(Path(url2pathname(urlsplit(origin.get("url", "")).path)))
        for each in (each for each in own if each.name == name or len(own) == 1):
            return {file.import_path: place for file, place in each.files.items()}
    roots = [root for link in links for root in added_by_pth_file(link)]
    places = {k: p for root in roots for k, p in _below(root, names_in(root)).items()}
    if not places and origin.get("dir_info", {}).get("editable"):
        raise SystemModelError("the folder of this editable install has no source")
    return places


def _checkout(folder: Path) -> list[Distribution]:
    with suppress(SystemModelError):
        own = of_workspace(open_workspace(folder), as_installed=True)
        return [replace(each, unit=structs.replace(each.unit, path=each.name)) for each in own]
    return []


def _below(root: Path, tops: Iterable[str]) -> dict[str, Path]:
    """The files of these top-level modules and packages."""
    wanted = {top.partition(".")[0] for top in tops}
    names = (name for name in names_in(root) if name.partition(".")[0] in wanted)
    return {p.relative_to(root).as_posix(): p for name in names for p in _files_at(root / name)}


def _files_at(place: Path) -> Iterator[Path]:
    yield from [place] * place.is_file()
    for folder, folders, names in os.walk(place) if place.name.isidentifier() else ():
        folders[:] = filter(str.isidentifier, folders)
        yield from (Path(folder, name) for name in names)
