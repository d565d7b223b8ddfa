import os
import subprocess

import pytest


@pytest.fixture
def git(monkeypatch, tmp_path):
    """Run git in a folder, with no settings of the machine."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_SYSTEM", os.devnull)

    def run(folder, *arguments):
        command = ["git", "-c", "user.name=T", "-c", "user.email=t@example.com", *arguments]
        return subprocess.check_output(command, cwd=folder, text=True)

    return run


@pytest.fixture
def committed(tree, git):
    """Write files, and commit all that the folder holds."""

    def commit(files):
        root = tree(files)
        git(root, "init", "-q")
        git(root, "add", "-A")
        git(root, "commit", "--allow-empty", "-qm", "Change")
        return root

    return commit
