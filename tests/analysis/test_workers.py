import json
import os
import subprocess

import pytest

from extractor.analysis import build, ledgers, options, rounds, workers
from extractor.analysis.workers import Failure, Workers
from extractor.languages.python import Python

FAULTY = """
import os, sys, time
sys.path[:] = sys.argv[1:]
import extractor.analysis.ledgers as w
read = w.read_to_payload
def faulty(language, data):
    if b"CRASH" in data: os.kill(os.getpid(), 9)
    if b"HANG" in data: time.sleep(600)
    return read(language, data)
w.read_to_payload = faulty
from extractor.analysis.serving import serve
serve(sys.stdin.buffer, sys.stdout.buffer)
"""
CHAIN = {f"m{n}.py": f"import m{n - 1}\nclass C(m{n - 1}.C): pass" for n in range(1, 9)}
FILES = CHAIN | {"m0.py": "class C: pass", "bad.py": "class (:"}


@pytest.fixture
def started(monkeypatch):
    seen, start = [], subprocess.Popen

    def record(*arguments, **keywords):
        if "-P" not in arguments[0]:
            return start(*arguments, **keywords)
        seen.append(start(*arguments, **keywords))
        return seen[-1]

    monkeypatch.setattr(subprocess, "Popen", record)
    return seen


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(ledgers, "_BYTES_PER_WORKER", 1)
    monkeypatch.setattr(ledgers, "_BYTES_PER_BATCH", 2000)
    monkeypatch.setattr(rounds, "_FILES_PER_WORKER", 1)


def test_results_keep_their_order_and_an_error_costs_one_item():
    with Workers() as pool:
        assert list(pool.map(int, ["1", "two", "3", "4"], count=2)) == [1, Failure.CRASH, 3, 4]


@pytest.mark.parametrize("jobs", [1, 3])
def test_workers_give_the_same_bytes_and_need_no_fork(
    tree, run, started, request, monkeypatch, jobs
):
    root = tree(FILES)
    here = run("extract", root, "--no-cache", "--jobs", jobs)
    assert started == [], "a small tree starts no workers"
    request.getfixturevalue("eager")
    monkeypatch.delattr(os, "fork", raising=False)
    monkeypatch.setattr(Python, "resolver", None)  # So only a worker can resolve.
    assert run("extract", root, "--no-cache", "--jobs", jobs) == here
    assert len(started) == jobs
    assert None not in [process.poll() for process in started]


def test_what_workers_looked_up_is_kept_for_the_next_edit(tree, run, eager):
    run("extract", root := tree(FILES), "--jobs", 2)
    tree({"m0.py": "class C(KeyError): pass"})
    assert all(card["error"] for card in json.loads(run("extract", root, "--jobs", 2).out)["cards"])


@pytest.mark.parametrize(("jobs", "count"), [(1, 0), (2, 1)])
def test_a_worker_parses_an_edit_to_a_large_workspace(tree, run, started, monkeypatch, jobs, count):
    monkeypatch.setattr(build, "_FILES_WORTH_OVERLAPPING", 1)
    cache = ("--cache-dir", tree(FILES).with_name("cache"), "--jobs", jobs)
    run("extract", tree(FILES), *cache)
    root = tree({"m0.py": "class C(KeyError): pass"})
    expected = run("extract", root, "--no-cache")
    started.clear()
    assert run("extract", root, *cache) == expected
    assert len(started) == count


def test_workers_that_were_started_early_take_the_work_and_skip_their_first_answer(started):
    with Workers() as pool:
        pool.start(len, "abc", count=2)
        pool.start(len, "abc", count=2)
        assert list(pool.map(int, ["1", "2", "3"], count=2)) == [1, 2, 3]
    assert len(started) == 2


def test_idle_workers_can_be_ended_and_others_take_later_work(started):
    with Workers() as pool:
        assert list(pool.map(int, ["1"], count=1)) == [1]
        pool.end_idle()
        started[0].wait()
        assert list(pool.map(int, ["2"], count=1)) == [2]
    assert len(started) == 2


def test_files_are_resolved_here_if_a_worker_dies(tree, run, monkeypatch):
    expected = run("extract", root := tree(FILES), "--no-cache")
    monkeypatch.setattr(rounds, "_FILES_PER_WORKER", 1)
    monkeypatch.setattr(workers, "_SERVE", "raise SystemExit")
    assert run("extract", root, "--no-cache", "--jobs", 2) == expected


@pytest.mark.parametrize(
    ("fault", "seconds", "reason"), [("CRASH", 120, "crashed"), ("HANG", 4, "ran out of time")]
)
def test_a_fault_costs_one_file_and_is_not_cached(
    tree, run, eager, monkeypatch, tmp_path, fault, seconds, reason
):
    root = tree(CHAIN | {"m0.py": "class C: pass", "z.py": f"class Z: pass  # {fault}" + " " * 99})
    command = ("extract", root, "--jobs", 1, "--cache-dir", tmp_path / "cache")
    with monkeypatch.context() as patch:
        patch.setattr(workers, "_SERVE", FAULTY)
        patch.setattr(ledgers, "SECONDS_PER_FILE", seconds)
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
    monkeypatch.setattr(options.os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(options.Path, "read_text", lambda _: quota)
    assert options.available_cpus() == cpus
