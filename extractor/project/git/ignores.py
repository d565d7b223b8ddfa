"""Patterns in the syntax of .gitignore: for config, and for trees where git cannot be asked."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from extractor.project.git.checkout import repository_top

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


def as_patterns(paths: Iterable[str]) -> list[str]:
    """Each path as a line that matches it alone."""
    return ["/" + re.sub(r"([][*?\\ ])", r"\\\1", path) for path in paths]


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


class IgnoreFiles:
    def __init__(self, root: Path, *, inherit: bool) -> None:
        """With `inherit`, the rules of the repository's folders above `root` count too."""
        self._root = root
        top = (inherit and repository_top(root)) or root
        self._prefix = "".join(f"{part}/" for part in root.relative_to(top).parts)
        self._files: dict[str, list[Path]] = {}
        self._patterns = cache(_patterns_in)  # Where git is asked, none is ever read.
        self._add("", top / ".git/info/exclude")
        for above in reversed(PurePosixPath(self._prefix).parents):
            self._add("".join(f"{part}/" for part in above.parts), top / above / ".gitignore")

    def enter(self, folder: str) -> None:
        """Take in the .gitignore of a folder: "" for the root, else ending in a slash."""
        self._add(self._prefix + folder, self._root / folder / ".gitignore")

    def ignores(self, path: str) -> bool:
        """A folder's path ends in a slash."""
        full = self._prefix + path
        cut = len(full) - 1
        while cut > 0:
            cut = full.rfind("/", 0, cut)
            for file in self._files.get(full[: cut + 1], ()):
                if (verdict := self._patterns(file).verdict(full[cut + 1 :])) is not None:
                    return verdict
        return False

    def _add(self, folder: str, file: Path) -> None:
        if os.path.isfile(file):
            self._files.setdefault(folder, []).insert(0, file)


def _patterns_in(file: Path) -> Patterns:
    lines = []
    with suppress(OSError):
        for line in file.read_text("utf-8-sig", errors="replace").split("\n"):
            with suppress(ValueError):  # Git skips such a line too.
                Patterns([line], reach_below=True)
                lines.append(line)
    return Patterns(lines)
