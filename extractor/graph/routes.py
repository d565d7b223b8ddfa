"""Routes through a graph that is given by its edges. Sorted edges give a fixed answer."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from extractor.graph.dependencies import cycles
from extractor.graph.library import nx

Edge = tuple[str, str]


def ways_back(edges: Sequence[Edge]) -> Iterator[tuple[Edge, list[Edge]]]:
    """Each edge that lies on a cycle, with a shortest way from its end back to its start."""
    graph: nx.DiGraph[str] = nx.DiGraph(edges)
    ring_of = {node: number for number, ring in enumerate(cycles(edges)) for node in ring}
    for start, end in edges:
        if start in ring_of and ring_of[start] == ring_of.get(end):
            yield (start, end), list(pairwise(nx.shortest_path(graph, end, start)))


def reachable(edges: Iterable[Edge], starts: Iterable[str]) -> set[str]:
    """The starts, and every node that they lead to."""
    graph: nx.DiGraph[str] = nx.DiGraph(list(edges))
    graph.add_nodes_from(starts := list(starts))
    return {node for layer in nx.bfs_layers(graph, starts) for node in layer}
