"""Resolve again only what an edit can reach.

The cache keeps each file's records with what was looked up for it. After an edit:

    a comment or a line number            only that file is resolved again
    a body                                also each file for which a type was inferred from it
    a declaration                         also each file that read it, directly or through others
    files come or go                      also each file for which an import now means another
    a file below the search paths         all files

Nothing records what a file below the search paths has read, and it may import the workspace. So
where one was found, an edit to a declaration resolves all files too. It does the same where a host
is skimmed, since the classes of all its users decide what is walked.
"""

from collections.abc import Mapping

from msgspec import msgpack
from msgspec.structs import replace

from extractor.analysis.cache import Cache
from extractor.analysis.dependencies import Changes, Dependencies, all_read
from extractor.analysis.kept import Kept, KeptFiles
from extractor.analysis.payloads import ledger_in, refusal_in
from extractor.analysis.rounds import Inputs, merged, run_round
from extractor.analysis.workers import Workers
from extractor.languages import LANGUAGES
from extractor.languages.base import Resolution
from extractor.languages.resolver import Edit, FileResolver, Lookups, Part


def resolved_as_a_whole(inputs: Inputs, cache: Cache) -> Resolution:
    """For a language that cannot resolve one file at a time. It needs a deep stack."""
    files = [(file, inputs.readings[path].ledger_key) for path, file in inputs.files.items()]
    key = cache.key("resolution", inputs.language, ascii(inputs.settings), files)
    if stored := cache.get(key):
        return msgpack.decode(stored, type=Resolution)
    resolution = LANGUAGES[inputs.language].resolve(inputs.sources())
    if cache.is_on and not inputs.searcher.asked:
        cache.put(key, msgpack.encode(resolution))
    return resolution


class Update:
    """From the last resolution of one language's files to that of today."""

    def __init__(self, inputs: Inputs, cache: Cache, kept: KeptFiles) -> None:
        self._inputs, self._cache, self._kept = inputs, cache, kept
        self._language, self._files = LANGUAGES[inputs.language], inputs.files
        self._keys = {path: inputs.readings[path].ledger_key for path in self._files}
        is_as_it_was = all(inputs.searcher.key(path) == key for path, key in kept.searched.items())
        self._before = kept.by_path if is_as_it_was else {}
        self._searched = dict(kept.searched) if is_as_it_was else {}

    def parts(self, workers: Workers, jobs: int) -> list[Part]:
        """Those of all files that can be read. It needs a deep stack."""
        files, now = self._files, self._before
        placed_alike = {path for path, kept in now.items() if files.get(path) == kept.file}
        moved = (now.keys() | files.keys()) - placed_alike
        if edited := moved | {p for p in placed_alike if now[p].ledger_key != self._keys[p]}:
            updates = self._updates(self._changes(moved, edited), workers, jobs)
            now = {path: updates.get(path) or now[path] for path in files}
            self._kept.replace(now, self._searched | self._inputs.searcher.asked)
        return [part for path in files if (part := now[path].part)]

    def _changes(self, moved: set[str], edited: set[str]) -> Changes:
        """`moved` are those of the edited files that came, went or have another name."""
        if not self._before:
            return Changes(set(edited), edited, set(), set())
        edits = {path: self._edit_of(path, is_moved=path in moved) for path in edited}
        changes = Changes(
            {path for path, edit in edits.items() if edit.changes_declarations},
            edited,
            set(),
            {topic for edit in edits.values() for topic in edit.topics},
        )
        changed, others = changes.declared, self._before.keys() - changes.declared
        is_lost = any(
            p in self._before and not self._cache.get(self._before[p].ledger_key) for p in edited
        )
        if is_lost or (changed and self._reads_all_declarations()):
            changed.update(self._files)
        elif others and (moved or any(p.endswith(self._language.package_marks) for p in changed)):
            resolver = self._language.resolver(self._inputs.sources())
            for path in others:
                asked = self._before[path].lookups
                if _has_new_answers(resolver, path, asked.by_declarations):
                    changed.add(path)
                elif _has_new_answers(resolver, path, asked.by_bodies):
                    changes.answered_anew.add(path)
        return changes

    def _reads_all_declarations(self) -> bool:
        """Any file may change a class that was searched for, or override a skimmed method."""
        return any(self._searched.values()) or bool(self._inputs.settings.skimming.units)

    def _edit_of(self, path: str, *, is_moved: bool) -> Edit:
        stored = self._cache.get(self._before[path].ledger_key) if path in self._before else None
        payload = self._inputs.readings[path].payload if path in self._files else None
        before, now = (
            ledger_in(each, self._language) if each else None for each in (stored, payload)
        )
        if is_moved and before and now:  # It has left one unit, and come to another.
            edits = [
                self._language.edit_between(path, *each) for each in ((before, None), (None, now))
            ]
            return Edit(True, edits[0].topics | edits[1].topics)
        return self._language.edit_between(path, before, now)

    def _updates(self, changes: Changes, workers: Workers, jobs: int) -> dict[str, Kept]:
        """What an edit adds shows only as it is resolved, so this may take several rounds."""
        files, before, readings = self._files, self._before, self._inputs.readings
        known, needed, changed = Dependencies(before), set[str](), changes.declared
        while True:
            if is_all_needed := self._reads_all_declarations():
                needed |= files.keys()
            affected = known.readers_of(changed)
            stale = known.stale(affected, changes) & files.keys()
            loaded = known.read_by(stale | needed) & files.keys()
            wanted = [p for p in files if p in stale and not refusal_in(readings[p].payload)]
            outcome = run_round(self._inputs, loaded, wanted, workers, jobs)
            self._searched |= outcome.searched
            read = {path for each in outcome.lookups.values() for path in all_read(each)}
            influenced = {
                path
                for path, each in outcome.lookups.items()
                if path not in affected
                and not each.influenced_by <= before[path].lookups.influenced_by
            }
            if not is_all_needed and self._reads_all_declarations() and files.keys() - affected:
                changed |= files.keys()
            elif unloaded := (read & files.keys()) - loaded:
                needed |= unloaded  # Read out of turn, a file only seems to be influenced.
            elif influenced:
                changed |= influenced
            else:
                break

        def kept(path: str) -> Kept:
            found = outcome.lookups.get(path) or Lookups()
            if path not in affected:
                earlier = before[path].lookups
                # Its other lookups may have been made for a file that stays as it is.
                own = replace(earlier, inferred_from=set(), topics=set())
                found = merged(own if path in stale else earlier, found)
            part = outcome.parts.get(path) if path in stale else before[path].part
            return Kept(files[path], self._keys[path], found, part)

        return {path: kept(path) for path in loaded}


def _has_new_answers(resolver: FileResolver, path: str, answers: Mapping[str, str]) -> bool:
    return any(resolver.answer(path, question) != answer for question, answer in answers.items())
