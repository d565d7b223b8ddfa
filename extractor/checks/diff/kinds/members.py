"""The members of a class, as its users get them: its own and those that it inherits.

A change is told once, at the topmost class that shows it. It is API if any class that shows it is.
So a method of a private base counts through its public subclass, and one that only moves up to a
base is no change.
"""

from collections import Counter
from collections.abc import Iterator

from extractor.checks.diff.drafts import Draft, subject_of
from extractor.checks.diff.kinds.ancestry import is_in_doubt
from extractor.checks.diff.kinds.constructors import constructor_changes
from extractor.checks.diff.member_judge import MemberJudge
from extractor.checks.diff.pairing import pair_members
from extractor.checks.diff.reasons import Why
from extractor.checks.diff.side import Side
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.members import ClassMember, Member, MemberPair, is_alike
from extractor.graph.public import is_private
from extractor.model.cards import Card, Method

_Identities = tuple[int, int]
"""Those of a member of before, and of the same today."""


def member_changes(sides: Sides) -> Iterator[Draft]:
    told: dict[object, Draft | None] = {}
    renamed: dict[str, dict[str, str]] = {}
    as_before: set[_Identities] = set()
    untouched = {new.id for _, new in sides.cards} | sides.now.graph.outside.keys()
    untouched -= {new.id for old, new in sides.cards if _gives(old) != _gives(new)}
    for old, new in sorted(sides.cards, key=lambda pair: len(pair[1].mro_ids)):
        if untouched.issuperset((new.id, *new.mro_ids)) or sides.is_partly_seen(old, new):
            continue
        judge, is_api = MemberJudge(old, new, sides), sides.before.api.paths(old)
        drafts: list[Draft] = []
        renamed[old.id] = _renames(old, new)
        as_before.update(_members_as_before(old, new, sides))
        pairs = _matched(old, new, renamed, as_before, sides)
        for was, now in sides.audience.members_minded(old, new, pairs) if sides.audience else pairs:
            was_key, now_key = was and id(was.member), now and id(now.member)
            if (key := (was_key, now_key, *judge.new_arguments(was, now))) not in told:
                told[key] = judge.change(was, now)
                told.setdefault((None, now_key), None)  # It is no addition to a subclass.
                drafts += filter(None, [told[key]])
            if (
                is_api
                and (draft := told[key])
                and any(map(judge.is_offered, filter(None, (was, now))))
            ):
                _mark_as_api(draft, subject_of(new, old).aliases)
        if not is_in_doubt(old, new, sides):
            drafts += _no_longer_served(old, new, sides)
            drafts += constructor_changes(old, new, drafts, sides)
        for draft in drafts:
            draft.paths = sides.paths_of(old, new)
        yield from drafts


def _gives(card: Card) -> object:
    """What its members, and those of its subclasses, follow from."""
    members = card.fields, card.attributes, card.methods, card.served, card.constructor
    return card.id, card.mro_ids, card.base_types, card.type_variables, members


def _mark_as_api(draft: Draft, aliases: tuple[str, ...]) -> None:
    """It is known by the first class through which it is API."""
    known = draft.subject.aliases
    draft.subject = draft.subject._replace(
        aliases=known + aliases if draft.is_api else aliases + known
    )
    draft.is_api = True


def _no_longer_served(old: Card, new: Card, sides: Sides) -> Iterator[Draft]:
    """The names that its `__getattr__` answered for."""
    graph = sides.now.graph
    for name, notice in old.served.items():
        is_open = not new.served and sides.now.may_mean(new.path, name)
        if not (name in graph.member_names(new).known or is_open):
            yield Draft(
                "attribute",
                subject_of(new, old),
                Message("no longer serves {}", (name,)),
                old=name,
                reason=Why.MEMBER_REMOVED.of(
                    name, graph.conventions(new.language).missing_member_error
                ),
                is_api=not is_private(name) and sides.before.api.exposes(old),
                deprecated=notice is not None,
                members=(name,),
                explains=[(old.name, name)],
            )


def _renames(old: Card, new: Card) -> dict[str, str]:
    found: dict[str, Member] = {}
    if old.fields != new.fields:
        found |= pair_members(old.fields, new.fields)
    if old.attributes != new.attributes:
        found |= pair_members(old.attributes, new.attributes)
    if old.methods != new.methods:
        found |= pair_members(old.methods, new.methods)
    return {name: member.name for name, member in found.items()}


def _members_as_before(old: Card, new: Card, sides: Sides) -> list[_Identities]:
    """Of its own members. A subclass may give those of a generic class another meaning."""
    if old.id != new.id or new.type_variables:
        return []
    today, before = sides.now.graph.own_members(new), sides.before.graph.own_members(old)
    return [(id(m), id(today[n])) for n, m in before.items() if is_alike(m, today.get(n))]


def _matched(
    old: Card,
    new: Card,
    renamed: dict[str, dict[str, str]],
    as_before: set[_Identities],
    sides: Sides,
) -> Iterator[MemberPair]:
    """What comes or goes with an ancestor is told with the parents."""
    olds, news = _members(old, new, sides.before), _members(new, old, sides.now)
    if is_in_doubt(old, new, sides):
        olds, news = _own_methods(olds, old), _own_methods(news, new)
    kept = {new.id, *set(new.mro_ids).intersection(sides.ids_today(old.mro_ids))}
    taken = set(olds)
    for key, was in olds.items():
        if key in news and (id(was.member), id(news[key].member)) in as_before:
            continue
        successor = renamed.get(was.owner.id, {}).get(key, "")
        has_stayed = key in news and news[key].owner.id == sides.id_today(was.owner.id)
        if not has_stayed and successor in news and successor not in taken:
            taken.add(successor)
            yield was, news[successor]
        elif key in news or was.owner is old or sides.id_today(was.owner.id) in kept:
            yield was, news.get(key)
    yield from (
        (None, now) for key, now in news.items() if key not in taken and now.owner.id in kept
    )


def _own_methods(members: dict[str, ClassMember], card: Card) -> dict[str, ClassMember]:
    return {k: m for k, m in members.items() if m.owner is card and isinstance(m.member, Method)}


def _members(card: Card, other: Card, side: Side) -> dict[str, ClassMember]:
    """By name. In Ruby, a class and its instances may each have a method of one name."""
    found = side.graph.members(card)
    counts = Counter(m.name for m in card.methods) | Counter(m.name for m in other.methods)
    for name in (name for name, count in counts.items() if count > 1):
        found.pop(name, None)
        found |= {
            name + "()" * ("class" in m.sorts): ClassMember(card, m)
            for m in card.methods
            if m.name == name
        }
    return found
