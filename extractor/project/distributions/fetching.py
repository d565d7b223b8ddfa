"""Ask pip or uv for one release of each requirement, so that the user's settings for them apply.

Their commands are held to wheels and fetch no dependencies, since either would run a project's
build to learn its metadata. `pip_finder.py` also gets a source archive, without that.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from typing import Protocol

from msgspec import msgpack
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from extractor.model.errors import SystemModelError
from extractor.project.distributions.archives import Contents, contents_of, unpacked
from extractor.project.distributions.distribution import Distribution
from extractor.project.distributions.installed import installed_in

_AT_ONCE = 8
_PINNED = re.compile(r"[\w.-]+==[^*,]+")
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@|(?<=\S)\?\w+=\S*")
_NO_NETWORK = re.compile(
    r"(?i)NewConnectionError|ProxyError|SSLError|connection (error|broken|refused|reset)|timed out"
    r"|error sending request|failed to fetch|network (connectivity|was disabled)"
    r"|\b40[13]\b.*(error|unauth|forbid)"
)
_INDEX_SETTINGS = re.compile(r"(PIP|UV)_\w*(INDEX|FIND_LINKS|CONFIG)\w*")


class Store(Protocol):
    def key(self, *inputs: object) -> str: ...
    def get(self, key: str) -> bytes | None: ...
    def put(self, key: str, value: bytes) -> None: ...


class NotFetchedError(SystemModelError):
    """The index could not be asked, or what it gave cannot be read."""


class NoSuchReleaseError(NotFetchedError):
    """The index has none that fits."""


Outcome = Distribution | NotFetchedError


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub(lambda found: "****@" if found[0][-1] == "@" else "?****", text)


class Fetcher:
    """What it fetches lies in `scratch`. `python` is the version that releases have to support."""

    def __init__(
        self, scratch: Path, store: Store, python: str, use_uv: bool, tell: Callable[[str], None]
    ) -> None:
        self.scratch, self._store, self._python, self._tell = scratch, store, python, tell
        self._uv = shutil.which("uv") if use_uv else None
        self.options: list[str] = []
        """Those about indexes that requirements files have given."""
        self._fetched: dict[str, Outcome] = {}

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def fetch(self, wanted: Sequence[Requirement], *, afresh: Collection[str]) -> list[Outcome]:
        """The latest release that fits each. An answer is kept for a day, but for `afresh`."""
        texts = [f"{canonicalize_name(each.name)}{each.specifier}" for each in wanted]
        for text, each in zip(texts, wanted, strict=True):
            may_be_kept = _PINNED.fullmatch(text) or canonicalize_name(each.name) not in afresh
            if (
                text not in self._fetched
                and may_be_kept
                and (kept := self._store.get(self._key(text)))
            ):
                self._fetched[text] = self._opened(text, msgpack.decode(kept))
        if new := [text for text in dict.fromkeys(texts) if text not in self._fetched]:
            self._tell(f"fetching {', '.join(new)}")
            folders = [self.new_folder() for _ in new] if self._uv else self._found_by_pip(new)
            with ThreadPoolExecutor(_AT_ONCE) as pool:
                self._fetched |= zip(new, pool.map(self._outcome, new, folders), strict=True)
        return [self._fetched[text] for text in texts]

    def _outcome(self, requirement: str, folder: Path) -> Outcome:
        try:
            contents = self._contents(requirement, folder)
        except SystemModelError as error:
            return error if isinstance(error, NotFetchedError) else NotFetchedError(str(error))
        if isinstance(found := self._opened(requirement, contents), Distribution):
            for each in {f"{found.name}=={found.version}", requirement}:
                self._store.put(self._key(each), msgpack.encode(contents))
        return found

    def _opened(self, requirement: str, contents: Contents) -> Outcome:
        name = Requirement(requirement).name
        try:
            found = [each for each in unpacked(contents, self.new_folder()) if each.name == name]
        except (SystemModelError, OSError) as error:
            return NotFetchedError(f"{requirement} cannot be unpacked: {error}")
        return found[0] if found else NotFetchedError(f"{requirement}: its archive has no source.")

    def _key(self, requirement: str) -> str:
        settings = sorted(item for item in os.environ.items() if _INDEX_SETTINGS.fullmatch(item[0]))
        day = None if _PINNED.fullmatch(requirement) else date.today().isoformat()
        return self._store.key("download", requirement, day, self._arguments, settings)

    @property
    def _arguments(self) -> list[str]:
        return ["--no-deps", "--python-version", self._python, *self.options]

    def _found_by_pip(self, requirements: Sequence[str]) -> list[Path]:
        """For each, a folder with its archive, or an empty one."""
        folder, script = self.new_folder(), Path(__file__).with_name("pip_finder.py")
        folders = [folder / str(number) for number in range(len(requirements))]
        for each in folders:
            each.mkdir()
        _python(script, "--no-input", "-d", folder, *self._arguments, *requirements)
        return folders

    def _contents(self, requirement: str, folder: Path) -> Contents:
        """If the folder is empty, the command is asked, which at least says what is wrong."""
        if not any(folder.iterdir()):
            arguments = str(folder), *self._arguments, "--only-binary", ":all:", requirement
            if self._uv:
                done = _run(
                    self._uv, "pip", "install", "--python", sys.executable, "--target", *arguments
                )
                if not done.returncode:
                    return _contents_of_site(folder)
                if "wheels" in done.stderr:
                    (folder,) = self._found_by_pip([requirement])
            else:
                done = _python("-m", "pip", "download", "--no-input", "-d", *arguments)
            if not any(folder.glob("[!.]*")):
                raise self._failure(requirement, without_credentials(done.stderr))
        return contents_of(next(folder.glob("[!.]*")))

    def _failure(self, requirement: str, said: str) -> NotFetchedError:
        tool = "uv" if self._uv else "pip"
        if found := _NO_NETWORK.search(said):
            return NotFetchedError(
                f"{requirement} could not be fetched: {tool} did not get through to the index"
                f" ({found[0]}). Check the network, or give a wheel or a folder instead."
            )
        if not re.search(r"No matching distribution|No solution found|different Python", said):
            last = " ".join(said.split())[-300:]
            return NotFetchedError(f"{requirement} could not be fetched. {tool} says: {last}")
        offered = re.search(r"from versions: (\d.*)\)", said)
        latest = f" The latest are {', '.join(offered[1].split(', ')[-3:])}." if offered else ""
        return NoSuchReleaseError(
            f"{requirement}: the index has no such release for Python {self._python}.{latest}"
            " Check the name and the version."
        )


def _python(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return _run(sys.executable, "-P", *arguments)


def _run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
    )


def _contents_of_site(site: Path) -> Contents:
    """uv cannot download a wheel without unpacking it."""
    own = installed_in(site)
    places = [*site.glob("*.dist-info/*"), *(p for each in own for p in each.files.values())]
    return {p.relative_to(site).as_posix(): p.read_bytes() for p in places if p.is_file()}
