import os
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import extractor
from extractor.analysis.cache import Cache
from extractor.languages import LANGUAGES

FILES = {
    "a.py": "class A(KeyError): x = 1",
    "b.py": "import a\nclass B(a.A): pass",
    "c.py": "x = (",
}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def extract(tree, run, folder):
    root = tree(FILES)
    return lambda *options: run("extract", root, "--cache-dir", folder, *options)


@pytest.fixture
def parsed(monkeypatch):
    python, seen = LANGUAGES["python"], []
    read = python.read
    monkeypatch.setitem(vars(python), "read", lambda data: seen.append(data) or read(data))
    return seen


def entries(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def test_a_warm_run_parses_nothing_and_gives_the_same_bytes(extract, parsed):
    cold = extract()
    assert len(parsed) == 3
    assert extract() == cold
    assert len(parsed) == 3


def test_only_an_edited_file_is_parsed_whatever_its_size_and_time(extract, parsed, tmp_path):
    extract()
    file = tmp_path / "tree/a.py"
    before = file.stat()
    file.write_text("class A(EOFError): x = 1")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "EOFError" in extract().out
    assert parsed[3:] == [file.read_bytes()]


def test_lost_ledgers_are_parsed_again(extract, parsed, folder):
    cold = extract()
    for text in (FILES["a.py"], FILES["b.py"]):
        key = Cache(folder).key("python", text.encode())
        (folder / "entries" / key[:2] / key[2:]).unlink()
    assert extract() == cold
    assert parsed[3:] == [FILES["a.py"].encode(), FILES["b.py"].encode()]


def test_a_long_project_file_is_parsed_once(extract, tree, monkeypatch):
    project = f'[project]\nname = "shop"\ndescription = "{"é" * 300}"'
    tree({"shop/pyproject.toml": project, "shop/shop.py": ""})
    cold, texts, loads = extract(), [], tomllib.loads
    monkeypatch.setattr(tomllib, "loads", lambda text: texts.append(text) or loads(text))
    assert extract() == cold
    assert "é" * 300 in cold.out
    assert project not in texts


@pytest.mark.parametrize("value", ["2020-01-02", "0x" + "f" * 4000], ids=["date", "huge"])
def test_a_project_file_may_hold_what_json_cannot(model_of, value):
    project = f'[project]\nname = "shop"\n[tool.x]\nkey = {value}\n#{" " * 300}'
    for _ in ("cold", "warm"):
        model = model_of({"pyproject.toml": project, "shop.py": ""})
        assert (model.units[0].distribution, model.gaps) == ("shop", ())


def test_no_cache_neither_writes_nor_reads(extract, parsed, folder):
    extract("--no-cache")
    assert not folder.exists()
    extract()
    extract("--no-cache")
    assert len(parsed) == 9


DAMAGE = {
    "emptied": lambda path, other: path.write_bytes(b""),
    "cut": lambda path, other: path.write_bytes(path.read_bytes()[:-3]),
    "altered": lambda path, other: path.write_bytes(path.read_bytes().replace(b"A", b"Z")),
    "swapped": lambda path, other: path.write_bytes(other),
    "a folder": lambda path, other: path.unlink() or path.mkdir(),
    "a pipe": lambda path, other: path.unlink() or os.mkfifo(path),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_entry_is_a_miss(extract, folder, damage):
    expected = extract()
    other = entries(folder)[0].read_bytes()
    for path in entries(folder):
        damage(path, other)
    assert extract() == expected


def test_a_cache_that_cannot_be_made_does_no_harm(extract, folder):
    folder.write_text("a file")
    assert extract() == extract("--no-cache")


def test_a_read_only_cache_does_no_harm(extract, monkeypatch):
    def refuse(*arguments, **keywords):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr(os, "makedirs", refuse)
    assert extract() == extract() == extract("--no-cache")


def test_runs_that_share_a_cache_never_see_half_an_entry(folder):
    keys = [f"00{number:038x}" for number in range(4)]

    def churn(_):
        cache, wrong = Cache(folder, max_bytes=24 * 4096), 0
        for key in keys * 20:
            cache.put(key, key.encode() * 1000)
            wrong += sum(cache.get(each) not in (None, each.encode() * 1000) for each in keys)
        return wrong

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(churn, range(3))) == [0, 0, 0]


def test_the_oldest_entries_go_and_other_files_stay(folder):
    cache = Cache(folder, max_bytes=16 * 4096)
    keys = [f"00{number:038x}" for number in range(60)]
    (folder / "entries/00").mkdir(parents=True)
    (folder / "entries/00/notes.txt").write_text("mine")
    for number, key in enumerate(keys):
        cache.put(key, b"x")
        os.utime(folder / "entries/00" / key[2:], (number,) * 2)
        kept = [each for each in keys if cache.get(each)]
        assert kept == keys[number + 1 - len(kept) : number + 1]
        assert min(number + 1, 14) <= len(kept) <= 16
    assert (folder / "entries/00/notes.txt").exists()


def test_an_entry_that_is_larger_than_the_cache_drives_out_no_other(folder):
    cache, small, large = Cache(folder, max_bytes=16 * 4096), "0" * 40, "1" * 40
    cache.put(small, b"x")
    cache.put(large, b"x" * 99_999)
    assert (cache.get(small), cache.get(large)) == (b"x", None)


def test_new_code_does_not_read_old_facts(tree, folder, tmp_path):
    root = tree({"a.py": "class A: pass"})
    copy = shutil.copytree(Path(extractor.__file__).parent, tmp_path / "copy/extractor")
    command = [sys.executable, "-m", "extractor", "extract", root, "--cache-dir", folder]
    subprocess.run(command, cwd=copy.parent, check=True, capture_output=True)
    before = len(entries(folder / "entries"))
    with (copy / "languages/python/docstrings.py").open("a") as file:
        file.write("# changed\n")
    subprocess.run(command, cwd=copy.parent, check=True, capture_output=True)
    assert len(entries(folder / "entries")) == 2 * before - 1, "all but the tally is made anew"
