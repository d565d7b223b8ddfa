"""What `wiring` finds, and what it rightly passes over."""

import json
import subprocess

import pytest

ABC = "from abc import ABC, abstractmethod\n"
HOOK = ABC + "class Base(ABC):\n  @abstractmethod\n  def run(self, job): ...\n"
CALLER = "class Base:\n  def run(self, job): ...\n  def go(self): self.run({})\n"
PLUGGY = """
import pluggy
spec = pluggy.HookspecMarker("shop")
impl = pluggy.HookimplMarker("shop")
class Specs:
  @spec
  def priced(self, cart, total): ...
"""


def project(name, *lines):
    return "\n".join([f'[project]\nname = "{name}"', *lines])


@pytest.fixture
def found(tree, run):
    """The messages for {path: text}, or for the text of m.py."""

    def messages(files):
        root = tree({"m.py": files} if isinstance(files, str) else files)
        result = run("check", root, "--only", "wiring", "--format", "json")
        said = [f["message"] for v in json.loads(result.out)["verdicts"] for f in v["findings"]]
        assert result.code == int(bool(said))
        return said

    return messages


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"a.py": "def charge(): ...", "b.py": "from a import charg"},
            "missing-name: a has no charg. Did you mean charge?",
        ),
        ({"p/__init__.py": "", "b.py": "import p.gone"}, "missing-name: p has no gone"),
        ({"p/__init__.py": "", "b.py": "from p import get_version"}, "p has no get_version"),
        ({"p/__init__.py": "", "p/a.py": "CARD_CLASS = 'p.a.Card'"}, "p.a has no Card"),
        ("class A:\n  def f(self): self.g()\nA()", "m.A has no g"),
        ("class A: ...\nclass B(A):\n  def f(self): super().f()\nB()", "m.B has no f"),
        ("class A:\n  def f(self): ...\nclass B(A):\n  def f(self): self.g()", "m.B has no g"),
        ("class A: ...\ndef f(a: A): a.size", "m.A has no size"),
        ("def f(a): ...\nf()", "bad-call: m.f needs a, which it does not get"),
        (
            "import lib\nclass M(lib.Manager):\n  def f(self, a): ...\n"
            "class A(lib.Model):\n  objects = M()\nA.objects.f()",
            "m.M.f needs a",
        ),
        ("def f(a): ...\nf(1, 2)", "m.f takes 1 positional argument, but gets 2"),
        ("def f(size=1): ...\nf(sise=1)", "m.f has no parameter sise. Did you mean size?"),
        ("def f(a, /): ...\nf(a=1)", "m.f takes a by position only"),
        ("def f(a): ...\nf(1, a=1)", "m.f gets a both by position and by name"),
        ("def f(*, a): ...\nf(*[1])", "m.f needs a"),
        ("import dataclasses\n@dataclasses.dataclass\nclass A:\n  x: int\nA()", "m.A needs x"),
        (
            CALLER.format("job=1") + "class P(Base):\n  def run(self, task): ...",
            "bad-override: m.P.run cannot take the calls of m.Base.run: it has no parameter job",
        ),
        (
            "import dataclasses\n@dataclasses.dataclass\nclass A:\n  x: int\n"
            "class B(A):\n  def __init__(self): super().__init__()",
            "m.A needs x",
        ),
        (HOOK + "class P(Base):\n  def run(self): ...", "m.P.run cannot take the calls"),
        (
            HOOK + "class P(Base): ...\nP()",
            "not-implemented: m.P does not implement run, but is instantiated at m.py:6",
        ),
        (PLUGGY + "@impl\ndef pricd(cart): ...", "shop specifies no pricd. Did you mean priced?"),
        (PLUGGY + "class P:\n  @impl\n  def priced(self, tax): ...", "m.P.priced takes tax"),
        (
            {"lib/shop.rb": "module Shop\n  class Cart; end\n  X = Shop::Kart\nend\n"},
            "Shop has no Kart. Did you mean Cart?",
        ),
    ],
)
def test_one_fault_is_one_finding(found, files, expected):
    [message] = found(files)
    assert expected in message


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "def __getattr__(name): ...", "b.py": "from a import x"},
        {"m.py": "class A:\n  def parse(text): text.lower()\n  SPEC = {'a': parse}\nA()"},
        {
            "m.py": "class A:\n  def f(self): ...\nclass B(A):\n  def f(self): self.model\n"
            "if new: C = type('C', (A,), {})\nelse: C = type('C', (B,), {'model': 1})"
        },
        {
            "a.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n  from b import X",
            "b.py": "import a\nX = 1\na.X = X",
            "c.py": "import b\nfrom a import X",
        },
        {"m.py": "class A: ...\ndef f(a: A): a.x, a.y, a.z"},
        {"m.py": "class A:\n  def g(self): ...\ndef f(a: A):\n  if old: a.g(1)\n  else: a.g()"},
        {"q.py": "class S: ...\nKind = type", "m.py": "import q\nclass A:\n  q: q.Kind = q.S"},
        {"a.py": "", "b.py": "try:\n  from a import x\nexcept ImportError: ..."},
        {"p/__init__.py": "", "p/a.py": "from p import _version, api_pb2"},
        {"p/__init__.py": "", "p/a.py": "from p import fast", "p/fast.cpython-312.so": b""},
        {"__init__.py": "", "a.py": "from . import test_a", "test_a.py": ""},
        {"p/__init__.py": "import logging\nlogging.getLogger('p.security.BadSession')"},
        "import lib\nclass A(lib.Base):\n  def f(self): self.g()\nA()",
        "class A: ...\nclass B(A):\n  def f(self): self.left_to_subclasses()",
        "class Meta(type):\n  def f(cls): return cls.tag\nMeta('A', (), {'tag': 1})",
        "class Mixin:\n  def f(self): return self.g() + super().f()",
        "class A:\n  def f(self): self.g()\nclass B(A):\n  def g(self): ...\nB()",
        "class A: ...\ndef f(name):\n  a = A()\n  setattr(a, name, 1)\n  return a.size",
        "class A:\n  def __init__(self, kind): self.__class__ = kind\nA(int).real",
        "import typing\nclass A(typing.NamedTuple):\n  f: object = lambda x: x\nA().f(1)",
        "import typing\nclass A(typing.Protocol): ...\ndef f(a: A): a.more",
        "import lib\n@lib.inject\ndef f(a): ...\nf()",
        "def f(a, b): ...\nf(*[1], **{})",
        "class A:\n  def f(self): ...\n  def g(self): self.f(1)\nclass B(A):\n  def f(s, x=0): 1",
        CALLER.format("1") + "class P(Base):\n  def run(self, task, more=None): ...",
        CALLER.format("1") + "class P(Base):\n  def run(self): ...\n  def go(self): self.run()",
        HOOK + "class P(Base): ...",
        HOOK + "  def go(self): self.run()\nclass P(Base):\n  def run(self): ...",
        "import typing\nclass H(typing.Protocol):\n  def __call__(s, w): ...\ndef f(h: H): h()",
        HOOK + "import lib\nclass P(lib.Runner, Base): ...\nP()",
        ABC + "class A:\n  @abstractmethod\n  def f(self): ...\nA()",
        PLUGGY + "@impl\ndef priced(total, extra=1): ...",
        PLUGGY + "@impl(optionalhook=True)\ndef other(): ...",
        PLUGGY + "@impl(specname='priced')\ndef second(cart): ...",
    ],
)
def test_what_may_work_is_no_finding(found, files):
    assert found(files) == []


