"""The layers of a dependency graph. Nodes that depend on each other count as one."""

from collections.abc import Iterable

from extractor.graph.grouping import grouped, reachable
from extractor.graph.routes import Edge

Component = tuple[str, ...]


def layered(edges: Iterable[Edge]) -> tuple[list[Component], list[tuple[Component, Component]]]:
    """The components, and those edges between them that no longer way implies. Both are sorted."""
    edges = list(edges)
    following = grouped(edges)
    below = {node: reachable({node}, following) for node in {n for edge in edges for n in edge}}
    component = {n: tuple(sorted(m for m in below[n] if n in below[m])) for n in below}
    lower = grouped({(component[a], component[b]) for a, b in edges if a not in below[b]})
    direct = [
        (source, target)
        for source, targets in lower.items()
        for target in targets
        if not any(target[0] in below[other[0]] for other in targets if other != target)
    ]
    return sorted(set(component.values())), sorted(direct)
