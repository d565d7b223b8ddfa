"""Build each project below the current folder, and print what its wheel holds."""

import contextlib
import importlib
import json
import sys
import tomllib
import zipfile
from importlib.metadata import PathDistribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def built(folder):
    with contextlib.chdir(folder), contextlib.redirect_stdout(sys.stderr):
        backend = tomllib.loads(Path("pyproject.toml").read_text())["build-system"]["build-backend"]
        Path("dist").mkdir()
        wheel = zipfile.ZipFile(
            folder / "dist" / importlib.import_module(backend).build_wheel("dist")
        )
    info = next(each for each in zipfile.Path(wheel).iterdir() if each.name.endswith(".dist-info"))
    found = PathDistribution(info)
    modules = [n.removesuffix(".py").removesuffix("/__init__") for n in wheel.namelist()]
    return {
        "left out": {e.name: e.module.replace(".", "/") not in modules for e in found.entry_points},
        "requires": sorted(
            [
                canonicalize_name(each.name),
                sorted(each.extras),
                (each.marker and str(each.marker).split('"')[-2]) or "",
            ]
            for each in map(Requirement, found.requires or ())
        ),
    }


if __name__ == "__main__":
    print(json.dumps({each.name: built(each) for each in sorted(Path.cwd().iterdir())}))
