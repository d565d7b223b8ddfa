"""An environment, from its files alone: where modules lie, and which library installed each."""

import csv
from importlib import metadata
from pathlib import Path

from extractor.languages.environments import added_by_pth_file, site_folders
from extractor.languages.python.packaging.metadata import normalised
from extractor.model.errors import SystemModelError
from extractor.model.pins import Distribution

_SOURCE_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


class Environment:
    def __init__(self, folder: Path) -> None:
        """`folder` is a virtual environment or a site-packages."""
        if not folder.is_dir():
            raise SystemModelError(
                f"{folder}: no such folder. Give a virtual environment or a site-packages."
            )
        sites = site_folders(folder) or [folder]
        links = [file for site in sites for file in sorted(site.glob("*.pth"))]
        self.folders = [*sites, *(added for file in links for added in added_by_pth_file(file))]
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
