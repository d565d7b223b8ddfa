"""What a unit's pages show, and on which page each thing is."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from extractor.graph.extending.points import SCRIPT_GROUPS, is_called_plugin
from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.members import parent_ids
from extractor.graph.public import is_private, is_public
from extractor.model.cards import Card
from extractor.model.config import Config
from extractor.model.definitions import Constant, Function
from extractor.model.handlers import Handler, Registration
from extractor.model.pages import output_folder
from extractor.model.tree import EntryPoint, Module, Unit
from extractor.render.pages.names import page_stems, public_package, slugs, within

INDEX = "index.md"
GUIDE = "how-to-extend.md"
DATA_MODEL = "data-model.md"
HANDLERS = "routes-and-handlers.md"
_MAX_PAGE = 400_000
"""In bytes. GitHub shows no Markdown file of over 512 KB."""

Definition = Card | Function | Constant


@dataclass(slots=True)
class Page:
    """The page of a package, with the private packages inside it."""

    package: str
    part: str = ""
    """The first letter of its modules, if the package is too large for one page."""
    modules: list[Module] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    internal: list[Card] = field(default_factory=list)
    """The classes that get one line."""


class Site:
    """The pages of a workspace. A unit's are laid out when they are first asked for."""

    def __init__(self, graph: Graph, config: Config) -> None:
        self.graph = graph
        self.config = config
        self.is_full = config.detail == "full"
        self.units_with_source = set(graph.unit_of.values())
        self.is_tree = len(self.units_with_source) > 1
        self._contents: dict[str, Contents] = {}

    @cached_property
    def handlers(self) -> dict[str, list[Handler]]:
        """By unit."""
        handlers = self.graph.model.handlers
        return grouped((each.unit, each) for each in handlers if each.path not in self.graph.loose)

    @cached_property
    def registrations(self) -> dict[str | None, list[Registration]]:
        """By the id of what is entered."""
        return grouped((each.target_id, each) for each in self.graph.model.registrations)

    def folder(self, unit_path: str) -> str:
        return output_folder(unit_path, self.config.output)

    def contents(self, unit: str) -> "Contents":
        if unit not in self._contents:
            self._contents[unit] = Contents(self, self.graph.units[unit])
        return self._contents[unit]


