"""Inheritance diagrams that are small enough to read.

Each class hangs below one main parent, which makes a forest; its other parents are drawn beside
it. A tree that is too large gives its largest branches a diagram of their own. If the root's
children are still too many they are spread over several diagrams, and a crowd of childless ones
becomes a single node: the class table lists them all.
"""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from extractor.model.cards import Card
from extractor.render.markdown import escape, fence
from extractor.render.mermaid import Node, flowchart
from extractor.render.pages.site import Links

MAX_NODES = 25
_CROWD = 2 * MAX_NODES
_SMALL = 3
_MAX_PARENTS = 6

Edges = list[tuple[str, str]]


class Diagram(Struct, frozen=True):
    title: str
    mermaid: str


def diagrams(cards: Sequence[Card], links: Links) -> list[Diagram]:
    forest = _Forest(cards, links)
    drawn: list[Diagram] = []
    small: list[Edges] = []
    for root, parts in sorted(forest.split().items(), key=lambda tree: forest.order[tree[0]]):
        if len(parts) == 1 and _size(parts[0]) <= _SMALL and root in forest.roots:
            small.append(parts[0])
        else:
            drawn += forest.draw(escape(links.label(root)), parts)
    return drawn + forest.draw("Small hierarchies" if drawn else "", _packed(small))


class _Forest:
    def __init__(self, cards: Sequence[Card], links: Links) -> None:
        self._links = links
        self._graph = links.site.graph
        self._own = {card.id for card in cards}
        self._crowds: dict[str, str] = {}
        self._parents = {card.id: self._parents_of(card) for card in cards}
        self._children: dict[str, list[str]] = defaultdict(list)
        for child, parents in self._parents.items():
            if parents:
                self._children[max(reversed(parents), key=self._lineage)].append(child)
        self.roots = {top for top in self._children if not self._parents.get(top)}
        self.order: dict[str, int] = {}
        pending = sorted(self.roots, key=lambda top: (links.label(top), top), reverse=True)
        while pending:
            self.order[node := pending.pop()] = len(self.order)
            pending += reversed(self._children[node])

    def _parents_of(self, card: Card) -> list[str]:
        parents = dict.fromkeys((*(mixin.id for mixin in card.mixins), *card.base_ids))
        return [parent for parent in parents if self._worth_drawing(parent)][-_MAX_PARENTS:]

    def _worth_drawing(self, class_id: str) -> bool:
        """Not the likes of `Generic` and `dict`, whose children have nothing else in common."""
        known = self._graph.outside.get(class_id)
        return known is None or known.error or not known.mro_complete

    def _lineage(self, class_id: str) -> tuple[bool, bool, int]:
        card = self._graph.cards.get(class_id)
        is_mixin = card is not None and card.role == "mixin"
        return class_id in self._own, not is_mixin, len(card.mro) if card else 0

    def split(self) -> dict[str, list[Edges]]:
        """The edges of each diagram, by the class at its top."""
        trees: dict[str, list[Edges]] = {}
        below: dict[str, Edges] = {}
        for node in reversed(self.order):
            if not self._children[node]:
                below[node] = []
                continue
            branches = {child: below.pop(child) for child in self._children[node]}
            leaves = [child for child in branches if not self._children[child]]
            crowd: list[Edges] = []
            if len(leaves) > _CROWD:
                branches = {c: edges for c, edges in branches.items() if self._children[c]}
                self._crowds[f"{node} crowd"] = f"over {_CROWD} subclasses - see the table"
                crowd = [[(f"{node} crowd", node)]]
            size = 1 + sum(len(self._parents[c]) + _size(e) for c, e in branches.items())
            for child in sorted(branches, key=lambda child: -len(branches[child])):
                if size <= MAX_NODES or _size(branches[child]) <= _SMALL:
                    break
                size -= _size(branches[child])
                trees[child], branches[child] = [branches[child]], []
            parts = _packed([self._up(child) + edges for child, edges in branches.items()] + crowd)
            if parts and (len(parts) > 1 or node in self.roots):
                trees[node], parts = parts, []
            below[node] = parts[0] if parts else []
        self._continued = trees.keys() - self.roots
        return trees

    def _up(self, child: str) -> Edges:
        return [(child, parent) for parent in self._parents[child]]

    def draw(self, title: str, parts: list[Edges]) -> list[Diagram]:
        return [
            Diagram(f"{title}, continued" if number and title else title, self._mermaid(edges))
            for number, edges in enumerate(parts)
        ]

    def _mermaid(self, edges: Edges) -> str:
        parents = {parent for _, parent in edges}

        def node(key: str) -> Node:
            if key in self._crowds:
                return Node(self._crowds[key], "outside")
            if key not in self._own:
                return Node(self._links.label(key), "outside")
            has_more = key in self._continued and key not in parents
            return Node(self._links.label(key), "focus" if has_more else None)

        keys = dict.fromkeys([key for child, parent in edges for key in (parent, child)])
        nodes = {key: node(key) for key in keys}
        return fence(flowchart(nodes, edges), "mermaid")


def _size(edges: Edges) -> int:
    return len(set().union(*edges))


def _packed(branches: list[Edges]) -> list[Edges]:
    """Join branches, in order, into as few diagrams as will hold them."""
    parts: list[Edges] = []
    nodes: set[str] = set()
    for branch in branches:
        more = nodes.union(*branch)
        if parts and len(more) <= MAX_NODES:
            parts[-1] += branch
            nodes = more
        else:
            parts.append(list(branch))
            nodes = set().union(*branch)
    return parts
