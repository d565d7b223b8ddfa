"""A remembered resolution must be the one that resolving anew gives."""

import random

import pytest

import extractor
from extractor.analysis import resolutions
from extractor.languages.python import Python

FILES = {
    "make.py": """
        import sys
        class Base(Exception):
            def explain(self):
                total = 1
                raise Base(total)
        def _shared(self):
            return Base()
        def audited(base):
            class Audited(base):
                def audit(self):
                    return Base()
            return Audited
        if sys.platform == "win32":
            class Console: ...
            Host = list
        else:
            Host = dict
    """,
    "use.py": """
        import os
        from make import Base, Host, _shared, audited
        Listed = audited(list)
        class Own(Host):
            shared = _shared
        if os.getenv("X"):
            class Log(Base): ...
        else:
            class Log(Own): ...
        print(type("Lost", (), {}))
        Kept = type("Kept", (), {})
    """,
}


@pytest.fixture
def resolved(monkeypatch):
    """Counts the real resolutions."""
    calls, resolve = [], Python.resolve
    monkeypatch.setattr(resolutions, "_WORTH_KEEPING", 1)
    monkeypatch.setattr(Python, "resolve", lambda *given: calls.append(1) or resolve(*given))
    return calls


def test_moved_lines_need_no_new_resolution(tree, resolved, tmp_path, monkeypatch):
    monkeypatch.setenv("SYSTEM_MODEL_CACHE_DIR", str(tmp_path / "cache"))
    root, dice = tree(FILES), random.Random(1)
    first = extractor.extract(root)
    for _ in range(12):
        file = root / dice.choice(sorted(FILES))
        lines = file.read_text().replace("total = 1", "total = 2").splitlines(keepends=True)
        lines.insert(dice.randrange(len(lines) - 1), "# A remark.\n")
        file.write_text("".join(lines))
        resolved.clear()
        model = extractor.extract(root)
        assert not resolved
        assert model == extractor.extract(root, cache=False) != first


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("make.py", "Base(Exception)", "Base(KeyError)"),
        ("make.py", "raise Base", "raise KeyError"),
        ("make.py", "import sys", "import sys ("),
        ("use.py", "{}))\nKept", "{})); Kept"),
        ("system-model.toml", "linux", "win32"),
    ],
)
def test_a_changed_fact_resolves_anew(tree, resolved, name, old, new):
    root = tree({**FILES, "system-model.toml": 'platform = "linux"'})
    first = extractor.extract(root)
    (root / name).write_text((root / name).read_text().replace(old, new))
    assert extractor.extract(root) == extractor.extract(root, cache=False) != first