class Contents:
    """The part of a unit that is its design."""

    def __init__(self, site: Site, unit: Unit) -> None:
        self._site = site
        self._graph = site.graph
        self.unit = unit
        # The root of a tree is not always a unit, and may share its name with one.
        is_unit = site.graph.units.get(unit.name) == unit
        self.has_source = is_unit and unit.name in site.units_with_source
        modules = site.graph.modules_of(unit.name) if is_unit else ()
        cards = site.graph.cards_of(unit.name) if is_unit else ()
        steps: list[Card | Module] = [*cards, *modules]
        migrations = {each.path for each in steps if each.role == "migration"}
        self.migration_folders = sorted({posixpath.dirname(path) for path in migrations})
        hidden = migrations | {module.path for module in modules if module.loose}
        cards = [card for card in cards if card.path not in hidden]
        self.modules = sorted(
            (module for module in modules if module.path not in hidden),
            key=lambda module: (module.name, module.path),
        )
        self._all_cards = sorted(
            (card for card in cards if site.config.local_classes or not card.local),
            key=lambda card: card.name,
        )

    def inside(self, path: str) -> str:
        return path.removeprefix(f"{self.unit.path}/")

    @cached_property
    def tables(self) -> list[Card]:
        return [card for card in self._all_cards if card.table]

    @cached_property
    def handlers(self) -> list[Handler]:
        return self._site.handlers.get(self.unit.name, []) if self.has_source else []

    @cached_property
    def about(self) -> str:
        """The project's description, or else what its one outermost package says of itself."""
        top = min(self.packages, key=len, default="")
        is_whole = top and all(name.startswith(top) for name in self.packages)
        is_repository = self.unit.path == "." and self._site.is_tree
        own = self.packages[top].summary if is_whole and not is_repository else ""
        return self.unit.summary or own

    @cached_property
    def entry_points(self) -> list[tuple[EntryPoint, Definition | None]]:
        """Each with what it names, if the unit defines that."""
        unit = self.unit
        found = [(entry, self._graph.target(entry, unit.name)) for entry in unit.entry_points]
        return [
            (e, to if isinstance(to, Definition) and to.unit == unit.name else None)
            for e, to in found
        ]

    @cached_property
    def is_plugin(self) -> bool:
        """By its own source. A host registers classes that extend its own."""
        cards, unit = self._graph.cards, self.unit

        def parent_units(each: Definition | None) -> set[str]:
            parents = parent_ids(each) if isinstance(each, Card) else ()
            return {cards[parent].unit for parent in parents if parent in cards}

        registered = (to for entry, to in self.entry_points if entry.group not in SCRIPT_GROUPS)
        return unit.path != "." and (
            any(unit.name not in parent_units(target) for target in registered)
            or (is_called_plugin(unit) and any(parent_units(c) - {unit.name} for c in self.cards))
        )

    @cached_property
    def _entry_ids(self) -> set[str]:
        return {target.id for _, target in self.entry_points if target}

    def _is_offered(self, each: Definition) -> bool:
        """Or it cannot be imported at all, and is not meant to be private."""
        if self._site.is_full or is_public(each) or each.id in self._entry_ids:
            return True
        is_local = isinstance(each, Card) and each.local
        return (is_local or each.module.endswith(".__main__")) and not is_private(each.name)

    @cached_property
    def cards(self) -> list[Card]:
        """The classes that get a card. A private base does, as it gives others public members."""
        offered = {card.id for card in self._all_cards if self._is_offered(card)}
        bases = {base for c in self._all_cards if c.id in offered for base in c.mro_ids}
        return [
            card
            for card in self._all_cards
            if card.id in offered or (card.id in bases and not is_private(card.module))
        ]

    @cached_property
    def internal(self) -> list[Card]:
        """The other classes of private modules, unless their own name is private too."""
        return [
            card
            for card in self._all_cards
            if is_private(card.module)
            and not self._is_offered(card)
            and not is_private(within(card.name, card.module))
            and "unnamed" not in card.flags
        ]

    @cached_property
    def shown(self) -> dict[str, Card]:
        both = sorted((*self.cards, *self.internal), key=lambda card: card.name)
        return {card.id: card for card in both}

    def definitions(self, module: Module) -> list[Function | Constant]:
        """Constants, then functions. A name such as `__version__` is no design."""
        found = [
            each
            for each in self._graph.definitions_in(module.path)
            if self._is_offered(each)
            and (isinstance(each, Function) or not each.short_name.startswith("__"))
        ]
        return sorted(found, key=lambda each: (isinstance(each, Function), each.name))

    def exports(self, module: Module) -> list[str]:
        names = module.listed or [name for name in module.reexports if not name.startswith("_")]
        return sorted(set(names)) if self._shows_module(module) else []

    def summary(self, module: Module) -> str:
        """A package says its own elsewhere, and so does a Ruby file that is named for a class."""
        is_told = module.name == module.package or module.name in self._card_names
        return "" if is_told or not self._shows_module(module) else module.summary

    @cached_property
    def _card_names(self) -> set[str]:
        return {card.name for card in self._all_cards if card.name == card.module}

    def _shows_module(self, module: Module) -> bool:
        return self._site.is_full or not is_private(module.name)

    @cached_property
    def packages(self) -> dict[str, Module]:
        """The own module of each package that is shown."""
        return {m.name: m for m in self.modules if m.name == m.package and self._shows_module(m)}

    @cached_property
    def pages(self) -> dict[str, Page]:
        """By file name. A plugin, or a unit of one package, is all in its index."""
        site = self._site
        if self.is_plugin and not site.is_full:
            whole = self._by_package(lambda package: "").get("", Page(""))
            if self._size(whole) <= _MAX_PAGE:
                return {INDEX: whole}
        packages = self._by_package(str if site.is_full else public_package)
        if site.is_full:
            packages |= {
                n: Page(n) for n, m in self.packages.items() if m.doc and n not in packages
            }
        stems = page_stems(packages)
        pages = {
            f"{stems[name]}{'-' * bool(part.part)}{part.part}.md": part
            for name in sorted(packages)
            for part in self._parts(packages[name])
        }
        return dict.fromkeys([INDEX], *pages.values()) if len(pages) == 1 else pages

    def _by_package(self, page_package: Callable[[str], str]) -> dict[str, Page]:
        pages: dict[str, Page] = {}

        def page_of(package: str) -> Page:
            name = page_package(package)
            return pages.setdefault(name, Page(name))

        for module in self.modules:
            if self.summary(module) or self.definitions(module) or self.exports(module):
                page_of(module.package).modules.append(module)
        for card in self.cards:
            page_of(card.package).cards.append(card)
        for card in self.internal:
            page_of(card.package).internal.append(card)
        return pages

    @cached_property
    def places(self) -> dict[str, tuple[str, str]]:
        """The page and the anchor of each card."""
        places: dict[str, tuple[str, str]] = {}
        for file_name, page in self.pages.items():
            names = {card.id: within(card.name, page.package) for card in page.cards}
            anchors = slugs(names.values())
            places |= {key: (file_name, f"class-{anchors[name]}") for key, name in names.items()}
        return places

    def _parts(self, page: Page) -> Iterator[Page]:
        if self._size(page) <= _MAX_PAGE:
            yield page
            return

        def letter(module: str) -> str:
            first = within(module, page.package).lstrip("_")[:1].lower()
            return first if first.isascii() and first.isalpha() else "0"

        modules = grouped((letter(module.name), module) for module in page.modules)
        cards = grouped((letter(card.module), card) for card in page.cards)
        internal = grouped((letter(card.module), card) for card in page.internal)
        for key in sorted({*modules, *cards, *internal}):
            parts = modules.get(key, []), cards.get(key, []), internal.get(key, [])
            yield Page(page.package, key, *parts)

    def _size(self, page: Page) -> int:
        """An estimate of its bytes."""
        lines = sum(len(self.definitions(module)) + 1 for module in page.modules)
        for card in page.cards:
            lines += 3 + len(card.fields) + len(card.attributes) + len(card.methods)
            lines += (len(card.uses) + len(card.used_by)) // 4 if self._site.is_full else 0
        return 110 * (lines + len(page.internal))
