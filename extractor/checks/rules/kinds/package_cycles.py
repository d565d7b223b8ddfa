"""No cycle between the packages that stand side by side, at any depth.

A package counts with all that is below it. A plain module can be on such a cycle, but a cycle of
plain modules alone is no cycle between packages.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from extractor.checks.globs import prefixes
from extractor.checks.rules.breaches import Breach, Report
from extractor.checks.rules.context import Context
from extractor.checks.rules.crossings import CountedImports
from extractor.graph.grouping import grouped
from extractor.graph.imports import Edge
from extractor.graph.routes import cycle_breakers, cycles
from extractor.model.policy import PACKAGE_CYCLES_RULE, BreachKey, ImportFilter
from extractor.model.verdicts import Finding

Crossing = dict[tuple[str, str], list[Edge]]


def check_package_cycles(setting: bool | ImportFilter, context: Context) -> Iterator[Report]:
    options = setting if isinstance(setting, ImportFilter) else ImportFilter()
    counted = CountedImports(PACKAGE_CYCLES_RULE, options, context)
    yield from counted.faults
    edges = [each for edge in counted.edges for each in _past_reexports(edge, context)]
    crossing = _without_module_cycles(between_siblings(edges), context)
    weights = {pair: len({(e.source, e.target) for e in sites}) for pair, sites in crossing.items()}
    for pair, cycle in cycle_breakers(weights):
        way_back = [crossing[step][0] for step in pairwise(cycle[1:])]
        for edge in {(e.source, e.target): e for e in reversed(crossing[pair])}.values():
            source, target = edge.source, edge.target
            message = (
                f"{PACKAGE_CYCLES_RULE}: {source.name} {edge.verb} {target.name}, which closes the"
                f" cycle {' -> '.join(cycle)}."
            )
            finding = Finding(
                code="package-cycle",
                message=message,
                path=source.path,
                line=edge.line,
                detail="\n".join(map(str, (edge, *way_back))),
            )
            yield Breach(
                BreachKey(PACKAGE_CYCLES_RULE, source.unit, source.name, target.name), finding
            )
    importers = grouped((edge.target, edge) for edge in counted.edges if edge.target.unknown)
    for node in counted.unknown:
        yield counted.undecided(node, importers.get(node, [])[:1])


def between_siblings(edges: list[Edge]) -> Crossing:
    """Each import under the two names, just below their common package, that it joins."""
    outermost_first = cache(lambda name: list(prefixes(name))[::-1])
    crossing: Crossing = {}
    for edge in edges:
        pairs = zip(
            outermost_first(edge.source.name), outermost_first(edge.target.name), strict=False
        )
        if edge.target.unit and (pair := next((p for p in pairs if p[0] != p[1]), None)):
            crossing.setdefault(pair, []).append(edge)
    return crossing


def _past_reexports(edge: Edge, context: Context) -> Iterator[Edge]:
    """Taking a name from an enclosing package is using the module that defines it."""
    yield edge
    package = context.graph.modules.get(edge.target.path)
    if package and edge.names and package.name in prefixes(edge.source.name):
        for name in edge.names:
            defined = context.graph.definition(package.exports.get(name))
            if defined and (home := context.imports.by_path.get(defined.path)):
                yield edge._replace(target=home, verb="uses")


def _without_module_cycles(crossing: Crossing, context: Context) -> Crossing:
    """Plain modules that import each other become one node."""
    packages = {
        module.name for module in context.graph.model.modules if module.package == module.name
    }
    packages.update(n for node in context.imports.nodes for n in list(prefixes(node.name))[1:])
    plain = [pair for pair in crossing if packages.isdisjoint(pair)]
    merged = {name: " + ".join(ring) for ring in cycles(plain) for name in ring}
    joined: Crossing = {}
    for (source, target), sites in sorted(crossing.items()):
        pair = (merged.get(source, source), merged.get(target, target))
        if pair[0] != pair[1]:
            joined.setdefault(pair, []).extend(sites)
    return joined
