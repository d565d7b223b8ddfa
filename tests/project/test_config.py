import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import pytest

from extractor.model.config import Config
from extractor.model.errors import SystemModelError, did_you_mean
from extractor.project.config import load_config
from extractor.project.validation import validated


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("exlude = []", "unknown key `exlude`. Did you mean `exclude`?"),
        ("search_paths = []", "Did you mean `search-paths`?"),
        ("zzz = 1", "unknown key `zzz`. Known: "),
        ('[[factories]]\nfunction = "f"\nbase = []', "`factories[0].base`. Did you mean `bases`?"),
        ('exclude = "old"', "`exclude`: Expected `array`, got `str`"),
        ("python = 3.10", "`python`: Expected `str`, got `float`"),
        ('python = "py312"', 'Write it like "3.12"'),
        ("fail-under = 101", "`fail-under`: Expected `float` <= 100"),
        ('languages = ["pyton"]', "Did you mean `python`?"),
        ('output = "../docs"', "leads outside"),
        ('output = "."', "must name a folder"),
        ("roots = ['a\\b']", "Write it with `/`"),
        ("exclude = ['old\\stuff']", "Write it with `/`"),
        ('roots = ["lost"]', "`roots` has 'lost', which is a folder of no unit"),
        ('units = ["lost/*"]', "`units` has 'lost/*', which matches no folder"),
        ('search-paths = ["lost"]', "`search-paths` has 'lost', which is no folder"),
        ('exclude = ["!"]', "as in .gitignore"),
        ("exclude = [", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("exclude = []\n[tool.system-model]", "`exclude` is outside [tool.system-model]"),
    ],
    ids=lambda text: text[:24],
)
def test_an_error_names_the_file_and_the_cause(tree, run, text, words):
    root = tree({"a.py": "", "system-model.toml": text})
    result = run("extract", root)
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith(f"error: {root / 'system-model.toml'}: ")
    assert words in result.err


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"pyproject.toml": "[tool.system_model]"}, "rename [tool.system_model]"),
        ({"pyproject.toml": "[tool.system-model]\nx = ["}, "not valid TOML"),
        ({"pyproject.toml": "tool.system-model = 1"}, "Expected `object`"),
        ({"pyproject.toml": "[tool.system-model]", "system-model.toml": ""}, "config in one"),
        ({"system-model.toml/a": ""}, "not a regular file"),
    ],
)
def test_config_is_never_passed_over(tree, run, files, words):
    result = run("extract", tree(files | {"a.py": ""}))
    assert result.code == 2
    assert words in result.err


@pytest.mark.parametrize("text", ["[project", "project = 1", "[project]\nname = 1\nscripts = 2"])
def test_a_broken_project_file_without_our_table_does_no_harm(model_of, text):
    assert len(model_of({"pyproject.toml": text, "a.py": "class A: pass"}).cards) == 1


@pytest.mark.parametrize("name", ["pyproject.toml", "system-model.toml"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_any_editor_may_save_it(tree, name, encoding):
    root = tree({name: '[tool.system-model]\r\nexclude = ["café"]\r\n'.encode(encoding)})
    assert load_config(root).exclude == ("café",)


@pytest.mark.parametrize("name", ["pyproject.toml", "system-model.toml"])
@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused_with_the_remedy(tree, run, name, encoding):
    done = run("coverage", tree({name: '[tool.system-model]\nproject = "café"'.encode(encoding)}))
    assert done.code == 2
    assert f"{name}: not valid UTF-8" in done.err
    assert "Save it as UTF-8." in done.err


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("", "3.11"),
        ('project.requires-python = ">=3.8"', "3.11"),
        ('project.requires-python = "<4, >=3.13"', "3.13"),
        ('project.requires-python = ">=3.13"\ntool.system-model.python = "3.9"', "3.9"),
    ],
)
def test_the_target_python(tree, text, target):
    assert load_config(tree({"pyproject.toml": text})).python == target


def test_the_manual_has_every_key():
    manual = (Path(__file__).parents[2] / "docs/config.md").read_text()
    listed = re.findall(r"^\| `([a-z][a-z-]*)` \|", manual, re.MULTILINE)
    assert set(listed) == {field.encode_name for field in msgspec.structs.fields(Config)}


class Choice(msgspec.Struct):
    level: Literal["low", "high"] | None = None
    name: Annotated[str, msgspec.Meta(pattern=r"\S")] = "x"


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        ({"level": "HIGH"}, "'HIGH'. Write one of: high, low."),
        ({"name": " "}, "`name`: Expected some text."),
    ],
)
def test_a_wrong_value_is_told_what_would_do(raw, words):
    with pytest.raises(SystemModelError, match=re.escape(words)):
        validated(raw, Choice, "file")


@pytest.mark.parametrize("shape", [Literal["low", "high"], Literal["low", "high"] | None])
def test_a_value_that_is_no_word_gets_the_choices(shape):
    with pytest.raises(SystemModelError, match=r"0\.9\. Write one of: high, low\.$"):
        validated({"level": 0.9}, msgspec.defstruct("Record", [("level", shape)]), "file")


@pytest.mark.parametrize(("used", "end"), [("domian", "`domain`?"), ("zzz", "group `zzz`.")])
def test_a_sentence_ends_once(tree, used, end):
    text = f'[[groups]]\nname = "domain"\nmodules = ["a"]\nmay-use = ["{used}"]'
    with pytest.raises(SystemModelError, match=re.escape(f"{end} Correct that value.")):
        load_config(tree({"system-model.toml": text}))


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("shop.commands.Command", None),
        ("shop.nope", None),
        ("shop.storage", None),
        ("shop.erors", "shop.errors"),
        ("shpo.web", "shop.web"),
        ("shop.order", "shop.domain.order"),
    ],
)
def test_a_shared_start_is_not_enough_for_a_suggestion(word, meant):
    hint = did_you_mean(word, ["shop", "shop.domain.order", "shop.web", "shop.errors"])
    assert hint == (f" Did you mean `{meant}`?" if meant else "")
