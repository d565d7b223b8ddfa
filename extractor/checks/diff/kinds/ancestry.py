"""A class with other parents, or of another kind."""

from collections.abc import Iterator

from extractor.checks import wording
from extractor.checks.diff import callers, overrides
from extractor.checks.diff.drafts import PARENTS, Draft, Site, subject_of
from extractor.checks.diff.reasons import Reason, Why
from extractor.checks.diff.report import ChangeKind
from extractor.checks.diff.side import Side
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message, slots
from extractor.graph.graph import Graph
from extractor.graph.names import steps
from extractor.graph.public import is_private, is_public_member
from extractor.model.cards import Card, Use

MAX_MEMBERS_NAMED = 20
_WHEN_SET = {"final": Why.NOW_FINAL, "frozen": Why.READ_ONLY, "slots": Why.SLOTTED}


def ancestry_changes(sides: Sides) -> Iterator[Draft]:
    api = sides.before.api
    for old, new in sides.cards:
        if old == new or sides.is_partly_seen(old, new) or is_in_doubt(old, new, sides):
            continue
        for draft in (*_parents(old, new, sides), *_nature(old, new, sides)):
            draft.is_api = api.exposes(old) if draft.kind == "parents" else bool(api.paths(old))
            draft.subject, draft.deprecated = subject_of(new, old), sides.before.is_deprecated(old)
            draft.paths = sides.paths_of(old, new)
            yield draft


def is_in_doubt(old: Card, new: Card, sides: Sides) -> bool:
    """Whether one side has lost sight of an ancestor, and so of its kind, flags and fields too.

    The cause may be an unreadable file, or a broken import, and is told by itself.
    """

    def hides(card: Card, side: Side, other: Card, other_side: Side) -> bool:
        if card.mro_complete or card.mro_ids == other.mro_ids:
            return False
        words = [[steps(base)[-1] for base in each.bases] for each in (card, other)]
        is_fewer = len(side.graph.lineage(card)) < len(other_side.graph.lineage(other))
        is_unread = any(side.may_hold(path, words[0]) for path in side.unreadable)
        return (
            is_unread or sides.may_depend_on_unread(new.path) or (words[0] == words[1] and is_fewer)
        )

    return hides(old, sides.before, new, sides.now) or hides(new, sides.now, old, sides.before)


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
        draft.reason = _why_parents_break(old, new, sides)
        draft.uncertain, draft.adds = bool(sides.new_unknowns(old, new)), True
        draft.explains.append((new.id, PARENTS))
        draft.sites += _of_new_parents(old, new, sides)
    yield from found
    is_own = sides.before.graph.own_metaclass(old) or sides.now.graph.own_metaclass(new)
    if is_own and new.metaclass not in (
        old.metaclass,
        sides.meaning.name_today(old.metaclass or ""),
    ):
        before, after = ([card.metaclass] if card.metaclass else [] for card in (old, new))
        message = wording.changed_fact("metaclass", before, after)
        yield _draft("kind", new, message, old.metaclass, new.metaclass)


def _why_parents_break(old: Card, new: Card, sides: Sides) -> Reason | None:
    """Users cannot name a private ancestor, and an unknown one may descend from an outside one."""
    before, conventions = sides.before, sides.now.graph.conventions(new.language)
    if lost := _lost_members(old, new, sides):
        return Why.MEMBER_REMOVED.of(lost[0], conventions.missing_member_error)
    if missing := _newly_abstract(old, new):
        return Why.NOW_ABSTRACT.of(missing[0])
    for name, class_id in zip(old.mro, old.mro_ids, strict=True):
        if class_id == old.id or sides.id_today(class_id) in new.mro_ids:
            continue
        if card := before.graph.cards.get(class_id):
            if before.api.paths(card):
                return Why.ANCESTOR_LOST.of(card.public_name)
        elif new.mro_complete and _can_be_tested_for(name, old, before.graph):
            # One that was not known, such as `six.moves.queue.Queue`, may be a new one's alias.
            gained = {steps(each)[-1] for each in new.mro[1:] if each not in old.mro}
            if old.mro_complete or steps(name)[-1] not in gained:
                return Why.ANCESTOR_LOST.of(name.removeprefix(conventions.standard_prefix))
    return None


