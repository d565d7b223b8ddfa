"""Build small projects into wheels, and compare their modules with the model's.

    python benchmarks/wheels.py [BACK_END ...]

It needs `build`, and fetches each back end. maturin also needs cargo. Each source file declares a
class of its own name, which tells it in the wheel however it was moved.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import extractor

BACK_ENDS = {
    "setuptools": ("setuptools", "setuptools.build_meta"),
    "hatch": ("hatchling", "hatchling.build"),
    "poetry": ("poetry-core", "poetry.core.masonry.api"),
    "flit": ("flit_core", "flit_core.buildapi"),
    "pdm": ("pdm-backend", "pdm.backend"),
    "uv": ("uv_build", "uv_build"),
    "maturin": ("maturin", "maturin"),
}
SETUP = "from setuptools import *\nsetup(name='acme-shop', version='1', {})"
CFG = "[metadata]\nname = acme-shop\nversion = 1\n[options]\n{}"
HATCH = "[tool.hatch.build.targets.wheel]\n"
FIND = "[tool.setuptools.packages.find]\n"
MATURIN = '[tool.maturin]\nbindings = "bin"\nmodule-name = "acme_shop"\n'
CRATE = {
    "Cargo.toml": '[package]\nname = "acme_shop"\nversion = "1.0.0"\nedition = "2021"\n'
    '[[bin]]\nname = "acme_shop"\npath = "main.rs"',
    "main.rs": "fn main() {}",
}

# The back end, what it is told (more of pyproject.toml, or other files), and the source. A folder
# stands for a package with one module.
LAYOUTS: list[tuple[str, str | dict[str, str], str]] = [
    ("setuptools", "", "acme_shop/"),
    ("setuptools", "", "src/acme/shop/ src/single.py"),
    ("setuptools", "", "acme/plugins/shop/"),
    ("setuptools", "", "acme_shop.py"),
    ("setuptools", "", "src/__init__.py src/shop/"),
    ("setuptools", "", "lib/shop/"),
    ("setuptools", FIND + 'where = ["lib/python"]', "lib/python/acme/packages/shop/"),
    ("setuptools", FIND + 'where = ["one", "two"]', "one/a/ two/b/"),
    ("setuptools", FIND + 'include = ["src*"]', "src/shop/"),
    ("setuptools", FIND, "acme/plugins/shop/ other/"),
    ("setuptools", '[tool.setuptools]\npackage-dir = {"acme.shop" = "code"}', "code/ code/sub/"),
    ("setuptools", '[tool.setuptools]\npackage-dir = {"" = "py"}\npy-modules = ["a"]', "py/a.py"),
    ("setuptools", {"setup.py": SETUP.format("packages=find_packages()")}, "shop/ shop/plugins/x/"),
    ("setuptools", {"setup.py": SETUP.format("packages=['s'], package_dir={'s': '.'}")}, "./"),
    (
        "setuptools",
        {"setup.py": SETUP.format("packages=['a', 'a.b'], package_dir={'a': 'x', 'a.b': 'y/z'}")},
        "x/ y/z/",
    ),
    (
        "setuptools",
        {"setup.py": SETUP.format("packages=find_namespace_packages('p'), package_dir={'': 'p'}")},
        "p/acme/plugins/shop/",
    ),
    (
        "setuptools",
        {"setup.cfg": CFG.format("packages = find:\n[options.packages.find]\nwhere = py")},
        "py/shop/",
    ),
    ("setuptools", {"setup.cfg": CFG.format("packages = a\npackage_dir =\n  a = code")}, "code/"),
    ("hatch", "", "src/acme_shop/"),
    ("hatch", "", "space/acme_shop/"),
    ("hatch", HATCH + 'packages = ["a/b/shop", "lib"]', "a/b/shop/ lib/plugins/x/"),
    ("hatch", HATCH + 'packages = ["src/acme/shop"]', "src/acme/shop/"),
    ("hatch", HATCH + 'only-include = ["src/acme/shop"]\nsources = ["src"]', "src/acme/shop/"),
    ("hatch", HATCH + 'packages = ["src/acme/shop"]\nsources = ["src"]', "src/acme/shop/"),
    ("hatch", HATCH + 'only-include = ["code"]\nsources = {"code" = "acme/shop"}', "code/"),
    ("hatch", HATCH + 'include = ["*.py"]\nsources = {"" = "shop"}', "./"),
    ("hatch", HATCH + 'include = ["src/**/*.py"]', "src/shop/"),
    ("hatch", HATCH + 'packages = ["a"]\nforce-include = {"extra" = "a/more"}', "a/ extra/"),
    ("poetry", "", "src/acme_shop/"),
    ("poetry", '[tool.poetry]\npackages = [{include = "a/b", from = "lib"}]', "lib/a/b/"),
    ("poetry", '[tool.poetry]\npackages = [{include = "a", from = "x", to = "n"}]', "x/a/"),
    ("poetry", '[tool.poetry]\npackages = [{include = "**/*.py", from = "x"}]', "x/a/ x/b/"),
    ("poetry", '[tool.poetry]\npackages = [{include = "src/**/*.py"}]', "src/a/"),
    ("flit", "", "src/acme_shop.py"),
    ("flit", '[tool.flit.module]\nname = "acme.plugins.shop"', "acme/plugins/shop/"),
    ("flit", '[tool.flit.module]\nname = "acme.shop"', "src/acme/shop/"),
    ("pdm", "", "src/shop/"),
    ("pdm", "", "shop/ shop/packages/x/"),
    ("pdm", '[tool.pdm.build]\npackage-dir = "code"', "code/shop/"),
    ("pdm", '[tool.pdm.build]\nincludes = ["acme/plugins"]', "acme/plugins/shop/"),
    ("uv", "", "src/acme_shop/"),
    ("uv", '[tool.uv.build-backend]\nmodule-root = "code"', "code/acme_shop/"),
    (
        "uv",
        '[tool.uv.build-backend]\nmodule-root = ""\nmodule-name = "acme.plugins.shop"',
        "acme/plugins/shop/",
    ),
    ("maturin", MATURIN, "acme_shop/"),
    ("maturin", MATURIN + 'python-source = "py"', "py/acme_shop/"),
]


def write_project(root: Path, back_end: str, told: str | dict[str, str], source: str) -> None:
    requirement, module = BACK_ENDS[back_end]
    pyproject = f'[build-system]\nrequires = ["{requirement}"]\nbuild-backend = "{module}"\n'
    files = dict(CRATE) if back_end == "maturin" else {}
    if isinstance(told, str):
        pyproject += f'[project]\nname = "acme-shop"\nversion = "1"\ndescription = "A."\n{told}'
    else:
        files |= told
    paths = [
        path
        for entry in source.split()
        for path in ([entry + "__init__.py", entry + "m.py"] if entry.endswith("/") else [entry])
    ]
    files |= {path: f"class Mark{number}: pass" for number, path in enumerate(paths)}
    for path, text in {"pyproject.toml": pyproject, **files}.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text + "\n")


def names_in_wheel(root: Path, python: Path) -> set[str]:
    command = [python, "-m", "build", "--wheel", "--no-isolation", "--outdir", root / "dist", root]
    settings = os.environ | {"PATH": os.pathsep.join([str(python.parent), *os.get_exec_path()])}
    subprocess.run(command, env=settings, check=True, capture_output=True, text=True)
    with zipfile.ZipFile(next((root / "dist").glob("*.whl"))) as wheel:
        return {
            f"{name.removesuffix('.py').replace('/', '.')}.{mark}".replace(".__init__", "")
            for name in wheel.namelist()
            if name.endswith(".py")
            for mark in re.findall(r"Mark\d+", wheel.read(name).decode())
        }


def main() -> int:
    chosen = sys.argv[1:] or list(BACK_ENDS)
    if "maturin" in chosen and not shutil.which("cargo"):
        print("maturin: not measured, since cargo is not installed")
        chosen.remove("maturin")
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        python = Path(scratch, "env/bin/python")
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
        requirements = [BACK_ENDS[name][0] for name in chosen]
        subprocess.run([python, "-m", "pip", "install", "-qqU", "build", *requirements], check=True)
        print(
            "| Back end | Layouts | Modules | Named as in the wheel |\n| --- | ---: | ---: | ---: |"
        )
        for back_end in chosen:
            layouts = [layout for layout in LAYOUTS if layout[0] == back_end]
            modules = right = 0
            for number, layout in enumerate(layouts):
                root = Path(scratch, f"{back_end}-{number}")
                write_project(root, *layout)
                ours = {card.name for card in extractor.extract(root, cache=False).cards}
                try:
                    built = names_in_wheel(root, python)
                except subprocess.CalledProcessError as error:
                    print(f"{layout} was not built: {error.stdout[-300:]}", file=sys.stderr)
                    built = set()
                modules, right = modules + len(built), right + len(built & ours)
                if not built or built - ours:
                    failures += 1
                    print(f"{layout}: {sorted(built)}, but we say {sorted(ours)}", file=sys.stderr)
            print(f"| {back_end} | {len(layouts)} | {modules} | {right} |", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
