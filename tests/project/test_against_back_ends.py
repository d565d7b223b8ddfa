"""Seeded projects, whose entry points and dependencies are compared with their built wheels."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

import extractor

FILES = [
    *("kiln/__init__.py", "kiln/cli.py", "kiln/fire/__init__.py", "kiln/fire/hot.py", "single.py"),
    *("kiln/bare/tool.py", "kiln/tests/__init__.py", "scripts/__init__.py", "scripts/run.py"),
]
MODULES = [each.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for each in FILES]
FIND = "[tool.setuptools.packages.find]\n"
HATCH = "[tool.hatch.build.targets.wheel]\n"
LAYOUTS = {
    "setuptools.build_meta": [
        "",
        '[tool.setuptools]\npackages = ["kiln"]',
        '[tool.setuptools]\npackages = ["kiln", "kiln.bare"]\npy-modules = ["single"]',
        '[tool.setuptools]\npy-modules = ["kiln.cli"]',
        '[tool.setuptools]\npackages = ["kiln"]\npackage-data = { "*" = ["py.typed", "*.txt"] }',
        FIND + 'include = ["kiln"]',
        FIND + 'include = ["kiln*"]\nexclude = ["*.tests"]',
        FIND + 'namespaces = false\nexclude = ["kiln"]',
    ],
    "hatchling.build": [
        "",
        HATCH + 'packages = ["kiln"]\nexclude = ["tests", "hot.py"]',
        HATCH + 'include = ["kiln/*.py", "run.py"]',
        HATCH + 'only-include = ["kiln/fire", "single.py"]',
        HATCH + 'packages = ["kiln", "scripts"]\nonly-packages = true',
        HATCH + 'exclude = ["kiln/fire"]\nartifacts = ["hot.py"]',
    ],
    "poetry.core.masonry.api": [
        "",
        '[tool.poetry]\nexclude = ["kiln/fire", "**/tool.py"]',
        '[tool.poetry]\npackages = [{ include = "kiln/*.py" }, { include = "single.py" }]',
        '[tool.poetry]\npackages = [{include = "kiln"}, {include = "scripts", format = "sdist"}]',
        '[tool.poetry]\ninclude = [{ path = "scripts", format = "wheel" }, "single.py"]',
    ],
    "flit_core.buildapi": [
        "",
        '[tool.flit.module]\nname = "single"',
        '[tool.flit.module]\nname = "kiln.fire"',
    ],
    "pdm.backend": [
        "",
        '[tool.pdm.build]\nexcludes = ["kiln/fire", "**/tool.py"]',
        '[tool.pdm.build]\nincludes = ["kiln", "single.py"]\nexcludes = ["kiln/tests"]',
    ],
}
OF_PROJECT = [
    'dependencies = ["own"]',
    'optional-dependencies = { more = ["own-more"] }',
    'dynamic = ["dependencies"]',
]
OF_POETRY = [
    'clay = "^1"',
    'Python = "^3.9"',
    'glaze = { version = "*", extras = ["blue"] }',
    'Wax_Paper = { version = "*", optional = true }',
    'tongs = "*"',
    'unused = { version = "*", optional = true }',
    """marked = { version = "*", optional = true, markers = "extra == 'craft'" }""",
    'split = [{ version = "1", extras = ["a"] }]',
]


def head(backend):
    system = f'[build-system]\nrequires = []\nbuild-backend = "{backend}"\n'
    return system + '[project]\nname = "kiln"\nversion = "1"\ndescription = "A."\n'


def compare(tree, projects):
    files = {
        f"p{number}/{name}": text
        for number, project in enumerate(projects)
        for name, text in {
            **dict.fromkeys(FILES, "def main(): ..."),
            "pyproject.toml": project,
        }.items()
    }
    root = tree(files)
    ours = {
        unit.name: {
            "left out": {each.name: bool(each.left_out) for each in unit.entry_points},
            "requires": sorted(
                [r.name, sorted(r.extras), r.extra or ""] for r in unit.requirements
            ),
        }
        for unit in extractor.extract(root).units
        if unit.project_file
    }
    command = [sys.executable, Path(__file__).with_name("build_wheels.py")]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    for name, wheel in json.loads(done.stdout.splitlines()[-1]).items():
        assert ours[name] == wheel, files[f"{name}/pyproject.toml"]


@pytest.mark.parametrize("backend", LAYOUTS)
def test_entry_points_into_what_the_wheel_leaves_out(tree, backend):
    scripts = "".join(f'"{each}" = "{each}:main"\n' for each in MODULES)
    compare(tree, [f"{head(backend)}[project.scripts]\n{scripts}{e}" for e in LAYOUTS[backend]])


def test_the_dependencies_of_poetry(tree):
    rng, projects = random.Random(0), []
    for _ in range(16):
        own = rng.sample(OF_PROJECT, rng.randint(0, 2))
        own = own[:1] if {*own} == {*OF_PROJECT[::2]} else own
        start = head("poetry.core.masonry.api") + "\n".join(own)
        listed = "\n".join(rng.sample(OF_POETRY, 4))
        extras = '[tool.poetry.extras]\ncraft = ["wax-paper", "tongs"]'
        projects.append(f"{start}\n[tool.poetry.dependencies]\n{listed}\n{extras}")
    compare(tree, projects)
