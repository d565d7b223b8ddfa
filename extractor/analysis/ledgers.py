"""Get each file's ledger: from the cache, in this process, or from workers."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Generic, NamedTuple

from extractor.analysis.cache import Cache
from extractor.analysis.options import ReadOptions
from extractor.analysis.payloads import ledger_in, read_to_payload, refusal, refusal_in
from extractor.analysis.workers import Failure, Workers
from extractor.languages import LANGUAGES
from extractor.languages.base import LedgerT
from extractor.languages.stack import with_deep_stack
from extractor.model.tree import Gap
from extractor.project.layout import MAX_FILE_BYTES, Workspace

SECONDS_PER_FILE = 120.0
_BYTES_PER_WORKER = 300_000  # With less to parse, starting a process costs more than it saves.
_BYTES_PER_BATCH = 40_000  # A worker would idle between small files.


class Reading(NamedTuple):
    """What one file gave."""

    payload: bytes
    key: str = ""
    """In the cache. It changes with the file."""

    @property
    def ledger_key(self) -> str:
        return "" if refusal_in(self.payload) else self.key


class _Job(NamedTuple):
    place: bytes
    key: str
    language: str
    data: bytes


class Reader:
    """Reads each file once, however many workspaces have it."""

    def __init__(self, cache: Cache, options: ReadOptions) -> None:
        self._cache, self._options = cache, options
        self._by_place: dict[bytes, Reading] = {}

    def read(
        self, workspace: Workspace, workers: Workers, meanwhile: Callable[[], object] | None
    ) -> dict[str, Reading]:
        """By path. `meanwhile` is work to do while a worker parses the few files of an edit."""
        root = os.fsencode(workspace.root) + b"/"
        places = {file.path: root + file.path.encode() for file in workspace.files}
        places |= {path: os.fsencode(place) for path, place in workspace.stand_ins.items()}
        unavailable = {n: LANGUAGES[n].unavailable() for n in {f.language for f in workspace.files}}
        jobs = []
        for file in workspace.files:
            if (place := places[file.path]) not in self._by_place:
                why = unavailable[file.language]
                found = (
                    Reading(refusal(why)) if why else _look_up(self._cache, file.language, place)
                )
                if isinstance(found, _Job):
                    jobs.append(found)
                else:
                    self._by_place[place] = found
        for job, payload in self._parsed(jobs, workers, meanwhile):
            if isinstance(payload, Failure):  # It may not happen again, so it is not cached.
                payload = refusal(f"the parser {payload.value} on it; split or exclude it")
            else:
                self._cache.put(job.key, payload)
            self._by_place[job.place] = Reading(payload, job.key)
        return {file.path: self._by_place[places[file.path]] for file in workspace.files}

    def _parsed(
        self, jobs: list[_Job], workers: Workers, meanwhile: Callable[[], object] | None
    ) -> Iterator[tuple[_Job, bytes | Failure]]:
        count = min(self._options.processes, sum(len(j.data) for j in jobs) // _BYTES_PER_WORKER)
        if not count:
            if jobs and meanwhile and self._options.processes > 1:
                yield from _in_workers([jobs], workers, 1, meanwhile)
            else:
                yield from zip(jobs, with_deep_stack(_parse, jobs), strict=True)
            return
        for done, result in enumerate(_in_workers(_batches(jobs), workers, count), start=1):
            yield result
            if self._options.progress:
                self._options.progress(done, len(jobs))


class Searcher(Generic[LedgerT]):
    """Gives the ledger of a path below some folders, if there is one. It needs a deep stack."""

    def __init__(
        self,
        language: str,
        folders: Sequence[Path],
        cache: Cache,
        listed: Mapping[str, Path] | None = None,
    ) -> None:
        """`listed` has further files, by their paths."""
        self._language, self._folders, self._cache = language, folders, cache
        self._listed = {path: os.fsencode(place) for path, place in (listed or {}).items()}
        self.asked: dict[str, str] = {}
        """The key of each path so far."""

    def __call__(self, path: str) -> LedgerT | None:
        found = self._find(path)
        self.asked[path] = found.key
        if isinstance(found, _Job):
            found = Reading(_parse([found])[0], found.key)
            self._cache.put(found.key, found.payload)
        return ledger_in(found.payload, LANGUAGES[self._language])

    def finds(self, path: str) -> bool:
        found = self._find(path)
        self.asked[path] = found.key
        return isinstance(found, _Job) or bool(found.key)

    def key(self, path: str) -> str:
        """It changes with the file, and is empty if there is none to read."""
        return self._find(path).key

    def _find(self, path: str) -> Reading | _Job:
        if path in self._listed:
            return _look_up(self._cache, self._language, self._listed[path])
        for folder in self._folders:
            if os.path.isfile(place := os.fsencode(folder / path)):
                return _look_up(self._cache, self._language, place)
        return Reading(refusal("there is no such file"))


def load_parser(workers: Workers, language: str, options: ReadOptions) -> None:
    """Let a worker load it on a spare core. That takes longer than parsing an edit."""
    if options.processes > 1:
        workers.start(_parse, [_Job(b"", "", language, b"")], count=1)


def unreadable_gaps(readings: dict[str, Reading]) -> list[Gap]:
    refusals = {path: refusal_in(each.payload) for path, each in readings.items()}
    return [Gap(path, why.line, why.reason, "unreadable") for path, why in refusals.items() if why]


def _look_up(cache: Cache, language: str, place: bytes) -> Reading | _Job:
    """A job, if the file has to be parsed."""
    try:
        with open(place, "rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                limit = f"the limit of {MAX_FILE_BYTES >> 20} MiB"
                return Reading(refusal(f"larger than {limit}; split or exclude it"))
            data = file.readall()
    except OSError as error:
        return Reading(refusal(f"cannot be opened ({error.strerror}); make it readable"))
    payload = cache.get(key := cache.key(language, data))
    return Reading(payload, key) if payload else _Job(place, key, language, data)


def _parse(jobs: Sequence[_Job]) -> list[bytes]:
    return [read_to_payload(LANGUAGES[job.language], job.data) for job in jobs]


def _batches(jobs: Sequence[_Job]) -> list[list[_Job]]:
    """The largest files and batches first, so that the workers end together."""
    batches: list[list[_Job]] = []
    room, left = 0, sum(len(job.data) for job in jobs)
    for job in sorted(jobs, key=lambda job: -len(job.data)):
        if room <= 0:
            batches.append([])
            room = min(max(left // 16, _BYTES_PER_BATCH), 4 * _BYTES_PER_BATCH)
        batches[-1].append(job)
        room -= len(job.data) + 1000
        left -= len(job.data)
    return batches


def _in_workers(
    batches: list[list[_Job]], workers: Workers, count: int, meanwhile: Callable[[], object] = tuple
) -> Iterator[tuple[_Job, bytes | Failure]]:
    """A batch that fails is done again file by file, which names the culprit."""
    again = []
    results = workers.map(_parse, batches, count, SECONDS_PER_FILE)
    meanwhile()
    for batch, result in zip(batches, results, strict=True):
        if not isinstance(result, Failure):
            yield from zip(batch, result, strict=True)
        elif len(batch) == 1:
            yield batch[0], result
        else:
            again += [[job] for job in batch]
    if again:
        yield from _in_workers(again, workers, count)
