"""What the change of one member means, and which sites it breaks."""

import re

from msgspec.structs import replace

from extractor.checks import wording
from extractor.checks.diff import callers, overrides, untyped_uses
from extractor.checks.diff.contracts import Reading
from extractor.checks.diff.drafts import Draft, subject_of
from extractor.checks.diff.judging import Held, judge_routine, judge_value
from extractor.checks.diff.lost_members import judge_loss
from extractor.checks.diff.meaning import Value, type_arguments
from extractor.checks.diff.reasons import Why
from extractor.checks.diff.report import ChangeKind
from extractor.checks.diff.side import notice_of
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.members import ClassMember, Member, is_alike, is_callable, written
from extractor.graph.public import is_public_member
from extractor.model.cards import Attribute, Card, Field, Method
from extractor.model.conventions import Conventions

_ABOUT_TYPES = (Why.RESULT_CHANGED.code, Why.PARAMETER_NARROWED.code, Why.OVERLOAD_REMOVED.code)


class MemberJudge:
    """For the members of one class, before and today."""

    def __init__(self, old: Card, new: Card, sides: Sides) -> None:
        self._old, self._new, self._sides = old, new, sides
        self._before, self._now = sides.before, sides.now
        self._conventions = sides.now.graph.conventions(new.language)

    def new_arguments(self, was: ClassMember | None, now: ClassMember | None) -> list[object]:
        """Those that the class gives to the generic declarer of a member, if they have changed."""
        if not (was and now and was.owner.type_variables and now.owner.type_variables):
            return []
        before, today = self._readings(was, now)
        old = tuple(map(self._sides.meaning.type_today, before.arguments.values()))
        new = tuple(today.arguments.values())
        return [] if old == new else [old, new]

    def _readings(self, was: ClassMember, now: ClassMember) -> tuple[Reading, Reading]:
        before, today = self._sides.readings(self._old, self._new)
        return (
            before._replace(arguments=type_arguments(self._old, was.owner, before.graph)),
            today._replace(arguments=type_arguments(self._new, now.owner, today.graph)),
        )

    def change(self, was: ClassMember | None, now: ClassMember | None) -> Draft | None:
        if was and now and _is_untouched(was, now):
            return None
        found = [each for each in (now, was) if each]
        kind = _noun(found[0].member)
        old_text, new_text = (_declaration(each.member) if each else None for each in (was, now))
        message = wording.changed_member(kind, old_text, new_text)
        draft = Draft(
            kind, subject_of(self._new, self._old), message, old_text, new_text, is_api=False
        )
        draft.members = tuple(dict.fromkeys(each.member.name for each in found))
        draft.explains += [(self._new.id, name) for name in draft.members]
        draft.deprecated = was is not None and self._was_deprecated(was)
        if was and now and len(draft.members) == 1:
            is_moved = (was.owner is self._old) != (now.owner is self._new)
            if not self._compare(draft, was, now):
                if not is_moved:
                    return None
                draft.is_detail = True
            if is_moved and was.owner is self._old:
                draft.message = Message(
                    f"{kind} now inherited from {{}}: {{}} (was {{}})",
                    (now.owner.name, new_text or "", old_text or ""),
                )
                draft.explains.append((now.owner.id, now.member.name))
        elif was:
            if now:
                is_all = _declaration(replace(was.member, name=now.member.name)) == new_text
                names = (now.member.name, was.member.name) if is_all else message.quoted
                draft.message = Message(f"{kind} renamed: {{}} (was {{}})", names)
            judge_loss(
                draft, was, now.member.name if now else "", self._old, self._new, self._sides
            )
        else:
            draft.adds, draft.uncertain = True, not _is_abstract(found[0].member)
        if now and isinstance(now.member, Method):
            self._note_demands(draft, was, now.member)
        draft.is_detail |= all(map(self._is_detail, found))
        return draft

    def is_offered(self, found: ClassMember) -> bool:
        """Whether code outside the workspace may use or override it, if its class is API."""
        member = found.member
        if member.name in self._conventions.machinery:
            return False
        is_hidden = (
            not is_public_member(member) and getattr(member, "visibility", "") != "protected"
        )
        return (
            not is_hidden
            or member.name in self._conventions.constructors
            or _is_abstract(member)
            or self._is_shared(found)
        )

    def _was_deprecated(self, was: ClassMember) -> bool:
        holders = was.owner, self._old
        return notice_of(was.member) is not None or any(map(self._before.is_deprecated, holders))

    def _is_detail(self, found: ClassMember) -> bool:
        member = found.member
        if isinstance(member, Attribute) and member.generated_by:
            return True  # The change to its table tells it.
        return not (
            isinstance(member, Field)
            or member.name in self._conventions.machinery
            or self.is_offered(found)
        )

    def _is_shared(self, found: ClassMember) -> bool:
        return any(
            side.is_shared_member(found.owner, found.member.name)
            for side in (self._before, self._now)
        )

    def _compare(self, draft: Draft, was: ClassMember, now: ClassMember) -> bool:
        """Returns whether its meaning has changed."""
        old, new, sides = was.member, now.member, self._sides
        before, today = self._readings(was, now)
        if isinstance(old, Method) and isinstance(new, Method):
            has_changed = self._compare_methods(draft, old, new, now.owner, before, today)
        elif isinstance(old, Method) or isinstance(new, Method):
            has_changed = True
            self._compare_sorts(draft, old, new, now.owner)
        else:
            held = Held.of(old, before), Held.of(new, today)
            has_changed = judge_value(draft, *held, self._new.language, sides)
            has_changed |= _limits(old) != _limits(new)
            if draft.reason and self._new.kind == "enum":
                draft.reason = Why.MEMBER_RENUMBERED.of(held[0].value.known, new.name)
                draft.cause = Message("the members of {} have other values", (self._new.name,))
        if is_public_member(old) != is_public_member(new):
            draft.reason = draft.reason if is_public_member(new) else Why.MADE_PRIVATE.of(new.name)
            return True
        return has_changed

    def _compare_methods(
        self, draft: Draft, old: Method, new: Method, owner: Card, before: Reading, today: Reading
    ) -> bool:
        sides, was, now = self._sides, before.contract(old), today.contract(new)
        has_changed = judge_routine(draft, old, new, was, now, self._new.language, sides)
        if has_changed:
            draft.sites += overrides.of_changed_hook(self._new, was, now, sides)
        if is_callable(old) != is_callable(new):
            self._compare_sorts(draft, old, new, owner)
        elif _is_writable(old, before) > _is_writable(new, today):
            draft.message = Message("property is now read-only: {}", (new.name,))
            draft.old, draft.new, draft.brief = "writable", "read-only", None
            draft.reason = Why.READ_ONLY.of(new.name)
            draft.sites += callers.assignments(owner, new.name, sides)
            return True
        elif has_changed:
            calls = sides.now.graph.calls_of(f"{owner.id}.{new.name}")
            receiver = len(now.parameters) < len(new.parameters)
            draft.sites += callers.of_new_contract(calls, was, now, sides, receiver=receiver)
            affects_calls = draft.reason and draft.reason.code not in _ABOUT_TYPES
            if new.name not in self._conventions.constructors:
                # Even a new optional parameter breaks a replacement, once a call gives it.
                replacements = callers.replacements(self._old, owner, new.name, sides)
                draft.sites += (s for s in replacements if affects_calls or s.effect == "breaks")
                if affects_calls:
                    draft.sites += untyped_uses.calls(self._old, new.name, sides)
        elif new.not_implemented > old.not_implemented:
            draft.message = Message("method is now left to subclasses: {}", (new.name,))
            return True
        return has_changed

    def _compare_sorts(self, draft: Draft, old: Member, new: Member, owner: Card) -> None:
        """One is a method, and the other may be a value. A value of unknown type may be called."""
        sides, name = self._sides, new.name
        if is_callable(new) and not _may_be_callable(old, self._conventions):
            if isinstance(new, Method) and new.wrapped:  # Its decorator may make it a value again.
                return
            draft.reason = Why.NOW_METHOD.of(name)
            draft.sites += callers.reads(owner, name, sides)
            draft.sites += untyped_uses.reads(self._old, name, sides)
        elif is_callable(old) and not _may_be_callable(new, self._conventions):
            draft.reason = Why.NOT_CALLABLE.of(name)
            draft.sites += callers.of_uncallable(
                self._old, name, sides, Message("which is no longer a method"), "breaks"
            )
        elif (
            isinstance(new, Method)
            and not is_callable(new)
            and not _is_writable(new, Reading(sides.now.graph, owner))
        ):
            sites = callers.assignments(owner, name, sides)
            if new.wrapped and not new.written_decorators:
                # The call that makes it may give it a setter, as `name.setter(store)` does.
                draft.sites += (each._replace(effect="may break") for each in sites)
                return
            is_frozen = "frozen" in self._old.flags or self._old.kind == "namedtuple"
            draft.reason = None if is_frozen else Why.READ_ONLY.of(name)
            draft.sites += sites

    def _note_demands(self, draft: Draft, was: ClassMember | None, now: Method) -> None:
        """What subclasses have to implement from now on."""
        if _is_abstract(now) and now.name not in self._old.to_implement:
            draft.reason = Why.NOW_ABSTRACT.of(now.name)
        elif now.not_implemented and not (was and getattr(was.member, "not_implemented", False)):
            draft.sites += overrides.of_new_stub(self._new, now, self._sides)


