"""Who fails because another distribution does.

A module fails if one of its lines does as it loads, and then so does each import of it. A function
fails if one of its lines does, and then so does each call of it.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from extractor.checks.upgrade.places import Places
from extractor.checks.upgrade.report import Site, Step
from extractor.checks.wording import Message
from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped


class _Link(NamedTuple):
    """A line that runs other code."""

    path: str
    line: int | None
    """None for the package around a module."""
    message: Message
    is_sure: bool


def chained(
    sites: Iterable[Site], graph: Graph, places: Places, users: Collection[str]
) -> Iterator[Site]:
    """A site for each line that runs the failing code of another distribution."""
    links = grouped(_links(graph, users))
    failing: dict[str, Site] = {}
    for site in sites:
        if site.level == "broken" and site.path in graph.modules:
            failing.setdefault(places.code_at(site.path, site.line, site.message), site)
    pending = list(failing)
    for code in pending:
        last = failing[code]
        owner = graph.unit_of[last.path]
        for link in links.get(code, ()):
            site, within = last, link.path
            if link.line is not None:
                within = places.code_at(link.path, link.line, link.message)
                site = replace(
                    last,
                    path=link.path,
                    line=link.line,
                    level="broken" if link.is_sure else "may-break",
                    message=link.message,
                    when="import" if within == link.path else "call",
                    optional=places.is_optional(link.path),
                    chain=(Step(owner, last.path, last.line, last.message), *last.chain),
                )
                if graph.unit_of[link.path] != owner:
                    yield site
            if link.is_sure and within not in failing:
                failing[within] = site
                pending.append(within)


def _links(graph: Graph, users: Collection[str]) -> Iterator[tuple[str, _Link]]:
    """Each with the path of the module, or the id of the function, that it runs."""
    for module in (each for each in graph.model.modules if each.unit in users):
        for parent in module.parents:
            yield parent, _Link(module.path, None, Message(""), True)
        for each in module.imports:
            if each.path and not each.type_only:
                message = Message("imports {}, which fails", (each.name,))
                yield each.path, _Link(module.path, each.line, message, not each.guarded)
    for call in graph.model.calls:
        if graph.unit_of[call.path] in users:
            message = Message("calls {}, which fails", (call.callee,))
            link = _Link(call.path, call.line, message, call.certain)
            card = graph.cards.get(call.callee_id)
            names = sorted(graph.conventions(card.language).constructors) if card else ()
            made = (graph.member(card, name) for name in names) if card else ()
            yield from ((code, link) for code in (call.callee_id, *(m.id for m in made if m)))
