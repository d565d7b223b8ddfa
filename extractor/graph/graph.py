"""One model as a graph. Each index is built on first use, and every answer has a fixed order."""

import re
from collections.abc import Sequence
from functools import cached_property

from extractor.graph.dependencies import Dependency, between, dependencies
from extractor.graph.grouping import grouped
from extractor.graph.library import nx
from extractor.graph.links import users_by_id
from extractor.graph.loading import Load, loads
from extractor.graph.names import Names
from extractor.model.cards import Card, Method, OutsideClass, Use
from extractor.model.definitions import Constant, Function
from extractor.model.sites import Access, Call, UnresolvedCall
from extractor.model.tree import Gap, GapKind, Model, Module, Unit

_LAST_STEP = re.compile(r"(?:\.|::|#)[^.:#]+\Z")


class Graph:
    """Answers the questions that rules, diffs, pages and the explorer ask of a model."""

    def __init__(self, model: Model) -> None:
        self.model = model

    # Records, by their key.

    @cached_property
    def cards(self) -> dict[str, Card]:
        return {card.id: card for card in self.model.cards}

    @cached_property
    def outside(self) -> dict[str, OutsideClass]:
        return {known.name: known for known in self.model.outside}

    @cached_property
    def functions(self) -> dict[str, Function]:
        return {function.id: function for function in self.model.functions}

    @cached_property
    def constants(self) -> dict[str, Constant]:
        return {constant.id: constant for constant in self.model.constants}

    @cached_property
    def modules(self) -> dict[str, Module]:
        """By path."""
        return {module.path: module for module in self.model.modules}

    @cached_property
    def units(self) -> dict[str, Unit]:
        return {unit.name: unit for unit in self.model.units}

    @cached_property
    def unit_of(self) -> dict[str, str]:
        """The unit of each file, by path."""
        return {file.path: file.unit for file in self.model.files}

    @cached_property
    def cards_by_name(self) -> dict[str, Card]:
        """Of namesakes in several units, the last."""
        return {card.name: card for card in self.model.cards}

    @cached_property
    def names(self) -> Names:
        return Names(self.model)

    def definition(self, any_id: str | None) -> Card | Function | Constant | None:
        key = any_id or ""
        return self.cards.get(key) or self.functions.get(key) or self.constants.get(key)

    def owner(self, member_id: str) -> Card | None:
        """The class that holds a member or a nested definition."""
        while len(parts := _LAST_STEP.split(member_id)) > 1:
            if card := self.cards.get(member_id := parts[0]):
                return card
        return None

    @cached_property
    def code(self) -> list[Card | Module]:
        """All that has `uses`."""
        return [*self.model.cards, *self.model.modules]

    def cards_of(self, unit: str) -> Sequence[Card]:
        return self._cards_by_unit.get(unit, ())

    def modules_of(self, unit: str) -> Sequence[Module]:
        return self._modules_by_unit.get(unit, ())

    def definitions_in(self, path: str) -> Sequence[Function | Constant]:
        return self._definitions_by_path.get(path, ())

    def gaps_in(self, path: str) -> Sequence[Gap]:
        return self._gaps_by_path.get(path, ())

    def first_gaps(self, kind: GapKind) -> list[tuple[Module, Gap]]:
        """Each module with a gap of this kind, and the first such gap."""
        first = {gap.path: gap for gap in reversed(self.model.gaps) if gap.kind == kind}
        return [(module, first[path]) for path, module in self.modules.items() if path in first]

    # Inheritance.

    def children(self, class_id: str) -> list[str]:
        """Ids of the direct subclasses, outside ones too, and of the classes that mix it in."""
        return list(self._inheritance.successors(class_id)) if class_id in self._inheritance else []

    def descendants(self, class_id: str) -> list[Card]:
        if class_id not in self._inheritance:
            return []
        found = sorted(nx.descendants(self._inheritance, class_id))
        return [self.cards[child] for child in found if child in self.cards]

    def lineage(self, card: Card) -> list[Card]:
        """The class and its ancestors of the workspace, in the order of member lookup."""
        return [self.cards[each] for each in card.mro_ids if each in self.cards] or [card]

    def methods_named(self, name: str) -> Sequence[tuple[Card, Method]]:
        return self._methods_by_name.get(name, ())

    @cached_property
    def inherited_by(self) -> dict[str, list[str]]:
        """For each class, the ids of the cards that have it in their order of member lookup."""
        cards = self.model.cards
        return grouped((i, card.id) for card in cards for i in card.mro_ids if i != card.id)

    @cached_property
    def extended_by(self) -> dict[str, list[str]]:
        """For each class, the ids of the cards that name it as a base or mix it in."""
        cards = self.model.cards
        return grouped((i, card.id) for card in cards for i in parent_ids(card) if i != card.id)

    # Imports and uses.

    @cached_property
    def dependencies(self) -> list[Dependency]:
        return list(dependencies(self.model))

    @cached_property
    def unit_dependencies(self) -> dict[tuple[str, str], list[Dependency]]:
        """The dependencies that cross units, by sorted pair of user and used."""
        return between(self.dependencies, self.unit_of.get)

    @cached_property
    def loads(self) -> list[Load]:
        return list(loads(self.modules))

    def users(self, any_id: str) -> Sequence[Use]:
        """As `used_by` has them, but for outside classes too."""
        return self._users.get(any_id, ())

    # Calls.

    def calls_of(self, callee_id: str) -> Sequence[Call]:
        """The sites that call a function, a method or a class."""
        return self._calls_by_callee.get(callee_id, ())

    def calls_by(self, caller_id: str) -> Sequence[Call]:
        """The calls that a function or a method makes of what the workspace defines."""
        return self._calls_by_caller.get(caller_id, ())

    def calls_within(self, code: Card | Function | Module) -> list[Call]:
        """The calls that are written in a class, a function or a file, those of libraries too."""
        return [c for c in self._calls_by_path.get(code.path, ()) if _holds(code, c.caller)]

    def unresolved_calls_within(self, code: Card | Function | Module) -> list[UnresolvedCall]:
        return [c for c in self._unresolved_by_path.get(code.path, ()) if _holds(code, c.caller)]

    def accesses_of(self, member_id: str) -> Sequence[Access]:
        return self._accesses_by_member.get(member_id, ())

    @cached_property
    def _inheritance(self) -> "nx.DiGraph[str]":
        """Edges run from a base or mixin to its child, by id."""
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_edges_from((base, o.name) for o in self.model.outside for base in o.bases)
        for card in self.model.cards:
            graph.add_node(card.id)
            # A module may mix itself in, as with Ruby's `extend self`.
            graph.add_edges_from((i, card.id) for i in parent_ids(card) if i != card.id)
        return graph

    @cached_property
    def _cards_by_unit(self) -> dict[str, list[Card]]:
        return grouped((card.unit, card) for card in self.model.cards)

    @cached_property
    def _modules_by_unit(self) -> dict[str, list[Module]]:
        return grouped((module.unit, module) for module in self.model.modules)

    @cached_property
    def _definitions_by_path(self) -> dict[str, list[Function | Constant]]:
        found: tuple[Function | Constant, ...] = (*self.model.constants, *self.model.functions)
        return grouped((each.path, each) for each in found)

    @cached_property
    def _gaps_by_path(self) -> dict[str, list[Gap]]:
        return grouped((gap.path, gap) for gap in self.model.gaps)

    @cached_property
    def _methods_by_name(self) -> dict[str, list[tuple[Card, Method]]]:
        return grouped((m.name, (card, m)) for card in self.model.cards for m in card.methods)

    @cached_property
    def _users(self) -> dict[str | None, list[Use]]:
        return users_by_id(self.model.cards, self.model.modules)

    @cached_property
    def _calls_by_callee(self) -> dict[str, list[Call]]:
        calls = (*self.model.calls, *self.model.outside_calls)
        return grouped((call.callee_id, call) for call in calls)

    @cached_property
    def _calls_by_caller(self) -> dict[str | None, list[Call]]:
        return grouped((call.caller_id, call) for call in self.model.calls)

    @cached_property
    def _calls_by_path(self) -> dict[str, list[Call]]:
        return grouped((call.path, call) for call in (*self.model.calls, *self.model.outside_calls))

    @cached_property
    def _unresolved_by_path(self) -> dict[str, list[UnresolvedCall]]:
        return grouped((call.path, call) for call in self.model.unresolved_calls)

    @cached_property
    def _accesses_by_member(self) -> dict[str, list[Access]]:
        return grouped((access.member_id, access) for access in self.model.accesses)


def _holds(code: Card | Function | Module, caller: str) -> bool:
    if isinstance(code, Module):
        return True
    return caller.startswith(code.name) and caller[len(code.name) :][:1] in ("", ".", "#", ":")


def parent_ids(card: Card) -> tuple[str, ...]:
    return (*card.base_ids, *(mixin.id for mixin in card.mixins))
