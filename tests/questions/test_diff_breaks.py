"""Which units a change to the host breaks."""

import json
import sys

import pytest

HOST = '''
from abc import ABC, abstractmethod
from dataclasses import dataclass
import library

LIMIT = 3

class Failure(Exception): ...

@dataclass
class Job:
    name: str
    size: int = 0

class Root(library.Thing): ...

class Plugin(Root, ABC):
    label = "none"

    def start(self):
        self._run("a", 1)

    def _run(self, name, count):
        """Do the work."""

    def _log(self, text): ...

    @property
    def state(self): ...

    @state.setter
    def state(self, value): ...

def guess(domain, depth=1): ...
'''
PLUGINS = {
    "hook": "class P(api.Plugin):\n  def _run(self, what, times): ...",
    "logs": "class P(api.Plugin):\n  def go(self): self._log('a')",
    "label": "class P(api.Plugin):\n  label = 'mine'",
    "state": "def f(p: api.Plugin): p.state = 1",
    "calls": "api.guess('a', 2)",
    "named": "api.guess(domain='a')",
    "star": "from host.api import *\ndef f(): return LIMIT",
    "raises": "from host import Failure",
    "makes": "def f():\n  job = api.Job('a', 1)\n  job.size = 2",
    "careful": "try:\n  from host.api import LIMIT\nexcept ImportError: ...",
    "untyped": "def f(p): p._log('a')",
    "broken": "api.nothing",
}
SUBCLASSES = ["hook", "label", "logs"]


@pytest.fixture
def review(tree, run):
    """Compare after replacing texts in the host."""

    def compare(*edits, options=("--format", "json"), init="from host.api import Failure"):
        now = HOST
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in now
            now = now.replace(old, new)
        for side, source, top in ("old", HOST, "from host.api import Failure"), ("new", now, init):
            files = {"host/host/__init__.py": top, "host/host/api.py": source}
            files |= {f"{n}/{n}.py": f"from host import api\n{t}" for n, t in PLUGINS.items()}
            root = tree({f"{side}/plugins/{path}": text for path, text in files.items()})
        result = run("diff", root / "new", "--against", root / "old", *options)
        return json.loads(result.out) if "json" in options else result

    return compare


@pytest.mark.parametrize(
    ("edits", "broken"),
    [
        (
            ("    def _log", "    @abstractmethod\n    def stop(self): ...\n    def _log"),
            SUBCLASSES,
        ),
        (("name, count", "name, count, ttl", '"a", 1', '"a", 1, 2'), ["hook"]),
        (("name, count", "name, count, ttl=0", '"a", 1', '"a", 1, ttl=2'), ["hook"]),
        (("name, count", "count, name", '"a", 1', '1, "a"'), ["hook"]),
        (('"a", 1', '"a", count=1'), ["hook"]),
        (("_run", "_work"), ["hook"]),
        (
            (
                "def _run",
                "async def _run",
                "def start",
                "async def start",
                "self._run",
                "await self._run",
            ),
            ["hook"],
        ),
        (("_log", "_say"), ["logs"]),
        (("self, text", "self, text, level"), ["logs"]),
        (("label", "title"), ["label"]),
        (("    @state.setter\n    def state(self, value): ...", ""), ["state"]),
        (("guess", "guesses"), ["calls", "named"]),
        (("def guess", "async def guess"), ["calls", "named"]),
        (("domain", "zone"), ["named"]),
        (("domain, depth=1", "domain, *, depth=1"), ["calls"]),
        (("domain, depth=1", "domain, strict=False, depth=1"), ["calls"]),
        (("LIMIT", "MOST"), ["star"]),
        (("    name: str\n", "    name: str\n    owner: str\n"), ["makes"]),
        (("@dataclass", "@dataclass(kw_only=True)"), ["makes"]),
        (("@dataclass", "@dataclass(frozen=True)"), ["makes"]),
    ],
)
def test_every_broken_unit_is_named_and_no_other(review, edits, broken):
    answer = review(*edits)
    assert answer["breaks"] == broken
    assert any(change["breaking"] for change in answer["changes"])


@pytest.mark.parametrize(
    "edits",
    [
        (
            "    def _log(self, text): ...\n",
            "",
            "Thing): ...",
            "Thing):\n    def _log(self, text): ...",
        ),
        ("size: int", "size: 'int'"),
        ("depth=1", "depth=1, strict=False"),
        ("name, count", "name, count, ttl=0"),
        ("    size: int = 0\n", "    size: int = 0\n    owner: str = ''\n"),
        ("def guess(domain, depth=1): ...", "def find(domain, depth=1): ...\nguess = find"),
        ("LIMIT = 3", "LIMIT = 3\ndef more(): ..."),
    ],
)
def test_a_compatible_change_breaks_nothing(review, edits):
    answer = review(*edits)
    assert (answer["breaks"], [c for c in answer["changes"] if c["breaking"]]) == ([], [])
    assert review(*edits, options=("--fail-on", "breaking")).code == 0


