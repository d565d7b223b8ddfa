"""`check` fails when pages drift, says what drifted, and speaks the formats of CI services."""

import json
from pathlib import Path

import pytest
import yaml

CART = """\
from dataclasses import dataclass
class Base: ...
class Cart(Base):
    size: int = 0
    def total(self): ...
"""
SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "shop/__init__.py": "",
    "shop/cart.py": CART,
    "shop/web/__init__.py": "class View: ...",
}
PLUGINS = {"plugins/a/a.py": "class A: ...\n", "plugins/b/b.py": "class B: ...\n"}
PAGE = "design/generated/shop.md"
EVALUATORS = ["drift", "coverage", "references", "rules", "wiring"]


@pytest.fixture
def verdicts(run):
    return lambda *arguments: json.loads(run("check", *arguments, "--format", "json").out)[
        "verdicts"
    ]


def test_fresh_pages_pass(generated, run):
    done = run("check", generated(SHOP))
    assert (done.code, done.err) == (0, "")
    lines = done.out.splitlines()
    assert [line.split()[:2] for line in lines] == [[name, "ok"] for name in EVALUATORS]
    assert lines[-2].endswith("ok (the config has no rules)")


def test_check_writes_nothing(tree, run):
    done = run("check", root := tree(SHOP))
    assert (done.code, (root / "design").exists()) == (1, False)
    assert "design/generated/index.md:1: drift: no pages have been generated yet" in done.out


def test_a_changed_page_gets_a_short_diff_and_the_command_that_mends_it(generated, run):
    root = generated(SHOP)
    lines = (root / PAGE).read_text().split("\n")
    (root / PAGE).write_text("\n".join([*lines[:4], "<!-- By hand. -->", *lines[4:]]))
    done = run("check", root)
    assert done.code == 1
    assert done.out.startswith(f"{PAGE}:5: drift: page is out of date\n    - <!-- By hand. -->\n\n")
    assert done.out.endswith(f"run: system-model generate {root}\n")


def test_a_missing_page_fails(generated, run):
    root = generated(SHOP)
    (root / PAGE).unlink()
    done = run("check", root)
    assert done.code == 1
    assert done.out.startswith(f"{PAGE}:1: drift: page is missing\n")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "class Base",
            "class New(KeyError): ...\nclass Base",
            "New: added (class, extends builtins.KeyError)",
        ),
        (CART[CART.index("class Cart") :], "", "Cart: removed"),
        ("Cart(Base)", "Cart(dict)", "Cart: new parent builtins.dict (was shop.cart.Base)"),
        ("class Base", "@dataclass\nclass Base", "Base: kind changed to dataclass (was class)"),
        (
            "total(self)",
            "total(self, tax)",
            "Cart: method changed: total(self, tax) (was total(self))",
        ),
        ("    size: int = 0\n", "", "Cart: attribute removed: size: int = 0"),
        (
            "class Base: ...",
            'class Base:\n    """Now documented."""',
            "Base: summary changed to Now documented. (was none)",
        ),
        (
            "def total",
            "async def total",
            "Cart: method changed: async total(self) (was total(self))",
        ),
        (
            "size: int = 0",
            "size: int = 1",
            "Cart: attribute changed: size: int = 1 (was size: int = 0)",
        ),
    ],
)
def test_it_says_which_class_drifted_and_how(generated, tree, run, old, new, said):
    root = generated(SHOP)
    tree({"shop/cart.py": CART.replace(old, new)})
    lines = [line.strip() for line in run("check", root).out.splitlines()]
    changes = [line for line in lines if line.startswith("shop.") and "role changed" not in line]
    assert changes == [f"shop.cart.{said}"]


@pytest.mark.parametrize(
    ("number", "code", "said"),
    [(0, 1, "the page format changed from 0 to"), (999, 2, "Upgrade system-model")],
)
def test_another_page_format_is_not_taken_for_drift(generated, run, number, code, said):
    root = generated(SHOP)
    (root / PAGE).write_text(f"<!-- system-model page shop.md, format {number}. -->\n")
    done = run("check", root)
    assert done.code == code
    assert said in done.out + done.err
    assert "out of date" not in done.out
    assert run("generate", root).code == (2 if number else 0)


def test_only_picks_evaluators(tree, verdicts):
    chosen = verdicts(tree(SHOP), "--only", "rules", "--only", "coverage")
    assert [verdict["evaluator"] for verdict in chosen] == ["coverage", "rules"]


def test_fail_under_overrides_the_config(generated, run):
    odd = {"shop/odd.py": "class Odd(make()): ...", "system-model.toml": "fail-under = 90"}
    root = generated(SHOP | odd)
    done = run("check", root)
    assert done.code == 1
    assert "coverage of shop is 66.6%, below 90%" in done.out
    assert run("check", root, "--fail-under", "0").code == 0


