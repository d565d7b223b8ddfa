"""All that the model knows about one class: what `show` prints."""

from collections.abc import Iterator

from msgspec import Struct

from extractor.graph.doubts import Completeness, Doubts
from extractor.graph.graph import Graph
from extractor.graph.listing import Omission
from extractor.graph.members import Member, own_members
from extractor.graph.trails import Hop
from extractor.model.cards import Attribute, Card, Field, Method, OutsideClass, Use
from extractor.model.tree import Gap


class Inherited(Struct, frozen=True):
    """The members that a class gets from one ancestor and that nothing nearer hides."""

    origin: str
    id: str
    fields: tuple[Field, ...]
    attributes: tuple[Attribute, ...]
    methods: tuple[Method, ...]

    @property
    def members(self) -> tuple[Member, ...]:
        return (*self.fields, *self.attributes, *self.methods)


class Descendant(Struct, frozen=True):
    """One line of the tree. A class comes once for each of its parents there."""

    name: str
    id: str
    parent_id: str
    depth: int
    path: str | None
    """None for a class outside the workspace."""
    line: int | None
    repeated: bool
    """True if it came before, with its own descendants."""


class Profile(Struct, frozen=True, kw_only=True):
    """`card` is None for a class outside the workspace."""

    schema: int = 1
    name: str
    id: str
    card: Card | None
    ancestors: tuple[str, ...]
    ancestors_complete: bool
    inherited: tuple[Inherited, ...]
    descendants: tuple[Descendant, ...]
    users: tuple[Use, ...]
    doubts: Doubts
    reached_by: tuple[Hop, ...]
    """The entry points and registries that lead to it."""
    omissions: dict[str, tuple[Omission, ...]]
    """What its `members`, `descendants` and `users` may lack."""
    gaps: tuple[Gap, ...]


def profile(found: Card | OutsideClass, completeness: Completeness) -> Profile:
    graph = completeness.graph
    card = found if isinstance(found, Card) else None
    class_id = card.id if card else found.name
    place = card and (card.path, card.line)
    callers = completeness.callers(completeness.trails.stop(class_id))
    return Profile(
        name=found.name,
        id=class_id,
        card=card,
        ancestors=tuple(
            name
            for name, each in zip(found.mro, card.mro_ids if card else found.mro, strict=True)
            if each != class_id
        ),
        ancestors_complete=found.mro_complete,
        inherited=tuple(_inherited(card, graph)) if card else (),
        descendants=tuple(_descendants(class_id, graph)),
        users=card.used_by if card else tuple(graph.users(class_id)),
        doubts=completeness.doubts(found.short_name),
        reached_by=tuple(hop for hop in callers.known if hop.how not in ("call", "override")),
        omissions={
            "members": tuple(completeness.members(card)) if card else (),
            "descendants": tuple(completeness.descendants(class_id)),
            "users": tuple(each for each in callers.omissions if each.cause != "handed-on"),
        },
        gaps=tuple(gap for gap in graph.model.gaps if (gap.path, gap.line) == place),
    )


def _descendants(root: str, graph: Graph) -> Iterator[Descendant]:
    """Depth first. An outside class is there only on the way to a card."""
    on_the_way = {each for card in graph.subclasses(root) for each in card.mro_ids}
    outside = [known for known in graph.model.outside if known.name in on_the_way]

    def children(parent: str, depth: int) -> list[tuple[str, str, int]]:
        wanted = {
            *graph.extended_by.get(parent, ()),
            *(o.name for o in outside if parent in o.bases),
        }
        return [(child, parent, depth) for child in sorted(wanted, key=order, reverse=True)]

    def order(class_id: str) -> tuple[str, str]:
        return (graph.cards[class_id].name if class_id in graph.cards else class_id, class_id)

    seen = {root}
    waiting = children(root, 1)
    while waiting:
        child, parent, depth = waiting.pop()
        card = graph.cards.get(child)
        path, line = (card.path, card.line) if card else (None, None)
        yield Descendant(order(child)[0], child, parent, depth, path, line, child in seen)
        if child not in seen:
            seen.add(child)
            waiting += children(child, depth + 1)


def _inherited(card: Card, graph: Graph) -> Iterator[Inherited]:
    """By ancestor of the workspace, nearest first."""
    for ancestor in graph.lineage(card):
        members = [
            m for m in own_members(ancestor) if next(graph.declarers(card, m.name)) is ancestor
        ]
        if members and ancestor is not card:
            yield Inherited(
                ancestor.name,
                ancestor.id,
                tuple(member for member in members if isinstance(member, Field)),
                tuple(member for member in members if isinstance(member, Attribute)),
                tuple(member for member in members if isinstance(member, Method)),
            )