def test_a_lost_import_path_breaks_those_who_use_it(review):
    [change] = review(init="")["changes"]
    assert (change["old"], change["new"]) == ("host.Failure, host.api.Failure", "host.api.Failure")
    assert [(site["unit"], site["line"]) for site in change["consequences"]] == [("raises", 2)]


@pytest.mark.parametrize(
    ("edits", "unit"), [(("LIMIT", "MOST"), "careful"), (("_log", "_say"), "untyped")]
)
def test_sites_that_only_may_break_are_apart(review, edits, unit):
    [change] = review(*edits)["changes"]
    assert [site["unit"] for site in change["may_break"]] == [unit]
    assert unit not in [site["unit"] for site in change["consequences"]]


def test_the_last_line_counts_the_sites_that_may_break(review):
    assert review("_log", "_say", options=()).out.rstrip().endswith("; 1 site may break.")


def test_a_catch_all_may_make_up_for_a_lost_name(review):
    answer = review("def guess(domain, depth=1)", "def __getattr__(name)")
    assert answer["breaks"] == []
    assert {s["unit"] for c in answer["changes"] for s in c["may_break"]} == {"calls", "named"}


def test_a_breaking_change_need_not_break_a_site(review):
    codes = [review("= 3", "= 4", options=("--fail-on", on)).code for on in ("breaking", "broken")]
    assert codes == [1, 0]


def test_every_format_opens_with_what_breaks(review):
    text, markdown, github = (
        review("_log", "_say", options=("--format", name)).out.splitlines()
        for name in ("text", "markdown", "github")
    )
    assert text[0] == "Breaks 1 unit: logs"
    assert markdown[2] == "**Breaks 1 unit: `logs`**"
    assert "<details><summary>Sites that may break</summary>" in markdown
    assert github[0].startswith(
        "::error file=plugins/logs/logs.py,line=3,title=system-model diff::"
    )


@pytest.fixture
def compare(tree, run):
    def answer(before, now, *options):
        for side, files in ("old", before), ("new", now):
            root = tree({f"{side}/{name}": text for name, text in files.items()})
        result = run("diff", root / "new", "--against", root / "old", "--format", "json", *options)
        return json.loads(result.out)

    return answer


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("def f(a, b): ...", "def f(b, a): ..."),
        ("def f(a, b): ...", "def f(a): ..."),
        ("def f(a): ...", "def f(a, /): ..."),
        ("def f(a=1): ...", "def f(a=2): ..."),
        ("def f(a=1): ...", "def f(a): ..."),
        ("def f(): ...", "def f(a): ..."),
        ("def f(**options): ...", "def f(): ..."),
        ("def f() -> int: ...", "def f() -> int | None: ..."),
        ("def f(): ...", ""),
        ("def f(): ...", "f = 1"),
        ("class A:\n  x = 1", "class A:\n  def x(self): ..."),
        ("class A:\n  def x(self): ...", "class A:\n  x = 1"),
        ("X: int = 1", "X: float = 1"),
        ("X = 1", "X = 2"),
        ("class A(dict): ...", "class A: ..."),
        ("__all__ = ['f']\ndef f(): ...", "__all__ = []\ndef f(): ..."),
    ],
)
def test_what_can_break_any_user_is_breaking(compare, before, now):
    assert any(change["breaking"] for change in compare({"m.py": before}, {"m.py": now})["changes"])


def test_a_module_that_moves_breaks_its_importers_even_in_a_namespace(compare):
    user = {"plugins/user/user.py": "from space import tools\nimport space.tools"}
    before, now = ({f"plugins/host/space/{name}.py": "X = 1"} | user for name in ("tools", "kit"))
    answer = compare(before, now)
    assert [s["line"] for c in answer["changes"] for s in c["consequences"] if s["breaks"]] == [
        1,
        2,
    ]
    assert answer["breaks"] == ["user"]


def test_an_old_fault_in_renamed_code_is_not_new(compare):
    source = "def f(): ...\ndef {}(): f(1)"
    assert compare({"m.py": source.format("a")}, {"m.py": source.format("b")})["breaks"] == []


