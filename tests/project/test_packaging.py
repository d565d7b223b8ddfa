"""Names, entry points and dependencies are those that a project's files declare."""

import subprocess
import sys

import pytest

import extractor
from extractor.project.discovery import open_workspace

A = "class A: pass"


def project(backend, rest="", name="books"):
    system = f'[build-system]\nbuild-backend = "{backend}"\n'
    return {"pyproject.toml": f'{system}[project]\nname = "{name}"\n{rest}'}


def script(arguments, before=""):
    return {"setup.py": f"from setuptools import *\n{before}\nsetup({arguments})"}


HATCH, WHEEL = "hatchling.build", "[tool.hatch.build.targets.wheel]\n"
LAYOUTS = {
    "package-dir": (
        project("setuptools.build_meta", '[tool.setuptools]\npackage-dir = {"a.b" = "code"}'),
        "code/m.py",
        "a.b.m",
    ),
    "find": (
        project("setuptools.build_meta", '[tool.setuptools.packages.find]\nwhere = ["py"]'),
        "py/a/m.py",
        "a.m",
    ),
    "a namespace called lib": (script('packages=["lib.a"]'), "lib/a/m.py", "lib.a.m"),
    "setup.cfg": ({"setup.cfg": "[options]\npackage_dir =\n    =py\n"}, "py/a/m.py", "a.m"),
    "old spelling": ({"setup.cfg": b"[options]\rPackage-Dir: =py\r"}, "py/a/m.py", "a.m"),
    "setup.py": (script('package_dir={"": W}', 'W = "p" + "y"'), "py/a/m.py", "a.m"),
    "in a function": (
        {"setup.py": 'def main():\n    w = "py"\n    setup(package_dir={"": w})\nmain()'},
        "py/a/m.py",
        "a.m",
    ),
    "its own folder": (script('package_dir={"a": "."}') | {"__init__.py": ""}, "m.py", "a.m"),
    "hatch packages": (project(HATCH, f'{WHEEL}packages = ["x/y/a"]'), "x/y/a/m.py", "a.m"),
    "hatch sources": (project(HATCH, f'{WHEEL}sources = {{"x" = "a/b"}}'), "x/m.py", "a.b.m"),
    "hatch keeps src": (project(HATCH, f'{WHEEL}include = ["src/a"]'), "src/a/m.py", "src.a.m"),
    "hatch.toml": (
        project(HATCH) | {"hatch.toml": '[build]\npackages = ["x/a"]'},
        "x/a/m.py",
        "a.m",
    ),
    "poetry": (
        project("poetry.core", '[tool.poetry]\npackages = [{include="a", from="x", to="n"}]'),
        "x/a/m.py",
        "n.a.m",
    ),
    "flit": (
        project("flit_core.buildapi", '[tool.flit.module]\nname = "n.plugins.a"'),
        "n/plugins/a/m.py",
        "n.plugins.a.m",
    ),
    "pdm": (project("pdm.backend", '[tool.pdm.build]\npackage-dir = "x"'), "x/a/m.py", "a.m"),
    "uv": (project("uv_build", '[tool.uv.build-backend]\nmodule-root = "x"'), "x/a/m.py", "a.m"),
    "maturin": (project("maturin", '[tool.maturin]\npython-source = "x"'), "x/a/m.py", "a.m"),
    "a stray __init__.py": (project("setuptools") | {"src/__init__.py": ""}, "src/a/m.py", "a.m"),
    "never built": (
        {"pyproject.toml": 'project.name = "app"', "src/__init__.py": ""},
        "src/m.py",
        "src.m",
    ),
    "found by name": (project(HATCH, name="n-a"), "n/plugins/a/m.py", "n.plugins.a.m"),
    "config wins": (
        project(HATCH, f'{WHEEL}packages = ["x/y/a"]\n[tool.system-model]\nroots = ["x"]'),
        "x/y/a/m.py",
        "y.a.m",
    ),
}


