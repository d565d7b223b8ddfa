"""Functions with another signature, and constants with another type or value."""

import re
from collections.abc import Iterator

from extractor.checks import wording
from extractor.checks.diff import callers
from extractor.checks.diff.compatibility import (
    incompatible_parameters,
    is_called_otherwise,
)
from extractor.checks.diff.drafts import CALL, Draft
from extractor.checks.diff.report import ChangeKind
from extractor.checks.diff.sides import Sides, subject_of
from extractor.model.definitions import Constant, Function


def function_changes(sides: Sides) -> Iterator[Draft]:
    for old, new in sides.functions:
        if (old.signature, old.sorts, old.overloads) == (new.signature, new.sorts, new.overloads):
            continue
        draft = _changed("function", old, new, _function(old), _function(new), sides)
        parameters = sides.parameters_today(old.parameters)
        draft.incompatible &= bool(
            is_called_otherwise(old, new)
            or incompatible_parameters(parameters, new.parameters)
            or sides.gives_other_type(old.returns_value, new.returns_value)
        )
        draft.hedged = new.wrapped and old.written_decorators != new.written_decorators
        draft.explains.append((new.id, CALL))
        calls = sides.now.graph.calls_of(new.id)
        draft.sites += callers.of_new_parameters(calls, parameters, new.parameters, sides)
        draft.sites += callers.of_new_timing(calls, old, new, sides)
        yield draft


def constant_changes(sides: Sides) -> Iterator[Draft]:
    for old, new in sides.constants:
        if (old.type, old.value) == (new.type, new.value):
            continue
        draft = _changed("constant", old, new, _constant(old), _constant(new), sides)
        has_other_type = bool(new.type) and sides.gives_other_type(old.type_value, new.type_value)
        draft.incompatible &= has_other_type or sides.value_today(old.value) != new.value
        # A name such as `__version__` tells of the module, and is meant to change.
        special = sides.now.graph.conventions(new.language).special_name
        if special and re.fullmatch(special, new.short_name):
            continue
        yield draft


def _changed(
    kind: ChangeKind,
    old: Function | Constant,
    new: Function | Constant,
    was: str,
    now: str,
    sides: Sides,
) -> Draft:
    """It is incompatible if it is public, until the caller knows better."""
    is_public = sides.before.is_public(old)
    return Draft(
        kind,
        subject_of(new),
        wording.changed_member(kind, was, now),
        was,
        now,
        incompatible=is_public,
        minor=not (is_public or sides.before.is_shared(old) or sides.now.is_shared(new)),
        paths=sides.paths_of(old, new),
    )


def _function(function: Function) -> str:
    overloads = "".join(f"; overload {overload}" for overload in function.overloads)
    return " ".join((*function.sorts, function.short_name + function.signature)) + overloads


def _constant(constant: Constant) -> str:
    annotation = f": {constant.type}" if constant.type else ""
    return constant.short_name + annotation + (f" = {constant.value}" if constant.value else "")
