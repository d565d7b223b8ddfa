"""Remember which pages a model gave, so that an edit which changes no design renders nothing.

An entry holds nothing: its key is a digest of this program, the config, the model and the pages.
So a lost or damaged cache can only cost time.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec.structs import replace

from extractor.analysis.cache import Cache, code_digest
from extractor.model.config import Config
from extractor.model.tree import Model, Unit

# No string can hold this, since a quote in one is escaped.
_LINE = re.compile(rb',"line":\d+')


class KnownPages:
    """For the built-in templates only: a user's may print line numbers."""

    def __init__(self, cache: Cache, model: Model, config: Config, templates: Path) -> None:
        self._cache = cache
        self._inputs = sha256(_program() + ascii(config).encode())
        for template in sorted(templates.iterdir()):
            self._inputs.update(template.read_bytes())
        modules = tuple(replace(module, names=()) for module in model.modules)  # On no page.
        self._inputs.update(_LINE.sub(b"", msgspec.json.encode(replace(model, modules=modules))))
        self._inputs.update(msgspec.json.encode(_cards_at_each_gap(model)))

    def has(self, unit: Unit, pages: Mapping[str, str]) -> bool:
        return self._cache.get(self._key(unit, pages)) is not None

    def add(self, unit: Unit, pages: Mapping[str, str]) -> None:
        self._cache.put(self._key(unit, pages), b"")
        self._cache.prune()

    def _key(self, unit: Unit, pages: Mapping[str, str]) -> str:
        digest = self._inputs.copy()
        digest.update(ascii(unit).encode())
        digest.update(msgspec.msgpack.encode(sorted(pages.items())))
        return digest.hexdigest()[:40]


def _cards_at_each_gap(model: Model) -> list[list[str]]:
    """The one use that pages make of line numbers."""
    cards = defaultdict(list)
    for card in model.cards:
        cards[card.path, card.line].append(card.id)
    return [cards[gap.path, gap.line] for gap in model.gaps]


@cache
def _program() -> bytes:
    return code_digest(("checks", "graph", "model", "render"), ["jinja2"])
