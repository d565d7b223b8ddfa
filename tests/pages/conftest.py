import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

MERMAID = Path(__file__).parent / "mermaid"


@pytest.fixture
def pages_in():
    """The bytes of every generated page below a folder, by path."""
    return lambda root: {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in sorted(root.glob("**/design/generated/*"))
    }


@pytest.fixture
def generated(tree, run):
    """Write a tree, generate its pages, and return its folder."""

    def generate(files):
        root = tree(files)
        done = run("generate", root)
        assert (done.code, done.err) == (0, "")
        return root

    return generate


@pytest.fixture
def diagrams_in():
    return lambda root: [
        diagram
        for page in sorted(root.glob("**/design/generated/*.md"))
        for diagram in re.findall(r"^```mermaid\n(.*?)\n```$", page.read_text("utf-8"), re.M | re.S)
    ]


@pytest.fixture
def node_module(missing):
    """The path of something below `node_modules`."""

    def find(name):
        if not shutil.which("node") or not (MERMAID / "node_modules" / name).exists():
            missing(
                "needs Node.js and `npm install --no-package-lock --prefix tests/pages/mermaid`"
            )
        return MERMAID / "node_modules" / name

    return find


@pytest.fixture
def mermaid(node_module):
    """What the real Mermaid makes of each diagram: its `labels` and `edges`, or an `error`."""
    node_module("mermaid")

    def parse(diagrams):
        command = ["node", MERMAID / "parse.js"]
        done = subprocess.run(command, input=json.dumps(diagrams).encode(), capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    return parse
