"""From a name on the command line to the one thing that it means, or to a list of choices."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from extractor.graph.graph import Graph
from extractor.graph.handling import find_handlers
from extractor.graph.members import ClassMember
from extractor.graph.names import Named
from extractor.model.cards import Card, OutsideClass
from extractor.model.errors import SystemModelError, did_you_mean
from extractor.model.handlers import Handler
from extractor.model.tree import Module
from extractor.render.terminal import one_line

Class = Card | OutsideClass
MAX_CHOICES = 40
MAX_SUGGESTIONS = 5


def find_named(name: str, graph: Graph, selects: Callable[[str], bool]) -> Named:
    """The one thing that `name` means. Classes come first, and then those in selected files.

    Raises SystemModelError, with the choices or the nearest names, if there is not just one.
    """
    name = name.strip()
    readings = graph.names.find(name)
    modules = [module for module in graph.model.modules if module.name.endswith(f".{name}")]
    methods = [ClassMember(c, m) for c, m in graph.methods_named(name)]
    attempts: list[Sequence[Named]] = [*map(_classes, readings), *readings, modules, methods]
    for found in attempts:
        found = [each for each in found if _is_selected(each, selects)] or found
        if len(found) == 1:
            return found[0]
        if found:
            what = "classes" if len(_classes(found)) == len(found) else "things"
            raise SystemModelError(
                f"`{name}` names {len(found)} {what}. Give one of these names, or a PATH that"
                f" holds only one of them:\n{_listing(found, graph, MAX_CHOICES)}"
            )
    if nearest := graph.names.similar(name, (object,)):
        listing = _listing(nearest, graph, MAX_SUGGESTIONS)
        raise SystemModelError(f"nothing is named `{name}`. Did you mean:\n{listing}")
    raise SystemModelError(
        f"nothing is named `{name}` in the workspace, or among the classes that it extends, raises"
        " or catches. `system-model coverage` lists its classes."
    )


def find_keyed(name: str, graph: Graph, selects: Callable[[str], bool]) -> list[Handler]:
    """Those with the one key that `name` means.

    Empty if `name` is no key. Raises SystemModelError for several, or for an unknown path.
    """
    handlers = graph.model.handlers
    found = find_handlers(name.strip(), handlers)
    found = [each for each in found if selects(each.path)] or found
    if len({each.label for each in found}) > 1:
        rows = [f"  {each.label}  {each.target}" for each in found[:MAX_CHOICES]]
        heading = f"`{name}` fits {len(found)} handlers. Give one of these keys:"
        raise SystemModelError("\n".join([heading, *map(one_line, rows)]))
    if not found and re.match(r"([A-Za-z]+ +)?/", name.strip()):
        hint = did_you_mean(name, {each.label for each in handlers if each.kind == "route"})
        raise SystemModelError(f"no route is known to fit `{name}`.{hint}")
    return found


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


def _is_selected(each: Named, selects: Callable[[str], bool]) -> bool:
    found = each.owner if isinstance(each, ClassMember) else each
    others = found.other_paths if isinstance(found, Card) else ()
    return isinstance(found, OutsideClass) or any(map(selects, (found.path, *others)))


def _listing(found: Sequence[Named], graph: Graph, limit: int) -> str:
    """One line for each, under a name that `find_named` takes for it alone."""
    namesakes = Counter([each.name for each in found])
    namesakes |= Counter([*(card.name for card in graph.model.cards), *graph.outside])

    def row(each: Named) -> tuple[str, str]:
        if isinstance(each, OutsideClass):
            return each.name, "outside the workspace"
        if isinstance(each, Module | ClassMember):
            return each.name, each.path if isinstance(each, Module) else each.owner.path
        return each.id if namesakes[each.name] > 1 else each.name, f"{each.path}:{each.line}"

    rows = [row(each) for each in found[:limit]]
    width = max(len(name) for name, _ in rows)
    lines = [f"  {name:{width}}  {place}".replace("\n", "\\n") for name, place in rows]
    if len(found) > limit:
        lines.append(f"  and {len(found) - limit} more")
    return "\n".join(lines)
