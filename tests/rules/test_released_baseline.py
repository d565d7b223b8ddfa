"""released_baseline.json is a workspace whose baseline release 0.1.0 wrote."""

import json
from pathlib import Path

FILES = json.loads(Path(__file__).with_name("released_baseline.json").read_text())


def test_it_still_accepts_exactly_the_same_breaches(tree, run):
    root = tree(FILES)
    assert run("check", root, "--only", "rules").code == 0
    (root / "design/baseline.jsonl").unlink()
    assert run("check", root, "--only", "rules").code == 1
    run("check", root, "--only", "rules", "--update-baseline")
    assert (root / "design/baseline.jsonl").read_text() == FILES["design/baseline.jsonl"]


def test_the_imports_of_a_stub_are_those_in_its_file(places_of):
    config = (
        '[[rules]]\nname = "no-http"\nreason = "Because."\napplies-to = "module"\n'
        'forbid = { imports = "requests" }\n'
    )
    files = {"clean.pyi": "import io\n", "web.pyi": "import requests\n"}
    assert places_of(config, files) == ["web.pyi:1 broken-rule"]
