"""After any edit the cached model is that of `--no-cache`, and only what it reaches is resolved."""

import os
import random
import shutil
from itertools import pairwise

import pytest

import extractor
from extractor.languages.python.describing.resolver import PythonResolver

PROJECT = '[project]\nname = "{0}"\n[tool.setuptools.packages.find]\nwhere = ["{1}"]\n'
GUARDED = "try:\n from .{0} import {1}\nexcept ImportError:\n {1} = dict"

# Each file is a list of slots, and each slot has its choices. None stands for no file.
CHOICES = {
    "host/pyproject.toml": [[PROJECT.format("host", "."), PROJECT.format("core", ".")]],
    "host/host/__init__.py": [
        ["", "\n\n"],
        ["from .base import Base", "from .base import *", "from .base import Other as Base", ""],
        ["", '__all__ = ["Base", "extra"]', "from . import extra", "__path__ = []"],
    ],
    "host/host/base.py": [
        ["from abc import ABC, abstractmethod", "# Remark.\nfrom abc import ABC, abstractmethod"],
        ["", "from host.extra import helper", GUARDED.format("cycle", "X")],
        ["class Other(KeyError):\n def run(self): pass", "class Other:\n size = 1"],
        ["class Base(ABC):", "class Base(Other):", "class Renamed:"],
        [" def run(self):", " def run(self, x=1):", " @abstractmethod\n def run(self):"],
        ["  pass", "  self.part = Other()", "  helper()\n  Other().run()", "  import host.extra"],
        ["LIMIT = 1", "LIMIT = Other()", "LIMIT: Other"],
    ],
    "host/host/cycle.py": [
        [None, "", GUARDED.format("base", "Other")],
        ["class X(Other): pass", "X = type('X', (), {})"],
    ],
    "host/host/extra.py": [
        [None, "", "", "", "\n\n", "def broken(:"],
        ["from collections import namedtuple\nfrom host.base import Other"],
        ["def helper(): pass", "def helper() -> Other: ...", "def helper():\n return Other"],
        [
            "def make(name):\n return type(name, (KeyError,), {})",
            "def make(name):\n class Made:\n  def go(self): Other()\n return Made",
            "def make(name):\n print(name)",
        ],
        ["TABLE = [namedtuple('Row', 'a')]", "TABLE = [Other]"],
        ["def long(self):\n Other()", "def long(self):\n helper()\n helper()"],
    ],
    "plugins/one/pyproject.toml": [[PROJECT.format("one", "."), PROJECT.format("one", "src")]],
    "plugins/one/src/one/__init__.py": [
        ["import host", "import host.extra", "import host, one.parts"],
        ["from host import Base", "from host.base import Base", "from host import *"],
        ["from dataclasses import dataclass\nfrom host.extra import make, TABLE, long"],
        ["", "Made = make('Made')", "Row = TABLE[0]", "Data = dataclass(host.base.Other)"],
        ["class One(Base):", "class One(TABLE[0]):", "class One(make('A')):"],
        [" borrowed = long", " size = 2"],
        [" def go(self):"],
        ["  self.run()", "  self.part.run()", "  host.extra.helper().run()", "  host.base.LIMIT.x"],
    ],
    "plugins/one/src/one/parts.py": [[None, "import host.base\nhost.base.LIMIT.gone = 1", "X = 1"]],
    "plugins/two/two.py": [
        [None, "", "from host.extra import TABLE\nclass Line(TABLE[0]): pass"],
        ["from one import One", "from src.one import One", "One = object"],
        ["class Two(One):\n def go(self):"],
        ["  super().go()", "  self.gone", '  print("host.base.Base", "host.extra.helper")'],
    ],
    "plugins/two/host.py": [[None, None, None, "class Base: pass"]],
    "system-model.toml": [
        ["", "", 'python = "3.13"', 'exclude = ["cycle.py"]'],
        ["", "", "", 'detail = "full"'],
    ],
    "design/outside.json": [[None, None, '{"format": 1}']],
}


def write(root, path, lines):
    file = root / path
    file.parent.mkdir(parents=True, exist_ok=True)
    if None in lines:
        file.unlink(missing_ok=True)
    else:
        file.write_text("\n".join(lines) + "\n")


SEEDS = range(int(os.environ.get("SYSTEM_MODEL_TEST_SEEDS", 5)))


def random_edits(root, seed, count):
    """Writes a tree, and gives its state after each edit."""
    chance = random.Random(seed)
    state = {path: [chance.choice(slot) for slot in slots] for path, slots in CHOICES.items()}
    for path, lines in state.items():
        write(root, path, lines)
    slots = [(path, at) for path, found in CHOICES.items() for at in range(len(found))]
    for _ in range(count):
        for path, at in chance.sample(slots, chance.choice([1, 1, 3])):
            state[path][at] = chance.choice(CHOICES[path][at])
            write(root, path, state[path])
        yield state


