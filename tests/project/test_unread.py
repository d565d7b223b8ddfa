"""What was not read never passes, and is never deleted."""

import errno
import json
import os
import shutil

import pytest

FAIL_ON = ("change", "breaking", "broken")
TREE = {
    "core/pyproject.toml": '[project]\nname = "core"',
    "core/till.py": "class Gateway:\n    def sign(self): ...",
    "plugins/mint/pyproject.toml": '[project]\nname = "mint"\ndependencies = ["core"]',
    "plugins/mint/mint.py": "from till import Gateway\nclass Mint(Gateway): ...",
    "plugins/lone/lone.py": "class Lone: ...",
}
DAMAGE = {
    "plugins/mint/mint.py": "from till import Gateway\nclass Mint(Gateway:",
    "plugins/mint/pyproject.toml": "[project",
}


def stored(root):
    return {path: path.read_bytes() for path in root.glob("**/design/**/*") if path.is_file()}


@pytest.mark.parametrize("path", [".", "core"])
@pytest.mark.parametrize("file", DAMAGE)
def test_a_file_that_became_unreadable_fails(committed, tree, run, file, path):
    root = committed(TREE)
    run("generate", root)
    pages = stored(root)
    tree({file: DAMAGE[file]})
    commands = [("diff", "--against", "HEAD", "--fail-on", each) for each in FAIL_ON]
    for command in (*commands, ("check",)):
        done = run(*command, root / path)
        assert done.code == 2
        assert done.err.startswith(f"error: {file}:")
        assert "mend it" in done.err
    assert run("check", root / "plugins/lone").code == 0
    assert run("generate", root).code == 2
    assert stored(root) == pages
    tree({"system-model.toml": f'exclude = ["{file}"]'})
    assert run("generate", root).code == 0


@pytest.mark.parametrize("file", DAMAGE)
def test_one_that_was_unreadable_and_is_unchanged_is_only_listed(committed, tree, run, file):
    root = committed(TREE | {file: DAMAGE[file]})
    done = run("diff", root / "core", "--against", "HEAD", "--format", "json")
    assert done.code == 0
    assert {each["path"] for each in json.loads(done.out)["not_compared"]} == {file}
    tree({file: DAMAGE[file] + "\nmore"})
    assert run("diff", root / "core", "--against", "HEAD").code == 2


WEB = "from flask import Flask\napp = Flask(__name__)\n{}\ndef orders(): ..."


def removed(run, root):
    changes = json.loads(run("diff", root, "--against", "HEAD", "--format", "json").out)["changes"]
    return [change["name"] for change in changes if change["new"] is None]


@pytest.mark.parametrize("stray", ["scaffold/module.py", "shop/template.py", "shop/other.py"])
def test_a_stray_file_hides_no_removal(committed, tree, run, stray):
    files = {"shop/web.py": WEB.format('@app.route("/orders")'), "shop/other.py": ""}
    root = committed(files | {"shop/old.py": "class Old: ..."})
    (root / "shop/old.py").unlink()
    tree({"shop/web.py": WEB.format(""), stray: "class {{ name }}: ..."})
    assert sorted(removed(run, root)) == ["GET /orders", "shop.old.Old"]


def test_a_file_casts_doubt_on_what_it_could_hold(committed, tree, run):
    files = {
        "shop/app.py": "from flask import Flask\napp = Flask(__name__)",
        "shop/web.py": 'from shop.app import app\n@app.route("/orders")\ndef orders(): ...',
    }
    root = committed(files | {"shop/old.py": "class Old: ..."})
    (root / "shop/old.py").unlink()
    tree({"shop/app.py": files["shop/app.py"] + "(", "shop/new.py": "class Old(: ..."})
    assert removed(run, root) == []


@pytest.mark.parametrize("is_staged", [True, False])
@pytest.mark.parametrize("mark", ["system-model.toml", "notes.txt"])
def test_diff_follows_a_renamed_folder(committed, tree, git, run, is_staged, mark):
    kiln = {"kiln/__init__.py": "def fire(): ...\ndef cool(): ...", mark: ""}
    root = committed({f"{top}/{path}": kiln[path] for top in ("old", "other") for path in kiln})
    (root / "old").rename(root / "new")
    tree({"new/kiln/__init__.py": "def fire(): ..."})
    git(root, "add", "-A" if is_staged else "other")
    assert removed(run, root / "new") == ["kiln.cool"]


