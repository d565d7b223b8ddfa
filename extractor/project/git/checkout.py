"""What git says of the files below a folder, in two calls however many they are."""

import os
from pathlib import Path

from msgspec import Struct

from extractor.project.git.command import GitError, NoRepositoryError, git

_SUBMODULE = "160000"


class Checkout(Struct, frozen=True):
    """Paths are relative to the folder."""

    tracked: frozenset[str]
    ignored: frozenset[str]
    """What is untracked and ignored. A folder's path ends in a slash."""
    submodules: frozenset[str]
    absent: tuple[str, ...]
    """The files that a sparse checkout keeps off the disk."""


def repository_top(folder: Path) -> Path | None:
    return next((f for f in (folder, *folder.parents) if os.path.exists(f / ".git")), None)


def place_in_repository(folder: Path) -> str:
    """CI services take paths from the top of the repository, which may be above the workspace."""
    return folder.relative_to(repository_top(folder) or folder).as_posix()


def read_checkout(folder: Path) -> Checkout | None:
    """None without git or a repository. Any other refusal, as of an owner, raises GitError."""
    if repository_top(folder) is None:
        return None
    try:
        index = _rows(git(folder, "ls-files", "-z", "-t", "--stage"))
    except NoRepositoryError:
        return None
    # A user's global ignore file is in no clone of anyone else.
    only_the_repositorys = ("-c", f"core.excludesFile={os.devnull}")
    listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    ignored = _rows(git(folder, *only_the_repositorys, *listing))
    skipped = (row.partition("\t")[2] for row in index if row[0] == "S")
    return Checkout(
        frozenset([row.partition("\t")[2] for row in index]),
        frozenset(ignored),
        frozenset(row.partition("\t")[2] for row in index if row.startswith(_SUBMODULE, 2)),
        tuple(path for path in skipped if not os.path.lexists(folder / path)),
    )


def ignored_among(folder: Path, paths: list[str]) -> list[str]:
    """Those of the paths, which need not exist, that `git add` would refuse."""
    if not paths or repository_top(folder) is None:
        return []
    try:
        request = "\0".join(paths).encode()
        return _rows(git(folder, "check-ignore", "-z", "--stdin", stdin=request))
    except GitError:  # It also fails where it finds none.
        return []


def _rows(output: bytes) -> list[str]:
    return output.decode(errors="replace").split("\0")[:-1]
