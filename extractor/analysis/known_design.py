"""Remember the pages of a whole workspace's design, which most edits leave as it is.

It is asked first, and needs no roles. Where it knows nothing, `KnownPages` finds what changed.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from extractor.analysis.cache import Cache
from extractor.analysis.known_pages import digest_without_lines
from extractor.model.config import Config
from extractor.model.patterns import PatternsByUnit
from extractor.model.tree import Model

_RECORDS_PER_DIGEST = 20  # Short texts reuse their memory, and fresh memory is slow.


class KnownDesign:
    """`settings` is a digest of the config and the built-in templates."""

    def __init__(
        self, cache: Cache, settings: str, model: Model, patterns: PatternsByUnit, config: Config
    ) -> None:
        lists = {id(found): found for found in patterns.values()}
        signals = (p.signals for found in lists.values() for p in found)
        reads_calls = any(key == "calls" for each in signals for key, _ in each.walk())
        self._key = ""
        if config.detail != "full" and not reads_calls:
            numbers = {key: number for number, key in enumerate(lists)}
            used = [numbers[id(found)] for found in patterns.values()]
            self._key = cache.key(settings, ascii([*lists.values()]), used, _design_of(model))
        self._cache = cache
        self._stored = frozenset((cache.get(self._key) or b"").decode().split())
        self._known = set(self._stored)

    def has(self, about: bytes, pages: Mapping[str, str]) -> bool:
        """`about` names the unit, with what else than the model its pages depend on."""
        return self._entry(about, pages) in self._known

    def add(self, about: bytes, pages: Mapping[str, str]) -> None:
        self._known.add(self._entry(about, pages))

    def save(self) -> None:
        if self._key and self._known != self._stored:
            self._cache.put(self._key, " ".join(self._known).encode())

    def _entry(self, about: bytes, pages: Mapping[str, str]) -> str:
        return self._cache.key(about, sorted(pages.items()))


def _design_of(model: Model) -> tuple[object, ...]:
    """All of the model but what bodies use, and its lines."""
    lists: dict[str, Sequence[object]] = {
        "cards": [replace(card, uses=(), used_by=()) for card in model.cards],
        "modules": [replace(module, uses=(), mentions=()) for module in model.modules],
        "functions": [replace(function, used_by=()) for function in model.functions],
        "constants": [replace(constant, used_by=()) for constant in model.constants],
    }
    digests = [
        digest_without_lines(key, records[start : start + _RECORDS_PER_DIGEST])
        for key, records in lists.items()
        for start in range(0, len(records), _RECORDS_PER_DIGEST)
    ]
    rest = replace(
        model,
        **dict.fromkeys(
            (*lists, "calls", "unresolved_calls", "outside_calls", "accesses", "missing_names"), ()
        ),
    )
    # Which class a gap is about goes by their lines.
    with_gaps = {gap.path for gap in model.gaps}
    lines = [card.line for card in model.cards if card.path in with_gaps]
    return digests, digest_without_lines(rest), lines, [gap.line for gap in model.gaps]
