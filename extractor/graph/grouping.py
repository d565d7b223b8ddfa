"""The one way in which indexes are built."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


def grouped(pairs: Iterable[tuple[Key, Value]]) -> dict[Key, list[Value]]:
    """The values of each key, in the order given."""
    groups: dict[Key, list[Value]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def reachable(starts: set[str], following: Mapping[str, Collection[str]]) -> set[str]:
    """The starts too. networkx would do, but loading it takes far longer than this."""
    reached, last = set(starts), starts
    while last := {each for node in last for each in following.get(node, ())} - reached:
        reached |= last
    return reached
