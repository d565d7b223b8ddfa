"""What `--from`, `--to` and `--users` name.

A source is a virtual environment, a site-packages, a checkout, a wheel or a source archive, a
folder of such things, a requirement, or a requirements file.
"""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from extractor.languages.environments import site_folders
from extractor.model.errors import SystemModelError
from extractor.project.discovery import open_workspace
from extractor.project.distributions import archives
from extractor.project.distributions.distribution import Distribution, of_workspace
from extractor.project.distributions.fetching import Fetcher, without_credentials
from extractor.project.distributions.installed import has_metadata, installed_in, is_own_project
from extractor.project.projects import is_project, names_in
from extractor.project.validation import read_text

_OPTION = re.compile(r"(--[\w-]+|-\w)[ =]*(.*)")
_ABOUT_INDEXES = ("--index-url", "-i", "--extra-index-url", "--trusted-host")
_LIKE_A_PATH = re.compile(r"[.~]|[^@;]*[/\\]|.*\.(txt|in|lock|toml|whl|zip|gz)\Z")
_KINDS = "an environment, a checkout, a wheel, a requirements file, or one such as `flask==3.0.3`"


@dataclass
class Found:
    """What some sources hold."""

    distributions: list[Distribution] = field(default_factory=list)
    installed: set[Distribution] = field(default_factory=set)
    """Those from an environment. They bring no requirements, and give way to one."""
    requirements: list[Requirement] = field(default_factory=list)
    constraints: list[Requirement] = field(default_factory=list)

    @property
    def names(self) -> set[str]:
        asked = (canonicalize_name(each.name) for each in self.requirements)
        return {*(each.name for each in self.distributions), *asked}


def open_sources(sources: Iterable[str], fetcher: Fetcher) -> Found:
    """Nothing is fetched yet."""
    reader = _Reader(fetcher)
    for source in sources:
        reader.add(source, Path())
    return reader.found


def sites_in(folder: Path) -> list[Path]:
    """None for a checkout, though it may hold an `.egg-info`."""
    if sites := site_folders(folder):
        return sites
    if is_own_project(folder) or (folder.name == "src" and is_project(folder.parent)):
        return []
    if has_metadata(folder):
        return [folder]
    inner = [folder / name for name in sorted(names_in(folder))]
    return [] if any(map(is_own_project, inner)) else [*filter(has_metadata, inner)]


def is_checkout(source: str) -> bool:
    return os.path.isdir(source) and not (sites_in(Path(source)) or _archives_in(Path(source)))


def _archives_in(folder: Path) -> list[Path]:
    names = [] if is_project(folder) else sorted(names_in(folder))
    return [folder / name for name in names if name.endswith((".whl", ".tar.gz"))]


class _Reader:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher, self.found = fetcher, Found()
        self._files_read: set[Path] = set()

    def add(self, source: str, folder: Path, place: str = "") -> None:
        """`place` is the line of a requirements file in `folder`. There, a bare word is a name."""
        path = folder / source
        is_path = bool(_LIKE_A_PATH.match(source)) and "://" not in source
        if source and os.path.isdir(path) and (is_path or not place):
            self._add_folder(path)
        elif os.path.isfile(path) and source.endswith(archives.SUFFIXES):
            self._add_archive(path)
        elif os.path.isfile(path) and not place:
            if not any(_lines(path)):
                raise SystemModelError(f"{source}: it names nothing. Write a requirement a line.")
            self._add_file(path)
        elif is_path:
            raise SystemModelError(f"{place}{source}: no such file or folder. Give {_KINDS}.")
        else:
            self.found.requirements.append(_requirement(source, place))

    def _add_folder(self, folder: Path) -> None:
        if sites := sites_in(folder):
            found = [each for site in sites for each in installed_in(site)]
            self.found.installed.update(found)
        elif wheels := _archives_in(folder):
            return self._add_archive(*wheels)
        elif not (found := [*of_workspace(open_workspace(folder), as_installed=True)]):
            raise SystemModelError(f"{folder}: no source file was found. Give {_KINDS}.")
        self.found.distributions += found
        return None

    def _add_archive(self, *files: Path) -> None:
        for file in files:
            found = archives.unpacked(archives.contents_of(file), self._fetcher.new_folder())
            if not found:
                raise SystemModelError(f"{file}: no source file was found. Give {_KINDS}.")
            self.found.distributions += found

    def _add_file(self, file: Path) -> None:
        if file.resolve() in self._files_read:
            return
        self._files_read.add(file.resolve())
        for place, line in _lines(file):
            option, value = found.groups() if (found := _OPTION.match(line)) else ("", line)
            if option in ("-r", "--requirement"):
                self._add_file(file.parent / value)
            elif option in ("-c", "--constraint"):
                pins = (each for each in _lines(file.parent / value) if each[1][0] != "-")
                self.found.constraints += (_requirement(text, at) for at, text in pins)
            elif option in ("-f", "--find-links"):
                nearby = file.parent / value
                self._fetcher.options += [option, str(nearby) if os.path.exists(nearby) else value]
            elif option in (*_ABOUT_INDEXES, "--no-index"):
                self._fetcher.options += [option, *shlex.split(value)]
            elif option in ("", "-e", "--editable"):
                is_path = _LIKE_A_PATH.match(value)
                self.add(re.sub(r"\[.*\]\Z", "", value) if is_path else value, file.parent, place)


def _lines(file: Path) -> Iterator[tuple[str, str]]:
    """Each with its place, as pip reads it: joined, without comments and hashes."""
    text, start = "", 0
    for number, line in enumerate([*read_text(file).splitlines(), ""], 1):
        line = re.sub(r"(^|\s)#.*", "", line).rstrip()
        text, start = text + line.removesuffix("\\"), start or number
        if not line.endswith("\\"):
            text = re.sub(r"\$\{(\w+)\}", lambda found: os.getenv(found[1], found[0]), text)
            if text := re.sub(r"\s--(hash|config-settings)[= ]\S+", "", text).strip():
                yield f"{file}:{start}: ", text
            text, start = "", 0


def _requirement(text: str, place: str) -> Requirement:
    """An address is kept as one, so that it is told as not fetched."""
    if named := re.fullmatch(r"[\w+]+://\S*[#&]egg=([\w.-]+)\S*", text):
        text = f"{named[1]} @ {text}"
    try:
        return Requirement(text)
    except InvalidRequirement as error:
        shown = without_credentials(text)
        raise SystemModelError(f"{place}`{shown}` is no source. Give {_KINDS}.") from error
