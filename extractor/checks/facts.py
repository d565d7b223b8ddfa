"""What signals can read of a model, and where that may be less than the truth."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from extractor.checks.globs import last_part
from extractor.graph.graph import Graph, parent_ids
from extractor.model.cards import Card, OutsideClass
from extractor.model.tree import GapKind, Module

Artifact = Card | Module
_IMMUTABLE_KINDS = ("namedtuple", "data")


class Names(NamedTuple):
    """Those that are known, and whether there can be no more."""

    known: Collection[str]
    complete: bool


class Descent(NamedTuple):
    """By id: the cards directly, or at any depth, below each class; and those that may be."""

    heirs: Mapping[str, Sequence[str]]
    open: Sequence[str]


class Facts:
    """How far the graph's answers can be trusted. Each part is worked out on first use."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.model = graph.model

    @cached_property
    def ancestors(self) -> dict[str, Card | OutsideClass]:
        """By id, every class that some card descends from or mixes in."""
        cards, outside = self.graph.cards, self.graph.outside
        ids = sorted({*self.by_base.heirs, *self.by_ancestor.heirs})
        return {i: cards.get(i) or outside.get(i) or only_named(i) for i in ids}

    @cached_property
    def by_base(self) -> Descent:
        return self._descent(self.graph.extended_by, self.bases_known)

    @cached_property
    def by_ancestor(self) -> Descent:
        return self._descent(self.graph.inherited_by, self.ancestry_known)

    def _descent(self, heirs: Mapping[str, list[str]], known: Callable[[Card], bool]) -> Descent:
        return Descent(heirs, [card.id for card in self.model.cards if not known(card)])

    @cached_property
    def mixed_in(self) -> set[str]:
        return {mixin.id for card in self.model.cards for mixin in card.mixins}

    def ancestry_known(self, card: Card) -> bool:
        return card.mro_complete and self.varying.isdisjoint(card.mro_ids)

    def bases_known(self, card: Card) -> bool:
        if card.id in self.varying:
            return False
        if card.mro_complete:
            return True
        return card.id not in self._with_ancestry_gap and bool(parent_ids(card))

    def members_known(self, card: Card) -> bool:
        return card.id not in self._with_member_gap

    def statements_known(self, module: Module) -> bool:
        return module.path not in self._with_lost_statement

    @cached_property
    def subclasses_known(self) -> bool:
        """A class without a card, or with a base that has no name, could extend any class."""
        hidden = any(gap.kind in ("unreadable", "no-card") for gap in self.model.gaps)
        return not hidden and all(map(self.bases_known, self.model.cards))

    def methods(self, card: Card, inherited: bool) -> Names:
        own = self._own_methods[card.id]
        if not inherited:
            return own
        above = (self._own_methods[owner.id] for owner in self.graph.lineage(card))
        known = set[str]().union(*(names.known for names in above)).difference(card.to_implement)
        return Names(known.union(own.known), own.complete and self._all_seen(card))

    @cached_property
    def _own_methods(self) -> dict[str, Names]:
        """A method that only some branches define is neither known to be there, nor absent."""
        found = {}
        for card in self.model.cards:
            names, complete = {method.name for method in card.methods}, self.members_known(card)
            for other in card.variants:
                if not other.ruled_out and names != set(other.methods):
                    names, complete = names.intersection(other.methods), False
            found[card.id] = Names(names, complete)
        return found

    def flags(self, card: Card) -> tuple[str, ...]:
        return (*card.flags, "frozen") if card.kind in _IMMUTABLE_KINDS else card.flags

    def attributes(self, artifact: Artifact, inherited: bool) -> Names:
        if isinstance(artifact, Module):
            complete = artifact.names_complete and self.statements_known(artifact)
            return Names(artifact.names, complete)
        owners = self.graph.lineage(artifact) if inherited else (artifact,)
        known = {member.name for owner in owners for member in owner.attributes}
        if artifact.fields:
            known.update(field.name for field in artifact.fields if inherited or not field.origin)
        return Names(known, self._all_seen(artifact) if inherited else self.members_known(artifact))

    def fields(self, card: Card) -> Names:
        complete = card.mro_complete and self._with_member_gap.isdisjoint(card.mro_ids)
        return Names([field.name for field in card.fields], complete)

    def entry_point_groups(self, artifact: Artifact) -> list[str]:
        found = self._entry_points
        if not found:
            return []
        names = {artifact.name, artifact.public_name if isinstance(artifact, Card) else ""}
        return [group for name in names for group in found.get((type(artifact), name), ())]

    def _all_seen(self, card: Card) -> bool:
        """The model holds no members of outside classes; those of the root class do not count."""
        return self.ancestry_known(card) and self._unseen.isdisjoint(card.mro_ids)

    @cached_property
    def _unseen(self) -> set[str]:
        outside = (
            i for i, a in self.ancestors.items() if isinstance(a, OutsideClass) and not a.root
        )
        return self._with_member_gap.union(outside)

    @cached_property
    def varying(self) -> set[str]:
        """Cards that have other bases if another branch runs."""
        cards = self.model.cards
        return {
            card.id
            for card in cards
            for other in card.variants
            if other.bases != card.bases and not other.ruled_out
        }

    @cached_property
    def _with_ancestry_gap(self) -> set[str]:
        return self._cards_near("ancestry")

    @cached_property
    def _with_member_gap(self) -> set[str]:
        return self._cards_near("members") | self._cards_near("lost-statement")

    @cached_property
    def _with_lost_statement(self) -> set[str]:
        return {gap.path for gap in self.model.gaps if gap.kind == "lost-statement"}

    def _cards_near(self, kind: GapKind) -> set[str]:
        """A gap is about the card on its line, or else about any that opens above it."""
        lines: dict[str, set[int]] = defaultdict(set)
        for gap in self.model.gaps:
            if gap.kind == kind:
                lines[gap.path].add(gap.line)
        cards = [c for c in self.model.cards if c.path in lines or c.other_paths]
        starts = {(card.path, card.line) for card in cards}
        last_stray = {
            path: max((line for line in found if (path, line) not in starts), default=0)
            for path, found in lines.items()
        }
        return {
            card.id
            for card in cards
            if card.line in lines.get(card.path, ())
            or card.line < last_stray.get(card.path, 0)
            or any(last_stray.get(path) for path in card.other_paths)
        }

    @cached_property
    def _entry_points(self) -> dict[tuple[type, str], list[str]]:
        groups: dict[tuple[type, str], list[str]] = defaultdict(list)
        for unit in self.model.units:
            for point in unit.entry_points:
                without_extras = point.target.partition("[")[0]
                module, _, inside = (part.strip() for part in without_extras.partition(":"))
                groups[Module, module].append(point.group)
                groups[Card, f"{module}.{inside}"].append(point.group)
        return groups


def only_named(name: str) -> OutsideClass:
    """Stands in where the model has nothing but a name."""
    return OutsideClass(name=name, language="", short_name=last_part(name), mro_complete=False)
