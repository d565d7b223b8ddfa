import os
import subprocess

import pytest

import extractor
from extractor.project.discovery import open_workspace

A = "class A: pass"


def cards(path):
    return [f"{card.unit}:{card.name}" for card in extractor.extract(path).cards]


def found(path):
    return [file.path for file in open_workspace(path).files]


LAYOUTS = {
    "single file": ({"one.py": A, "two.py": A}, "one.py", ["one:one.A"]),
    "package": ({"p/__init__.py": A, "p/m.py": A, "other.py": A}, "p", ["p:p.A", "p:p.m.A"]),
    "subpackage": ({"p/__init__.py": A, "p/s/__init__.py": A}, "p/s", ["p:p.s.A"]),
    "file of a package": ({"p/__init__.py": A, "p/m.py": A}, "p/m.py", ["p:p.m.A"]),
    "flat project": ({"pyproject.toml": '[project]\nname="n"', "p/__init__.py": A}, "", ["n:p.A"]),
    "src project": ({"setup.py": "", "src/p/__init__.py": A}, "", ["p:p.A"]),
    "within src": ({"setup.cfg": "", "src/p/__init__.py": A, "b.py": A}, "src/p", ["p:p.A"]),
    "src is a package": ({"setup.cfg": "", "src/__init__.py": A}, "", ["src:src.A"]),
    "namespace package": ({"setup.cfg": "", "src/ns/p/m.py": A}, "", ["ns:ns.p.m.A"]),
    "loose scripts": ({"a.py": A, "bin/do-it.py": A}, "", ["root:a.A", "root:bin.do-it.A"]),
    "stub alone": ({"a.pyi": A, "b.py": A, "b.pyi": "class S: ..."}, "", ["root:a.A", "root:b.A"]),
    "plugins": ({"plugins/x/m.py": A, "plugins/y/lib/m.py": A}, "", ["x:m.A", "y:m.A"]),
    "one plugin": ({"plugins/x/m.py": A, "plugins/y/m.py": A}, "plugins/y", ["y:m.A"]),
    "the plugins folder": ({"packages/x/m.py": A, "b.py": A}, "packages", ["x:m.A"]),
    "plugin is a package": ({"plugins/x/__init__.py": A}, "", ["x:x.A"]),
    "plugins is a package": (
        {"plugins/__init__.py": "", "plugins/x/m.py": A},
        "",
        ["plugins:plugins.x.m.A"],
    ),
    "plugins in a package": (
        {"p/__init__.py": "", "p/plugins/x/m.py": A},
        "p/plugins",
        ["p:p.plugins.x.m.A"],
    ),
    "inner projects": (
        {"a/api/setup.py": "", "a/api/m.py": A, "b/api/setup.cfg": "", "b/api/m.py": A},
        "",
        ["a/api:m.A", "b/api:m.A"],
    ),
    "configured units": (
        {"system-model.toml": 'units = ["apps/*"]', "apps/x/m.py": A, "apps/y/m.py": A},
        "apps/x",
        ["x:m.A"],
    ),
    "configured roots": (
        {"system-model.toml": 'roots = ["code/py"]', "code/py/m.py": A},
        "",
        ["m:m.A"],
    ),
    "a fixture stands alone": (
        {"setup.py": "", "b.py": A, "tests/data/plugins/x/m.py": A},
        "tests/data/plugins/x",
        ["x:m.A"],
    ),
    "an installed package stands alone": (
        {"setup.py": "", ".venv/pyvenv.cfg": "", ".venv/lib/site-packages/p/__init__.py": A},
        ".venv/lib/site-packages/p",
        ["p:p.A"],
    ),
}


