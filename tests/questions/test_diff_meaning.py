"""`diff` compares what a user gets under each public name, and not how it is written."""

import json

import pytest

HEAD = "import enum, logging, warnings, library\nfrom typing import *\nfrom dataclasses import *\n"
T = "T = TypeVar('T')\n"
CART = "class Cart:\n  def add(self, item): ...\n  def total(self): ...\n"


@pytest.fixture
def compare(tree, run):
    """Each side is {path: text}, or the text of m.py."""

    def changes(before, now):
        for side, files in ("old", before), ("new", now):
            files = {"m.py": HEAD + files} if isinstance(files, str) else files
            root = tree({f"{side}/{name}": text for name, text in files.items()})
        result = run("diff", root / "new", "--against", root / "old", "--format", "json")
        return json.loads(result.out)["changes"]

    return changes


def reasons(changes):
    return [
        (".".join(filter(None, (c["public_name"], c["member"]))), c["reason_code"])
        for c in changes
        if c["breaking"]
    ]


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("X = 1280", "_Y = 1280\nX = _Y"),
        ("X = 1024", "X = 2**10"),
        ("X = 0.5", "_Y = .50\nX = _Y"),
        ("X = {'a', 'b'}", "X = {'b', 'a'}"),
        ("X = 'ab'", "X = 'a' + 'b'"),
        ("def f(a=3): ...", "_A = 3\ndef f(a=_A): ..."),
        ("class A: x = 60", "class A: x = 6 * 10"),
        ("@dataclass\nclass A: x: int = 3", "@dataclass\nclass A: x: int = field(default=3)"),
        ("X = Optional[List[int]]", "X = list[int] | None"),
        ("def f(a: Optional[int]) -> List[str]: ...", "def f(a: None | int) -> list[str]: ..."),
        ("def f(a: int | str): ...", "_N = Union[str, int]\ndef f(a: _N): ..."),
        (T + "def f(a: T) -> T: ...", "U = TypeVar('U')\ndef f(a: U) -> U: ..."),
        (T + "def f(a: T) -> T: ...", "def f[V](a: V) -> V: ..."),
        (
            T + "class A(Generic[T]):\n  def f(self) -> T: ...",
            "class A[U]:\n  def f(self) -> U: ...",
        ),
        ("from library import __doc__\n__all__ = ['__doc__']", "__all__ = []"),
        ("logger = logging.getLogger('m')", ""),
        (
            "class E(enum.Enum): A = 1; B = 2",
            "class E(enum.Enum): A = enum.auto(); B = enum.auto()",
        ),
        (
            "class E(enum.Flag): A = 1; B = 2; C = 4",
            "class E(enum.Flag): A = 1; B = 2; C = enum.auto()",
        ),
        (
            {"p/__init__.py": CART},
            {"p/__init__.py": "from p._cart import Cart", "p/_cart.py": CART},
        ),
        ({"a.py": CART, "b.py": ""}, {"a.py": "from b import *", "b.py": CART}),
    ],
)
def test_another_spelling_is_no_change(compare, before, now):
    assert compare(before, now) == []


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("X = 3", "X = library.limit()"),
        ("def f(a=3): ...", "def f(a=library.LIMIT): ..."),
        ("X = ['a']", "X = ['a', 'b']"),
        ("VERSION = '1.0'", "VERSION = '1.1'"),
        ("class A: help = 'Pay for the cart'", "class A: help = 'Pay for your cart'"),
        ("X = Literal['a']", "X = Literal['a', 'b']"),
        ("def f(a: list[int]): ...", "def f(a: Sequence[float]): ..."),
        ("def f() -> Sequence[int]: ...", "def f() -> list[bool]: ..."),
        ("def f() -> int: ...", "def f(): return library.count()"),
        ("def f() -> library.A: ...", "def f() -> library.B: ..."),
        ("def f() -> None: ...", "def f() -> int: ..."),
        ("def f(a: int | None = None): ...", "def f(a: int = None): ..."),
        ("def f(__a): ...", "def f(b, /): ..."),
        ("def f(old=1): ...", "def f(new=1, **legacy): ..."),
        (
            "class A:\n  def f(self): self.next = A()",
            "class A:\n  def f(self): self.next: A | None = None",
        ),
        (
            "class A(library.moves.Queue): ...",
            "import queue\nclass A(queue.Queue): ...",
        ),
        ("def f(**options): ...", "def f(*, size=1): ..."),
        ("def f(a, _cache=None): ...", "def f(a): ..."),
        ("def F(size=1): ...", "class F:\n  def __init__(self, size=1): ..."),
        ("def f(): ...", "f = library.wrap()"),
        ("def f(): ...", "from library import f"),
        ("class A:\n  def __eq__(self, other): ...", "class A:\n  def __eq__(self, value): ..."),
        ("class A:\n  def __repr__(self): ...", "class A: ..."),
        ("class _B:\n  def f(self): ...\nclass A(_B): ...", "class A:\n  def f(self): ..."),
        (
            "class A:\n  def f(self) -> int: ...",
            T + "class B(Generic[T]):\n  def f(self) -> T: ...\nclass A(B[int]): ...",
        ),
        ("class A(library.B):\n  def save(self): super().save()", "class A(library.B): ..."),
        ("class A(library.B):\n  def __init__(self): self.x = 1", "class A(library.B): ..."),
        (
            "class E(enum.Enum): A = enum.auto()",
            "class E(enum.Enum): A = enum.auto(); B = enum.auto()",
        ),
        (
            "def f(a: int | str) -> int | str: ...",
            "@overload\ndef f(a: int) -> int: ...\n"
            "@overload\ndef f(a: str) -> str: ...\ndef f(a): ...",
        ),
    ],
)
def test_what_is_compatible_or_unknown_is_told_but_not_breaking(compare, before, now):
    changes = compare(before, now)
    assert changes
    assert reasons(changes) == []


