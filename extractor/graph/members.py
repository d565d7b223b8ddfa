"""The members and parents of a class, as they are written."""

from typing import NamedTuple

from msgspec.structs import replace

from extractor.model.cards import Attribute, Card, Field, Method

Member = Field | Attribute | Method


class ClassMember(NamedTuple):
    """A method, field or attribute, with the class that declares it."""

    owner: Card
    member: Member

    @property
    def name(self) -> str:
        return f"{self.owner.name}.{self.member.name}"

    @property
    def line(self) -> int:
        return getattr(self.member, "line", 0) or self.owner.line

    @property
    def id(self) -> str:
        return f"{self.owner.id}.{self.member.name}"


MemberPair = tuple[ClassMember | None, ClassMember | None]
"""A member of before and the same of today. One of them may be missing."""


def is_alike(old: Member, new: Member | None) -> bool:
    """It may have moved to another line."""
    if new and not (isinstance(old, Field) or isinstance(new, Field)):
        old = replace(old, line=new.line)
    return old == new


def written(member: Member) -> str:
    """Such as `total: int = 0` or `async pay(self) -> None`."""
    if isinstance(member, Method):
        return " ".join((*member.sorts, member.name + member.signature))
    annotation = f": {member.type}" if member.type else ""
    default = f" = {member.default}" if member.default is not None else ""
    limits = member.constraints if isinstance(member, Field) else ()
    return member.name + annotation + default + f" ({', '.join(limits)})" * bool(limits)


def is_hook(member: Member) -> bool:
    """Whether its class leaves it to subclasses."""
    if isinstance(member, Method):
        return "abstract" in member.sorts or member.not_implemented
    return member.default == "NotImplemented"


def own_members(card: Card) -> list[Member]:
    return [*[each for each in card.fields if each.origin is None], *card.attributes, *card.methods]


def parent_ids(card: Card) -> tuple[str, ...]:
    return (*card.base_ids, *(mixin.id for mixin in card.mixins))


def is_callable(member: Member) -> bool:
    return isinstance(member, Method) and "property" not in member.sorts