@pytest.mark.parametrize(("files", "path", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_layout(tree, files, path, expected):
    assert cards(tree(files) / path) == expected


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({"plugins/x/base.py": "class A(OSError): pass"}, "plugins/y/m.py"),
        ({"base.py": "class A(OSError): pass"}, "m.py"),
    ],
)
def test_a_base_outside_the_selection_resolves(tree, files, path):
    root = tree(files | {path: "import base\nclass B(base.A): pass"})
    (card,) = extractor.extract(root / path).cards
    assert card.mro[1:3] == ("base.A", "builtins.OSError")


@pytest.mark.parametrize(
    ("file", "place", "reason"),
    [
        ("tests/a.py", "tests", "tests"),
        ("test/a.py", "test", "tests"),
        ("p/tests/__init__.py", "p/tests", "tests"),
        ("p/test_a.py", "p/test_a.py", "tests"),
        ("conftest.py", "conftest.py", "tests"),
        ("venv/a.py", "venv", "virtual environment"),
        ("env3/pyvenv.cfg", "env3", "virtual environment"),
        ("conda/conda-meta/history", "conda", "virtual environment"),
        ("p/node_modules/a.py", "p/node_modules", "virtual environment"),
        ("build/lib/p/a.py", "build", "build output"),
        ("dist/a.py", "dist", "build output"),
        (".tox/a.py", ".tox", "hidden"),
        ("p/._a.py", "p/._a.py", "hidden"),
        ("p/a_pb2.py", "p/a_pb2.py", "ignored by git"),
        ("old/a.py", "old", "excluded"),
        ("p/a.old.py", "p/a.old.py", "no module"),
        ("p/a\nb.py", "p/a\nb.py", "odd name"),
        ("p/\udcff.py", "p/\ufffd.py", "odd name"),
    ],
)
def test_what_is_left_out_is_counted(tree, file, place, reason):
    config = {".gitignore": "*_pb2.py", "system-model.toml": 'exclude = ["./old"]'}
    root = tree(config | {"p/__init__.py": "", file: A})
    assert found(root) == ["p/__init__.py"]
    assert open_workspace(root).left_out == {place: reason}


@pytest.mark.parametrize("name", ["build", "venv", "test", "dist"])
def test_a_real_subpackage_is_kept(tree, name):
    assert cards(tree({"p/__init__.py": "", f"p/{name}/__init__.py": A})) == [f"p:p.{name}.A"]


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ('include = ["tests"]', ["tests/kit/b.py", "tests/test_a.py"]),
        ('include = ["tests/kit"]', ["tests/kit/b.py"]),
        ('include = ["tests/**/b.py"]', ["tests/kit/b.py"]),
        ('include = ["made.py"]', ["made.py"]),
        ('include = ["tests"]\nexclude = ["kit/"]', ["tests/test_a.py"]),
    ],
)
def test_include_brings_back_and_exclude_wins(tree, config, expected):
    files = dict.fromkeys(["made.py", "tests/kit/b.py", "tests/test_a.py", "venv/made.py"], A)
    assert found(tree(files | {".gitignore": "made.py", "system-model.toml": config})) == expected


SOURCES = ["a.py", "b.py", "p/a.py", "p/b.py", "p/q/a.py", "p/q/b.py", "q/a.py", "q/p/b.py"]


def git(root, *arguments):
    settings = {"GIT_CONFIG_GLOBAL": os.devnull, "PATH": os.environ["PATH"]}
    return subprocess.check_output(["git", *arguments], cwd=root, env=settings, text=True)


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ("a.py", "!a.py"),
        ("/a.py\nq/", ""),
        ("p/\n!p/a.py", "!b.py"),
        ("p/*\n!p/a.py", ""),
        ("p/**\n!p/q/\n!p/q/a.py", ""),
        ("*\n!*/\n!a.py", ""),
        ("*.py\n!p", ""),
        ("a.py\n!q/", ""),
        ("/*\n!/p", "/q"),
        ("**/q/a.py\n[b].py  \n\\\n!", ""),
        ("\ufeffa.py\r\n# b.py\r\n b.py\r\n", ""),
    ],
)
def test_ignore_rules_mean_what_they_mean_to_git(tree, outer, inner):
    root = tree(dict.fromkeys(SOURCES, "") | {".gitignore": outer.encode(), "p/.gitignore": inner})
    without_git = found(root)
    git(root, "init", "-q")
    expected = git(root, "ls-files", "-o", "--exclude-standard", "*.py").split()
    assert found(root) == without_git == expected


