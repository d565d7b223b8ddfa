"""Arrange boxes in layers. The page fits each layer to the reader's window."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from extractor.graph.grouping import grouped
from extractor.graph.layers import layered
from extractor.graph.routes import cycle_breakers, cycles, levels


def layout(boxes: Sequence[int], weights: Mapping[tuple[int, int], int]) -> dict[str, Any]:
    """Arrows lead down, but for a few light ones that close cycles.

    An arrow is `direct` unless a longer way implies it. `apart` has the boxes without arrows.
    """
    named = {(str(a), str(b)): weight for (a, b), weight in sorted(weights.items()) if a != b}
    upward = {edge for edge, _ in cycle_breakers(named)}
    downward = [edge for edge in named if edge not in upward]
    direct = {(a[0], b[0]) for a, b in layered(downward)[1]}
    joined = {end for edge in named for end in edge}
    rows = [sorted(int(ring[0]) for ring in level) for level in levels(sorted(joined), downward)]
    return {
        "rows": _untangled([row for row in rows if row], weights),
        "apart": [box for box in boxes if str(box) not in joined],
        "cycles": [sorted(map(int, ring)) for ring in cycles(named)],
        "arrows": [
            [int(a), int(b), weight, _course((a, b) in upward, (a, b) in direct)]
            for (a, b), weight in named.items()
        ],
    }


def _untangled(rows: list[list[int]], weights: Mapping[tuple[int, int], int]) -> list[list[int]]:
    """From the bottom up, each box moves over the middle of those that it points at."""
    targets = grouped(weights)
    across: dict[int, float] = {}
    for row in reversed(rows):
        row.sort(key=lambda box: fmean([across.get(to, 0.5) for to in targets.get(box, [box])]))
        across |= {box: (at + 0.5) / len(row) for at, box in enumerate(row)}
    return rows


def _course(is_upward: bool, is_direct: bool) -> str:
    return "upward" if is_upward else "direct" if is_direct else "implied"
