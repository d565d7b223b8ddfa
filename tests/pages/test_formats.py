"""Pages that the first release wrote are still known as ours."""

import shutil
from pathlib import Path

FORMAT_1 = Path(__file__).with_name("format_1")


def test_generate_takes_over_pages_of_format_1(run, tmp_path):
    root = shutil.copytree(FORMAT_1, tmp_path / "tree")
    (root / "loyalty/accounts.py").unlink()
    assert run("check", root).code == 1
    assert run("generate", root).code == 0
    assert run("check", root).code == 0
