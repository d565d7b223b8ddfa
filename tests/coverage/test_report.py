import json

import pytest
from markdown_it import MarkdownIt

MIXED = {
    "plugins/shop/shop/__init__.py": "",
    "plugins/shop/shop/close.py": '''
        class Closed:
            """Shut."""
        Failed = type("Failed", (Exception,), {})
    ''',
    "plugins/shop/shop/odd.py": "class Odd(pick()): pass",
    "plugins/shop/shop/broken.py": "\n\nx = 1\nclass (:\n",
    "plugins/shop/tests/test_close.py": "class TestClose: pass",
    "plugins/till/till.py": "class Till: pass",
}


def test_text_has_cards_then_gaps_then_totals(tree, run):
    result = run("coverage", tree(MIXED))
    cards, gaps, advice, shop, till, total, left_out = result.out.rstrip().split("\n\n")
    assert advice.split("\n")[0].endswith("Mend the file, or leave it out with `exclude`.")
    assert cards.split("\n") == [
        "shop.close.Closed",
        "shop.close.Failed",
        "shop.odd.Odd",
        "till.Till",
    ]
    assert [line.partition(": ")[0] for line in gaps.split("\n")] == [
        "plugins/shop/shop/broken.py:2",
        "plugins/shop/shop/odd.py:1",
    ]
    assert [line for line in shop.split("\n") if "calls" not in line] == [
        "shop: 33.3% coverage, 2 gaps, but 1 of 3 cards with unknown ancestors",
        "  files           4 (1 modelled, 1 partial, 1 unknown, 1 no_classes)",
        "  cards           3 (2 class-statement, 1 type-call)",
        "  bases resolved  2 of 3 (66%)",
        "  with docstring  1 of 3 (33%)",
    ]
    assert till.startswith("till: 100.0% coverage, 0 gaps")
    assert total.startswith("total: 50.0% coverage, 2 gaps")
    assert left_out == "left out (files or folders): 1 tests"
    assert result.code == 0
    assert result.err.startswith("warning: plugins/shop/shop/broken.py:2: syntax error")


def test_a_path_selects(tree, run):
    result = run("coverage", tree(MIXED) / "plugins/till")
    assert result.out.startswith("till.Till\n\ntill: 100.0%")
    assert "shop" not in result.out + result.err


def test_a_long_name_is_never_wrapped(tree, run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    name = "Long" * 80
    assert run("coverage", tree({"a.py": f"class {name}: pass"})).out.startswith(f"a.{name}\n")


def test_skip_covered_keeps_the_cards_of_partial_files_and_the_totals(tree, run):
    root = tree(MIXED)
    cards, rest = run("coverage", root, "--skip-covered").out.split("\n\n", 1)
    assert cards == "shop.odd.Odd"
    assert rest == run("coverage", root).out.split("\n\n", 1)[1]


@pytest.mark.parametrize(("floor", "code"), [("0", 0), ("33.3", 0), ("33.4", 1), ("101", 2)])
def test_fail_under_holds_for_each_unit(tree, run, floor, code):
    result = run("coverage", tree(MIXED), "--fail-under", floor)
    assert result.code == code
    assert ("coverage of shop is 33.3%, below 33.4%" in result.err) == (code == 1)


def test_the_option_overrules_the_configured_floor(tree, run):
    root = tree(MIXED | {"system-model.toml": "fail-under = 90"})
    assert run("coverage", root).code == 1
    assert run("coverage", root, "--fail-under", "0").code == 0


def test_a_floor_that_is_no_number_is_refused(tree, run):
    assert run("coverage", tree(MIXED), "--fail-under", "nan").code == 2


def test_json_gives_each_file_its_outcome(tree, run):
    report = json.loads(run("coverage", tree(MIXED), "--format", "json").out)
    assert {f["path"].rpartition("/")[2]: (f["outcome"], f["basis"]) for f in report["files"]} == {
        "__init__.py": ("no_classes", "nothing-declared"),
        "broken.py": ("unknown", "unreadable"),
        "close.py": ("modelled", "has-cards"),
        "odd.py": ("partial", "base-not-named"),
        "till.py": ("modelled", "has-cards"),
    }
    assert [unit["coverage"] for unit in report["units"]] == [33.3, 100]
    assert report["left_out"] == [{"path": "plugins/shop/tests", "reason": "tests"}]
    assert report["verification"] is None


def test_a_file_name_stays_text(tree, run):
    root = tree({"a.py": "class A: pass", "<b>|`x`\x1b[2J.py": "class (:"})
    text = run("coverage", root)
    assert "\x1b" not in text.out + text.err
    html = MarkdownIt().enable("table").render(run("coverage", root, "--format", "markdown").out)
    assert "<code>&lt;b&gt;|`x`\\x1b[2J.py:1</code>" in html
    assert '<td style="text-align:right">50.0%</td>' in html


@pytest.mark.parametrize("command", ["coverage", "extract"])
def test_an_empty_scan_says_what_was_left_out(tree, run, command):
    result = run(command, tree({"tests/test_a.py": "class A: pass"}))
    assert (result.code, result.out) == (2, "")
    assert "nothing to scan" in result.err
    assert "Left out: tests" in result.err


def test_markdown_keeps_the_code_spans_of_a_reason(tree, run):
    out = run("coverage", tree({"m.py": "class D(f()): pass"}), "--format", "markdown").out
    assert "- `m.py:1`: `D`: the base `f()`" in out
