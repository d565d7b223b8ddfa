"""Copy the source of a commit out of git's object store.

A checkout would run hooks and filters, and `git archive` obeys `export-ignore`. Blobs are read as
they are stored, and written as plain files only, so nothing in a commit can lead out of the copy.
"""

import io
import os
import posixpath
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from extractor.model.errors import SystemModelError
from extractor.project.git.command import git
from extractor.project.git.refs import commit_of
from extractor.project.layout import MAX_FILE_BYTES

_FOLDER, _LINK, _SUBMODULE = "040000", "120000", "160000"
_MAX_LINK_STEPS = 8


class _Entry(NamedTuple):
    mode: str
    object_id: str


def export(folder: Path, commit: str, into: Path, wanted: Callable[[str], bool]) -> dict[str, str]:
    """Write what `commit` has at `folder` of its work tree, keeping files of `wanted` names.

    Returns the reason for each path that it has, but that could not be written.
    """
    entries = _entries(folder, commit)
    links = _contents(folder, {p: e.object_id for p, e in entries.items() if e.mode == _LINK})
    skipped: dict[str, str] = {}
    files: dict[str, str] = {}
    into.mkdir(parents=True, exist_ok=True)
    for path, entry in entries.items():
        if entry.mode == _FOLDER:
            with suppress(OSError):  # Each file in it will be reported.
                (into / path).mkdir(exist_ok=True)
        elif entry.mode == _SUBMODULE:
            if os.path.exists(folder / path / ".git") and commit_of(folder / path, entry.object_id):
                below = export(folder / path, entry.object_id, into / path, wanted)
                skipped |= {f"{path}/{inner}": reason for inner, reason in below.items()}
            else:
                skipped[path] = "submodule that is not fetched"
        elif (file := _follow(path, entries, links)) is None:
            skipped[path] = "link"
        elif wanted(posixpath.basename(path)):
            files[path] = file.object_id

    contents = _contents(folder, files)
    for path in files:
        try:
            if path in contents:
                with open(into / path, "xb") as copy:
                    copy.write(contents[path])
            else:
                skipped[path] = f"larger than {MAX_FILE_BYTES >> 20} MiB"
        except OSError as error:
            skipped[path] = f"could not be copied ({error.strerror})"
    return skipped


def not_checked_out(folder: Path) -> dict[str, str]:
    """The files that a sparse checkout keeps off the disk."""
    rows = os.fsdecode(git(folder, "ls-files", "-tz")).split("\0")
    paths = (row[2:] for row in rows if row.startswith("S "))
    return {path: "sparse checkout" for path in paths if not os.path.lexists(folder / path)}


def _entries(folder: Path, commit: str) -> dict[str, _Entry]:
    """By path below `folder`, each folder before its content."""
    entries = {}
    for row in os.fsdecode(git(folder, "ls-tree", "-rtz", commit)).split("\0")[:-1]:
        header, _, path = row.partition("\t")
        mode, _, object_id = header.split()
        if all(map(_is_plain_name, path.split("/"))):
            entries[path] = _Entry(mode, object_id)
    return entries


def _is_plain_name(name: str) -> bool:
    names_a_drive = os.name == "nt" and PureWindowsPath(name).drive
    return name.lower() not in ("", ".", "..", ".git") and "\\" not in name and not names_a_drive


def _follow(path: str, entries: Mapping[str, _Entry], links: Mapping[str, bytes]) -> _Entry | None:
    """The file that a path stands for, if it is in the listing."""
    for _ in range(_MAX_LINK_STEPS):
        if path not in links:
            break
        path = posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(links[path])))
    entry = entries.get(path)
    return entry if entry and entry.mode not in (_FOLDER, _LINK, _SUBMODULE) else None


def _contents(folder: Path, blobs: Mapping[str, str]) -> dict[str, bytes]:
    """The content by path, of all blobs that are not too large."""

    def ask(how: str, paths: Mapping[str, object]) -> bytes:
        request = "".join(f"{blobs[path]}\n" for path in paths).encode()
        return git(folder, "cat-file", how, stdin=request) if request else b""

    sizes = {}
    for path, header in zip(blobs, ask("--batch-check", blobs).splitlines(), strict=True):
        if not (size := header.split()[-1]).isdigit():
            raise SystemModelError(
                f"{folder / path}: git lacks its earlier content. Run `git fetch --refetch`."
            )
        if int(size) <= MAX_FILE_BYTES:
            sizes[path] = int(size)
    stream, contents = io.BytesIO(ask("--batch", sizes)), {}
    for path, length in sizes.items():
        stream.readline()
        contents[path] = stream.read(length + 1)[:-1]
    return contents
