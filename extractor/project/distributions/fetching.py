"""Ask pip or uv for one release of each requirement, so that the user's settings for them apply.

They are held to wheels and told to fetch no dependencies, since either would run a project's build
to learn its metadata. `sdist_finder.py` gets a source archive without that.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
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
        self._fetched: dict[str, Distribution | NotFetchedError] = {}

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def fetch(self, wanted: Sequence[Requirement]) -> list[Distribution | NotFetchedError]:
        """The latest release that fits each."""
        texts = [f"{canonicalize_name(each.name)}{each.specifier}" for each in wanted]
        new = [text for text in dict.fromkeys(texts) if text not in self._fetched]
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            self._fetched |= zip(new, pool.map(self._outcome, new), strict=True)
        return [self._fetched[text] for text in texts]

    def _outcome(self, requirement: str) -> Distribution | NotFetchedError:
        try:
            stored = self._store.get(self._key(requirement))
            contents = msgpack.decode(stored) if stored else self._download(requirement)
            name = Requirement(requirement).name
            found = [each for each in unpacked(contents, self.new_folder()) if each.name == name]
            if not found:
                raise NotFetchedError(f"{requirement}: no source was found in its archive.")
        except (SystemModelError, OSError) as error:
            return error if isinstance(error, NotFetchedError) else NotFetchedError(str(error))
        for pinned in {f"{name}=={found[0].version}", requirement} if not stored else ():
            if re.fullmatch(r"[\w.-]+==[^*,]+", pinned):  # Any other may mean a new one tomorrow.
                self._store.put(self._key(pinned), msgpack.encode(contents))
        return found[0]

    def _key(self, requirement: str) -> str:
        settings = sorted(item for item in os.environ.items() if _INDEX_SETTINGS.fullmatch(item[0]))
        return self._store.key("download", requirement, self._python, self.options, settings)

    def _download(self, requirement: str) -> Contents:
        self._tell(f"fetching {requirement}")
        folder = self.new_folder()
        pip: list[str | Path]
        uv: list[str | Path]
        common = ["--no-deps", "--python-version", self._python, *self.options]
        pip = [sys.executable, "-P", "-m", "pip", "download", "--no-input", "--dest", folder]
        uv = [self._uv or "", "pip", "install", "--python", sys.executable, "--target", folder]
        wheel = _run([*(uv if self._uv else pip), *common, "--only-binary", ":all:", requirement])
        said = wheel.stderr
        if wheel.returncode and not _NO_NETWORK.search(said) and (not self._uv or "wheel" in said):
            finder = Path(__file__).with_name("sdist_finder.py")
            _run([sys.executable, "-P", finder, "--no-input", "-d", folder, *common, requirement])
        if self._uv and not wheel.returncode:
            return _contents_of_site(folder)
        if archive := next(filter(Path.is_file, folder.glob("[!.]*")), None):
            return contents_of(archive)
        raise self._failure(requirement, without_credentials(said))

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


def _run(command: Sequence[str | Path]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
    )


def _contents_of_site(site: Path) -> Contents:
    """uv cannot download a wheel without unpacking it."""
    own = installed_in(site)
    places = [*site.glob("*.dist-info/*"), *(p for each in own for p in each.files.values())]
    return {p.relative_to(site).as_posix(): p.read_bytes() for p in places if p.is_file()}
