"""The model as the explorer's script reads it: compact, with classes linked by position.

The script works out whatever follows from this, such as subclasses and inherited members.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from extractor.graph.graph import Graph
from extractor.graph.members import Member, own_members, written
from extractor.model.cards import Attribute, Card, Field, Method
from extractor.model.tree import Model, Module
from extractor.render.facts import USED_AS, details, role_explanation, traits
from extractor.render.markdown import without_roles


def explorer_data(selected: Model, graph: Graph) -> dict[str, Any]:
    """The first `listed` classes are PATH's. The rest are their relatives, near and far."""
    ids = _Numbering(card.id for card in selected.cards)
    paths = _Numbering()
    sites = list(_sites(selected, graph, ids, paths))
    for card in selected.cards:
        for child in graph.children(card.id):
            ids[child]
    classes: list[dict[str, Any]] = []
    while len(classes) < len(ids.in_order):  # Describing a class may number its ancestors.
        described = _class(ids.in_order[len(classes)], graph, ids, paths)
        classes.append({key: value for key, value in described.items() if value not in _EMPTY})
    return {
        "listed": len(selected.cards),
        "classes": classes,
        "paths": paths.in_order,
        "sites": sites,
        "usedAs": USED_AS,
        "gaps": [[gap.path, gap.line, gap.kind, gap.reason] for gap in selected.gaps],
    }


_EMPTY: tuple[object, ...] = (None, "", [])


class _Numbering(dict[str, int]):
    """Gives each key the next number when it is first looked up."""

    def __init__(self, keys: Iterable[str] = ()) -> None:
        self.in_order = list(keys)
        super().__init__((key, number) for number, key in enumerate(self.in_order))

    def __missing__(self, key: str) -> int:
        self[key] = len(self.in_order)
        self.in_order.append(key)
        return self[key]


def _sites(
    selected: Model, graph: Graph, ids: _Numbering, paths: _Numbering
) -> Iterator[list[Any]]:
    """Each use in a selected file or of a selected card. A module as the user is a name."""
    files, cards = {file.path for file in selected.files}, {card.id for card in selected.cards}
    users: list[Card | Module] = [*graph.model.cards, *graph.model.modules]
    for user in users:
        for use in user.uses:
            if use.id is not None and (use.path in files or use.id in cards):
                source = ids[user.id] if isinstance(user, Card) else user.name
                yield [source, use.kind, ids[use.id], use.via, paths[use.path], use.line]


def _class(class_id: str, graph: Graph, ids: _Numbering, paths: _Numbering) -> dict[str, Any]:
    if card := graph.cards.get(class_id):
        return _card(card, graph, ids, paths)
    if (known := graph.outside.get(class_id)) is None:
        return {"name": class_id, "short": class_id, "incomplete": True}
    return {
        "name": known.name,
        "short": known.short_name,
        "bases": [ids[base] for base in known.bases],
        "mro": [ids[ancestor] for ancestor in known.mro if ancestor != class_id],
        "incomplete": not known.mro_complete or None,
        "root": known.root or None,
    }


def _card(card: Card, graph: Graph, ids: _Numbering, paths: _Numbering) -> dict[str, Any]:
    return {
        "name": card.name,
        "short": card.short_name,
        "public": card.public_name if card.public_name != card.name else None,
        "unit": card.unit,
        "kind": card.kind,
        "path": paths[card.path],
        "line": card.line,
        "summary": without_roles(card.summary),
        "traits": traits(card),
        "details": list(details(card, graph)),
        "role": card.role,
        "basis": card.role_basis,
        "why": role_explanation(card),
        "evidence": [
            [each.asserted_role, each.confidence, each.pattern_id, each.rationale]
            for each in card.evidence
        ],
        "bases": [ids[base] for base in (*card.base_ids, *(mixin.id for mixin in card.mixins))],
        "mro": [ids[ancestor] for ancestor in card.mro_ids if ancestor != card.id],
        "incomplete": not card.mro_complete or None,
        "members": [_member(member) for member in own_members(card)],
    }


def _member(member: Member) -> list[object]:
    """Its section, name, the words before and after the name, whether private, and its summary."""
    section = {Field: "Fields", Attribute: "Attributes", Method: "Methods"}[type(member)]
    private = not isinstance(member, Field) and member.visibility == "private"
    before = "".join(f"{sort} " for sort in member.sorts) if isinstance(member, Method) else ""
    after = written(member)[len(before) + len(member.name) :]
    summary = without_roles(member.summary) if isinstance(member, Method) else ""
    return [section, member.name, before, after, int(private), summary]
