"""What people write in a `design/` folder: notes and templates. Paths are workspace-relative."""

import os
import posixpath
from collections.abc import Callable
from pathlib import Path

from extractor.model.errors import SystemModelError
from extractor.model.pages import marked
from extractor.project.validation import read_text


def read_notes(root: Path, unit_path: str) -> dict[str, str]:
    """The hand-written `design/*.md`, by path."""
    found = _read(root, f"{unit_path}/design", lambda name: name.lower().endswith(".md"))
    return {path: text for path, text in found.items() if not marked(text)}


def read_templates(root: Path, unit_path: str) -> dict[str, str]:
    """The workspace's templates and then the unit's own, by path."""

    def is_template(name: str) -> bool:
        return not name.endswith("~") and not name.upper().startswith("README")

    return {
        path: text
        for owner in dict.fromkeys((".", unit_path))
        for path, text in _read(root, f"{owner}/design/templates", is_template).items()
    }


def _read(root: Path, folder: str, wanted: Callable[[str], bool]) -> dict[str, str]:
    folder = posixpath.normpath(folder)
    try:
        names = sorted(os.listdir(root / folder))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise SystemModelError(f"{folder}: {error.strerror}. Make it readable.") from error
    texts = {}
    for path in (f"{folder}/{name}" for name in names if name[0] != "." and wanted(name)):
        if not Path(os.path.realpath(root / path)).is_relative_to(root):
            raise SystemModelError(
                f"{path}: a link leads out of the workspace, and is not followed."
                " Put the file itself there."
            )
        if not (root / path).is_dir():
            texts[path] = read_text(root / path)
    return texts
