"""The layers of a dependency graph. Nodes that depend on each other count as one."""

from collections.abc import Iterable

from extractor.graph.library import nx
from extractor.graph.routes import Edge

Component = tuple[str, ...]


def layered(edges: Iterable[Edge]) -> tuple[list[Component], list[tuple[Component, Component]]]:
    """The components, and those edges between them that no longer way implies. Both are sorted."""
    condensed = nx.condensation(nx.DiGraph(list(edges)))
    members = {node: tuple(sorted(condensed.nodes[node]["members"])) for node in condensed}
    direct = nx.transitive_reduction(condensed).edges
    return sorted(members.values()), sorted((members[a], members[b]) for a, b in direct)
