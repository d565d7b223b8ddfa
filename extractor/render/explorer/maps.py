"""The map of each part: its own parts, and the dependencies between them."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from extractor.graph.grouping import grouped
from extractor.render.explorer.catalog import ROOT, Entry
from extractor.render.explorer.layout import layout

_PARTS = ("unit", "package", "module")


def add_maps(entries: list[Entry], imports: Iterable[tuple[int, int]]) -> None:
    """`imports` has the two modules of each. One counts on the map where their ways part."""
    weights: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
    for (source, target), count in Counter(imports).items():
        if entries[source].get("blank") or entries[target].get("blank"):
            continue
        for ours, theirs in zip(_way_to(source, entries), _way_to(target, entries), strict=False):
            if ours != theirs:
                weights[entries[ours]["parent"]][ours, theirs] += count
                break
    parts = grouped(
        (entry["parent"], number)
        for number, entry in enumerate(entries)
        if entry["kind"] in _PARTS and not entry.get("blank")
    )
    for parent, boxes in parts.items():
        entries[parent]["map"] = layout(boxes, weights[parent])


def _way_to(number: int, entries: list[Entry]) -> list[int]:
    way = []
    while number not in (ROOT, None):
        way.append(number)
        number = entries[number]["parent"]
    return way[::-1]