def test_entry_points_and_requirements(compare):
    def files(requirement, target):
        project = f'[project]\nname = "pay"\ndependencies = ["{requirement}"]\n[project.scripts]\n'
        return {"pyproject.toml": f'{project}go = "pay:{target}"', "pay.py": "def main(): ..."}

    answer = compare(files("a", "main"), files("b", "mian"))
    assert [(change["kind"], change["breaking"]) for change in answer["changes"]] == [
        ("requirement", False),
        ("requirement", False),
        ("entry-point", True),
    ]


def test_users_adds_plugins_from_elsewhere(compare, tree):
    project = '[project]\nname = "theirs"'
    root = tree({"far/pyproject.toml": project, "far/theirs/__init__.py": "from shop import pay"})
    sides = {"shop/__init__.py": "def pay(): ..."}, {"shop/__init__.py": ""}
    answer = compare(*sides, "--users", root / "far")
    assert answer["breaks"] == ["theirs"]
    assert answer["changes"][0]["consequences"][0]["path"] == "../far/theirs/__init__.py"


@pytest.mark.parametrize(
    ("old", "new"),
    [("Cart", "Basket"), ("def self.open(a)", "def self.open(a, b)"), ("open", "start")],
)
def test_ruby(compare, old, new):
    host = "module Shop\n  class Cart\n    def self.open(a); end\n  end\nend\n"
    user = {
        "plugins/pay/lib/pay.rb": "require 'shop'\nclass Pay\n  def go = Shop::Cart.open(1)\nend\n"
    }
    sides = ({"plugins/shop/lib/shop.rb": text} | user for text in (host, host.replace(old, new)))
    answer = compare(*sides)
    assert (answer["breaks"], answer["changes"][-1]["breaking"]) == (["pay"], True)


def test_a_renamed_class_is_no_other_type(compare):
    source = 'class {0}:\n  """A."""\ndef f() -> {0}: ...\nclass B({0}): ...\ndef g() -> {1}: ...'
    sides = ({"m.py": source.format(*names)} for names in (("Cart", "Cart"), ("Bag", "B")))
    assert [c["name"] for c in compare(*sides)["changes"] if c["breaking"]] == ["m.Bag"]


@pytest.mark.parametrize(
    ("body", "broken"),
    [
        ("if name == 'other': return 1", ["user"]),
        ("if name == 'pay': return 1", []),
        ("return getattr(library, name)", []),
    ],
)
def test_an_old_catch_all_saves_only_the_names_that_it_may_know(compare, body, broken):
    rest = f"import library\ndef __getattr__(name):\n  {body}\n  raise AttributeError(name)\n"
    user = {"plugins/user/user.py": "from shop import pay"}
    sides = ({"plugins/shop/shop.py": rest + own} | user for own in ("def pay(): ...", ""))
    assert compare(*sides)["breaks"] == broken


def test_a_renamed_constant_is_no_other_default(compare):
    sides = ({"m.py": f"{name} = 3\ndef f(a={name}): ...\nf()"} for name in ("LIMIT", "MOST"))
    assert [c["name"] for c in compare(*sides)["changes"] if c["breaking"]] == ["m.MOST"]


def test_an_attribute_is_of_its_annotated_type_whatever_it_is_assigned(compare):
    user = """
        import shop, library
        class P:
            def __init__(self): self.cart: shop.Cart | None = None
            def load(self): self.cart = library.load()
            def go(self): self.cart.total()
    """
    sides = (
        {"plugins/shop/shop.py": f"class Cart:\n  def {name}(self): ...", "plugins/p/p.py": user}
        for name in ("total", "sum")
    )
    assert compare(*sides)["breaks"] == ["p"]


def test_a_hook_that_is_kept_but_no_longer_called_may_break_its_overrides(review):
    [change] = review('self._run("a", 1)', "pass")["changes"]
    assert change["message"] == "method no longer called: _run"
    assert [site["unit"] for site in change["may_break"]] == ["hook"]


def test_a_constructor_that_cannot_take_what_the_host_now_passes(compare):
    host = "class Base:\n  def __init__(self{}): ...\ndef load(kind: type[Base]): kind({})"
    plugins = {
        "plugins/own/own.py": "import shop\nclass P(shop.Base):\n  def __init__(self): ...",
        "plugins/plain/plain.py": "import shop\nclass P(shop.Base): ...",
    }
    texts = host.format("", ""), host.format(", log=None", "log=1")
    assert compare(*({"plugins/shop/shop.py": t} | plugins for t in texts))["breaks"] == ["own"]


