"""Get each file's ledger: from the cache, in this process, or from workers."""

import os
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct

from extractor.analysis.cache import open_cache
from extractor.analysis.options import ReadOptions
from extractor.analysis.payloads import ledger_in, read_to_payload, refusal, refusal_in
from extractor.analysis.workers import Done, Job, in_workers
from extractor.languages import LANGUAGES
from extractor.languages.base import Language, LedgerT, UnreadableError
from extractor.languages.stack import with_deep_stack
from extractor.model.errors import SystemModelError
from extractor.model.tree import Gap
from extractor.project.layout import MAX_FILE_BYTES, Workspace

_BYTES_PER_WORKER = 300_000  # With less to parse, starting a process costs more than it saves.


class Reading(Struct, gc=False):
    """What one file gave, and its key in the cache."""

    payload: bytes
    key: str = ""
    put_off: Job | None = None
    """Set, in place of the payload, for a file that is known to be readable."""


class Ledgers:
    """The ledgers of a workspace. Each is decoded when it is first asked for."""

    def __init__(
        self, workspace: Workspace, options: ReadOptions, known: dict[bytes, Reading] | None = None
    ) -> None:
        """`known` has the files that this run has read, by their place on disk. It is added to."""
        self._workspace, self._options, self._cache = workspace, options, open_cache(options)
        self._known = {} if known is None else known
        self._languages = {file.path: LANGUAGES[file.language] for file in workspace.files}
        root = os.fsencode(workspace.root) + b"/"
        self._places = {path: root + path.encode() for path in self._languages}
        self._places |= {path: os.fsencode(place) for path, place in workspace.stand_ins.items()}
        self._decoded: dict[str, Any] = {}

    def read_all(self, readable: Container[str] = ()) -> list[Gap]:
        """Returns a gap for each file that has no ledger.

        `readable` has the keys of earlier ledgers, which are fetched only if they are needed.
        """
        places = {self._places[path]: language for path, language in self._languages.items()}
        self._parse(self._look_up(places, readable))
        refusals = {path: refusal_in(self._payload(path)) for path in self._languages}
        return sorted(
            Gap(path, why.line, why.reason, "unreadable") for path, why in refusals.items() if why
        )

    def is_readable(self, path: str) -> bool:
        return refusal_in(self._payload(path)) is None

    def key(self, path: str) -> str:
        """It changes with the ledger, and is empty if there is none."""
        return self._known[self._places[path]].key if self.is_readable(path) else ""

    def get(self, path: str) -> Any:
        """None if the file is unreadable. It needs a deep stack."""
        if path not in self._decoded and self.is_readable(path):
            self._fetch(self._known[self._places[path]].put_off)
            self._decoded[path] = ledger_in(self._payload(path), self._languages[path])
        return self._decoded.get(path)

    def forget_decoded(self) -> None:
        self._decoded.clear()

    def cached(self, key: str, language: Language[LedgerT]) -> LedgerT | None:
        """An earlier ledger, if the cache still has it."""
        payload = self._cache.get(key)
        return ledger_in(payload, language) if payload else None

    def searcher(self, language: Language[LedgerT]) -> Callable[[str], LedgerT | None]:
        def search(path: str) -> LedgerT | None:
            for folder in self._workspace.search_paths:
                if os.path.isfile(place := os.fsencode(folder / path)):
                    self._parse(self._look_up({place: language}))
                    self._fetch(self._known[place].put_off)
                    with suppress(UnreadableError):
                        return ledger_in(self._known[place].payload, language)
            return None

        return search

    def _payload(self, path: str) -> bytes:
        return self._known[self._places[path]].payload

    def _look_up(
        self, places: Mapping[bytes, Language[Any]], readable: Container[str] = ()
    ) -> list[Job]:
        """Returns a job for each file that the cache lacks."""
        jobs = []
        unavailable = {language: language.unavailable() for language in {*places.values()}}
        for place, language in places.items():
            if place in self._known:
                continue
            data = unavailable[language] or _content(place)
            if isinstance(data, str):
                self._known[place] = Reading(refusal(data))
                continue
            job = Job(place, self._cache.key(language.name, data), language.name, data)
            if job.key in readable:
                self._known[place] = Reading(b"", job.key, put_off=job)
            elif not self._from_cache(job):
                jobs.append(job)
        return jobs

    def _from_cache(self, job: Job) -> bool:
        if payload := self._cache.get(job.key):
            self._known[job.place] = Reading(payload, job.key)
        return bool(payload)

    def _fetch(self, job: Job | None) -> None:
        """If the cache has lost one, it may have lost many, and those are best parsed together."""
        if job and not self._from_cache(job):
            others = [each.put_off for each in self._known.values() if each.put_off]
            self._parse(lost := [each for each in others if not self._from_cache(each)])
            for each in lost:  # It is too late for a gap: the file has counted as readable.
                if refusal_in(self._known[each.place].payload):
                    raise SystemModelError(
                        f"{os.fsdecode(each.place)}: the parser crashed or ran out of time on it,"
                        " though it was read before. Run the command again."
                    )

    def _parse(self, jobs: Sequence[Job]) -> None:
        options = self._options
        worth_starting = sum(len(job.data) for job in jobs) // _BYTES_PER_WORKER
        if worth_starting:
            results: Iterable[Done] = in_workers(jobs, min(options.processes, worth_starting))
        else:
            results = with_deep_stack(_parse_here, jobs) if jobs else ()
        for number, (job, payload, repeatable) in enumerate(results, start=1):
            self._known[job.place] = Reading(payload, job.key)
            if repeatable:
                self._cache.put(job.key, payload)
            if options.progress and worth_starting:
                options.progress(number, len(jobs))


def _parse_here(jobs: Sequence[Job]) -> list[Done]:
    return [Done(job, read_to_payload(LANGUAGES[job.language], job.data), True) for job in jobs]


def _content(place: bytes) -> bytes | str:
    """The file's bytes, or why they cannot be had."""
    try:
        with open(place, "rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                return f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB; split or exclude it"
            return file.readall()
    except OSError as error:
        return f"cannot be opened ({error.strerror}); make it readable"
