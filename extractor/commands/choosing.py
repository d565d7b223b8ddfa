"""From a name on the command line to the one class that it means, or to a list of choices."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from extractor.graph.graph import Graph
from extractor.graph.names import Named
from extractor.model.cards import Card, OutsideClass
from extractor.model.errors import SystemModelError

Class = Card | OutsideClass
MAX_CHOICES = 40
MAX_SUGGESTIONS = 5


def find_class(name: str, graph: Graph, selects: Callable[[str], bool]) -> Class:
    """The one class that `name` means. Among namesakes, those in selected files come first.

    Raises SystemModelError, with the choices or the nearest names, if there is not just one.
    """
    name = name.strip()
    for found in map(_classes, graph.names.find(name)):
        found = [each for each in found if _is_selected(each, selects)] or found
        if len(found) == 1:
            return found[0]
        if found:
            raise SystemModelError(
                f"`{name}` names {len(found)} classes. Give one of these names, or a PATH that"
                f" holds only one of them:\n{_listing(found, graph, MAX_CHOICES)}"
            )
    if nearest := _classes(graph.names.similar(name, (Card, OutsideClass))):
        listing = _listing(nearest, graph, MAX_SUGGESTIONS)
        raise SystemModelError(f"no class is named `{name}`. Did you mean:\n{listing}")
    raise SystemModelError(
        f"no class is named `{name}` in the workspace, or among those that it extends, raises or"
        " catches. `system-model coverage` lists its classes."
    )


def passed_over(name: str, found: Class, graph: Graph) -> str | None:
    """A top-level name is a qualified one, and so hides its namesakes in modules. Name those."""
    if name.strip() != found.name:
        return None
    endings = _classes(graph.names.find(found.name)[-1])
    others = [each for each in endings if each.short_name == found.name and each is not found]
    if not others:
        return None
    return f"`{found.name}` may also mean:\n{_listing(others, graph, MAX_CHOICES)}"


def _classes(found: Iterable[Named]) -> list[Class]:
    return [each for each in found if isinstance(each, Class)]


def _is_selected(each: Class, selects: Callable[[str], bool]) -> bool:
    return not isinstance(each, Card) or any(map(selects, (each.path, *each.other_paths)))


def _listing(found: Sequence[Class], graph: Graph, limit: int) -> str:
    """One line for each, under a name that `find_class` takes for it alone."""
    namesakes = Counter([*(card.name for card in graph.model.cards), *graph.outside])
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
