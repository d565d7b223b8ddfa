"""The pins file: JSON with one fact a line, sorted, so that an upgrade reads well in a diff."""

import json
import os
from pathlib import Path
from typing import Any

import msgspec

from extractor.model.errors import SystemModelError
from extractor.model.pins import PINS_FILE, PINS_FORMAT, Pins
from extractor.project.validation import read_text
from extractor.project.writing import write_inside

_REMEDY = "Restore it from git, or delete it and run `system-model pin`."
_SPREAD_DEPTH = 4  # The file, its classes, one class, its methods.


class _Header(msgspec.Struct):
    format: int


def read_pins(root: Path) -> Pins:
    """No file is no pins."""
    path = root / PINS_FILE
    if not os.path.lexists(path):
        return Pins()
    text = read_text(path)
    try:
        if (found := msgspec.json.decode(text, type=_Header).format) > PINS_FORMAT:
            raise SystemModelError(
                f"{path}: written in format {found}, and this release knows only {PINS_FORMAT}."
                " Upgrade system-model."
            )
        return msgspec.json.decode(text, type=Pins)
    except (msgspec.DecodeError, RecursionError) as error:
        raise SystemModelError(f"{path}: not a file of pins: {error}. {_REMEDY}") from error


def save_pins(root: Path, pins: Pins) -> None:
    document = {"format": pins.format, **_without_defaults(pins)}
    write_inside(root, PINS_FILE, (_laid_out(document, 0) + "\n").encode())


def _without_defaults(value: Any) -> Any:
    match value:
        case msgspec.Struct():
            return {
                field.name: _without_defaults(held)
                for field in msgspec.structs.fields(value)
                if (held := getattr(value, field.name)) != field.default and held != {}
            }
        case dict():
            return {key: _without_defaults(value[key]) for key in sorted(value)}
        case tuple():
            return list(map(_without_defaults, value))
    return value


def _laid_out(value: Any, depth: int) -> str:
    """Each method and each distribution stays on one line."""
    if isinstance(value, dict) and depth < _SPREAD_DEPTH:
        rows = [f"{json.dumps(key)}: {_laid_out(item, depth + 1)}" for key, item in value.items()]
        brackets = "{}"
    elif isinstance(value, list) and isinstance(value[0], dict):
        rows, brackets = [json.dumps(item) for item in value], "[]"
    else:
        return json.dumps(value)
    margin = "\n" + " " * depth
    return brackets[0] + ",".join(f"{margin} {row}" for row in rows) + margin + brackets[1]
