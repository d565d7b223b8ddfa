"""Workers that start with the command, and share one load of the parser.

The first is a fork of the command. It loads the parser while the tree is walked and hashed. Once it
is known how many are needed, it forks the others. Where there is no fork, there are none.
"""

import os
import signal
from contextlib import suppress
from functools import partial
from typing import IO, NamedTuple, NoReturn

from extractor.analysis.processes import WorkerProcess

_MOST = 16  # Each holds pipes open from the start, needed or not.
_PID_BYTES = 8


class _Ends(NamedTuple):
    """One side of the two pipes between the command and a worker."""

    requests: IO[bytes]
    answers: IO[bytes]


class EarlyWorkers:
    def __init__(self) -> None:
        self._pid = 0
        self._ends: list[_Ends] = []

    def start(self, most: int) -> None:
        ours, theirs = [], []
        with suppress(OSError, AttributeError):
            for _ in range(min(most, _MOST)):
                (to_read, to_ask), (to_hear, to_answer) = _pipe(), _pipe()
                ours.append(_Ends(to_ask, to_hear))
                theirs.append(_Ends(to_read, to_answer))
            if (pid := os.fork()) == 0:
                _live(theirs, ours)
            self._pid, self._ends, ours = pid, ours, []
            # A worker ends when its pipe closes, so no other fork may hold that open.
            os.register_at_fork(after_in_child=lambda: _close(self._ends))
        _close(theirs + ours)

    def take(self, count: int) -> list[WorkerProcess]:
        """At most so many. Whoever takes them has to end them, and the first ends last."""
        pid, ends, self._ends = self._pid, self._ends, []
        if not ends:
            return []
        first, copies = ends[0], min(count, len(ends)) - 1
        with suppress(OSError):
            os.write(first.requests.fileno(), bytes([copies]))
        workers = [WorkerProcess(*first, partial(_kill, pid), partial(_wait, pid))]
        for each in ends[1 : 1 + copies]:
            if copy := int.from_bytes(first.answers.read(_PID_BYTES)):
                workers.append(WorkerProcess(*each, partial(_kill, copy), wait=tuple))
        _close([each for each in ends if each not in [worker[:2] for worker in workers]])
        return workers

    def dismiss(self) -> None:
        for worker in self.take(1):
            worker.kill()
            worker.end()


def _live(ends: list[_Ends], commands: list[_Ends]) -> NoReturn:
    """The life of the first worker, and from the middle on that of each copy."""
    try:
        _close(commands)
        # If the shell closed a standard stream, a pipe has taken its number.
        for stream in {0, 1, 2} - {pipe.fileno() for each in ends for pipe in each}:
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        from extractor.analysis.serving import load_slow_readers, serve

        load_slow_readers()
        own = ends[0]
        for each in ends[1 : 1 + own.requests.read(1)[0]]:
            if (pid := os.fork()) == 0:
                own = each
                break
            os.write(own.answers.fileno(), pid.to_bytes(_PID_BYTES))
        _close([each for each in ends if each is not own])
        serve(*own)
        while True:  # Until there is no copy left.
            os.wait()
    finally:
        os._exit(0)


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return open(reading, "rb"), open(writing, "wb")


def _close(ends: list[_Ends]) -> None:
    for requests, answers in ends:
        requests.close()
        answers.close()


def _kill(pid: int) -> None:
    with suppress(OSError):
        os.kill(pid, signal.SIGKILL)


def _wait(pid: int) -> None:
    with suppress(OSError):
        os.waitpid(pid, 0)
