"""A class with other parents, or of another kind."""

from collections.abc import Iterator

from extractor.checks import wording
from extractor.checks.diff import callers, overrides
from extractor.checks.diff.drafts import PARENTS, Draft, Site
from extractor.checks.diff.report import ChangeKind
from extractor.checks.diff.sides import Side, Sides, subject_of
from extractor.checks.wording import Message, slots
from extractor.graph.graph import Graph
from extractor.graph.members import own_members
from extractor.graph.names import steps
from extractor.model.cards import Card, Use

MAX_MEMBERS_NAMED = 8
_RESTRICTING_FLAGS = ("abstract", "final", "frozen", "slots", "private", "protected")


def ancestry_changes(sides: Sides) -> Iterator[Draft]:
    for old, new in sides.cards:
        if old == new or sides.is_partly_seen(old, new) or is_in_doubt(old, new, sides):
            continue
        for draft in (*_parents(old, new, sides), *_nature(old, new, sides)):
            draft.incompatible &= sides.before.is_public(old)
            draft.paths = sides.paths_of(old, new)
            yield draft


def is_in_doubt(old: Card, new: Card, sides: Sides) -> bool:
    """Whether one side has lost sight of an ancestor, and so of its kind, flags and fields too.

    The cause may be an unreadable file, or a broken import, and is told by itself.
    """

    def hides(card: Card, side: Side, other: Card) -> bool:
        if card.mro_complete or card.mro_ids == other.mro_ids:
            return False
        words = [[steps(base)[-1] for base in each.bases] for each in (card, other)]
        is_fewer = len(side.graph.lineage(card)) < len(_other(side, sides).graph.lineage(other))
        is_unread = any(side.may_hold(path, words[0]) for path in side.unreadable)
        return is_unread or sides.may_be_swayed(new.path) or (words[0] == words[1] and is_fewer)

    return hides(old, sides.before, new) or hides(new, sides.now, old)


def _other(side: Side, sides: Sides) -> Side:
    return sides.now if side is sides.before else sides.before


def _parents(old: Card, new: Card, sides: Sides) -> Iterator[Draft]:
    def mixins(card: Card) -> list[str]:
        return [f"{mixin.how} {mixin.name}" for mixin in card.mixins]

    found = []
    if old.bases != new.bases and sides.ids_today(old.base_ids) != list(new.base_ids):
        message = wording.new_parents(old.bases, new.bases)
        found.append(_draft("parents", new, message, ", ".join(old.bases), ", ".join(new.bases)))
    old_mixins = [(mixin.how, sides.id_today(mixin.id)) for mixin in old.mixins]
    if mixins(old) != mixins(new) and old_mixins != [(m.how, m.id) for m in new.mixins]:
        message = wording.changed_fact("mixins", mixins(old), mixins(new))
        found.append(
            _draft("parents", new, message, ", ".join(mixins(old)), ", ".join(mixins(new)))
        )
    for draft in found[:1]:
        gained = sides.now.linker.unknowns(new) - sides.before.linker.unknowns(old)
        lost = set(sides.ids_today(old.mro_ids)) - set(new.mro_ids)
        roots = {name for name, known in sides.before.graph.outside.items() if known.root}
        draft.incompatible, draft.hedged = bool(lost - roots), bool(gained)
        draft.explains.append((new.id, PARENTS))
        draft.sites += _of_new_parents(old, new, sides)
    yield from found
    is_own = sides.before.graph.own_metaclass(old) or sides.now.graph.own_metaclass(new)
    if is_own and new.metaclass not in (old.metaclass, sides.name_today(old.metaclass)):
        before, after = ([card.metaclass] if card.metaclass else [] for card in (old, new))
        message = wording.changed_fact("metaclass", before, after)
        yield _draft("kind", new, message, old.metaclass, new.metaclass)


