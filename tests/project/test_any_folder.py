"""Names, titles and dependencies are right on trees that no project file describes."""

import pytest

import extractor
from extractor.project.discovery import open_workspace

A = "class A: pass"
BUILT = '[build-system]\nbuild-backend = "setuptools.build_meta"\n'


def shop(folder, marks=True):
    return dict.fromkeys([f"{folder}/shop/__init__.py"] * marks, "") | {
        f"{folder}/shop/base.py": "class Base: pass",
        f"{folder}/shop/cart.py": "from shop.base import Base\nclass Cart(Base): pass",
    }


def project(name, more=""):
    return {
        f"{name}/pyproject.toml": f'[project]\nname = "{name}"\n{more}',
        f"{name}/{name}/__init__.py": f"class {name.title()}: pass",
    }


def modules(path):
    return sorted(module.name for module in extractor.extract(path).modules)


@pytest.mark.parametrize("in_repository", [True, False])
@pytest.mark.parametrize("marks", [True, False])
@pytest.mark.parametrize("folder", ["services/billing-app", "backend", "apps/billing/src"])
def test_names_are_the_same_from_anywhere(tree, committed, folder, marks, in_repository):
    root = (committed if in_repository else tree)(shop(folder, marks))
    for path in (root, root / folder):
        bases = {card.name: card.bases for card in extractor.extract(path).cards}
        assert bases["shop.cart.Cart"] == ("shop.base.Base",)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a/b/shop/__init__.py": "", "a/b/run.py": ""}, ["run", "shop"]),
        ({"a/src/ns/shop/__init__.py": ""}, ["ns.shop"]),
        ({"a/mail-er/run.py": ""}, ["run"]),
        ({"a/b/run.py": "import jobs", "a/b/jobs.py": ""}, ["jobs", "run"]),
        ({"scripts/run.py": "import jobs", "scripts/jobs.py": ""}, ["scripts.jobs", "scripts.run"]),
        (
            {
                "ns/a/__init__.py": "from ns import b",
                "ns/b/__init__.py": "",
                "ns/c/__init__.py": "",
            },
            ["ns.a", "ns.b", "ns.c"],
        ),
        ({"apps/a/__init__.py": "", "conf.py": 'APPS = ["apps.a"]'}, ["apps.a", "conf"]),
        ({"a/x-1/run.py": "", "a/x-2/run.py": ""}, ["a.x-1.run", "a.x-2.run"]),
        ({"examples/flask/__init__.py": "", "b.py": "import flask"}, ["b", "examples.flask"]),
    ],
)
def test_imports_decide_the_root(tree, files, expected):
    assert modules(tree(files)) == expected


@pytest.mark.parametrize("in_repository", [True, False])
def test_services_with_one_package_name_are_units(tree, committed, run, in_repository):
    root = (committed if in_repository else tree)(shop("services/a") | shop("services/b"))
    carts = [card for card in extractor.extract(root).cards if card.short_name == "Cart"]
    assert [card.base_ids for card in carts] == [("a:shop.base.Base",), ("b:shop.base.Base",)]
    assert open_workspace(root / "services/a").root == root / "services/a"
    assert run("generate", root).code == 0
    assert [run("check", root / path).code for path in (".", "services/a", "services/b")] == [0] * 3


def test_ruby_deep_in_a_repository_is_read_when_it_is_path(committed):
    root = committed(shop("a") | {"b/till/lib/till.rb": "class Till; end"})
    assert [card.name for card in extractor.extract(root / "b/till").cards] == ["Till"]


def test_a_service_stays_with_those_that_it_is_linked_to(committed):
    user = {"b/mail/__init__.py": "import shop.base\nclass Mail(shop.base.Base): pass"}
    root = committed(shop("a") | user)
    assert [open_workspace(root / each).root for each in "ab"] == [root, root]
    assert extractor.extract(root / "b").cards[0].base_ids == ("a:shop.base.Base",)


@pytest.mark.parametrize(
    "line",
    [
        "from rig.tests.kit import A",
        "from .tests import kit",
        "from . import (\n  other,\n  test_b,\n)",
        "def late():\n    import rig.tests.kit",
        "import importlib\nimportlib.import_module('rig.test_b')",
    ],
)
def test_what_shipped_code_imports_is_no_test(tree, line):
    files = {"rig/__init__.py": line, "rig/tests/kit.py": "from .. import test_b", "setup.cfg": ""}
    root = tree(files | {"rig/test_b.py": A, "rig/test_c.py": A, "rig/tests/test_d.py": A})
    assert set(modules(root)) - {"rig.tests.kit"} == {"rig", "rig.test_b"}
    assert ("rig.tests.kit" in modules(root)) == ("kit" in line)


def test_an_entry_point_is_no_test_and_a_mention_is_no_import(tree):
    files = project("rig", '[project.scripts]\ndrive = "rig.test_driver:main"') | {
        "rig/rig/test_driver.py": '"""\nimport rig.test_b\n"""\n# import rig.test_b',
        "rig/rig/test_b.py": A,
        "rig/examples/demo.py": "import rig.test_b",
    }
    assert modules(tree(files)) == ["examples.demo", "rig", "rig.test_driver"]


