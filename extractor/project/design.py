"""What people write: the README, and notes and templates in `design/`.

Paths are workspace-relative.
"""

import os
import posixpath
import re
from collections.abc import Callable
from pathlib import Path

from extractor.model.errors import SystemModelError
from extractor.model.pages import marked
from extractor.project.validation import read_text

_READMES = ("README.md", "README.rst", "README.txt", "README")
_NO_PROSE = re.compile(
    r"<!--.*?-->|^```.*?^```|^#[^\n]*|^[^\n]+\n[-=~]{3,}$", re.DOTALL | re.MULTILINE
)
_LINK = re.compile(r"(?<!!)\[([^\[\]\n]+)\]\([^()\s]*\)|`([^`<]+) <[^`>]+>`__?")
_FIRST_SENTENCE = re.compile(r"[*`]*[^\W\d_].*?([.!?](?= [A-Z])|$)")
_FEWEST_WORDS = 4


def read_readme_summary(root: Path) -> str:
    """The first sentence of the README that is a statement, and no badge, title or notice."""
    for path in (root / name for name in _READMES):
        if path.is_file() and path.resolve().is_relative_to(root):
            for block in re.split(r"\n\s*\n", _NO_PROSE.sub("", read_text(path)[:20_000])):
                text = _LINK.sub(lambda link: link[1] or link[2], " ".join(block.split()))
                found = None if block.lstrip("\n")[:1].isspace() else _FIRST_SENTENCE.match(text)
                if found and found[0][-1] not in "?:" and len(found[0].split()) >= _FEWEST_WORDS:
                    return found[0]
    return ""


def read_notes(root: Path, unit_path: str) -> dict[str, str]:
    """The hand-written `design/*.md`, by path."""
    found = _read(root, f"{unit_path}/design", lambda name: name.lower().endswith(".md"))
    return {path: text for path, text in found.items() if not marked(text)}


def read_templates(root: Path, unit_path: str) -> dict[str, str]:
    """Those in one unit's folder, by path."""

    def is_template(name: str) -> bool:
        return not name.endswith("~") and not name.upper().startswith("README")

    return _read(root, f"{unit_path}/design/templates", is_template)


def _read(root: Path, folder: str, wanted: Callable[[str], bool]) -> dict[str, str]:
    folder = posixpath.normpath(folder)
    try:
        names = sorted(os.listdir(f"{root}/{folder}"))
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
