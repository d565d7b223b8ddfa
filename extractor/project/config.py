"""Read a folder's config."""

import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from extractor.languages import LANGUAGES
from extractor.model.config import Config
from extractor.model.errors import SystemModelError, did_you_mean
from extractor.project.validation import MAX_TEXT_BYTES, read_text, validated

OWN_FILE = "system-model.toml"
PROJECT_FILE = "pyproject.toml"
_TABLE = "system-model"


def config_file(folder: Path | str) -> Path | None:
    """The file that holds this folder's config, if it has any."""
    own, shared = f"{folder}/{OWN_FILE}", f"{folder}/{PROJECT_FILE}"
    if not os.path.lexists(own):
        return Path(shared) if _has_our_table(shared) else None
    if _has_our_table(shared):
        raise SystemModelError(
            f"{own}: {PROJECT_FILE} beside it has [tool.{_TABLE}] too. Keep the config in one."
        )
    return Path(own)


def has_config(folder: Path | str) -> bool:
    """A faulty one counts."""
    try:
        return config_file(folder) is not None
    except SystemModelError:
        return True


def _has_our_table(file: str) -> bool:
    # Someone else's broken pyproject.toml is not our concern unless it may hold our table.
    if not os.path.isfile(file):
        return False
    with suppress(OSError), open(file, "rb", buffering=0) as stream:
        start = stream.read(min(os.path.getsize(file), MAX_TEXT_BYTES))
        if not re.search(rb"system[-_]model", start.replace(b"\0", b"")):
            return False
    tools = _table(_toml(file), "tool")
    if "system_model" in tools:
        raise SystemModelError(f"{file}: rename [tool.system_model] to [tool.{_TABLE}].")
    return _TABLE in tools


def load_config(root: Path) -> Config:
    config = Config()
    if file := config_file(root):
        config = validated(_settings(file), Config, str(file))
        _check_values(config, file)
    for language in LANGUAGES.values():
        config = language.with_defaults(config, root)
    return config


def _settings(file: Path) -> object:
    """Our own file may have the table's header too, as when it was copied from a project file."""
    raw = _toml(file)
    if _TABLE not in _table(raw, "tool"):
        return raw
    if file.name == OWN_FILE and (stray := sorted(raw.keys() - {"tool"})):
        raise SystemModelError(
            f"{file}: `{stray[0]}` is outside [tool.{_TABLE}], where it would be ignored."
            f" Remove `tool.{_TABLE}` from every header of this file."
        )
    return raw["tool"][_TABLE]


def _toml(file: Path | str) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(file))
    except (ValueError, RecursionError) as error:
        raise SystemModelError(f"{file}: not valid TOML: {error}. Mend the file.") from error


def _table(parent: dict[str, Any], key: str) -> dict[str, Any]:
    table = parent.get(key)
    return table if isinstance(table, dict) else {}


def _check_values(config: Config, file: Path) -> None:
    if config.python is not None and not re.fullmatch(r"3\.\d{1,2}(\.\d{1,3})?", config.python):
        raise SystemModelError(f'{file}: `python` is "{config.python}". Write it like "3.12".')
    for name in config.languages or ():
        if name not in LANGUAGES:
            hint = did_you_mean(name, LANGUAGES) or f" Known: {', '.join(LANGUAGES)}."
            raise SystemModelError(f"{file}: unknown language `{name}`.{hint}")
    for key, patterns in {"include": config.include, "exclude": config.exclude}.items():
        for pattern in patterns:
            if re.search(r"\\\w", pattern):  # Before a mark, a backslash is an escape.
                raise SystemModelError(f"{file}: `{key}` has {pattern!r}. Write it with `/`.")
    inside = {"output": (config.output,), "units": config.units, "roots": config.roots}
    for key, paths in inside.items():
        for path in paths or ():
            if "\\" in path or "\0" in path:
                raise SystemModelError(f"{file}: `{key}` has {path!r}. Write it with `/`.")
            if PureWindowsPath(path).anchor or ".." in PurePosixPath(path).parts:
                raise SystemModelError(
                    f"{file}: `{key}` has {path!r}, which leads outside. Give a relative path."
                )
    if not PurePosixPath(config.output).parts:
        raise SystemModelError(f'{file}: `output` must name a folder, such as "design/generated".')