def _is_untouched(was: ClassMember, now: ClassMember) -> bool:
    """A quick way past most members."""
    return is_alike(was.member, now.member) and was.id == now.id and not now.owner.type_variables


def _noun(member: Member) -> ChangeKind:
    if isinstance(member, Method):
        return "method"
    return "field" if isinstance(member, Field) else "attribute"


def _is_abstract(member: Member) -> bool:
    return isinstance(member, Method) and "abstract" in member.sorts


def _may_be_callable(member: Member, conventions: Conventions) -> bool:
    declared = member.returns_value if isinstance(member, Method) else member.type_value
    if declared:
        return any(each.name.endswith(conventions.callable_types) for each in declared.options)
    if isinstance(member, Method) or member.default is None:
        return False
    return not Value(member.default, member.evaluated).is_data


def _is_writable(method: Method, reading: Reading) -> bool:
    """A descriptor without a setter gives way to an assignment, as those that cache do."""
    index, conventions = reading.graph, reading.conventions
    kinds = [each for each in method.decorators if each.lower().endswith("property")]
    cards = [card for card in map(index.cards_by_name.get, kinds) if card]
    return (
        method.has_setter
        or any(re.search(r"(?i)cache|memo|lazy", each) for each in kinds)
        or any(
            conventions.property_class not in card.mro
            and not index.member(card, conventions.descriptor_setter)
            for card in cards
        )
    )


def _limits(member: Field | Attribute) -> object:
    return (member.required, member.constraints) if isinstance(member, Field) else (None, ())


def _declaration(member: Member) -> str:
    if isinstance(member, Method):
        visibility = "" if member.visibility == "public" else f"{member.visibility} "
        overloads = "".join(f"; overload {overload}" for overload in member.overloads)
        return visibility + written(member) + overloads
    if isinstance(member, Attribute) and member.scope == "instance":
        return written(replace(member, default=None))
    return written(member)
