"""Keep a workspace's last resolution, for as long as edits change no fact.

Most edits leave a file's ledger as it was, but for line numbers. Then the last resolution still
holds once its own line numbers are moved likewise.
"""

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Raw, Struct, msgpack
from msgspec.structs import replace

from extractor.analysis.cache import Cache
from extractor.languages.base import Language, Resolution, Sources
from extractor.model.cards import Card, Method, Use, Variant
from extractor.model.tree import Gap, Import, Inactive, Module

MAX_BYTES = 128 * 2**20
_WORTH_KEEPING = 50  # Files. Fewer resolve in no time.

_Moves = Mapping[str, Mapping[int, int]]
"""For each edited file, the new number of each old line."""
_AtLine = TypeVar("_AtLine", Card, Method, Use, Variant, Gap, Import, Inactive)


class _Kept(Struct):
    ledgers: list[bytes]
    resolution: Raw
    """Decoded only if it still holds."""


def remembered(language: Language[Any], folder: Path, sources: Sources[Any]) -> Resolution:
    """What `language.resolve` gives. `sources` must not need search paths."""
    if len(sources.files) < _WORTH_KEEPING:
        return language.resolve(sources)
    cache = Cache(folder, MAX_BYTES, part="resolutions", is_sharded=False)
    key = cache.key(
        language, ascii((sources.config, sources.pins, [f for f, _ in sources.files])).encode()
    )
    ledgers = [msgpack.encode(ledger) for _, ledger in sources.files]
    if stored := cache.get(key):
        kept = msgpack.decode(stored, type=_Kept)
        with suppress(KeyError):  # A line that no ledger has: resolve anew.
            if (moves := _moves(language, sources, kept.ledgers, ledgers)) is not None:
                return _moved(msgpack.decode(kept.resolution, type=Resolution), moves)
    resolution = language.resolve(sources)
    cache.put(key, msgpack.encode(_Kept(ledgers, Raw(msgpack.encode(resolution)))))
    cache.prune()
    return resolution


def _moves(
    language: Language[Any], sources: Sources[Any], before: list[bytes], now: list[bytes]
) -> _Moves | None:
    """None if any fact has changed."""
    moves = {}
    for (file, ledger), old, new in zip(sources.files, before, now, strict=True):
        if old == new:
            continue
        pairs: set[tuple[int, int]] = set()
        earlier = msgpack.decode(old, type=language.ledger_type | None)
        if not (language.lines_are_movable and _is_same_but_for_lines(earlier, ledger, pairs)):
            return None
        # What shared a line, or did not, must still.
        if any(a[0] == b[0] or a[1] >= b[1] for a, b in pairwise(sorted(pairs))):
            return None
        moves[file.path] = dict(pairs)
    return moves


def _is_same_but_for_lines(before: Any, now: Any, pairs: set[tuple[int, int]]) -> bool:
    pending = [(before, now)]
    while pending:
        old, new = pending.pop()
        if type(old) is not type(new):
            return False
        if type(old) is tuple and len(old) == len(new):
            pending += zip(old, new, strict=True)
        elif isinstance(old, Struct):
            for name in old.__struct_fields__:
                both = (getattr(old, name), getattr(new, name))
                if name == "line":
                    pairs.add(both)
                else:
                    pending.append(both)
        elif old != new:
            return False
    return True


def _moved(resolution: Resolution, moves: _Moves) -> Resolution:
    def at(record: _AtLine, path: str) -> _AtLine:
        return replace(record, line=moves[path][record.line]) if path in moves else record

    def uses(sites: tuple[Use, ...]) -> tuple[Use, ...]:
        return tuple([at(use, use.path) for use in sites])

    def card(old: Card) -> Card:
        return replace(
            at(old, old.path),
            methods=tuple([at(method, old.path) for method in old.methods]),
            variants=tuple([at(variant, old.path) for variant in old.variants]),
            uses=uses(old.uses),
        )

    def module(old: Module) -> Module:
        return replace(
            old,
            imports=tuple([at(each, old.path) for each in old.imports]),
            inactive=tuple([at(each, old.path) for each in old.inactive]),
            uses=uses(old.uses),
        )

    if not moves:
        return resolution
    return Resolution(
        [card(each) for each in resolution.cards],
        [module(each) for each in resolution.modules],
        resolution.outside,
        [at(gap, gap.path) for gap in resolution.gaps],
    )
