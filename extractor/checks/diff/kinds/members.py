"""The fields, attributes, methods and constructor of a class."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from extractor.checks import wording
from extractor.checks.diff import callers, overrides
from extractor.checks.diff.compatibility import (
    Parameters,
    incompatible_parameters,
    is_called_otherwise,
)
from extractor.checks.diff.drafts import CALL, Draft, Effect
from extractor.checks.diff.kinds.ancestry import is_in_doubt
from extractor.checks.diff.pairing import pair_members
from extractor.checks.diff.report import ChangeKind
from extractor.checks.diff.sides import Sides, subject_of
from extractor.checks.wording import Message
from extractor.graph.members import Member, written
from extractor.model.cards import Attribute, Card, Field, Method


def member_changes(sides: Sides) -> Iterator[Draft]:
    for old, new in sides.cards:
        if old != new and not sides.is_partly_seen(old, new):
            for draft in _Members(old, new, sides).changes():
                draft.paths = sides.paths_of(old, new)
                yield draft


class _Members:
    def __init__(self, old: Card, new: Card, sides: Sides) -> None:
        self._old, self._new, self._sides = old, new, sides
        self._before, self._now = sides.before.linker, sides.now.linker
        self._is_public = sides.before.is_public(old)
        self._constructors = self._now.graph.conventions(new.language).constructors

    def changes(self) -> list[Draft]:
        if is_in_doubt(self._old, self._new, self._sides):
            return list(self._methods())
        drafts = [*self._fields(), *self._attributes(), *self._methods()]
        return [*drafts, *self._constructor(drafts)]

    def _fields(self) -> Iterator[Draft]:
        """An inherited field is reported once, at the class that declares it."""
        old, new = self._old.fields, self._new.fields
        olds, news = ({field.name: field for field in fields} for fields in (old, new))
        for was, now in _matched(olds, news, pair_members(old, new)):
            if any(isinstance(field, Field) and field.origin is None for field in (was, now)):
                yield from self._change("field", was, now)
        before, after = _order(old, new), _order(new, old)
        if before != after:
            message = wording.changed_fact("field order", before, after)
            yield Draft(
                "field", subject_of(self._new), message, ", ".join(before), ", ".join(after)
            )

    def _attributes(self) -> Iterator[Draft]:
        old, new = self._old, self._new
        if old.attributes == new.attributes:
            return
        fields = {field.name for field in (*old.fields, *new.fields)}
        olds, news = ({a.name: a for a in c.attributes if a.name not in fields} for c in (old, new))
        for was, now in _matched(olds, news, pair_members([*olds.values()], [*news.values()])):
            yield from self._change("attribute", was, now)

    def _methods(self) -> Iterator[Draft]:
        old, new = self._old.methods, self._new.methods
        if old == new:
            return
        # A class and its instances may each have a method of one name.
        for on_class in (False, True):
            olds, news = (
                {m.name: m for m in own if _is_second(m, (*old, *new)) == on_class}
                for own in (old, new)
            )
            renames = pair_members([*olds.values()], [*news.values()])
            for was, now in _matched(olds, news, renames):
                yield from self._change("method", was, now)

    def _change(self, kind: ChangeKind, was: Member | None, now: Member | None) -> Iterator[Draft]:
        old_text, new_text = (_declaration(member) if member else None for member in (was, now))
        if old_text == new_text:
            yield from self._unwritten_change(was, now)
            return
        message = wording.changed_member(kind, old_text, new_text)
        if was and now and was.name != now.name:
            is_all = _declaration(replace(was, name=now.name)) == new_text
            names = (now.name, was.name) if is_all else message.quoted
            message = Message(f"{kind} renamed: {{}} (was {{}})", names)
        draft = Draft(kind, subject_of(self._new), message, old_text, new_text)
        members = [member for member in (was, now) if member]
        draft.explains += [(self._new.id, member.name) for member in members]
        draft.minor = all(map(self._is_detail, members))
        if was and now and was.name == now.name:
            self._compare(draft, was, now, self._new)
        elif was:
            self._note_removal(draft, was, now)
        draft.incompatible &= bool(was and self._is_offered(was))
        if isinstance(now, Method):
            self._note_demands(draft, was, now)
        draft.hedged |= not was and not _is_abstract(now)
        yield draft

    def _unwritten_change(self, was: Member | None, now: Member | None) -> Iterator[Draft]:
        if isinstance(was, Method) and isinstance(now, Method) and was.has_setter > now.has_setter:
            message = Message("property is now read-only: {}", (now.name,))
            draft = Draft("method", subject_of(self._new), message, "writable", "read-only")
            draft.incompatible, draft.minor = self._is_offered(was), self._is_detail(was)
            draft.sites += callers.assignments(self._new, now.name, self._sides)
            yield draft

    def _is_offered(self, member: Member) -> bool:
        """Whether code outside the workspace may use or override it."""
        is_hidden = getattr(member, "visibility", "public") == "private"
        return self._is_public and (
            not is_hidden or _is_abstract(member) or self._is_shared(member)
        )

    def _is_detail(self, member: Member) -> bool:
        if getattr(member, "generated_by", None) and isinstance(member, Attribute):
            return True  # The change to its table tells it.
        is_private = getattr(member, "visibility", "public") == "private"
        is_private &= member.name not in self._constructors
        return is_private and not _is_abstract(member) and not self._is_shared(member)

    def _is_shared(self, member: Member) -> bool:
        sides, name = self._sides, member.name
        return sides.before.is_shared_member(self._old, name) or sides.now.is_shared_member(
            self._new, name
        )

    def _note_removal(self, draft: Draft, was: Member, successor: Member | None) -> None:
        old, new, sides, name = self._old, self._new, self._sides, was.name
        if found := self._now.graph.member(new, name):
            if found.owner is not new and not successor:
                message = f"{draft.kind} now inherited from {{}}: {{}}"
                draft.message = Message(message, (found.owner.name, draft.old or ""))
                draft.new = _declaration(found.member)
            self._compare(draft, was, found.member, found.owner)
            if successor and found.owner is not new:
                draft.explains.append((found.owner.id, name))
                draft.sites += callers.of_uncovered(old, name, sides)
            return
        overridden = was.overrides if isinstance(was, Method) else None
        if (
            self._now.has(new, name)
            or overridden in {*new.mro} - sides.now.graph.cards_by_name.keys()
        ):
            if name not in self._constructors:
                draft.sites += callers.of_uncovered(old, name, sides)
            return
        if name in self._constructors:
            return  # What a call of the class now takes is compared by itself.
        draft.incompatible = True
        draft.explains.append((old.name, name))
        unknowns = self._now.unknowns(new)
        catch_alls = self._now.graph.conventions(new.language).catch_alls
        draft.hedged = bool(unknowns - self._before.unknowns(old) or unknowns & catch_alls)
        if not isinstance(was, Attribute) or was.scope == "class":
            draft.sites += overrides.of_lost_hook(
                old, new, name, successor.name if successor else "", sides
            )
        if isinstance(was, Method):
            effect: Effect = "may break" if draft.hedged else "breaks"
            draft.sites += callers.of_uncallable(old, name, sides, Message("which is gone"), effect)
            draft.sites += callers.unresolved_calls(old, name, sides)
        if not _is_callable(was):
            draft.sites += callers.unresolved_reads(old, name, sides)

    def _compare(self, draft: Draft, was: Member, now: Member, owner: Card) -> None:
        """`owner` declares the member today."""
        sides, name = self._sides, now.name
        if isinstance(was, Method) and isinstance(now, Method):
            draft.sites += overrides.of_changed_hook(self._new, was, now, sides)
        if _is_callable(was) != _is_callable(now):
            draft.incompatible = True
            if _is_callable(now):
                draft.sites += callers.reads(owner, name, sides)
                draft.sites += callers.unresolved_reads(self._old, name, sides)
            elif isinstance(now, Method):
                why = Message("which is now a property")
                draft.sites += callers.of_uncallable(self._old, name, sides, why, "breaks")
        elif isinstance(was, Method) and isinstance(now, Method):
            self._compare_methods(draft, was, now, owner)
        elif isinstance(now, Method):
            draft.sites += () if now.has_setter else callers.assignments(owner, name, sides)
        elif not isinstance(was, Method):
            is_retyped = bool(now.type) and sides.gives_other_type(was.type_value, now.type_value)
            is_shown = all(getattr(each, "scope", "class") == "class" for each in (was, now))
            draft.incompatible = is_retyped or (
                is_shown and sides.value_today(was.default) not in (None, now.default)
            )
        hidden = [getattr(each, "visibility", "public") != "public" for each in (was, now)]
        draft.incompatible |= hidden[1] > hidden[0]

    def _compare_methods(self, draft: Draft, was: Method, now: Method, owner: Card) -> None:
        sides = self._sides
        old = sides.parameters_today(self._before.bound_parameters(self._old, was))
        new = self._now.bound_parameters(owner, now)
        calls = sides.now.graph.calls_of(f"{owner.id}.{now.name}")
        receiver = len(new) < len(now.parameters)
        affects_calls = is_called_otherwise(was, now) or bool(incompatible_parameters(old, new))
        draft.incompatible = affects_calls or sides.gives_other_type(
            was.returns_value, now.returns_value
        )
        draft.hedged = now.wrapped and was.written_decorators != now.written_decorators
        draft.sites += callers.of_new_parameters(calls, old, new, sides, receiver=receiver)
        draft.sites += callers.of_new_timing(calls, was, now, sides)
        if affects_calls and now.name not in self._constructors:
            draft.sites += callers.unresolved_calls(self._old, now.name, sides)

    def _note_demands(self, draft: Draft, was: Member | None, now: Method) -> None:
        """What subclasses have to implement from now on."""
        if _is_abstract(now) and now.name not in self._old.to_implement:
            draft.incompatible |= self._is_public
        elif now.not_implemented and not was:
            draft.sites += overrides.of_new_stub(self._new, now, self._sides)

    def _constructor(self, drafts: list[Draft]) -> Iterator[Draft]:
        """It is told by itself only where no change to a member, or to a base, tells it."""
        card, old, new = self._new, self._old.constructor, self._new.constructor
        if old is None or new is None or _shape(old) == _shape(new):
            return
        names = incompatible_parameters(self._sides.parameters_today(old), new)
        fields = [d for d in drafts if d.kind == "field"]
        written_ones = [d for d in drafts if any(n in self._constructors for _, n in d.explains)]
        causes = [d for d in fields if not d.explains or any(n in names for _, n in d.explains)]
        told = written_ones or causes or ([] if names else fields)
        if not told:
            if self._comes_from_a_base():
                return
            was, now = (f"({', '.join(_spelled(parameters))})" for parameters in (old, new))
            message = wording.changed_member("constructor", was, now)
            told = [Draft("constructor", subject_of(card), message, was, now)]
            yield told[0]
        for draft in told:
            draft.incompatible |= bool(names) and self._is_public
            draft.hedged = draft.hedged and draft.old is not None
        told[0].explains.append((card.id, CALL))
        same = [each for each in self._now.family(card) if each.constructor == new]
        calls = [call for each in same for call in self._sides.now.graph.calls_of(each.id)]
        told[0].sites += callers.of_new_parameters(
            calls, self._sides.parameters_today(old), new, self._sides
        )

    def _comes_from_a_base(self) -> bool:
        sides = self._sides
        bases = [(sides.card_before.get(c.id), c) for c in sides.now.graph.lineage(self._new)[1:]]
        return any(
            was and _shape(was.constructor or ()) != _shape(now.constructor or ())
            for was, now in bases
        )


def _matched(
    olds: Mapping[str, Member], news: Mapping[str, Member], renames: Mapping[str, Member]
) -> Iterator[tuple[Member | None, Member | None]]:
    yield from ((was, news.get(name) or renames.get(name)) for name, was in olds.items())
    taken = {*olds, *(member.name for member in renames.values())}
    yield from ((None, now) for name, now in news.items() if name not in taken)


def _is_second(method: Method, both_sides: Sequence[Method]) -> bool:
    """Whether it is a class method, and one side also has an instance method of its name."""
    return "class" in method.sorts and sum(each.name == method.name for each in both_sides) > 2


def _order(fields: Sequence[Field], others: Sequence[Field]) -> list[str]:
    shared = {field.name for field in others if field.origin is None}
    return [field.name for field in fields if field.origin is None and field.name in shared]


def _is_abstract(member: Member | None) -> bool:
    return isinstance(member, Method) and "abstract" in member.sorts


def _is_callable(member: Member) -> bool:
    return isinstance(member, Method) and "property" not in member.sorts


def _declaration(member: Member) -> str:
    if isinstance(member, Method):
        visibility = "" if member.visibility == "public" else f"{member.visibility} "
        overloads = "".join(f"; overload {overload}" for overload in member.overloads)
        return visibility + written(member) + overloads
    if isinstance(member, Attribute) and member.scope == "instance":
        return written(replace(member, default=None))  # What a method assigns is its own business.
    return written(member)


def _shape(parameters: Parameters) -> list[tuple[str, str, str | None]]:
    return [(each.name, each.kind, each.default) for each in parameters]


def _spelled(parameters: Parameters) -> Iterator[str]:
    is_starred = False
    for each in parameters:
        stars = {"var-positional": "*", "var-keyword": "**"}.get(each.kind, "")
        if each.kind == "keyword-only" and not is_starred:
            yield "*"
        is_starred = is_starred or each.kind in ("var-positional", "keyword-only")
        yield stars + each.name + (f"={each.default}" if each.default else "")
