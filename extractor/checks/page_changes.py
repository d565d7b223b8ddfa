"""How the design on fresh pages differs from that on stored ones, in the words of `diff`."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from extractor.checks import wording
from extractor.checks.wording import Message
from extractor.graph.grouping import grouped
from extractor.graph.names import steps
from extractor.model.pages import Outline, OutlinedMember

_CONTEXT = 30
"""Characters kept before the first difference between two long declarations."""


def changes_by_page(before: Sequence[Outline], after: Sequence[Outline]) -> dict[str, list[str]]:
    olds, news = ({(o.name, o.subject): o for o in side} for side in (before, after))
    gone, come = ([a[key] for key in a if key not in b] for a, b in ((olds, news), (news, olds)))
    former = _former_names(gone, come)
    lines = []
    for key in sorted(olds.keys() | news.keys()):
        old, new = olds.get(key), news.get(key)
        each = new or olds[key]
        if each.subject == "class" and each.name in former.values():
            continue
        changes = _changes(old, new, each, former.get(each.name))
        lines += [(each.page, wording.line(name, message)) for name, message in changes]
    return grouped(lines)


def _former_names(gone: list[Outline], come: list[Outline]) -> dict[str, str]:
    """A class that is gone and a new one are the same if they alone have just these members."""
    olds, news = (
        grouped(
            ((o.kind, o.facts.get("bases"), *o.members.values()), o.name)
            for o in side
            if o.subject == "class" and o.members
        )
        for side in (gone, come)
    )
    return {
        news[key][0]: olds[key][0] for key in olds if len(olds[key]) == len(news.get(key, ())) == 1
    }


def _changes(
    old: Outline | None, new: Outline | None, each: Outline, former_name: str | None
) -> Iterator[tuple[str, Message]]:
    name = each.name
    if each.subject == "class" and not (old and new):
        if former_name:
            is_moved = steps(former_name)[-1] == steps(name)[-1]
            yield name, (wording.moved if is_moved else wording.renamed)(former_name)
        else:
            yield (
                name,
                wording.added(new.kind, new.facts.get("bases", ())) if new else wording.removed(),
            )
        return
    nothing = Outline(each.page, name, each.subject)
    if old and new and old.kind != new.kind:
        yield name, wording.changed_kind(old.kind, new.kind)
    old, new = old or nothing, new or nothing
    for label in old.facts | new.facts:
        for message in _fact_changes(label, old.facts.get(label, ()), new.facts.get(label, ())):
            yield name, message
    for key in old.members | new.members:
        if (was := old.members.get(key)) != (now := new.members.get(key)):
            owner = f"{name}.{key[1]}" if each.subject == "module" else name
            yield owner, _member_change(key, was, now)
    order_before, order_after = (
        [key[1] for key in one.members if key[0] == "field" and key in other.members]
        for one, other in ((old, new), (new, old))
    )
    if order_before != order_after:
        yield name, wording.changed_fact("field order", order_before, order_after)


def _fact_changes(label: str, before: Sequence[str], after: Sequence[str]) -> list[Message]:
    items = sorted(set(before) ^ set(after))
    if before == after:
        return []
    if label == "bases":
        return [wording.new_parents(before, after)]
    if label == "flags":
        return [wording.changed_flag(flag, now_set=flag in after) for flag in items]
    if label in ("depends on", "requires", "imports"):
        return [wording.changed_dependency(item, now_set=item in after) for item in items]
    if label == "exports":
        sides = [(None, item) if item in after else (item, None) for item in items]
        return [wording.changed_member("export", *side) for side in sides]
    return [wording.changed_fact(label, before, after)]


def _member_change(
    key: tuple[str, str], was: OutlinedMember | None, now: OutlinedMember | None
) -> Message:
    noun, name = key
    if not (was and now):
        return wording.changed_member(
            noun, was.written if was else None, now.written if now else None
        )
    if was.written == now.written:
        return wording.changed_member(noun, name + was.remarks, name + now.remarks)
    pairs = enumerate(zip_longest(was.written, now.written))
    start = next(place for place, (a, b) in pairs if a != b) - _CONTEXT
    if start <= len(name) + _CONTEXT:
        return wording.changed_member(noun, was.written, now.written)
    return wording.changed_member(noun, *(f"{name} …{side.written[start:]}" for side in (was, now)))
