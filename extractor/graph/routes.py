"""Routes through a graph that is given by its edges. Sorted edges give a fixed answer."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from extractor.graph.library import nx

Edge = tuple[str, str]
Step = TypeVar("Step")
_GOAL = "\0"


def cycles(edges: Iterable[Edge]) -> list[list[str]]:
    """The sorted members of each set of nodes that all reach each other."""
    graph: nx.DiGraph[str] = nx.DiGraph(list(edges))
    components = nx.strongly_connected_components(graph)
    return sorted(sorted(members) for members in components if len(members) > 1)


def first_steps(
    every: Iterable[tuple[str, str, Step]], last: Sequence[tuple[str, Step]]
) -> dict[str, Step]:
    """For each node that leads to one of the `last` steps, the first step of a shortest way.

    A step comes with its start, and in `every` with its end. Of equal ways, the first given wins.
    """
    if not last:
        return {}
    backwards: dict[Edge, Step] = {}
    for start, end, step in (*((start, _GOAL, step) for start, step in last), *every):
        backwards.setdefault((end, start), step)
    graph: nx.DiGraph[str] = nx.DiGraph(list(backwards))
    return {start: backwards[end, start] for end, start in nx.bfs_edges(graph, _GOAL)}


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
