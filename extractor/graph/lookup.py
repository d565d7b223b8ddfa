"""Find a class by any name that people call it."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Sequence

from extractor.model.cards import Card, OutsideClass
from extractor.model.errors import SystemModelError
from extractor.model.tree import Model

Class = Card | OutsideClass
MAX_CHOICES = 40
MAX_SUGGESTIONS = 5


def find_class(name: str, model: Model, selects: Callable[[str], bool]) -> Class:
    """The one class that `name` means. Among namesakes, those in selected files come first.

    Raises SystemModelError, with the choices or the nearest names, if there is not just one.
    """
    name = name.strip()
    classes: list[Class] = [*model.cards, *model.outside]
    ending = re.compile(rf"\W{re.escape(name)}\Z")
    qualified = name.removeprefix("::")
    readings: list[Callable[[Class], object]] = [
        lambda each: qualified == each.name or (isinstance(each, Card) and name == each.id),
        lambda each: name in _names(each),
        lambda each: name and (name == each.short_name or any(map(ending.search, _names(each)))),
    ]
    for reads in readings:
        found = [each for each in classes if reads(each)]
        found = [each for each in found if _is_selected(each, selects)] or found
        if len(found) == 1:
            return found[0]
        if found:
            raise SystemModelError(
                f"`{name}` names {len(found)} classes. Give one of these names, or a PATH that"
                f" holds only one of them:\n{_listing(found, classes, MAX_CHOICES)}"
            )
    if nearest := _nearest(name, classes):
        listing = _listing(nearest, classes, MAX_SUGGESTIONS)
        raise SystemModelError(f"no class is named `{name}`. Did you mean:\n{listing}")
    raise SystemModelError(
        f"no class is named `{name}` in the workspace, or among those that it extends, raises or"
        " catches. `system-model coverage` lists its classes."
    )


def passed_over(name: str, found: Class, model: Model) -> str | None:
    """A top-level name is a qualified one, and so hides its namesakes in modules. Name those."""
    classes: list[Class] = [*model.cards, *model.outside]
    others = [each for each in classes if each.short_name == found.name and each is not found]
    if name.strip() != found.name or not others:
        return None
    return f"`{found.name}` may also mean:\n{_listing(others, classes, MAX_CHOICES)}"


def _names(each: Class) -> tuple[str, ...]:
    return (each.name, each.public_name) if isinstance(each, Card) else (each.name,)


def _is_selected(each: Class, selects: Callable[[str], bool]) -> bool:
    return not isinstance(each, Card) or any(map(selects, (each.path, *each.other_paths)))


def _nearest(name: str, classes: Sequence[Class]) -> list[Class]:
    """By the likeness of the last word, then of the whole name."""
    last_word = "".join(re.findall(r"\w+", name)[-1:]).casefold()
    short_names = sorted({each.short_name.casefold() for each in classes})
    near = difflib.get_close_matches(last_word, short_names, n=MAX_SUGGESTIONS, cutoff=0.7)
    if last_word in near:
        near = [last_word]
    elif not near and len(last_word) > 2:
        near = [short_name for short_name in short_names if last_word in short_name]
    ranks = {short_name: rank for rank, short_name in enumerate(near)}
    return sorted(
        (each for each in classes if each.short_name.casefold() in ranks),
        key=lambda each: (
            ranks[each.short_name.casefold()],
            -difflib.SequenceMatcher(None, name, each.name).ratio(),
        ),
    )


def _listing(found: Sequence[Class], classes: Sequence[Class], limit: int) -> str:
    """One line for each, under a name that `find_class` takes for it alone."""
    namesakes = Counter(each.name for each in classes)
    rows = [
        (each.id if namesakes[each.name] > 1 else each.name, f"{each.path}:{each.line}")
        if isinstance(each, Card)
        else (each.name, "outside the workspace")
        for each in found[:limit]
    ]
    width = max(len(name) for name, _ in rows)
    lines = [f"  {name:{width}}  {place}".replace("\n", "\\n") for name, place in rows]
    if len(found) > limit:
        lines.append(f"  and {len(found) - limit} more")
    return "\n".join(lines)