def uncertain_sites(answer):
    return [(s["path"], s["line"]) for c in answer["changes"] for s in c["may_break"]]


@pytest.mark.parametrize("member", ["@property\n  def {}(self): ...", "{} = True"])
def test_a_read_on_an_object_of_unknown_type_may_break(compare, member):
    user = "class O:\n  ok = 1\ndef f(r):\n  # r.ok\n  return r.ok\ndef g(o: O): o.ok\nKEY = 'r.ok'"
    sides = ({"a.py": "class R:\n  " + member.format(n), "b.py": user} for n in ("ok", "fine"))
    assert uncertain_sites(compare(*sides)) == [("b.py", 5)]


def test_a_host_may_call_its_plugin_without_knowing_its_type(compare):
    host = {"plugins/shop/shop.py": "def show(impl): impl.set_text('a')"}
    plugin = "import shop\nclass Button:\n  def {}(self, text): ..."
    sides = (host | {"plugins/mac/mac.py": plugin.format(n)} for n in ("set_text", "put"))
    assert uncertain_sites(compare(*sides)) == [("plugins/shop/shop.py", 1)]


@pytest.mark.parametrize("base", ["class Node:\n  def add(self, x): ...", "Node = set\n"])
def test_a_call_of_a_renamed_override_may_break(compare, base):
    text = base + "\nclass W(Node):\n  def {}(self, x): super().add(x)"
    text += "\nclass Box(W):\n  def fill(self): self.add(1)"
    assert uncertain_sites(compare(*({"a.py": text.format(n)} for n in ("add", "put")))) == [
        ("a.py", 6)
    ]


def test_a_call_through_a_class_attribute_with_an_unknown_base_breaks(compare):
    text = "import lib\nclass M(lib.Manager):\n  def latest(self{}): ...\n"
    text += "class A(lib.Model):\n  objects = M()\nA.objects.latest()"
    [change] = compare(*({"a.py": text.format(more)} for more in ("", ", lang")))["changes"]
    assert [(site["line"], site["breaks"]) for site in change["consequences"]] == [(6, True)]


def test_a_call_that_the_uncovered_method_cannot_take_is_traced_to_the_rename(compare):
    text = "class Node:\n  def add(self, x): ...\nclass W(Node):\n  def {}(self, *xs): ..."
    sides = ({"a.py": text.format(name) + "\nW().add(1, 2)"} for name in ("add", "put"))
    [change] = compare(*sides)["changes"]
    assert [(site["line"], site["breaks"]) for site in change["consequences"]] == [(5, True)]


def test_another_result_type_casts_no_doubt_on_calls_of_unknown_objects(compare):
    text = "class A:\n  def size(self{}) -> {}: ...\ndef f(x): x.size()"
    old = {"a.py": text.format("", "int")}
    retyped = compare(old, {"a.py": text.format("", "str")})
    assert [change["breaking"] for change in retyped["changes"]] == [True]
    assert uncertain_sites(retyped) == []
    assert uncertain_sites(compare(old, {"a.py": text.format(", unit", "int")})) == [("a.py", 3)]


@pytest.mark.parametrize(
    "use",
    [
        "def f(a: shop.Cart): ...",
        "def f() -> list[shop.Cart]: ...",
        "class A:\n  cart: shop.Cart",
        "def f(a: 'shop.Cart'): ...",
        "cart: list['shop.Cart'] = []",
        "def f():\n  cart: shop.Cart = 1\nf()",
    ],
)
@pytest.mark.parametrize("head", ["", "from __future__ import annotations\n"])
def test_an_annotation_is_broken_only_if_it_is_run(compare, head, use):
    try:
        exec(compile(head + use, "user", "exec"), {"shop": object()})
        fails = False
    except AttributeError:
        fails = True
    user = {"system-model.toml": f"python = '3.{sys.version_info.minor}'"}
    user["plugins/user/user.py"] = f"{head}import shop\n{use}"
    report = compare(*(user | {"plugins/shop/shop.py": text} for text in ("class Cart: ...", "")))
    assert report["breaks"] == ["user"] * fails
    assert fails or uncertain_sites(report)


def test_a_module_that_a_package_hides_breaks_nothing(compare):
    user = {"plugins/u/u/__init__.py": "", "plugins/u/u/tools/__init__.py": ""}
    user["plugins/u/u/tools.py"] = "from shop import pay"
    report = compare(*(user | {"plugins/shop/shop.py": text} for text in ("def pay(): ...", "")))
    assert report["breaks"] == uncertain_sites(report) == []
