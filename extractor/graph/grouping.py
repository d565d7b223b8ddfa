"""The one way in which indexes are built."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


def grouped(pairs: Iterable[tuple[Key, Value]]) -> dict[Key, list[Value]]:
    """The values of each key, in the order given."""
    groups: dict[Key, list[Value]] = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


def reachable(starts: set[str], following: Mapping[str, Collection[str]]) -> set[str]:
    """The starts too. networkx would do, but loading it takes far longer than this."""
    reached, last = set(starts), starts
    while last := {each for node in last for each in following.get(node, ())} - reached:
        reached |= last
    return reached
