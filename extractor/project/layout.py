"""A workspace, as found on disk."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from extractor.languages.base import Skimming, SourceFile
from extractor.languages.projects import Memo, no_memo
from extractor.model.config import Config
from extractor.model.pins import Pins
from extractor.model.tree import Gap, Unit

MAX_FILE_BYTES = 16 * 2**20
ANOTHER_REPOSITORY = "another repository"
SPARSE = "sparse checkout"


def joined(folder: str, path: str) -> str:
    return path if folder == "." else f"{folder}/{path}"


def below(folder: str, path: str) -> str:
    return path if folder == "." else path[len(folder) + 1 :]


def folders_above(path: str) -> tuple[str, ...]:
    """The outermost first, which is "."."""
    return _way_to(path.rpartition("/")[0])


@lru_cache(maxsize=4096)
def _way_to(folder: str) -> tuple[str, ...]:
    return (*folders_above(folder), folder) if folder else (".",)


def is_within(path: str, folder: str) -> bool:
    """Whether one workspace-relative path is at or below another."""
    return folder in (".", path) or path.startswith(f"{folder}/")


@dataclass(frozen=True, slots=True)
class WalkOptions:
    memo: Memo = no_memo
    submodules: bool = False
    """Whether to read them. A fresh clone lacks them, so nothing that is committed may."""


@dataclass(frozen=True, slots=True)
class Workspace:
    """All that is resolved together, and the part of it that PATH selects."""

    root: Path
    root_unit: Unit
    """What the root's own project declares. It is among `units` only if it has source."""
    config: Config
    config_file: Path | None
    selection: str
    """PATH, relative to the root: "." for all of it."""
    units: tuple[Unit, ...]
    files: tuple[SourceFile, ...]
    left_out: Mapping[str, str]
    """The reason for each file or folder that was skipped."""
    search_paths: tuple[Path, ...]
    pins: Pins = field(default_factory=Pins)
    gaps: tuple[Gap, ...] = ()
    """What its project files declare that could not be read."""
    unread_projects: tuple[Gap, ...] = ()
    """The project files that could not be read at all."""
    services: frozenset[str] = frozenset()
    """The folders below the root that hold a program with no project file."""
    inner_configs: tuple[str, ...] = ()
    """The folders below the root that have a config file of their own."""
    output_folders: tuple[str, ...] = ()
    """The folders of this repository whose path ends as `output` does."""
    walk_options: WalkOptions = field(default_factory=WalkOptions)
    stand_ins: Mapping[str, Path] = field(default_factory=dict)
    """Where to read each file whose content is not at its path below the root."""
    searched: Mapping[str, Path] = field(default_factory=dict)
    """Other people's files, by their paths below an import root. They are as on a search path."""
    skimming: Skimming = field(default_factory=Skimming)
    copy_of: Path | None = None
    """The user's own folder, if the root is a temporary copy of what git holds for it."""

    @property
    def home(self) -> Path:
        """Where files are written, and where git is asked."""
        return self.copy_of or self.root

    @property
    def config_place(self) -> Path:
        """Where its config is, or would be."""
        return self.home / (self.config_file.name if self.config_file else "system-model.toml")

    @property
    def name(self) -> str:
        """The project's name, which does not depend on where it is checked out."""
        return self.root_unit.name

    def place_of(self, path: str) -> Path:
        return self.stand_ins.get(path) or self.root / path

    def selects(self, path: str) -> bool:
        return is_within(path, self.selection)

    def selected_units(self) -> list[Unit]:
        """Those that have a file at or below PATH."""
        names = {file.unit for file in self.files if self.selects(file.path)}
        return [unit for unit in self.units if unit.name in names]

    def exclusion_advice(self, paths: list[str]) -> str:
        """The config line that would leave these files out, and where it goes."""
        literal = [re.sub(r"([][*?\\!#])", r"\\\1", path) for path in paths]
        line = f"exclude = {json.dumps([*self.config.exclude, *literal], ensure_ascii=False)}"
        file = self.config_place
        table = "[tool.system-model] in " if file.name == "pyproject.toml" else ""
        return f"To go on without it, put this line in {table}{file}:\n  {line}"
