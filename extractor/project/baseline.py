"""The baseline file: one JSON object a line, sorted, so that merges seldom conflict."""

import json
import os
from collections.abc import Collection
from pathlib import Path

import msgspec

from extractor.model.errors import SystemModelError
from extractor.model.policy import BASELINE_FILE, BreachKey
from extractor.project.validation import read_text, validated
from extractor.project.writing import write_inside


def read_baseline(root: Path) -> dict[BreachKey, int]:
    """Each entry with its line. No file is an empty baseline."""
    path = root / BASELINE_FILE
    if not os.path.lexists(path):
        return {}
    entries: dict[BreachKey, int] = {}
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if line.strip():
            entries.setdefault(_entry(line, f"{path}:{number}"), number)
    return entries


def _entry(line: str, place: str) -> BreachKey:
    try:
        raw = json.loads(line)
    except (ValueError, RecursionError) as error:
        remedy = "Mend or delete the line."
        raise SystemModelError(f"{place}: not one JSON object. {remedy}") from error
    try:
        return msgspec.convert(raw, BreachKey)
    except msgspec.ValidationError:
        return validated(raw, BreachKey, place)  # Slower, but it says what to change.


def save_baseline(root: Path, entries: Collection[BreachKey]) -> None:
    """Replace the file in one step. An empty baseline is no file."""
    lines = (json.dumps(msgspec.to_builtins(entry)) + "\n" for entry in sorted(entries))
    write_inside(root, BASELINE_FILE, "".join(lines).encode() or None)
