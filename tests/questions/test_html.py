"""How `html` treats files. test_explorer.py has what the page does."""

import gzip
import os
import re
from base64 import b64decode

import pytest

from extractor.render.explorer.page import SIGNATURE


@pytest.fixture
def root(tree, monkeypatch):
    root = tree({"m.py": "class Cart: ...\n"})
    monkeypatch.chdir(root)
    return root


def test_one_file_is_written_and_then_replaced(root, run):
    assert run("html").out == "Wrote system-model.html with 1 class. Open it in a browser.\n"
    (root / "m.py").write_text("class Basket: ...\n")
    assert run("html").code == 0
    page = (root / "system-model.html").read_text(encoding="utf-8")
    assert b"Basket" in gzip.decompress(b64decode(re.search(r'"text/plain">([^<]*)', page)[1]))
    assert sorted(os.listdir(root)) == ["m.py", "system-model.html"]


def test_another_file_is_overwritten_only_if_it_is_named(root, run):
    file = root / "system-model.html"
    file.write_text("mine")
    refused = run("html")
    assert (refused.code, file.read_text()) == (2, "mine")
    assert "is not an explorer" in refused.err
    assert run("html", "-o", file).code == 0
    assert file.read_bytes().startswith(SIGNATURE.encode())


def test_a_link_in_the_default_place_is_not_followed(root, run):
    (root / "system-model.html").symlink_to("elsewhere")
    assert run("html").code == 2
    assert not (root / "elsewhere").exists()


def test_stdout_gets_the_same_page_as_a_file_in_a_new_folder(root, run):
    run("html", "-o", "site/classes.html")
    page = (root / "site/classes.html").read_text(encoding="utf-8")
    assert run("html", "-o", "-").out.strip() == page.strip()


@pytest.mark.parametrize(
    ("output", "cause"), [(".", "is a folder"), ("m.py/x", "cannot be written")]
)
def test_a_place_that_cannot_be_written_is_refused(root, run, output, cause):
    result = run("html", "-o", output)
    assert result.code == 2
    assert cause in result.err


def test_a_failed_write_keeps_the_earlier_file_and_leaves_no_draft(root, run, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    (root / "page.html").write_text("earlier")
    monkeypatch.setattr(os, "replace", full_disk)
    assert run("html", "-o", "page.html", "--no-cache").code == 2
    assert (root / "page.html").read_text() == "earlier"
    assert sorted(os.listdir(root)) == ["m.py", "page.html"]
