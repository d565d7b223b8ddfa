"""Copy the source of a commit, or of the index, out of git's object store.

A checkout would run hooks and filters, and `git archive` obeys `export-ignore`. Blobs are read as
they are stored, and written as plain files only, so nothing in a commit can lead out of the copy.
"""

import errno
import io
import os
import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from tempfile import gettempdir
from typing import NamedTuple

from extractor.model.errors import SystemModelError
from extractor.project.git.command import GitError, git
from extractor.project.git.refs import commit_of
from extractor.project.layout import MAX_FILE_BYTES, below, is_within

_LINK, _SUBMODULE = "120000", "160000"
_OF_A_NAME = (
    errno.EEXIST,
    errno.EILSEQ,
    errno.EINVAL,
    errno.ENAMETOOLONG,
    errno.ENOENT,
    errno.ENOTDIR,
)
_MAX_LINK_STEPS = 8


class _Entry(NamedTuple):
    mode: str
    object_id: str


def export(
    repository: Path, commit: str | None, folder: str, into: Path, wanted: Callable[[str], bool]
) -> dict[str, str]:
    """Write the `wanted` paths that a commit, or else the index, has below a folder.

    The index's other files are written empty, since a note may name them. Returns the reason for
    each path that could not be written.
    """
    entries = _entries(repository, commit, folder)
    link_ids = {path: entry.object_id for path, entry in entries.items() if entry.mode == _LINK}
    if commit:
        needed = {entry.object_id for path, entry in entries.items() if wanted(path)}
        _fetch_at_once(repository, commit, needed.union(link_ids.values()))
    links = _contents(repository, link_ids)
    skipped: dict[str, str] = {}
    files: dict[str, str] = {}
    for path, entry in entries.items():
        if entry.mode == _SUBMODULE:
            inner = repository / folder / path
            if commit and os.path.exists(inner / ".git") and commit_of(inner, entry.object_id):
                lacking = export(inner, entry.object_id, ".", into / path, wanted)
                skipped |= {f"{path}/{each}": reason for each, reason in lacking.items()}
            else:
                skipped[path] = "submodule that is not fetched"
        elif (file := _follow(path, entries, links)) is None:
            skipped[path] = "link"
        elif wanted(path):
            files[path] = file.object_id
    contents = _contents(repository, files)
    into.mkdir(parents=True, exist_ok=True)
    # A folder may be a unit, or a namespace, by being there.
    for parent in sorted({posixpath.dirname(path) for path in entries}):
        with _noting(parent, skipped):
            (into / parent).mkdir(parents=True, exist_ok=True)
    for path in files if commit else entries.keys() - skipped.keys():
        with _noting(path, skipped), open(into / path, "xb") as copy:
            copy.write(contents.get(path, b""))
            if path in files and path not in contents:  # Whoever reads it will refuse it.
                copy.truncate(MAX_FILE_BYTES + 1)
    return skipped


@contextmanager
def _noting(path: str, skipped: dict[str, str]) -> Iterator[None]:
    """A name may be one that this system cannot have. Any other failure would hide changes."""
    try:
        yield
    except OSError as error:
        if error.errno not in _OF_A_NAME:
            raise SystemModelError(
                f"{gettempdir()}: cannot hold a copy of {path} ({error.strerror})."
                " Make room there, or set TMPDIR to another folder."
            ) from error
        skipped[path] = f"could not be copied ({error.strerror})"


def paths_in(repository: Path, commit: str) -> set[str]:
    return set(_entries(repository, commit, "."))


def staged_since(repository: Path, commit: str) -> list[str]:
    """The paths in which the index differs from a commit."""
    return _rows(repository, "diff-index", "--cached", "--name-only", "-z", commit)


def unstaged(folder: Path) -> dict[str, bool]:
    """The paths in which a folder differs from the index, and whether git tracks each."""
    rows = _rows(folder, "ls-files", "-zt", "--others", "--modified", "--exclude-standard")
    return {row[2:]: row[0] != "?" for row in rows}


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


def _rows(folder: Path, *command: str) -> list[str]:
    """`git commit FILE` hands its hooks an index of its own, which is the one that counts."""
    index = os.environ.get("GIT_INDEX_FILE", "")
    listed = git(folder, *command, index=index if os.path.isabs(index) else None)
    return os.fsdecode(listed).split("\0")[:-1]


def _entries(repository: Path, commit: str | None, folder: str) -> dict[str, _Entry]:
    """By path below `folder`."""
    listing = ("ls-tree", "-rz", commit) if commit else ("ls-files", "-z", "--stage")
    entries = {}
    for row in _rows(repository, *listing):
        header, _, path = row.partition("\t")
        mode, second, third = header.split()
        if not commit and third != "0":
            raise SystemModelError(f"{path}: it has a merge conflict. Mend it, and run `git add`.")
        if path != folder and is_within(path, folder) and all(map(_is_plain_name, path.split("/"))):
            entries[below(folder, path)] = _Entry(mode, third if commit else second)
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
    return entry if entry and entry.mode not in (_LINK, _SUBMODULE) else None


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
