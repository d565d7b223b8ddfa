"""The index of a unit, and that of a workspace with several."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from extractor.model.cards import Card
from extractor.model.tree import Unit
from extractor.render.markdown import code, escape
from extractor.render.pages.cards import shortened, summary
from extractor.render.pages.extension import ExtensionPoint, Implementers
from extractor.render.pages.names import enclosing
from extractor.render.pages.overview import (
    Overview,
    package_overview,
    unit_dependencies,
    unit_overview,
)
from extractor.render.pages.package import Table, one_line_summary, table
from extractor.render.pages.site import INDEX, MAX_LINKS, Links, Package, Site, capped

_MAX_ROWS = 300
_TOO_MANY_FOR_KEYS = 400
_MANY_PACKAGES = 30
_MAX_DEPTH = 10
_KEY_CLASSES = 4
_MAIN_BASES = 15
_MANY_SUBCLASSES = 4


class WorkspaceView(Struct, frozen=True):
    overview: Overview | None
    units: Table


class IndexView(Struct, frozen=True, kw_only=True):
    title: str
    summary: str = ""
    workspace: WorkspaceView | None = None
    depends_on: Sequence[str] = ()
    overview: Overview | None = None
    packages: Table | None = None
    extension_points: Sequence[ExtensionPoint] = ()
    informal_points: Sequence[ExtensionPoint] = ()
    main_bases: Table | None = None
    entry_points: Table | None = None
    exceptions: Sequence[str] = ()
    values: Table | None = None
    gaps: Sequence[str] = ()
    all_packages: Table | None = None


def workspace_view(site: Site, links: Links) -> WorkspaceView:
    weights = unit_dependencies(site)
    needs = defaultdict(list)
    for source, target in sorted(weights):
        needs[source].append(links.to_unit(target))
    rows = [
        [links.to_unit(name), one_line_summary(_about(site, unit)), _joined(needs[name])]
        for name, unit in sorted(site.units.items())
        if name in site.units_with_source
    ]
    return WorkspaceView(unit_overview(weights), table("", ("Unit", "Summary", "Depends on"), rows))


def index_view(site: Site, unit: Unit, implementers: Implementers) -> IndexView:
    links = Links(site, unit.name, INDEX)
    cards = site.cards_of(unit.name)
    needs = {target for to in site.dependencies[unit.name].values() for target, _ in to}
    packages = site.packages(unit.name)
    every = _package_table(unit, {name: [each] for name, each in packages.items()}, links)
    main = _main_packages(packages)
    concrete = [card for card in cards if not implementers.is_point(card)]
    values = [_value_row(c, links) for c in cards if c.value and "unnamed" not in c.flags]
    gaps = sorted({(gap.path, gap.reason) for gap in site.gaps[unit.name]})
    gap_lines = [
        f"{links.to_file(path, _in_unit(path, unit))}: {summary(why)}" for path, why in gaps
    ]
    return IndexView(
        title=escape(unit.name),
        summary=summary(_about(site, unit)),
        workspace=workspace_view(site, links) if unit.path == "." and site.is_tree else None,
        depends_on=[links.to_unit(name) for name in sorted(needs - {unit.name})],
        overview=package_overview(site, unit.name),
        packages=_package_table(unit, main, links) if main else every,
        extension_points=implementers.abstract(cards, links),
        informal_points=implementers.informal(cards, links),
        main_bases=_table(("Class", "Summary", "Some subclasses"), _main_bases(concrete, links)),
        entry_points=_table(("Group", "Name", "Target"), _entry_points(unit, cards, links)),
        exceptions=_exception_tree([card for card in cards if card.error], links),
        values=_table(("Class", "Fields", "Summary"), values),
        gaps=capped(gap_lines, _MAX_ROWS),
        all_packages=every if main else None,
    )


def _in_unit(path: str, unit: Unit) -> str:
    return path.removeprefix(f"{unit.path}/")


def _table(columns: Sequence[str], rows: list[list[str]], limit: int = _MAX_ROWS) -> Table | None:
    if len(rows) > limit:
        rows = [*rows[:limit], ["… and more", "", ""]]
    return table("", columns, rows) if rows else None


def _joined(links: Sequence[str], limit: int = MAX_LINKS) -> str:
    return ", ".join(capped(links, limit))


def _about(site: Site, unit: Unit) -> str:
    """The project's description, or else what its outermost package says of itself."""
    packages = site.packages(unit.name)
    top = min(packages, key=len, default="")
    module = packages[top].module if top and all(p.startswith(top) for p in packages) else None
    return unit.summary or (module.summary if module else "")


