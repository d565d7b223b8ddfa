"""Bytes by the hash of what they were made from. Whatever goes wrong here is only a miss."""

import hashlib
import os
import re
import sys
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import extractor.languages
from extractor.analysis.options import ReadOptions
from extractor.languages.base import Language

MAX_BYTES = 256 * 2**20
_SHARDS = 256  # Each is bounded by itself, so that a small write never lists the whole cache.
_ENTRY = re.compile(r"[0-9a-f]{38}(\.\w+)?")
_BLOCK = 4096


def open_cache(
    options: ReadOptions, part: str = "ledgers", *, is_sharded: bool = True
) -> "Cache | None":
    """One part of the cache, or None if it is turned off."""
    if not options.cache:
        return None
    return Cache(options.cache_dir or default_folder(), part=part, is_sharded=is_sharded)


def default_folder() -> Path:
    if chosen := os.environ.get("SYSTEM_MODEL_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("system-model", appauthor=False)


@cache
def fingerprint(language: Language[Any]) -> bytes:
    """Changes with any code that has a say in what a ledger holds or means."""
    layers = ("languages", "model", "analysis")
    return language.name.encode() + code_digest(layers, (*language.parser_distributions, "msgspec"))


def code_digest(layers: Iterable[str], distributions: Iterable[str]) -> bytes:
    """Changes with these layers of the program, these libraries, or Python's version."""
    digest = hashlib.sha256(str(sys.version_info[:2]).encode())
    for name in distributions:
        with suppress(metadata.PackageNotFoundError):
            digest.update(metadata.version(name).encode())
    package = Path(extractor.__file__).parent
    for layer in layers:
        for source in sorted((package / layer).rglob("*")):
            if source.suffix in (".py", ".json", ".j2"):
                digest.update(source.read_bytes())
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
        return hashlib.sha256(fingerprint(language) + data).hexdigest()[:40]

    def get(self, key: str) -> bytes | None:
        try:
            with open(self._path(key), "rb", opener=_open_without_waiting) as file:
                stored = file.read()
        except OSError:
            return None
        return stored[4:] if stored and stored[:4] == _checksum(key, stored[4:]) else None

    def put(self, key: str, payload: bytes) -> None:
        path = self._path(key)
        draft = f"{path}.{os.urandom(6).hex()}"
        with suppress(OSError):
            if (shard := os.path.dirname(path)) not in self._written:
                os.makedirs(shard, mode=0o700, exist_ok=True)
                self._written.add(shard)
            with open(draft, "xb") as file:
                file.write(_checksum(key, payload) + payload)
            os.replace(draft, path)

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
