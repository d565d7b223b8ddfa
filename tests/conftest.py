import os
from dataclasses import dataclass
from textwrap import dedent

import pytest
from click.testing import CliRunner
from hypothesis import settings

import extractor
from extractor.cli.main import cli

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SYSTEM_MODEL_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture
def tree(tmp_path):
    """Write {path: text or bytes} below one folder, and return the folder. Text is dedented."""
    root = tmp_path / "tree"

    def write(files):
        root.mkdir(exist_ok=True)
        for name, content in files.items():
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            data = dedent(content).lstrip("\n").encode() if isinstance(content, str) else content
            path.write_bytes(data)
        return root

    return write


@pytest.fixture
def model_of(tree):
    return lambda files: extractor.extract(tree(files))


@dataclass
class Run:
    code: int
    out: str
    err: str


@pytest.fixture
def run():
    """Run the command line in this process. An exception fails the test."""

    def invoke(*arguments):
        result = CliRunner().invoke(cli, [str(a) for a in arguments], catch_exceptions=False)
        return Run(result.exit_code, result.stdout, result.stderr)

    return invoke


@pytest.fixture(scope="session")
def missing():
    """Skip for want of an outside program, which is a failure where all must be installed."""

    def report(reason):
        if os.environ.get("SYSTEM_MODEL_TEST_EVERYTHING"):
            pytest.fail(reason)
        pytest.skip(reason)

    return report
