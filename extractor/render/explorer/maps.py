"""The map of each part: its own parts, the outside hosts, and the dependencies between them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from extractor.graph.grouping import grouped
from extractor.render.explorer.catalog import ROOT, Entry
from extractor.render.explorer.layout import layout

_PARTS = ("unit", "package", "module")
_MOST_HOSTS_IN_LAYERS = 3


def add_maps(entries: list[Entry], imports: Iterable[tuple[int, int]]) -> None:
    """`imports` has the two ends of each. One counts on the map where their ways part.

    One of a host counts on each map above its module.
    """
    weights: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
    for (source, target), count in Counter(imports).items():
        if entries[source].get("blank") or entries[target].get("blank"):
            continue
        if entries[target]["kind"] == "host":
            for ours in _way_to(source, entries):
                weights[entries[ours]["parent"]][ours, target] += count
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
    plugged = {
        number: {box for file in entry.pop("plugged") for box in _way_to(file, entries)}
        for number, entry in enumerate(entries)
        if entry["kind"] == "host"
    }
    for parent, boxes in parts.items():
        plugins = {host: len(found.intersection(boxes)) for host, found in plugged.items()}
        entries[parent]["map"] = _with_hosts(boxes, weights[parent], plugins, parent == ROOT)


def _with_hosts(
    boxes: Sequence[int],
    weights: Mapping[tuple[int, int], int],
    plugins: Mapping[int, int],
    are_units: bool,
) -> dict[str, Any]:
    """A host is in the layers if a third of the boxes use it, and many of them plug into it.

    Within a unit, one module often does that for all.
    """
    users = Counter(target for _, target in weights if target in plugins)
    hosts = sorted(users, key=lambda host: (-plugins[host], -users[host], host))
    common = [h for h in hosts if 3 * users[h] >= len(boxes)]
    common = [h for h in common if 4 * plugins[h] >= users[h] * are_units][:_MOST_HOSTS_IN_LAYERS]
    main = [h for h in common if h == common[0] or plugins[h] > max(1, plugins[common[0]] / 3)]
    others = [host for host in hosts if host not in main]
    found = layout(boxes, {edge: n for edge, n in weights.items() if edge[1] not in others})
    found["arrows"] += [[*edge, n, "aside"] for edge, n in weights.items() if edge[1] in others]
    return {**found, "hosts": others}


def _way_to(number: int, entries: list[Entry]) -> list[int]:
    way = []
    while number not in (ROOT, None):
        way.append(number)
        number = entries[number]["parent"]
    return way[::-1]
