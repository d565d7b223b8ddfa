"""Resolve a git ref, and say what to fetch if it is missing."""

import os
import re
import shlex
from pathlib import Path

from extractor.model.errors import SystemModelError, did_you_mean
from extractor.project.git.command import GitError, git


def repository_of(folder: Path) -> Path:
    """The top of the work tree that holds `folder`. Raises GitError."""
    return Path(os.fsdecode(git(folder, "rev-parse", "--show-toplevel")[:-1]))


def commit_of(folder: Path, ref: str) -> str | None:
    try:
        found = git(folder, "rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")
    except GitError:
        return None
    return found.decode().strip() if found.strip().isalnum() else None


def missing_ref(repository: Path, ref: str) -> SystemModelError:
    def ask(*args: str) -> list[str]:
        return git(repository, *args).decode(errors="replace").split()

    shallow = ask("rev-parse", "--is-shallow-repository") == ["true"]
    remotes = sorted(ask("remote"), key=lambda name: name != "origin")
    known = ask("for-each-ref", "--format=%(refname:short)")
    start, steps = re.findall(r"([^~^]*)(.*)", ref, re.DOTALL)[0]
    if ".." in ref:
        remedy = ' Give one commit, such as "$(git merge-base origin/main HEAD)".'
    elif shallow and not ref:  # What `git merge-base` prints when history is cut short.
        remedy = " A merge base needs more history:\n  git fetch --unshallow"
    elif steps and commit_of(repository, start):
        remedy = " Its history is shorter than that."
        if shallow:
            remedy = " Fetch more history:\n  git fetch --unshallow"
    elif remotes and f"{remotes[0]}/{start}" in known:
        remedy = f" Did you mean `{remotes[0]}/{ref}`?"
    elif remotes and re.match(r"\w", start):
        remedy = did_you_mean(ref, known) + _how_to_fetch(start, steps, remotes, shallow)
    else:
        remedy = did_you_mean(ref, known) or " Give a branch, tag, commit or folder."
    clone = "this shallow clone" if shallow else "this repository"
    return SystemModelError(f"`{ref}` is no folder, and no commit of {clone}.{remedy}")


def _how_to_fetch(start: str, steps: str, remotes: list[str], shallow: bool) -> str:
    depth = ["--unshallow"] * shallow  # The tip alone would share no merge base with HEAD.
    remote, _, branch = start.partition("/")
    if branch and remote in remotes:
        source, then = [remote, f"{branch}:refs/remotes/{start}"], ""
    else:
        source, then = [remotes[0], start], f", then give `--against FETCH_HEAD{steps}`"
    return f" Fetch it{then}:\n  {shlex.join(['git', 'fetch', *depth, *source])}"
