"""Pages that earlier releases wrote are still known as ours."""

import shutil
from pathlib import Path

import pytest

from extractor.model.pages import FORMAT


@pytest.mark.parametrize("old", range(1, FORMAT))
def test_an_old_format_is_reported_as_such_and_one_generate_replaces_it(
    run, tmp_path, pages_in, old
):
    root = shutil.copytree(Path(__file__).with_name(f"format_{old}"), tmp_path / "tree")
    done = run("check", root)
    assert (done.code, done.out.count(": drift: ")) == (1, 1)
    assert f"the page format changed from {old} to {FORMAT}" in done.out
    assert run("generate", root).code == 0
    assert all(b", format %d." % FORMAT in text for text in pages_in(root).values())
    assert run("check", root).code == 0
