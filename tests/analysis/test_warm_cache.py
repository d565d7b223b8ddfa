"""After any edit, each command gives with the cache what it gives without.

To try a new kind of edit, add a choice, a slot or a file to `CHOICES`. For a longer search, set
SYSTEM_MODEL_TEST_SEEDS to the number of seeds.
"""

import os
import random
import shutil
from itertools import pairwise

import pytest

import extractor
from extractor.cli.main import COMMANDS, cli

PROJECT = '[project]\nname = "{0}"\n[tool.setuptools.packages.find]\nwhere = ["{1}"]\n'
GUARDED = "try:\n from .{0} import {1}\nexcept ImportError:\n {1} = dict"

# Each file is a list of slots, and each slot has its choices. None stands for no file.
# Paths are relative to the workspace.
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
        [
            "def helper(): pass",
            "def helper() -> Other: ...",
            "def helper():\n return Other",
            "def helper():\n return Other()",
        ],
        ["def use(it):\n it.run()", "def use(it):\n return it", "def use(it):\n it.size"],
        [
            "def make(name):\n return type(name, (KeyError,), {})",
            "def make(name):\n class Made:\n  def go(self): Other()\n return Made",
            "def make(name):\n print(name)",
        ],
        ["TABLE = [namedtuple('Row', 'a')]", "TABLE = [Other]"],
        ["def long(self):\n Other()", "def long(self):\n helper()\n helper()"],
    ],
    "host/host/web/__init__.py": [[None, "", '"""The site."""']],
    "host/host/web/views.py": [
        ["from typing import Protocol\nfrom host import base, extra"],
        ["class Gateway(Protocol):\n def charge(self): ...", "class Gateway(base.Other):"],
        [" pass", " _token: str", " _token = 1", " token: str"],
        ["class View(Gateway):", "class _View(Gateway):", "class View(base.Base):"],
        [" def __init__(self):"],
        ["  self._part = base.Other()", "  self._part = extra.helper()", "  self._part = 1"],
        [" def show(self):\n  self._part.run()"],
        ["  extra.use(base.Other())", "  extra.use(self)", "  extra.use(base.Base()).run()"],
    ],
    "host/design/templates/card.md.j2": [
        [None, None, "{{ card.title }}", "{{ card.model.line }} {{ card.model.used_by }}"]
    ],
    "README.md": [[None, "# Shop\n\nIt sells.", "# Store\n\nIt keeps."]],
    "../site/library/__init__.py": [
        [None, "", "from host.base import Other"],
        ["class Model(dict): pass", "class Model:\n def save(self): pass", "Model = Other"],
    ],
    "../site/library-1.dist-info/METADATA": [["Name: library\nVersion: 1"]],
    "../site/library-1.dist-info/RECORD": [["library/__init__.py,,"]],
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
        ["", "import library\nclass Stored(library.Model): pass"],
        ["class Two(One):\n def go(self):"],
        ["  super().go()", "  self.gone", '  print("host.base.Base", "host.extra.helper")'],
    ],
    "plugins/two/host.py": [[None, None, None, "class Base: pass"]],
    "system-model.toml": [
        ["", "", 'python = "3.13"', 'exclude = ["cycle.py"]'],
        ["", "", "", 'detail = "full"'],
        ["", "", 'search-paths = ["../site"]'],
    ],
    "design/outside.json": [[None, None, '{"format": 1}']],
}

