"""Which file read which, as the last resolution recorded it."""

from collections.abc import Mapping
from typing import NamedTuple

from extractor.analysis.kept import Kept
from extractor.graph.grouping import grouped, reachable
from extractor.languages.resolver import Lookups


class Changes(NamedTuple):
    declared: set[str]
    """The files that look different to all that read them."""
    edited: set[str]
    answered_anew: set[str]
    """Those for whose bodies an import now means another file."""
    topics: set[int]


class Dependencies:
    def __init__(self, kept: Mapping[str, Kept]) -> None:
        self._kept = kept
        self._reads = {
            path: {*each.lookups.by_declarations.values(), *each.lookups.influenced_by}
            for path, each in kept.items()
        }

    def readers_of(self, paths: set[str]) -> set[str]:
        """The paths, and the files whose declarations depend on them."""
        readers = grouped((read, path) for path, reads in self._reads.items() for read in reads)
        return reachable(paths, readers)

    def stale(self, affected: set[str], changes: Changes) -> set[str]:
        """The files whose records may differ, if the declarations of the affected ones do."""
        kept = self._kept.items()
        read_anew = affected | changes.answered_anew
        read_anew |= {
            p for p, each in kept if not affected.isdisjoint(each.lookups.by_bodies.values())
        }
        return read_anew.union(changes.edited) | {
            path
            for path, each in kept
            if not read_anew.isdisjoint(each.lookups.inferred_from)
            or not changes.topics.isdisjoint(each.lookups.topics)
            or (each.part and not changes.edited.isdisjoint(each.part.positions_in))
        }

    def read_by(self, paths: set[str]) -> set[str]:
        """The paths, and all that resolving them will probably read."""
        kept = self._kept
        walked = paths.union(*[kept[path].lookups.inferred_from for path in paths if path in kept])
        direct = [kept[path].lookups.by_bodies.values() for path in walked if path in kept]
        return reachable(walked.union(*direct), self._reads)


def all_read(lookups: Lookups) -> set[str]:
    answers = {*lookups.by_declarations.values(), *lookups.by_bodies.values()}
    return answers | lookups.influenced_by | lookups.inferred_from