@pytest.mark.parametrize("project", ['[project]\nname = "kiln"', ""])
def test_diff_follows_a_renamed_unit(committed, tree, run, project):
    kiln = {"plugins/old/pyproject.toml": project, "plugins/old/kiln.py": "def cool(): ..."}
    root = committed(TREE | kiln)
    (root / "plugins/old").rename(root / "plugins/new")
    tree({"plugins/new/kiln.py": ""})
    assert removed(run, root / "plugins/new") == ["kiln.cool"]


def test_staged_judges_the_index(committed, tree, git, run):
    root = committed({"shop/__init__.py": "class Cart: ...", "design/a.md": "See `logo.png`."})
    run("generate", root)
    committed({"logo.png": "x"})
    tree({"shop/__init__.py": "class Till(:", "shop/new.py": "class New: ..."})
    assert run("check", root, "--staged").code == 0
    tree({"shop/__init__.py": "class Till: ..."})
    git(root, "add", "shop/__init__.py")
    assert run("generate", root, "--staged").code == 1
    assert "New" not in (root / "design/generated/index.md").read_text()
    done = run("check", root, "--staged")
    assert (done.code, "Run `git add`" in done.err, "Till" in done.out) == (1, True, True)
    git(root, "add", "design")
    assert run("check", root, "--staged").code == 0


def test_staged_judges_the_index_of_a_plugin_that_is_a_clone(tree, git, run):
    plugin = tree(TREE | {"system-model.toml": ""}) / "plugins/mint"
    git(plugin, "init", "-q")
    git(plugin, "add", "-A")
    assert run("generate", plugin).code == 0
    assert run("check", plugin, "--staged").code == 1
    git(plugin, "add", "-A")
    assert run("check", plugin, "--staged").code == 0


def test_generate_keeps_copies_of_pages(committed, run):
    root = committed(TREE | {"core/a/__init__.py": "class A: ...", "core/b/__init__.py": "X = 1"})
    run("generate", root)
    shutil.copytree(root / "design", root / "archive/v1/design")
    shutil.copy(root / "core/design/generated/a.md", root / "plugins/lone/design/generated")
    pages = stored(root)
    assert (run("generate", root).code, run("check", root).code) == (0, 0)
    assert stored(root) == pages


@pytest.fixture
def with_stores(committed, tree, run, tmp_path):
    """A repository with pages, pins and a baseline that all speak of `jobs`."""
    (tmp_path / "site-packages").mkdir()
    (tmp_path / "site-packages/gadget.py").write_text("class Task(Exception): ...")
    job = "import gadget\nfrom shop.cart import Gone\nclass Job(gadget.Task): ..."
    root = tree({"shop/cart.py": "class Cart: ...", "jobs/job.py": job})
    commands = [
        ("pin", root, "--from", tmp_path / "site-packages"),
        ("generate", root),
        ("check", root, "--update-baseline"),
        ("check", root / "shop", "--update-baseline"),
    ]
    committed({})
    assert [run(*command).code for command in commands] == [0] * 4
    assert {"outside.json", "baseline.jsonl"} < set(os.listdir(root / "design"))
    return committed({}), commands


@pytest.mark.parametrize(
    ("cone", "cause"),
    [((), "syntax error"), (("shop", "design"), "sparse"), (("shop", "jobs"), "sparse")],
)
def test_nothing_stored_is_lost_while_a_file_is_unread(with_stores, tree, git, run, cone, cause):
    root, commands = with_stores
    git(root, "sparse-checkout", "set", *cone) if cone else tree({"jobs/job.py": "def f(:"})
    before = stored(root)
    for command in commands:
        assert cause in run(*command).err
        assert stored(root) == before


def test_nothing_stored_is_lost_on_a_full_disk(with_stores, tree, run, monkeypatch):
    root, commands = with_stores
    before = stored(root)
    tree({"jobs/job.py": "from shop.cart import Lost\nclass Other: ..."})

    def no_room(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_room)
    for command in (*commands[:3], ("html", root, "-o", root / "design/a.html")):
        done = run(*command)
        assert (done.code, "No space left on device" in done.err) == (2, True)
        assert stored(root) == before


def test_diff_refuses_a_copy_that_the_disk_has_no_room_for(committed, run, monkeypatch):
    root, real = committed(TREE), open

    def no_room(file, mode="r", *more, **named):
        if mode == "xb" and str(file).endswith(".py"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(file, mode, *more, **named)

    monkeypatch.setattr("builtins.open", no_room)
    done = run("diff", root, "--against", "HEAD")
    assert (done.code, "No space left on device" in done.err) == (2, True)
