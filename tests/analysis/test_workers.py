import json
import os
import subprocess
import time
from functools import partial

import pytest
from click.testing import CliRunner

from extractor.analysis import ledgers, processes, serving, workers
from extractor.analysis.cache import Cache
from extractor.cli.console import OWN_PROCESS
from extractor.cli.main import cli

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


@pytest.fixture
def forked(monkeypatch, tmp_path):
    """Gives the ids of the processes that were forked since it was last asked, at any depth."""
    (folder := tmp_path / "pids").mkdir()
    fork = os.fork

    def record():
        if pid := fork():
            (folder / str(pid)).touch()
        return pid

    monkeypatch.setattr(os, "fork", record)
    return lambda: [file.unlink() or int(file.name) for file in list(folder.iterdir())]


def in_its_own_process(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), obj=OWN_PROCESS).stdout


@pytest.mark.parametrize(("jobs", "cold", "idle"), [(1, 0, 0), (2, 2, 1), (3, 3, 1)])
def test_early_workers_read_the_files_and_never_outlive_their_command(
    tree, run, started, forked, request, tmp_path, jobs, cold, idle
):
    root = tree(FILES)
    expected = run("extract", root, "--no-cache").out
    request.getfixturevalue("eager")
    (empty := root / "empty").mkdir()
    cache = ("--cache-dir", tmp_path / "cache")
    for path, out, count in [(root, expected, cold), (root, expected, idle), (empty, "", idle)]:
        assert in_its_own_process("extract", path, "--jobs", jobs, *cache) == out
        pids = forked()
        assert len(pids) == count
        for pid in pids:
            with pytest.raises(ProcessLookupError):
                os.kill(pid, 0)
    assert sum("-P" in process.args for process in started) == (jobs == 1)


@pytest.mark.parametrize("fault", ["crashed", "ran out of time"])
def test_a_fault_in_each_early_worker_costs_one_file(tree, eager, monkeypatch, fault):
    """The workers that take their place are new processes, without the fault."""

    def faulty(*_):
        os.kill(os.getpid(), 9) if fault == "crashed" else time.sleep(600)

    monkeypatch.setattr(serving, "read_to_payload", faulty)
    monkeypatch.setattr(ledgers, "in_workers", partial(workers.in_workers, seconds=4))
    root = tree({f"m{number}.py": "class C: pass" for number in range(9)})
    model = json.loads(in_its_own_process("extract", root, "--no-cache", "--jobs", 3))
    assert [fault in gap["reason"] for gap in model["gaps"]] == [True] * 3
    assert len(model["cards"]) == 6


def test_a_system_without_fork_starts_its_workers_anew(tree, run, started, monkeypatch, request):
    root = tree(FILES)
    expected = run("extract", root, "--no-cache").out
    request.getfixturevalue("eager")
    monkeypatch.delattr(os, "fork")
    assert in_its_own_process("extract", root, "--no-cache", "--jobs", 2) == expected
    assert sum("-P" in process.args for process in started) == 2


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
