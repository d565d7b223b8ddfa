"""`unused` lists what nothing reaches, and nothing that may be reached."""

import json

import pytest

DEAD = """
class Orphan:
    def inner(self): ...
def lonely():
    only_for_lonely()
def only_for_lonely(): ...
def again():
    again()
class Cart:
    def __len__(self): ...
    def total(self):
        return self._sum()
    def _sum(self): ...
    def forgotten(self): ...
def main():
    Cart().total()
main()
"""


@pytest.fixture
def unused(tree, run):
    def names(files):
        result = run("unused", tree(files), "--format", "json")
        assert result.code == 0
        return [each["name"] for each in json.loads(result.out)["unused"]]

    return names


def test_what_only_the_unused_use_is_unused(unused, run, tree):
    names = ["Orphan", "lonely", "only_for_lonely", "again", "Cart.forgotten"]
    assert unused({"a.py": DEAD}) == [f"a.{name}" for name in names]
    text = run("unused", tree({})).out
    assert "a.py:5: function a.only_for_lonely (used only by a.lonely)\n" in text
    assert "Not seen: " in text


TARGET = "def target(): ...\n"
METHOD = "class A{}:\n def target(self): ...\n"
REACHED = {
    "entry point": {
        "a.py": TARGET,
        "pyproject.toml": '[project]\nname="a"\nscripts={a="a:target"}',
    },
    "__all__": {"a.py": TARGET + "__all__ = ['target']"},
    "re-export": {"p/a.py": TARGET, "p/__init__.py": "from .a import *"},
    "unknown decorator": {"a.py": "import app\n@app.route\n" + TARGET},
    "value": {"a.py": TARGET + "TABLE = {1: target}"},
    "dotted string": {"a.py": TARGET, "b.py": "X = 'a.target'"},
    "module in a string": {"p/a.py": TARGET, "p/__init__.py": "X = 'p.a'"},
    "module as a value": {"a.py": TARGET, "b.py": "import a, pm\npm.register(a)"},
    "test": {"a.py": TARGET, "tests/test_a.py": "a.target()"},
    "hook of behave": {"features/environment.py": TARGET + "def before_all(context): target()"},
    "benchmark of asv": {"benchmarks/a.py": "class A:\n def setup(s): ...\n def time_load(s): ..."},
    "template": {"a.py": METHOD.format("") + "def f(): A()\nf()", "page.html": "{{ a.target }}"},
    "quoted type": {"a.py": "class target: ...\nMany: TypeAlias = 'list[target]'\nprint(Many)"},
    "other platform": {"a.py": TARGET + "import sys\nif sys.platform == 'win32':\n target()"},
    "unresolved call": {"a.py": METHOD.format("") + "def f(x): x.target(A())\nf(1)"},
    "outside base": {"a.py": "import lib\n" + METHOD.format("(lib.Base)")},
    "inner class of a class with an outside base": {
        "a.py": "import lib\nclass Form(lib.Form):\n class Meta:\n  def target(self): ..."
    },
    "standard base": {
        "a.py": "import ast\n" + METHOD.format("(ast.NodeVisitor)") + "def f(): A()\nf()"
    },
    "handed to a library": {
        "a.py": "import lib\n" + METHOD.format("") + "def f(): lib.use(A)\nf()"
    },
    "computed name": {"a.py": "def on_start(): ...\nglobals()[f'on_{input()}']()"},
    "computed ending, in a test": {
        "a.py": "class CameraProbe: ...",
        "tests/test_a.py": 'getattr(a, f"{name}Probe")',
    },
    "computed beginning": {"a.py": "def visitCall(): ...\nglobals()['visit' + input()]()"},
    "method of a protocol": {
        "a.py": "import typing\nclass P(typing.Protocol):\n def target(self): ...\n"
        + METHOD.format("")
        + "def f(p: P): p.target()\ndef g(): f(A())\ng()"
    },
    "override": {
        "a.py": METHOD.format("")
        + "class B(A):\n def target(self): ...\ndef f(a: A): a.target()\nf(B())"
    },
    "unreadable file": {"a.py": TARGET, "b.py": "target("},
}


@pytest.mark.parametrize("files", REACHED.values(), ids=REACHED)
def test_what_may_be_reached_is_not_listed(unused, files):
    assert unused({**files, "z.py": "def dead(): ..."}) == ["z.dead"]


def test_public_names_of_a_distribution_stand_apart(tree, run):
    root = tree(
        {"pyproject.toml": '[project]\nname="a"', "a.py": "def offered(): ...\ndef _own(): ..."}
    )
    own, public, _ = run("unused", root).out.split("\n\n")
    assert own == "a.py:2: function a._own"
    assert public.endswith("may use them:\na.py:1: function a.offered")


def test_ruby_is_not_judged(tree, run):
    out = run("unused", tree({"Gemfile": "", "lib/a.rb": "class A\nend\n"})).out
    assert out.startswith("Nothing is known to be unused.")
    assert "Not judged: ruby" in out


@pytest.mark.parametrize("decorator", ["", "@staticmethod\n  "])
@pytest.mark.parametrize(
    "use",
    [
        "__eq__ = __lt__ = _helper",
        "size = property(_helper)",
        "TABLE = {'a': _helper}",
        "LIMIT = _helper(1)",
        "@_helper\n  def __len__(self): ...",
        "def __len__(self, step=_helper): ...",
    ],
)
def test_the_body_of_a_class_uses_the_methods_that_it_names(tree, run, decorator, use):
    source = f"class A:\n  {decorator}def _helper(x): ...\n  def _idle(self): ...\n  {use}"
    source += "\ndef main(): A()\nmain()"
    found = json.loads(run("unused", tree({"m.py": source}), "--format", "json").out)["unused"]
    assert [each["name"] for each in found] == ["m.A._idle"]