@pytest.mark.parametrize(("files", "path", "module"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_module_is_named_as_in_the_wheel(model_of, files, path, module):
    model = model_of(files | {path: A})
    assert [card.name for card in model.cards] == [f"{module}.A"]
    assert ([unit.path for unit in model.units], model.gaps) == (["."], ())


@pytest.mark.parametrize(
    ("files", "units"),
    [
        (project(HATCH) | {"books/__init__.py": "", "books/new/pyproject.toml": ""}, ["."]),
        (project(HATCH, f'{WHEEL}packages = ["n"]') | {"n/new/setup.cfg": ""}, ["."]),
        ({"p/__init__.py": "", "p/new/pyproject.toml": ""}, ["."]),
        ({"src/a/pyproject.toml": "", "lib/setup.cfg": ""}, ["lib", "src/a"]),
        ({"plugins/__init__.py": "", "plugins/a/setup.cfg": ""}, [".", "plugins/a"]),
        (
            project("setuptools", "[tool.setuptools.packages.find]") | {"libs/a/setup.cfg": ""},
            ["libs/a"],
        ),
    ],
)
def test_which_folders_are_units(tree, files, units):
    assert [unit.path for unit in open_workspace(tree(files)).units] == units


DECLARATIONS = {
    "pyproject.toml": """
        [project]
        name = "My_Shop"
        description = "Sells."
        dependencies = ["Core.Lib[fast]>=1; os_name == 'nt'"]
        optional-dependencies.pdf = ["paper"]
        [project.entry-points."shop.pay"]
        card = "m:A"
    """,
    "poetry/pyproject.toml": """
        [tool.poetry]
        name = "My_Shop"
        description = "Sells."
        dependencies = { python = "^3.9", core_lib = "*", paper = { optional = true } }
        extras.pdf = ["paper"]
        [tool.poetry.plugins."shop.pay"]
        card = "m:A"
    """,
    "setup.cfg": """
        [metadata]
        name = My_Shop
        description = Sells.
        [options]
        install_requires = file: requirements.txt
        [options.extras_require]
        pdf = paper
        [options.entry_points]
        shop.pay =
            card = m:A
    """,
    "setup.py": """
        import os, setuptools
        needs = []
        if os.environ.get("FULL"):
            needs.append(f"core-lib=={version()}")
        if __name__ == "__main__":
            setuptools.setup(name="My_" + "Shop", description="Sells.", version=version(),
                install_requires=needs, extras_require={"pdf": ["paper"]},
                entry_points={"shop.pay": ["card = m:A"]})
    """,
}


@pytest.mark.parametrize(
    "saved", [str.encode, lambda t: t.replace("\n", "\r\n").encode("utf-8-sig")]
)
@pytest.mark.parametrize("name", DECLARATIONS)
def test_each_kind_of_file_gives_the_same_record(tree, name, saved):
    file = name.rpartition("/")[2]
    root = tree({file: DECLARATIONS[name], "m.py": A, "requirements.txt": "# Ours\ncore_lib==1\n"})
    text = (root / file).read_text()
    (root / file).write_bytes(saved(text))
    model = extractor.extract(root)
    (unit,) = model.units
    assert (unit.distribution, unit.summary, unit.project_file) == ("my-shop", "Sells.", file)
    assert [(r.name, r.extra) for r in unit.requirements] == [("core-lib", None), ("paper", "pdf")]
    assert (unit.requirements_complete, model.gaps) == (True, ())
    (entry,) = unit.entry_points
    assert (entry.group, entry.name, entry.target, entry.path) == ("shop.pay", "card", "m:A", file)
    assert "m:A" in text.split("\n")[entry.line - 1]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (
            script('name="a", install_requires=read("x")'),
            "dependencies of the project are computed",
        ),
        (script('name="a", entry_points=found()'), "`entry_points` are computed"),
        (script('name="a", package_dir=found()'), "`package_dir` is computed"),
        (script('name="a", **more()'), "further arguments"),
        (script("name=about()"), "`name` is computed"),
        ({"setup.py": "setup(("}, "no call of `setup`"),
        ({"pyproject.toml": "[project"}, "not valid TOML"),
        ({"pyproject.toml": "# é".encode("cp1252")}, "not UTF-8"),
        ({"setup.cfg": "name"}, "INI"),
        (project("mesonpy"), "`mesonpy` is unknown"),
        (project(HATCH, 'dynamic = ["dependencies"]'), "computed"),
    ],
)
def test_what_cannot_be_read_is_a_gap_of_its_unit(tree, run, files, reason):
    root = tree({f"plugins/x/{path}": text for path, text in (files | {"m.py": A}).items()})
    (gap,) = [gap for gap in extractor.extract(root).gaps if gap.kind == "packaging"]
    assert reason in gap.reason
    assert "coverage, 0 gaps" not in run("coverage", root).out


