"""Whether every use that fitted an old signature fits the new one, and means the same."""

from collections.abc import Sequence

from extractor.checks.wiring.binding import BY_NAME, POSITIONAL, is_required
from extractor.model.cards import Method
from extractor.model.definitions import Function
from extractor.model.signatures import Parameter

Parameters = Sequence[Parameter]
Routine = Function | Method


def incompatible_parameters(old: Parameters, new: Parameters) -> list[str]:
    """The names of those that were removed, moved, narrowed or given another default, and of new
    ones that are required."""
    old_places, new_places = _places(old), _places(new)
    kinds: set[str] = {each.kind for each in new}
    by_name = {each.name: each for each in new}
    found, succeeded = [], set()
    for was in old:
        now = by_name.get(was.name)
        if was.kind.startswith("var-"):
            is_kept = was.kind in kinds
        else:
            place = old_places.index(was.name) if was.kind in POSITIONAL else None
            if now is None and was.kind == "positional-only" and place is not None:
                now = by_name[new_places[place]] if place < len(new_places) else None
            is_kept = _is_kept(was, place, now, new_places, kinds)
        succeeded.add(now.name if now else "")
        found += [] if is_kept else [was.name]
    return found + [each.name for each in new if is_required(each) and each.name not in succeeded]


def _is_kept(
    was: Parameter, place: int | None, now: Parameter | None, places: list[str], kinds: set[str]
) -> bool:
    if now is None:
        by_place = place is None or ("var-positional" in kinds and place >= len(places))
        return by_place and (was.kind not in BY_NAME or "var-keyword" in kinds)
    return (
        (place is None or places[place : place + 1] == [now.name])
        and (was.kind not in BY_NAME or now.kind in BY_NAME)
        and was.default in (None, now.default)
        and not set() < options(now.resolved_type) < options(was.resolved_type)
    )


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


def options(resolved_type: str | None) -> set[str]:
    """The members of a union."""
    found, depth = [""], 0
    for character in resolved_type or "":
        depth += (character == "[") - (character == "]")
        if character == "|" and not depth:
            found.append("")
        else:
            found[-1] += character
    return {option.strip() for option in found} - {""}
