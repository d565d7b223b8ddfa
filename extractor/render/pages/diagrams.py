"""The diagrams of hierarchies, of a unit's layers and of a workspace."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct

from extractor.graph.grouping import grouped
from extractor.graph.layers import layered
from extractor.graph.members import parent_ids
from extractor.graph.public import is_private
from extractor.graph.routes import Edge
from extractor.model.cards import Card
from extractor.model.tree import Module
from extractor.render.markdown import code, fence, plain
from extractor.render.mermaid import Direction, Node, flowchart
from extractor.render.pages.links import Links
from extractor.render.pages.names import enclosing, within
from extractor.render.pages.values import Overview, checksum

_FEWEST_NODES = 3
_MAX_EDGES = 200
"""Mermaid refuses 500, and nobody can follow this many."""


class Diagram(Struct, frozen=True):
    title: str
    mermaid: str


def drawn(nodes: Mapping[str, Node], edges: Collection[Edge], direction: Direction = "TB") -> str:
    """Empty if it would be too large."""
    if len(edges) > _MAX_EDGES:
        return ""
    in_order = dict(sorted(nodes.items()))
    return fence(flowchart(in_order, sorted(edges), direction, always_compact=True), "mermaid")


def hierarchies(cards: Sequence[Card], links: Links) -> Iterator[Diagram]:
    """One for each tree of these classes. A class belongs to that of its last parent here."""
    on_page = {card.id: card for card in cards}
    tops: dict[str, str] = {}
    for card in sorted(cards, key=lambda card: len(card.mro_ids)):
        parents = [each for each in reversed(parent_ids(card)) if each in tops]
        parents.sort(key=lambda each: each not in card.base_ids)
        tops[card.id] = tops[parents[0]] if parents else card.id
    for top, members in sorted(grouped((top, key) for key, top in tops.items()).items()):
        if len(members) < _FEWEST_NODES:
            continue
        edges = {
            (member, parent)
            for member in members
            for parent in parent_ids(on_page[member])
            if parent in links.site.graph.cards and parent != member
        }
        nodes = {
            key: Node(links.label(key), None if key in on_page else "outside")
            for edge in edges
            for key in edge
        }
        if mermaid := drawn(nodes, edges, "RL"):
            yield Diagram(plain(links.label(top)), mermaid)


def layers(modules: Sequence[Module]) -> Overview | None:
    """How the parts of a unit's outermost packages import each other when they load."""
    part_of = _parts(modules)
    edges = {
        (part_of[module.path], part_of[found.path])
        for module in modules
        if module.path in part_of
        for found in module.imports
        if found.path in part_of and not (found.in_function or found.type_only)
    }
    edges = {(source, target) for source, target in edges if source != target}
    if not edges:
        return None
    components, arrows = layered(edges)
    notes = [f"In a cycle: {', '.join(map(code, c))}." for c in components if len(c) > 1]
    scopes = {"".join(enclosing(name)[-1:]) for component in components for name in component}
    scope = scopes.pop() if len(scopes) == 1 else ""
    nodes = {}
    for component in components:
        first, *others = (within(name, scope) for name in component)
        nodes[component[0]] = Node(first, "focus" if others else None, tuple(others))
    mermaid = drawn(nodes, [(source[0], target[0]) for source, target in arrows])
    if len(nodes) < _FEWEST_NODES or not mermaid:
        notes += [f"{_side(source)} imports {_side(target)}." for source, target in arrows]
        return Overview("", " ".join(notes))
    # An arrow that two branches imply only together must conflict, and not merge into drift.
    notes.append(f"<!-- {checksum(mermaid)} -->")
    legend = "Higher parts import lower ones. An arrow that a longer way implies is left out."
    return Overview(mermaid, " ".join([legend, *notes]))


def _side(component: Sequence[str]) -> str:
    return code(component[0]) if len(component) == 1 else f"the cycle of {code(component[0])}"


def _parts(modules: Sequence[Module]) -> dict[str, str]:
    """By path, the subpackage or public module of an outermost package that holds the file.

    Where there are enough outermost packages for a diagram, they are the parts themselves.
    """
    packages = {module.package for module in modules}
    parts, tops = {}, {}
    for module in modules:
        scopes = [*enclosing(module.name), module.name]
        top = next((scope for scope in scopes if scope in packages), None)
        below = scopes[scopes.index(top) + 1 :] if top else scopes
        if top:
            tops[module.path] = top
        is_leaf = len(below) == 1 and module.name != module.package
        if below and not (is_leaf and is_private(within(module.name, top or ""))):
            parts[module.path] = below[0]
    return parts | tops if len(set(tops.values())) >= _FEWEST_NODES else parts