def test_a_warm_run_loads_no_parser_for_a_setup_script(tree):
    root = tree(script('name="a"') | {"m.py": A})
    code = (
        f"import extractor, sys; extractor.extract({str(root)!r}); print('libcst' in sys.modules)"
    )
    runs = [subprocess.check_output([sys.executable, "-c", code], text=True) for _ in range(2)]
    assert runs == ["True\n", "False\n"]


@pytest.mark.parametrize("top", [".git/HEAD", "pyproject.toml"])
def test_a_unit_has_the_same_cards_from_inside_as_from_above(tree, top):
    files = {f"{folder}/pyproject.toml": "" for folder in ("core", "more/x")}
    root = tree(files | {top: "", "core/c.py": A, "more/x/x.py": "import c\nclass X(c.A): pass"})
    assert extractor.extract(root / "more/x").cards == extractor.extract(root).cards[1:]


HEIR = "import redis\nclass B(redis.A): pass"


@pytest.mark.parametrize(
    ("files", "base"),
    [
        ({"src/n/a/__init__.py": HEIR, "src/n/redis/__init__.py": A}, "redis.A"),
        ({"src/n/a.py": HEIR, "src/n/redis.py": A}, "redis.A"),
        ({"n/a/__init__.py": HEIR, "n/redis/__init__.py": A, "b.py": "import n.a"}, "redis.A"),
        ({"tools/a.py": HEIR, "tools/redis.py": A}, "root:tools.redis.A"),
        (
            {
                f"x/{k}": v
                for k, v in (script('packages=["p"]') | {"p/m.py": "", "redis.py": A}).items()
            }
            | {"y/setup.cfg": "", "y/a.py": HEIR},
            "redis.A",
        ),
    ],
)
def test_a_neighbour_hides_a_library_only_from_a_script(model_of, files, base):
    cards = model_of({"system-model.toml": 'project = "root"'} | files).cards
    assert [card.base_ids for card in cards if card.short_name == "B"] == [(base,)]


@pytest.mark.parametrize(
    "shared",
    [
        "__path__ = __import__('pkgutil').extend_path(__path__, __name__)",
        "__import__('pkg_resources').declare_namespace(__name__)",
    ],
)
def test_an_old_style_namespace_goes_on_in_other_units_and_outside(model_of, shared):
    model = model_of(
        {f"plugins/{unit}/n/__init__.py": shared for unit in "xy"}
        | {
            "plugins/x/n/x.py": A,
            "plugins/y/n/y.py": "from n.x import A\nfrom n.z import Z\nclass B(A, Z): pass",
        }
    )
    assert (model.cards[1].base_ids, model.gaps) == (("x:n.x.A", "n.z.Z"), ())


