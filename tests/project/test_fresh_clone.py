"""What is committed is what a fresh clone checks."""

import os
import subprocess

import pytest

import extractor
from extractor.project.git import checkout

PLUGINS = {
    "plugins/core/core.py": "class Base: pass",
    "plugins/heir/heir.py": "import core\nclass Heir(core.Base): pass",
    "plugins/lone/lone.py": "class Lone: pass",
}


def git(folder, *arguments):
    settings = ["-c", "user.name=T", "-c", "user.email=t@example.com"]
    settings += ["-c", "protocol.file.allow=always"]
    clean = {"GIT_CONFIG_GLOBAL": os.devnull, "PATH": os.environ["PATH"]}
    command = ["git", *settings, *map(str, arguments)]
    return subprocess.check_output(command, cwd=folder, env=clean, text=True)


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Change")


@pytest.fixture
def repository(tree, run):
    root = tree(PLUGINS)
    git(root, "init", "-q")
    assert run("generate", root).code == 0
    commit(root)
    return root


@pytest.mark.parametrize("kind", ["submodule", "worktree"])
def test_another_repository_is_left_alone(repository, run, tmp_path, kind):
    if kind == "submodule":
        git(repository, "submodule", "add", "-q", repository, "plugins/inner")
    else:
        git(repository, "worktree", "add", "-q", "plugins/inner")
        (repository / ".git/info/exclude").write_text("/nothing")
    assert run("generate", repository).code == 0
    assert git(repository / "plugins/inner", "status", "--porcelain") == ""
    assert "1 another repository" in run("coverage", repository).out
    if kind == "submodule":
        commit(repository)
    git(tmp_path, "clone", "-q", repository, "fresh")
    assert run("check", tmp_path / "fresh").code == 0


def test_a_sparse_checkout_loses_no_page(repository, run):
    git(repository, "sparse-checkout", "set", "plugins/heir", "plugins/lone", "design")
    done = run("generate", repository)
    assert done.code == 2
    assert "plugins/core/core.py:1: a sparse checkout keeps it off the disk" in done.err
    assert git(repository, "status", "--porcelain") == ""
    codes = [run("check", repository / path).code for path in (".", "plugins/heir")]
    assert codes == [2, 2]
    assert run("check", repository / "plugins/lone", "--only", "coverage").code == 0


@pytest.mark.parametrize("command", ["generate", "check"])
def test_an_ignored_output_folder_gets_a_warning(tree, run, command):
    root = tree({"a.py": "class A: pass", ".gitignore": "generated/"})
    git(root, "init", "-q")
    run("generate", root)
    done = run(command, root)
    assert done.code == 0
    assert done.err.startswith("warning: git ignores design/generated, so a fresh clone lacks it")


def test_only_untracked_pages_count_as_ignored(repository, run, tree):
    tree({".gitignore": "generated/", "plugins/new/new.py": "class New: pass"})
    warning = run("generate", repository).err
    assert warning.startswith("warning: git ignores plugins/new/design/generated, so")


def test_git_is_asked_what_it_ignores_only_once_something_is_untracked(
    repository, tree, monkeypatch
):
    asked, ask = [], checkout.git
    monkeypatch.setattr(checkout, "git", lambda *words: asked.extend(words) or ask(*words))
    assert len(extractor.extract(repository).cards) == len(PLUGINS)
    assert "--ignored" not in asked
    tree({".gitignore": "scratch/", "plugins/lone/scratch/a.py": "class Scratch: pass"})
    assert len(extractor.extract(repository).cards) == len(PLUGINS)
    assert asked.count("--ignored") == 1


def test_a_linked_worktree_obeys_info_exclude(repository, tmp_path):
    git(repository, "worktree", "add", "-q", tmp_path / "linked")
    (repository / ".git/info/exclude").write_text("scratch.py")
    (tmp_path / "linked/plugins/lone/scratch.py").write_text("class Scratch: pass")
    assert len(extractor.extract(tmp_path / "linked").cards) == len(PLUGINS)


def test_a_refusal_of_git_is_passed_on(repository, run, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_SYSTEM", os.devnull)
    done = run("check", repository)
    assert done.code == 2
    assert "safe.directory" in done.err


def test_pages_of_a_folder_that_is_no_unit_are_named_and_then_removed(repository, tree, run):
    tree(
        {
            "system-model.toml": 'units = ["plugins/core"]',
            "plugins/heir/design/generated/mine.md": "Mine.",
        }
    )
    assert "no longer a unit. Run `system-model generate`" in run("check", repository).err
    assert run("generate", repository).code == 0
    assert not (repository / "plugins/lone/design").exists()
    assert os.listdir(repository / "plugins/heir/design/generated") == ["mine.md"]
    assert run("check", repository).err == ""


def test_the_pages_of_an_inner_workspace_stay(tree, run):
    root = tree({"a.py": "", "shop/system-model.toml": "", "shop/m.py": "class A: pass"})
    run("generate", root / "shop")
    assert "shop has config of its own" in run("generate", root).err
    assert run("check", root / "shop").code == 0
