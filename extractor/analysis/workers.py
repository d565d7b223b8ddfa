"""Parse files in worker processes. Each answers file by file, so a crash names its culprit."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import NamedTuple, TypeAlias

from msgspec import msgpack

from extractor.analysis.payloads import refusal
from extractor.analysis.processes import WorkerProcess, start_worker
from extractor.analysis.serving import receive, send

SECONDS_PER_FILE = 120.0
_BYTES_PER_BATCH = 50_000  # A worker would idle between small files.

Chores: TypeAlias = Sequence[Callable[[], object]]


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
    meanwhile: Chores = (),
    seconds: float = SECONDS_PER_FILE,
    early: Sequence[WorkerProcess] = (),
) -> Iterator[Done]:
    """Yield each job's result, in no fixed order. `early` are processes that have started already.

    The chores of `meanwhile` are done in turn, for as long as results are outstanding.
    """
    pending = deque(sorted(jobs, key=lambda job: -len(job.data)))
    results: SimpleQueue[Done] = SimpleQueue()
    batch = min(_BYTES_PER_BATCH, sum(len(job.data) for job in jobs) // (8 * count) + 1)
    processes = [*early, *[None] * (min(count, len(jobs)) - len(early))]
    workers = [_Worker(process, pending, results, batch) for process in processes]
    try:
        for chore in meanwhile:
            if results.qsize() < len(jobs):
                chore()
        remaining = len(jobs)
        while remaining:
            with suppress(Empty):
                yield results.get(timeout=0.2)
                remaining -= 1
            for worker in workers:
                worker.stop_if_busy_for(seconds)
    finally:
        # One may be about to take a batch or to put one back, or be waiting for another.
        while alive := [worker for worker in workers if worker.is_alive()]:
            pending.clear()
            for worker in alive:
                worker.stop_if_busy_for(0)
            alive[0].join(timeout=0.05)


class _Worker(threading.Thread):
    """Feeds one process, and starts another when it dies."""

    def __init__(
        self,
        process: WorkerProcess | None,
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
            process = self._process = self._process or start_worker()
            self._busy_since, self._timed_out = time.monotonic(), False
            send(process.requests, msgpack.encode([(job.language, job.data) for job in batch]))
            for job in batch:
                self._results.put(Done(job, receive(process.answers), repeatable=True))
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
            process.end()
