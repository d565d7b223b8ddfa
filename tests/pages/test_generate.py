"""`generate` writes the same bytes for the same source, and only ever touches its own files."""

import errno
import os
import signal
import subprocess
import sys

import pytest

SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "shop/__init__.py": '"""Sells things."""\n',
    "shop/cart.py": "class Cart:\n    def total(self): ...\n",
    "shop/pay/__init__.py": "",
    "shop/pay/card.py": "from shop.cart import Cart\nclass Paid(Cart): ...\n",
}
PLUGINS = {
    "plugins/core/core/__init__.py": "class Base: ...\n",
    "plugins/shop/shop/__init__.py": "from core import Base\nclass Cart(Base): ...\n",
}
OUT = "design/generated"


def command(*arguments, prelude="", **options):
    script = f"{prelude}\nfrom extractor.cli.main import main\nmain()"
    return subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, **options
    )


def test_a_unit_gets_an_index_and_a_page_for_each_package(tree, run, pages_in, monkeypatch):
    monkeypatch.chdir(root := tree(SHOP))
    done = run("generate")
    assert (done.code, done.out) == (0, f"{OUT}: 3 pages written, 0 unchanged, 0 removed\n")
    assert list(pages_in(root)) == [f"{OUT}/index.md", f"{OUT}/shop.md", f"{OUT}/shop.pay.md"]


@pytest.mark.parametrize(("here", "way"), [("..", "tree/"), ("shop", "../")])
def test_the_folder_is_printed_from_the_working_folder(tree, run, monkeypatch, here, way):
    monkeypatch.chdir((root := tree(SHOP)) / here)
    assert run("generate", root).out.startswith(f"{way}{OUT}: 3 pages written")


def test_the_output_folder_is_configurable(generated, run):
    root = generated({**SHOP, "system-model.toml": 'output = "./docs/model/api/"'})
    assert "(../../../shop/cart.py)" in (root / "docs/model/api/shop.md").read_text()
    assert run("check", root).code == 0


def test_a_plugin_has_the_same_pages_given_it_or_a_part_or_the_tree(tree, run, pages_in):
    root = tree(PLUGINS)
    run("generate", root / "plugins/shop/shop/__init__.py")
    alone = pages_in(root)
    assert list(alone) == [f"plugins/shop/{OUT}/index.md"]
    run("generate", root / "plugins")
    assert alone.items() <= pages_in(root).items()
    assert f"{OUT}/index.md" in pages_in(root)
    assert run("check", root).code == 0


def test_pages_ignore_hash_seed_locale_and_the_name_of_the_checkout(generated, pages_in):
    many = "".join(
        f"class É{n}(Base, KeyError):\n    def f(self, x: Base): ...\n" for n in range(30)
    )
    root = generated({**PLUGINS, "plugins/shop/shop/many.py": f"from core import Base\n{many}"})
    before = pages_in(root)
    for seed in "12":
        root = root.rename(root.with_name(f"clone{seed}"))
        settings = {"PYTHONHASHSEED": seed, "LC_ALL": "C", "PYTHONUTF8": "0"}
        done = command("generate", "..", cwd=root / "plugins", env=os.environ | settings)
        assert (done.returncode, pages_in(root)) == (0, before)


def test_editing_a_comment_changes_nothing(generated, tree, run):
    source = "def make(): ...\nclass Odd(make()): ...\n"
    root = generated({**SHOP, "shop/odd.py": source})
    assert "- Not known:" in (root / OUT / "shop.md").read_text()
    tree({"shop/odd.py": f"# A comment.\n\n{source}"})
    assert "0 pages written" in run("generate", root).out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_crlf_checkout_is_no_drift_and_is_not_rewritten(generated, run, pages_in, encoding):
    root = generated(SHOP)
    for path, data in pages_in(root).items():
        (root / path).write_bytes(data.decode().replace("\n", "\r\n").encode(encoding))
    assert run("check", root).code == 0
    assert "0 pages written" in run("generate", root).out


def test_orphans_go_but_others_files_and_copies_of_pages_stay(generated, tree, run, pages_in):
    root = generated(SHOP)
    copy = (root / OUT / "shop.pay.md").read_bytes()
    tree({f"{OUT}/notes.md": "Mine.", f"{OUT}/copy.md": copy, f"{OUT}/logo.png": b"\x89PNG"})
    (root / "shop/pay/card.py").unlink()
    assert "2 removed" in run("generate", root).out
    names = ["copy.md", "index.md", "logo.png", "notes.md"]
    assert list(pages_in(root)) == [f"{OUT}/{name}" for name in names]
    assert run("check", root).code == 0


