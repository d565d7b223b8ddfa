"""Pages that the first release wrote are still known as ours."""

import shutil
from pathlib import Path

FORMAT_1 = Path(__file__).with_name("format_1")


def test_format_1_is_reported_as_such_and_one_generate_replaces_it(run, tmp_path, pages_in):
    root = shutil.copytree(FORMAT_1, tmp_path / "tree")
    done = run("check", root)
    assert (done.code, done.out.count(": drift: ")) == (1, 1)
    assert "the page format changed from 1 to 2" in done.out
    assert run("generate", root).code == 0
    assert all(b", format 2." in text for text in pages_in(root).values())
    assert run("check", root).code == 0