SERVES = """
def __getattr__(name):
  if name in {}:
    warnings.warn("Gone soon", DeprecationWarning)
    return 1
  raise AttributeError(name)
"""


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        ("_Y = 1\nX = _Y", "_Y = 2\nX = _Y", [("m.X", "value-changed")]),
        ("def f(old): ...", "def f(new, **legacy): ...", [("m.f", "parameter-renamed")]),
        (
            "P = NamedTuple('P', [('a', int)])",
            "class P(NamedTuple):\n  a: bool\n  b: int = 0",
            [("m.P.b", "length-changed")],
        ),
        ("_A = 0.5\ndef f(a=_A): ...", "_A = 1.5\ndef f(a=_A): ...", [("m.f", "default-changed")]),
        (
            "class E(enum.Enum): A = 1; B = 2\ndef f(a=E.A): ...",
            "class E(enum.Enum): A = 1; B = 2\ndef f(a=E.B): ...",
            [("m.f", "default-changed")],
        ),
        (
            "E = enum.Enum('E', 'A B')",
            "E = enum.Enum('E', 'A C B')",
            [("m.E.B", "member-renumbered")],
        ),
        (
            "class _B:\n  def f(self): ...\nclass A(_B): ...",
            "class _B: ...\nclass A(_B): ...",
            [("m.A.f", "member-removed")],
        ),
        (
            "class _B:\n  def f(self): ...\nclass A(_B): ...",
            "class _B:\n  def f(self): ...\nclass A: ...",
            [("m.A", "member-removed")],
        ),
        (
            T + "class B(Generic[T]):\n  def f(self) -> T: ...\nclass A(B[int]): ...",
            T + "class B(Generic[T]):\n  def f(self) -> T: ...\nclass A(B[str]): ...",
            [("m.A.f", "result-changed")],
        ),
        (
            CART + "class Bag:\n  def add(self, item): ...",
            "class Bag:\n  def add(self, item): ...\nCart = Bag",
            [("m.Bag.total", "member-removed")],
        ),
        (
            {"p/__init__.py": CART},
            {
                "p/__init__.py": "from p._c import Cart",
                "p/_c.py": "class Cart:\n  def add(self, item): ...\n  x = y = z = 1",
            },
            [("p.Cart.total", "member-removed")],
        ),
        (
            "class P(NamedTuple): x: int",
            "class P(NamedTuple): x: int; y: int = 0",
            [("m.P.y", "length-changed")],
        ),
        ("from library import f as f", "", [("m.f", "name-removed")]),
        (SERVES.format("('a', 'b')"), SERVES.format("('a',)"), [("m.b", "name-removed")]),
        (
            "class A:\n  def __getattr__(self, name):\n    if name == 'x': return 1\n"
            "    raise AttributeError(name)",
            "class A: ...",
            [("m.A.x", "member-removed")],
        ),
    ],
)
def test_what_a_user_gets_has_changed(compare, before, now, expected):
    assert reasons(compare(before, now)) == expected


WARNS = "warnings.warn('Use g', DeprecationWarning)"


