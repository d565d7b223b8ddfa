"""The words in a repository's files that are not in the model: tests, templates and settings."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from extractor.project.layout import Workspace

MAX_BYTES = 2**20

_WORD = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")
_STILL_SEARCHED = ("tests", "excluded", "hidden", "no module")
# Prose may well mention what nothing uses, and our own files mention everything.
_PROSE = (".md", ".rst")
_SKIPPED_FOLDERS = (".git", ".hg", ".svn", "__pycache__", ".system-model", "design")
_OUR_MARK = b"system-model explorer"


def words_outside(workspace: Workspace, modelled: Collection[str]) -> set[str]:
    skipped = {path for path, why in workspace.left_out.items() if why not in _STILL_SEARCHED}
    words: set[bytes] = set()
    for folder, folders, files in os.walk(workspace.root):
        start = Path(folder).relative_to(workspace.root)
        folders[:] = [
            f
            for f in folders
            if f not in _SKIPPED_FOLDERS
            and (start / f).as_posix() not in skipped
            and not f.endswith("_cache")
        ]
        for name in files:
            path, file = (start / name).as_posix(), Path(folder, name)
            if path in modelled or path in skipped or name.endswith(_PROSE):
                continue
            with suppress(OSError):
                data = (
                    file.read_bytes()
                    if file.is_file() and file.stat().st_size <= MAX_BYTES
                    else b""
                )
                if b"\0" not in data and _OUR_MARK not in data[:200]:
                    words.update(_WORD.findall(data))
    return {word.decode(errors="replace") for word in words}
