"""What the next commit will lack."""

import os
import re
from pathlib import Path

from extractor.project.git.command import NoRepositoryError, git


def untracked(root: Path, *, whole_folders: bool) -> list[str]:
    """The paths below `root` that git neither tracks nor ignores.

    `git commit FILE` hands its hooks an index of its own, which is the one that counts.
    """
    folders = ["--directory"] * whole_folders
    index = os.environ.get("GIT_INDEX_FILE", "")
    command = ("ls-files", "-z", "--others", "--exclude-standard", *folders)
    try:
        listed = git(root, *command, index=index if os.path.isabs(index) else None)
    except NoRepositoryError:
        return []
    return os.fsdecode(listed).split("\0")[:-1]


def as_patterns(paths: list[str]) -> tuple[str, ...]:
    """Each path as a .gitignore line that matches it alone."""
    return tuple("/" + re.sub(r"([][*?\\ ])", r"\\\1", path) for path in paths if path != "./")
