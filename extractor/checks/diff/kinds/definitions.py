"""Functions that are called otherwise, and constants with another type or value."""

from collections.abc import Iterator

from extractor.checks import wording
from extractor.checks.diff import callers
from extractor.checks.diff.drafts import CALL, Draft, subject_of
from extractor.checks.diff.judging import Held, judge_routine, judge_value
from extractor.checks.diff.reasons import Reason, Why
from extractor.checks.diff.report import ChangeKind
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.model.definitions import Constant, Function
from extractor.model.types import Type


def function_changes(sides: Sides) -> Iterator[Draft]:
    for old, new in sides.functions:
        if _facts(old) == _facts(new):
            continue
        draft = _draft("function", old, new, sides)
        before, today = sides.readings(old, new)
        was, now = before.contract(old), today.contract(new)
        if judge_routine(draft, old, new, was, now, new.language, sides):
            draft.explains.append((new.id, CALL))
            draft.sites += callers.of_new_contract(
                sides.now.graph.calls_of(new.id), was, now, sides
            )
            yield draft


def constant_changes(sides: Sides) -> Iterator[Draft]:
    for old, new in sides.constants:
        if _facts(old) == _facts(new):
            continue
        draft = _draft("constant", old, new, sides)
        before, now = sides.readings(old, new)
        if old.alias and new.alias:
            was, alias = before.type(old.alias), now.type(new.alias)
            if was != alias:
                draft.reason = _narrowing(was, alias, new.language, sides)
                draft.is_detail |= draft.old == draft.new and not draft.reason
                draft.brief = _other_options(new.short_name, was, alias)
                yield draft
        elif judge_value(draft, Held.of(old, before), Held.of(new, now), new.language, sides):
            yield draft


def _other_options(name: str, old: Type | None, new: Type | None) -> Message:
    was, now = ([*map(str, each.options)] if each else [] for each in (old, new))
    named = {"gains": [e for e in now if e not in was], "loses": [e for e in was if e not in now]}
    phrase = "; ".join(f"{verb} {wording.slots(texts)}" for verb, texts in named.items() if texts)
    return Message(f"{{}} {phrase}", (name, *named["gains"], *named["loses"]))


def _narrowing(old: Type | None, new: Type | None, language: str, sides: Sides) -> Reason | None:
    options = old.options if old else ()
    lost = (each for each in options if sides.meaning.fits(each, new, language) is False)
    return next(map(Why.ALIAS_NARROWED.of, lost), None)


def _draft(
    kind: ChangeKind, old: Function | Constant, new: Function | Constant, sides: Sides
) -> Draft:
    was, now = _written(old), _written(new)
    return Draft(
        kind,
        subject_of(new, old),
        wording.changed_member(kind, was, now),
        was,
        now,
        is_api=bool(sides.before.api.paths(old)),
        is_detail=not (sides.before.is_design(old) or sides.now.is_design(new)),
        deprecated=sides.before.is_deprecated(old),
        paths=sides.paths_of(old, new),
    )


def _facts(each: Function | Constant) -> object:
    """A quick way past most definitions."""
    if isinstance(each, Function):
        return _written(each), each.parameters, each.returns_value, each.inferred_returns
    return _written(each), each.evaluated, each.alias, each.type_value


def _written(each: Function | Constant) -> str:
    if isinstance(each, Function):
        overloads = "".join(f"; overload {overload}" for overload in each.overloads)
        return " ".join((*each.sorts, each.short_name + each.signature)) + overloads
    annotation = f": {each.type}" if each.type else ""
    return each.short_name + annotation + (f" = {each.value}" if each.value else "")
