"""Routers, blueprints and command groups: objects that are included in others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from extractor.frameworks import Fact, Handles
from extractor.frameworks.builtin.limits import Budget
from extractor.frameworks.facts import Place


class Inclusion(NamedTuple):
    child: object
    at: Place
    prefix: str = ""
    guards: tuple[str, ...] = ()


class Nesting:
    """Groups are known by identity. An entry gets the prefixes and guards of all above it."""

    def __init__(self) -> None:
        self.entries: defaultdict[object, list[Handles]] = defaultdict(list)
        self._children: defaultdict[object, list[Inclusion]] = defaultdict(list)
        self._included: set[object] = set()
        self._reached: set[object] = set()
        self._budget = Budget()

    def include(self, parent: object, inclusion: Inclusion) -> None:
        self._children[parent].append(inclusion)
        self._included.add(inclusion.child)

    def tops(self) -> Iterator[object]:
        """The groups that none includes, and then one of each circle that no walk has reached."""
        groups = dict.fromkeys([*self._children, *self.entries])
        yield from [group for group in groups if group not in self._included]
        yield from (group for group in groups if group not in self._reached)

    def walk(
        self, group: object, prefix: str, guards: Iterable[str], above: tuple[object, ...] = ()
    ) -> Iterator[Fact]:
        self._reached.add(group)
        above, guards = (*above, group), tuple(guards)
        for each in (*self.entries.get(group, ()), *self._children.get(group, ())):
            if self._budget.is_spent:
                return
            is_cycle = isinstance(each, Inclusion) and each.child in above
            if gap := self._budget.refusal(each.at, len(above), is_cycle=is_cycle):
                yield gap
            elif isinstance(each, Inclusion):
                yield from self.walk(each.child, prefix + each.prefix, guards + each.guards, above)
            else:
                yield replace(each, key=prefix + each.key, guards=(*guards, *each.guards))
