import ast
import json
import os
import sys
import time
from pathlib import Path

import pytest

from extractor.languages.python.verifying import running

# No reader of source can know either of these.
HIDDEN = """
    import codecs
    globals()[codecs.decode("Uvqqra", "rot13")] = type(str(object)[:0] + "Hidden", (), {})
"""
REBASED = """
    class Old: pass
    class New: pass
    class Child(Old): pass
    list(map(setattr, [Child], ["__bases__"], [(New,)]))
"""


@pytest.fixture(autouse=True)
def own_interpreter(monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)


@pytest.fixture
def verify(tree, run):
    def verified(files, *options, path="."):
        result = run("coverage", tree(files) / path, "--verify", "--format", "json", *options)
        found = json.loads(result.out)["verification"]
        assert result.code == bool(found["differences"])
        assert "runs the code" in result.err
        found["not_imported"] = {each["path"]: each["reason"] for each in found["not_imported"]}
        return found

    return verified


def test_every_form_agrees(verify):
    found = verify(
        {
            "shop/__init__.py": "from .forms import Spot as Point",
            "shop/forms.py": """
                import collections, dataclasses, enum, typing
                class Spot(collections.namedtuple("Spot", "x y")):
                    class __Inner(KeyError): pass
                class Row(typing.TypedDict): a: int
                class Wide(Row): b: int
                Colour = enum.IntEnum("Colour", "red")
                Made = dataclasses.make_dataclass("Made", ["x"])
                T = typing.TypeVar("T")
                class Box(typing.Mapping[str, T]): pass
                def make():
                    class Local(Spot): pass
                    return Local
                class Late(make()): pass
                Alias = Late
            """,
            "shop/third.py": """
                import click, shop
                class Go(click.Group, shop.forms.Box): pass
            """,
        }
    )
    assert (found["differences"], found["not_imported"], found["checked"]) == ([], {}, 9)


def test_a_class_without_a_card_is_reported_once_in_its_own_module(verify):
    found = verify({"a.py": "from b import Hidden as Again", "b.py": HIDDEN})
    assert [(d["path"], d["name"], d["kind"]) for d in found["differences"]] == [
        ("b.py", "b.Hidden", "no-card")
    ]


def test_another_mro_is_reported(verify):
    assert verify({"a.py": REBASED})["differences"] == [
        {
            "path": "a.py",
            "name": "a.Child",
            "kind": "mro",
            "line": 3,
            "model": ["a.Child", "a.Old", "builtins.object"],
            "interpreter": ["a.Child", "a.New", "builtins.object"],
        }
    ]


def test_an_incomplete_mro_that_lacks_a_class_of_the_tree_differs(verify):
    found = verify({"a.py": "class A: pass\nclass B(eval('A'[::-1])): pass"})
    assert [each["name"] for each in found["differences"]] == ["a.B"]


@pytest.mark.parametrize(
    ("output_format", "lines"),
    [
        ("text", ["b.py: b.Hidden has no card", "  interpreter  a.Child, a.New, builtins.object"]),
        ("markdown", ["- `b.py`: `b.Hidden` has no card", "- `a.py:3`: `a.Child` has another MRO"]),
    ],
)
def test_formats_for_people(tree, run, output_format, lines):
    root = tree({"a.py": REBASED, "b.py": HIDDEN, "c.py": "raise OSError('<b>\\x1b')"})
    result = run("coverage", root, "--verify", "--format", output_format)
    assert result.code == 1
    assert set(lines) <= set(result.out.split("\n"))
    assert "2 differences; imported 2 of 3 files, checked 3 of 3 cards" in result.out
    assert "not imported: OSError" in result.out
    assert "\x1b" not in result.out


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("import not_installed", "ModuleNotFoundError: No module named 'not_installed'"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("input()", "EOFError: EOF when reading a line"),
        ("import os; os._exit(0)", "it ended the process"),
        ("import time; time.sleep(600)", "it ran for over 2 s"),
    ],
)
def test_a_module_that_does_not_import_is_no_evidence(verify, statement, reason):
    files = {
        "a.py": "import m\nclass A: pass",
        "m.py": f"{HIDDEN}\n    {statement}",
        "z.py": "class Z: pass",
    }
    found = verify(files, *(["--timeout", "2"] if "sleep" in statement else []))
    assert set(found["not_imported"]) == {"a.py", "m.py"}
    assert found["not_imported"]["m.py"] == reason
    assert (found["differences"], found["checked"]) == ([], 1)


