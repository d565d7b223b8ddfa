"""Which file read which, as the last resolution recorded it."""

from collections.abc import Collection, Mapping

from extractor.analysis.kept import Kept
from extractor.graph.grouping import grouped
from extractor.languages.resolver import Lookups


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
        direct = [all_read(self._kept[path].lookups) for path in paths if path in self._kept]
        return _closure(paths.union(*direct), self._reads)


def all_read(lookups: Lookups) -> set[str]:
    return {*lookups.by_declarations.values(), *lookups.by_bodies.values(), *lookups.influenced_by}


def _closure(starts: set[str], following: Mapping[str, Collection[str]]) -> set[str]:
    """networkx would do, but loading it takes longer than the rest of a small update."""
    reached, last = set(starts), starts
    while last := {each for path in last for each in following.get(path, ())} - reached:
        reached |= last
    return reached
