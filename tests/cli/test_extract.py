import json
import re
from pathlib import Path

import jsonschema
import msgspec
import pytest

import extractor

ROOT = Path(__file__).parents[2]
SCHEMA = ROOT / "docs/model.schema.json"


def test_the_published_schema_is_current(run):
    mend = "run: system-model extract --schema > docs/model.schema.json"
    assert json.loads(SCHEMA.read_text()) == json.loads(run("extract", "--schema").out), mend


def test_a_model_fits_the_schema_and_a_damaged_one_does_not(run):
    schema = json.loads(SCHEMA.read_text())
    model = json.loads(run("extract", ROOT / "examples/plugins").out)
    jsonschema.validate(model, schema)
    del model["cards"][0]["mro"]
    with pytest.raises(jsonschema.ValidationError, match="'mro' is a required"):
        jsonschema.validate(model, schema)


def test_the_api_gives_what_the_command_prints(run, tree):
    root = tree({"a.py": "class A(what()): x: int = 1", "b.py": "class (:"})
    result = run("extract", root)
    assert msgspec.json.decode(result.out, type=extractor.Model) == extractor.extract(root)
    assert result.code == 0
    assert result.err.startswith("warning: b.py:1: ")


@pytest.mark.parametrize("count", [0, 1, 100, 101, 250])
def test_json_printed_in_pieces_equals_that_of_the_whole_model(run, tree, count):
    classes = [f'class Café{n}:\n    """Says "hi" ]."""\n' for n in range(count)]
    root = tree({"a.py": "import os\n" + "".join(classes)})
    model = extractor.extract(root)
    assert len(model.cards) == count
    whole = msgspec.json.format(msgspec.json.encode(model), indent=2)
    assert run("extract", root).out == whole.decode() + "\n"


@pytest.mark.parametrize("record", [extractor.Model, extractor.Card, extractor.Gap])
def test_the_manual_has_every_key(record):
    named = re.findall(r"`(\w+)`", (ROOT / "docs/model.md").read_text())
    assert set(record.__struct_fields__) <= set(named)
