import json
import subprocess
from functools import partial

import pytest

from extractor.analysis import ledgers, processes, workers
from extractor.analysis.cache import Cache

FAULTY = """
import os, sys, time
sys.path[:] = sys.argv[1:]
import extractor.analysis.serving as w
read = w.read_to_payload
def faulty(language, data):
    if b"CRASH" in data: os.kill(os.getpid(), 9)
    if b"HANG" in data: time.sleep(600)
    return read(language, data)
w.read_to_payload = faulty
w.serve(sys.stdin.buffer, sys.stdout.buffer)
"""
CHAIN = {f"m{n}.py": f"import m{n - 1}\nclass C(m{n - 1}.C): pass" for n in range(1, 9)}
FILES = CHAIN | {"m0.py": "class C: pass", "bad.py": "class (:"}


@pytest.fixture
def started(monkeypatch):
    seen, start = [], subprocess.Popen

    def record(*arguments, **keywords):
        seen.append(start(*arguments, **keywords))
        return seen[-1]

    monkeypatch.setattr(subprocess, "Popen", record)
    return seen


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(ledgers, "_BYTES_PER_WORKER", 1)


def test_one_job_and_many_give_the_same_bytes(tree, run, started, request):
    root = tree(FILES)
    here = run("extract", root, "--no-cache", "--jobs", 3)
    assert started == [], "a small tree starts no workers"
    request.getfixturevalue("eager")
    assert run("extract", root, "--no-cache", "--jobs", 1) == here
    assert run("extract", root, "--no-cache", "--jobs", 3) == here
    assert len(started) == 4
    assert None not in [process.poll() for process in started]


@pytest.mark.parametrize(
    ("fault", "seconds", "reason"), [("CRASH", 120, "crashed"), ("HANG", 4, "ran out of time")]
)
def test_a_fault_costs_one_file_and_is_not_cached(
    tree, run, eager, monkeypatch, tmp_path, fault, seconds, reason
):
    root = tree(CHAIN | {"m0.py": "class C: pass", "z.py": f"class Z: pass  # {fault}" + " " * 99})
    command = ("extract", root, "--jobs", 1, "--cache-dir", tmp_path / "cache")
    with monkeypatch.context() as patch:
        patch.setattr(processes, "_SERVE", FAULTY)
        patch.setattr(ledgers, "in_workers", partial(workers.in_workers, seconds=seconds))
        model = json.loads(run(*command).out)
    assert len(model["cards"]) == 9
    assert [(gap["path"], reason in gap["reason"]) for gap in model["gaps"]] == [("z.py", True)]
    assert len(json.loads(run(*command).out)["cards"]) == 10


def test_a_worker_imports_nothing_from_the_working_folder(tree, run, eager, monkeypatch):
    root = tree({f"{name}.py": "raise SystemExit" for name in ("extractor", "libcst", "queue")})
    monkeypatch.chdir(root)
    assert json.loads(run("extract", "--no-cache", "--jobs", 1).out)["gaps"] == []


@pytest.mark.parametrize(("quota", "cpus"), [("150000 100000", 2), ("max 100000", 8)])
def test_the_quota_of_a_container_counts(monkeypatch, quota, cpus):
    monkeypatch.setattr(processes.os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(processes.Path, "read_text", lambda _: quota)
    assert processes.available_cpus() == cpus


def test_a_crash_on_a_file_whose_ledger_was_lost_is_an_error(
    tree, run, eager, monkeypatch, tmp_path
):
    text, folder = "class Z: pass  # CRASH", tmp_path / "cache"
    root = tree(CHAIN | {"m0.py": "class C: pass", "z.py": text})
    command = ("extract", root, "--jobs", 1, "--cache-dir", folder)
    run(*command)
    key = Cache(folder).key("python", text.encode())
    (folder / "entries" / key[:2] / key[2:]).unlink()
    tree({"new.py": "import z\nclass New(z.Z): pass"})
    with monkeypatch.context() as patch:
        patch.setattr(processes, "_SERVE", FAULTY)
        done = run(*command)
    assert done.code == 2
    assert done.err.startswith(f"error: {root}/z.py: the parser crashed")
    assert len(json.loads(run(*command).out)["cards"]) == 11
