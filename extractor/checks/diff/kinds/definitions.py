"""Functions that are called otherwise, and constants with another type or value."""

from collections.abc import Iterator

from extractor.checks import wording
from extractor.checks.diff import callers
from extractor.checks.diff.contracts import Reading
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
        if (old.parameters, _function(old), old.returns_value, old.inferred_returns) == (
            new.parameters,
            _function(new),
            new.returns_value,
            new.inferred_returns,
        ):
            continue
        draft = _draft("function", old, new, _function(old), _function(new), sides)
        conventions = sides.now.graph.conventions(new.language)
        was, now = (
            Reading(conventions, sides.meaning).contract(old),
            Reading(conventions).contract(new),
        )
        if judge_routine(draft, old, new, was, now, new.language, sides):
            draft.explains.append((new.id, CALL))
            draft.sites += callers.of_new_contract(
                sides.now.graph.calls_of(new.id), was, now, sides
            )
            yield draft


def constant_changes(sides: Sides) -> Iterator[Draft]:
    for old, new in sides.constants:
        if (_constant(old), old.evaluated, old.alias, old.type_value) == (
            _constant(new),
            new.evaluated,
            new.alias,
            new.type_value,
        ):
            continue
        draft = _draft("constant", old, new, _constant(old), _constant(new), sides)
        conventions = sides.now.graph.conventions(new.language)
        before, now = Reading(conventions, sides.meaning), Reading(conventions)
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
    kind: ChangeKind,
    old: Function | Constant,
    new: Function | Constant,
    was: str,
    now: str,
    sides: Sides,
) -> Draft:
    return Draft(
        kind,
        subject_of(new, old),
        wording.changed_member(kind, was, now),
        was,
        now,
        is_api=bool(sides.before.api.paths(old)),
        is_detail=not (sides.before.is_design(old) or sides.now.is_design(new)),
        deprecated=isinstance(old, Function) and old.deprecated is not None,
        paths=sides.paths_of(old, new),
    )


def _function(function: Function) -> str:
    overloads = "".join(f"; overload {overload}" for overload in function.overloads)
    return " ".join((*function.sorts, function.short_name + function.signature)) + overloads


def _constant(constant: Constant) -> str:
    annotation = f": {constant.type}" if constant.type else ""
    return constant.short_name + annotation + (f" = {constant.value}" if constant.value else "")
