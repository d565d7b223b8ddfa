"""The values that give the shape of a workspace with several units."""

from functools import cached_property

from msgspec import Struct

from extractor.graph.extending.points import Extensions, imported_units, is_example
from extractor.graph.grouping import grouped
from extractor.render.markdown import code
from extractor.render.mermaid import Node
from extractor.render.pages.diagrams import drawn
from extractor.render.pages.guide import anchor_of
from extractor.render.pages.links import Links
from extractor.render.pages.site import INDEX, Site
from extractor.render.pages.values import Overview, Table, summary, table


class PluginGroup(Struct, frozen=True):
    """Plugins of one entry-point group, or else of one host."""

    entry_point_group: str
    anchor: str
    hosts: list[str]
    units: Table | None


class WorkspaceView:
    def __init__(self, site: Site, extensions: Extensions) -> None:
        self._site = site
        self._extensions = extensions
        self._links = Links(site, None, INDEX)
        self._names = sorted(site.units_with_source)
        self._below_root = {name for name in self._names if site.graph.units[name].path != "."}
        kinds = {f"plugins in {name}": units for name, units in extensions.plugins_in.items()}
        kinds |= {f"plugins of {host}": units for host, units in extensions.plugins_of.items()}
        self._kinds_of = grouped((unit, kind) for kind in sorted(kinds) for unit in kinds[kind])
        self._others = self._below_root - extensions.hosts - self._kinds_of.keys()
        self._examples = {name for name in self._names if is_example(site.graph.units[name])}

    @cached_property
    def hosts(self) -> Table | None:
        return self._listed(self._extensions.hosts)

    @cached_property
    def libraries(self) -> Table | None:
        return self._listed(self._others - self._examples)

    @cached_property
    def examples(self) -> Table | None:
        return self._listed(self._others & self._examples)

    @cached_property
    def plugin_groups(self) -> list[PluginGroup]:
        to_unit, groups = self._links.to_unit, self._extensions.groups
        registered = [
            PluginGroup(
                code(name),
                anchor_of("group", name),
                [to_unit(host) for host in sorted(groups[name].hosts & self._extensions.hosts)],
                self._listed(units),
            )
            for name, units in sorted(self._extensions.plugins_in.items())
        ]
        return registered + [
            PluginGroup("", anchor_of("group", host), [to_unit(host)], self._listed(units))
            for host, units in sorted(self._extensions.plugins_of.items())
        ]

    @cached_property
    def units(self) -> Table | None:
        to_unit, graph = self._links.to_unit, self._site.graph
        rows = (
            (to_unit(name), self._about(name), ", ".join(map(to_unit, imported_units(graph, name))))
            for name in self._names
        )
        return table(("Unit", "Summary", "Depends on"), rows)

    @cached_property
    def overview(self) -> Overview | None:
        """Alike plugins are one node. One that others depend on has a node of its own as well."""
        graph = self._site.graph
        users = sorted(self._below_root | self._extensions.hosts)
        pairs = [(unit, used) for unit in users for used in imported_units(graph, unit)]
        if len({unit for pair in pairs for unit in pair}) <= 2:
            note = " ".join(f"{code(unit)} depends on {code(used)}." for unit, used in pairs)
            return Overview("", note) if pairs else None
        shared = {used for _, used in pairs}

        def nodes_of(unit: str) -> list[str]:
            kinds = self._kinds_of.get(unit, ["examples"] * (unit in self._examples))
            return [unit] * (unit in shared or not kinds) + kinds

        edges = {(source, used) for unit, used in pairs for source in nodes_of(unit)}
        units = self._site.units_with_source
        nodes = {key: Node(key, None if key in units else "focus") for e in edges for key in e}
        note = "An arrow means “depends on”. A bold node stands for all units of one kind."
        mermaid = drawn(nodes, edges, "LR") if edges else ""
        return Overview(mermaid, note) if mermaid else None

    def _listed(self, units: set[str]) -> Table | None:
        rows = ((self._links.to_unit(u), self._about(u) or self._place(u)) for u in sorted(units))
        return table(("Unit", "Summary"), rows)

    def _about(self, unit: str) -> str:
        return summary(self._site.contents(unit).about)

    def _place(self, unit: str) -> str:
        """A name such as `plugins` tells nothing by itself."""
        path = self._site.graph.units[unit].path
        return f"In {code(path + '/')}" * (path not in (unit, "."))