# Types that reach a file through the bodies of others.
INFERRED = {
    "kiln/__init__.py": [["", "", "import sys, kiln.parts\nsys.modules['kiln.old'] = kiln.parts"]],
    "kiln/parts.py": [
        ["class Pot:\n def fire(self):", "class Pot:\n def glaze(self):"],
        ["  return self", "  return Tile()", "  pass"],
        ["class Tile:\n def fire(self):", "class Tile(Pot):\n def cut(self):"],
        ["  return Pot()", "  return type(self)()"],
        ["", "def __getattr__(name):\n if name == 'Jug':\n  return Pot\n raise AttributeError"],
    ],
    "kiln/shelf.py": [
        ["class Shelf:\n def __init__(self, thing):\n  from kiln.parts import Pot, Tile"],
        ["  self.top = thing", "  self.top = Pot()", "  self.top = self.take()"],
        [" def take(self):\n  from kiln import make"],
        ["  return self.top", "  return make.fresh(self)", "  return None"],
        [" def put(self, thing):", " def put(self, thing: 'Shelf'):"],
        ["  thing.fire()\n  thing.top"],
    ],
    "kiln/make.py": [
        ["from importlib import import_module\ndef fresh(given):\n from kiln import parts"],
        [
            " return parts.Pot()",
            " return given",
            " return given.take()",
            " def inner(): pass\n return parts.Jug()",
            " return load('parts', 'Tile')()",
            " def inner():\n  return parts.Pot()\n return inner",
            " def inner():\n  return parts.Tile()\n return inner",
        ],
        ["def load(module, name):"],
        [" return getattr(import_module('kiln.' + module), name)", " return name"],
        ["def _check(thing):\n thing.fire()\n thing.cut()"],
        ["def _pair(one, other):\n one.fire()\n other.cut()"],
    ],
    "kiln/work.py": [
        [None, "", "", "", "\n"],
        ["from kiln import make, parts, shelf\ndef work():"],
        [" shelf.Shelf(parts.Pot())", " shelf.Shelf(parts.Tile())", " pass"],
        [" make._check(parts.Tile())", " make._check(make.fresh(1))", " print(make._check)", ""],
        [" make.fresh(1)().fire()"],
        [" made = make.fresh(parts.Tile())\n make._pair(made, made)"],
    ],
    "kiln/hooks.py": [
        [None, "", "", ""],
        ["from kiln.parts import Pot, Tile\nfrom pytest import hookspec, fixture"],
        [
            "@hookspec\ndef pytest_fire(pot: Pot): ...",
            "@hookspec\ndef pytest_fire(pot: Tile): ...",
            "@hookspec\ndef pytest_fire(pot): ...",
            "",
        ],
        ["@fixture\ndef jar():", "@fixture(name='urn')\ndef jar():"],
        [" return Pot()", " yield Tile()"],
        ["def run(self):"],
        [" self.hook.pytest_fire(pot=Pot())", " self.hook.pytest_fire(pot=Tile())", " pass"],
    ],
    "plugins/dip/dip.py": [
        ["from kiln.shelf import Shelf\nimport kiln.old"],
        ["class Dip(Shelf):\n def put(self, thing):\n  thing.fire()\n  self.take().fire().fire()"],
        ["", "def go(shelf: Shelf):\n shelf.top.fire()"],
    ],
    "plugins/dip/marks.py": [["def pytest_fire(pot):\n pot.cut()\ndef test_it(jar):\n jar.cut()"]],
}

# Each is run in the workspace. The pages of `generate` and the pins of `pin` are compared too.
RUNS = [
    "extract",
    "coverage",
    "check",
    "generate",
    "show Other",
    "unused",
    "diff --against ../earlier",
    "upgrade plugins --from ../earlier/host --to host",
    "html --output -",
    "init --print",
    "pin --from ../site",
]
SEEDS = int(os.environ.get("SYSTEM_MODEL_TEST_SEEDS", 0))


def random_edits(roots, seed, count, choices=CHOICES):
    """Writes the same tree to each root, and says what each edit changed."""
    chance = random.Random(seed)
    state = {path: [chance.choice(slot) for slot in slots] for path, slots in choices.items()}
    places = [
        (path, at) for path, slots in choices.items() for at, slot in enumerate(slots) if slot[1:]
    ]
    edited = dict(state)
    for _ in range(count):
        for file, lines in [(root / path, state[path]) for root in roots for path in edited]:
            file.parent.mkdir(parents=True, exist_ok=True)
            if None in lines:
                file.unlink(missing_ok=True)
            else:
                file.write_text("\n".join(lines) + "\n")
        yield edited
        edited = {}
        for path, at in chance.sample(places, chance.choice([1, 1, 3])):
            others = [choice for choice in choices[path][at] if choice != state[path][at]]
            edited[path] = state[path][at] = chance.choice(others)


def files_below(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("seed", range(SEEDS or 5))
@pytest.mark.parametrize("choices", [CHOICES, INFERRED], ids=["declared", "inferred"])
def test_the_model_is_that_of_a_fresh_run(tmp_path, seed, choices):
    root, models = tmp_path / "now", []
    for edit in random_edits([root], seed, 40, choices):
        models.append(extractor.extract(root))
        assert models[-1] == extractor.extract(root, cache=False), edit
    assert sum(one != other for one, other in pairwise(models)) > 5


@pytest.mark.parametrize("seed", range(SEEDS or 3))
def test_every_command_gives_what_a_fresh_run_gives(tmp_path, run, monkeypatch, seed):
    warm, cold, outputs = tmp_path / "warm/now", tmp_path / "cold/now", set()

    def output(root, *words):
        monkeypatch.chdir(root)
        done = run(*words)
        out, err = (text.replace(str(root.parent), "") for text in (done.out, done.err))
        return done.code, out, err, files_below(root)

    for step, edit in enumerate(random_edits([warm, cold], seed, 10)):
        for root in (warm, cold) if step % 3 == 0 else ():
            shutil.rmtree(root.with_name("earlier"), ignore_errors=True)
            shutil.copytree(root, root.with_name("earlier"))
        # The first of them meets the edit.
        for words in map(str.split, random.Random(seed + step).sample(RUNS, len(RUNS))):
            cached = output(warm, *words)
            assert cached == output(cold, *words, "--no-cache"), (words, edit)
            outputs |= {(words[0], cached[1])} if cached[0] < 2 else set()
    assert len(outputs) > 2 * len(RUNS)


def test_every_command_with_a_cache_is_tried():
    options = {
        name: [each.name for each in cli.get_command(None, name).params] for name in COMMANDS
    }
    cached = {name for name in COMMANDS if "no_cache" in options[name]}
    assert cached == {words.split()[0] for words in RUNS}
