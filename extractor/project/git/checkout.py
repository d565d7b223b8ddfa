"""What git says of the files below a folder. It is asked for all of them at once."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from extractor.project.git.command import GitError, NoRepositoryError, git

_SUBMODULE = "160000"
_LIST_THE_INDEX = ("ls-files", "-z", "-t", "--stage")
_LIST_THE_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


class Checkout:
    """Paths are relative to the folder, and a folder's path ends in a slash."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        index = [row.partition("\t") for row in _rows(git(folder, *_LIST_THE_INDEX))]
        self._tracked = frozenset([path for _, _, path in index])
        self.submodules = {path for about, _, path in index if about.startswith(_SUBMODULE, 2)}
        skipped = [path for about, _, path in index if about[0] == "S"]
        self.absent = [path for path in skipped if not os.path.lexists(folder / path)]
        """The files that a sparse checkout keeps off the disk."""
        self._tracked_folders = _folders_of(self._tracked)

    def ignores(self, path: str) -> bool:
        """git walks the whole tree to answer, so it is asked only once something is untracked."""
        return (
            not (path in self._tracked or path in self._tracked_folders) and path in self._ignored
        )

    @cached_property
    def _ignored(self) -> set[str]:
        return set(_rows(git(self._folder, *_LIST_THE_IGNORED)))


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
        return Checkout(folder)
    except NoRepositoryError:
        return None


def ignored_among(folder: Path, paths: list[str]) -> list[str]:
    """Those of the paths, which need not exist, that `git add` would refuse."""
    if not paths or repository_top(folder) is None:
        return []
    try:
        request = os.fsencode("\0".join(paths))
        return _rows(git(folder, "check-ignore", "-z", "--stdin", stdin=request))
    except GitError:  # It also fails where it finds none.
        return []


def not_ignored(root: Path, paths: list[str]) -> list[str]:
    """A root that is itself ignored was asked for by name, so all of it counts."""
    ignored = set(ignored_among(root, [".", *paths])) if paths else set()
    return [path for path in paths if path not in ignored or "." in ignored]


def _rows(output: bytes) -> list[str]:
    return output.decode(errors="replace").split("\0")[:-1]


def _folders_of(paths: Iterable[str]) -> set[str]:
    found: set[str] = set()
    while paths := {path[: path.rfind("/", 0, -1) + 1] for path in paths} - found:
        found |= paths
    return found
