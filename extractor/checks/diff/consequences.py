"""What a change does to the rest of today's code, as far as the model can tell."""

from collections.abc import Iterator, Mapping

from extractor.checks.diff.report import Consequence
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message, slots
from extractor.graph.graph import Graph
from extractor.graph.members import inherited, own_members
from extractor.model.cards import Card, Use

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
        for child, method in self._now.methods_named(name):
            if method.signature == was and child is not card and card.id in child.mro_ids:
                phrase = Message("{} overrides it with the old signature", (child.name,))
                yield Consequence(phrase, child.path, method.line or child.line)

    def _handlers(self, old: Card, new: Card) -> Iterator[Consequence]:
        was, now = set(self._sides.ids_today(old.mro_ids)), set(new.mro_ids)
        kept = self._catching(was & now).keys()
        lost, gained = self._catching(was - now), self._catching(now - was)
        for sites, others, verb in (lost, gained, "no longer"), (gained, lost, "now"):
            for place in sorted(sites.keys() - others.keys() - kept):
                caught, user = sites[place]
                handler = f"{self._catch_keywords[new.language]} {caught}"
                where = f"{user.name} ({user.via})" if user.via else user.name
                yield Consequence(
                    Message(f"{{}} in {{}} {verb} catches it", (handler, where)), *place
                )

    def _catching(self, ids: set[str]) -> dict[tuple[str, int], tuple[str, Use]]:
        """Each place that catches one of these classes, with that class's name and the user."""
        return {
            (user.path, user.line): (self._name(class_id), user)
            for class_id in sorted(ids)
            for user in self._now.users(class_id)
            if user.kind == "catches"
        }

    def _name(self, class_id: str) -> str:
        return self._now.cards[class_id].name if class_id in self._now.cards else class_id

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