def test_a_module_that_misbehaves_disturbs_nothing(verify, tmp_path):
    found = verify(
        {
            "a.py": """
                import os, sys, threading, time
                print("{noise"); open("litter", "w").close()
                threading.Thread(target=time.sleep, args=[600]).start()
                class Touchy(type):
                    def __getattribute__(cls, name): raise SystemExit
                class A(metaclass=Touchy): pass
                os.chdir("/"); sys.stdout.close()
            """,
            "b.py": "class B: pass",
        }
    )
    assert (found["not_imported"], found["checked"]) == ({}, 3)
    assert sorted(path.name for path in (tmp_path / "tree").rglob("*")) == ["a.py", "b.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_process_that_a_module_starts_is_ended(verify, tmp_path):
    verify(
        {
            "a.py": f"""
                import pathlib, subprocess
                child = subprocess.Popen(["sleep", "600"])
                pathlib.Path({str(tmp_path / "pid")!r}).write_text(str(child.pid))
            """
        }
    )
    command = Path("/proc", (tmp_path / "pid").read_text(), "cmdline")
    for _ in range(500):
        try:
            if not command.read_bytes():
                return
        except OSError:
            return
        time.sleep(0.01)
    pytest.fail("it is still running")


def test_programs_stubs_and_shadowed_modules_are_not_run(verify, tmp_path):
    run_me = f"open({str(tmp_path / 'ran')!r}, 'w')"
    files = {"setup.py": run_me, "p/__main__.py": run_me, "s.pyi": "class S: ...", "os.py": run_me}
    assert verify(files)["not_imported"] == {
        "os.py": "`import os` gives another module",
        "p/__main__.py": "it is a program",
        "s.pyi": "it is a stub",
        "setup.py": "it is a program",
    }
    assert not (tmp_path / "ran").exists()


def test_nothing_runs_without_the_flag(tree, run, tmp_path):
    root = tree({"a.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    assert run("coverage", root).code == 0
    assert run("coverage", root, "--python", sys.executable).code == 2
    assert not (tmp_path / "ran").exists()


PLUGINS = {
    "plugins/core/src/core/__init__.py": "class Base: pass",
    "plugins/a/scripts/main.py": "import core, util\nclass Config(core.Base, util.Help): pass",
    "plugins/a/scripts/util.py": "class Help: pass",
    "plugins/b/scripts/main.py": "import util\nclass Config(util.Help): pass",
    "plugins/b/scripts/util.py": "class Help(dict): pass",
}


@pytest.mark.parametrize(("path", "checked"), [(".", 5), ("plugins/a", 2)])
def test_plugins_share_bases_but_not_names(verify, path, checked):
    found = verify(PLUGINS, path=path)
    assert (found["differences"], found["not_imported"], found["checked"]) == ([], {}, checked)


def test_a_package_by_itself(verify):
    files = {"p/__init__.py": "class A: pass", "p/b.py": "import p\nclass B(p.A): pass"}
    assert verify(files, path="p")["checked"] == 2


def test_the_model_is_built_for_the_interpreter_not_the_configured_target(verify):
    found = verify(
        {
            "system-model.toml": 'python = "3.8"\nplatform = "plan9"',
            "a.py": """
                import enum, sys
                if sys.version_info >= (3, 11) and sys.platform != "plan9":
                    class A(enum.IntEnum): pass
                else:
                    class A: pass
            """,
        }
    )
    assert (found["differences"], found["checked"]) == ([], 1)


@pytest.mark.skipif(os.name == "nt", reason="needs a shell")
def test_the_environment_of_the_workspace_is_the_default(tree, run):
    root = tree({"a.py": "", ".venv/bin/python": f'#!/bin/sh\nexec "{sys.executable}" "$@"'})
    (root / ".venv/bin/python").chmod(0o755)
    assert f"with {root / '.venv/bin/python'}" in run("coverage", root, "--verify").err


@pytest.mark.parametrize("program", ["no-such-python", "true"])
def test_a_wrong_interpreter_is_an_error(tree, run, program):
    result = run("coverage", tree({"a.py": ""}), "--verify", "--python", program)
    assert result.code == 2
    assert result.err.startswith(f"error: {program}: ")


def test_the_probe_needs_only_an_old_python():
    source = Path(running.__file__).with_name("probe.py").read_text()
    nodes = list(ast.walk(ast.parse(source, feature_version=(3, running.OLDEST_MINOR))))
    imported = [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
    imported += [n.module for n in nodes if isinstance(n, ast.ImportFrom)]
    assert {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names