def test_a_module_that_git_ignores_may_exist(tree, found):
    subprocess.run(["git", "init", "-q", tree({".gitignore": "local.py"})], check=True)
    assert found({"p/__init__.py": "", "p/a.py": "from p import local, other"}) == [
        "missing-name: p has no other"
    ]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("pay.cards:Visa", []),
        ("pay.cards:Visa.run [fast]", []),
        ("requests:get", []),
        ("pay.cards.Visa", []),
        ("pay.cards.Vsa", ["there is no module pay.cards.Vsa"]),
        ("pay.cards:Vsa", ["pay.cards has no Vsa. Did you mean Visa?"]),
        ("pay.cards:Visa.rn", ["pay.cards.Visa has no rn. Did you mean run?"]),
        ("pay.card:Visa", ["there is no module pay.card. Did you mean cards?"]),
        ("pays.cards:Visa", ["there is no module pays. Did you mean pay?"]),
        ("pay.cards:Base", ["does not implement run, but is the entry point visa"]),
    ],
)
def test_entry_points(found, target, expected):
    lines = 'dependencies = ["requests"]', "[project.entry-points.shop]", f'visa = "{target}"'
    source = HOOK + "class Visa(Base):\n  def run(self, job): ..."
    files = {
        "pyproject.toml": project("pay", *lines),
        "pay/__init__.py": "",
        "pay/cards.py": source,
    }
    said = found(files)
    assert len(said) == len(expected)
    assert all(map(str.endswith, said, expected))


