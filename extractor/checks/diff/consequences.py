"""What a change does to the rest of today's code, as far as the model can tell."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from extractor.checks.diff.report import Consequence
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message, slots
from extractor.graph.graph import Graph
from extractor.graph.members import inherited, own_members
from extractor.model.cards import Card, Method, Use
from extractor.model.tree import Module

MAX_MEMBERS_NAMED = 8


class Consequences:
    """`catch_keywords` has each language's word for a handler, such as `except`."""

    def __init__(self, sides: Sides, catch_keywords: Mapping[str, str]) -> None:
        self._sides = sides
        self._now = sides.now.graph
        self._catch_keywords = catch_keywords

    def of_new_parents(self, old: Card, new: Card) -> Iterator[Consequence]:
        if old.mro_complete and new.mro_complete:  # Else an ancestor may only seem lost or new.
            yield from self._handlers(old, new)
            yield from self._lost_members(old, new)
        if missing := sorted({*new.to_implement} - {*old.to_implement} - _own_names(new)):
            phrase = Message(f"it does not implement {slots(missing)}", tuple(missing))
            yield Consequence(phrase, new.path, new.line)
        if count := len(self._now.descendants(new.id)):
            subclasses = "its subclass" if count == 1 else f"its {count} descendants"
            yield Consequence(Message(f"this also affects {subclasses}"), new.path, new.line)

    def of_abstract_method(self, card: Card, name: str) -> Iterator[Consequence]:
        for child in self._now.descendants(card.id):
            if name in child.to_implement:
                phrase = Message("{} does not implement it", (child.name,))
                yield Consequence(phrase, child.path, child.line)

    def of_new_signature(self, card: Card, name: str, was: str) -> Iterator[Consequence]:
        for child, method in self._methods.get((name, was), ()):
            if child is not card and card.id in child.mro_ids:
                phrase = Message("{} overrides it with the old signature", (child.name,))
                yield Consequence(phrase, child.path, method.line or child.line)

    @cached_property
    def _methods(self) -> dict[tuple[str, str], list[tuple[Card, Method]]]:
        """Today's, by name and signature."""
        found = defaultdict(list)
        for card in self._now.model.cards:
            for method in card.methods:
                found[method.name, method.signature].append((card, method))
        return found

    def _handlers(self, old: Card, new: Card) -> Iterator[Consequence]:
        was, now = set(self._sides.ids_today(old.mro_ids)), set(new.mro_ids)
        kept = {(use.path, use.line) for each in was & now for _, use in self._catching[each]}
        lost, gained = self._sites(was - now), self._sites(now - was)
        for sites, others, verb in (lost, gained, "no longer"), (gained, lost, "now"):
            for place in sorted(sites.keys() - others.keys() - kept):
                user, use = sites[place]
                handler = f"{self._catch_keywords[new.language]} {use.name}"
                where = f"{user.name} ({use.via})" if use.via else user.name
                yield Consequence(
                    Message(f"{{}} in {{}} {verb} catches it", (handler, where)), *place
                )

    def _sites(self, ids: set[str]) -> dict[tuple[str, int], tuple[Card | Module, Use]]:
        found = (site for class_id in sorted(ids) for site in self._catching[class_id])
        return {(use.path, use.line): (user, use) for user, use in found}

    @cached_property
    def _catching(self) -> dict[str | None, list[tuple[Card | Module, Use]]]:
        sites = defaultdict(list)
        users: list[Card | Module] = [*self._now.model.cards, *self._now.model.modules]
        for user in users:
            for use in user.uses:
                if use.kind == "catches":
                    sites[use.id].append((user, use))
        return sites

    def _lost_members(self, old: Card, new: Card) -> Iterator[Consequence]:
        before = self._sides.before.graph
        new_outside = {*new.mro_ids} - self._now.cards.keys() - {*old.mro_ids}
        if new_outside:  # Its members are not in the model, and may be the same ones.
            return
        lost = _inherited_names(old, before) - _inherited_names(new, self._now) - _own_names(new)
        if names := sorted(lost)[:MAX_MEMBERS_NAMED]:
            more = f" and {len(lost) - len(names)} more" if len(lost) > len(names) else ""
            phrase = Message(f"it no longer inherits {slots(names)}{more}", tuple(names))
            yield Consequence(phrase, new.path, new.line)


def _own_names(card: Card) -> set[str]:
    return {member.name for member in own_members(card)}


def _inherited_names(card: Card, graph: Graph) -> set[str]:
    return {member.name for group in inherited(card, graph) for member in group.members}
