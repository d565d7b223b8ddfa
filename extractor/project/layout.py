"""A workspace, as found on disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from extractor.languages.base import SourceFile
from extractor.languages.projects import Memo, no_memo
from extractor.model.config import Config
from extractor.model.pins import Pins
from extractor.model.tree import Gap, Unit

MAX_FILE_BYTES = 16 * 2**20
ANOTHER_REPOSITORY = "another repository"
SPARSE = "sparse checkout"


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
    inner_configs: tuple[str, ...] = ()
    """The folders below the root that have a config file of their own."""
    output_folders: tuple[str, ...] = ()
    """The folders of this repository whose path ends as `output` does."""
    tracked: frozenset[str] = field(default=frozenset(), compare=False)
    """The files in git's index."""
    walk_options: WalkOptions = field(default_factory=WalkOptions)
    stand_ins: Mapping[str, Path] = field(default_factory=dict)
    """Where to read each file whose content is not at its path below the root."""

    @property
    def name(self) -> str:
        """The project's name, which does not depend on where it is checked out."""
        return self.root_unit.name

    def selects(self, path: str) -> bool:
        return is_within(path, self.selection)

    def selected_units(self) -> list[Unit]:
        """Those that have a file at or below PATH."""
        names = {file.unit for file in self.files if self.selects(file.path)}
        return [unit for unit in self.units if unit.name in names]

    def exclusion_advice(self, paths: list[str]) -> str:
        """The config line that would leave these files out, and where it goes."""
        import json
        import re

        literal = [re.sub(r"([][*?\\!#])", r"\\\1", path) for path in paths]
        line = f"exclude = {json.dumps([*self.config.exclude, *literal], ensure_ascii=False)}"
        file = self.config_file or self.root / "system-model.toml"
        table = "[tool.system-model] in " if file.name == "pyproject.toml" else ""
        return f"To go on without it, put this line in {table}{file}:\n  {line}"
