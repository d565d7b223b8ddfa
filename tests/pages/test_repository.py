"""Pages in a plugin repository: what the root tells, what stays quiet, and how branches merge."""

import itertools
import re
import subprocess

import pytest

from extractor.render.pages.templating import Templates

BASE = '''
    import abc
    LIMIT = 3
    def connect(url: str) -> None:
        """Open the line."""
    class Gateway(abc.ABC):
        """Takes payments.

        Each sale gets a new one.
        """
        description: str = NotImplemented
        def __init__(self):
            self.state = Ledger()
        @abc.abstractmethod
        def _charge(self, cents: int) -> bool:
            """Take the money."""
        def _refund(self):
            raise NotImplementedError
        def _sign(self, text):
            """Sign a request."""
        def _count(self): ...
    class Ledger:
        def _total(self):
            """Add up."""
'''
HOST = "shop/shop/pay.py"
ROOT, GUIDE = "design/generated/index.md", "design/generated/how-to-extend.md"


def plugin(name, group="shop.gateways"):
    return {
        f"plugins/{name}/pyproject.toml": f"""
            [project]
            name = "{name}"
            description = "Pays by {name}."
            dependencies = ["shop"]
            entry-points."{group}".{name} = "{name}:Pay"
        """,
        f"plugins/{name}/{name}/__init__.py": """
            from shop.pay import Gateway
            class Pay(Gateway):
                def _charge(self, cents): ...
        """,
    }


TREE = {
    "system-model.toml": "",
    "README.md": "# Shop\n\n[![CI](ci.svg)](ci)\n\nLost? Ask.\n\nA [till](x) for\nshops. Try it.",
    "shop/pyproject.toml": '[project]\nname = "shop"\ndependencies = ["money"]',
    "shop/shop/__init__.py": "import money",
    HOST: BASE,
    "money/pyproject.toml": '[project]\nname = "money"',
    "money/money.py": "class Cents: ...",
    **plugin("card"),
    **plugin("mail"),
    **plugin("wire"),
}


def text_of(root, path):
    return re.sub(r"\[([^\]]+)\]\([^)]+\)", r"\1", (root / path).read_text("utf-8"))


def test_the_root_says_what_the_repository_is_and_shows_its_shape(generated):
    index = text_of(generated(TREE), ROOT)
    assert "\nA till for shops.\n" in index
    assert re.findall(r"^(?:### .*|- \w+)", index, re.M) == [
        *("### Hosts", "- shop", "### Shared libraries and tools", "- money"),
        *("### Plugins in `shop.gateways`", "- card", "- mail", "- wire"),
    ]
    assert re.findall(r'\["(.*)"\]', index) == ["money", "plugins in shop.gateways", "shop"]


def test_the_guide_is_enough_to_write_a_plugin(generated):
    guide = text_of(generated(TREE), GUIDE)
    assert '[project.entry-points."shop.gateways"]' in guide
    assert "Takes payments.\n\nEach sale gets a new one.\n\n`Gateway` is in shop.\n" in guide
    assert re.findall(r"^(?:### .*|- .*?`[\w.]+)", guide.partition("Extending")[2], re.M)[:-7] == [
        *("### How the host finds it", "### What you must define"),
        *("- Abstract method `_charge", "- Method `__init__", "### What is optional"),
        *("- Method `_refund", "- Class attribute `description", "- Method `_sign"),
        "### Real plugins to read",
    ]


def test_the_guide_has_hooks_with_a_default_under_the_summary_of_the_hook(generated):
    host = f"{BASE}    class Easy(Gateway):\n        def _charge(self, cents): ...\n"
    source = "from shop.pay import Easy\nclass P(Easy): ..."
    guide = text_of(generated({**TREE, HOST: host, "plugins/p/p.py": source}), GUIDE)
    assert "- Method `_charge(self, cents)` (private) — Take the money." in guide