def test_a_file_that_git_tracks_is_not_ignored(tree):
    root = tree(
        {".gitignore": "made/", "app/setup.py": "", "app/made/a.py": "", "app/made/b.py": ""}
    )
    git(root, "init", "-q")
    git(root, "add", "-f", "app/made/a.py")
    assert found(root / "app") == ["app/made/a.py", "app/setup.py"]


@pytest.mark.skipif(os.name == "nt", reason="needs links and FIFOs")
def test_links_and_special_files(tree, tmp_path):
    root = tree({"a.py": A, "folder.py/b.txt": ""})
    (tmp_path / "outside.py").write_text(A)
    links = {
        "inside.py": "a.py",
        "out.py": "../outside.py",
        "dangling.py": "nowhere",
        "self.py": "self.py",
        "loop": ".",
        "up": "..",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    for name in ("pipe.py", ".gitignore", "pyproject.toml"):
        os.mkfifo(root / name)
    assert cards(root) == ["root:a.A", "root:inside.A"]
    assert open_workspace(root).left_out == {"pipe.py": "special file"} | {
        name: "link" for name in links if name != "inside.py"
    }


def test_what_may_not_be_read_is_a_gap(tree, monkeypatch):
    root = tree({"a.py": A, "secret.py": A, "secret/b.py": A})

    def guarded(real):
        def call(path=".", *arguments, **keywords):
            if isinstance(path, bytes) and b"/secret" in path:
                raise PermissionError(13, "Permission denied")
            return real(path, *arguments, **keywords)

        return call

    # File modes would not stop a test that runs as root.
    monkeypatch.setattr("builtins.open", guarded(open))
    monkeypatch.setattr(os, "scandir", guarded(os.scandir))
    monkeypatch.setattr(os, "listdir", guarded(os.listdir))
    model = extractor.extract(root)
    assert [card.name for card in model.cards] == ["a.A"]
    assert [(gap.path, gap.kind) for gap in model.gaps] == [
        ("secret", "unreadable"),
        ("secret.py", "unreadable"),
    ]


def test_a_file_over_the_limit_is_a_gap(tree):
    root = tree({"a.py": A})
    os.truncate(root / "a.py", 17 * 2**20)
    (gap,) = extractor.extract(root).gaps
    assert "limit of 16 MiB" in gap.reason


def test_a_missing_path_is_an_error(tmp_path):
    with pytest.raises(extractor.SystemModelError, match="nowhere: No such file"):
        extractor.extract(tmp_path / "nowhere")


@pytest.mark.parametrize(
    ("marks", "root", "units"),
    [
        ([".git/HEAD"], "", ["x", "y"]),
        (["plugins/.git/HEAD"], "plugins", ["x", "y"]),
        (["plugins/system-model.toml"], "plugins", ["x", "y"]),
        (["plugins/x/.git/HEAD"], "", ["x", "y"]),
        (["plugins/x/.git"], "", ["x", "y"]),
        (["plugins/x/.git/HEAD", ".git/HEAD"], "", ["x", "y"]),
        (["plugins/x/.git/HEAD", "plugins/.git/HEAD"], "plugins", ["x", "y"]),
        (["plugins/x/.git/HEAD", "system-model.toml"], "", ["x", "y"]),
    ],
)
def test_a_workspace_ends_with_its_outermost_repository(tree, marks, root, units):
    top = tree({"plugins/x/m.py": A, "plugins/y/m.py": A, **dict.fromkeys(marks, "")})
    workspace = open_workspace(top / "plugins/x")
    assert (workspace.root, [unit.name for unit in workspace.units]) == (top / root, units)
