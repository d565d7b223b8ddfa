"""A class's members as they are written, and those that it inherits."""

from collections.abc import Iterator

from msgspec import Struct

from extractor.graph.graph import Graph
from extractor.model.cards import Attribute, Card, Field, Method

Member = Field | Attribute | Method


class Inherited(Struct, frozen=True):
    """The members that a class gets from one ancestor and that nothing nearer hides."""

    origin: str
    id: str
    fields: tuple[Field, ...]
    attributes: tuple[Attribute, ...]
    methods: tuple[Method, ...]

    @property
    def members(self) -> tuple[Member, ...]:
        return (*self.fields, *self.attributes, *self.methods)


def written(member: Member) -> str:
    """Such as `total: int = 0` or `async pay(self) -> None`."""
    if isinstance(member, Method):
        return " ".join((*member.sorts, member.name + member.signature))
    annotation = f": {member.type}" if member.type else ""
    default = f" = {member.default}" if member.default is not None else ""
    limits = member.constraints if isinstance(member, Field) else ()
    return member.name + annotation + default + f" ({', '.join(limits)})" * bool(limits)


def own_members(card: Card) -> Iterator[Member]:
    yield from (field for field in card.fields if field.origin is None)
    yield from card.attributes
    yield from card.methods


def own_metaclass(card: Card, graph: Graph) -> str | None:
    """Its metaclass, unless that only comes down from a base."""
    if card.metaclass is None:
        return None
    bases = (graph.cards.get(base) or graph.outside.get(base) for base in card.base_ids)
    is_inherited = any(base and base.metaclass == card.metaclass for base in bases)
    return None if is_inherited else card.metaclass


def inherited(card: Card, graph: Graph) -> Iterator[Inherited]:
    """By ancestor of the workspace, nearest first."""
    hidden = {member.name for member in own_members(card)}
    for ancestor_id in card.mro_ids:
        ancestor = graph.cards.get(ancestor_id)
        if ancestor is None or ancestor is card:
            continue
        members = [member for member in own_members(ancestor) if member.name not in hidden]
        hidden.update(member.name for member in members)
        if members:
            yield Inherited(
                ancestor.name,
                ancestor.id,
                tuple(member for member in members if isinstance(member, Field)),
                tuple(member for member in members if isinstance(member, Attribute)),
                tuple(member for member in members if isinstance(member, Method)),
            )
