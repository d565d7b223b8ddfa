"""Get each file's ledger: from the cache, in this process, or from workers."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from extractor.analysis.cache import open_cache
from extractor.analysis.options import ReadOptions
from extractor.analysis.payloads import ledger_in, read_to_payload, refusal, refusal_in
from extractor.analysis.workers import Done, Job, available_cpus, in_workers
from extractor.languages import LANGUAGES
from extractor.languages.base import Language, LedgerT, UnreadableError
from extractor.languages.stack import with_deep_stack
from extractor.model.tree import Gap
from extractor.project.layout import MAX_FILE_BYTES, Workspace

_BYTES_PER_WORKER = 300_000  # With less to parse, starting a process costs more than it saves.


class Ledgers:
    """The ledgers of a workspace. Each is decoded when it is first asked for."""

    def __init__(self, workspace: Workspace, options: ReadOptions) -> None:
        self._workspace, self._options, self._cache = workspace, options, open_cache(options)
        self._languages = {file.path: LANGUAGES[file.language] for file in workspace.files}
        self._payloads: dict[str, bytes] = {}
        self._keys: dict[str, str] = {}
        self._decoded: dict[str, Any] = {}

    def read_all(self, meanwhile: Callable[[], object] = tuple) -> list[Gap]:
        """Returns a gap for each file that has no ledger.

        `meanwhile` is work that may be done while waiting for workers.
        """
        root, files = os.fsencode(self._workspace.root), self._workspace.files
        places = {path: os.fsencode(place) for path, place in self._workspace.stand_ins.items()}
        known, jobs = self._look_up(
            [
                (f.path, places.get(f.path) or root + b"/" + f.path.encode(), f.language)
                for f in files
            ]
        )
        is_large = sum(map(len, known.values())) > _BYTES_PER_WORKER
        self._payloads = known
        known |= self._parse(jobs, is_large, meanwhile)
        refusals = {path: refusal_in(payload) for path, payload in self._payloads.items()}
        return sorted(
            Gap(path, why.line, why.reason, "unreadable") for path, why in refusals.items() if why
        )

    def is_at_hand(self, path: str) -> bool:
        """Whether it needed no parsing."""
        return path in self._payloads

    def is_readable(self, path: str) -> bool:
        return refusal_in(self._payloads[path]) is None

    def key(self, path: str) -> str:
        """It changes with the ledger, and is empty if there is none."""
        return self._keys.get(path, "") if self.is_readable(path) else ""

    def get(self, path: str) -> Any:
        """None if the file is unreadable. It needs a deep stack."""
        if path not in self._decoded and self.is_readable(path):
            self._decoded[path] = ledger_in(self._payloads[path], self._languages[path])
        return self._decoded.get(path)

    def forget_decoded(self) -> None:
        self._decoded.clear()

    def cached(self, key: str, language: Language[LedgerT]) -> LedgerT | None:
        """An earlier ledger, if the cache still has it."""
        payload = self._cache.get(key) if self._cache and key else None
        return ledger_in(payload, language) if payload else None

    def searcher(self, language: Language[LedgerT]) -> Callable[[str], LedgerT | None]:
        def search(path: str) -> LedgerT | None:
            for folder in self._workspace.search_paths:
                if os.path.isfile(folder / path):
                    known, jobs = self._look_up([(path, os.fsencode(folder / path), language.name)])
                    with suppress(UnreadableError):
                        return ledger_in((known or self._parse(jobs))[path], language)
            return None

        return search

    def _look_up(
        self, files: Sequence[tuple[str, bytes, str]]
    ) -> tuple[dict[str, bytes], list[Job]]:
        """`files` are (key in the result, place on disk, language)."""
        cache, payloads, jobs = self._cache, {}, []
        unavailable = {name: LANGUAGES[name].unavailable() for name in {f[2] for f in files}}
        for path, place, language in files:
            data = unavailable[language] or _content(place)
            if isinstance(data, str):
                payloads[path] = refusal(data)
                continue
            key = cache.key(LANGUAGES[language], data) if cache else ""
            self._keys.setdefault(path, key)
            if cache and (hit := cache.get(key)):
                payloads[path] = hit
            else:
                jobs.append(Job(path, language, data))
        return payloads, jobs

    def _parse(
        self, jobs: Sequence[Job], is_large: bool = False, meanwhile: Callable[[], object] = tuple
    ) -> dict[str, bytes]:
        """In a large workspace even one file is worth a worker: it loads the parser meanwhile."""
        if not jobs:
            return {}
        cache, progress, payloads = self._cache, self._options.progress, {}
        worth_starting = sum(len(job.data) for job in jobs) // _BYTES_PER_WORKER
        if worth_starting or is_large:
            count = min(self._options.jobs or available_cpus(), max(worth_starting, 1))
            results: Iterable[Done] = in_workers(jobs, count, meanwhile)
        else:
            results = with_deep_stack(_parse_here, jobs)
        for job, payload, repeatable in results:
            payloads[job.path] = payload
            if cache and repeatable:
                cache.put(cache.key(LANGUAGES[job.language], job.data), payload)
            if progress and worth_starting:
                progress(len(payloads), len(jobs))
        if cache:
            cache.prune()
        return payloads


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
