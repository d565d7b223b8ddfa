"""The words for a change of design.

>>> line("shop.Refused", new_parents(["shop.ShopError"], ["builtins.Exception"]))
'shop.Refused: new parent builtins.Exception (was shop.ShopError)'
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

_MAX_QUOTED = 1000
_EXCERPT = 60


@dataclass(frozen=True, slots=True)
class Message:
    """Our words, with a `{}` for each piece of users' text, which each format marks in its way."""

    template: str
    quoted: tuple[str, ...] = ()

    def spell(self, mark: Callable[[str], str] = str) -> str:
        return self.template.format(*map(mark, self.quoted))

    def __str__(self) -> str:
        return self.spell()


def line(name: str, phrase: Message) -> str:
    return f"{name}: {phrase}"


def slots(names: Sequence[str]) -> str:
    """The template for a list of names."""
    return ", ".join("{}" for _ in names) or "none"


def added(kind: str = "", parents: Sequence[str] = ()) -> Message:
    facts = [kind] if kind else []
    if parents:
        facts.append(f"extends {slots(parents)}")
    return Message(f"added ({', '.join(facts)})" if facts else "added", tuple(parents))


def removed() -> Message:
    return Message("removed")


def moved(old_place: str) -> Message:
    return Message("moved from {}", (old_place,))


def renamed(old_name: str) -> Message:
    return Message("renamed from {}", (old_name,))


def new_parents(before: Sequence[str], after: Sequence[str]) -> Message:
    if not after:
        return Message(f"no longer extends {slots(before)}", tuple(before))
    noun = "parent" if len(after) == 1 else "parents"
    return Message(f"new {noun} {slots(after)} (was {slots(before)})", (*after, *before))


def changed_fact(fact: str, before: Sequence[str], after: Sequence[str]) -> Message:
    """`fact` is a word of ours, such as "metaclass"."""
    return Message(f"{fact} changed to {slots(after)} (was {slots(before)})", (*after, *before))


def changed_kind(before: str, after: str) -> Message:
    return changed_fact("kind", [before], [after])


def changed_flag(flag: str, *, now_set: bool) -> Message:
    return Message(f"now {flag}" if now_set else f"no longer {flag}")


def changed_member(noun: str, before: str | None, after: str | None) -> Message:
    """`noun` is a word of ours, such as "field". A side is the member as written, or None."""
    if before is None:
        return Message(f"{noun} added: {{}}", (excerpt(after or ""),))
    if after is None:
        return Message(f"{noun} removed: {{}}", (excerpt(before),))
    sides = excerpt(after, before), excerpt(before, after)
    return Message(f"{noun} changed: {{}} (was {{}})", sides)


def excerpt(text: str, other: str = "") -> str:
    """Of a very long text, its beginning and the place where it first differs from the other."""
    if max(len(text), len(other)) <= _MAX_QUOTED:
        return text
    differences = (n for n, (a, b) in enumerate(zip(text, other, strict=False)) if a != b)
    start = max(next(differences, min(len(text), len(other))) - _EXCERPT, _EXCERPT)
    end = start + 2 * _EXCERPT
    return text[:_EXCERPT] + " … " * (start > _EXCERPT) + text[start:end] + " …" * (end < len(text))


def changed_dependency(target: str, *, now_set: bool) -> Message:
    return Message("new dependency on {}" if now_set else "no longer depends on {}", (target,))
