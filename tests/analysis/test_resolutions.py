"""Only what an edit reaches is resolved again."""

import pytest

import extractor
from extractor.languages.python.describing.resolver import PythonResolver


@pytest.fixture
def resolved(monkeypatch):
    """The paths that are resolved from now on."""
    paths, part = [], PythonResolver.part
    monkeypatch.setattr(
        PythonResolver, "part", lambda self, path: paths.append(path) or part(self, path)
    )
    return paths


FILES = {
    "p/__init__.py": "",
    "p/base.py": "class Base:\n def run(self):\n  pass\n",
    "p/child.py": "from p import base\nclass Child(base.Base): pass\n",
    "p/grandchild.py": "from p.child import Child\nclass Last(Child): pass\n",
    "p/late.py": "def make():\n from p.base import Base\n Base().run()\n",
    "p/reader_of_late.py": "from p import late\n",
    "p/apart.py": "import p\ntry:\n import p.new\nexcept ImportError: pass\n",
}


@pytest.mark.parametrize(
    ("edit", "reached"),
    [
        ({}, ""),
        ({"p/base.py": "\n\nclass Base:\n def run(self):\n  print(Base())\n"}, "base"),
        ({"p/base.py": "class Base:\n def run(self, x): pass\n"}, "base child grandchild late"),
        ({"p/grandchild.py": "class Last: pass\n"}, "grandchild"),
        ({"p/apart.py": "from p import child\nclass New(child.Child): pass\n"}, "apart"),
        ({"p/new.py": ""}, "apart new"),
    ],
)
def test_an_edit_costs_what_it_reaches(tree, resolved, edit, reached):
    extractor.extract(tree(FILES))
    resolved.clear()
    model = extractor.extract(root := tree(edit))
    assert sorted(set(resolved)) == [f"p/{name}.py" for name in reached.split()]
    assert model == extractor.extract(root, cache=False)


def test_workspaces_without_a_name_keep_their_own_resolutions(tree, resolved):
    root = tree({"one/a.py": "", "one/b.py": "", "two/c.py": "", "two/d.py": ""})
    for name in ("one", "two"):
        assert extractor.extract(root / name).units[0].name == "root"
    resolved.clear()
    extractor.extract(root / "one")
    assert resolved == []


def test_diff_resolves_what_both_sides_share_once(tree, run, resolved):
    root = tree({f"{side}/{path}": text for path, text in FILES.items() for side in ("a/x", "b/x")})
    tree({"b/x/p/grandchild.py": "class Last: pass\n"})
    done = run("diff", root / "b/x", "--against", root / "a/x", "--cache-dir", root / "cache")
    assert "Last" in done.out
    assert [path for path in FILES if resolved.count(path) != 1] == ["p/grandchild.py"]


SEARCHING = {
    "system-model.toml": 'search-paths = ["../site"]',
    "../site/host/__init__.py": "class Base(KeyError): pass",
    "plugin.py": "import host\nclass Plugin(host.Base):\n def run(self):\n  pass\n",
    "other.py": "import later",
}


@pytest.mark.parametrize(
    ("edit", "reached"),
    [
        ({}, ""),
        ({"../site/unused.py": ""}, ""),
        ({"plugin.py": SEARCHING["plugin.py"].replace("pass", "self.run()")}, "plugin"),
        ({"../site/host/__init__.py": "class Base(dict): pass"}, "other plugin"),
        ({"../site/later.py": ""}, "other plugin"),
    ],
)
def test_resolutions_stay_cached_with_search_paths(tree, resolved, edit, reached):
    extractor.extract(tree(SEARCHING))
    resolved.clear()
    model = extractor.extract(root := tree(edit))
    assert sorted(set(resolved)) == [f"{name}.py" for name in reached.split()]
    assert model == extractor.extract(root, cache=False)


def test_ruby_is_kept_as_a_whole(tree):
    root = tree({"lib/a.rb": "class A\nend\n", "lib/b.rb": "class B < A\nend\n", "Gemfile": ""})
    first = extractor.extract(root)
    assert extractor.extract(root) == first
    tree({"lib/a.rb": "class A < StandardError\nend\n"})
    assert [card.error for card in extractor.extract(root).cards] == [True, True]