def test_two_units_claim_one_entry_point(found):
    files = {}
    for name in "ab":
        files[f"{name}/pyproject.toml"] = project(name, "[project.scripts]", f'go = "{name}:f"')
        files[f"{name}/{name}.py"] = "def f(): ..."
    assert found(files) == [
        f"bad-entry-point: {rival} also claims the entry point go in console_scripts"
        for rival in "ba"
    ]


@pytest.mark.parametrize(
    ("declared", "source", "expected"),
    [
        ("dependencies = []", "import tax", "pay imports tax, but does not declare tax"),
        ("dependencies = []", "def f():\n  import tax", "does not declare tax"),
        ('dependencies = ["shop"]', "import tax", "does not declare tax"),
        ('optional-dependencies = {x = ["tax"]}', "import tax", "only for the extra x"),
        ('optional-dependencies = {x = ["tax"]}', "def f():\n  import tax", None),
        ('dependencies = ["Tax>=1"]', "import tax", None),
        ('dependencies = ["shop[full]"]', "import tax", None),
        ("dependencies = []", "try:\n  import tax\nexcept ImportError: ...", None),
        ("dependencies = []", "import typing\nif typing.TYPE_CHECKING:\n  import tax", None),
        ('dynamic = ["dependencies"]', "import tax", None),
        ('dynamic = ["dependencies"]\noptional-dependencies = {x = ["y"]}', "import tax", None),
        ('dynamic = ["optional-dependencies"]', "def f():\n  import tax", None),
        ('[tool.briefcase]\nrequires = ["../tax"]', "import tax", None),
    ],
)
def test_dependencies(found, declared, source, expected):
    said = found(
        {
            "tax/pyproject.toml": project("tax"),
            "tax/tax/__init__.py": "",
            "shop/pyproject.toml": project("shop", 'optional-dependencies = {full = ["tax"]}'),
            "shop/shop/__init__.py": "",
            "pay/pyproject.toml": project("pay", declared),
            "pay/pay/__init__.py": source,
        }
    )
    assert [message.endswith(expected or "") for message in said] == [True] * bool(expected)


def test_pins_give_abstract_methods_signatures_and_distributions(found):
    run = {"name": "run", "parameters": [{"name": "self"}, {"name": "job"}], "sorts": ["abstract"]}
    base = {
        "ancestors": ["builtins.object"],
        "metaclass": "abc.ABCMeta",
        "abstract": ["run"],
        "methods": [run],
    }
    pins = {
        "format": 1,
        "distributions": [{"name": "the-host", "version": "1", "modules": ["host"]}],
        "classes": {"host.Base": base},
    }
    source = "import host\nclass A(host.Base): ...\nclass B(host.Base):\n  def run(self): A()"
    files = {"pyproject.toml": project("pay"), "pay/__init__.py": source}
    said = found(files | {"design/outside.json": json.dumps(pins)})
    codes = [message.partition(":")[0] for message in said]
    assert codes == ["undeclared-dependency", "not-implemented", "bad-override"]


