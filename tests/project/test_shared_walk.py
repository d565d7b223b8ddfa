"""However the branches of a walk are shared out, it finds the same workspace."""

from dataclasses import replace
from functools import partial

import pytest

from extractor.analysis.forks import side_by_side
from extractor.project import walk
from extractor.project.discovery import open_workspace
from extractor.project.layout import WalkOptions

PLUGIN = {
    "pyproject.toml": '[project]\nname = "N"\n[tool.setuptools.package-dir]\nshop = "."',
    "code.py": "",
    ".gitignore": "scratch.py",
    "inner/scratch.py": "",
    "inner/system-model.toml": "",
    "tests/test_it.py": "",
    "design/generated/index.md": "",
}
FILES = {f"plugins/p{n}/{path}": text for n in range(25) for path, text in PLUGIN.items()}


def twice_and_backwards(tasks):
    """The tasks are done again if a fork dies."""
    for task in tasks:
        task()
    return [task() for task in reversed(tasks)]


@pytest.mark.parametrize("share", [partial(side_by_side, count=3), twice_and_backwards])
def test_a_shared_walk_finds_the_same(tree, monkeypatch, share):
    root, counts = tree(FILES), []
    alone = open_workspace(root)
    monkeypatch.setattr(walk, "_FOLDERS_WORTH_SHARING", 5)
    options = WalkOptions(share=lambda tasks: counts.append(len(tasks)) or share(tasks))
    shared = open_workspace(root, options)
    assert counts[0] > 1
    assert replace(shared, walk_options=alone.walk_options) == alone
    assert list(shared.left_out) == list(alone.left_out)
    assert {file.import_path for file in shared.files} == {"shop/code.py"}