@pytest.mark.parametrize(
    ("plain", "marked", "gone"),
    [
        ("def f(): ...", "@warnings.deprecated('Use g')\ndef f(): ...", ""),
        ("def f(): ...", f"def f():\n  print()\n  {WARNS}", ""),
        (
            "def f(): ...",
            "class _Old(DeprecationWarning): ...\n_W = _Old('Use g')\ndef f(): warnings.warn(_W)",
            "",
        ),
        (
            CART,
            CART.replace("self): ...", f"self): {WARNS}"),
            CART.replace("  def total(self): ...\n", ""),
        ),
        ("def f(a=None): ...", f"def f(a=None):\n  if a is not None: {WARNS}", "def f(): ..."),
        ("a = 1", SERVES.format("('a',)"), ""),
    ],
)
def test_a_deprecation_is_told_when_it_comes_and_when_it_is_acted_on(compare, plain, marked, gone):
    announced = compare(plain, marked)
    assert [c["kind"] for c in announced if c["api"]] == ["deprecation"]
    assert [c["deprecated"] for c in compare(marked, gone) if c["breaking"]] == [True]
    assert [c["deprecated"] for c in compare(plain, gone) if c["breaking"]] == [False]


@pytest.mark.parametrize(
    "body",
    [
        f"if isinstance(a, str): {WARNS}",
        f"if a is None: {WARNS}",
        f"if a: return\n  {WARNS}",
        "warnings.warn('Slow')",
    ],
)
def test_a_warning_for_some_calls_deprecates_nothing(compare, body):
    assert compare("def f(a=None): ...", f"def f(a=None):\n  {body}") == []


@pytest.mark.parametrize(
    ("before", "now", "told"),
    [
        ("paper>=1.2", "paper>=1.4", [False]),
        ("paper>=1.2", "paper>=1.2,<3", [True]),
        ("paper", "paper>=2", [False]),
        ("paper>=1.4", "paper>=1.2", []),
        ("paper>=1.4", "paper >= 1.4.0", []),
    ],
)
def test_a_requirement_is_told_if_it_is_narrower(compare, before, now, told):
    project = '[project]\nname = "m"\ndependencies = ["{}"]'
    sides = ({"pyproject.toml": project.format(each), "m.py": ""} for each in (before, now))
    assert [change["breaking"] for change in compare(*sides)] == told


def test_an_attribute_that_becomes_a_property_is_not_renamed_to_its_store(compare):
    start = "class A:\n  def __init__(self): self.{} = []\n"
    getter = "  @property\n  def log(self): return self._log\n"
    changes = compare(start.format("log"), start.format("_log") + getter)
    assert reasons(changes) == [("m.A.log", "read-only")]


def test_what_is_made_of_the_version_may_follow_it(compare):
    def side(version, name):
        return {
            "pyproject.toml": "[project]\nname = 'm'\ndynamic = ['version']\n"
            "[tool.hatch.version]\npath = 'm.py'",
            "m.py": f"__version__ = '{version}'\nAGENT = 'shop/' + __version__\nNAME = '{name}'",
        }

    assert reasons(compare(side("1.0", "a"), side("1.1", "b"))) == [("m.NAME", "value-changed")]


def test_a_getattr_that_gives_data_does_not_stand_in_for_a_method(compare):
    before = "class A:\n  def reset(self): ...\n  @property\n  def realm(self): ..."
    now = "class A:\n  def __getattr__(self, name) -> str | None: return self.data.get(name)"
    assert reasons(compare(before, now)) == [("m.A.reset", "member-removed")]


def test_a_standard_base_supplies_only_what_it_sets(compare):
    source = "class A(logging.Handler):\n  def __init__(self):\n    super().__init__()\n"
    changes = compare(source + "    self.level = self.colour = 1", source)
    assert reasons(changes) == [("m.A.colour", "member-removed")]


def test_a_common_name_on_an_unknown_object_is_no_suspect(compare):
    source = "class A:\n  def get(self{0}): ...\n  def fetch(self{0}): ...\n"
    source += "def f(x): x.get(1)\ndef g(x): x.fetch(1)\ndef h(x): x.get(1), x.fetch(1)"
    changes = compare(source.format(", key"), source.format(""))
    assert {(c["member"], s["line"]) for c in changes for s in c["may_break"]} == {
        ("get", 9),
        ("fetch", 8),
        ("fetch", 9),
    }


def test_what_goes_with_a_deprecated_module_was_deprecated(compare):
    old = "import warnings\nwarnings.warn('No.', DeprecationWarning)\ndef f(): ..."
    (change,) = compare({"m.py": "", "old.py": old}, {"m.py": ""})
    assert (change["name"], change["deprecated"]) == ("old.f", True)
