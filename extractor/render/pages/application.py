"""The values of a unit's data model, and of its list of handlers."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from extractor.graph.grouping import grouped
from extractor.graph.names import steps
from extractor.model.cards import Card
from extractor.model.handlers import ALTERNATIVES, Handler, HandlerKind
from extractor.model.tables import Column, Relation
from extractor.render.entity_diagram import drawn_relations, entity_of, er_diagram
from extractor.render.markdown import code, fence, plain
from extractor.render.pages.links import Links, short_name
from extractor.render.pages.site import DATA_MODEL, HANDLERS, INDEX, Contents, Site
from extractor.render.pages.values import Table, summary, table

_MAX_TABLES = 12
_MAX_RELATIONS = 30
"""In one diagram. A single table with more has a diagram of its own."""
_MAX_DRAWN = 200
TITLES: dict[HandlerKind, str] = {
    "route": "Routes",
    "command": "Commands",
    "task": "Tasks",
    "signal": "Signal receivers",
    "hook": "Hooks",
}


class TableView(Struct, frozen=True):
    name: str
    link: str
    lines: list[str]


class PackageTables(Struct, frozen=True):
    title: str
    diagrams: list[str]
    tables: list[TableView]


class DataModelView:
    def __init__(self, site: Site, contents: Contents) -> None:
        self._contents = contents
        self._links = Links(site, contents.unit.name, DATA_MODEL)
        self.unit = f"[{plain(contents.unit.name)}]({INDEX})"

    @property
    def packages(self) -> list[PackageTables]:
        by_package = grouped((card.package, card) for card in self._contents.tables)
        by_name = {card.table.full_name: card for card in self._contents.tables[::-1] if card.table}
        return [
            PackageTables(
                code(package) or "Top level",
                [
                    *filter(
                        None,
                        map(self._diagram, _parts([_with_bare_keys(c, by_name) for c in cards])),
                    )
                ],
                [self._table(card) for card in cards],
            )
            for package, cards in sorted(by_package.items())
        ]

    def _diagram(self, cards: Sequence[Card]) -> str:
        relations = [relation for _, relation in drawn_relations(cards)]
        if not 0 < len(relations) <= _MAX_DRAWN:
            return ""
        labels = {entity_of(each): steps(each.target)[-1] for each in relations}
        labels |= {card.id: short_name(card) for card in cards}
        return fence(er_diagram(cards, labels), "mermaid")

    def _table(self, card: Card) -> TableView:
        assert card.table
        lines = [*map(_column, card.table.columns), *map(self._relation, card.table.relations)]
        return TableView(code(card.table.full_name), self._links.to(card.id), lines)

    def _relation(self, relation: Relation) -> str:
        target = self._links.to(relation.target_id) if relation.target_id else code(relation.target)
        notes = [relation.kind, *["optional"] * relation.optional]
        notes += [f"through {code(relation.through)}"] if relation.through else []
        notes += [f"back as {code(relation.reverse)}"] if relation.reverse else []
        return f"Relation {code(relation.name)} to {target} ({'; '.join(notes)})"


def _column(column: Column) -> str:
    marks = {
        "primary key": column.primary_key,
        "foreign key"
        + f" to {code(column.references or '')}" * bool(column.references): column.foreign_key,
        "unique": column.unique,
        "nullable": column.nullable,
    }
    notes = "; ".join(mark for mark, holds in marks.items() if holds)
    written = f"{column.name}: {column.type}" if column.type else column.name
    return f"Column {code(written)}" + f" ({notes})" * bool(notes)


def _with_bare_keys(card: Card, by_name: Mapping[str, Card]) -> Card:
    """A foreign key with no relation beside it is drawn as one."""
    assert card.table
    related = {each.target_id for each in card.table.relations}
    bare = [
        Relation(column.name, "many-to-one", target.name, target.id, column.nullable)
        for column in card.table.columns
        if (target := by_name.get(column.references or "")) and target.id not in related
    ]
    return replace(card, table=replace(card.table, relations=(*card.table.relations, *bare)))


def _parts(cards: Sequence[Card]) -> Iterator[list[Card]]:
    """Tables of one module tend to belong together."""
    part: list[Card] = []
    for card in cards:
        larger = [*part, card]
        is_full = len(larger) > _MAX_TABLES or len([*drawn_relations(larger)]) > _MAX_RELATIONS
        if part and is_full:
            yield part
            larger = [card]
        part = larger
    yield part


class HandlersView:
    def __init__(self, site: Site, contents: Contents) -> None:
        self._graph, self._contents = site.graph, contents
        self._links = Links(site, contents.unit.name, HANDLERS)
        self.unit = f"[{plain(contents.unit.name)}]({INDEX})"

    @property
    def tables(self) -> list[Table]:
        by_kind = grouped((each.kind, self._row(each)) for each in self._contents.handlers)
        columns = ("Key", "Guards", "Target", "Summary")
        found = (table(columns, dict.fromkeys(by_kind.get(k, ())), t) for k, t in TITLES.items())
        return list(filter(None, found))

    @property
    def gaps(self) -> list[str]:
        """Those outside files with tables, whose gaps are about columns and relations."""
        contents = self._contents
        with_tables = {card.path for card in contents.tables}
        found = {
            (module.path, gap.reason)
            for module in contents.modules
            if module.path not in with_tables
            for gap in self._graph.gaps_in(module.path)
            if gap.kind == "framework"
        }
        return [
            f"{self._links.to_file(path, contents.inside(path))}: {summary(reason)}"
            for path, reason in sorted(found)
        ]

    def _row(self, handler: Handler) -> tuple[str, ...]:
        guards = ", ".join(
            code(ALTERNATIVES.join(map(_short, name.split(ALTERNATIVES))))
            + (state and f" ({state})")
            for name, state in handler.guard_states.items()
        )
        found = self._graph.holder(handler.target_id)
        is_ours = found is not None and found.unit == handler.unit
        target = self._links.to_file(
            found.path if found and is_ours else handler.path, handler.target
        )
        return code(handler.label), guards and f"behind {guards}", target, summary(handler.summary)


def _short(guard: str) -> str:
    """Without its module, but with the class or object that it belongs to."""
    *owners, last = [guard] if "${" in guard else guard.split(".")
    return f"{owners[-1]}.{last}" if owners and owners[-1][:1].isupper() else last
