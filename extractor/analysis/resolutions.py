"""Resolve again only what an edit can reach.

The cache keeps each file's records with what was looked up for it. After an edit:

    a body, a comment or a line number    only that file is resolved again
    a declaration                         also each file that read it, directly or through others
    files come or go                      also each file for which an import now means another
"""

import gc
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from msgspec import msgpack

from extractor.analysis.cache import Cache
from extractor.analysis.forks import in_forks
from extractor.analysis.kept import Kept, KeptFiles
from extractor.analysis.ledgers import Ledgers
from extractor.graph.grouping import grouped
from extractor.languages.base import Language, Resolution, SourceFile, Sources
from extractor.languages.resolver import FileResolver, Lookups, Part

_FILES_PER_PROCESS = 60  # With fewer, starting a process costs more than it saves.
FILES_WORTH_FREEING = 2000  # With more, memory matters more than the time that this takes.

_Outcome = tuple[dict[str, Part], dict[str, Lookups]]


class Resolving:
    """The resolution of one language's files. `sources` is called only if there is work to do."""

    def __init__(
        self,
        language: Language[Any],
        files: Iterable[SourceFile],
        ledgers: Ledgers,
        sources: Callable[[], Sources[Any]],
        jobs: int,
        cache: Cache,
        settings: str,
        state: str,
        opened: dict[bytes, Any],
    ) -> None:
        """`settings` is a digest of all that bears on the result, apart from the files.

        `opened` has the parts that this run has decoded, and is added to.
        """
        self._cache, self._settings, self._state, self._opened = cache, settings, state, opened
        self._language, self._ledgers, self._sources, self._jobs = language, ledgers, sources, jobs
        self._files = {file.path: file for file in files}

    def ledger_keys(self) -> set[str]:
        """Those of the files that the last resolution could read."""
        kept = self._kept.by_path.values() if self._language.resolves_by_file else ()
        return {each.ledger_key for each in kept if each.ledger_key}

    def resolution(self) -> Resolution:
        if not any(map(self._ledgers.is_readable, self._files)):
            return Resolution((), (), (), ())
        if not self._language.resolves_by_file:
            return self._as_a_whole()
        now = self._brought_up_to_date()
        if len(now) - len(self._opened) > FILES_WORTH_FREEING:
            # The model can then take the memory of the interpreter, whose values form cycles.
            self._ledgers.forget_decoded()
            gc.collect()
        parts = (now[path].part for path in self._files)
        return self._language.combine([self._open(part) for part in parts if part])

    def _brought_up_to_date(self) -> dict[str, Kept]:
        files, before = self._files, self._kept.by_path
        placed_alike = {path for path, kept in before.items() if files.get(path) == kept.file}
        moved = (before.keys() | files.keys()) - placed_alike
        edited = moved | {p for p in placed_alike if before[p].ledger_key != self._ledgers.key(p)}
        if not edited:
            return before
        updates = self._updates(before, moved, edited)
        now = {path: updates.get(path) or before[path] for path in files}
        self._kept.replace(now)
        return now

    def _open(self, part: Part) -> Any:
        if part.records not in self._opened:
            self._opened[part.records] = self._language.open_part(part)
        return self._opened[part.records]

    @cached_property
    def _kept(self) -> KeptFiles:
        own, plain = (self._cache.key("listing", self._settings, s) for s in (self._state, ""))
        return KeptFiles(self._cache, own, fallback=plain)

    def _as_a_whole(self) -> Resolution:
        def resolve(_: bytes) -> bytes:
            return msgpack.encode(self._language.resolve(self._sources()))

        if not self._cache.is_on:
            return self._language.resolve(self._sources())
        files = [(file, self._ledgers.key(path)) for path, file in self._files.items()]
        inputs = msgpack.encode((self._settings, files))
        return msgpack.decode(self._cache.recall(resolve, inputs), type=Resolution)

    def _updates(
        self, before: dict[str, Kept], moved: set[str], edited: set[str]
    ) -> dict[str, Kept]:
        """`moved` are those of the edited files that came, went or have another name."""
        files, ledgers, edited = self._files, self._ledgers, set(edited)
        sources = self._sources()
        resolver = self._language.resolver(sources)
        changed = {p for p in edited if p in moved or not self._looks_the_same(p, before[p])}
        if moved or any(path.endswith(self._language.package_marks) for path in changed):
            for path in before.keys() - changed:
                asked = before[path].lookups
                if _has_new_answers(resolver, path, asked.by_declarations):
                    changed.add(path)
                elif _has_new_answers(resolver, path, asked.by_bodies):
                    edited.add(path)

        known, needed = _Dependencies(before), set[str]()
        while True:
            affected = known.readers_of(changed)
            stale = (affected | edited | known.holding(affected, edited)) & files.keys()
            loaded = known.read_by(stale | needed) & files.keys()
            parts, lookups = self._resolve(resolver, loaded, stale)
            # What the edit added shows only now: further files to read, or to be changed by it.
            unloaded = {
                p for each in lookups.values() for p in _all_read(each) if p in files
            } - loaded
            influenced = {
                path
                for path, each in lookups.items()
                if path not in affected
                and not each.influenced_by <= before[path].lookups.influenced_by
            }
            if unloaded:  # Read out of turn, a file only seems to be influenced.
                needed |= unloaded
            elif influenced:
                changed |= influenced
            else:
                break
            resolver = self._language.resolver(sources)

        def kept(path: str) -> Kept:
            found = lookups.get(path) or Lookups()
            if path not in affected:
                earlier = before[path].lookups
                if path in stale:
                    earlier.by_bodies = {}
                found = _merged(earlier, found)
            return Kept(
                files[path],
                ledgers.key(path),
                found,
                parts.get(path) if path in stale else before[path].part,
            )

        return {path: kept(path) for path in loaded}

    def _looks_the_same(self, path: str, kept: Kept) -> bool:
        earlier, now = (
            self._ledgers.cached(kept.ledger_key, self._language),
            self._ledgers.get(path),
        )
        return bool(earlier and now and self._language.is_same_to_others(earlier, now))

    def _resolve(
        self, resolver: FileResolver, loaded: Collection[str], stale: Collection[str]
    ) -> _Outcome:
        resolver.load(loaded)

        home, is_small = os.getpid(), len(stale) <= FILES_WORTH_FREEING

        def work(paths: Iterator[str]) -> bytes:
            parts = {}
            for path in paths:
                parts[path], opened = resolver.part(path)
                if is_small and os.getpid() == home:  # Many would add to the peak of memory.
                    self._opened[parts[path].records] = opened
            return msgpack.encode((parts, resolver.lookups() if self._cache.is_on else {}))

        wanted = [path for path in self._files if path in stale and self._ledgers.is_readable(path)]
        parts: dict[str, Part] = {}
        lookups: dict[str, Lookups] = {}
        for result in in_forks(work, wanted, min(self._jobs, len(wanted) // _FILES_PER_PROCESS)):
            some_parts, some_lookups = msgpack.decode(result, type=_Outcome)
            parts |= some_parts
            for path, found in some_lookups.items():
                lookups[path] = _merged(lookups[path], found) if path in lookups else found
        return parts, lookups


class _Dependencies:
    """Who read whom, in the last resolution."""

    def __init__(self, kept: Mapping[str, Kept]) -> None:
        self._kept = kept
        self._reads = {
            path: {*each.lookups.by_declarations.values(), *each.lookups.influenced_by}
            for path, each in kept.items()
        }

    def readers_of(self, paths: set[str]) -> set[str]:
        """The paths, and the files whose declarations depend on them."""
        readers = grouped((read, path) for path, reads in self._reads.items() for read in reads)
        return _closure(paths, readers)

    def holding(self, affected: set[str], edited: set[str]) -> set[str]:
        """Those whose bodies read an affected file, or whose records hold an edited one's lines."""
        return {
            path
            for path, kept in self._kept.items()
            if not affected.isdisjoint(kept.lookups.by_bodies.values())
            or (kept.part and not edited.isdisjoint(kept.part.positions_in))
        }

    def read_by(self, paths: set[str]) -> set[str]:
        """The paths, and all that resolving them will probably read."""
        direct = [_all_read(self._kept[path].lookups) for path in paths if path in self._kept]
        return _closure(paths.union(*direct), self._reads)


def _closure(starts: set[str], following: Mapping[str, Collection[str]]) -> set[str]:
    """networkx would do, but loading it takes longer than the rest of a small update."""
    reached, last = set(starts), starts
    while last := {each for path in last for each in following.get(path, ())} - reached:
        reached |= last
    return reached


def _all_read(lookups: Lookups) -> set[str]:
    return {*lookups.by_declarations.values(), *lookups.by_bodies.values(), *lookups.influenced_by}


def _has_new_answers(resolver: FileResolver, path: str, answers: Mapping[str, str]) -> bool:
    return any(resolver.answer(path, question) != answer for question, answer in answers.items())


def _merged(one: Lookups, other: Lookups) -> Lookups:
    return Lookups(
        one.by_declarations | other.by_declarations,
        one.by_bodies | other.by_bodies,
        one.influenced_by | other.influenced_by,
    )
