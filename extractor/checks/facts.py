"""What signals can read of a model, and where that may be less than the truth."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from extractor.checks.globs import last_part
from extractor.graph.graph import Graph
from extractor.graph.members import parent_ids
from extractor.model.cards import Card, OutsideClass, Variant
from extractor.model.definitions import Function
from extractor.model.tree import GapKind, Module

Artifact = Card | Module | Function
_IMMUTABLE_KINDS = ("namedtuple", "data")


class Names(NamedTuple):
    """Those that are known, and whether there can be no more than these and the possible ones."""

    known: Collection[str]
    complete: bool
    possible: Collection[str] = ()
    """Those that it has on some branches only, or that may not be what they seem."""


class Descent(NamedTuple):
    """By id: the cards directly, or at any depth, below each class; and those that may be."""

    below: Mapping[str, Sequence[str]]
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
        ids = sorted({*self.by_base.below, *self.by_ancestor.below})
        return {i: cards.get(i) or outside.get(i) or only_named(i) for i in ids}

    @cached_property
    def by_base(self) -> Descent:
        return self._descent(self.graph.extended_by, self.bases_known)

    @cached_property
    def by_ancestor(self) -> Descent:
        return self._descent(self.graph.inherited_by, self.ancestry_known)

    def _descent(
        self, subclasses: Mapping[str, list[str]], known: Callable[[Card], bool]
    ) -> Descent:
        return Descent(subclasses, [card.id for card in self.model.cards if not known(card)])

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
        known: set[str] = set()
        possible: set[str] = set()
        for owner in reversed(self.graph.lineage(card)):
            # An attribute hides an inherited method. Unless it is None, it may be one itself.
            for attribute in owner.attributes:
                if attribute.scope == "class" and attribute.name in known and attribute.default:
                    known.remove(attribute.name)
                    possible.update([attribute.name] * (attribute.default != "None"))
            known.difference_update(owner.undefined)
            known.update(self._own_methods[owner.id].known)
            possible.update(self._own_methods[owner.id].possible)
        known = known.difference(card.to_implement).union(own.known)
        return Names(known, own.complete and self._all_seen(card), possible - known)

    @cached_property
    def _own_methods(self) -> dict[str, Names]:
        return {
            card.id: _on_every_branch(
                card, [m.name for m in card.methods], lambda v: v.methods, self.members_known(card)
            )
            for card in self.model.cards
        }

    def flags(self, card: Card, complete: bool) -> Names:
        if not (card.variants or card.unknown_flags or card.kind in _IMMUTABLE_KINDS):
            return Names(card.flags, complete)
        known, _, possible = _on_every_branch(card, card.flags, lambda other: other.flags, True)
        known = {*known, *["frozen"] * (card.kind in _IMMUTABLE_KINDS)} - {*card.unknown_flags}
        return Names(known, complete, {*possible, *card.unknown_flags} - known)

    def decorators(self, artifact: Card | Function) -> Names:
        if isinstance(artifact, Function):
            return Names(artifact.decorators, True)
        return _on_every_branch(artifact, artifact.decorators, lambda other: other.decorators, True)

    def is_documented(self, artifact: Artifact) -> bool | None:
        others = _live(artifact) if isinstance(artifact, Card) else ()
        differs = any(other.documented is (not artifact.summary) for other in others)
        return None if differs else bool(artifact.summary)

    def attributes(self, artifact: Card | Module, inherited: bool) -> Names:
        if isinstance(artifact, Module):
            complete = artifact.names_complete and self.statements_known(artifact)
            return _of_module(artifact, artifact.names, complete)
        owners = self.graph.lineage(artifact) if inherited else (artifact,)
        found = [_own_attributes(owner) for owner in owners]
        known = {name for names in found for name in names.known}
        possible = {name for names in found for name in names.possible} - known
        if inherited:
            known.update(field.name for field in artifact.fields if field.name not in possible)
        complete = self._all_seen(artifact) if inherited else self.members_known(artifact)
        return Names(known, complete, possible)

    def functions(self, module: Module) -> Names:
        return _of_module(module, module.functions, self.statements_known(module))

    def fields(self, card: Card) -> Names:
        complete = card.mro_complete and self._with_member_gap.isdisjoint(card.mro_ids)
        names = [field.name for field in card.fields]
        possible = _own_attributes(card).possible if names and card.variants else ()
        return Names([name for name in names if name not in possible], complete, possible)

    def columns(self, card: Card) -> Names:
        names = [column.name for column in card.table.columns] if card.table else []
        return Names(names, card.id not in self._with_framework_gap)

    def related(self, card: Card) -> Names:
        """The targets of its table's relations."""
        targets = [relation.target for relation in card.table.relations] if card.table else []
        return Names(targets, card.id not in self._with_framework_gap)

    def callees(self, artifact: Artifact, may_be: Callable[[str], object]) -> Names:
        """`may_be` tells whether a call of this last word could be the one that is asked about."""
        calls = self.graph.calls_within(artifact)
        unresolved = {call.name for call in self.graph.unresolved_calls_within(artifact)}
        complete = (
            self.graph.conventions(artifact.language).calls_are_recorded
            and artifact.path not in self._with_lost_statement
            and not any(map(may_be, unresolved))
        )
        return Names({call.callee for call in calls}, complete)

    def entry_point_groups(self, artifact: Artifact) -> list[str]:
        found = self._entry_points
        if not found:
            return []
        if isinstance(artifact, Module):
            return found.get((True, artifact.name), [])
        names = {artifact.name, artifact.public_name, *artifact.public_names}
        return [group for name in names for group in found.get((False, name), ())]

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
    def _with_framework_gap(self) -> set[str]:
        return self._cards_near("framework")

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
    def _entry_points(self) -> dict[tuple[bool, str], list[str]]:
        """The groups, by whether a name is a module's, and by that name."""
        groups: dict[tuple[bool, str], list[str]] = defaultdict(list)
        for unit in self.model.units:
            for point in unit.entry_points:
                groups[True, point.module].append(point.group)
                groups[False, point.dotted].append(point.group)
        return groups


def _of_module(module: Module, names: Collection[str], complete: bool) -> Names:
    possible = set(names).intersection(module.guarded_names)
    return Names(set(names) - possible, complete, possible)


def _live(card: Card) -> list[Variant]:
    return [other for other in card.variants if not other.ruled_out]


def _on_every_branch(
    card: Card,
    own: Iterable[str],
    of_variant: Callable[[Variant], Iterable[str] | None],
    complete: bool,
) -> Names:
    """A name that only some branches have is neither known to be there, nor absent."""
    if not card.variants:
        return Names(set(own), complete)
    branches = [set(own), *(set(n) for n in map(of_variant, _live(card)) if n is not None)]
    known = set.intersection(*branches)
    return Names(known, complete, set.union(*branches) - known)


def _own_attributes(card: Card) -> Names:
    names = [member.name for member in card.attributes]
    names += [field.name for field in card.fields if not field.origin]
    return _on_every_branch(card, names, lambda other: other.attributes, True)


def only_named(name: str) -> OutsideClass:
    """Stands in where the model has nothing but a name."""
    return OutsideClass(name=name, language="", short_name=last_part(name), mro_complete=False)