def test_findings_warn_until_the_config_makes_them_block_and_a_baseline_accepts_them(tree, run):
    root = tree({"m.py": "def f(): ...\nf(1)"})
    run("generate", root)
    warned = run("check", tree({"system-model.toml": "wiring = false"}))
    assert (warned.code, "m.py:2: wiring (warning): bad-call" in warned.out) == (0, True)
    plain = run("check", tree({"system-model.toml": ""}))
    assert (plain.code, "m.py:2: wiring: bad-call" in plain.out) == (1, True)
    assert "`system-model check --update-baseline`. `wiring = false`" in plain.out
    assert run("check", root, "--update-baseline").code == 0
    tree({"m.py": "def f(): ...\n\nf(1)"})
    assert run("check", root).code == 0
    tree({"m.py": "def f(): ...\nf()"})
    mended = run("check", root)
    assert (mended.code, "is no longer a breach" in mended.out) == (1, True)


@pytest.mark.parametrize(("more", "count"), [("", 2), ('bsd = "b"', 0)])
def test_back_ends_that_serve_several_names_may_share_one(found, more, count):
    group = "[project.entry-points.backends]"
    files = {
        "a/pyproject.toml": project("a", group, 'linux = "a"'),
        "b/pyproject.toml": project("b", group, 'linux = "b"', more),
    }
    assert len(found(files | {"a/a.py": "", "b/b.py": ""})) == count


@pytest.mark.parametrize(("folder", "names"), [("probes", ["fast"]), ("src/app", ["fast", "slow"])])
def test_only_code_that_is_not_installed_may_rely_on_what_tests_assign(found, folder, names):
    files = {
        "pyproject.toml": project("app"),
        "src/app/__init__.py": "class App: ...",
        "tests/conftest.py": "app.slow = self.fast = app.fast == 1",
        f"{folder}/probe.py": "from app import App\nApp().fast\nApp().slow",
    }
    assert found(files) == [f"missing-name: app.App has no {name}" for name in names]


def test_a_second_try_after_a_type_error_is_meant_for_an_older_override(found):
    text = "class Base:\n  def run(self, job, ttl): ...\n  def log(self, text): ...\n"
    text += "  def go(self):\n    try: self.run(1, 2)\n    except {}: self.{}\nBase().go()\n"
    assert found(text.format("TypeError", "run(1)")) == []
    assert len(found(text.format("TypeError", "log()"))) == 1
    assert len(found(text.format("OSError", "run(1)"))) == 1


def test_a_part_of_a_namespace_is_found_in_its_distribution(found):
    bins = {"name": "cloudy-bins", "version": "1", "modules": ["cloudy.bins"]}
    pins = {"format": 1, "distributions": [bins]}
    files = {
        "pyproject.toml": '[project]\nname = "kiln"\nversion = "1"',
        "kiln/__init__.py": "from cloudy import bins",
        "design/outside.json": json.dumps(pins),
    }
    [message] = found(files)
    assert "does not declare cloudy-bins" in message


def test_an_entry_point_that_the_wheel_leaves_out(found):
    project = """
        [build-system]
        build-backend = "setuptools.build_meta"
        [project]
        name = "kiln"
        scripts = { kiln = "kiln.fire:main" }
        [tool.setuptools]
        packages = ["kiln"]
    """
    files = {"kiln/__init__.py": "", "kiln/fire/__init__.py": "def main(): ..."}
    [message] = found(files | {"pyproject.toml": project})
    assert "the wheel leaves out kiln.fire" in message
    start = {"kiln/__init__.py": "from .fire import main"}
    [message] = found(start | {"pyproject.toml": project.replace("kiln.fire:", "kiln:")})
    assert "the wheel leaves out kiln.fire" in message
    assert not found({"MANIFEST.in": "graft kiln"})
