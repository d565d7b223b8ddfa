"""What a call of a class takes, be that written, inherited or generated from its fields."""

from collections.abc import Iterator, Sequence

from extractor.checks import wording
from extractor.checks.diff import callers
from extractor.checks.diff.compatibility import Compatibility
from extractor.checks.diff.contracts import Contract, Parameters, differences, spelled
from extractor.checks.diff.drafts import CALL, Draft, subject_of
from extractor.checks.diff.reasons import Why
from extractor.checks.diff.sides import Sides
from extractor.model.cards import Card, Field


def constructor_changes(
    old: Card, new: Card, of_members: Sequence[Draft], sides: Sides
) -> list[Draft]:
    """It is told by itself only where no change to a member, or to a base, tells it."""
    drafts = list(_of_fields(old, new, of_members, sides))
    if old.constructor is None or new.constructor is None or old.constructor == new.constructor:
        return drafts
    before, today = sides.readings(old, new)
    was = Contract(new.short_name, before.parameters(old.constructor))
    now = Contract(new.short_name, today.parameters(new.constructor))
    if _shape(was.parameters) == _shape(now.parameters) or not (brief := differences(was, now)):
        return drafts
    compatibility = Compatibility(sides.meaning, new.language)
    faults = list(compatibility.of_parameters(was.parameters, now.parameters, typed=False))
    at_fault = {fault.parameter for fault in faults}
    fields = [each for each in (*of_members, *drafts) if each.kind == "field"]
    written = [each for each in of_members if today.conventions.constructors & {*each.members}]
    told = (
        [each for each in written if each.reason]
        or written
        or [each for each in fields if not each.members or at_fault.intersection(each.members)]
        or [each for each in fields if each.adds or not faults][:1]
    )
    if not told:
        if _comes_from_a_base(old, new, sides):
            return drafts
        texts = [f"({spelled(each)})" for each in (old.constructor, new.constructor)]
        message = wording.changed_member("constructor", *texts)
        told = [
            Draft("constructor", subject_of(new, old), message, texts[0], texts[1], brief=brief)
        ]
        told[0].is_api, told[0].deprecated = False, sides.before.is_deprecated(old)
        drafts += told
    family = [
        each for each in sides.before.linker.family(old) if each.constructor == old.constructor
    ]
    for draft in told:
        own = [fault for fault in faults if fault.parameter in draft.members] or faults
        draft.reason = draft.reason or (own[0].reason if own else None)
        draft.is_api |= any(map(sides.before.api.paths, family))
        draft.is_detail = False
        draft.uncertain &= draft.old is not None
        draft.uncertain |= new.constructor_lenient and not old.constructor_lenient
    told[0].explains.append((new.id, CALL))
    told[0].sites += callers.of_new_contract(sides.now.instantiations(new), was, now, sides)
    return drafts


def _of_fields(old: Card, new: Card, of_members: Sequence[Draft], sides: Sides) -> Iterator[Draft]:
    """Their order, and their number where that is the length of a tuple."""
    if old.kind == new.kind == "namedtuple" and len(old.fields) != len(new.fields):
        for draft in (each for each in of_members if each.kind == "field"):
            if draft.old and draft.new:
                continue
            draft.reason = draft.reason or Why.LENGTH_CHANGED.of(len(old.fields))
            draft.sites += callers.unpackings(new, sides)
    before, after = _order(old.fields, new.fields), _order(new.fields, old.fields)
    if before != after:
        message = wording.changed_fact("field order", before, after)
        texts = ", ".join(before), ", ".join(after)
        yield Draft("field", subject_of(new, old), message, *texts, is_api=False)


def _order(fields: Sequence[Field], others: Sequence[Field]) -> list[str]:
    shared = {field.name for field in others if field.origin is None}
    return [field.name for field in fields if field.origin is None and field.name in shared]


def _comes_from_a_base(old: Card, new: Card, sides: Sides) -> bool:
    """Whether a class that was and is its ancestor has a change of its own."""
    bases = [(sides.card_before.get(each.id), each) for each in sides.now.graph.lineage(new)[1:]]
    return any(
        was
        and was.id in old.mro_ids
        and _shape(was.constructor or ()) != _shape(now.constructor or ())
        for was, now in bases
    )


def _shape(parameters: Parameters) -> list[tuple[str, str, str | None]]:
    return [(each.name, each.kind, each.evaluated or each.default) for each in parameters]
