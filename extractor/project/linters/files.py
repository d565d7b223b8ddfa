"""The files in which other linters keep their config."""

import configparser
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from extractor.model.errors import SystemModelError
from extractor.project.validation import read_text


@contextmanager
def reading(file: Path) -> Iterator[None]:
    """Their schemas are not ours to check, so any misshapen value gets one plain error."""
    try:
        yield
    except (configparser.Error, ValueError, TypeError, KeyError, AttributeError) as error:
        cause = f"`{error.args[0]}` is missing" if isinstance(error, KeyError) else error
        raise SystemModelError(
            f"{file}: cannot be converted: {cause}. Mend it, or move it away and run `init` again."
        ) from error


def tool_table(root: Path, tool: str) -> dict[str, Any] | None:
    file = root / "pyproject.toml"
    if not (file.is_file() and tool in read_text(file)):
        return None
    with reading(file):
        table: dict[str, Any] | None = tomllib.loads(read_text(file)).get("tool", {}).get(tool)
    return table