@pytest.mark.parametrize("seed", SEEDS)
def test_random_edits_give_the_model_of_a_fresh_run(tmp_path, seed):
    models = []
    for state in random_edits(tmp_path, seed, 40):
        models.append(extractor.extract(tmp_path))
        assert models[-1] == extractor.extract(tmp_path, cache=False), state
    assert sum(one != other for one, other in pairwise(models)) > 5


@pytest.mark.parametrize("seed", SEEDS)
def test_random_edits_give_the_reports_of_a_fresh_run(tmp_path, run, monkeypatch, seed):
    root, earlier, reports = tmp_path / "now", tmp_path / "earlier", set()
    for step, state in enumerate(random_edits(root, seed, 15)):
        if step % 3 == 0:
            run("generate", root)
            shutil.rmtree(earlier, ignore_errors=True)
            shutil.copytree(root, earlier)
        for command in (["check", root], ["diff", root, "--against", earlier]):
            cached = run(*command, "--jobs", 2)
            assert cached == run(*command, "--jobs", 1, "--no-cache"), state
            reports.add(cached.out)
    assert len(reports) > 3


@pytest.fixture
def resolved(monkeypatch):
    """The paths that are resolved from now on."""
    paths, part = [], PythonResolver.part
    monkeypatch.setattr(
        PythonResolver, "part", lambda self, path: paths.append(path) or part(self, path)
    )
    return paths


FILES = {
    "p/__init__.py": "",
    "p/base.py": "class Base:\n def run(self):\n  pass\n",
    "p/child.py": "from p import base\nclass Child(base.Base): pass\n",
    "p/grandchild.py": "from p.child import Child\nclass Last(Child): pass\n",
    "p/late.py": "def make():\n from p.base import Base\n Base().run()\n",
    "p/reader_of_late.py": "from p import late\n",
    "p/apart.py": "import p\ntry:\n import p.new\nexcept ImportError: pass\n",
}


@pytest.mark.parametrize(
    ("edit", "reached"),
    [
        ({}, ""),
        ({"p/base.py": "\n\nclass Base:\n def run(self):\n  print(Base())\n"}, "base"),
        ({"p/base.py": "class Base:\n def run(self, x): pass\n"}, "base child grandchild late"),
        ({"p/grandchild.py": "class Last: pass\n"}, "grandchild"),
        ({"p/apart.py": "from p import child\nclass New(child.Child): pass\n"}, "apart"),
        ({"p/new.py": ""}, "apart new"),
    ],
)
def test_an_edit_costs_what_it_reaches(tree, resolved, edit, reached):
    extractor.extract(tree(FILES))
    resolved.clear()
    model = extractor.extract(root := tree(edit))
    assert sorted(set(resolved)) == [f"p/{name}.py" for name in reached.split()]
    assert model == extractor.extract(root, cache=False)


def test_workspaces_without_a_name_keep_their_own_resolutions(tree, resolved):
    root = tree({"one/a.py": "", "one/b.py": "", "two/c.py": "", "two/d.py": ""})
    for name in ("one", "two"):
        assert extractor.extract(root / name).units[0].name == "root"
    resolved.clear()
    extractor.extract(root / "one")
    assert resolved == []


def test_diff_resolves_what_both_sides_share_once(tree, run, resolved):
    root = tree({f"{side}/{path}": text for path, text in FILES.items() for side in ("a/x", "b/x")})
    tree({"b/x/p/grandchild.py": "class Last: pass\n"})
    done = run("diff", root / "b/x", "--against", root / "a/x", "--cache-dir", root / "cache")
    assert "Last" in done.out
    assert [path for path in FILES if resolved.count(path) != 1] == ["p/grandchild.py"]


SEARCHING = {
    "system-model.toml": 'search-paths = ["../site"]',
    "../site/host/__init__.py": "class Base(KeyError): pass",
    "plugin.py": "import host\nclass Plugin(host.Base):\n def run(self):\n  pass\n",
    "other.py": "import later",
}


@pytest.mark.parametrize(
    ("edit", "reached"),
    [
        ({}, ""),
        ({"../site/unused.py": ""}, ""),
        ({"plugin.py": SEARCHING["plugin.py"].replace("pass", "self.run()")}, "plugin"),
        ({"../site/host/__init__.py": "class Base(dict): pass"}, "other plugin"),
        ({"../site/later.py": ""}, "other plugin"),
    ],
)
def test_resolutions_stay_cached_with_search_paths(tree, resolved, edit, reached):
    extractor.extract(tree(SEARCHING))
    resolved.clear()
    model = extractor.extract(root := tree(edit))
    assert sorted(set(resolved)) == [f"{name}.py" for name in reached.split()]
    assert model == extractor.extract(root, cache=False)


def test_ruby_is_kept_as_a_whole(tree):
    root = tree({"lib/a.rb": "class A\nend\n", "lib/b.rb": "class B < A\nend\n", "Gemfile": ""})
    first = extractor.extract(root)
    assert extractor.extract(root) == first
    tree({"lib/a.rb": "class A < StandardError\nend\n"})
    assert [card.error for card in extractor.extract(root).cards] == [True, True]
