"""The last resolution of each file, in the cache.

Files share a few entries, which are named by their content and listed in one more. So an edit
rewrites little, and two runs at once cannot mix their results.
"""

import zlib
from collections.abc import Mapping

from msgspec import Struct, msgpack

from extractor.analysis.cache import Cache
from extractor.languages.base import SourceFile
from extractor.languages.resolver import Lookups, Part

_FILES_PER_ENTRY = 16


class Kept(Struct, array_like=True):
    file: SourceFile
    ledger_key: str
    lookups: Lookups
    part: Part | None
    """None if the file is unreadable."""


_DECODER = msgpack.Decoder(list[Kept])


class KeptFiles:
    """`by_path` is what the cache has for this state of a workspace, or else for its plain one.

    It is empty if any of that is lost. `searched` has the key of each path that those files led to
    below the search paths.
    """

    def __init__(self, cache: Cache, settings: str, state: str) -> None:
        key, fallback = (cache.key("listing", settings, each) for each in (state, ""))
        self._cache, self._key = cache, key
        listing = cache.get(key) or cache.get(fallback)
        names, searched = msgpack.decode(listing) if listing else ([], {})
        self.searched: dict[str, str] = searched
        stored = [cache.get(name) for name in names]
        entries = [_DECODER.decode(data) for data in stored if data]
        self._entries = list(zip(names, entries, strict=True)) if all(stored) else []
        self.by_path = {kept.file.path: kept for _, entry in self._entries for kept in entry}

    def replace(self, files: Mapping[str, Kept], searched: Mapping[str, str]) -> None:
        if not self._cache.is_on:
            return
        count = 1 << (len(files) // _FILES_PER_ENTRY // 2).bit_length()
        entries: list[list[Kept]] = [[] for _ in range(count)]
        for path, kept in files.items():
            entries[zlib.crc32(path.encode()) % count].append(kept)
        names = []
        for position, entry in enumerate(entries):
            name, earlier = self._entries[position] if position < len(self._entries) else ("", None)
            if entry != earlier:
                data = msgpack.encode(entry)
                name = self._cache.key("resolved files", data)
                self._cache.put(name, data)
            names.append(name)
        self._cache.put(self._key, msgpack.encode((names, searched)))
