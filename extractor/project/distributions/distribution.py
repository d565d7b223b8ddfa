"""One distribution, wherever it came from, and a checkout as distributions."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace
from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from extractor.graph.grouping import grouped
from extractor.languages.base import SourceFile
from extractor.model.tree import Requirement as Declared
from extractor.model.tree import Unit
from extractor.project.layout import Workspace

LANGUAGE = "python"


@dataclass(frozen=True, eq=False)
class Distribution:
    """The name of its unit is its own, normalised."""

    unit: Unit
    files: Mapping[SourceFile, Path] = field(default_factory=dict)
    """Where to read each."""
    requirements: tuple[Requirement, ...] = ()
    compiled: tuple[str, ...] = ()
    """The modules that it has only as machine code, with no stub."""
    checkout: Path | None = None
    """The folder, if it is work in progress, whose version says nothing of its content."""
    problem: str = ""
    """Why it could not be fetched or read."""

    @property
    def name(self) -> str:
        return self.unit.name

    @cached_property
    def version(self) -> Version | None:
        with suppress(InvalidVersion):
            return Version(self.unit.version or "")
        return None

    @cached_property
    def top_names(self) -> set[str]:
        """The first word of each of its modules."""
        names = (*(module_name(file) for file in self.files), *self.compiled)
        return {name.partition(".")[0] for name in names}

    @cached_property
    def required_names(self) -> set[str]:
        """Without those of its extras."""
        plain = (each for each in self.requirements if "extra" not in str(each.marker))
        return {canonicalize_name(each.name) for each in plain}

    def needs(
        self, environment: Mapping[str, str], extras: Collection[str] = ()
    ) -> list[Requirement]:
        """The requirements that apply, given the variables of markers."""
        return [
            each
            for each in self.requirements
            if any(applies(each, {**environment, "extra": extra}) for extra in ("", *extras))
        ]

    def fits(self, requirement: Requirement) -> bool:
        return not self.version or requirement.specifier.contains(self.version, prereleases=True)


def applies(requirement: Requirement, environment: Mapping[str, str]) -> bool:
    with suppress(UndefinedComparison, UndefinedEnvironmentName, InvalidVersion):
        return not requirement.marker or requirement.marker.evaluate({"extra": "", **environment})
    return False


def module_name(file: SourceFile) -> str:
    return file.import_path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")


def of_workspace(workspace: Workspace, *, as_installed: bool) -> Iterator[Distribution]:
    """One for each unit that PATH selects.

    With `as_installed` it has only what installing it would give, under the paths of a wheel.
    """
    own = (f for f in workspace.files if f.language == LANGUAGE and workspace.selects(f.path))
    by_unit = grouped((file.unit, file) for file in own)
    for unit in workspace.units:
        name, files = unit.distribution or unit.name, by_unit.get(unit.name, [])
        places = {replace(file, unit=name): workspace.place_of(file.path) for file in files}
        if as_installed:
            is_said = any(file.installed for file in files)
            places = {
                SourceFile(file.import_path, name, LANGUAGE, file.import_path, True): place
                for file, place in places.items()
                if file.installed or not (is_said or file.loose)
            }
        unread = [gap for gap in workspace.unread_projects if gap.path == unit.project_file]
        if places:
            yield Distribution(
                replace(unit, name=name, requirements_complete=False),
                places,
                parsed_requirements([*map(_written, unit.requirements)]),
                checkout=workspace.home,
                problem="".join(f"{gap.path}: {gap.reason}" for gap in unread[:1]),
            )


def _written(declared: Declared) -> str:
    markers = [f"({declared.marker})"] * bool(declared.marker)
    markers += [f"extra == {declared.extra!r}"] * bool(declared.extra)
    wanted = f"{declared.name}[{','.join(declared.extras)}]{declared.versions}"
    return f"{wanted}; {' and '.join(markers)}" if markers else wanted


def parsed_requirements(lines: Collection[str]) -> tuple[Requirement, ...]:
    """Old metadata has lines that no installer of today reads. They bind nobody."""
    found = []
    for line in lines:
        with suppress(ValueError):
            found.append(Requirement(line))
    return tuple(found)
