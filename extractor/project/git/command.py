"""Ask git about a folder, without changing anything in it."""

import os
import subprocess
from pathlib import Path

from extractor.model.errors import SystemModelError

# Inside a hook these name the hook's repository relative to another folder than ours.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_SETTINGS = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
_NO_REPOSITORY = ("not a git repository", "invalid gitfile format")
_RUN_NO_HOOK = ("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")


class GitError(SystemModelError):
    """git is missing, or it failed. The message has git's own words."""


class NoRepositoryError(GitError):
    """git is missing, or the folder is in no repository."""


def git(folder: Path, *args: str, stdin: bytes = b"", index: str | None = None) -> bytes:
    """The output of a git command run in `folder`. Raises GitError."""
    inherited = {key: value for key, value in os.environ.items() if key not in _HOOK_VARIABLES}
    inherited |= {"GIT_INDEX_FILE": index} if index else {}
    try:
        done = subprocess.run(
            ["git", *_RUN_NO_HOOK, "-C", folder, *args],
            input=stdin,
            capture_output=True,
            env=inherited | _SETTINGS,
        )
    except OSError as error:
        raise NoRepositoryError(f"git could not be run: {error.strerror}. Install git.") from error
    if done.returncode != 0:
        said = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        kind = NoRepositoryError if said.startswith(_NO_REPOSITORY) else GitError
        raise kind(f"{folder}: git {args[0]} failed: {said or 'it gave no reason'}")
    return done.stdout


def head_commit(folder: Path) -> str | None:
    """The id of the commit that is checked out. None without git, a repository or a commit."""
    try:
        return git(folder, "rev-parse", "--verify", "--quiet", "HEAD^{commit}").decode().strip()
    except GitError:
        return None
