"""One change and one use each. CPython confirms that the use worked, and whether it still does."""

import json
import re
import subprocess
import sys

import pytest

# In a host, «this||that» is the text before and after the change.
CASES = {
    "a name that only type checkers still get": (
        "from typing import TYPE_CHECKING\n«||if TYPE_CHECKING: »from shop.parts import Cart",
        "from shop import Cart",
        "broken",
    ),
    "getattr without a default": ("«LIMIT = 1||»", "getattr(shop, 'LIMIT')", "broken"),
    "a base becomes a function": (
        "«class A: ...||def A(): ...»",
        "class B(shop.A): ...",
        "broken",
    ),
    "a base is no longer generic": (
        "from typing import *\nT = TypeVar('T')\nclass A«(Generic[T])||»: ...",
        "class B(shop.A[int]): ...",
        "broken",
    ),
    "a base no longer passes a type variable on": (
        "from typing import *\nT = TypeVar('T')\nclass G(Generic[T]): ...\n"
        "class A(G[«T||int»]): ...",
        "class B(shop.A[int]): ...",
        "broken",
    ),
    "two bases lose their order": (
        "class A: ...\nclass B«||(A)»: ...",
        "class C(shop.A, shop.B): ...",
        "may break",
    ),
    "a named tuple grows": (
        "from typing import *\nclass R(NamedTuple):\n  a: int\n  b: int\n«||  c: int = 0»\n"
        "def f() -> R: return R(1, 2)",
        "a, b = shop.f()",
        "broken",
    ),
    "a tuple shrinks": ("def f(): return 1, 2«, 3||»", "shop.f()[2]", "may break"),
    "a special method goes": (
        "class A:\n  «def __len__(self): return 0||pass»",
        "len(shop.A())",
        "may break",
    ),
    "a keyword that partial passes": (
        "def f(«a||b»): ...",
        "import functools\nfunctools.partial(shop.f, a=1)()",
        "may break",
    ),
    "a member of what a callback is promised": (
        "from typing import *\nclass Job:\n  «size||length» = 1\n"
        "def run(f: Callable[[Job], None]): f(Job())",
        "def note(job): job.size\nshop.run(note)",
        "broken",
    ),
}


GONE = "class A:\n  «def old(self): ...||pass»\ndef f(a«||, b»): ..."
STILL_WORKING = [
    "try: shop.A().old()\nexcept Exception: pass",
    "try: shop.f(1)\nexcept: pass",
    "shop.A.old = print\nshop.A().old()",
    "import sys\ndef main():\n  if sys.version_info < (3,): shop.A().old()\nmain()",
    "import sys\ndef main():\n  if sys.platform == 'plan9': shop.f(1)\nmain()",
    "from typing import *\ndef main():\n  if TYPE_CHECKING: shop.A.old\nmain()",
    "import inspect\ndef main():\n  taken = inspect.signature(shop.f).parameters\n"
    "  if 'b' in taken: shop.f(1, 2)\n  else: shop.f(1)\nmain()",
]


@pytest.fixture
def compare(tree, run):
    def report(host, use, fails):
        script = f"import shop\n{use}"
        for side, kept in ("old", r"\1"), ("new", r"\2"):
            root = tree(
                {
                    f"{side}/plugins/shop/shop/__init__.py": re.sub(r"«(.*)\|\|(.*)»", kept, host),
                    f"{side}/plugins/shop/shop/parts.py": "class Cart: ...",
                    f"{side}/plugins/user/user.py": script,
                }
            )
            command = [sys.executable, "-B", "-c", script]
            done = subprocess.run(command, cwd=root / side / "plugins/shop", capture_output=True)
            assert bool(done.returncode) == (fails and side == "new")
        assert run("check", root / "old", "--only", "wiring").code == 0
        out = run("diff", root / "new", "--against", root / "old", "--format", "json").out
        return json.loads(out)

    return report


@pytest.mark.parametrize(("host", "use", "expected"), CASES.values(), ids=CASES)
def test_a_use_that_fails_is_named(compare, host, use, expected):
    report = compare(host, use, fails=True)
    doubts = {site["unit"] for change in report["changes"] for site in change["may_break"]}
    assert "user" in (report["breaks"] if expected == "broken" else doubts - {*report["breaks"]})


@pytest.mark.parametrize("use", STILL_WORKING)
def test_a_use_that_still_works_is_not_broken(compare, use):
    assert compare(GONE, use, fails=False)["breaks"] == []


def test_a_descriptor_without_a_setter_may_be_assigned(compare):
    host = "class weak_property:\n  def __init__(self, f): ...\n  def __get__(self, a, b): ...\n"
    host += "class A:\n  «title = 1||@weak_property»\n  «||def title(self): ...»"
    assert compare(host, "shop.A().title = 2", fails=False)["breaks"] == []


@pytest.mark.parametrize(
    ("host", "use"),
    [
        (
            "import functools\nclass A:\n  def _url(self): ...\n"
            "  url = «1||functools.cached_property(_url)»",
            "shop.A().url = 2",
        ),
        (
            "from typing import *\nT = TypeVar('T')\nclass G«||(Generic[T])»: ...\n"
            "class A(«G, Generic[T]||G[T]»): ...",
            "class B(shop.A[int]): ...",
        ),
        (
            "class A:\n  «||def __new__(cls, **options): return dict(options)»\n"
            "  def __init__(self«, size||»): ...",
            "shop.A(size=1)",
        ),
    ],
)
def test_another_way_to_offer_the_same_breaks_nothing(compare, host, use):
    assert compare(host, use, fails=False)["breaks"] == []


def test_a_patch_that_first_reads_the_original_is_broken(compare):
    assert compare(GONE, "was = shop.A.old\nshop.A.old = was", fails=True)["breaks"] == ["user"]
