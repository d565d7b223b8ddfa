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
    return re.split(r"\n##+ ", text.partition(f" {title}\n\n")[2])[0].strip()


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


def test_a_card_has_one_fact_a_line_and_folds_private_members(generated):
    card = page(generated(SHOP), "shop.pay.md").partition("## Cards\n\n")[2]
    assert re.sub(r"- Role: .*\n", "", card) == (
        '### <a id="class-card"></a>Card\n\n'
        "Pays by card.\n\n"
        "- Class `shop.pay.Card` in [`__init__.py`](../../shop/pay/__init__.py)\n"
        "- Bases: [`shop.core.Payment`](shop.md#class-core.payment)\n"
        "- Ancestors: [`Payment`](shop.md#class-core.payment), `ABC`\n"
        "- Methods:\n"
        "    - `charge(self, amount: Money)` — Take the money.\n"
        "    - `receipt(self)`\n"
        "- Takes:\n  [`Money`](shop.md#class-core.money)\n"
        "- Raises:\n  [`Refused`](shop.md#class-core.refused)\n\n"
        "<details>\n<summary>Private members</summary>\n<ul>\n"
        '<li><code>_sign(self, key="&lt;k&gt;")</code></li>\n'
        "</ul>\n</details>\n"
    )


def test_the_index_tells_the_design(generated):
    index = re.sub(r"\[(`[^`]+`)\]\([^)]+\)", r"\1", page(generated(SHOP), "index.md"))
    assert "\nSells things.\n" in index
    assert "n_shop_pay --> n_shop" in section(index, "Packages")
    assert " ".join(section(index, "Abstract classes and protocols").split()) == (
        "- `Payment` - Implement: `charge` - Implemented by: `Card`"
        " - `Printable` - Implement: `receipt` - Same members: `Card`"
    )
    assert "| `shop.payments` | `card` | `shop.pay:Card` |" in section(index, "Entry points")
    assert section(index, "Exceptions").splitlines() == [
        "- `BaseException`",
        "    - `Exception`",
        "        - `ShopError`",
        "            - `Refused` (also a kind of `KeyError`) — The bank said no.",
    ]
    assert section(index, "Value objects").splitlines()[2:] == ["| `Money` | `cents` |"]
    assert "Gaps" not in index


def test_a_package_page_has_its_docstring_and_classes_by_role(generated):
    text = page(generated(SHOP), "shop.md")
    assert "The shop.\n\nIt has `carts`.\n" in text
    assert re.findall(r"^\| \[`(\w+)", section(text, "Role: error"), re.M) == [
        "Refused",
        "ShopError",
    ]


def unlinked(text):
    return " ".join(re.sub(r"\[(`[^`]+`)\]\([^)]+\)", r"\1", text).split())


def cards_in(text):
    return {card.partition("\n")[0]: unlinked(card) for card in text.split('"></a>')[1:]}


def test_a_base_that_raises_not_implemented_is_an_extension_point(generated):
    source = """
        class Cache:
            def get(self): raise NotImplementedError
            def never(self): raise NotImplementedError
            def busy(self):
                if self: raise KeyError
                raise NotImplementedError
        class Slow(Cache):
            def get(self): raise NotImplementedError
        class Disk(Slow):
            def get(self): ...
        class Idle(Cache):
            def busy(self): ...
    """
    index = page(generated({"m.py": source}), "index.md")
    assert unlinked(section(index, "Bases that leave methods to subclasses")).endswith(
        ". - `Cache` - Implement: `get` - Implemented by: `Disk`"
        " - `Slow` - Implement: `get` - Implemented by: `Disk`"
    )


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
    cards = cards_in(page(generated({"m.py": source}), "top-level.md"))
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
    cards = cards_in(page(root, "p.md"))
    assert "Not known: - " in cards["Odd"]
    assert '"win32"` (not on the target): extends `builtins.int`' in cards["Pipe"]
    assert "no name of its own" in cards["Spot@1"]
    index = page(root, "index.md")
    assert unlinked(section(index, "Value objects")).endswith("--- | | `Spot` | `x` |")
    assert re.findall(r"- `p/m.py`: `(\w+)`", unlinked(section(index, "Gaps"))) == ["Odd"]


def test_a_unit_of_one_package_draws_and_lists_its_modules(generated):
    files = {"p/__init__.py": "from p.a import A", "p/b.py": '"""Bees."""\nclass B: ...'}
    root = generated({**files, "p/a.py": "from p.b import B\nclass A(B): ..."})
    assert re.findall(r"\w+ --> \w+", page(root, "index.md")) == ["n_a --> n_b"]
    assert unlinked(section(page(root, "p.md"), "Modules")).endswith("--- | | `b` | Bees. |")