@pytest.mark.parametrize(
    "call",
    ["attach_stub(__name__, __file__)", "attach(__name__, ['sub'], {'_errors': ['Cracked']})"],
)
def test_lazy_loader_is_followed(model_of, call):
    model = model_of(
        {
            "kiln/__init__.py": f"import lazy_loader\n__getattr__, _, __all__ = lazy_loader.{call}",
            "kiln/__init__.pyi": "from . import sub\nfrom ._errors import Cracked as Cracked",
            "kiln/_errors.py": "class Cracked(Exception): ...",
            "kiln/sub.py": A,
            "kiln/use.py": "import kiln\nclass Crazed(kiln.Cracked, kiln.sub.A): ...",
        }
    )
    cracked, _, crazed = model.cards
    assert (cracked.public_name, crazed.bases) == ("kiln.Cracked", (cracked.name, "kiln.sub.A"))
    imports = [each for module in model.modules for each in module.imports]
    assert {each.type_only for each in imports if each.name == "kiln._errors"} == {True}


def test_a_package_with_getattr_has_the_names_that_its_stub_imports(model_of):
    model = model_of(
        {
            "kiln/__init__.py": "def __getattr__(name): ...\nclass Own: ...",
            "kiln/__init__.pyi": "from kiln.errors import Cracked as Cracked\nclass Own: ...",
            "kiln/errors.py": "class Cracked(Exception): ...",
            "kiln/use.py": "import kiln\nclass Crazed(kiln.Cracked, kiln.Own): ...\nkiln.other",
        }
    )
    cards = {card.short_name: card for card in model.cards}
    assert (len(model.cards), cards["Cracked"].public_name) == (3, "kiln.Cracked")
    assert cards["Crazed"].bases == ("kiln.errors.Cracked", "kiln.Own")
    assert [(each.name, each.certain) for each in model.missing_names] == [("other", False)]


@pytest.mark.parametrize("variable", ["HOME", "TMPDIR"])
def test_a_shared_folder_is_no_workspace(tree, monkeypatch, variable):
    root = tree({".git/HEAD": "", "setup.cfg": "", "code/shop/setup.cfg": ""})
    monkeypatch.setenv(variable, str(root))
    assert open_workspace(root / "code/shop").root == root / "code/shop"


DYNAMIC = 'dynamic = ["version"]\n'
SETUPTOOLS = "setuptools.build_meta"


@pytest.mark.parametrize(
    ("files", "version"),
    [
        (project(HATCH, 'version = "1.4"'), "1.4"),
        (project(HATCH, DYNAMIC + '[tool.hatch.version]\npath = "books/about.py"'), "2.0"),
        (project("flit_core.buildapi", DYNAMIC), "3.1"),
        (
            project(SETUPTOOLS, DYNAMIC + '[tool.setuptools.dynamic.version]\nfile = "VERSION"'),
            "4.2",
        ),
        ({"setup.cfg": "[metadata]\nname = books\nversion = attr: books.about.VERSION"}, "2.0"),
        ({"pyproject.toml": '[tool.poetry]\nname = "books"\nversion = "5"'}, "5"),
        (project(HATCH), None),
        (
            {
                "pyproject.toml": '[build-system]\nrequires = ["setuptools-scm"]\n'
                f'[project]\nname = "books"\n{DYNAMIC}'
            },
            None,
        ),
    ],
)
def test_the_version_is_read_where_the_back_end_reads_it(model_of, files, version):
    sources = {"books/__init__.py": '__version__: str = "3.1"', "books/about.py": "VERSION = '2.0'"}
    assert model_of(files | sources | {"VERSION": "4.2\n"}).units[0].version == version


@pytest.mark.parametrize(
    ("files", "python", "paper"),
    [
        (
            project(
                HATCH,
                """requires-python = ">= 3.9"\ndependencies = ["paper[a] (>=1, <2); a"]""",
            ),
            ">=3.9",
            ">=1,<2",
        ),
        (
            {"pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.9"\npaper = "^0.2.1"'},
            ">=3.9,==3.*",
            ">=0.2.1,==0.2.*",
        ),
        (script("name='b', install_requires=[f'paper>={unknown()}']"), "", ""),
    ],
)
def test_the_versions_that_a_project_admits(model_of, files, python, paper):
    (unit,) = model_of(files | {"m.py": A}).units
    assert (unit.requires_python, unit.requirements[0].versions) == (python, paper)
