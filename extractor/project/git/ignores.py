"""What git ignores. It works without git too, from the .gitignore files alone."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from extractor.model.errors import SystemModelError
from extractor.project.git.command import GitError, git
from extractor.project.validation import read_text

if TYPE_CHECKING:
    from pathspec import Pattern

_FILE, _FOLDER, _EITHER = "\0file", "\0folder", "\0f*"


class Patterns:
    """Lines in the syntax of .gitignore. Raises ValueError for a line that means nothing."""

    def __init__(self, lines: Iterable[str], *, reach_below: bool = False) -> None:
        """With `reach_below`, a line that matches a folder matches all that is in it too."""
        self._reach_below = reach_below
        self._patterns: list[Pattern] = []
        if lines := list(lines):
            from pathspec import GitIgnoreSpec

            parsed = GitIgnoreSpec.from_lines(lines).patterns
            if not reach_below:
                meant = [line for line in lines if line.strip() and line[0] != "#"]
                parsed = GitIgnoreSpec.from_lines(map(_exact, meant)).patterns
            self._patterns = [p for p in reversed(parsed) if p.include is not None]

    def verdict(self, path: str) -> bool | None:
        """What the last line that matches says, if any does. A folder's path ends in a slash."""
        if not self._patterns:
            return None
        if not self._reach_below:
            path += _FOLDER if path.endswith("/") else f"/{_FILE}"
        return next((p.include for p in self._patterns if p.match_file(path)), None)


def _exact(line: str) -> str:
    """To pathspec `!docs` matches all below `docs`; to git it does not. So each pattern and each
    path gets a last step that no real name equals, which pins the match to the path's end."""
    sign, body = ("!", line[1:]) if line[0] == "!" else ("", line)
    body = re.sub(r"(?<!\\) +$", "", body)
    last = _FOLDER if body.endswith("/") else _EITHER
    body = body.removesuffix("/")
    if body.endswith("/**"):
        body += "/*"
    return f"{sign}{'' if '/' in body else '**/'}{body}/{last}"


class GitIgnores:
    def __init__(self, root: Path, *, inherit: bool) -> None:
        """With `inherit`, the rules of the repository's folders above `root` count too."""
        self._root = root
        top = next((f for f in (root, *root.parents) if os.path.exists(f / ".git")), None)
        self._in_repository = top is not None
        top = top if top and inherit else root
        self._prefix = "".join(f"{part}/" for part in root.relative_to(top).parts)
        self._layers: dict[str, list[Patterns]] = {}
        self._matched: set[str] = set()
        self._add("", top / ".git/info/exclude")
        for above in reversed(PurePosixPath(self._prefix).parents):
            self._add("".join(f"{part}/" for part in above.parts), top / above / ".gitignore")

    def enter(self, folder: str) -> None:
        """Take in the .gitignore of a folder: "" for the root, else ending in a slash."""
        self._add(self._prefix + folder, self._root / folder / ".gitignore")

    def ignores(self, path: str) -> bool:
        """A folder's path ends in a slash, and is asked about before what it holds."""
        if not self._layers:
            return False
        parent = path[: path.rfind("/", 0, -1) + 1]
        if parent not in self._matched and not self._matches(path):
            return False
        self._matched.add(path)
        return path not in self._tracked

    def _matches(self, path: str) -> bool:
        full = self._prefix + path
        cut = len(full) - 1
        while cut > 0:
            cut = full.rfind("/", 0, cut)
            for patterns in self._layers.get(full[: cut + 1], ()):
                if (verdict := patterns.verdict(full[cut + 1 :])) is not None:
                    return verdict
        return False

    def _add(self, folder: str, file: Path) -> None:
        if not os.path.isfile(file):
            return
        lines = []
        with suppress(SystemModelError):
            for line in read_text(file).split("\n"):
                with suppress(ValueError):  # Git skips such a line too.
                    Patterns([line], reach_below=True)
                    lines.append(line)
        self._layers.setdefault(folder, []).insert(0, Patterns(lines))

    @cached_property
    def _tracked(self) -> frozenset[str]:
        """Files that were committed in spite of a rule, and their folders."""
        if not self._in_repository:
            return frozenset()
        try:
            listing = git(self._root, "ls-files", "-ciz", "--exclude-standard")
        except GitError:
            return frozenset()
        files = listing.decode(errors="replace").split("\0")
        return frozenset(files).union(
            f"{f}/" for file in files for f in PurePosixPath(file).parents
        )
