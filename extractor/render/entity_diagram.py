"""Mermaid `erDiagram`s in which users' names stay text."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from zlib import crc32

from extractor.model.cards import Card
from extractor.model.tables import Column, Relation
from extractor.render.mermaid import label

_NOT_IN_WORD = re.compile(r"[^A-Za-z0-9_]+")
# The marks at the owner's end, and at the target's.
_ENDS = {
    "many-to-one": ("}o", "||"),
    "one-to-one": ("|o", "||"),
    "one-to-many": ("||", "o{"),
    "many-to-many": ("}o", "o{"),
}


def er_diagram(cards: Sequence[Card], labels: Mapping[str, str]) -> str:
    """The tables with their keys, and what they relate to. `labels` names each by `entity_of`."""
    ids = _ids(labels)
    lines = ["erDiagram", "  direction LR"]
    for card in cards:
        keys = [f"    {line}" for line in _keys(card.table.columns if card.table else ())]
        lines += [f'  {ids[card.id]}["{label(labels[card.id])}"] {{', *keys, "  }"]
    own = {card.id for card in cards}
    lines += [f'  {ids[key]}["{label(labels[key])}"]' for key in sorted(labels.keys() - own)]
    for card, relation in drawn_relations(cards):
        near, far = _ENDS[relation.kind]
        far = "o|" if relation.optional and far == "||" else far
        target = ids[entity_of(relation)]
        lines.append(f'  {ids[card.id]} {near}--{far} {target} : "{label(relation.name)}"')
    return "\n".join(lines)


def entity_of(relation: Relation) -> str:
    return relation.target_id or relation.target


def drawn_relations(cards: Sequence[Card]) -> Iterator[tuple[Card, Relation]]:
    """A relation that both sides declare is drawn once, from the side that holds the key."""
    relations = [(c, r) for c in cards for r in (c.table.relations if c.table else ())]
    held = {(c.id, r.target_id) for c, r in relations if r.kind == "many-to-one"}
    seen: set[tuple[str | None, str | None]] = set()
    for card, relation in relations:
        is_mirror = relation.kind == "one-to-many" and (relation.target_id, card.id) in held
        if not (is_mirror or (card.id, relation.name) in seen):
            if relation.kind != "one-to-many":
                seen.add((relation.target_id, relation.reverse))
            yield card, relation


def _keys(columns: Sequence[Column]) -> Iterator[str]:
    for column in columns:
        if marks := ["PK"] * column.primary_key + ["FK"] * column.foreign_key:
            yield f"{_word(column.type or 'column')} {_word(column.name)} {', '.join(marks)}"


def _word(text: str) -> str:
    """Mermaid has no quotes here, and takes `pk` for a key mark."""
    word = _NOT_IN_WORD.sub("_", text)
    return word if word[:1].isalpha() and word.upper() not in ("PK", "FK", "UK") else f"_{word}"


def _ids(labels: Mapping[str, str]) -> dict[str, str]:
    """From labels, and not from a counter, so that a new table changes no other line."""
    ids = {key: f"t_{_NOT_IN_WORD.sub('_', text)[-40:]}" for key, text in labels.items()}
    uses = Counter(ids.values())
    return {
        key: name if uses[name] == 1 else f"{name}_{crc32(ascii(key).encode()):08x}"
        for key, name in ids.items()
    }
