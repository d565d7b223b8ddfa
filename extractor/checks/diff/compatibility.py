"""Whether every use that fitted an old signature fits the new one, and means the same."""

from collections.abc import Sequence

from extractor.checks.wiring.binding import is_required
from extractor.model.binding import BY_NAME, POSITIONAL, bind
from extractor.model.cards import Method
from extractor.model.definitions import Function
from extractor.model.signatures import Parameter
from extractor.model.types import Type

Parameters = Sequence[Parameter]
Routine = Function | Method


def incompatible_parameters(old: Parameters, new: Parameters) -> list[str]:
    """The names of those that were removed, moved, narrowed or given another default, and of new
    ones that are required. They are found by binding the old calls to the new parameters."""
    kinds, by_name = {each.kind for each in new}, {each.name: each for each in new}
    by_place = bind(new, len(_places(old)))
    by_keyword = bind(new, 0, [each.name for each in old if each.kind in BY_NAME])
    heads = dict(zip(_places(old), by_place.sources, strict=False))
    found = []
    for was in old:
        now = by_name.get(heads.get(was.name, "") if was.kind == "positional-only" else was.name)
        lost = [
            was.kind.startswith("var-") and was.kind not in kinds,
            was.name in by_keyword.spare_keywords and bool(now or "var-keyword" not in kinds),
            was.kind in POSITIONAL and heads.get(was.name) != (now and now.name),
            was.kind in POSITIONAL and was.name not in heads and "var-positional" not in kinds,
            now and was.default not in (None, now.default),
            now and set() < _options(now.type_value) < _options(was.type_value),
        ]
        found += [was.name] * any(lost)
    given = {*by_keyword.sources, *(heads.get(p.name) for p in old if p.kind not in BY_NAME)}
    return found + [each.name for each in new if is_required(each) and each.name not in given]


def first_shifted(old: Parameters, new: Parameters) -> int | None:
    """The first position at which an argument now goes to another parameter. A rename is none."""
    old_names, new_names = {p.name for p in old}, {p.name for p in new}
    for place, (was, now) in enumerate(zip(_places(old), _places(new), strict=False)):
        if was != now and (was in new_names or now in old_names):
            return place
    return None


def is_called_otherwise(old: Routine, new: Routine) -> bool:
    """Apart from its parameters."""
    was, now = set(old.sorts), set(new.sorts)
    needs_instance = bool(was & {"class", "static"}) and not now & {"class", "static"}
    return needs_instance or bool((was ^ now) & {"async", "property"})


def _places(parameters: Parameters) -> list[str]:
    return [each.name for each in parameters if each.kind in POSITIONAL]


def _options(type: Type | None) -> set[Type]:
    return set(type.options) if type else set()