def test_an_unreadable_file_errors_its_unit_and_is_named_once(generated, tree, run, verdicts):
    root = generated(PLUGINS)
    tree({"plugins/a/bad.py": "class Bad(:\n"})
    done = run("check", root)
    assert done.code == 2
    assert (done.out + done.err).count("plugins/a/bad.py:1:") == 1
    assert 'exclude = ["plugins/a/bad.py"]' in done.err
    status = {(v["unit"], v["evaluator"]): v["status"] for v in verdicts(root)}
    assert [status["a", name] for name in EVALUATORS] == ["errored"] * 5
    assert [status["b", name] for name in EVALUATORS[:3]] == ["compliant"] * 3
    assert run("check", root / "plugins/b").code == 0


def test_inputs_change_with_pages_and_notes_and_not_otherwise(generated, tree, verdicts):
    root = generated(SHOP)

    def inputs():
        return [v["inputs"] for v in verdicts(root, "--only", "drift", "--only", "references")]

    before = inputs()
    assert inputs() == before
    tree({PAGE: (root / PAGE).read_bytes() + b"More.\n", "design/notes.md": "Words."})
    assert set(inputs()).isdisjoint(before)


def test_a_workspace_named_like_a_plugin_gives_one_verdict_for_both(tree, verdicts):
    found = verdicts(tree({**PLUGINS, "system-model.toml": 'project = "a"'}), "--only", "drift")
    assert [(v["unit"], len(v["findings"])) for v in found] == [("a", 2), ("b", 1)]


@pytest.fixture
def below_the_repository(generated, tree):
    root = generated(SHOP | {"system-model.toml": ""})
    (root.parent / ".git").mkdir()
    tree({"design/a, b%.md": "\nText\n`shop.cart.Card`\n"})
    return root


def test_github_annotations_are_escaped_and_placed_in_the_repository(below_the_repository, run):
    done = run("check", below_the_repository, "--format", "github")
    assert done.code == 1
    assert done.out.splitlines()[0] == (
        "::error file=tree/design/a%2C b%25.md,line=2,title=system-model references"
        "::tree/design/a, b%25.md:2: `shop.cart.Card` does not exist."
        " Did you mean `shop.cart.Cart`?"
    )


def test_a_diff_stays_within_its_annotation(generated, tree, run):
    root = generated(SHOP)
    tree({PAGE: (root / PAGE).read_bytes() + b"::notice::hello\n"})
    lines = run("check", root, "--format", "github").out.splitlines()
    [annotation] = [line for line in lines if "::" in line]
    assert "date%0A- ::notice::hello%0ARun: system-model generate" in annotation


def test_sarif_has_a_rule_and_a_place_for_each_result(below_the_repository, run):
    done = run("check", below_the_repository, "--format", "sarif")
    log = json.loads(done.out)
    [result] = log["runs"][0]["results"]
    assert (done.code, log["version"], result["level"]) == (1, "2.1.0", "error")
    assert [rule["id"] for rule in log["runs"][0]["tool"]["driver"]["rules"]] == [result["ruleId"]]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "tree/design/a%2C%20b%25.md"},
        "region": {"startLine": 2},
    }


def test_store_without_record_is_a_usage_error(tree, run):
    done = run("check", tree(SHOP), "--store", "sqlite:///x.db")
    assert done.code == 2
    assert "go with --record" in done.err


def test_the_pre_commit_hooks_run(tree, run, monkeypatch):
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    check, generate = (hook["entry"].split()[1:] for hook in hooks)
    monkeypatch.chdir(tree(SHOP))
    assert [run(*entry).code for entry in (check, generate, check)] == [1, 0, 0]


def test_a_template_that_prints_line_numbers_drifts_with_them(generated, tree, run):
    generated({"m.py": "class A: ...", "design/templates/card.md.j2": "{{ card.model.line }}"})
    assert run("check", tree({"m.py": "# A comment.\nclass A: ..."})).code == 1


@pytest.mark.parametrize(
    ("now", "said"),
    [
        ({"m.py": "class B:\n    tag = '<b>'"}, "m.B: renamed from m.A"),
        ({"m.py": "", "n.py": "class A:\n    tag = '<b>'"}, "n.A: moved from m.A"),
        ({"m.py": "class B:\n    tag = 1"}, "m.A: removed"),
        ({"m.py": "class A:\n    tag = 1"}, 'm.A: attribute changed: tag = 1 (was tag = "<b>")'),
    ],
)
def test_drift_tells_a_rename_or_move_only_if_the_members_are_the_same(
    generated, tree, run, now, said
):
    generated({"m.py": "class A:\n    tag = '<b>'"})
    assert f"    {said}\n" in run("check", tree(now)).out


@pytest.mark.parametrize("name", ["text", "github", "sarif"])
def test_gaps_are_shown_only_if_they_fail_the_check(generated, run, name):
    root = generated({"m.py": "class Odd(make()): ..."})
    assert "Odd" not in run("check", root, "--format", name).out
    assert "Odd" in run("check", root, "--format", name, "--fail-under", "100").out
