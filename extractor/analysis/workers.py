"""Parse files in worker processes. Each answers file by file, so a crash names its culprit."""

import gc
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from queue import Empty, SimpleQueue
from typing import IO, Any, NamedTuple

from msgspec import msgpack

from extractor.analysis.payloads import read_to_payload, refusal
from extractor.analysis.processes import end_worker, start_worker
from extractor.languages import LANGUAGES
from extractor.languages.base import Language
from extractor.languages.stack import with_deep_stack

SECONDS_PER_FILE = 120.0
_BYTES_PER_BATCH = 50_000  # A worker would idle between small files.


class Job(NamedTuple):
    place: bytes
    key: str
    language: str
    data: bytes


class Done(NamedTuple):
    job: Job
    payload: bytes
    repeatable: bool
    """False for a crash or a time-out, which must not be cached."""


def in_workers(
    jobs: Sequence[Job],
    count: int,
    meanwhile: Callable[[], object] = tuple,
    seconds: float = SECONDS_PER_FILE,
    early: subprocess.Popen[bytes] | None = None,
) -> Iterator[Done]:
    """Yield each job's result, in no fixed order. `meanwhile` runs while the workers start.

    `early` is a process that has started already.
    """
    pending = deque(sorted(jobs, key=lambda job: -len(job.data)))
    results: SimpleQueue[Done] = SimpleQueue()
    batch = min(_BYTES_PER_BATCH, sum(len(job.data) for job in jobs) // (8 * count) + 1)
    processes = [early, *[None] * (min(count, len(jobs)) - 1)]
    workers = [_Worker(process, pending, results, batch) for process in processes]
    try:
        meanwhile()
        remaining = len(jobs)
        while remaining:
            with suppress(Empty):
                yield results.get(timeout=0.2)
                remaining -= 1
            for worker in workers:
                worker.stop_if_busy_for(seconds)
    finally:
        for worker in workers:
            while worker.is_alive():  # It may be about to take a batch, or to put one back.
                pending.clear()
                worker.stop_if_busy_for(0)
                worker.join(timeout=0.05)


class _Worker(threading.Thread):
    """Feeds one process, and starts another when it dies."""

    def __init__(
        self,
        process: subprocess.Popen[bytes] | None,
        pending: deque[Job],
        results: SimpleQueue[Done],
        batch_bytes: int,
    ) -> None:
        super().__init__(daemon=True)
        self._process, self._pending, self._results = process, pending, results
        self._batch_bytes = batch_bytes
        self._busy_since: float | None = None
        self._timed_out = False
        self.start()

    def run(self) -> None:
        while batch := self._next_batch():
            self._do(batch)
        self._end_process()

    def _next_batch(self) -> list[Job]:
        batch: list[Job] = []
        room = self._batch_bytes
        with suppress(IndexError):
            while room > 0:
                batch.append(self._pending.popleft())
                room -= len(batch[-1].data) + 1000
        return batch

    def stop_if_busy_for(self, seconds: float) -> None:
        since, process = self._busy_since, self._process
        if process and since is not None and time.monotonic() - since >= seconds:
            self._timed_out = True
            process.kill()

    def _do(self, batch: list[Job]) -> None:
        done = 0
        try:
            self._process = self._process or start_worker()
            assert self._process.stdin and self._process.stdout
            self._busy_since, self._timed_out = time.monotonic(), False
            _send(self._process.stdin, msgpack.encode([(job.language, job.data) for job in batch]))
            for job in batch:
                self._results.put(Done(job, _receive(self._process.stdout), repeatable=True))
                self._busy_since, done = time.monotonic(), done + 1
        except (OSError, EOFError):
            self._end_process()
            what = "ran out of time" if self._timed_out else "crashed"
            reason = refusal(f"the parser {what} on it; split or exclude it")
            self._results.put(Done(batch[done], reason, repeatable=False))
            self._pending.extendleft(batch[done + 1 :])
        finally:
            self._busy_since = None

    def _end_process(self) -> None:
        if process := self._process:
            self._process = None
            end_worker(process)


def serve(is_early: bool = False) -> None:
    """The life of a worker process. It ends when its input does."""

    def answer(requests: IO[bytes]) -> None:
        while True:
            for name, data in msgpack.decode(_receive(requests)):
                _send(sys.stdout.buffer, read_to_payload(_ready_to_read(name), data))

    gc.set_threshold(1_000_000)  # Reading leaves next to no cycles.
    for name, language in LANGUAGES.items() if is_early else ():
        if language.has_slow_reader:
            _ready_to_read(name)
    with suppress(EOFError):
        with_deep_stack(answer, sys.stdin.buffer)


@cache
def _ready_to_read(name: str) -> Language[Any]:
    LANGUAGES[name].load_reader()
    return LANGUAGES[name]


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(4) + message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    header = pipe.read(4)
    message = pipe.read(size := int.from_bytes(header))
    if len(header) < 4 or len(message) < size:
        raise EOFError
    return message
