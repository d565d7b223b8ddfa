"""The one cache: bytes under a digest of this program and of all that they were made from.

Nothing in it is ever out of date, since other inputs give another key. Whatever goes wrong here is
only a miss.
"""

import os
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path

from msgspec import msgpack

from extractor.analysis.options import ReadOptions
from extractor.languages import LANGUAGES
from extractor.project.writing import DRAFT, replace_file

MAX_BYTES = 2**30
_BLOCK = 4096
_ENTRY = re.compile(rf"[0-9a-f]{{38}}|{DRAFT.pattern}")


class Cache:
    """Without a folder it keeps nothing."""

    def __init__(self, folder: Path | None, max_bytes: int = MAX_BYTES) -> None:
        self.is_on = folder is not None
        self._folder = os.path.join(folder or "", "entries")
        self._max_blocks = max_bytes // _BLOCK

    def key(self, *inputs: object) -> str:
        """The inputs are anything that msgpack can hold. The first says what is made from them."""
        if not self.is_on:
            return ""
        return sha256(self._program + msgpack.encode(inputs)).hexdigest()[:40]

    @cached_property
    def _program(self) -> bytes:
        """Kept here, it goes to a worker along with the cache."""
        return _program_digest()

    def recall(self, compute: Callable[[bytes], bytes], data: bytes) -> bytes:
        """What a pure function gives for the data."""
        key = self.key(compute.__module__, compute.__qualname__, data)
        if (result := self.get(key)) is None:
            self.put(key, result := compute(data))
        return result

    def get(self, key: str) -> bytes | None:
        if not (self.is_on and key):
            return None
        try:
            with open(self._path(key), "rb", 0, opener=_open_without_waiting) as file:
                stored = file.readall()
        except OSError:
            return None
        return value if stored and stored[:4] == _checksum(key, value := stored[4:]) else None

    def put(self, key: str, value: bytes) -> None:
        if not self.is_on:
            return
        with suppress(OSError):
            path = Path(self._path(key))
            if not os.path.isdir(os.path.dirname(path)):
                os.makedirs(self._folder, mode=0o700, exist_ok=True)
                path.parent.mkdir(exist_ok=True)
            replace_file(path, _checksum(key, value) + value, durable=False)
            self._count(_blocks(4 + len(value)))

    def _count(self, blocks: int) -> None:
        """The tally grows by a byte for each block, so that the entries are seldom listed."""
        slack = self._max_blocks // 8
        with open(f"{self._folder}/tally", "ab", 0, opener=_open_without_waiting) as tally:
            tally.write(b"." * blocks)
            if tally.tell() > slack:
                tally.truncate(0)
                self._drop_oldest(room=self._max_blocks - slack)

    def _drop_oldest(self, room: int) -> None:
        entries = []
        for path in Path(self._folder).glob("??/*"):
            with suppress(OSError):  # Another run may have dropped it.
                entries += [(path.stat(), path)] if _ENTRY.fullmatch(path.name) else []
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
            if (size := _blocks(status.st_size)) <= room:
                room -= size
            else:
                path.unlink(missing_ok=True)

    def _path(self, key: str) -> str:
        return f"{self._folder}/{key[:2]}/{key[2:]}"


def open_cache(options: ReadOptions) -> Cache:
    return Cache((options.cache_dir or _default_folder()) if options.cache else None)


def _default_folder() -> Path:
    if chosen := os.environ.get("SYSTEM_MODEL_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("system-model", appauthor=False)


@cache
def _program_digest() -> bytes:
    """Changes with this program, the libraries that have a say in a result, or Python's version."""
    digest = sha256(ascii((sys.version_info[:2], _library_versions())).encode())
    for folder, folders, names in os.walk(Path(__file__).parents[1]):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:
                digest.update(file.readall())
    return digest.digest()


def _library_versions() -> list[str]:
    """Such as `libcst-1.10.0.dist-info`. Loading importlib.metadata takes longer than hashing."""
    parsers = [name for each in LANGUAGES.values() for name in each.parser_distributions]
    starts = tuple(f"{name.replace('-', '_')}-" for name in (*parsers, "jinja2", "msgspec"))
    found: list[str] = []
    for folder in filter(None, sys.path):
        with suppress(OSError):
            found += sorted(name for name in os.listdir(folder) if name.lower().startswith(starts))
    return found


def _blocks(size: int) -> int:
    return max(1, -(-size // _BLOCK))


def _checksum(key: str, value: bytes) -> bytes:
    return zlib.crc32(value, zlib.crc32(key.encode())).to_bytes(4)


def _open_without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0), 0o600)
