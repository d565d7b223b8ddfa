"""The words for a change of design, so that `diff` and `check` say it alike.

>>> line("shop.Refused", new_parents(["shop.ShopError"], ["builtins.Exception"]))
'shop.Refused: new parent builtins.Exception (was shop.ShopError)'
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Phrase:
    """Our words, with a `{}` for each piece of users' text, which each format marks in its way."""

    template: str
    quoted: tuple[str, ...] = ()

    def spell(self, mark: Callable[[str], str] = str) -> str:
        return self.template.format(*map(mark, self.quoted))

    def __str__(self) -> str:
        return self.spell()


def line(name: str, phrase: Phrase) -> str:
    return f"{name}: {phrase}"


def slots(names: Sequence[str]) -> str:
    """The template for a list of names."""
    return ", ".join("{}" for _ in names) or "none"


def added(kind: str = "", parents: Sequence[str] = ()) -> Phrase:
    facts = [kind] if kind else []
    if parents:
        facts.append(f"extends {slots(parents)}")
    return Phrase(f"added ({', '.join(facts)})" if facts else "added", tuple(parents))


def removed() -> Phrase:
    return Phrase("removed")


def changed() -> Phrase:
    """For a change that cannot be told more exactly."""
    return Phrase("changed")


def moved(old_place: str) -> Phrase:
    return Phrase("moved from {}", (old_place,))


def renamed(old_name: str) -> Phrase:
    return Phrase("renamed from {}", (old_name,))


def new_parents(before: Sequence[str], after: Sequence[str]) -> Phrase:
    if not after:
        return Phrase(f"no longer extends {slots(before)}", tuple(before))
    noun = "parent" if len(after) == 1 else "parents"
    return Phrase(f"new {noun} {slots(after)} (was {slots(before)})", (*after, *before))


def changed_fact(fact: str, before: Sequence[str], after: Sequence[str]) -> Phrase:
    """`fact` is a word of ours, such as "metaclass"."""
    return Phrase(f"{fact} changed to {slots(after)} (was {slots(before)})", (*after, *before))


def changed_kind(before: str, after: str) -> Phrase:
    return changed_fact("kind", [before], [after])


def changed_flag(flag: str, *, now_set: bool) -> Phrase:
    return Phrase(f"now {flag}" if now_set else f"no longer {flag}")


def changed_member(noun: str, before: str | None, after: str | None) -> Phrase:
    """`noun` is a word of ours, such as "field". A side is the member as written, or None."""
    if before is None:
        return Phrase(f"{noun} added: {{}}", (after or "",))
    if after is None:
        return Phrase(f"{noun} removed: {{}}", (before,))
    return Phrase(f"{noun} changed: {{}} (was {{}})", (after, before))


def changed_dependency(target: str, *, now_set: bool) -> Phrase:
    return Phrase("new dependency on {}" if now_set else "no longer depends on {}", (target,))
