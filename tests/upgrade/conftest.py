import json
import zipfile
from textwrap import dedent

import pytest


def metadata(name, version, requires=()):
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    return "\n".join([*lines, *(f"Requires-Dist: {each}" for each in requires)]) + "\n"


@pytest.fixture
def dist():
    """The files of an installed distribution, such as `dist("env", "kiln 1.0", {...})`."""

    def files(folder, release, sources, requires=(), entry_points=""):
        name, version = release.split()
        info = f"{name.replace('-', '_')}-{version}.dist-info"
        found = {
            **sources,
            f"{info}/METADATA": metadata(name, version, requires),
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{info}/entry_points.txt": entry_points,
        }
        found[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*found, f"{info}/RECORD"])
        return {f"{folder}/{path}".lstrip("/"): text for path, text in found.items()}

    return files


@pytest.fixture
def wheel(tmp_path, dist, monkeypatch):
    """Put a wheel into the only place where pip and uv look."""
    index = tmp_path / "index"
    index.mkdir()
    monkeypatch.setenv("PIP_CONFIG_FILE", "/dev/null")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(index))
    monkeypatch.setenv("PATH", "/usr/bin:/bin")

    def write(release, sources, requires=()):
        name, version = release.split()
        file = index / f"{name.replace('-', '_')}-{version}-py3-none-any.whl"
        with zipfile.ZipFile(file, "w") as archive:
            for path, text in dist("", release, sources, requires).items():
                archive.writestr(path, dedent(text).lstrip("\n"))
        return file

    write.index = index
    return write


@pytest.fixture
def upgrade(tree, run, monkeypatch):
    """Run it in the tree's folder `app`. The result has `report` and `verdicts` too."""

    def invoke(files, *arguments):
        root = tree(files)
        (root / "app").mkdir(exist_ok=True)
        monkeypatch.chdir(root)
        is_json = "--format" not in arguments
        done = run("upgrade", "app", *arguments, *["--format", "json"] * is_json)
        if is_json and done.code < 2:
            done.report = json.loads(done.out)
            done.users = {user["name"]: user for user in done.report["users"]}
            done.verdicts = {name: user["verdict"] for name, user in done.users.items()}
        return done

    return invoke


@pytest.fixture
def judge(upgrade, dist):
    """The record of the plugin `glaze`, when the package `kiln` goes from 1.0 to 2.0."""

    def user(old, new, plugin):
        def sources(given, path):
            return given if isinstance(given, dict) else {path: given}

        files = {
            **dist("env", "kiln 1.0", sources(old, "kiln/__init__.py")),
            **dist("next", "kiln 2.0", sources(new, "kiln/__init__.py")),
            **dist("env", "glaze 1.0", sources(plugin, "glaze.py"), ["kiln"]),
        }
        done = upgrade(files, "--from", "env", "--to", "next")
        assert done.code < 2, done.err
        return done.users["glaze"]

    return user


@pytest.fixture(params=[0, 10**6], ids=["skimmed", "whole"])
def either_size(request, monkeypatch):
    monkeypatch.setattr("extractor.commands.replacing.BYTES_WORTH_SKIMMING", request.param)
    monkeypatch.setenv("SYSTEM_MODEL_CACHE_DIR", f"cache-{request.param}")
