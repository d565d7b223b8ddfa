"""What all dependency rules share: find the imports that cross a boundary, and report them.

A rule sorts modules into zones, and says which zone may not use which. A chain of imports may pass
through modules that are in no zone. It ends at the first zone that it enters, because what that
zone imports is judged there.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from extractor.checks.globs import prefixes
from extractor.checks.rules.breaches import Breach, Fault, Report, with_reason
from extractor.checks.rules.context import Context
from extractor.graph.grouping import grouped
from extractor.graph.imports import Edge, Node
from extractor.graph.routes import chains
from extractor.model.policy import Boundary, BreachKey, ImportFilter
from extractor.model.verdicts import Finding
from extractor.model.wildcards import wildcard_matcher

Zone = TypeVar("Zone", bound=Hashable)


class Objection(NamedTuple):
    """Why one zone may not use another."""

    words: str
    target: str
    """The name of the part that may not be used."""


class CountedImports:
    """The imports that a rule counts, once its exceptions are taken out."""

    def __init__(
        self, name: str, options: ImportFilter, context: Context, of_units: bool = False
    ) -> None:
        self._name = name
        self._of_units = of_units
        self.edges = [
            edge
            for edge in context.imports.edges
            if not (edge.type_only and options.ignore_type_only)
        ]
        self.unknown = [node for node in context.imports.nodes if node.unknown]
        self.faults: list[Fault] = []
        excepted: set[Edge | Node] = set()
        for exception in options.exceptions:
            found = self._covered_by(exception, context.imports.nodes)
            excepted.update(found)
            if not found:
                message = f"{name}: the exception `{exception}` matches no import. Delete it."
                self.faults.append(Fault("unused-exception", message, exception))
        if excepted:
            self.edges = [edge for edge in self.edges if edge not in excepted]
            self.unknown = [node for node in self.unknown if node not in excepted]

    def undecided(self, node: Node, chain: Sequence[Edge]) -> Breach:
        """`chain` leads to the module, if anything imports it."""
        place = chain[-1].source if chain and not node.path else node
        message = (
            f"{self._name}: undecided, because {node.name} {node.unknown}, so its imports are not"
            f' known. If they are harmless, add the exception "{node.name} -> **".'
        )
        finding = Finding(
            code="undecided",
            message=message,
            path=place.path,
            line=1 if place is node else chain[-1].line,
            detail="\n".join(map(str, chain)),
        )
        return Breach(BreachKey(self._name, node.unit, node.name, undecided=True), finding)

    def _covered_by(self, exception: str, nodes: list[Node]) -> list[Edge | Node]:
        left, right = (side.strip() for side in exception.split("->"))
        is_source, is_target = wildcard_matcher(left), wildcard_matcher(right)
        sources = {node for node in nodes if is_source(node.name)}
        edges: list[Edge | Node] = [
            edge
            for edge in self.edges
            if edge.source in sources and any(map(is_target, _names_of(edge.target)))
        ]
        if self._of_units:
            edges += [
                e for e in self.edges if is_source(e.source.unit) and is_target(e.target.unit)
            ]
        return edges + [node for node in self.unknown if node in sources and right == "**"]


def _names_of(node: Node) -> list[str]:
    """A library is excepted as a whole, and a module of the workspace by its own name."""
    return [node.name] if node.unit else list(prefixes(node.name))


def check_crossings(
    rule: Boundary,
    context: Context,
    zones: Mapping[Node, Zone],
    objection: Callable[[Zone, Zone], Objection | None],
) -> Iterator[Report]:
    counted = CountedImports(rule.name, rule, context, rule.is_about_units)
    yield from counted.faults
    objection = cache(objection)
    found: dict[BreachKey, Breach] = {}
    direct: set[tuple[Node, Zone]] = set()
    for edge in counted.edges:
        source, _, target, *_ = edge
        if source in zones and target in zones and (why := objection(zones[source], zones[target])):
            direct.add((source, zones[target]))
            breach = _breach(rule, [edge], why, target.name if target.unit else why.target)
            found.setdefault(breach.key, breach)

    every_zone = list(dict.fromkeys(zones.values()))
    is_bound = cache(lambda zone: any(objection(zone, other) for other in every_zone))
    doubts: dict[Node, Sequence[Edge]] = {}
    importers = grouped((edge.target, edge) for edge in counted.edges if edge.target.unknown)
    for node in counted.unknown:
        if node in zones and is_bound(zones[node]):
            doubts[node] = importers.get(node, [])[:1]

    if rule.indirect:
        unknown = {node for node in counted.unknown if node not in zones}
        goals: list[tuple[Hashable, Edge]] = [
            (zones[edge.target], edge)
            for edge in counted.edges
            if edge.target in zones and edge.source not in zones
        ]
        goals += [(node, edge) for node in sorted(unknown) for edge in importers.get(node, ())]
        between = [edge for edge in counted.edges if edge.target not in zones]
        for chain in chains(between, goals, lambda n: n in zones and is_bound(zones[n])):
            source, target = chain[0].source, chain[-1].target
            if target in unknown:
                doubts.setdefault(target, chain)
            elif (source, zones[target]) not in direct and (
                why := objection(zones[source], zones[target])
            ):
                breach = _breach(rule, chain, why, why.target)
                found.setdefault(breach.key, breach)
    yield from found.values()
    yield from (counted.undecided(node, chain) for node, chain in doubts.items())


def _breach(rule: Boundary, chain: Sequence[Edge], why: Objection, target: str) -> Breach:
    source = chain[0].source
    how = ", even indirectly" if len(chain) > 1 else ""
    finding = Finding(
        code="forbidden-import",
        message=with_reason(f"{rule.name}: {why.words}{how}.", rule.reason),
        path=source.path,
        line=chain[0].line,
        detail="\n".join(map(str, chain)),
    )
    return Breach(BreachKey(rule.name, source.unit, source.name, target), finding)
