"""Judge two states of one thing, be it a member of a class or a definition of a module.

Each function fills in a draft, and returns whether the meaning has changed at all.
"""

import re
from typing import NamedTuple

from extractor.checks import wording
from extractor.checks.diff.compatibility import Compatibility
from extractor.checks.diff.contracts import (
    Contract,
    Reading,
    Routine,
    differences,
    offers_more,
)
from extractor.checks.diff.drafts import Draft
from extractor.checks.diff.meaning import Value
from extractor.checks.diff.reasons import Why
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.model.cards import Attribute, Field
from extractor.model.definitions import Constant
from extractor.model.types import Type

_VERSION = re.compile(r"(?i)_*version(_info|_tuple)?_*|_*(major|minor|patch)_version")


class Held(NamedTuple):
    """What a constant, a field or an attribute holds, in today's terms."""

    name: str
    type: Type | str | None
    """Its text, where the model has nothing more."""
    value: Value
    is_sample: bool = False
    """True if the type may be only that of one assignment among several."""

    @classmethod
    def of(cls, record: Constant | Field | Attribute, reading: Reading) -> "Held":
        type = reading.type(record.type_value) or record.type
        if isinstance(record, Constant):
            return cls(record.short_name, type, reading.value(record.value, record.evaluated))
        if isinstance(record, Attribute) and record.scope == "instance":
            # Its value is a method's business.
            return cls(record.name, type, Value(None, None), record.typed_in_method)
        return cls(record.name, type, reading.value(record.default, record.evaluated))


def judge_value(draft: Draft, old: Held, new: Held, language: str, sides: Sides) -> bool:
    is_same = old.value.equals(new.value)
    if is_same and old.type == new.type:
        return False
    was, now = old.value.known, new.value.known
    if old.type == new.type and old.value.text == new.value.text:
        draft.message = wording.changed_member(
            draft.kind, f"{old.name} = {was or '?'}", f"{new.name} = {now or '?'}"
        )
        draft.cause = _named_in(new.value.text)
    if is_same is None and old.type == new.type and old.value.text and new.value.text:
        template = draft.message.template.replace("changed", "may differ", 1)
        draft.message = Message(template, draft.message.quoted)
    if (
        isinstance(old.type, Type)
        and isinstance(new.type, Type)
        and sides.meaning.is_surprise(new.type, old.type, language)
        and not (old.is_sample and sides.meaning.fits(old.type, new.type, language) is not False)
    ):
        draft.reason = Why.TYPE_CHANGED.of(old.type, new.type)
    elif old.value.gives_way_to(new.value) and not _follows_the_version(old, new, sides):
        draft.reason = Why.VALUE_CHANGED.of(
            wording.excerpt(was or "", now or ""), wording.excerpt(now or "", was or "")
        )
    draft.is_detail |= is_same is True and draft.old == draft.new and not draft.reason
    return True


def _follows_the_version(old: Held, new: Held, sides: Sides) -> bool:
    """A version is meant to change, and so is what is made of one, such as a user agent."""
    was, now = old.value.known or "", new.value.known
    return bool(_VERSION.fullmatch(new.name)) or any(
        was.replace(*step) == now for step in sides.version_steps
    )


def judge_routine(
    draft: Draft,
    old: Routine,
    new: Routine,
    was: Contract,
    now: Contract,
    language: str,
    sides: Sides,
) -> bool:
    brief = differences(was, now)
    if brief is None:  # A page that is read back has only the text of a signature.
        return (
            not (old.parameters or new.parameters or old.returns) and old.signature != new.signature
        )
    draft.brief, draft.adds = brief, offers_more(was, now)
    if draft.old == draft.new:
        draft.message = Message(f"{draft.kind} changed: {brief.template}", brief.quoted)
    draft.uncertain = new.wrapped and old.written_decorators != new.written_decorators
    faults = list(Compatibility(sides.meaning, language).faults(was, now))
    earlier = {each.name: each for each in was.parameters}
    announced = {name for name, each in earlier.items() if each.deprecated is not None}
    if fault := min(faults, key=lambda each: each.parameter in announced, default=None):
        draft.reason = fault.reason
        draft.deprecated |= fault.parameter in announced
        if draft.old == draft.new and (each := earlier.get(fault.parameter)):
            is_default = fault.reason.code == Why.DEFAULT_CHANGED.code
            draft.cause = _named_in(each.default if is_default else each.type)
    # Where the text is as it was, an alias or a constant has changed, and is told by itself.
    draft.is_detail |= draft.old == draft.new and not faults
    return True


def _named_in(text: str | None) -> Message | None:
    """The cause of a change to what is written as before."""
    return Message("{} means something else", (text,)) if text else None
