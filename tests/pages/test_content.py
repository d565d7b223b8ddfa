"""What the pages say, and that it holds up: links, anchors, sizes and diagrams."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

SHOP = {
    "pyproject.toml": """
        [project]
        name = "shop"
        description = "Sells things."
        entry-points."shop.payments".card = "shop.pay:Card"
    """,
    "shop/__init__.py": '"""The shop.\n\nIt has ``carts``.\n"""\n',
    "shop/core.py": '''
        from abc import ABC, abstractmethod
        from dataclasses import dataclass
        from typing import Protocol
        class ShopError(Exception): ...
        class Refused(ShopError, KeyError):
            """The bank said no."""
        @dataclass(frozen=True)
        class Money:
            cents: int | None = 0
        class Payment(ABC):
            @abstractmethod
            def charge(self, amount: Money): ...
        class Printable(Protocol):
            def receipt(self): ...
        def helper():
            class Hidden(Payment): ...
    ''',
    "shop/pay/__init__.py": '''
        from shop.core import Money, Payment, Refused
        class Card(Payment):
            """Pays by card."""
            def charge(self, amount: Money):
                """Take the money."""
                raise Refused()
            def receipt(self): ...
            def _sign(self, key="<k>"): ...
    ''',
}
AWKWARD = {
    "plugins/a b/a/__init__.py": '''
        """```\\n<!-- <script>\\n\\n# Title"""
        class Thing:
            """A | b <b>[c](nowhere.md) ``` $x$"""
            start = "<!--"
            def f(self, x="`|`", y="](gone.md)"): ...
            def _g(self, x="</details>"): ...
            end = "-->"
            pattern = "(?<![^a])<script>"
        class THING(Thing): ...
        class Größe(Thing): ...
        class end(Thing): ...
        class Classes(Thing): ...
    ''',
    **{
        f"plugins/a b/{p}/m.py": "from a import Thing\nclass Same(Thing): ..."
        for p in ("index", "aux", "Up", "up", "é")
    },
    "plugins/a b/a/one.py": "class Same: ...",
    "plugins/a b/a/two.py": "from a.one import Same\nclass Same(Same): ...",
    "plugins/c(1)/c.py": "from a import Thing\nclass Other(Thing): ...",
}


def page(root, name):
    return (root / "design/generated" / name).read_text("utf-8")


def section(text, title):
    return re.split(r"\n##+ |\n<!-- prettier", text.partition(f" {title}\n\n")[2])[0].strip()


def html_of(path):
    return MarkdownIt("commonmark").enable("table").render(path.read_text("utf-8"))


def broken_links(root):
    pages = {path: html_of(path) for path in root.glob("**/design/generated/*.md")}
    anchors = {path: re.findall(r'<a id="([^"]+)"', html) for path, html in pages.items()}
    for path, html in pages.items():
        anchors[path] += [h.lower().replace(" ", "-") for h in re.findall(r"<h2>(.*)</h2>", html)]
    assert all(len(set(ids)) == len(ids) for ids in anchors.values())
    links = [(p, *link) for p in pages for link in re.findall(r'href="([^"#]*)#?([^"]*)', pages[p])]
    assert links
    return [
        (path.name, file, anchor)
        for path, file, anchor in links
        for target in [(path.parent / unquote(file)).resolve() if file else path]
        if not target.is_file() or (anchor and anchor not in anchors[target])
    ]


def test_a_card_states_its_design_and_nothing_of_its_bodies(generated):
    card = page(generated(SHOP), "shop.pay.md").partition("## Classes\n\n")[2]
    assert re.sub(r"- Role: .*\n", "", card) == (
        '### <a id="class-card"></a>Card\n\n'
        "Pays by card.\n\n"
        "- Bases: [`shop.core.Payment`](shop.md#class-core.payment)\n"
        "- Method `charge(self, amount: Money)` — Take the money.\n"
        "- Method `receipt(self)`\n"
        "- Defined in [`__init__.py`](../../shop/pay/__init__.py) as class `shop.pay.Card`\n\n"
        "<!-- prettier-ignore-end -->\n"
    )


def test_full_detail_brings_back_private_members_uses_and_docstrings(generated):
    root = generated({**SHOP, "system-model.toml": 'detail = "full"'})
    card = cards_in(page(root, "shop.pay.md"))["Card"]
    for fact in ('Method `_sign(self, key="<k>")`', "Raises: `Refused`", "Ancestors: `Payment`"):
        assert fact in card
    assert "Used by: `Card`" in cards_in(page(root, "shop.md"))["Refused"]
    assert "The shop.\n\nIt has `carts`.\n" in page(root, "shop.md")
    assert broken_links(root) == []


def test_the_index_tells_the_design(generated):
    index = page(generated(SHOP), "index.md")
    assert "\nSells things.\n" in index
    assert section(index, "Layers") == "`shop.pay` imports `shop.core`."
    assert unlinked(section(index, "Extension points")) == (
        "- `shop.core.Payment` <br>Implement: `charge` <br>Extended by: `Card`"
        " - `shop.core.Printable` <br>Implement: `receipt`"
    )
    assert (
        unlinked(section(index, "Entry points")) == "- `shop.payments` — `card` — `shop.pay:Card`"
    )
    assert unlinked(section(index, "Exceptions")) == (
        "- `Exception` ← `ShopError` - `Exception` ← `ShopError` ← `Refused`"
    )
    assert unlinked(section(index, "Value objects")) == "- `Money` — `cents`"
    assert "Gaps" not in index


def test_a_private_module_shows_only_what_is_offered_in_full(generated):
    source = '''
        class Exported:
            def a(self): ...
        class Registered:
            def b(self): ...
        class Inner(dict):
            """Holds things."""
            def c(self): ...
        class _Secret: ...
    '''
    root = generated(
        {
            "pyproject.toml": '[project]\nname = "p"\nentry-points.g.x = "p._impl.m:Registered"',
            "p/__init__.py": "from p._impl.m import Exported",
            "p/_impl/m.py": source,
        }
    )
    index = page(root, "index.md")
    assert re.findall(r"- Method `(\w)", index) == ["a", "b"]
    assert unlinked(section(index, "Classes of private modules")) == (
        "- `p._impl.m.Inner` extends `dict` — Holds things."
    )


def test_a_change_at_the_end_of_a_long_value_is_drift(generated, tree, run):
    source = "class A:\n    table = [" + "1000, " * 60 + "{}]\n"
    root = generated({"m.py": source.format(1)})
    assert max(map(len, page(root, "index.md").splitlines())) < 160
    assert run("check", tree({"m.py": source.format(2)})).code == 1


def unlinked(text):
    return " ".join(re.sub(r"\[(`[^`]+`)\]\([^)]+\)", r"\1", text).split())


def cards_in(text):
    return {card.partition("\n")[0]: unlinked(card) for card in text.split('"></a>')[1:]}


def test_a_metaclass_is_told_only_where_it_is_news(generated):
    source = """
        import abc, enum, typing
        class Meta(type): ...
        class Own(metaclass=Meta): ...
        class Heir(Own): ...
        class Colour(enum.Enum): ...
        class Plain(abc.ABC): ...
        class Spelt(dict, metaclass=abc.ABCMeta): ...
    """
    cards = cards_in(page(generated({"m.py": source}), "index.md"))
    assert [name for name, card in cards.items() if "Metaclass:" in card] == ["Own", "Spelt"]


def test_a_card_tells_its_gaps_and_variants_and_an_unnamed_base(generated):
    source = """
        import sys
        from collections import namedtuple
        class Spot(namedtuple("Spot", "x")): ...
        class Odd(make()): ...
        if sys.platform == "win32":
            class Pipe(int): ...
        else:
            class Pipe: ...
        def local(base):
            class Hidden(base): ...
    """
    root = generated({"p/m.py": source})
    cards = cards_in(page(root, "index.md"))
    assert "Not known: `Odd`" in cards["Odd"]
    assert '"win32"` (not on the target): extends `builtins.int`' in cards["Pipe"]
    assert "no name of its own" in cards["Spot@1"]


def test_layers_leave_out_implied_arrows_and_name_cycles(generated, diagrams_in, mermaid):
    imports = {"web": "a, db", "a": "b, db", "b": "a", "db": "", "_x": "web"}
    files = {f"p/{m}.py": f"from p import {to}" if to else "" for m, to in imports.items()}
    root = generated({**files, "p/__init__.py": "", "p/db.py": "def f():\n    import p.web"})
    assert re.findall(r"n_(\w+) --> n_(\w+)", page(root, "index.md")) == [
        ("a", "db"),
        ("web", "a"),
    ]
    assert "In a cycle: `p.a`, `p.b`." in page(root, "index.md")
    assert mermaid(diagrams_in(root)) == [{"labels": ["a, b", "db", "web"], "edges": 2}]


def test_layers_of_many_outermost_packages_are_those_packages(generated):
    files = {f"{package}/__init__.py": "" for package in "abc"}
    files |= {"a/views.py": "import a.models, b.models", "a/models.py": ""}
    root = generated(files | {"b/models.py": "import c.models", "c/models.py": ""})
    assert re.findall(r"n_(\w+) --> n_(\w+)", page(root, "index.md")) == [("a", "b"), ("b", "c")]


@pytest.mark.parametrize(("target", "example"), [("p", ""), ("p:A", ":MyPlugin")])
def test_the_guide_shows_a_target_like_those_registered(generated, target, example):
    project = f'[project]\nname = "p"\nentry-points.g.x = "{target}"'
    root = generated({"pyproject.toml": project, "p/__init__.py": "class A: ..."})
    assert f'"my_plugin{example}"' in page(root, "how-to-extend.md")


def test_a_hierarchy_of_two_classes_is_not_drawn(generated, diagrams_in):
    source = "class A: ...\nclass B(A): ...\n"
    assert diagrams_in(generated({"m.py": source})) == []
    [diagram] = diagrams_in(generated({"m.py": f"{source}class C(B): ..."}))
    assert re.findall(r"n_(\w) --> n_(\w)", diagram) == [("B", "A"), ("C", "B")]


def test_local_classes_stay_out_unless_asked_for(generated, pages_in):
    assert b"Hidden" not in b"".join(pages_in(generated(SHOP)).values())
    root = generated({"system-model.toml": "local-classes = true"})
    assert "Hidden" in page(root, "shop.md")
    assert broken_links(root) == []


def test_source_links_can_lead_to_the_repository(generated):
    root = generated({**SHOP, "system-model.toml": 'source-url = "https://example.org/blob/main/"'})
    assert "[`core.py`](https://example.org/blob/main/shop/core.py)" in page(root, "shop.md")


def test_a_new_subclass_only_adds_lines(generated):
    source = "class Base: ...\n" + "".join(f"class {name}(Base): ...\n" for name in "ACE")
    before = page(generated({"m.py": source}), "index.md").splitlines()
    after = page(generated({"m.py": f"{source}class F(Base): ...\n"}), "index.md").splitlines()
    assert set(before) < set(after)


def test_awkward_names_and_text_break_no_link_file_name_or_diagram(generated, diagrams_in, mermaid):
    root = generated(AWKWARD)
    assert broken_links(root) == []
    names = [path.name for path in (root / "plugins/a b/design/generated").iterdir()]
    assert len({name.lower() for name in names} - {"aux.md"}) == 7
    html = html_of(root / "plugins/a b/design/generated/a.md")
    assert [html.count(tag) for tag in ("<h1", "<script", "<b>", "</details>")] == [1, 0, 0, 0]
    assert [result for result in mermaid(diagrams_in(root)) if "error" in result] == []


def test_mkdocs_finds_every_link_and_anchor(generated, missing):
    if not find_spec("mkdocs"):
        missing("needs mkdocs")
    root = generated(AWKWARD)
    config = root.parent / "mkdocs.yml"
    config.write_text(
        "site_name: x\ndocs_dir: tree\nvalidation: {anchors: warn, unrecognized_links: warn}"
    )
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "-f", config]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    html = (root.parent / "site/plugins/a b/design/generated/a/index.html").read_text("utf-8")
    assert html.count('<a id="class-') == 7


def test_a_package_too_large_for_a_page_is_split_by_the_letter_of_its_modules(generated, pages_in):
    members = "".join(f"    def method_{n}(self): ...\n" for n in range(1300))
    root = generated({f"big/{name}.py": f"class C:\n{members}" for name in ("aa", "ab", "b")})
    assert [Path(path).name for path in pages_in(root)] == ["big-a.md", "big-b.md", "index.md"]
    assert "(big-b.md)" in page(root, "big-a.md")
    assert broken_links(root) == []


def test_a_hierarchy_too_large_for_mermaid_is_only_listed(generated, diagrams_in):
    source = "class C0(Exception): ...\n" + "".join(f"class C{n}(C0): ...\n" for n in range(1, 600))
    root = generated({"m.py": source})
    assert diagrams_in(root) == []
    assert "`C599`" in cards_in(page(root, "index.md"))["C0"]


@pytest.fixture
def varied(generated):
    package = Path(find_spec("jinja2").origin).parent
    real = {f"plugins/j/jinja2/{file.name}": file.read_bytes() for file in package.glob("*.py")}
    return generated({**SHOP, **AWKWARD, **real})


@pytest.mark.parametrize("options", [[], ["--no-extensions"]])
def test_mdformat_leaves_pages_alone(varied, pages_in, options):
    command = [sys.executable, "-m", "mdformat", "--check", *options, *pages_in(varied)]
    done = subprocess.run(command, cwd=varied, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("tool", ["prettier --check --prose-wrap always", "markdownlint"])
def test_prettier_and_markdownlint_leave_pages_alone(varied, node_module, tool):
    name, *options = tool.split()
    command = [node_module(f".bin/{name}"), *options, "**/design/generated/*.md"]
    done = subprocess.run(command, cwd=varied, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_rewrapped_page_is_not_taken_for_a_change_of_design(generated, run, pages_in):
    root = generated(SHOP)
    subprocess.run([sys.executable, "-m", "mdformat", "--wrap", "30", *pages_in(root)], cwd=root)
    done = run("check", root)
    assert done.code == 1
    assert set(re.findall(r"drift: (.*)", done.out)) == {"only the layout differs"}
    assert "Exclude design/generated from it" in done.out


def test_the_diagrams_of_a_real_package_parse(generated, diagrams_in, mermaid):
    package = Path(find_spec("jinja2").origin).parent
    root = generated({f"jinja2/{file.name}": file.read_bytes() for file in package.glob("*.py")})
    results = mermaid(diagrams_in(root))
    assert len(results) > 3
    assert all(result.get("edges") for result in results), results
    assert broken_links(root) == []


@pytest.mark.parametrize("base", ["Exception", "lib.Failure"])
def test_a_list_by_role_says_when_it_may_lack_a_class(tree, run, base):
    source = f"import lib\nclass Refused({base}): ..."
    root = tree({"system-model.toml": 'detail = "full"', "shop/__init__.py": source})
    run("generate", root)
    text = "".join(page.read_text() for page in root.glob("design/generated/*.md"))
    assert "## Classes by role" in text
    assert ("of `lib.Failure` are known. Install" in text) == (base != "Exception")
