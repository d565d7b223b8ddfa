"""The words in a repository that the model lacks: those of tests, templates and settings."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from extractor.project.git.checkout import not_ignored
from extractor.project.layout import Workspace

MAX_BYTES = 2**20

_WORD = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")
# The known half of a name that is put together, as in f"{kind}Probe" or "visit" + kind.
_ENDING = re.compile(rb"""(?:\}|%s|\+ ?["'])([A-Z_]\w{2,})["']""")
_BEGINNING = re.compile(rb"""["']([A-Za-z_]\w{2,})(?:\{|%s|["'] ?\+)""")
_ASSIGNED = re.compile(rb"\.(?<!\bself\.)(\w+) *=(?!=)")
_STILL_SEARCHED = ("tests", "excluded", "hidden", "no module")
# Prose may well mention what nothing uses, and our own files mention everything.
_PROSE = (".md", ".rst")
_SKIPPED_FOLDERS = (".git", ".hg", ".svn", "__pycache__", ".system-model", "design")
_OUR_MARK = b"system-model explorer"


def words_outside(workspace: Workspace, modelled: Collection[str]) -> set[str]:
    """A half of a name comes with a star for its other half: `*Probe`, `visit*`."""
    words: set[bytes] = set()
    for path, data in _texts(workspace):
        if path not in modelled:
            words.update(_WORD.findall(data))
        words.update(b"*" + ending for ending in _ENDING.findall(data))
        words.update(beginning + b"*" for beginning in _BEGINNING.findall(data))
    return {word.decode(errors="replace") for word in words}


def attributes_set_outside(workspace: Workspace) -> set[str]:
    """Those that unread code, such as a test, gives to an object other than `self`."""
    modelled = {file.path for file in workspace.files}
    suffixes = tuple({os.path.splitext(path)[1] for path in modelled})
    return {
        name.decode()
        for path, data in _texts(workspace, suffixes)
        if path not in modelled
        for name in _ASSIGNED.findall(data)
    }


def _texts(workspace: Workspace, suffixes: tuple[str, ...] = ("",)) -> Iterator[tuple[str, bytes]]:
    skipped = {path for path, why in workspace.left_out.items() if why not in _STILL_SEARCHED}
    paths = []
    for folder, folders, files in os.walk(workspace.root):
        start = Path(folder).relative_to(workspace.root)
        folders[:] = [
            f
            for f in folders
            if f not in _SKIPPED_FOLDERS
            and (start / f).as_posix() not in skipped
            and not f.endswith("_cache")
        ]
        names = (name for name in files if name.endswith(suffixes) and not name.endswith(_PROSE))
        paths += [path for name in names if (path := (start / name).as_posix()) not in skipped]
    for path in not_ignored(workspace.root, paths):
        file = workspace.root / path
        with suppress(OSError):
            data = file.read_bytes() if file.is_file() and file.stat().st_size <= MAX_BYTES else b""
            if b"\0" not in data and _OUR_MARK not in data[:200]:
                yield path, data
