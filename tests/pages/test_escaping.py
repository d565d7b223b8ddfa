"""Users' text stays text, as GitHub (CommonMark), MkDocs (Python-Markdown) and Mermaid read it."""

import html
import re

import markdown
import mdformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec.structs import replace

from extractor.model.tables import Column, Relation, Table
from extractor.render.entity_diagram import er_diagram
from extractor.render.markdown import cell, code, escape, paragraphs, plain, prose
from extractor.render.mermaid import Node, flowchart

PIECES = [
    *"`*_[]()<>|\\#&~$!{}-+=.:\"' \n\taé1",
    *("```", "<b>", "<!--", "-->", "&amp;", "1. ", "](x)", "<script>", "</td>", "__a__", "&#35;"),
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip)
DIALECTS = pytest.mark.parametrize(
    "to_html",
    [
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).render,
        lambda text: markdown.markdown(text, extensions=["tables", "fenced_code"]),
    ],
    ids=["github", "mkdocs"],
)


def tags(page):
    return re.findall(r"<(\w+|!)", page.replace("</code><wbr><code>", ""))


def words(text):
    return text.split()


def shown(page):
    return words(html.unescape(re.sub(r"</?\w+>", "", page)))


@DIALECTS
@given(TEXTS)
def test_escaped_text_reads_as_it_was_written(to_html, text):
    page = to_html(escape(text))
    assert (tags(page), shown(page)) == (["p"], words(text))


@DIALECTS
@given(TEXTS)
def test_plain_text_reads_as_it_was_written(to_html, text):
    page = to_html(plain(text))
    assert (set(tags(page)) - {"code"}, shown(page)) == ({"p"}, words(text))


@settings(max_examples=150)
@given(TEXTS)
def test_mdformat_keeps_any_text(text):
    page = f"# {plain(text)}\n\n- A {code(text)} — {prose(text)}\n\n{paragraphs(text) or 'x'}\n"
    assert mdformat.text(page, extensions={"gfm"}) == page


@DIALECTS
@given(TEXTS)
def test_code_reads_as_it_was_written(to_html, text):
    page = to_html(f"- {code(text)}")
    assert (tags(page), shown(page)) == (["ul", "li", "code"], words(text))


@DIALECTS
@given(TEXTS, TEXTS)
def test_a_cell_stays_one_cell(to_html, text, source):
    page = to_html(f"| a | b |\n| --- | --- |\n| {cell(escape(text))} | {cell(code(source))} |")
    assert tags(page.partition("<tbody>")[2]) == ["tr", "td", "td", "code"]
    assert shown(page) == ["a", "b", *words(text), *words(source)]


@DIALECTS
@given(TEXTS)
def test_a_docstring_cannot_swallow_what_follows_it(to_html, text):
    page = to_html(f"{paragraphs(text)}\n\n# Next")
    assert page.rstrip().endswith("<h1>Next</h1>")
    assert set(tags(page)) <= {"p", "code", "pre", "em", "ul", "li", "strong", "h1"}


@pytest.mark.parametrize(
    ("docstring", "expected"),
    [
        ("A ``dict`` of `str`.", "A `dict` of `str`."),
        ("See :class:`~shop.Cart` and :py:meth:`add <shop.add>`.", "See `shop.Cart` and `add`."),
        ("Uses snake_case and *args.", "Uses snake_case and `*args`."),
        ("*404* `Not Found`, **not** *a<b>*.", "*404* `Not Found`, **not** `*a<b>*`."),
        ("A :pep:`249` cursor.", "A `PEP 249` cursor."),
        (
            "See `~shop.Cart`, not `~mask` or `~/.config`.",
            "See `shop.Cart`, not `~mask` or `~/.config`.",
        ),
    ],
)
def test_code_in_a_summary_stays_code(docstring, expected):
    assert prose(docstring) == expected


def test_a_docstring_keeps_its_titles_lists_and_examples():
    docstring = "Use\n---\n\nLike\nthis::\n\n    a = 1\n\n    b = 2\n\n* one\n  more\n* two"
    assert paragraphs(docstring) == (
        "**Use**\n\nLike this:\n\n```text\na = 1\n\nb = 2\n```\n\n- one more\n- two"
    )


def test_an_example_loses_its_directive():
    assert paragraphs(".. code-block:: python\n\n    a = 1") == "```text\na = 1\n```"


def test_any_name_is_one_node_with_that_label(mermaid):
    names = [
        *("end", "class", "graph", "style", "click", "default", "direction TB", "__init__"),
        *('a"]; b["c', "<img src=x>", "`a`", "%%{init: {}}%%", "a --> b", "#35;", "fa:fa-x"),
        *("Shop::Cart", "style::_A", "f.<locals>.A", "Größe", "注文", "订单", "a_b", "a.b"),
    ]
    diagram = flowchart({name: Node(name) for name in names}, [(n, "end") for n in names[1:]])
    assert mermaid([diagram]) == [{"labels": names, "edges": len(names) - 1}]


def test_any_name_of_a_table_column_or_relation_is_text(mermaid, model_of):
    [card] = model_of({"m.py": "class A: ..."}).cards
    names = ['a"b', "<b>x</b>", "pk", "9 lives", "%% }", "direction TB", "${x}", "é`"]
    table = Table(
        "t",
        tuple(Column(name, True, name, foreign_key=True) for name in names),
        tuple(Relation(name, "many-to-one", name) for name in names),
    )
    diagram = er_diagram([replace(card, table=table)], {card.id: "A"} | {n: n for n in names})
    assert mermaid([diagram]) == [{"labels": ["A", *sorted(names)], "edges": len(names)}]


def test_mermaid_does_refuse_a_broken_diagram(mermaid):
    assert "Parse error" in mermaid(['flowchart RL\n  a["x"y"] --> end'])[0]["error"]
