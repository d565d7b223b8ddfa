"""The hosts outside the workspace, as entries that modules depend on."""

from collections.abc import Collection

from extractor.graph.graph import Graph
from extractor.graph.hosts import PLUGGING, is_named_after, outside_hosts
from extractor.render.explorer.catalog import ROOT, Catalog, Row


def add_hosts(graph: Graph, catalog: Catalog, paths: Collection[str]) -> list[Row]:
    """Returns rows like those of imports. A file that imports nothing of it counts all the same."""
    versions = {each.name: each.version for each in graph.model.distributions}
    imports: dict[tuple[int, int, int], Row] = {}
    for name, every in outside_hosts(graph).items():
        if not (uses := [use for use in every if use.path in paths]):
            continue
        rows = [
            [
                catalog.file(use.path),
                use.line,
                catalog.code(use.user_id),
                use.how,
                use.name,
                use.is_private,
            ]
            for use in uses
        ]
        named = {unit.name for unit in graph.model.units if is_named_after(unit, name)}
        plugging = (u for u in uses if u.how in PLUGGING or graph.unit_of.get(u.path) in named)
        plugged = sorted({catalog.file(use.path) for use in plugging})
        facts = {"id": name, "version": versions.get(name), "uses": rows, "plugged": plugged}
        host = catalog.add("host", name, name, ROOT, **facts)
        importers = {use.path for use in uses if use.how == "imports"}
        for use in uses:
            if use.how == "imports" or (use.how in PLUGGING and use.path not in importers):
                key = catalog.file(use.path), host, use.line
                imports.setdefault(key, [*key, use.how, use.name])
    return list(imports.values())
