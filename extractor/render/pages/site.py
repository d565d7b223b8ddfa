"""Which page each card is on, and how one page links to another."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from urllib.parse import quote

from extractor.graph.dependencies import dependencies
from extractor.graph.graph import Graph
from extractor.model.cards import Card
from extractor.model.config import Config
from extractor.model.pages import output_folder
from extractor.model.tree import Gap, Module
from extractor.render.markdown import code, escape
from extractor.render.pages.names import page_stems, slugs, within

INDEX = "index.md"
MAX_LINKS = 40
MAX_MEMBERS = 300
_OF_A_CARD = ("ancestry", "members")
_PAGE_WEIGHT = 240_000
"""An estimate in bytes, with room to spare below the limit of 400 KB."""

Group = tuple[str, str]
"""A unit and one of its packages."""


@dataclass(frozen=True, slots=True)
class Place:
    page: str
    anchor: str
    title: str
    """Tells the card from the others of its package."""
    label: str
    """Tells it from the others of its unit."""
    unit: str
    from_own_page: str
    from_own_unit: str


@dataclass(frozen=True, slots=True)
class Package:
    name: str
    module: Module | None
    parts: dict[str, list[Card]]
    """Its cards by page. Only a large package has more than one."""

    @property
    def page(self) -> str:
        return next(iter(self.parts))

    @property
    def title(self) -> str:
        return self.name or "Top level"


class Site:
    """The pages of a whole workspace. A unit's are laid out when they are first asked for."""

    def __init__(self, graph: Graph, config: Config) -> None:
        self.graph = graph
        self.config = config
        self.units = {unit.name: unit for unit in graph.model.units}
        self.cards = {c.id: c for c in graph.model.cards if config.local_classes or not c.local}
        self.units_with_source = {file.unit for file in graph.model.files}
        self.is_tree = len(self.units_with_source) > 1
        self._packages: dict[str, dict[str, Package]] = {}
        self.places: dict[str, Place] = {}
        self.roots = {known.name for known in graph.model.outside if known.root}
        self.modules: dict[str, dict[str, list[Module]]] = defaultdict(lambda: defaultdict(list))
        for module in graph.model.modules:
            self.modules[module.unit][module.package].append(module)

    def folder(self, unit_path: str) -> str:
        return output_folder(unit_path, self.config.output)

    def cards_of(self, unit: str) -> list[Card]:
        return [card for card in self.graph.cards_of(unit) if card.id in self.cards]

    def packages(self, unit: str) -> dict[str, Package]:
        """Those that have a class or a docstring, by name."""
        if unit not in self._packages:
            self._packages[unit] = self._lay_out(unit)
        return self._packages[unit]

    def place(self, card: Card) -> Place:
        if card.id not in self.places:
            self.packages(card.unit)
        return self.places[card.id]

    @cached_property
    def file_dependencies(self) -> dict[str, Counter[str]]:
        """By path, the number of sites at which it depends on each other path."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for each in dependencies(self.graph.model):
            counts[each.path][each.target_path] += 1
        return counts

    @cached_property
    def dependencies(self) -> dict[str, dict[str, Counter[Group]]]:
        """By unit and package, the number of sites at which it depends on each other group."""
        group = {module.path: (module.unit, module.package) for module in self.graph.model.modules}
        counts: dict[str, dict[str, Counter[Group]]] = defaultdict(lambda: defaultdict(Counter))
        for path, source in group.items():
            for target_path, sites in self.file_dependencies[path].items():
                if (target := group.get(target_path, source)) != source:
                    counts[source[0]][source[1]][target] += sites
        return counts

    @cached_property
    def gaps(self) -> dict[str, list[Gap]]:
        """By unit, without those of the classes that pages leave out."""
        model = self.graph.model
        unit_of = {file.path: file.unit for file in model.files}
        hidden = {(card.path, card.line) for card in model.cards if card.id not in self.cards}
        gaps = defaultdict(list)
        for gap in model.gaps:
            if gap.kind not in _OF_A_CARD or (gap.path, gap.line) not in hidden:
                gaps[unit_of.get(gap.path, "")].append(gap)
        return gaps

    @cached_property
    def gaps_at(self) -> dict[tuple[str, int], list[str]]:
        """What is not known of the class at each path and line."""
        reasons = defaultdict(list)
        for gap in self.graph.model.gaps:
            if gap.kind in _OF_A_CARD:
                reasons[gap.path, gap.line].append(gap.reason)
        return reasons

    def _lay_out(self, unit: str) -> dict[str, Package]:
        modules = {
            package: own
            for package, members in self.modules[unit].items()
            for own in reversed(members)
            if own.name == package
        }
        grouped: dict[str, list[Card]] = {name: [] for name, own in modules.items() if own.doc}
        cards = self.cards_of(unit)
        for card in cards:
            grouped.setdefault(card.package, []).append(card)
        short = {card.id: within(within(card.name, card.module), card.package) for card in cards}
        in_unit = Counter(short.values())
        packages = {}
        for name, stem in sorted(page_stems(grouped).items()):
            parts = {
                f"{stem}-{number}.md" if number > 1 else f"{stem}.md": part
                for number, part in enumerate(_parts(grouped[name]), 1)
            }
            packages[name] = Package(name, modules.get(name), parts)
            in_package = Counter(short[card.id] for card in grouped[name])
            anchors = slugs(card.name for card in grouped[name])
            prefix = stem.removeprefix("package-")
            for page, part in parts.items():
                for card in part:
                    own = short[card.id]
                    anchor = f"class-{anchors[card.name].removeprefix(f'{prefix}.')}"
                    title = own if in_package[own] == 1 else within(card.name, name)
                    label = own if in_unit[own] == 1 else card.public_name
                    near, far = f"[{code(title)}](#{anchor})", f"[{code(label)}]({page}#{anchor})"
                    self.places[card.id] = Place(page, anchor, title, label, unit, near, far)
        return packages


class Links:
    """Links as they are written on one page."""

    def __init__(self, site: Site, unit: str | None, page: str) -> None:
        self.site = site
        self._unit = unit
        self._page = page
        self._folder = site.folder(site.units[unit].path if unit else ".")
        self._to_files: dict[str, str] = {}

    def label(self, class_id: str) -> str:
        """The shortest name that is clear on this page."""
        card = self.site.graph.cards.get(class_id)
        if card is None:
            known = self.site.graph.outside.get(class_id)
            return known.short_name if known and known.mro_complete else class_id
        if card.unit != self._unit or class_id not in self.site.cards:
            return card.public_name
        place = self.site.place(card)
        return place.title if place.page == self._page else place.label

    def to_class(self, class_id: str) -> str:
        place = self.site.places.get(class_id)
        if place is None or place.unit != self._unit:
            return self.to_class_as(class_id, self.label(class_id))
        return place.from_own_page if place.page == self._page else place.from_own_unit

    def to_class_as(self, class_id: str, label: str) -> str:
        """A class without a card on some page is named, but not linked."""
        card = self.site.cards.get(class_id)
        if card is None:
            return code(label)
        place = self.site.place(card)
        here = card.unit == self._unit and place.page == self._page
        page = "" if here else self._href(card.unit, place.page)
        return f"[{code(label)}]({page}#{place.anchor}){self._in_unit(card.unit)}"

    def to_classes(self, class_ids: Iterable[str], limit: int = MAX_LINKS) -> list[str]:
        """Sorted by name, without repeats, and without the classes that pages leave out."""
        shown, known = self.site.cards, self.site.graph.cards
        links = [self.to_class(i) for i in set(class_ids) if i in shown or i not in known]
        return capped(sorted(links, key=_by_label) if len(links) > 1 else links, limit)

    def to_package(self, unit: str, name: str) -> str:
        package = self.site.packages(unit).get(name)
        label = code(name) or "top level"
        link = f"[{label}]({self._href(unit, package.page)})" if package else label
        return link + self._in_unit(unit)

    def to_unit(self, unit: str) -> str:
        return f"[{escape(unit)}]({self._href(unit, INDEX)})"

    def to_file(self, path: str, label: str = "") -> str:
        if path not in self._to_files:
            base = self.site.config.source_url
            target = f"{base.rstrip('/')}/{quote(path)}" if base else self._relative(path)
            self._to_files[path] = target
        return f"[{code(label or path.rpartition('/')[2])}]({self._to_files[path]})"

    def _in_unit(self, unit: str) -> str:
        return "" if unit == self._unit else f" ({escape(unit)})"

    def _href(self, unit: str, page: str) -> str:
        if unit == self._unit:
            return page
        return self._relative(f"{self.site.folder(self.site.units[unit].path)}/{page}")

    def _relative(self, path: str) -> str:
        return quote(posixpath.relpath(f"/{path}", f"/{self._folder}"))


def capped(lines: Sequence[str], limit: int) -> list[str]:
    """The rest is not counted: a count would change with every class, and merge wrongly."""
    return [*lines[:limit], "… and more"] if len(lines) > limit else list(lines)


def _by_label(link: str) -> str:
    """`Rule` before `RuleFactory`."""
    return link.replace("`", " ")


def _parts(cards: list[Card]) -> Iterator[list[Card]]:
    """Cut a package into pages, between modules unless one is too large by itself."""
    part: list[Card] = []
    room = _PAGE_WEIGHT
    for _, members in groupby(cards, key=lambda card: card.module):
        weighed = [(card, _weight(card)) for card in members]
        whole = sum(weight for _, weight in weighed)
        for card, weight in weighed:
            if part and room < (whole if weight <= whole <= _PAGE_WEIGHT else weight):
                yield part
                part, room = [], _PAGE_WEIGHT
            part.append(card)
            room -= weight
            whole -= weight
    yield part


def _weight(card: Card) -> int:
    """About how many bytes a card adds to its page, with its table row and diagram nodes."""
    links = 4 + min(len(card.mro), 12) + min(len(card.subclasses), MAX_LINKS)
    links += len({(use.kind, use.name) for use in card.uses})
    links += min(len({use.name for use in card.used_by}), MAX_LINKS)
    texts = [card.summary, card.summary, card.path]
    texts += [f"{m.name}{m.signature}{m.summary}" for m in card.methods[:MAX_MEMBERS]]
    for values in (card.fields, card.attributes):
        texts += [f"{v.name}{v.type}{v.default}"[:250] for v in values[:MAX_MEMBERS]]
    return (
        links * (30 + len(card.name))
        + 20 * len(texts)
        + len("".join(texts).encode(errors="replace"))
    )