def test_public_extension_points_come_first(generated):
    hooks = "import abc\nclass {}(abc.ABC):\n    @abc.abstractmethod\n    def f(self): ...\n"
    source = "from shop._a import A\nfrom shop.z import Z\nclass P(A, Z):\n    def f(self): ..."
    files = {"shop/shop/_a.py": hooks.format("A"), "shop/shop/z.py": hooks.format("Z")}
    guide = text_of(generated({**TREE, **files, "plugins/p/p.py": source}), GUIDE)
    assert re.findall("Extending `(.*)`", guide) == ["shop.pay.Gateway", "shop.z.Z", "shop._a.A"]


def test_a_unit_shows_functions_and_hooks_but_not_who_uses_it(generated):
    page = text_of(generated(TREE), "shop/design/generated/index.md")
    assert "- Constant `LIMIT`\n- Function `connect(url: str) -> None` — Open the line.\n" in page
    assert re.findall(r"ethod `(_[a-z]+)", page) == ["_charge", "_refund", "_sign"]
    assert "wire" not in page


def test_a_plugin_is_one_page_without_its_build_scripts(generated, pages_in):
    files = {
        "card/sub/m.py": "class Sub: ...",
        "setup.py": "WHEEL = 1",
        "docs/conf.py": "THEME = 1",
    }
    root = generated(TREE | {f"plugins/card/{path}": text for path, text in files.items()})
    [page] = pages_in(root / "plugins/card").values()
    assert [name in page for name in (b"Sub", b"WHEEL", b"THEME")] == [True, False, False]


QUIET = [
    ("LIMIT = 3", "# A comment.\n    LIMIT = 4"),
    ("self.state = Ledger()", "self.state = dict()\n            self._more = 1"),
    (
        "def _count(self): ...",
        "def _count(self):\n            import json\n            raise KeyError",
    ),
    ("def _count(self): ...", "def _count(self): return type('T', (), {})"),
    ("def _count(self)", "def _tally(self, by)"),
    ("class Ledger", "class _B: ...\n    class Ledger"),
]


@pytest.fixture
def rendered(monkeypatch):
    names, render = [], Templates.render

    def record(self, template, file_name, page):
        names.append(f"{getattr(page, 'title', '')}/{file_name}")
        return render(self, template, file_name, page)

    monkeypatch.setattr(Templates, "render", record)
    return names


@pytest.mark.parametrize(("old", "new"), QUIET)
def test_what_is_no_design_is_no_drift(generated, tree, run, old, new):
    root = generated(TREE)
    assert run("check", tree({HOST: BASE.replace(old, new)})).code == 0
    assert run("check", root, "--no-cache").code == 0


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("url: str", "url", "shop.pay.connect: function changed: connect(url) -> None (was"),
        ("LIMIT", "MOST", "shop.pay.LIMIT: removed"),
        (
            "Take the money",
            "Bill",
            "method changed: _charge — Bill. (was _charge — Take the money.)",
        ),
        (
            "def connect",
            "@abc.retry(3)\n    def connect",
            "function changed: connect (`@abc.retry(3)`)",
        ),
        ("import abc", "import abc, card", "shop: new dependency on card"),
    ],
)
def test_drift_names_the_change(generated, tree, run, old, new, said):
    generated(TREE)
    assert said in run("check", tree({HOST: BASE.replace(old, new)})).out


def test_only_the_pages_that_an_edit_can_change_are_rendered(generated, tree, run, rendered):
    files = {f"shop/shop/{name}/m.py": "class A: ..." for name in "ab"}
    generated(TREE | files)
    rendered.clear()
    run("check", tree({"shop/shop/b/m.py": "class A:\n    x = 1"}))
    assert [name for name in rendered if "shop" in name] == ["shop/index.md", "shop.b/shop.b.md"]
    assert len(rendered) == 4  # With the root's index and guide.


