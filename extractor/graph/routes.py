"""Routes through a graph that is given by its edges. Sorted edges give a fixed answer."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, Protocol, TypeVar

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


class Directed(Protocol):
    @property
    def source(self) -> Any: ...
    @property
    def target(self) -> Any: ...


Link = TypeVar("Link", bound=Directed)


def chains(
    between: Iterable[Link], last: Sequence[tuple[Hashable, Link]], is_start: Callable[[Any], bool]
) -> Iterator[list[Link]]:
    """For each goal, a shortest chain from each start that leads there.

    `last` has the links that enter each goal. `between` has those that a chain may take before.
    """
    if not last:
        return
    backwards: dict[tuple[Hashable, Hashable], Link] = {}
    for goal, link in last:
        backwards.setdefault(((_GOAL, goal), link.source), link)
    for link in between:
        backwards.setdefault((link.target, link.source), link)
    graph: nx.DiGraph[Hashable] = nx.DiGraph(list(backwards))
    for end in dict.fromkeys((_GOAL, goal) for goal, _ in last):
        onward: dict[Hashable, Hashable] = {}
        for nearer, node in nx.bfs_edges(graph, end):
            onward[node] = nearer
            if is_start(node):
                chain = []
                while node != end:
                    chain.append(backwards[onward[node], node])
                    node = onward[node]
                yield chain


def cycle_breakers(weights: Mapping[Edge, int]) -> list[tuple[Edge, list[str]]]:
    """Light edges without which no cycle is left, each with a cycle that it alone closes.

    The lightest such set is NP-hard to find. So edges are kept one by one unless they close a
    cycle, in two likely orders, and the better result wins.
    """
    found = []
    for members in map(set, cycles(weights)):
        edges = sorted(edge for edge in weights if members.issuperset(edge))
        ring: nx.DiGraph[str] = nx.DiGraph(edges)
        traffic: dict[Edge, float] = nx.edge_betweenness_centrality(ring)
        attempts = (
            _left_over(sorted(edges, key=lambda e: (-weights[e], round(traffic[e], 9)))),
            _left_over(sorted(edges, key=lambda e: round(traffic[e] / weights[e], 9))),
        )
        found += min(attempts, key=lambda attempt: sum(weights[edge] for edge, _ in attempt))
    return found


def _left_over(edges: Sequence[Edge]) -> list[tuple[Edge, list[str]]]:
    kept: nx.DiGraph[str] = nx.DiGraph()
    kept.add_nodes_from(node for edge in edges for node in edge)
    left = []
    for start, end in edges:
        if nx.has_path(kept, end, start):
            left.append(((start, end), [start, *nx.shortest_path(kept, end, start)]))
        else:
            kept.add_edge(start, end)
    return left


def levels(nodes: Iterable[str], edges: Iterable[Edge]) -> list[list[list[str]]]:
    """Nodes from the top down, so that edges only lead to lower levels.

    A level holds sets of nodes that all reach each other. The top one has all that nothing reaches.
    """
    graph: nx.DiGraph[str] = nx.DiGraph(list(edges))
    graph.add_nodes_from(nodes)
    rings = nx.condensation(graph)
    top = [ring for ring in rings if not rings.in_degree(ring)]
    rest = rings.subgraph(set(rings) - set(top)).reverse()
    found = [top, *reversed(list(nx.topological_generations(rest)))]
    return [sorted(sorted(rings.nodes[ring]["members"]) for ring in level) for level in found]