def test_many_packages_are_folded_into_those_around_them(generated):
    files = {f"p/{top}/s{n}/m.py": f"class {top}{n}: ..." for top in "ab" for n in range(16)}
    root = generated({**files, "p/__init__.py": ""})
    index = page(root, "index.md")
    assert re.findall(r"^\| `([\w.]+)`", section(index, "Packages"), re.M) == ["p.a", "p.b"]
    assert section(index, "All packages").count("| [`p.") == 32
    assert broken_links(root) == []


def test_local_classes_stay_out_unless_asked_for(generated, pages_in):
    assert b"Hidden" not in b"".join(pages_in(generated(SHOP)).values())
    root = generated({"system-model.toml": "local-classes = true"})
    assert "Hidden" in page(root, "shop.md")
    assert broken_links(root) == []


def test_source_links_can_lead_to_the_repository(generated):
    root = generated({**SHOP, "system-model.toml": 'source-url = "https://example.org/blob/main/"'})
    assert "[`core.py`](https://example.org/blob/main/shop/core.py)" in page(root, "shop.md")


@pytest.mark.parametrize("root_source", [{}, {"tool.py": "class Tool: ..."}])
def test_a_tree_has_an_index_of_its_units_and_their_dependencies(generated, root_source):
    plugins = {"plugins/a/a.py": "class A: ...", "plugins/b/b.py": "import a"}
    index = page(generated(plugins | root_source), "index.md")
    assert "n_b --> n_a" in section(index, "Units")
    assert ("`Tool`" in index) == bool(root_source)


def test_a_new_subclass_only_adds_lines(generated):
    source = "class Base: ...\n" + "".join(f"class {name}(Base): ...\n" for name in "ACE")
    before = page(generated({"m.py": source}), "top-level.md").splitlines()
    after = page(generated({"m.py": f"{source}class F(Base): ...\n"}), "top-level.md").splitlines()
    assert set(before) < set(after)


def test_awkward_names_and_text_break_no_link_file_name_or_diagram(generated, diagrams_in, mermaid):
    root = generated(AWKWARD)
    assert broken_links(root) == []
    names = [path.name for path in (root / "plugins/a b/design/generated").iterdir()]
    assert len({name.lower() for name in names} - {"aux.md"}) == 7
    html = html_of(root / "plugins/a b/design/generated/a.md")
    assert [html.count(tag) for tag in ("<h1", "<script", "<b>", "</details>")] == [1, 0, 0, 1]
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


LARGE = {
    "fan": "class C0: ...\n" + "".join(f"class C{n}(C0): ...\n" for n in range(1, 1500)),
    "chain": "class C0(Exception): ...\n"
    + "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(1050)),
    "bush": "class M: ...\nclass C0: ...\n"
    + "".join(
        f"class C{n}(C{(n - 1) // 30 if n < 120 else n // 2}, M): ...\n" for n in range(1, 400)
    ),
    "table": "import enum\nclass E(enum.Enum):\n"
    + "".join(f"    M{n} = '{'x' * 200}'\n" for n in range(3000))
    + "class A: ...\nclass B(A): ...\n",
}


@pytest.mark.parametrize("shape", LARGE)
def test_large_packages_are_split_into_readable_pages_and_diagrams(
    generated, pages_in, diagrams_in, shape
):
    root = generated({"big/__init__.py": "", "big/m.py": LARGE[shape]})
    pages = pages_in(root).values()
    assert max(map(len, pages)) < 400_000
    assert sum(text.count(b'<a id="class-') for text in pages) == LARGE[shape].count("class ")
    assert 2 <= max(diagram.count('["') for diagram in diagrams_in(root)) <= 25


def test_splitting_a_hierarchy_loses_no_edge_and_no_link(generated, diagrams_in):
    parents = {n: (n - 1) // 30 if n < 120 else n // 2 for n in range(1, 900)}
    source = "class C0: ...\n" + "".join(f"class C{n}(C{p}): ...\n" for n, p in parents.items())
    root = generated({"m.py": source})
    edges = re.findall(r"n_C(\d+) --> n_C(\d+)", "\n".join(diagrams_in(root)))
    assert sorted((int(child), int(parent)) for child, parent in edges) == sorted(parents.items())
    assert "[Part 2](top-level-2.md)" in page(root, "top-level.md")
    assert broken_links(root) == []


def test_the_diagrams_of_a_real_package_parse(generated, diagrams_in, mermaid):
    package = Path(find_spec("jinja2").origin).parent
    root = generated({f"jinja2/{file.name}": file.read_bytes() for file in package.glob("*.py")})
    results = mermaid(diagrams_in(root))
    assert len(results) > 3
    assert all(result.get("edges") for result in results), results
    assert broken_links(root) == []
