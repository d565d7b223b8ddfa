"""An environment, from its files alone: where modules lie, and which library installed each."""

import csv
import os
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from extractor.languages.python.packaging.metadata import normalised
from extractor.model.errors import SystemModelError
from extractor.model.pins import Distribution

_ACTIVE = ("VIRTUAL_ENV", "CONDA_PREFIX")
_OWN = (".venv", "venv", "env")
_SITES = ("lib/*/site-packages", "lib64/*/site-packages", "Lib/site-packages")
_SOURCE_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


def default_folder(nearby: list[Path]) -> Path:
    """The active environment, else the first that one of these folders holds."""
    active = [Path(folder) for name in _ACTIVE if (folder := os.environ.get(name))]
    own = [folder / name for folder in nearby for name in _OWN]
    if found := next((each for each in (*active, *own) if _site_folders(each)), None):
        return found
    raise SystemModelError(
        f"{nearby[-1]}: no environment is active, and there is no .venv. Install the project's"
        " requirements in one, and give it with `--from FOLDER`."
    )


def _site_folders(folder: Path) -> list[Path]:
    return sorted({site.resolve() for pattern in _SITES for site in folder.glob(pattern)})


class Environment:
    def __init__(self, folder: Path) -> None:
        """`folder` is a virtual environment or a site-packages."""
        if not folder.is_dir():
            raise SystemModelError(
                f"{folder}: no such folder. Give a virtual environment or a site-packages."
            )
        sites = _site_folders(folder) or [folder]
        self.folders = [*sites, *(added for site in sites for added in _added_by_pth_files(site))]
        self._owners: dict[str, Distribution] = {}
        installed = metadata.distributions(path=list(map(str, sites)))
        for found, paths in sorted(filter(None, map(_contents, installed)), key=repr):
            self._owners |= dict.fromkeys(paths, found)

    def source_of(self, module: str) -> str | None:
        """The path of a module's file, below one of the folders."""
        paths = (module.replace(".", "/") + ending for ending in _SOURCE_ENDINGS)
        return next((p for p in paths if any((f / p).is_file() for f in self.folders)), None)

    def modules_on_the_way(self, dotted: str) -> list[str]:
        """Those starts of a dotted name that have a file, the shortest first."""
        parts = dotted.split(".")
        starts = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
        return [start for start in starts if self.source_of(start)]

    def provider(self, dotted: str) -> Distribution | None:
        """The library of a dotted name, with the outermost of its packages that leads there."""
        modules = self.modules_on_the_way(dotted) or [dotted.partition(".")[0]]
        owners = [self._owners.get(self.source_of(each) or each) for each in modules]
        if owner := owners[-1] or self._owners.get(dotted.partition(".")[0]):
            return Distribution(owner.name, owner.version, (modules[owners.index(owners[-1])],))
        return None


def _contents(installed: metadata.Distribution) -> tuple[Distribution, list[str]] | None:
    """Its files, and the names of its top-level modules that have no source."""
    try:
        name, version = installed.metadata["Name"], installed.version
        paths = [row[0] for row in csv.reader((installed.read_text("RECORD") or "").split()) if row]
        tops = (installed.read_text("top_level.txt") or "").split() if not paths else []
    except (OSError, ValueError, KeyError, TypeError, csv.Error):
        return None
    compiled = [p.partition(".")[0] for p in paths if "/" not in p and p.endswith((".so", ".pyd"))]
    return (
        (Distribution(normalised(name), version or ""), paths + tops + compiled) if name else None
    )


def _added_by_pth_files(site: Path) -> Iterator[Path]:
    """As of an editable install. A line that imports something is code, and is passed over."""
    for file in sorted(filter(Path.is_file, site.glob("*.pth"))):
        for line in file.read_text("utf-8-sig", errors="replace").splitlines():
            if line and not line.startswith(("#", "import ")) and os.path.isdir(site / line):
                yield site / line
