"""Load the shipped patterns, and each `design/patterns.yaml`."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from extractor.model.errors import SystemModelError
from extractor.model.patterns import Pattern, PatternsByUnit
from extractor.project.layout import Workspace
from extractor.project.validation import read_text, validated

KNOWN_PATTERNS = Path(__file__).parent.parent / "known_patterns.yaml"
USER_PATTERNS = "design/patterns.yaml"
MAX_CHARACTERS = 256 * 1024


class _PatternsFile(msgspec.Struct):
    patterns: tuple[Any, ...] | None = None


def load_patterns(workspace: Workspace) -> PatternsByUnit:
    """Shipped patterns, then the workspace's, then the unit's. A later one replaces its id."""
    known = _decoded(workspace.walk_options.memo(_as_json, KNOWN_PATTERNS.read_bytes()))
    everywhere = known | _patterns_in(str(workspace.root))
    shared = tuple(everywhere.values())
    own = {unit.name: _patterns_in(f"{workspace.root}/{unit.path}") for unit in workspace.units}
    return {
        unit: tuple((everywhere | patterns).values()) if patterns else shared
        for unit, patterns in own.items()
    }


@cache
def _as_json(shipped: bytes) -> bytes:
    """These skip the careful loader. A test puts them through it."""
    import yaml

    quickest = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return msgspec.json.encode(yaml.load(shipped, quickest)["patterns"])


@cache
def _decoded(patterns: bytes) -> dict[str, Pattern]:
    return {pattern.id: pattern for pattern in msgspec.json.decode(patterns, type=list[Pattern])}


def _patterns_in(folder: str) -> dict[str, Pattern]:
    path = f"{folder}/{USER_PATTERNS}"
    if os.path.lexists(path):
        return read_patterns(Path(path))
    if os.path.lexists(misnamed := path.removesuffix(".yaml") + ".yml"):
        raise SystemModelError(
            f"{Path(misnamed)}: patterns are read from {Path(path).name}. Rename it."
        )
    return {}


def read_patterns(path: Path) -> dict[str, Pattern]:
    """The patterns of one file, by id."""
    patterns: dict[str, Pattern] = {}
    try:
        for number, entry in enumerate(_entries(path), start=1):
            label = f"`{entry['id']}`" if isinstance(entry, dict) and "id" in entry else number
            place = f"{path}: pattern {label}"
            pattern = validated(entry, Pattern, place)
            if patterns.setdefault(pattern.id, pattern) is not pattern:
                raise SystemModelError(f"{place}: this id is used twice. Rename one.")
    except RecursionError:
        raise SystemModelError(f"{path}: nested too deeply. Flatten it.") from None
    return patterns


def _entries(path: Path) -> tuple[Any, ...]:
    from extractor.project.careful_yaml import parse_yaml  # Most runs need no YAML parser.

    text = read_text(path)
    if len(text) > MAX_CHARACTERS:
        raise SystemModelError(f"{path}: over the limit of 256 KiB. Split it among the units.")
    document = parse_yaml(text, path)
    if not isinstance(document, dict | None):
        raise SystemModelError(f"{path}: no `patterns:` key. Put the list of patterns below one.")
    return validated(document or {}, _PatternsFile, str(path)).patterns or ()