def test_a_plugin_that_lost_its_source_loses_its_pages(generated, run, pages_in):
    root = generated(PLUGINS)
    (root / "plugins/shop/shop/__init__.py").unlink()
    assert f"plugins/shop/{OUT}/index.md:1: drift: page is no longer" in run("check", root).out
    assert run("generate", root).code == 0
    assert list(pages_in(root)) == [f"plugins/core/{OUT}/index.md"]


@pytest.mark.parametrize("name", ["index.md", "Index.md"])
def test_a_hand_written_file_is_never_overwritten(tree, run, pages_in, name):
    root = tree({**SHOP, f"{OUT}/{name}": "Mine."})
    done = run("generate", root)
    assert done.code == 2
    assert f"{OUT}/{name}: not written by system-model" in done.err
    assert pages_in(root) == {f"{OUT}/{name}": b"Mine."}


@pytest.mark.parametrize("link", ["design", OUT, f"{OUT}/index.md"])
def test_nothing_is_written_through_a_link(tree, run, tmp_path, link):
    root = tree(SHOP)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (root / link).parent.mkdir(parents=True, exist_ok=True)
    (root / link).symlink_to(elsewhere / "index.md" if link.endswith(".md") else elsewhere)
    done = run("generate", root)
    assert (done.code, list(elsewhere.iterdir())) == (2, [])
    assert f"{link}:" in done.err


def test_a_file_in_place_of_the_folder_is_named(tree, run):
    done = run("generate", tree({**SHOP, "design": "text"}))
    assert done.code == 2
    assert "design: a file, where pages need a folder" in done.err


def test_an_unreadable_file_stops_only_its_own_unit(generated, tree, run, pages_in):
    root = generated(PLUGINS)
    before = pages_in(root)
    tree(
        {"plugins/shop/shop/bad.py": "class Bad(:\n", "plugins/core/core/new.py": "class New: ..."}
    )
    done = run("generate", root)
    assert done.code == 2
    assert done.err.count("plugins/shop/shop/bad.py:1:") == 1
    changed = {path for path, data in pages_in(root).items() if data != before[path]}
    assert changed == {f"plugins/core/{OUT}/index.md"}
    tree({"system-model.toml": done.err.splitlines()[-1]})
    assert run("generate", root).code == 0


def test_many_files_with_one_fault_take_one_line_and_can_all_be_excluded(tree, run):
    root = tree({**SHOP, **{f"shop/bad{n}.py": "class Bad(:\n" for n in range(9)}})
    cause, _, exclude = run("generate", root).err.splitlines()
    assert cause.startswith("error: shop/bad0.py:1 and 8 more: ")
    tree({"system-model.toml": exclude})
    assert run("generate", root).code == 0


@pytest.mark.parametrize("name", ["generate", "check"])
def test_an_empty_scan_is_refused(tree, run, name):
    done = run(name, tree({"README.md": ""}))
    assert done.code == 2
    assert "nothing to scan" in done.err


@pytest.fixture
def outdated(generated, tree, run, pages_in):
    """A tree whose every page is stale, with the pages as they are and as they should be."""
    root = generated(SHOP)
    new = pages_in(root)
    for path, data in new.items():
        (root / path).write_bytes(data + b"Stale.\n")
    return root, pages_in(root), new


@pytest.mark.parametrize("pages_done", [0, 1, 2])
def test_a_killed_run_leaves_whole_pages_and_the_next_mends_all(
    outdated, run, pages_in, pages_done
):
    root, old, new = outdated
    prelude = (
        f"import os; calls = iter(range({pages_done}, -1, -1))\n"
        "os.fsync = lambda file: next(calls) or os.kill(os.getpid(), 9)"
    )
    assert command("generate", root, "--no-cache", prelude=prelude).returncode == -signal.SIGKILL
    now = pages_in(root)
    assert all(now[path] in (old[path], new[path]) for path in new)
    assert sum(now[path] == new[path] for path in new) == pages_done
    assert run("generate", root).code == 0
    assert pages_in(root) == new


def test_a_write_that_runs_out_of_room_loses_nothing(outdated, run, pages_in):
    root, old, new = outdated
    prelude = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    done = command("generate", root, "--no-cache", prelude=prelude)
    assert (done.returncode, pages_in(root)) == (2, old)
    assert f"index.md: cannot be written: {os.strerror(errno.EFBIG)}" in done.stderr.decode()
    assert run("generate", root).code == 0
    assert pages_in(root) == new
