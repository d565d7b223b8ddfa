"""Look-ups over a model."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from extractor.graph.library import nx
from extractor.model.cards import Card, OutsideClass
from extractor.model.tree import Model, Module


class Graph:
    """A model by id and by path, with its inheritance graph. Every answer has a fixed order."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.cards: dict[str, Card] = {card.id: card for card in model.cards}
        self.outside: dict[str, OutsideClass] = {known.name: known for known in model.outside}
        self.modules: dict[str, Module] = {module.path: module for module in model.modules}
        self._cards_by_unit: dict[str, list[Card]] = defaultdict(list)
        for card in model.cards:
            self._cards_by_unit[card.unit].append(card)

    @cached_property
    def _inheritance(self) -> "nx.DiGraph[str]":
        """Edges run from a base or mixin to its child, by id."""
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_edges_from((base, o.name) for o in self.model.outside for base in o.bases)
        for card in self.model.cards:
            graph.add_node(card.id)
            graph.add_edges_from((base, card.id) for base in card.base_ids)
            # A module may mix itself in, as with Ruby's `extend self`.
            graph.add_edges_from((m.id, card.id) for m in card.mixins if m.id != card.id)
        return graph

    def cards_of(self, unit: str) -> Sequence[Card]:
        return self._cards_by_unit.get(unit, ())

    def children(self, class_id: str) -> list[str]:
        """Ids of the direct subclasses, outside ones too, and of the classes that mix it in."""
        return list(self._inheritance.successors(class_id)) if class_id in self._inheritance else []

    def descendants(self, class_id: str) -> list[Card]:
        if class_id not in self._inheritance:
            return []
        found = sorted(nx.descendants(self._inheritance, class_id))
        return [self.cards[child] for child in found if child in self.cards]
