"""Bytes by the hash of what they were made from. Whatever goes wrong here is only a miss."""

import hashlib
import os
import re
import sys
import zlib
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from extractor.analysis.options import ReadOptions
from extractor.languages import LANGUAGES
from extractor.languages.base import Language
from extractor.project.writing import DRAFT, replace_file

MAX_BYTES = 256 * 2**20
_SHARDS = 256  # Each is bounded by itself, so that a small write never lists the whole cache.
_ENTRY = re.compile(rf"[0-9a-f]{{38}}|{DRAFT.pattern}")
_BLOCK = 4096
_HAVE_NO_SAY = {"__pycache__", "cli", "store"}


def open_cache(
    options: ReadOptions, part: str = "ledgers", *, is_large: bool = False
) -> "Cache | None":
    """One part of the cache, or None if it is turned off. A large one has large entries."""
    if not options.cache:
        return None
    folder = options.cache_dir or _default_folder()
    return Cache(folder, MAX_BYTES * (2 if is_large else 1), part=part, is_sharded=not is_large)


def _default_folder() -> Path:
    if chosen := os.environ.get("SYSTEM_MODEL_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("system-model", appauthor=False)


@cache
def program_digest() -> bytes:
    """Changes with this program, the libraries that have a say in a result, or Python's version."""
    digest = hashlib.sha256(str(sys.version_info[:2]).encode())
    parsers = [name for each in LANGUAGES.values() for name in each.parser_distributions]
    for name in (*parsers, "jinja2", "msgspec"):
        with suppress(metadata.PackageNotFoundError):
            digest.update(metadata.version(name).encode())
    for folder, folders, names in os.walk(Path(__file__).parents[1]):
        folders[:] = sorted(set(folders) - _HAVE_NO_SAY)
        for name in sorted(names):
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                digest.update(file.readall())
    return digest.digest()


class Cache:
    def __init__(
        self,
        folder: Path,
        max_bytes: int = MAX_BYTES,
        *,
        part: str = "ledgers",
        is_sharded: bool = True,
    ) -> None:
        self._folder = os.path.join(folder, part)
        self._shard_bytes = max_bytes // _SHARDS if is_sharded else max_bytes
        self._is_sharded = is_sharded
        self._written: set[str] = set()

    def key(self, language: Language[Any], data: bytes) -> str:
        return hashlib.sha256(program_digest() + language.name.encode() + data).hexdigest()[:40]

    def get(self, key: str) -> bytes | None:
        try:
            with open(self._path(key), "rb", 0, opener=_open_without_waiting) as file:
                stored = file.readall()
        except OSError:
            return None
        return payload if stored and stored[:4] == _checksum(key, payload := stored[4:]) else None

    def put(self, key: str, payload: bytes) -> None:
        path = self._path(key)
        with suppress(OSError):
            if (shard := os.path.dirname(path)) not in self._written:
                os.makedirs(shard, mode=0o700, exist_ok=True)
                self._written.add(shard)
            replace_file(Path(path), _checksum(key, payload) + payload, durable=False)

    def prune(self) -> None:
        """Drop the oldest entries of each shard that grew past its share."""
        for shard in self._written:
            with suppress(OSError):
                entries = [
                    (e.stat(), e.path) for e in os.scandir(shard) if _ENTRY.fullmatch(e.name)
                ]
                room = self._shard_bytes
                for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
                    if (size := max(status.st_size, _BLOCK)) <= room:
                        room -= size
                    else:
                        os.unlink(path)
        self._written.clear()

    def _path(self, key: str) -> str:
        return os.path.join(self._folder, key[:2] if self._is_sharded else "all", key[2:])


def _checksum(key: str, payload: bytes) -> bytes:
    return zlib.crc32(payload, zlib.crc32(key.encode())).to_bytes(4)


def _open_without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))
