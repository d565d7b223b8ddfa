"""Signals about functions and calls, and facts that hold on some branches only."""

import pytest


def rule(demand, select="name = 'A'", applies_to="card"):
    head = "[[rules]]\nname='r'\nreason='Why.'"
    return f"{head}\napplies-to='{applies_to}'\nselect={{{select}}}\n{demand}"


def twins(first, second):
    first, second = (text.replace("\n", "\n    ") for text in (first, second))
    return f"if os.environ.get('A'):\n    {first}\nelse:\n    {second}"


GUARDED = "class A:\n    if os.environ.get('A'):\n        {}"
FROZEN = "@dataclass(frozen=True)\nclass A: ..."


@pytest.mark.parametrize(
    ("source", "demand", "codes"),
    [
        (twins(FROZEN, "@dataclass\nclass A: ..."), "require={flag='frozen'}", ["undecided"]),
        (twins(FROZEN, FROZEN), "require={flag='frozen'}", []),
        (twins(FROZEN, "class A: ..."), "require={decorator='dataclass'}", ["undecided"]),
        (twins("class A: 'Doc.'", "class A: ..."), "require={documented=true}", ["undecided"]),
        (twins("class A: x = 1", "class A: y = 1"), "forbid={attribute='y'}", ["undecided"]),
        (twins("class A: x = 1", "class A: x = 2"), "require={attribute='x'}", []),
        ("@dataclass(frozen=os.f())\nclass A: ...", "forbid={flag='frozen'}", ["undecided"]),
        (GUARDED.format("def run(self): ..."), "require={method='run'}", ["undecided"]),
        (GUARDED.format("def run(self): ..."), "forbid={method='stop'}", []),
        (GUARDED.format("x = 1"), "require={attribute='x'}", ["undecided"]),
        (
            "class B:\n    def run(self): ...\nclass A(B):\n    run = None",
            "require={method={any=['run'], inherited=true}}",
            ["broken-rule"],
        ),
    ],
)
def test_a_rule_holds_only_on_every_branch(findings_of, source, demand, codes):
    files = {"a.py": f"import os\nfrom dataclasses import dataclass\n{source}"}
    assert [finding.code for finding in findings_of(rule(demand), files)] == codes


def test_only_the_missing_method_is_named(findings_of):
    files = {"a.py": "class A:\n    def get(self): ...\n    def put(self): ..."}
    (found,) = findings_of(rule("require={method={all=['get', 'add', 'put']}}"), files)
    assert found.message == "r: a.A has no method add. Why."


@pytest.mark.parametrize(
    ("body", "banned", "outcome"),
    [
        ("time.sleep(1)", "time.sleep", "r: a.view calls time.sleep. Why."),
        ("print(1)", "print", "r: a.view calls builtins.print. Why."),
        ("shop.save()", "shop.save", "r: a.view calls shop.db.save. Why."),
        ("request.sleep()", "time.sleep", "r: undecided for a.view"),
        ("request.other()", "time.sleep", None),
    ],
)
def test_a_function_rule_asks_what_is_called(findings_of, body, banned, outcome):
    files = {
        "shop/__init__.py": "from shop.db import save",
        "shop/db.py": "def save(): ...",
        "a.py": f"import time, shop\ndef view(request):\n    {body}\ndef view2(): time.sleep(1)",
    }
    found = findings_of(rule(f"forbid={{calls='{banned}'}}", "name='view'", "function"), files)
    assert [f.message.startswith(outcome) for f in found] == [True] * bool(outcome)


def test_rules_in_any_folder_below_the_root_are_reported(places_of):
    files = {"shop/a.py": "class A: ...", "shop/system-model.toml": rule("require={method='run'}")}
    assert places_of("", files) == ["shop/system-model.toml:1 unjudged-rules"]


@pytest.mark.parametrize(
    ("source", "codes"),
    [
        ("class A\n  def run; end if ENV['X']\nend", ["undecided"]),
        ("class A\n  if ENV['X']\n    def run; end\n  else\n    def run; end\n  end\nend", []),
        ("class B\n  def run; end\nend\nclass A < B\n  undef_method :run\nend", ["broken-rule"]),
    ],
)
def test_a_ruby_method_may_be_guarded_or_switched_off(findings_of, source, codes):
    found = findings_of(rule("require={method={any=['run'], inherited=true}}"), {"a.rb": source})
    assert [finding.code for finding in found] == codes


def test_a_function_on_one_branch_only_is_undecided(places_of):
    config = rule("require={function='main'}", "name='*'", "module")
    main = "def main(): ..."
    files = {"a.py": "import os\n" + twins(main, "pass"), "b.py": "import os\n" + twins(main, main)}
    assert places_of(config, files) == ["a.py:1 undecided"]
