"""The steps between entries, and the marks that say what each list may lack."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from extractor.graph.doubts import UNREAD, Completeness
from extractor.graph.listing import Omission
from extractor.graph.trails import Hop
from extractor.render.explorer.catalog import ROOT, Catalog, Row
from extractor.render.omissions import mark_of


def step_data(known: Completeness, catalog: Catalog, paths: Collection[str]) -> dict[str, Any]:
    """The steps with an end in `paths`. A target that has no page is given by its name."""
    graph = known.graph
    sets: dict[tuple[str, ...], int] = {(): 0}

    def is_selected(any_id: str) -> bool:
        found = graph.holder(any_id) or graph.modules.get(any_id)
        return bool(found and found.path in paths)

    def row(hop: Hop) -> Row:
        target, how = catalog.stop(hop.target), str(hop.how)
        if target is None:
            how = hop.target.kind if hop.target.kind == "unknown" else "outside"
        place = catalog.file(hop.path), hop.line
        overrides = sets.setdefault(hop.overrides, len(sets))
        ends = catalog.stop(hop.source) or place[0], target or hop.target.name
        return [*ends, *place, how, int(not hop.certain), overrides]

    rows = [
        row(hop)
        for hop in sorted(known.trails.hops, key=lambda hop: (hop.path, hop.line))
        if hop.path in paths
        or hop.source.kind not in ("code", "module", "handler")
        or hop.target.kind not in ("code", "module", "outside", "unknown")
        or any(map(is_selected, (hop.source.id, hop.target.id, *hop.overrides)))
    ]
    return {"steps": rows, "overrides": [[*map(catalog.code, each)] for each in sets]}


def mark_data(known: Completeness, catalog: Catalog) -> dict[str, Any]:
    """Each entry gets the number of one of `lacks`, which has the `marks` of each of its lists."""
    marks: dict[Omission, int] = {}
    lacks: dict[tuple[tuple[str, tuple[int, ...]], ...], int] = {(): 0}
    for number, entry in enumerate(catalog.entries):
        lists = tuple(
            (key, tuple(marks.setdefault(each, len(marks)) for each in omissions))
            for key, omissions in _lists(number, known, catalog)
            if omissions
        )
        entry["lacks"] = lacks.setdefault(lists, len(lacks))
    return {
        "lacks": [*map(dict, lacks)],
        "marks": [[*mark_of(each, known), [*_places(each, known, catalog)]] for each in marks],
    }


def _lists(
    number: int, known: Completeness, catalog: Catalog
) -> Iterator[tuple[str, Iterable[Omission]]]:
    entry, graph = catalog.entries[number], known.graph
    if stop := catalog.stops.get(number):
        callers = known.callers(stop).omissions
        yield "callers", callers
        yield "callees", known.callees(stop).omissions
    if stop and entry["kind"] == "class":
        yield "users", [each for each in callers if each.cause != "handed-on"]
        yield "descendants", known.descendants(stop.id)
        if card := graph.cards.get(stop.id):
            yield "ancestors", known.ancestors(card)
            yield "members", known.members(card)
    if entry["kind"] in ("workspace", "unit", "package", "module"):
        within = "" if entry.get("path", ".") == "." else entry["path"]
        yield "classes", known.gaps(within, "unreadable", "no-card")
        yield "imports", known.gaps(within, "loader", *UNREAD)
        yield "importers", known.gaps("", "loader", *UNREAD)
    if entry["kind"] in ("table", "handler"):
        yield "parts", known.gaps(catalog.entries[entry["parent"]]["path"], "framework")
    if number == ROOT:
        yield "application", known.gaps("", "framework", *UNREAD)
        yield "pins", [Omission("unpinned", "")] * bool(known.unpinned)
        yield "calls", [Omission("unknown-call", "")] * bool(graph.model.unresolved_calls)


def _places(omission: Omission, known: Completeness, catalog: Catalog) -> Iterator[Row]:
    for path, line, stop, note in known.places(omission):
        yield [catalog.file(path), line, stop and catalog.stop(stop), note]