def _nature(old: Card, new: Card, sides: Sides) -> Iterator[Draft]:
    def flags(card: Card) -> set[str]:
        facts = {"an error": card.error, card.visibility: card.visibility != "public"}
        return {*card.flags, *(word for word, holds in facts.items() if holds)}

    if old.kind != new.kind:
        draft = _draft("kind", new, wording.changed_kind(old.kind, new.kind), old.kind, new.kind)
        draft.incompatible = old.kind != "class" or new.kind != "dataclass"
        yield draft
    if old.type_parameters != new.type_parameters:
        was, now = old.type_parameters, new.type_parameters
        message = wording.changed_fact("type parameters", was, now)
        draft = _draft("kind", new, message, ", ".join(was), ", ".join(now))
        draft.incompatible = len(now) < len(was)
        yield draft
    for flag in sorted(flags(old) ^ flags(new)):
        if flag == "abstract" and _is_abstract_by_inheritance(old, new):
            continue  # It is told with the method of the base.
        is_set = flag in flags(new)
        message = wording.changed_flag("slotted" if flag == "slots" else flag, now_set=is_set)
        draft = _draft("flag", new, message, None if is_set else flag, flag if is_set else None)
        draft.incompatible = is_set == (flag in _RESTRICTING_FLAGS)
        if is_set and flag == "frozen":
            draft.sites += (s for f in new.fields for s in callers.assignments(new, f.name, sides))
        if is_set and flag == "final":
            draft.sites += overrides.of_final(new, sides)
        yield draft


def _is_abstract_by_inheritance(old: Card, new: Card) -> bool:
    own = [{method.name for method in card.methods} for card in (old, new)]
    changed = {*old.to_implement} ^ {*new.to_implement}
    return bool(changed) and old.bases == new.bases and changed.isdisjoint(own[0] | own[1])


def _draft(
    kind: ChangeKind, card: Card, message: Message, old: str | None, new: str | None
) -> Draft:
    return Draft(kind, subject_of(card), message, old or None, new or None)


def _of_new_parents(old: Card, new: Card, sides: Sides) -> Iterator[Site]:
    if old.mro_complete and new.mro_complete:  # Else an ancestor may only seem lost or new.
        yield from _handlers(old, new, sides)
        yield from _lost_members(old, new, sides)
    if missing := sorted({*new.to_implement} - {*old.to_implement} - _own_names(new)):
        phrase = Message(f"it does not implement {slots(missing)}", tuple(missing))
        yield Site("note", phrase, new.path, new.line)
    if count := len(sides.now.graph.subclasses(new.id)):
        subclasses = "its subclass" if count == 1 else f"its {count} descendants"
        yield Site("note", Message(f"this also affects {subclasses}"), new.path, new.line)


def _handlers(old: Card, new: Card, sides: Sides) -> Iterator[Site]:
    graph = sides.now.graph
    was, now = set(sides.ids_today(old.mro_ids)), set(new.mro_ids)
    kept = _catching(was & now, graph).keys()
    lost, gained = _catching(was - now, graph), _catching(now - was, graph)
    for sites, others, verb in (lost, gained, "no longer"), (gained, lost, "now"):
        for place in sorted(sites.keys() - others.keys() - kept):
            caught, user = sites[place]
            handler = f"{graph.conventions(new.language).catch_keyword} {caught}"
            where = f"{user.name} ({user.via})" if user.via else user.name
            yield Site("note", Message(f"{{}} in {{}} {verb} catches it", (handler, where)), *place)


def _catching(ids: set[str], graph: Graph) -> dict[tuple[str, int], tuple[str, Use]]:
    """Each place that catches one of these classes, with that class's name and the user."""
    return {
        (user.path, user.line): (graph.cards[each].name if each in graph.cards else each, user)
        for each in sorted(ids)
        for user in graph.users(each)
        if user.kind == "catches"
    }


def _lost_members(old: Card, new: Card, sides: Sides) -> Iterator[Site]:
    before, now = sides.before.graph, sides.now.graph
    if {*new.mro_ids} - now.cards.keys() - {*old.mro_ids}:
        return  # The members of an outside class are not in the model, and may be the same ones.
    lost = before.members(old).keys() - now.members(new).keys() - _own_names(old)
    if names := sorted(lost)[:MAX_MEMBERS_NAMED]:
        more = f" and {len(lost) - len(names)} more" if len(lost) > len(names) else ""
        phrase = Message(f"it no longer inherits {slots(names)}{more}", tuple(names))
        yield Site("note", phrase, new.path, new.line)


def _own_names(card: Card) -> set[str]:
    return {member.name for member in own_members(card)}
