"""A statement as it is each time that it runs: for each call of its function, in each round.

    for name in ("carts", "orders"):
        router.register(name, views[name])

has two occurrences, with a string for `name` in each.
"""

from collections import Counter
from functools import cached_property
from typing import TypeVar

from extractor.frameworks.inlining import Substitution
from extractor.frameworks.values import Values
from extractor.model.declarations import (
    Call,
    Dynamic,
    FunctionDeclaration,
    ItemOf,
    Items,
    Name,
    Subscript,
    Value,
    Variable,
    parts_of,
)

T = TypeVar("T")
Made = TypeVar("Made", Call, tuple[FunctionDeclaration, Call])
MAX_CALLERS = 4
"""How many functions an object may be handed down."""
MAX_SITES = 50
MAX_ROUNDS = 2000
_IN_LOOPS = (ItemOf, Subscript)


class Occurrences(Values):
    def occurrences(self, made: Made, depth: int = MAX_CALLERS) -> list[Made]:
        """A call, or a function with its decorator, as it is each time that it runs.

        That is once for each call of the function around it, and for each round of a loop.
        """
        call = made[1] if isinstance(made, tuple) else made
        found, function = [made], self.file(call.path).functions.get(call.within)
        # What a method does with its own object is the same for all that call it.
        is_handed = isinstance(self.follow(call.receiver), Dynamic)
        if function and depth and (is_handed or function.id in self.index.functions):
            sites, is_complete = self._sites(function, depth)
            found = [self.inlined(function, site)(made) for site in sites]
            if not is_complete:
                found.append(made)
        return [each for whole in found for each in self.rounds(whole)]

    def rounds(self, value: T, most: int = MAX_ROUNDS) -> list[T]:
        """It as it is in each round of the loops that it depends on, as far as those are known."""
        loop = self.loop_in(value)
        items = self.items(loop.source) if loop else []
        if not loop or items == [loop.source] or len(items) >= most:
            return [value]
        copies = [self.in_round(value, loop, item) for item in items]
        return [each for copy in copies for each in self.rounds(copy, most // (len(items) + 1))]

    def loop_in(self, value: object) -> ItemOf | None:
        """A loop whose variable it depends on. One within a list is that list's affair."""
        pending, seen = [value], set[Name]()
        while pending:
            for part in parts_of(pending.pop(), Items):
                if isinstance(part, ItemOf):
                    return part
                if isinstance(part, Name) and part not in seen and (found := self._looped(part)):
                    seen.add(part)
                    pending.append(found.value)
        return None

    def in_round(self, value: T, loop: ItemOf, item: Value) -> T:
        return Substitution(self._looped, {loop: item})(value)

    def _looped(self, name: Name) -> Variable | None:
        """A variable that may be set in a loop."""
        found = self.variable(name) if name.version else None
        return found if found and (found.branch or isinstance(found.value, _IN_LOOPS)) else None

    def _sites(self, function: FunctionDeclaration, depth: int) -> tuple[list[Call], bool]:
        """The occurrences of its calls, and whether those are all."""
        if (key := (function.id, depth)) not in self._known_sites:
            calls = self.calls_anywhere(function.name.rpartition(".")[2])
            own = [call for call in calls if self.function(call.callee) is function]
            sites = [each for call in own[:MAX_SITES] for each in self.occurrences(call, depth - 1)]
            is_complete = 0 < len(sites) < MAX_SITES and len(own) >= self._times_called[function.id]
            self._known_sites[key] = sites[:MAX_SITES], is_complete
        return self._known_sites[key]

    @cached_property
    def _times_called(self) -> Counter[str]:
        return Counter(call.callee_id for call in self.model.calls)

    @cached_property
    def _known_sites(self) -> dict[tuple[str, int], tuple[list[Call], bool]]:
        return {}
