"""The files as one program: what each `require` loads, and the order in which sites run."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import merge

from extractor.languages.base import SourceFile
from extractor.languages.ruby.ledger import Ledger, Require, Site
from extractor.languages.ruby.matchers import MATCHERS


@dataclass(eq=False)
class File:
    source: SourceFile
    ledger: Ledger
    requires: list[tuple[Require, str | None]] = field(default_factory=list)
    """Each with the path of the file that it loads, if the workspace has it."""

    @cached_property
    def places(self) -> list["Place"]:
        places: list[Place] = []
        for site in self.ledger.sites:
            places.append(Place(self, site, places[site.parent] if places else None))
        return places


class Place:
    """A site in its file."""

    __slots__ = ("depth", "file", "order", "parent", "path", "scope", "site", "unit")

    def __init__(self, file: File, site: Site, parent: "Place | None") -> None:
        self.file, self.site, self.parent = file, site, parent
        self.path, self.unit = file.source.path, file.source.unit
        self.order = 0
        is_scope = site.form in MATCHERS and MATCHERS[site.form].keyword is not None
        # The innermost class or module statement around its body. A block is no scope.
        self.scope: Place | None = self if is_scope else self.outer_scope
        outer = self.outer_scope
        self.depth: int = (outer.depth if outer else 0) + (site.name or "").count("::") + 1

    @property
    def outer_scope(self) -> "Place | None":
        return self.parent.scope if self.parent else None


class Program:
    def __init__(self, sources: Sequence[tuple[SourceFile, Ledger | None]]) -> None:
        self.files = {source.path: File(source, ledger) for source, ledger in sources if ledger}
        self.paths = [source.path for source, _ in sources]
        self._unit_of = {source.path: source.unit for source, _ in sources}
        self._by_feature: dict[str, list[str]] = defaultdict(list)
        self._by_unit: dict[str, list[File]] = defaultdict(list)
        self._reach: dict[str, tuple[set[str], set[str], set[str]]] = {}
        self._gems: dict[str, set[str]] = {}
        for source, _ in sources:
            self._by_feature[source.import_path].append(source.path)
        for file in self.files.values():
            self._by_unit[file.source.unit].append(file)
            file.requires = [(r, self._target(r, file.source)) for r in file.ledger.requires]
        self.places = list(self._in_load_order())
        for order, place in enumerate(self.places):
            place.order = order

    def _target(self, require: Require, source: SourceFile) -> str | None:
        name = f"{require.feature.removesuffix('.rb')}.rb"
        if require.relative:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(source.path), name))
            return path if path in self._unit_of else None
        paths = self._by_feature.get(name, [])
        choices = [path for path in paths if self._unit_of[path] == source.unit] or paths
        return choices[0] if len(choices) == 1 else None

    def _in_load_order(self) -> Iterator[Place]:
        """A file runs where it is first required. Entry files, the shallowest, start."""
        started: set[str] = set()
        entries = sorted(self.files.values(), key=lambda file: file.source.import_path.count("/"))
        running: list[Iterator[Place | str]] = [(file.source.path for file in entries)]
        while running:
            event = next(running[-1], None)
            if event is None:
                running.pop()
            elif isinstance(event, Place):
                yield event
            elif event in self.files and event not in started:
                started.add(event)
                running.append(_events(self.files[event]))

    def loads_file(self, unit: str, path: str) -> bool:
        return path in self._reached(unit)[0]

    def loads_unit(self, unit: str, other: str) -> bool:
        return other in self._reached(unit)[1]

    def loads_library(self, unit: str, feature: str) -> bool:
        return feature in self._reached(unit)[2]

    def loads_gem(self, unit: str, constant: str) -> bool:
        """Whether the unit requires an outside library that is named like a top-level constant."""
        if unit not in self._gems:
            self._gems[unit] = {plain(each.partition("/")[0]) for each in self._reached(unit)[2]}
        return plain(constant) in self._gems[unit]

    def has_feature(self, constant: str) -> bool:
        """Whether some file is named like a top-level constant, as `lib/shop.rb` is."""
        return plain(constant) in self._top_files

    @cached_property
    def _top_files(self) -> set[str]:
        """Also those of Rails, such as `app/models/shop.rb`."""
        paths = (re.sub(r"^app/[^/]+/(concerns/)?", "", path) for path in self._by_feature)
        return {plain(path) for path in paths if "/" not in path}

    def _reached(self, unit: str) -> tuple[set[str], set[str], set[str]]:
        """The files, units and outside features that a unit may load, however indirectly."""
        if unit not in self._reach:
            pending = list(self._by_unit[unit])
            paths, features = {file.source.path for file in pending}, set()
            while pending:
                for require, path in pending.pop().requires:
                    # In the folder `rubygems` by itself, `rubygems/command` is no outside library.
                    inner = f"{require.feature.partition('/')[2]}.rb"
                    if path is None and not require.relative and inner not in self._by_feature:
                        features.add(require.feature)
                    elif path in self.files and path not in paths:
                        paths.add(path)
                        pending.append(self.files[path])
            self._reach[unit] = paths, {self._unit_of[path] for path in paths}, features
        return self._reach[unit]


def plain(name: str) -> str:
    """What a path and the constant that it is named for have in common."""
    return re.sub(r"\.rb$|[\W_]", "", name).lower()


def camel_case(word: str) -> str:
    return "".join(part[:1].upper() + part[1:] for part in re.split(r"[_\-. ]", word))


def _events(file: File) -> Iterator[Place | str]:
    sites = ((place.site.position, place) for place in file.places)
    loads = ((r.position, path) for r, path in file.requires if path and not r.lazy)
    events: Iterator[tuple[int, Place | str]] = merge(sites, loads, key=lambda event: event[0])
    return (event for _, event in events)
