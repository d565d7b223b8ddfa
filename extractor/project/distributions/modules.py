"""The modules of a world by name, and what their text tells before any is parsed."""

import operator
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from extractor.graph.grouping import grouped, reachable
from extractor.languages import LANGUAGES
from extractor.languages.base import SourceFile
from extractor.languages.projects import Memo
from extractor.project.distributions.callbacks import signals_sent
from extractor.project.distributions.distribution import LANGUAGE, Distribution, module_name
from extractor.project.layout import MAX_FILE_BYTES, Workspace

_PYTHON = LANGUAGES[LANGUAGE]
_FUNCTION = re.compile(
    rb"\n([ \t]*+)(?:async )?def (?!__getattr__).*+(?>(?:\n(?:\1[ \t)].*+|\r?(?=\n)))*)"
)
_Scan = Callable[[bytes], bytes]


class _Entry(NamedTuple):
    owner: Distribution
    file: SourceFile


def text_of(place: Path) -> bytes:
    """Empty if it cannot be had. Reading it for the model then says why."""
    try:
        with open(place, "rb", buffering=0) as file:
            return file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES))
    except OSError:
        return b""


class Modules:
    """The modules of some distributions. Of two files with one path, the first hides the other."""

    def __init__(self, distributions: Iterable[Distribution], memo: Memo = operator.call) -> None:
        self._memo = memo
        self.distributions = {each.name: each for each in distributions}
        self._by_path: dict[str, _Entry] = {}
        for each in self.distributions.values():
            for file in each.files:
                self._by_path.setdefault(file.path, _Entry(each, file))
        self._by_name = grouped((module_name(e.file), e) for e in self._by_path.values())
        self._names: dict[tuple[str, _Scan], set[str]] = {}
        self.paths_of = cache(self._paths_of)
        self._texts: dict[str, bytes] = {}
        """Those that were scanned. Most of them are read again, and few of the rest."""

    def __contains__(self, name: str) -> bool:
        return name in self._by_name or name in self._compiled

    @cached_property
    def _compiled(self) -> set[str]:
        return {name for each in self.distributions.values() for name in each.compiled}

    def _paths_of(self, name: str) -> list[str]:
        """The files of a distribution, without its tests."""
        paths = [f.path for f in self.distributions[name].files if self._by_path[f.path].file is f]
        return [path for path in paths if not is_test(path)] or paths

    def paths_named(self, names: Iterable[str]) -> set[str]:
        return {each.file.path for name in names for each in self._by_name.get(name, ())}

    def owner(self, path: str) -> str:
        return self._by_path[path].owner.name

    def text(self, path: str) -> bytes:
        if path not in self._by_path:
            return b""
        owner, file = self._by_path[path]
        return self._texts.get(path) or text_of(owner.files[file])

    def _kept_text(self, path: str) -> bytes:
        return self._texts.setdefault(path, self.text(path))

    def named_in(self, path: str) -> set[str]:
        """The dotted names that a file imports or has as strings, and all that they start with."""
        return self._scanned(path, _names)

    def imported_by(self, path: str) -> set[str]:
        """Likewise, without the strings."""
        return self._scanned(path, _imports)

    def _scanned(self, path: str, scan: _Scan) -> set[str]:
        if (path, scan) not in self._names:
            file, text = self._by_path[path].file, self._kept_text(path)
            package = file.import_path.split("/")[:-1]
            names = {".".join(package)}
            for name in self._memo(scan, text).decode().split():
                climb = len(name) - len(name.lstrip("."))
                start = package[: len(package) - climb + 1] if climb else []
                names.add(".".join([*start, name[climb:]]).rstrip("."))
            self._names[path, scan] = {s for name in names for s in starts_of(name)}
        return self._names[path, scan]

    def importers(self, tops: Collection[str], others: Collection[str]) -> dict[str, set[str]]:
        """For each of the other distributions, the files that lead to these top-level names."""
        scanned: list[str] = []
        waiting, words = list(others), set(tops)
        while words:
            is_in = _mention_of(words)
            found = [
                name
                for name in waiting
                # Within a namespace package, a relative import leads to another distribution.
                if words & self.distributions[name].top_names
                or any(is_in(self.text(path)) for path in self.paths_of(name))
            ]
            scanned += (path for name in found for path in self.paths_of(name))
            waiting = [name for name in waiting if name not in found]
            words = {top for name in found for top in self.distributions[name].top_names}
        direct = {path for path in scanned if not self.named_in(path).isdisjoint(tops)}
        backwards = grouped(
            (to, at)
            for at in scanned
            for to in self.paths_named(self.named_in(at))
            # In a large library, imports in functions lead from anywhere to anywhere.
            if self.owner(to) != self.owner(at) or self._loads(at, to)
        )
        by_owner = grouped((self.owner(path), path) for path in reachable(direct, backwards))
        return {name: set(paths) for name, paths in sorted(by_owner.items())}

    def _loads(self, path: str, other: str) -> bool:
        return module_name(self._by_path[other].file) in self._scanned(path, _imports_on_loading)

    def packages_around(self, paths: Iterable[str]) -> set[str]:
        return self.paths_named(self._names_around(paths))

    def _names_around(self, paths: Iterable[str]) -> set[str]:
        """Those of these modules, and of their packages."""
        names = (module_name(self._by_path[path].file) for path in paths)
        return {start for name in names for start in starts_of(name)}

    def loaded_by(self, names: Iterable[str], owners: Collection[str]) -> set[str]:
        """Those modules of the owners that are named, and those that they load."""
        found: set[str] = set()
        pending = set(names)
        while pending := {name for name in pending - found if self.is_of(name, owners)}:
            found |= pending
            paths = self.paths_named(pending)
            pending = {name for path in paths for name in self._scanned(path, _imports_on_loading)}
        return found

    def passing_on(self, names: Iterable[str]) -> Iterator[str]:
        """The modules below which some of these names lie, but which do not define them."""
        for module, _, word in (name.rpartition(".") for name in names if name not in self):
            defines = re.compile(rb"(?m)^(?:def|class) %b\b" % re.escape(word.encode())).search
            if not all(defines(self.text(path)) for path in self.paths_named([module])):
                yield module

    def senders(self, signals: set[bytes], owners: Collection[str]) -> set[str]:
        """The modules of the owners that send one of these, and the packages around them."""
        paths = (p for name in self.distributions.keys() & owners for p in self.paths_of(name))
        return self._names_around(p for p in paths if signals & signals_sent(self._kept_text(p)))

    def new_definers(self, word: str, owners: Iterable[str], before: "Modules") -> list[str]:
        """The modules that have come to define a name at their top level, or to have it."""
        present = (self.distributions[name] for name in owners if name in self.distributions)
        found = self._definers(word, (p for each in present for p in self.paths_of(each.name)))
        modules = {name for each in found for name in (each, each.rpartition(".")[0])}
        return sorted(found - before._definers(word, before.paths_named(modules)))

    def _definers(self, word: str, paths: Iterable[str]) -> set[str]:
        spelled = re.escape(word.encode())
        pattern = re.compile(
            rb"(?m)^(?:(?:async def|def|class) %b\b|%b *[:=])" % (spelled, spelled)
        )
        found = set()
        for path in paths:
            name = module_name(self._by_path[path].file)
            if name.endswith(f".{word}"):
                found.add(name)
            elif word.encode() in (text := self.text(path)) and pattern.search(text):
                found.add(f"{name}.{word}")
        return found

    def is_of(self, name: str, owners: Collection[str]) -> bool:
        return any(each.owner.name in owners for each in self._by_name.get(name, ()))

    def as_workspace(self, paths: Collection[str], like: Workspace) -> Workspace:
        """With these files, and all others to be searched. `like` gives the root and the config."""
        chosen = [self._by_path[path] for path in sorted(paths)]
        others = (entry for path, entry in self._by_path.items() if path not in paths)
        return replace(
            like,
            selection=".",
            units=tuple({owner.name: owner.unit for owner, _ in chosen}.values()),
            files=tuple(file for _, file in chosen),
            stand_ins={file.path: owner.files[file] for owner, file in chosen},
            searched={file.import_path: owner.files[file] for owner, file in others},
            search_paths=(),
            left_out={},
            gaps=(),
        )


def _mention_of(modules: Collection[str]) -> Callable[[bytes], bool]:
    """A test of whether a text may import one of them."""
    words = sorted(each.encode() for each in modules)
    spelled = b"|".join(map(re.escape, words))
    mention = re.compile(rb"""(?:from|import|,|\(["'])[ \t]*(?:%b)\b""" % spelled)
    return lambda text: any(word in text for word in words) and bool(mention.search(text))


def _names(text: bytes, *, strings: bool = True) -> bytes:
    return " ".join(sorted(_PYTHON.imported_names(text, containing="", strings=strings))).encode()


def _imports(text: bytes) -> bytes:
    return _names(text, strings=False)


def _imports_on_loading(text: bytes) -> bytes:
    return _imports(_FUNCTION.sub(b"", b"\n" + text))


def starts_of(name: str) -> Iterator[str]:
    while name:
        yield name
        name = name.rpartition(".")[0]


def is_test(path: str) -> bool:
    *folders, name = path.split("/")
    is_named = any(fnmatchcase(name, pattern) for pattern in _PYTHON.test_files)
    return is_named or not set(_PYTHON.test_folders).isdisjoint(folders)