EDITS = [
    {HOST: BASE.replace("def _count", "@abc.abstractmethod\n        def count")},
    {"shop/shop/__init__.py": "from shop.pay import Gateway"},
    {"shop/shop/web/views.py": "from shop.pay import Ledger\nclass View(Ledger): ..."},
    {"shop/shop/web/views.py": "from shop.pay import Ledger\nclass Page(Ledger, KeyError): ..."},
    {"shop/shop/web/__init__.py": '"""The site."""'},
    {"plugins/card/design/templates/card.md.j2": "{{ card.title }}\n"},
    {"README.md": "It sells things to people."},
    {"money/pyproject.toml": '[project]\nname = "cash"\ndescription = "Coins."'},
    {"system-model.toml": 'detail = "full"'},
    {"shop/shop/web/views.py": "from shop.pay import Ledger\nclass Page:\n def f(self): Ledger()"},
    {"shop/shop/web/views.py": "class Page:\n def f(self): raise KeyError"},
]


def test_remembered_pages_are_those_of_a_fresh_run(generated, tree, run):
    generated(TREE)
    for edit in EDITS:
        root = tree(edit)
        assert run("check", root, "--no-cache", "--only", "drift").code == 1, edit
        run("generate", root)
        assert run("check", root, "--no-cache", "--only", "drift").code == 0, edit


def test_a_call_that_gives_a_role_is_drift(generated, tree, run):
    pattern = """
        patterns:
          - id: sender
            applies_to: card
            signals: {calls: smtplib.SMTP}
            role: sender
            confidence: high
            rationale: It sends mail.
    """
    source = "import smtplib\nclass Mail:\n def go(self):\n  {}"
    generated({"design/patterns.yaml": pattern, "shop/m.py": source.format("pass")})
    done = run("check", tree({"shop/m.py": source.format("smtplib.SMTP()")}))
    assert (done.code, "sender" in done.out) == (1, True)


def test_a_new_plugin_only_adds_lines_to_the_roots_pages(generated, pages_in):
    before = pages_in(generated(TREE))
    after = pages_in(generated({**plugin("bank"), **plugin("slip", "shop.printers")}))
    assert {path for path in before if before[path] != after[path]} == {ROOT, GUIDE}
    lines = iter(after[ROOT].splitlines())
    assert all(line in lines for line in before[ROOT].splitlines())
    # The guide ranks its extension points, so there a line may also move.
    assert set(before[GUIDE].splitlines()) <= set(after[GUIDE].splitlines())


BRANCHES = {
    "bank": plugin("bank"),
    "post": plugin("post"),
    "slip": plugin("slip", "shop.printers"),
    "heir": {"shop/shop/a.py": "from shop.pay import Ledger\nclass Same(Ledger): ..."},
    "twin": {"shop/shop/z.py": "from shop.pay import Ledger\nclass Same(Ledger): ..."},
    "own": {"shop/shop/b.py": "from shop.pay import Gateway\nclass Till(Gateway):\n _charge = 1"},
    "lone": {"shop/shop/y.py": "class Same(Exception): ..."},
}


def test_a_clean_merge_is_never_red(generated, run):
    root = generated(TREE)

    def git(*arguments):
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments]
        return subprocess.run(command, cwd=root, capture_output=True).returncode

    def commit(branch):
        assert [git("checkout", "-b", branch), git("add", "."), git("commit", "-m", "x")] == [0] * 3

    assert git("init") == 0
    commit("base")
    for name, files in BRANCHES.items():
        generated(files)
        commit(name)
        git("checkout", "base")
    clean = set()
    for one, other in itertools.combinations(BRANCHES, 2):
        assert git("checkout", "-f", "--detach", one) == 0
        if git("merge", "-m", "x", other) == 0:
            clean.add(f"{one}+{other}")
            assert run("check", root).code == 0, (one, other)
        git("reset", "--hard")
    assert clean >= {"bank+post", "bank+heir", "slip+own", "heir+lone"}
