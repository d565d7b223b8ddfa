"""What the imports in a tree say about the tree itself: its import roots, and what is no test."""

import os
import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate, takewhile
from pathlib import Path
from typing import Any

from extractor.languages import LANGUAGES
from extractor.languages.base import Language, SourceFile
from extractor.languages.projects import Root
from extractor.project.layout import MAX_FILE_BYTES, below, folders_above, is_within, joined
from extractor.project.projects import has_package_mark

LOOSE_FOLDERS = frozenset(
    word + plural
    for word in ("bench", "benchmark", "demo", "doc", "example", "sample", "script", "tutorial")
    for plural in ("", "s")
) | {"bin", "ci", "tools"}


def imports_of(
    root: Path, path: str, language: str, *, containing: str = "", strings: bool = False
) -> set[str]:
    try:
        with open(f"{root}/{path}", "rb") as file:
            data = file.read() if os.fstat(file.fileno()).st_size <= MAX_FILE_BYTES else b""
    except OSError:  # It will be a gap.
        return set()
    return LANGUAGES[language].imported_names(data, containing=containing, strings=strings)


class ImportRoots:
    """The folder from which Python imports each file that no project file speaks of.

        services/billing/shop/cart.py      from shop.base import Base       services/billing
        apps/blog/views.py                 from apps.blog import forms      .

    The imports decide. Where none does, a package is imported by its own name, and no name leads
    through `src/`, or through a folder such as `billing-app`.
    """

    def __init__(self, root: Path, base: str, languages: Mapping[str, str], *, guess: bool) -> None:
        """`languages` is by path below `base`. Without `guess`, only imports move a root."""
        self._base, self._guess = base, guess
        self._packages = {
            posixpath.dirname(path) or "."
            for path in languages
            if has_package_mark([posixpath.basename(path)])
        }
        self._modules = {posixpath.splitext(path)[0] for path in languages}
        self._places = self._modules.union(*map(folders_above, languages))
        self._candidates = {path: self._folders_outside_packages(path) for path in languages}
        self._votes: Counter[tuple[str, str]] = Counter()
        """By import root and top-level name, the imports that lead below that name."""
        self._with_siblings: set[str] = set()
        self.with_programs: set[str] = set()
        """The import roots that hold a package, or files that import each other."""
        self.of = dict.fromkeys(languages, base)
        # The imports of other files can only speak for the base, so they are read only if needed.
        open_questions = [path for path in languages if len(self._candidates[path]) > 1]
        for importers in (open_questions, languages.keys() - open_questions):
            for path in importers:
                for name in imports_of(root, path, languages[path], strings=True):
                    self._count(name.split("."), path)
            proven = {p: self._by_imports(p) or self._by_package(p) for p in open_questions}
            self.with_programs = self._with_siblings.union(filter(None, proven.values()))
            self.of |= {path: found or self._by_neighbours(path) for path, found in proven.items()}
            if set(self.of.values()) == {base}:
                break

    def is_in_package(self, path: str) -> bool:
        return not self._packages.isdisjoint(folders_above(path))

    def _folders_outside_packages(self, path: str) -> list[str]:
        """The outermost first."""
        inner = folders_above(path)[len(folders_above(joined(self._base, ""))) :]
        return [self._base, *takewhile(lambda folder: folder not in self._packages, inner)]

    def _count(self, steps: list[str], importer: str) -> None:
        def depth(folder: str) -> int:
            places = accumulate(steps, joined, initial=folder)
            return sum(place in self._places for place in list(places)[1:])

        if not all(steps):  # A relative import holds under any root.
            return
        folder = max(reversed(self._candidates[importer]), key=depth)
        if depth(folder) > 1:
            self._votes[folder, steps[0]] += 1
        elif (sibling := joined(folder, steps[0])) in self._modules and self._may_guess(importer):
            self._with_siblings |= {folder} if sibling != importer.rpartition(".")[0] else set()

    def _by_imports(self, path: str) -> str | None:
        def votes(folder: str) -> int:
            return self._votes[folder, below(folder, path).partition("/")[0]]

        best = max(reversed(self._importable_from(path)), key=votes)
        return best if votes(best) else None

    def _by_package(self, path: str) -> str | None:
        if not (self._may_guess(path) and self.is_in_package(path)):
            return None
        folders = self._importable_from(path)
        return next(filter(_is_src, folders), folders[-1])

    def _by_neighbours(self, path: str) -> str:
        folders = self._importable_from(path)
        known = [each for each in folders if each in self.with_programs]
        if not self._may_guess(path):
            return known[-1] if known else self._base
        return known[-1] if known else next(filter(_is_src, folders), folders[0])

    def _importable_from(self, path: str) -> list[str]:
        folders = self._candidates[path]
        odd = [i for i, each in enumerate(folders) if not posixpath.basename(each).isidentifier()]
        return folders[max(odd, default=0) :]

    def _may_guess(self, path: str) -> bool:
        return self._guess and below(self._base, path).partition("/")[0] not in LOOSE_FOLDERS


def _is_src(folder: str) -> bool:
    return posixpath.basename(folder) == "src"


def shipped_tests(
    root: Path,
    language: Language[Any],
    files: Iterable[SourceFile],
    entry_points: Iterable[tuple[str, str]],
    roots: Mapping[str, Collection[Root]],
    tests: Collection[str],
) -> set[str]:
    """The files at or below `tests` that shipped code imports, or that an entry point names.

    `entry_points` has the unit and the dotted target of each, and `roots` those of each unit.
    """

    endings = [language.suffixes[0], *(f"/{mark}" for mark in language.package_marks)]

    def places(unit: str, importer: str, name: str) -> Iterator[str]:
        relative = name.lstrip(".")
        start = posixpath.normpath(importer + "/.." * (len(name) - len(relative)))
        for stem in accumulate(relative.split("."), joined):
            for file in (stem + ending for ending in endings):
                for each in [Root(start, "")] if relative != name else roots[unit]:
                    if is_within(file, each.installed_as or "."):
                        yield posixpath.normpath(f"{each.path}/{file[len(each.installed_as) :]}")

    pending = [(unit, "", target) for unit, target in entry_points if "test" in target]
    for file in files:
        if file.language == language.name and not file.loose:
            names = imports_of(root, file.path, file.language, containing="test")
            pending += [(file.unit, file.path, name) for name in names]
    found: set[str] = set()
    while pending:
        unit, importer, name = pending.pop()
        for path in set(places(unit, importer, name)) - found:
            is_test = any(place in tests for place in (path, *folders_above(path)))
            if is_test and os.path.isfile(root / path):
                found.add(path)
                names = imports_of(root, path, language.name)
                pending += [
                    (unit, path, name) for name in names if name[0] == "." or "test" in name
                ]
    return found


def has_links(root: Path, files: Collection[SourceFile], folder: str) -> bool:
    """Whether a folder imports what only the rest of the tree has, or the other way round."""
    sides: dict[str, set[bool]] = {}
    for file in files:
        top = file.import_path.partition("/")[0].partition(".")[0]
        sides.setdefault(top, set()).add(is_within(file.path, folder))
    return any(
        sides.get(name.partition(".")[0]) == {not is_within(file.path, folder)}
        for file in files
        for name in imports_of(root, file.path, file.language)
    )
