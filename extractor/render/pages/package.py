"""The page of one package, or of one part of a large one."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from extractor.model.cards import Card
from extractor.model.tree import Module
from extractor.render.markdown import cell, code, escape, paragraphs
from extractor.render.pages.cards import CardView, card_view, shortened, summary
from extractor.render.pages.hierarchy import Diagram, diagrams
from extractor.render.pages.names import within
from extractor.render.pages.site import INDEX, MAX_LINKS, Links, Package, Site, capped

_MAX_DOC = 20_000
_MAX_MODULES = 300
_ONE_LINE = 120


class Table(Struct, frozen=True):
    """Cells that are ready for a table. A column that would be empty is left out."""

    title: str
    columns: list[str]
    rows: list[list[str]]


class PackageView(Struct, frozen=True):
    title: str
    unit: str
    doc: str
    parts: list[str]
    depends_on: list[str]
    modules: Table | None
    tables: list[Table]
    diagrams: list[Diagram]
    cards: list[CardView]


def table(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    kept = [number for number in range(len(columns)) if any(row[number] for row in rows)]
    return Table(title, [columns[n] for n in kept], [[cell(row[n]) for n in kept] for row in rows])


def one_line_summary(text: str) -> str:
    return summary(text, _ONE_LINE)


def package_view(site: Site, unit: str, package: Package, page: str) -> PackageView:
    links = Links(site, unit, page)
    cards = package.parts[page]
    first = page == package.page
    number = list(package.parts).index(page) + 1
    targets = sorted(site.dependencies[unit][package.name])
    doc = package.module.doc if package.module and first else ""
    return PackageView(
        title=escape(package.title) + ("" if first else f", part {number}"),
        unit=f"[{escape(unit)}]({INDEX})",
        doc=paragraphs(shortened(doc, _MAX_DOC)),
        parts=_parts(package, page),
        depends_on=capped([links.to_package(*to) for to in targets if first], MAX_LINKS),
        modules=_modules(site.modules[unit][package.name], package, links) if first else None,
        tables=_tables(cards, links),
        diagrams=diagrams(cards, links),
        cards=[card_view(card, links) for card in cards],
    )


def _parts(package: Package, current: str) -> list[str]:
    if len(package.parts) == 1:
        return []
    lines = []
    for number, (page, cards) in enumerate(package.parts.items(), 1):
        first, last = (code(within(card.name, package.name)) for card in (cards[0], cards[-1]))
        name = f"**Part {number}**" if page == current else f"[Part {number}]({page})"
        lines.append(f"{name}: {first} to {last}")
    return lines


def _modules(modules: Sequence[Module], package: Package, links: Links) -> Table | None:
    """Those that say what they are for. A Ruby file goes by its class, which has a row already."""
    told = {package.name, *(card.name for part in package.parts.values() for card in part)}
    rows = [
        [links.to_file(each.path, within(each.name, each.package)), one_line_summary(each.summary)]
        for each in modules
        if each.summary and each.name not in told
    ]
    if len(rows) > _MAX_MODULES:
        rows[_MAX_MODULES:] = [["… and more", ""]]
    return table("", ("Module", "Summary"), rows) if rows else None


def _tables(cards: Sequence[Card], links: Links) -> list[Table]:
    """The classes that have no role, then a table for each role. Errors come last."""
    rows: dict[str, list[list[str]]] = defaultdict(list)
    for card in cards:
        is_plain = card.module == card.package or card.name in (card.module, card.package)
        module = "" if is_plain else code(within(card.module, card.package))
        bases = ", ".join([code(links.label(base)) for base in card.base_ids])
        rows[card.role or ""].append(
            [links.to_class(card.id), module, bases, one_line_summary(card.summary)]
        )
    columns = ("Class", "Module", "Bases", "Summary")
    return [
        table(f"Role: {escape(role)}" if role else "", columns, rows[role])
        for role in sorted(rows, key=lambda role: (role == "error", role))
    ]
