"""Remember which pages a design gave, so that only those whose design changed are rendered.

An entry holds nothing: its key is a digest of this program, the config, the design and the pages.
So a lost or damaged cache can only cost time. A key must cover all that its pages may print.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from extractor.analysis.cache import Cache
from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.members import parent_ids
from extractor.model.cards import Card
from extractor.model.config import Config
from extractor.model.definitions import Function
from extractor.model.tree import Module, Unit

_LINE = b',"line":'  # No string can hold this, since a quote in one is escaped.


class KnownPages:
    """For the built-in templates only: a user's may print anything, line numbers too."""

    def __init__(self, cache: Cache, settings: str, graph: Graph, config: Config) -> None:
        self._cache = cache
        self._graph = graph
        self._config = config
        self._is_full = config.detail == "full"
        self._settings = settings
        self._files: dict[str, dict[str, bytes]] = {}
        self._outlines: dict[str, bytes] = {}

    def has(self, design: bytes, pages: Mapping[str, str]) -> bool:
        return self._cache.get(self._key(design, pages)) is not None

    def add(self, design: bytes, pages: Mapping[str, str]) -> None:
        self._cache.put(self._key(design, pages), b"")

    def of_unit(self, unit: Unit) -> bytes:
        """The design that all of its pages show. Those of the root show every unit's."""
        names = sorted(self._graph.units) if unit.path == "." else [unit.name]
        return digest_without_lines(
            unit, [(self._outline(name), self._files_of(name)) for name in names]
        )

    def of_files(self, unit: Unit, paths: Iterable[str], page_names: Iterable[str]) -> bytes:
        """The design that the page of one package shows."""
        files = self._files_of(unit.name)
        own = [files[path] for path in sorted(paths)]
        return digest_without_lines(self._outline(unit.name), own, sorted(page_names))

    def _key(self, design: bytes, pages: Mapping[str, str]) -> str:
        return self._cache.key(self._settings, design, sorted(pages.items()))

    def _cards(self, unit: str) -> list[Card]:
        return [c for c in self._graph.cards_of(unit) if self._config.local_classes or not c.local]

    def _outline(self, unit: str) -> bytes:
        """What any of its pages may say of another: names, parents, and what they link to."""
        if unit not in self._outlines:
            graph, cards = self._graph, self._cards(unit)
            named = {each for card in cards for each in (card.id, *parent_ids(card))}
            tables = (card.table for card in cards if card.table)
            named.update(each.target_id or "" for table in tables for each in table.relations)
            if self._is_full:
                named.update(each for card in cards for each in card.mro_ids)
                named.update(use.id or use.name for card in cards for use in card.uses)
            modules = graph.modules_of(unit)
            packages = [
                (m.name, m.summary, m.doc * self._is_full) for m in modules if m.name == m.package
            ]
            exports = [m.exports for m in modules] if graph.units[unit].entry_points else []
            self._outlines[unit] = digest_without_lines(
                graph.units[unit], packages, exports, [self._identity(i) for i in sorted(named)]
            )
        return self._outlines[unit]

    def _identity(self, any_id: str) -> object:
        graph = self._graph
        found = graph.definition(any_id)
        if found is None:
            return self._outside.get(any_id)
        place = found.id, found.public_name, found.visibility, found.path, found.package
        if not isinstance(found, Card):
            return place, graph.units[found.unit].path
        ancestry = parent_ids(found), found.mro_ids, found.metaclass, found.error
        return place, graph.units[found.unit].path, found.module, ancestry

    @cached_property
    def _outside(self) -> dict[str, bytes]:
        """Hundreds of plugins may share one."""
        return {name: digest_without_lines(known) for name, known in self._graph.outside.items()}

    @cached_property
    def _registered(self) -> dict[str, list[object]]:
        """The handlers and registrations of each file."""
        model = self._graph.model
        return grouped(
            (each.path, each) for found in (model.handlers, model.registrations) for each in found
        )

    def _files_of(self, unit: str) -> dict[str, bytes]:
        """A digest of the declarations in each file."""
        if unit not in self._files:
            cards = grouped((card.path, card) for card in self._cards(unit))
            modules = self._graph.modules_of(unit)
            self._files[unit] = {m.path: self._file(m, cards.get(m.path, [])) for m in modules}
        return self._files[unit]

    def _file(self, module: Module, cards: list[Card]) -> bytes:
        graph, is_full = self._graph, self._is_full
        imported = {
            (found.path, found.type_only, found.in_function, unit, graph.units[unit].path)
            for found in module.imports
            if (is_full or not found.in_function) and (unit := graph.unit_of.get(found.path or ""))
        }
        gaps = [
            (gap.reason, gap.kind, [card.id for card in cards if card.line == gap.line])
            for gap in graph.gaps_in(module.path)
            if is_full or not gap.in_function
        ]
        definitions = [
            replace(each, used_by=(), public_names=())
            if is_full or isinstance(each, Function)
            else replace(each, used_by=(), public_names=(), value=None)
            for each in graph.definitions_in(module.path)
        ]
        about = module.path, module.name, module.package, module.summary
        registered = self._registered.get(module.path), module.role
        offered = module.listed, module.reexports
        return digest_without_lines(
            about,
            registered,
            offered,
            sorted(imported),
            gaps,
            definitions,
            [*map(self._card, cards)],
        )

    def _card(self, card: Card) -> Card:
        if self._is_full:
            users = (use for use in card.used_by if self._graph.unit_of.get(use.path) == card.unit)
            return replace(card, subclasses=(), evidence=(), used_by=tuple(users), public_names=())
        attributes = [
            replace(each, type=None, resolved_type=None, typed_in_method=False)
            if each.typed_in_method
            else each
            for each in card.attributes
            if each.visibility != "private" or each.default is not None
        ]
        return replace(
            card,
            subclasses=(),
            evidence=(),
            used_by=(),
            public_names=(),
            uses=(),
            attributes=tuple(attributes),
        )


def digest_without_lines(*values: object) -> bytes:
    pieces = msgspec.json.encode(values).split(_LINE)
    return sha256(_LINE.join([piece.lstrip(b"0123456789") for piece in pieces])).digest()