@pytest.mark.parametrize(
    ("files", "title"),
    [
        ({"README.md": "<!-- # No -->\n# Harbour *Plugins* [![ci](a.svg)](b)"}, "Harbour Plugins"),
        ({"README.md": b"\xef\xbb\xbf\r\n# Harbour #\r\n"}, "Harbour"),
        ({"readme.md": '```sh\n# no\n```\n<h1 align="center">\n  Harbour\n</h1>'}, "Harbour"),
        ({"README.rst": "=======\nHarbour\n=======\n"}, "Harbour"),
        ({"README.md": "# Harbour", "setup.cfg": "[metadata]\nname = quay"}, "quay"),
        ({"README.md": "# Harbour", "system-model.toml": 'project = "Quay"'}, "Quay"),
        ({"README.md": "## Installation"}, "This repository"),
        ({}, "This repository"),
    ],
)
def test_the_title_of_a_repository(tree, run, files, title):
    root = tree(project("crane") | project("tug") | {"chores/sweep.py": A} | files)
    assert run("generate", root).code == 0
    assert (root / "design/generated/index.md").read_text().startswith(f"# {title}\n")


def loose(root):
    return [module.path for module in extractor.extract(root).modules if module.loose]


def test_an_example_is_judged_but_is_no_design(tree, run):
    example = "import tug\nfrom crane import Gone\nclass Demo(tug.Tug): pass"
    root = tree(project("crane") | project("tug") | {"crane/examples/demo.py": example})
    model = extractor.extract(root)
    assert [card.public_names for card in model.cards if card.short_name == "Demo"] == [()]
    assert run("generate", root).code == 0
    pages = "".join(page.read_text() for page in root.glob("crane/design/generated/*"))
    assert "tug" not in pages
    assert "Demo" not in pages
    assert "crane/examples/demo.py:2" in run("check", root, "--only", "wiring").out


def test_an_example_makes_no_cycle_of_units(tree, run):
    files = project("crane") | project("tug") | {"system-model.toml": "no-unit-cycles = true"}
    root = tree(files | {"crane/examples/a.py": "import tug", "tug/tug/b.py": "import crane"})
    assert run("check", root, "--only", "rules").code == 0
    tree({"crane/crane/a.py": "import tug"})
    assert run("check", root, "--only", "rules").code == 1


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            project("a", BUILT) | {"a/try.py": "", "a/more/__init__.py": ""},
            ["a/more/__init__.py", "a/try.py"],
        ),
        (project("a") | {"a/polls/__init__.py": "", "a/main.py": "", "a/try.py": ""}, ["a/try.py"]),
        (project("a", BUILT) | {"a/manage.py": "", "a/polls/__init__.py": ""}, []),
        (project("a", "[tool.uv]\npackage = false") | {"a/jobs.py": ""}, []),
        (project("a", BUILT) | {"a/a/b.py": "import c", "a/c.py": ""}, []),
        (
            project("a") | {"chores/x.py": "", "host/__init__.py": "", "web/app.py": ""},
            ["chores/x.py"],
        ),
        (project("a") | {"plugins/b/b.py": "", "plugins/b/jobs/c.py": ""}, []),
        ({"shop/__init__.py": "", "scripts/load.py": ""}, []),
        (shop("a") | shop("b") | {"a/jobs/run.py": "", "scripts/load.py": ""}, ["scripts/load.py"]),
    ],
)
def test_an_application_keeps_its_design(tree, files, expected):
    assert loose(tree(files)) == expected


def test_what_git_ignores_by_any_means_is_not_read(committed, tree, git, tmp_path):
    root = committed({"shop/__init__.py": "from . import test_local", "plugins/a/a.py": ""})
    git(root / "plugins/a", "init", "-q")
    (tmp_path / "ignore").write_text("*local.py\nsetup.cfg\n")
    git(root, "config", "--global", "core.excludesFile", tmp_path / "ignore")
    local = ("shop/local.py", "shop/test_local.py", "new/local.py", "plugins/a/local.py")
    tree(dict.fromkeys([*local, "tests/kit/local.py", "tests/kit/b.py", "new/c.py"], A))
    tree({"setup.cfg": "[metadata]\nname = private"})
    assert modules(root) == ["a", "new.c", "shop"]
    assert open_workspace(root).root_unit.distribution is None
    assert modules(root / "tests/kit") == ["b"]


def test_ignored_notes_and_other_files_are_not_read(committed, tree, run):
    root = committed({"shop/a.py": "def _lost(): ...", ".gitignore": "mine.*"})
    tree({"design/mine.md": "See `shop.a.Gone`.", "shop/mine.ini": "_lost"})
    assert run("check", root, "--only", "references").code == 0
    assert "_lost" in run("unused", root).out