def _foremost(cards: Iterable[Card], score: Callable[[Card], Any], count: int) -> list[Card]:
    """Listed by name and not by rank, which would change with every use."""
    public = [card for card in cards if card.visibility == "public" and "unnamed" not in card.flags]
    return sorted(sorted(public, key=score, reverse=True)[:count], key=lambda card: card.name)


def _importance(card: Card) -> tuple[bool, int]:
    """A key class does much and is much used. Being re-exported is a sign too."""
    reach = 1 + len(card.subclasses) + len({use.path for use in card.used_by})
    is_offered = "._" not in card.public_name
    return is_offered, reach * (1 + len(card.methods)) * (1 + (card.public_name != card.name))


def _main_packages(packages: Mapping[str, Package]) -> dict[str, list[Package]]:
    """Many packages, folded into a few around them. Empty if that is not needed, or no help."""
    paths = {name: [*enclosing(name), name] for name in packages}
    deepest = max(map(len, paths.values())) if len(packages) > _MANY_PACKAGES else 0
    for depth in range(deepest - 1, 0, -1):
        folded = defaultdict(list)
        for name, package in packages.items():
            folded[paths[name][:depth][-1]].append(package)
        if len(folded) <= _MANY_PACKAGES:
            return folded if len(folded) > 1 else {}
    return {}


def _package_table(unit: Unit, groups: Mapping[str, list[Package]], links: Links) -> Table | None:
    rows, count = [], _KEY_CLASSES if len(groups) < _TOO_MANY_FOR_KEYS else 0
    for name, packages in sorted(groups.items()):
        cards = [card for each in packages for part in each.parts.values() for card in part]
        own = next((each.module for each in packages if each.name == name), None)
        key = [
            links.to_class_as(card.id, links.site.place(card).title)
            if card.package == name
            else links.to_class(card.id)
            for card in _foremost([c for c in cards if not c.error] or cards, _importance, count)
        ]
        about = one_line_summary(own.summary if own else "")
        rows.append([links.to_package(unit.name, name), about, _joined(key)])
    return _table(("Package", "Summary", "Key classes"), rows, limit=len(rows))


def _main_bases(cards: Sequence[Card], links: Links) -> list[list[str]]:
    """Much code is extended by subclassing classes that are not marked abstract."""
    extended = [
        card for card in cards if len(card.subclasses) >= _MANY_SUBCLASSES and not card.error
    ]
    return [
        [
            links.to_class(card.id),
            one_line_summary(card.summary),
            ", ".join(links.to_classes(links.site.graph.children(card.id))[:3]),
        ]
        for card in _foremost(extended, lambda card: len(card.subclasses), _MAIN_BASES)
    ]


def _entry_points(unit: Unit, cards: Sequence[Card], links: Links) -> list[list[str]]:
    ids = {name: card.id for card in cards for name in (card.public_name, card.name)}
    return [
        [
            code(entry.group),
            code(entry.name),
            links.to_class_as(ids.get(entry.target.replace(":", "."), ""), entry.target),
        ]
        for entry in unit.entry_points
    ]


def _value_row(card: Card, links: Links) -> list[str]:
    fields = _joined([code(shortened(field.name)) for field in card.fields], 10)
    return [links.to_class(card.id), fields, one_line_summary(card.summary)]


def _exception_tree(errors: Sequence[Card], links: Links) -> list[str]:
    """The lines of a nested list, from the language's own exceptions down."""
    graph = links.site.graph

    def error_bases(class_id: str) -> list[str]:
        card, known = graph.cards.get(class_id), graph.outside.get(class_id)
        bases = card.base_ids if card else known.bases if known else ()
        return [b for b in bases if (p := graph.cards.get(b) or graph.outside.get(b)) and p.error]

    children: dict[str | None, list[str]] = defaultdict(list)
    parents: dict[str, list[str]] = {}
    for card in errors:
        node: str | None = card.id
        while node and node not in parents:
            parents[node] = error_bases(node)
            main = next(iter(parents[node]), None)
            children[main].append(node)
            node = main

    def below(node: str | None, depth: int) -> list[tuple[str, int]]:
        return [(child, depth) for child in sorted(children[node], key=links.label, reverse=True)]

    lines: list[str] = []
    pending = below(None, 0)
    while pending and len(lines) < 2 * _MAX_ROWS:
        node, depth = pending.pop()
        line = f"{'    ' * min(depth, _MAX_DEPTH)}- {links.to_class(node)}"
        if others := parents[node][depth <= _MAX_DEPTH :]:
            line += f" (also a kind of {_joined([code(links.label(other)) for other in others])})"
        if node in graph.cards and graph.cards[node].summary:
            line += f" — {one_line_summary(graph.cards[node].summary)}"
        lines.append(line)
        pending += below(node, depth + 1)
    return [*lines, "- … and more"] if pending else lines
