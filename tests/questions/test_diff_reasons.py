"""Each example in docs/reasons.md gets its reason, and fails in CPython as that says."""

import builtins
import json
import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

from extractor.checks.diff.reasons import Why

MANUAL = (Path(__file__).parents[2] / "docs/reasons.md").read_text()
EXAMPLES = re.findall(
    r"### `(\S+)`\n\n(.+)\n\n```diff\n([^`]+)```(?:\n\n```python\n([^`]+)```)?", MANUAL
)


def side(change, without):
    return "".join(line[1:] for line in change.splitlines(keepends=True) if line[0] != without)


def use(source, user, monkeypatch):
    shop = ModuleType("shop")
    monkeypatch.setitem(sys.modules, "shop", shop)
    exec(source, vars(shop))
    return lambda: exec(user, {"shop": shop})


def test_the_manual_has_each_reason_once():
    assert [code for code, *_ in EXAMPLES] == [why.code for why in Why]


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize(
    ("code", "sentence", "change", "user"), EXAMPLES, ids=[e[0] for e in EXAMPLES]
)
def test_example(tree, run, monkeypatch, code, sentence, change, user):
    named = re.match(r" # (\S+)\n", change)
    before, now = side(change, "+"), side(change, "-")
    for folder, text in ("old", before), ("new", now):
        root = tree(
            {
                f"{folder}/shop.{'rb' if '.rb' in change else 'py'}": "def main(): ...",
                f"{folder}/{named[1] if named else 'shop.py'}": text,
            }
        )
    answer = json.loads(
        run("diff", root / "new", "--against", root / "old", "--format", "json").out
    )
    assert (code, sentence) in [(each["reason_code"], each["reason"]) for each in answer["changes"]]
    if user:
        use(before, user, monkeypatch)()
        error = re.search(r"fails with (\w+Error)", sentence)
        afterwards = use(now, user, monkeypatch)
        with pytest.raises(getattr(builtins, error[1]) if error else Exception):
            afterwards()