def _can_be_tested_for(outside: str, card: Card, graph: Graph) -> bool:
    """Not so a private class, the root of all, or one that only marks a kind, as `ABC` does."""
    is_marker = outside in graph.conventions(card.language).members_by_origin and not card.error
    is_root = outside in graph.outside and graph.outside[outside].root
    return not (is_marker or is_root or is_private(outside.rpartition(".")[2]))


def _nature(old: Card, new: Card, sides: Sides) -> Iterator[Draft]:
    def flags(card: Card) -> set[str]:
        facts = {"an error": card.error, card.visibility: card.visibility != "public"}
        return {*card.flags, *(word for word, holds in facts.items() if holds)}

    if old.kind != new.kind:
        draft = _draft("kind", new, wording.changed_kind(old.kind, new.kind), old.kind, new.kind)
        if old.kind != "class" or new.kind != "dataclass":
            draft.reason = Why.KIND_CHANGED.of(new.short_name, old.kind)
        yield draft
    was, now = (card.type_parameters or card.type_variables for card in (old, new))
    if len(was) != len(now):  # Their names are only their roles.
        message = wording.changed_fact("type parameters", was, now)
        draft = _draft("kind", new, message, ", ".join(was), ", ".join(now))
        prefixes = sides.now.graph.conventions(new.language).generic_prefixes
        has_standard_base = any(each.startswith(prefixes) for each in new.mro[:-1])
        may_take_any = not new.mro_complete or (not now and has_standard_base)
        if len(now) < len(was) and not may_take_any:
            draft.reason = Why.TYPE_PARAMETER_REMOVED.of(len(was))
            draft.sites += overrides.of_fewer_type_parameters(new, len(now), sides)
        yield draft
    for flag in sorted(flags(old) ^ flags(new)):
        if flag == "abstract" and _is_abstract_by_inheritance(old, new):
            continue  # It is told with the method of the base.
        if flag in (old.visibility, new.visibility) and old.name != new.name:
            continue  # It is told with the new name.
        is_set = flag in flags(new)
        message = wording.changed_flag("slotted" if flag == "slots" else flag, now_set=is_set)
        draft = _draft("flag", new, message, None if is_set else flag, flag if is_set else None)
        if why := _WHEN_SET.get(flag) if is_set else Why.ORDER_LOST if flag == "order" else None:
            draft.reason = why.of(
                f"a field of {new.short_name}" if flag == "frozen" else new.short_name
            )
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
        yield from overrides.of_new_order(new, sides)
    if lost := _lost_members(old, new, sides):
        names = lost[:MAX_MEMBERS_NAMED]
        more = f" and {len(lost) - len(names)} more" if len(lost) > len(names) else ""
        phrase = Message(f"it no longer inherits {slots(names)}{more}", tuple(names))
        yield Site("note", phrase, new.path, new.line)
    if missing := _newly_abstract(old, new):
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


def _lost_members(old: Card, new: Card, sides: Sides) -> list[str]:
    """The public ones of the ancestors that it has lost. A new, unknown one may have them."""
    before, now = sides.before, sides.now
    if sides.new_unknowns(old, new):
        return []
    conventions = now.graph.conventions(new.language)
    kept = {*now.graph.member_names(new).known, *conventions.class_members, *conventions.machinery}
    return sorted(
        name
        for name, (owner, member) in before.graph.members(old).items()
        if owner is not old and sides.id_today(owner.id) not in new.mro_ids
        if name not in kept and is_public_member(member)
    )


def _newly_abstract(old: Card, new: Card) -> list[str]:
    return sorted({*new.to_implement} - {*old.to_implement} - {each.name for each in new.methods})
