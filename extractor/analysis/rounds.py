"""One round of resolution: run the declarations of some files, and describe some of those."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from extractor.analysis.ledgers import Reading, Searcher
from extractor.analysis.payloads import ledger_in, read_to_payload
from extractor.analysis.workers import Failure, Workers
from extractor.languages import LANGUAGES
from extractor.languages.base import Skimming, SourceFile, Sources
from extractor.languages.resolver import FileResolver, Lookups, Part
from extractor.model.config import Config
from extractor.model.hints import Hint
from extractor.model.pins import Pins

_FILES_PER_WORKER = 100  # With fewer, a worker costs more than it saves.
# Each worker runs all the declarations, which takes memory and which no other spares it.
_MOST_WORKERS = 4
_MOST_FILES_IN_MEMORY = 20_000


class Settings(NamedTuple):
    """What bears on a resolution, apart from the files."""

    config: Config
    pins: Pins
    watched_calls: list[str]
    hints: list[Hint]
    skimming: Skimming


class Inputs(Struct, frozen=True):
    """All that the resolution of one language can read, in a form that a worker can be sent."""

    language: str
    files: dict[str, SourceFile]
    readings: dict[str, Reading]
    searcher: Searcher[Any]
    settings: Settings
    backwards: bool = False
    """Whether its last files are described first. The result is the same."""

    def sources(self) -> Sources[Any]:
        """Its ledgers are decoded when they are first asked for, which needs a deep stack."""
        language = LANGUAGES[self.language]
        ledger = cache(lambda path: ledger_in(self.readings[path].payload, language))
        config, pins, watched, hints, skimming = self.settings
        files = [*self.files.values()]
        return Sources(
            files,
            ledger,
            config,
            self.searcher,
            pins,
            frozenset(watched),
            hints,
            skimming,
            self.searcher.finds,
        )


class Outcome(Struct):
    parts: dict[str, Part] = {}
    lookups: dict[str, Lookups] = {}
    searched: dict[str, str] = {}
    """The key of each path that was looked for below the search paths."""


def load_resolver(language: str) -> None:
    """By resolving no file."""
    LANGUAGES[language].resolver(Sources([], lambda _: None, Config(), lambda _: None))


def load_language(language: str) -> None:
    """Its parser and its resolver."""
    read_to_payload(LANGUAGES[language], b"")
    load_resolver(language)


def run_round(
    inputs: Inputs, loaded: Collection[str], paths: Sequence[str], workers: Workers, jobs: int
) -> Outcome:
    """If a worker fails, this process does all the work, and so meets the error."""
    describe = _Describer(inputs, loaded)
    if (worth := len(paths) // _FILES_PER_WORKER) < 2:
        return describe(paths)
    count = min(jobs, worth, _MOST_WORKERS, max(_MOST_FILES_IN_MEMORY // len(loaded), 2))
    whole = Outcome()
    shares = _shares(paths, count) if count > 1 else [paths]
    for outcome in list(workers.map(describe, shares, count)):
        if isinstance(outcome, Failure):
            return describe(paths)
        whole.parts |= outcome.parts
        whole.searched |= outcome.searched
        for path, found in outcome.lookups.items():
            whole.lookups[path] = merged(whole.lookups.get(path) or Lookups(), found)
    return whole


class _Describer:
    """Each process that is given it runs the declarations once."""

    def __init__(self, inputs: Inputs, loaded: Collection[str]) -> None:
        self._inputs, self._loaded = inputs, loaded
        self._reported: dict[str, int] = {}

    @cached_property
    def _resolver(self) -> FileResolver:
        resolver = LANGUAGES[self._inputs.language].resolver(self._inputs.sources())
        resolver.load(self._loaded)
        return resolver

    def __call__(self, paths: Sequence[str]) -> Outcome:
        """Of the lookups, it has those that have grown since the last call."""
        in_order = reversed(paths) if self._inputs.backwards else paths
        parts = {path: self._resolver.part(path) for path in in_order}
        lookups, before = self._resolver.lookups(), self._reported
        self._reported = {path: sum(map(len, astuple(found))) for path, found in lookups.items()}
        grown = {p: found for p, found in lookups.items() if self._reported[p] != before.get(p)}
        return Outcome(parts, grown, self._inputs.searcher.asked)


def _shares(paths: Sequence[str], count: int) -> Iterator[Sequence[str]]:
    """Long runs first, since neighbours need much of the same, which each process works out anew.

    Short ones come last, so that all processes end together.
    """
    start, least = 0, len(paths) // 64 + 1
    while start < len(paths):
        size = max(least, (len(paths) - start) // (2 * count))
        yield paths[start : start + size]
        start += size


def merged(one: Lookups, other: Lookups) -> Lookups:
    return Lookups(*[a | b for a, b in zip(astuple(one), astuple(other), strict=True)])
