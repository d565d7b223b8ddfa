"""Load the shipped patterns, and each `design/patterns.yaml`."""

import os
from collections.abc import Hashable
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import yaml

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
    everywhere = {**_known_patterns(), **_patterns_in(workspace.root)}
    return {
        unit.name: tuple({**everywhere, **_patterns_in(workspace.root / unit.path)}.values())
        for unit in workspace.units
    }


@cache
def _known_patterns() -> dict[str, Pattern]:
    """Every run reads these, so they skip the careful loader. A test puts them through it."""
    quickest = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    entries = yaml.load(KNOWN_PATTERNS.read_bytes(), quickest)["patterns"]
    return {pattern.id: pattern for pattern in msgspec.convert(entries, list[Pattern])}


def _patterns_in(folder: Path) -> dict[str, Pattern]:
    path = folder / USER_PATTERNS
    if os.path.lexists(path):
        return read_patterns(path)
    if os.path.lexists(misnamed := path.with_suffix(".yml")):
        raise SystemModelError(f"{misnamed}: patterns are read from {path.name}. Rename it.")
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
    text = read_text(path)
    if len(text) > MAX_CHARACTERS:
        raise SystemModelError(f"{path}: over the limit of 256 KiB. Split it among the units.")
    try:
        document = yaml.load(text, _CarefulLoader)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = ", ".join(filter(None, (error.context, error.problem)))
        hint = (
            "Quote text that starts with `*` or `!`." if "alias" in cause else "Correct the YAML."
        )
        raise SystemModelError(f"{path}{line}: {cause}. {hint}") from error
    except (yaml.YAMLError, ValueError) as error:  # A date such as 2024-13-01 gives the latter.
        raise SystemModelError(f"{path}: {str(error).splitlines()[0]}. Correct it.") from error
    if not isinstance(document, dict | None):
        raise SystemModelError(f"{path}: no `patterns:` key. Put the list of patterns below one.")
    return validated(document or {}, _PatternsFile, str(path)).patterns or ()


class _CarefulLoader(yaml.SafeLoader):
    """Plain data only. A repeated key would drop a signal, and aliases can grow without bound."""

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        if isinstance(event, yaml.AliasEvent) or event.tag:
            problem = "aliases and tags are not supported"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, _ in node.value:
            if key.value in seen:
                problem = f"the key `{key.value}` is repeated"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        return mapping
