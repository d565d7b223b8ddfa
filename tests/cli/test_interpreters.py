"""Each supported Python gives the same bytes.

SYSTEM_MODEL_TEST_PYTHONS lists further interpreters, as PATH lists folders. Each needs the
dependencies of system-model.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
OTHERS = filter(None, os.environ.get("SYSTEM_MODEL_TEST_PYTHONS", "").split(os.pathsep))
# What CPython itself reads, or has in its library, differently from one version to the next.
SOURCE = '''
    import asyncio, enum, imp, pathlib, typing, warnings
    type Pair[T = int] = tuple[T, T]
    class Box[T](pathlib.Path, imp.NullImporter):
        """Holds.

            Indented. \\d \U0001fae9
        """
        LABEL = f"{"a" * 2!r:>{4}}"
        def get(self, text=t"{1}") -> Later | None:
            try: asyncio.run(self.walk())
            except KeyError, ValueError: return self.get()
    @warnings.deprecated("Old.")
    class Later(enum.Flag, typing.ReadOnly):
        A = B = enum.auto()
'''


@pytest.mark.parametrize("python", [sys.executable, *OTHERS])
def test_another_process_gives_the_same_bytes(tree, run, python):
    root = tree({"plugins/odd/odd.py": SOURCE})
    shutil.copytree(CHECKOUT / "examples", root, dirs_exist_ok=True)
    assert run("generate", root).code == 0
    for words in (["extract"], ["check", "--format", "json"], ["html", "--output", "-"]):
        command = [python, "-m", "extractor", *words, root, "--no-cache"]
        there = subprocess.run(command, cwd=CHECKOUT, capture_output=True, encoding="utf-8")
        here = run(*words, root)
        assert (there.returncode, there.stdout, there.stderr) == (here.code, here.out, here.err)


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, as on Debian 12, `(?:ab?c)*+` matches wrongly. `(?>(?:ab?c)*)` does not."""
    files = list((CHECKOUT / "extractor").rglob("*.py"))
    repeat = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    assert files and repeat.search("(?:ab?c)*+")
    assert [file.name for file in files if repeat.search(file.read_text("utf-8"))] == []
