import re

import pytest

from extractor.model.cards import Evidence
from extractor.model.errors import SystemModelError
from extractor.project.patterns import read_patterns


def pattern(id, signals="{name: '*Repo'}", **rest):
    keys = {"applies_to": "card", "role": id, "confidence": "high", "rationale": "Why.", **rest}
    lines = [
        f"    {key}: {value}\n" for key, value in {"signals": signals, **keys}.items() if value
    ]
    return f"  - id: {id}\n{''.join(lines)}"


def patterns(*entries):
    return "patterns:\n" + "".join(entries)


def ids(artifact):
    return [record.pattern_id for record in artifact.evidence]


def test_each_match_gives_one_record_in_the_order_of_the_patterns(model_of):
    file = patterns(pattern("store"), pattern("adapter", confidence="low"))
    model = model_of({"design/patterns.yaml": file, "a.py": "class UserRepo: pass"})
    (card,) = model.cards
    assert card.evidence == (
        Evidence("store", "a.py", "a.UserRepo", "store", "high", "Why."),
        Evidence("adapter", "a.py", "a.UserRepo", "adapter", "low", "Why."),
    )
    assert (card.role, card.role_basis) == ("store", "most-confident")


def test_a_pattern_is_for_cards_or_for_modules(model_of):
    file = patterns(pattern("of-card"), pattern("of-module", applies_to="module"))
    model = model_of({"design/patterns.yaml": file, "UserRepo.py": "class UserRepo: pass"})
    assert (ids(model.cards[0]), ids(model.modules[0])) == (["of-card"], ["of-module"])


def test_a_fallback_fires_only_where_nothing_else_does(model_of):
    file = patterns(pattern("plain", None, fallback="true", confidence="low"), pattern("store"))
    source = "import vendor\nclass A: pass\nclass BRepo: pass\nclass C(vendor.Base): pass"
    model = model_of({"design/patterns.yaml": file, "a.py": source})
    assert [(ids(card), card.role, card.role_basis) for card in model.cards] == [
        (["plain"], "plain", "fallback"),
        (["store"], "store", "unanimous"),
        (["plain"], None, "ancestry-unknown"),
    ]


def test_what_cannot_be_known_is_no_match_even_under_not(model_of):
    file = patterns(pattern("harmless", "{not: {error: true}}"))
    source = "import vendor\nclass A: pass\nclass B(vendor.Base): pass"
    model = model_of({"design/patterns.yaml": file, "a.py": source})
    assert [ids(card) for card in model.cards] == [["harmless"], []]


def test_the_workspaces_patterns_apply_everywhere_and_a_units_to_that_unit(model_of):
    model = model_of(
        {
            "system-model.toml": "",
            "design/patterns.yaml": patterns(pattern("shared")),
            "plugins/a/design/patterns.yaml": patterns(pattern("own")),
            "plugins/a/a.py": "class ARepo: pass",
            "plugins/b/b.py": "class BRepo: pass",
        }
    )
    assert [ids(card) for card in model.cards] == [["shared", "own"], ["shared"]]


def test_a_pattern_replaces_the_shipped_one_of_its_id(model_of):
    file = patterns(pattern("mixin-name", "{name: 'With*'}", role="mixin"))
    source = "class LogMixin: pass\nclass WithLog: pass"
    model = model_of({"design/patterns.yaml": file, "a.py": source})
    assert [card.role for card in model.cards] == [None, "mixin"]


def test_a_misnamed_file_is_not_ignored(model_of):
    with pytest.raises(SystemModelError, match=r"patterns\.yml.*Rename"):
        model_of({"design/patterns.yml": patterns(pattern("x")), "a.py": ""})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            patterns(pattern("p", "{nmae: X}")),
            "`p`: unknown key `signals.nmae`. Did you mean `name`",
        ),
        (patterns(pattern("p", confidence="sure")), "`p`: `confidence`: Invalid enum value 'sure'"),
        (patterns(pattern("p", rationale="")), "`p`: Object missing required field `rationale`"),
        (patterns(pattern("p", None)), "`p`: only a fallback may go without `signals`"),
        (patterns(pattern("p", fallback="true")), "`p`: the `confidence` of a fallback"),
        (patterns(pattern("p", "{kind: enumm}")), "`enumm` is no kind. Did you mean `enum`?"),
        (patterns(pattern("p", "{name: }")), "`signals.name`: Expected `str | array`, got `null`"),
        (patterns(pattern("p", "{name: []}")), "`signals.name`: Expected `array` of length >= 1"),
        (patterns(pattern("p", "{not: {}}")), "`not` holds no signal"),
        (patterns(pattern("p", "{method: [a, b]}")), "a list under `method` is ambiguous"),
        (patterns(pattern("p", "{method: {min: 0}}")), "it asks nothing"),
        (patterns(pattern("p", "{method: {min: 2, max: 1}}")), "`min` is above `max`"),
        (patterns(pattern("p", "{path: '!x'}")), "each `path` must be a .gitignore pattern"),
        (patterns(pattern("p", "{role: error}")), "`role` is a signal for rules only"),
        (patterns(pattern("p", "{imports: os}")), "a card has no `imports`"),
        (patterns(pattern("p", "{kind: enum}", applies_to="module")), "a module has no `kind`"),
        (patterns(pattern("p"), pattern("p")), "`p`: this id is used twice"),
        (patterns(pattern("p", "{name: A, name: B}")), ":3: the key `name` is repeated"),
        (patterns(pattern("p", "{name: *Repo}")), "Quote text that starts with `*`"),
        (patterns(pattern("p", "{name: !!python/name:os.system ''}")), "tags are not supported"),
        (patterns(pattern("p", "{name: 2024-13-01}")), "Correct it"),
        (patterns("  - just text\n"), "pattern 1: Expected `object`, got `str`"),
        (pattern("p"), "no `patterns:` key"),
        ("patterns: [\n", "Correct the YAML"),
        ("patterns: \0", "unacceptable character"),
        pytest.param("patterns: " + "[" * 5000, "nested too deeply", id="deep"),
        pytest.param("#" * 300_000, "over the limit", id="large"),
    ],
)
def test_an_invalid_file_is_refused_with_its_name_and_the_cause(tree, text, cause):
    path = tree({"patterns.yaml": text.encode()}) / "patterns.yaml"
    with pytest.raises(SystemModelError, match=f"^{re.escape(str(path))}.*{re.escape(cause)}"):
        read_patterns(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_encoding_and_line_ends_make_no_difference(tree, encoding):
    text = patterns(pattern("dépôt"))
    root = tree({"a.yaml": text, "b.yaml": text.replace("\n", "\r\n").encode(encoding)})
    assert read_patterns(root / "b.yaml") == read_patterns(root / "a.yaml") != {}


@pytest.mark.parametrize("text", ["", "# None yet.\n", "patterns:\n"])
def test_a_file_may_hold_no_pattern(tree, text):
    assert read_patterns(tree({"patterns.yaml": text}) / "patterns.yaml") == {}
