"""Copy the source of a commit out of git's object store.

A checkout would run hooks and filters, and `git archive` obeys `export-ignore`. Blobs are read as
they are stored, and written as plain files only, so nothing in a commit can lead out of the copy.
"""

import hashlib
import io
import os
import posixpath
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from extractor.model.errors import SystemModelError
from extractor.project.git.command import GitError, git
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
    _fetch_at_once(folder, commit, _needed(entries, wanted))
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


def export_edited(
    folder: Path,
    commit: str,
    into: Path,
    wanted: Callable[[str], bool],
    may_differ: Callable[[str], bool],
    present: Collection[str],
) -> dict[str, Path] | None:
    """Write only those files of `present` whose content in `commit` is not that on the disk.

    Returns their places. None if the two differ in more: in which files of `wanted` names they
    have, or in the content of one whose name `may_differ` refuses.
    """
    entries = _entries(folder, commit)
    if any(path not in entries or entries[path].mode == _LINK for path in present):
        return None
    edited = {}
    for path, (mode, object_id) in entries.items():
        name = posixpath.basename(path)
        if mode == _SUBMODULE:
            return None
        if mode == _FOLDER or not wanted(name):
            continue
        if path not in present and may_differ(name):
            if not os.path.lexists(f"{folder}/{path}"):
                return None
        elif not _is_blob(f"{folder}/{path}", object_id):
            if not may_differ(name):
                return None
            edited[path] = object_id
    _fetch_at_once(folder, commit, set(edited.values()))
    contents = _contents(folder, edited)
    if len(contents) < len(edited):
        return None
    places = {path: into / object_id for path, object_id in edited.items()}
    for path, place in places.items():
        place.write_bytes(contents[path])
    return places


def _is_blob(file: str, object_id: str) -> bool:
    """Git would tell too, but it runs the repository's filters to do so."""
    try:
        if not os.path.isfile(file) or os.path.getsize(file) > MAX_FILE_BYTES:
            return False
        data = Path(file).read_bytes()
    except OSError:
        return False
    algorithm = "sha1" if len(object_id) == 40 else "sha256"
    blob = b"blob %d\0%b" % (len(data), data)
    return hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest() == object_id


def _needed(entries: Mapping[str, _Entry], wanted: Callable[[str], bool]) -> set[str]:
    return {
        entry.object_id
        for path, entry in entries.items()
        if entry.mode == _LINK or wanted(posixpath.basename(path))
    }


def _fetch_at_once(folder: Path, commit: str, blobs: set[str]) -> None:
    """Left to itself, git fetches each blob that a partial clone lacks in a request of its own."""
    with suppress(GitError):  # It is no partial clone, or reading the blobs will say what failed.
        keys = ("config", "--name-only", "--get-regexp", r"^remote\..*\.promisor$")
        remote = os.fsdecode(git(folder, *keys)).split("\n")[0] if blobs else ""
        listing = ("rev-list", "--objects", "--no-walk", "--missing=print", "--quiet", commit)
        absent = git(folder, *listing).decode().replace("?", "").split() if remote else ()
        if lacking := sorted(blobs.intersection(absent)):
            git(
                folder,
                *("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--filter=blob:none"),
                *("--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--stdin"),
                *("--", remote.removeprefix("remote.").removesuffix(".promisor")),
                stdin="\n".join(lacking).encode(),
            )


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
