"""The one way to share work: new Python processes, which are spoken to through pipes.

    with Workers() as workers:
        lengths = list(workers.map(len, ["a", "bc"], count=2))

Nothing is forked, so it is the same on every system, and safe beside threads. A worker knows only
what it is sent: the task and its items must be picklable. A task that is an object lives on from
one item to the next, and so can keep what it has worked out.

`multiprocessing` would run the caller's main module again, and its pools can neither tell which
item killed a worker nor end one that hangs.
"""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, suppress
from enum import Enum
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_SERVE = (
    "import sys; sys.path[:] = sys.argv[1:]; import extractor.analysis.serving as s;"
    " s.serve(sys.stdin.buffer, open(1, 'wb')); import os; os._exit(0)"
)


class Failure(Enum):
    """Why a worker gave no answer. Another takes its place."""

    CRASH = "crashed"
    TIME_OUT = "ran out of time"


class Workers(AbstractContextManager["Workers"]):
    """They start when they are first needed. None outlives the `with`, however that ends."""

    def __init__(self) -> None:
        self._started: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._pools: list[ThreadPoolExecutor] = []
        self._lock, self._has_ended = threading.Lock(), False

    def map(
        self,
        task: Callable[[Item], Result],
        items: Iterable[Item],
        count: int,
        seconds: float = threading.TIMEOUT_MAX,
    ) -> Iterator[Result | Failure]:
        """The results in order. The work begins at once, and `seconds` limits each item."""

        def ask(item: Item) -> Result | Failure:
            worker = self._take()
            result: Result | Failure = worker.ask(task, item, seconds)
            if not isinstance(result, Failure):
                self._idle.append(worker)
            return result

        self._pools.append(pool := ThreadPoolExecutor(count))
        return map(_awaited, [pool.submit(ask, item) for item in items])

    def start(self, task: Callable[[Item], object], item: Item, count: int) -> None:
        """Start the first workers ahead of their work, on a task whose result nobody waits for."""
        for worker in [self._take() for _ in range(0 if self._started else count)]:
            self._idle.append(worker)
            with suppress(OSError):  # If it has crashed, its next item shows that.
                worker.tell(task, item)

    def end_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().process.kill()

    def _take(self) -> "_Worker":
        with self._lock:
            if self._has_ended:
                raise CancelledError
            if self._idle:
                return self._idle.pop()
            self._started.append(_Worker())
            return self._started[-1]

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._has_ended = True
        for worker in self._started:
            worker.process.kill()
        for pool in self._pools:
            pool.shutdown(wait=False, cancel_futures=True)  # A signal may have cut a start short.
        for worker in self._started:
            with suppress(OSError), worker.process:  # This closes its pipes, and waits for it.
                pass
            worker.process.wait()


def _awaited(future: Future[Result]) -> Result:
    while not future.done():
        wait([future], 0.1)  # A signal may not interrupt a wait, and on Windows never does.
    return future.result()


class _Worker:
    def __init__(self) -> None:
        # -P keeps the working folder, which may be the analysed tree, off the worker's import path.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, *filter(None, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._task: object = None
        self._answers_due = 0

    def tell(self, task: object, item: object) -> None:
        assert self.process.stdin
        pickle.dump((None if task is self._task else task, item), self.process.stdin)
        self.process.stdin.flush()
        self._task, self._answers_due = task, self._answers_due + 1

    def ask(self, task: object, item: object, seconds: float) -> Any:
        assert self.process.stdout
        failure = Failure.CRASH

        def give_up() -> None:
            nonlocal failure
            failure = Failure.TIME_OUT
            self.process.kill()

        (timer := threading.Timer(seconds, give_up)).start()
        try:
            self.tell(task, item)
            count, self._answers_due = self._answers_due, 0
            return [pickle.load(self.process.stdout) for _ in range(count)][-1]
        except (OSError, EOFError, pickle.UnpicklingError):
            return failure
        finally:
            timer.cancel()
