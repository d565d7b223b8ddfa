import os
import time
from functools import partial

import pytest

from extractor.analysis.forks import aside, in_forks, side_by_side

HERE = os.getpid()


def die_in_a_fork(value):
    if os.getpid() != HERE:
        os.kill(os.getpid(), 9)
    return value


@pytest.mark.parametrize("in_a_fork", [False, True])
def test_work_aside_is_done_where_it_was_asked(in_a_fork):
    with aside(os.getpid, in_a_fork=in_a_fork) as result:
        assert (result() != HERE) == in_a_fork


def test_an_error_in_a_fork_is_raised_here():
    with aside(lambda: {}["gone"], in_a_fork=True) as result, pytest.raises(KeyError, match="gone"):
        result()


def test_the_work_of_a_killed_fork_is_done_here():
    with aside(lambda: die_in_a_fork("done"), in_a_fork=True) as result:
        assert result() == "done"
    assert in_forks(lambda items: die_in_a_fork(bytes(items)), range(50), 2) == [bytes(range(50))]


def test_a_system_without_fork_gives_the_same(monkeypatch):
    monkeypatch.delattr(os, "fork")
    with aside(os.getpid, in_a_fork=True) as result:
        assert result() == HERE
    assert in_forks(bytes, range(50), 2) == [bytes(range(50))]


def test_a_fork_whose_result_is_not_wanted_is_ended(monkeypatch):
    pids, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: pids.append(fork()) or pids[-1])
    with aside(lambda: time.sleep(600), in_a_fork=True):
        pass
    with pytest.raises(ProcessLookupError):
        os.kill(pids[0], 0)


@pytest.mark.parametrize("size", [0, 1, 9, 5000])
def test_each_item_is_drawn_once(size):
    results = in_forks(lambda items: b" " + b" ".join(b"%d" % n for n in items), range(size), 3)
    assert len(results) == 3
    assert sorted(map(int, b"".join(results).split())) == list(range(size))


@pytest.mark.parametrize("count", [1, 3])
def test_tasks_side_by_side_keep_their_order(count):
    tasks = [partial(str, number) for number in range(700)]
    assert side_by_side(tasks, count) == list(map(str, range(700)))
