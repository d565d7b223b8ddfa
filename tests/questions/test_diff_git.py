"""How `diff` reads a commit."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile

import pytest

from extractor.project.git.command import head_commit

CART = "class Cart:\n    def add(self, item): ...\n"
PROJECT = '[project]\nname = "shop"\n'


@pytest.fixture(autouse=True)
def plain_git(monkeypatch, missing, tmp_path):
    if not shutil.which("git"):
        missing("git is not installed")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.chdir(tmp_path)


def git(folder, *args, stdin=""):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", "-C", folder, *args]
    done = subprocess.run(command, input=stdin, text=True, capture_output=True, check=True)
    return done.stdout.strip()


def commit(folder):
    git(folder, "init", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-m", "Save")
    return folder


@pytest.fixture
def changes(run):
    def lines(path, ref="HEAD"):
        result = run("diff", path, "--against", ref, "--format", "json")
        assert result.code != 2, result.err
        report = json.loads(result.out)
        unseen = [
            "not compared: {path} ({side}): {reason}".format(**f) for f in report["not_compared"]
        ]
        return ["{name}: {message}".format(**each) for each in report["changes"]] + unseen

    return lines


def test_the_work_tree_is_compared_and_nothing_in_the_repository_is_touched(tree, changes):
    root = commit(tree({"a.py": CART}))
    tree({"b.py": "class Staged: ...\n"})
    git(root, "add", "b.py")
    tree({"a.py": "", "c.py": "class Untracked: ...\n"})

    def state():
        return {p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in root.rglob("*")}

    before = state()
    assert changes(root) == [
        "a.Cart: removed",
        "b.Staged: added (class)",
        "c.Untracked: added (class)",
    ]
    assert state() == before


def test_no_hook_or_filter_runs_and_export_attributes_do_not_count(tree, changes):
    attributes = "*.py export-ignore filter=mark diff=mark\n"
    root = commit(tree({"a.py": CART, ".gitattributes": attributes}))
    mark = root.parent / "ran"
    for hook in "post-checkout", "post-index-change", "reference-transaction", "mark":
        tree({f".git/hooks/{hook}": f"#!/bin/sh\ntouch '{mark}'\n"})
        (root / ".git/hooks" / hook).chmod(0o755)
    for key in "filter.mark.smudge", "filter.mark.clean", "diff.mark.textconv", "core.fsmonitor":
        git(root, "config", key, str(root / ".git/hooks/mark"))
    assert changes(root) == []
    assert not mark.exists()


@pytest.mark.parametrize("path", ["sub dir/é", "sub dir/é/src/shop", "sub dir/é/src/shop/a.py"])
def test_the_workspace_may_be_a_subfolder(tree, changes, path):
    files = {"pyproject.toml": PROJECT, "src/shop/__init__.py": "", "src/shop/a.py": CART}
    root = commit(
        tree({f"sub dir/é/{name}": text for name, text in files.items()} | {"x.py": CART})
    )
    tree({"sub dir/é/src/shop/a.py": CART + "    size = 1\n", "x.py": ""})
    assert changes(root / path) == ["shop.a.Cart: attribute added: size = 1"]


def test_a_package_without_a_project_keeps_its_name(tree, changes):
    root = commit(tree({"shop/__init__.py": "", "shop/a.py": CART}))
    assert changes(root / "shop") == []


def test_a_single_file(tree, changes):
    root = commit(tree({"a.py": CART, "b.py": "class Neighbour: ...\n"}))
    tree({"a.py": ""})
    assert changes(root / "a.py") == ["a.Cart: removed"]


def test_all_is_added_in_a_workspace_that_did_not_exist(tree, changes):
    root = commit(tree({"other.py": "class Other: ...\n"}))
    tree({"shop/system-model.toml": 'roots = ["code"]', "shop/code/a.py": CART})
    assert changes(root / "shop") == ["a.Cart: added (class)"]


def test_a_repository_may_be_one_plugin_of_the_workspace(tree, changes):
    source = "from shop import Cart\nclass Bill(Cart): ...\n"
    root = tree({"plugins/shop/shop.py": CART, "plugins/billing/billing.py": source})
    commit(root / "plugins/billing")
    tree({"plugins/billing/billing.py": source + "class Tax: ...\n"})
    assert changes(root / "plugins/billing") == ["billing.Tax: added (class)"]


def test_a_submodule_is_read_at_the_commit_that_was_recorded(tree, changes):
    root = tree({"plugins/shop/shop.py": CART, "plugins/billing/billing.py": ""})
    commit(root / "plugins/shop")
    commit(root)
    tree({"plugins/shop/shop.py": ""})
    commit(root / "plugins/shop")
    assert changes(root) == ["shop.Cart: removed"]


def test_a_sparse_checkout_removes_no_class(tree, changes):
    root = commit(tree({"a/m.py": CART, "b/m.py": "class B: ...\n"}))
    git(root, "sparse-checkout", "set", "a")
    assert changes(root) == ["not compared: b/m.py (now): left out: sparse checkout"]


@pytest.mark.parametrize("earlier", ['roots = ["old"]', 'roots = ["old"]\nsearch-paths = ["env"]'])
def test_source_that_moves_along_with_its_config_is_unchanged(tree, changes, earlier):
    root = commit(tree({"system-model.toml": earlier, "old/a.py": CART}))
    (root / "old").rename(root / "new")
    tree({"system-model.toml": 'roots = ["new"]'})
    assert changes(root) == []


@pytest.mark.parametrize("earlier", [{}, {"system-model.toml": "roots = ["}])
def test_a_commit_without_a_usable_config_is_read_with_todays(tree, changes, earlier):
    root = commit(tree({"code/a.py": CART, "made/b.py": "class Made: ...\n"} | earlier))
    tree({"system-model.toml": 'roots = ["code"]\nexclude = ["made"]'})
    assert changes(root) == []


def test_links_count_as_they_do_on_disk_and_never_lead_outside(tree, changes):
    root = tree({"a.py": CART})
    (root.parent / "outside.py").write_text("class Outside: ...\n")
    links = {
        "in.py": "a.py",
        "out.py": root.parent / "outside.py",
        "up": "..",
        "loop.py": "loop.py",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    commit(root)
    for name in links:
        (root / name).unlink()
    assert changes(root) == ["in.Cart: removed"]


def test_odd_paths_in_a_commit_stay_inside_the_copy(tree, changes, tmp_path, monkeypatch):
    root = commit(tree({"a.py": CART}))
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))

    def folder(*entries):
        return "040000 tree " + git(root, "mktree", "-z", stdin="\0".join([*entries, ""]))

    file = "100644 blob " + git(root, "rev-parse", "HEAD:a.py")
    inner = folder(f"{file}\tb.py")
    upwards = folder(f"{inner}\t..")
    names = [f"{file}\ta.py", f"{upwards}\t..", f"{inner}\t.git", f"{file}\tline\nbreak.py"]
    top = folder(*names, f"{file}\t{'x' * 300}.py").split()[-1]
    assert changes(root, git(root, "commit-tree", top, "-m", "Odd")) == []
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("ref", "advice"),
    [
        ("origin/release", "git fetch --unshallow origin release:refs/remotes/origin/release"),
        ("HEAD~1", "git fetch --unshallow"),
    ],
)
def test_a_shallow_clone_is_told_what_to_fetch_and_that_works(tree, run, changes, ref, advice):
    origin = commit(tree({"a.py": ""}))
    git(origin, "branch", "release")
    commit(tree({"a.py": CART}))
    clone = origin.parent / "clone"
    git(origin, "clone", "--depth=1", origin.as_uri(), clone)
    result = run("diff", clone, "--against", ref)
    assert result.code == 2
    assert "shallow clone" in result.err
    assert result.err.splitlines()[-1].strip() == advice
    git(clone, *shlex.split(advice)[1:])
    assert changes(clone, ref) == ["a.Cart: added (class)"]


@pytest.mark.parametrize(
    ("ref", "words"),
    [
        ("mian", "Did you mean `main`?"),
        ("main...HEAD", "git merge-base"),
        ("HEAD~5", "history is shorter"),
        ("--all", "Give a branch, tag, commit or folder"),
        ("", "Give a branch, tag, commit or folder"),
        ("^main", "no commit"),
    ],
)
def test_a_wrong_ref_is_refused_with_a_remedy(tree, run, ref, words):
    result = run("diff", commit(tree({"a.py": CART})), f"--against={ref}")
    assert result.code == 2
    assert words in result.err


def test_a_name_of_both_a_folder_and_a_ref_must_be_spelled_out(tree, run, changes):
    root = commit(tree({"a.py": CART}))
    (root.parent / "main").mkdir()
    assert "`./main` for the folder, or `main~0`" in run("diff", root, "--against", "main").err
    assert changes(root, "main~0") == []


def test_a_ref_needs_a_repository(tree, run):
    result = run("diff", tree({"a.py": CART}), "--against", "HEAD")
    assert result.code == 2
    assert "run this in a git repository" in result.err


def test_head_commit_is_none_until_there_is_one(tree):
    root = tree({"a.py": ""})
    assert head_commit(root) is None
    git(root, "init")
    assert head_commit(root) is None
    assert head_commit(commit(root)) == git(root, "rev-parse", "HEAD")


def test_a_blobless_clone_is_fetched_in_one_batch(tree, changes):
    for text in ("", CART):
        origin = commit(tree({f"m{number}.py": f"{text}# {number}" for number in range(6)}))
    git(origin, "config", "uploadpack.allowFilter", "true")
    clone = origin.parent / "clone"
    git(origin, "clone", "--filter=blob:none", origin.as_uri(), clone)
    packs = len(list(clone.glob(".git/objects/pack/*.pack")))
    assert len(changes(clone, "HEAD~1")) == 6
    assert len(list(clone.glob(".git/objects/pack/*.pack"))) == packs + 1


def test_a_merge_base_that_a_shallow_clone_lacks_is_told_what_to_fetch(tree, run):
    origin = commit(commit(tree({"a.py": ""})))
    git(origin, "clone", "--depth=1", origin.as_uri(), origin.parent / "clone")
    assert "git fetch --unshallow" in run("diff", origin.parent / "clone", "--against=").err


def test_users_may_lie_in_an_ignored_folder_of_the_repository(tree, run):
    root = commit(tree({".gitignore": "others/", "shop/__init__.py": "def pay(): ..."}))
    theirs = {"others/a/pyproject.toml": '[project]\nname = "a"', "others/a/a.py": "import shop"}
    tree(theirs | {"others/a/b.py": "from shop import pay", "shop/__init__.py": ""})
    git(root / "others/a", "init")
    result = run("diff", root, "--against", "HEAD", "--users", root / "others/a")
    assert result.out.splitlines()[0] == "Breaks 1 unit: a"


def test_users_without_source_are_refused(tree, run, tmp_path):
    (tmp_path / "empty").mkdir()
    root = commit(tree({"a.py": CART}))
    for name in ("empty", "absent"):
        result = run("diff", root, "--against", "HEAD", "--users", tmp_path / name)
        assert (result.code, name in result.err) == (2, True)
