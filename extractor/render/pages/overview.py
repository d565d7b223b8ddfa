"""How packages, and units, depend on each other."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from msgspec import Struct

from extractor.render.markdown import fence
from extractor.render.mermaid import Node, flowchart
from extractor.render.pages.hierarchy import MAX_NODES
from extractor.render.pages.names import enclosing, within
from extractor.render.pages.site import Site

_MAX_EDGES = 30
_STRONGEST = 2

Weights = Mapping[tuple[str, str], int]


class Overview(Struct, frozen=True):
    mermaid: str
    note: str
    """What the diagram leaves out."""


def package_overview(site: Site, unit: str) -> Overview | None:
    """Packages are folded into those around them until the diagram can be read."""
    if len(site.modules[unit]) == 1:
        return _module_overview(site, unit)
    inner = {
        (source, target): sites
        for source, targets in site.dependencies[unit].items()
        for (target_unit, target), sites in targets.items()
        if target_unit == unit
    }
    paths = {name: [*enclosing(name), name] for name in _nodes(inner)}
    deepest = depth = max(map(len, paths.values()), default=1)

    def folded(depth: int) -> Weights:
        weights: Counter[tuple[str, str]] = Counter()
        for edge, sites in inner.items():
            source, target = (paths[name][:depth][-1] or "top level" for name in edge)
            if source != target:
                weights[source, target] += sites
        return weights

    weights = folded(depth)
    while depth > 1 and len(_nodes(weights)) > MAX_NODES and (coarser := folded(depth - 1)):
        weights, depth = coarser, depth - 1
    return _overview(weights, ["A package stands for those inside it too."] * (depth < deepest))


def _module_overview(site: Site, unit: str) -> Overview | None:
    """For a unit of one package. The package's own module mostly re-exports, and is left out."""
    [modules] = site.modules[unit].values()
    names = {m.path: within(m.name, m.package) for m in modules if m.name != m.package}
    weights: Counter[tuple[str, str]] = Counter()
    for path, source in names.items():
        for target_path, sites in site.file_dependencies[path].items():
            if (target := names.get(target_path, source)) != source:
                weights[source, target] += sites
    return _overview(weights, ["These are the modules of its one package."])


def unit_dependencies(site: Site) -> Weights:
    weights: Counter[tuple[str, str]] = Counter()
    for unit, packages in site.dependencies.items():
        for targets in packages.values():
            for (target, _), sites in targets.items():
                if target != unit:
                    weights[unit, target] += sites
    return weights


def unit_overview(weights: Weights) -> Overview | None:
    return _overview(weights, [])


def _overview(weights: Weights, notes: list[str]) -> Overview | None:
    if not weights:
        return None
    edges = sorted(weights, key=lambda edge: (-weights[edge], edge))
    if len(_nodes(weights)) > MAX_NODES:
        shown: set[str] = set()
        for edge in edges:
            if len(shown.union(edge)) <= MAX_NODES:
                shown.update(edge)
        edges = [edge for edge in edges if shown.issuperset(edge)]
        notes = [*notes, f"Only the {len(shown)} with the strongest ties are drawn."]
    if len(edges) > _MAX_EDGES:
        outgoing = defaultdict(list)
        for edge in edges:
            outgoing[edge[0]].append(edge)
        edges = [edge for own in outgoing.values() for edge in own[:_STRONGEST]]
        notes = [*notes, "Each shows only the two that it refers to most."]
    nodes = {name: Node(name) for name in sorted({name for edge in edges for name in edge})}
    note = " ".join(["An arrow means “depends on”.", *notes])
    return Overview(fence(flowchart(nodes, sorted(edges), "LR"), "mermaid"), note)


def _nodes(weights: Weights) -> set[str]:
    return {name for edge in weights for name in edge}
