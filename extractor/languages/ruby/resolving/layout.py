"""Where things are documented. Ruby has no packages and its files have no names: both are derived.

A package is a top-level module that holds classes, or a namespace that spans several files.
A file is named after the constant that it is about.
"""

from collections import defaultdict
from pathlib import PurePosixPath

from extractor.languages.ruby.ledger import REOPENING
from extractor.languages.ruby.resolving.constants import Constant, Constants, qualified
from extractor.languages.ruby.resolving.program import File, Place, camel_case


class Layout:
    def __init__(self, constants: Constants) -> None:
        self._constants = constants
        self._wrappers = {
            scope
            for place in constants.program.places
            if place.site.name and place in constants.opened_by and (scope := place.outer_scope)
            if not (scope.site.members or scope.site.mixins or scope.site.base or scope.site.maker)
        }
        self.homes = {c: self._home(c) for c in constants.all() if c.places}
        self._packages = self._find_packages()

    def adds_to(self, place: Place) -> bool:
        """False for a site that only wraps the declarations of others."""
        return place not in self._wrappers

    def _home(self, constant: Constant) -> Place:
        """The site that a reader should be sent to."""

        def remoteness(place: Place) -> tuple[bool, ...]:
            site = place.site
            return (
                place.unit != constant.unit,
                site.form == REOPENING,
                not (site.base or site.unknown_base or site.maker),
                not _is_named_for(place.file, constant),
                not self.adds_to(place),
            )

        return min(constant.places, key=remoteness)

    def _find_packages(self) -> set[tuple[str, str]]:
        paths: dict[tuple[str, str], set[str]] = defaultdict(set)
        packages = set()
        for constant, home in self.homes.items():
            paths[constant.unit, constant.name].add(home.path)
            for namespace in _namespaces(constant.owner_name):
                paths[constant.unit, namespace].add(home.path)
                top = self._constants.named(namespace).get(constant.unit)
                if "::" not in namespace and (top is None or top.kind == "module"):
                    packages.add((constant.unit, namespace))
        return packages | {key for key, found in paths.items() if len(found) > 1}

    def package(self, unit: str, name: str) -> str:
        return next((space for space in _namespaces(name) if (unit, space) in self._packages), "")

    def subject(self, file: File) -> Constant | None:
        """The constant that the file is named for, else the innermost that holds all of it."""
        inside: dict[Constant | None, dict[Constant, None]] = defaultdict(dict)
        opened_by = self._constants.opened_by
        named = []
        for place in file.places:
            if constant := opened_by.get(place):
                named += [constant] if _is_named_for(file, constant) else []
                if place.site.form != REOPENING:
                    scope = place.outer_scope
                    inside[opened_by.get(scope) if scope else None][constant] = None
        if named:
            # In lib/rake/rake.rb, `Rake::Rake` is a better answer than the `Rake` around it.
            return max(named, key=lambda constant: self.homes[constant].file is file)
        subject = None
        while len(members := inside.pop(subject, {})) == 1:
            (subject,) = members
            if subject.kind != "module" and self.homes[subject].file is file:
                break
        return subject

    def file_name(self, file: File) -> str:
        path, subject = PurePosixPath(file.source.import_path), self.subject(file)
        if subject:
            home = self.homes[subject]
            is_its_own = home.file is file and (subject.kind != "module" or self.adds_to(home))
            if is_its_own or _is_named_for(file, subject):
                return subject.name
        if namespace := subject.name if subject else self._shared_namespace(file):
            return qualified(namespace, camel_case(path.stem))
        return "::".join(map(camel_case, path.with_suffix("").parts))

    def _shared_namespace(self, file: File) -> str:
        """The `A` of a file with `class A::B` and `class A::C`."""
        opened = (self._constants.opened_by.get(p) for p in file.places if p.site.form != REOPENING)
        around = [set(_namespaces(constant.owner_name)) for constant in opened if constant]
        return max(set.intersection(*around), key=len, default="") if around else ""


def _namespaces(name: str) -> list[str]:
    """`A::B`, then `A`."""
    spaces = []
    while name:
        spaces.append(name)
        name = name.rpartition("::")[0]
    return spaces


def _is_named_for(file: File, constant: Constant) -> bool:
    stem = file.source.path.rpartition("/")[2].removesuffix(".rb")
    return camel_case(stem).lower() == constant.short_name.replace("_", "").lower()
