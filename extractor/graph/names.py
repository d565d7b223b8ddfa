"""Look up a name as people write it, such as `shop.Cart.total`, `Cart` or `Shop::Cart#total`.

A name is followed one step at a time. With `from shop.cart import Cart` in `shop/__init__.py`,
`shop.Cart.total` goes from the module `shop`, through that re-export to the class
`shop.cart.Cart`, and on to the class in its lineage that defines `total`.
"""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from extractor.graph.index import Defined, Index
from extractor.graph.members import ClassMember
from extractor.model.cards import Card, OutsideClass
from extractor.model.tree import Module

Steps = tuple[str, ...]

_MOST_SIMILAR = 5


Named = Defined | OutsideClass | Module | ClassMember


class Stop(NamedTuple):
    """How far a name could be followed. It was found if nothing is left."""

    scope: Steps
    rest: Steps


def steps(name: str) -> Steps:
    return tuple(name.removeprefix("::").replace("::", ".").replace("#", ".").split("."))


class Names:
    """All that has a name in a model: classes, functions, constants, members and modules."""

    def __init__(self, index: Index) -> None:
        self._index, model = index, index.model
        defined: list[Defined] = [*model.cards, *model.functions, *model.constants]
        self._declared: dict[Steps, list[Defined | Module]] = defaultdict(list)
        self._inside: dict[Steps, set[str]] = defaultdict(set)
        for each in defined:
            self._declared[self._enter(each.name)].append(each)
        for module in model.modules:
            self._declared[self._enter(module.name)].append(module)

    def find(self, name: str) -> list[list[Named]]:
        """What a name may mean, best reading first: as defined, as reachable, and as an ending."""
        qualified = name.removeprefix("::")
        exact: list[Named] = [each for each in self.at(steps(name)) if each.name == qualified]
        exact += filter(None, [self._index.definition(name)])
        exact += [known for known in self._index.model.outside if known.name == qualified]
        reachable = self.resolve(name)
        ending = re.compile(rf"\W{re.escape(name)}\Z")
        endings: list[Named] = [
            each
            for each in self._everything
            if name == each.short_name or any(map(ending.search, _spellings(each)))
        ]
        members = [each for each in self._reached(self.follow(name)) if each not in endings]
        return [exact, reachable, endings + members if name else []]

    def resolve(self, name: str) -> list[Named]:
        """What a qualified name leads to."""
        return self._reached(self._follow((), steps(name))) if name else []

    def follow(self, name: str) -> list[Stop]:
        """Each reading of a name that starts at the top level or at a class's short name."""
        first, rest = steps(name)[0], steps(name)[1:]
        starts = self._step((), first) + [steps(card.name) for card in self.cards_called(first)]
        return [stop for start in dict.fromkeys(starts) for stop in self._follow(start, rest)]

    def at(self, scope: Steps) -> Sequence[Named]:
        """What is defined under exactly this name."""
        members = (self._index.member(card, scope[-1]) for card in self._cards_at(scope[:-1]))
        return self._declared.get(scope) or list(filter(None, members))

    def within(self, scope: Steps) -> set[str]:
        """The words under which something is defined or offered directly below this name."""
        offered = {word for module in self._modules_at(scope) for word in module.exports}
        return {*self._inside.get(scope, ()), *(w for w in offered if self._aliases(scope, w))}

    def cards_called(self, short_name: str) -> Sequence[Card]:
        return self._index.cards_by_short_name.get(short_name, ())

    def similar(self, name: str, kinds: tuple[type, ...]) -> list[Named]:
        """By the likeness of the last word, then of the whole name."""
        choices = [each for each in self._everything if isinstance(each, kinds)]
        last_word = "".join(re.findall(r"\w+", name)[-1:]).casefold()
        short_names = sorted({each.short_name.casefold() for each in choices})
        near = difflib.get_close_matches(last_word, short_names, n=_MOST_SIMILAR, cutoff=0.7)
        if last_word in near:
            near = [last_word]
        elif not near and len(last_word) > 2:
            near = [short_name for short_name in short_names if last_word in short_name]
        ranks = {short_name: rank for rank, short_name in enumerate(near)}
        found = [each for each in choices if each.short_name.casefold() in ranks]
        found.sort(
            key=lambda each: (
                ranks[each.short_name.casefold()],
                -difflib.SequenceMatcher(None, name, each.name).ratio(),
            )
        )
        return list(found)

    @cached_property
    def _everything(self) -> list[Defined | OutsideClass]:
        model = self._index.model
        return [*model.cards, *model.outside, *model.functions, *model.constants]

    def _enter(self, name: str) -> Steps:
        path = steps(name)
        for size in reversed(range(len(path))):
            if path[size] in (words := self._inside[path[:size]]):
                break
            words.add(path[size])
        return path

    def _follow(self, scope: Steps, rest: Steps) -> Iterator[Stop]:
        onward = self._step(scope, rest[0]) if rest else []
        if not onward:
            yield Stop(scope, rest)
        for inner in onward:
            yield from self._follow(inner, rest[1:])

    def _step(self, scope: Steps, word: str) -> list[Steps]:
        """A word may be a submodule and a re-export at once."""
        own = [(*scope, word)] if word in self._inside.get(scope, ()) else []
        if found := own + self._aliases(scope, word):
            return found
        owners = (
            each for card in self._cards_at(scope) for each in self._index.declarers(card, word)
        )
        return [(*steps(owner.name), word) for owner in islice(owners, 1)]

    def _reached(self, stops: Iterator[Stop] | list[Stop]) -> list[Named]:
        scopes = dict.fromkeys(scope for scope, rest in stops if not rest)
        return [each for scope in scopes for each in self.at(scope)]

    def _aliases(self, scope: Steps, word: str) -> list[Steps]:
        """Where what a module re-exports under the word is defined."""
        ids = (module.exports.get(word) for module in self._modules_at(scope))
        return [*dict.fromkeys(steps(e.name) for e in map(self._index.definition, ids) if e)]

    def _modules_at(self, scope: Steps) -> list[Module]:
        return [each for each in self._declared.get(scope, ()) if isinstance(each, Module)]

    def _cards_at(self, scope: Steps) -> list[Card]:
        return [each for each in self._declared.get(scope, ()) if isinstance(each, Card)]


def _spellings(each: Defined | OutsideClass) -> tuple[str, ...]:
    return (each.name,) if isinstance(each, OutsideClass) else (each.name, each.public_name)
