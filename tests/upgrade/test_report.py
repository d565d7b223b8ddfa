"""The forms of the report."""

import pytest
from markdown_it import MarkdownIt

SIDES = "--from", "env", "--to", "next", "--format"
NOTICE = "<b>Gone</b> | ::error::soon"


@pytest.fixture
def files(dist):
    new = f"import warnings\ndef cool():\n warnings.warn({NOTICE!r}, FutureWarning)\nLEVEL = 2"
    return {
        **dist("env", "kiln 1.0", {"kiln.py": "def warm(): ...\ndef cool(): ...\nLEVEL = 1"}),
        **dist("next", "kiln 2.0", {"kiln.py": new}),
        **dist("env", "gloss 1.0", {"gloss.py": "import kiln\nkiln.warm()\nkiln.warm"}, ["kiln<2"]),
        **dist("env", "matte 1.0", {"matte.py": "import kiln\ndef go():\n kiln.cool()"}),
        "app/pyproject.toml": '[project]\nname = "shop"\nversion = "3"',
        "app/shop.py": "import gloss",
    }


def test_text_has_the_table_and_then_the_causes(upgrade, files):
    assert upgrade(files, *SIDES, "text").out.splitlines() == [
        "kiln 1.0 to 2.0",
        "",
        "User       Verdict     Admits it   First cause",
        "gloss 1.0  broken      no: kiln<2  kiln.warm is gone",
        "shop 3     broken      yes         through gloss: kiln.warm is gone",
        "matte 1.0  deprecated  yes         kiln.cool is deprecated",
        "",
        "Broken",
        "  kiln.warm is gone",
        "      gloss.py:2 and 1 more: kiln has no warm (on import)",
        "      shop.py:1: imports gloss, which fails (on import)",
        "        at gloss.py:2: kiln has no warm",
        "",
        "Deprecated",
        "  kiln.cool is deprecated",
        f"      The host says: {NOTICE}",
        "      matte.py:3 (when called)",
        "",
        "3 users: 2 broken, 1 deprecated.",
    ]
    assert "gloss.py:3: kiln has no warm" in upgrade(files, *SIDES, "text", "--verbose").out


def test_markdown_keeps_the_hosts_words_as_text(upgrade, files):
    html = MarkdownIt("gfm-like", {"linkify": False}).render(upgrade(files, *SIDES, "markdown").out)
    assert html.count("<tr>") == 4
    assert "<code>&lt;b&gt;Gone&lt;/b&gt; | ::error::soon</code>" in html


def test_github_marks_the_lines_of_the_workspace_and_names_other_users(upgrade, files):
    lines = upgrade(files, *SIDES, "github").out.splitlines()
    assert [line.partition("title=")[0] for line in lines[:3]] == [
        "::error ",
        "::error file=shop.py,line=1,",
        "::warning ",
    ]
    assert lines[0].endswith("::gloss: gloss.py:2: kiln has no warm (kiln.warm is gone)")


def test_an_edit_shows_although_the_result_is_kept(upgrade, files):
    assert upgrade(files, *SIDES[:4]).report["breaks"] == ["gloss", "shop"]
    assert upgrade({"env/gloss.py": "import kiln"}, *SIDES[:4]).report["breaks"] == []
