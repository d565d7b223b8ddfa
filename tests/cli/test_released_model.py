"""released_model.json is what `extract` of release 0.1.0 printed for released_model_tree.json."""

import json
from pathlib import Path

import msgspec

import extractor

SAVED = Path(__file__).with_name("released_model.json").read_bytes()
FILES = json.loads(Path(__file__).with_name("released_model_tree.json").read_text())


def without_new_keys(now, saved):
    if isinstance(now, dict) and isinstance(saved, dict):
        return {key: without_new_keys(now[key], saved[key]) for key in saved if key in now}
    if isinstance(now, list) and isinstance(saved, list) and len(now) == len(saved):
        return [without_new_keys(*pair) for pair in zip(now, saved, strict=True)]
    return now


def typed_keys(value, path=""):
    """Such as `(".cards[].name", str)`, for every value at any depth."""
    found = {(path, type(value))}
    if isinstance(value, dict):
        return found.union(*(typed_keys(each, f"{path}.{key}") for key, each in value.items()))
    if isinstance(value, list):
        return found.union(*(typed_keys(each, f"{path}[]") for each in value))
    return found


def test_a_saved_model_opens_whole():
    opened = msgspec.json.decode(SAVED, type=extractor.Model)
    saved = json.loads(SAVED)
    assert without_new_keys(json.loads(msgspec.json.encode(opened)), saved) == saved


def test_the_same_tree_still_gives_every_key_with_its_type(tree, run):
    now, saved = json.loads(run("extract", tree(FILES)).out), json.loads(SAVED)
    assert now["schema"] == saved["schema"]
    assert typed_keys(saved) - typed_keys(now) == set()
    assert [card["name"] for card in now["cards"]] == [card["name"] for card in saved["cards"]]
