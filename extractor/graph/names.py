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
from typing import NamedTuple

from extractor.graph.grouping import grouped
from extractor.model.cards import Attribute, Card, Field, Method, OutsideClass
from extractor.model.definitions import Constant, Function
from extractor.model.tree import Model, Module

Steps = tuple[str, ...]
Defined = Card | Function | Constant

_SEPARATOR = re.compile(r"\.|::|#")
_MOST_SIMILAR = 5


class ClassMember(NamedTuple):
    """A method, field or attribute, with the class that declares it."""

    name: str
    owner: Card
    member: Method | Field | Attribute


Named = Defined | OutsideClass | Module | ClassMember


class Stop(NamedTuple):
    """How far a name could be followed. It was found if nothing is left."""

    scope: Steps
    rest: Steps


def steps(name: str) -> Steps:
    return tuple(_SEPARATOR.split(name.removeprefix("::")))


def member_names(card: Card) -> Iterator[str]:
    return (member.name for member in _members(card))


def _members(card: Card) -> tuple[Method | Field | Attribute, ...]:
    return (*card.methods, *card.fields, *card.attributes)


class Names:
    """All that has a name in a model: classes, functions, constants, members and modules."""

    def __init__(self, model: Model) -> None:
        self._model = model
        defined: list[Defined] = [*model.cards, *model.functions, *model.constants]
        self._by_id = {each.id: each for each in defined}
        self._declared: dict[Steps, list[Defined | Module]] = defaultdict(list)
        self._inside: dict[Steps, set[str]] = defaultdict(set)
        self._aliases: dict[Steps, dict[Steps, None]] = defaultdict(dict)
        for each in defined:
            self._declared[self._enter(each.name)].append(each)
            for alias in {each.public_name, *each.public_names} - {each.name}:
                self._aliases[self._enter(alias)][steps(each.name)] = None
        for module in model.modules:
            self._declared[self._enter(module.name)].append(module)
            for word, target_id in module.exports.items():
                if target := self._by_id.get(target_id):
                    self._aliases[self._enter(f"{module.name}.{word}")][steps(target.name)] = None

    def find(self, name: str) -> list[list[Named]]:
        """What a name may mean, best reading first: as defined, as reachable, and as an ending."""
        qualified = name.removeprefix("::")
        exact: list[Named] = [each for each in self.at(steps(name)) if each.name == qualified]
        exact += [self._by_id[name]] if name in self._by_id else []
        exact += [known for known in self._model.outside if known.name == qualified]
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
        return self._declared.get(scope) or [
            ClassMember(f"{owner.name}.{member.name}", owner, member)
            for owner in self._cards_at(scope[:-1])
            for member in _members(owner)
            if member.name == scope[-1]
        ]

    def within(self, scope: Steps) -> set[str]:
        """The words that can follow this name, with those that a class inherits."""
        words = set(self._inside.get(scope, ()))
        for owner in self._lineages_at(scope):
            words.update(member_names(owner), self._inside.get(steps(owner.name), ()))
        return words

    def cards_called(self, short_name: str) -> Sequence[Card]:
        return self.cards_by_short_name.get(short_name, ())

    @cached_property
    def cards_by_short_name(self) -> dict[str, list[Card]]:
        return grouped((card.short_name, card) for card in self._model.cards)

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
        model = self._model
        return [*model.cards, *model.outside, *model.functions, *model.constants]

    def _enter(self, name: str) -> Steps:
        path = steps(name)
        for size in range(len(path)):
            self._inside[path[:size]].add(path[size])
        return path

    def _follow(self, scope: Steps, rest: Steps) -> Iterator[Stop]:
        onward = self._step(scope, rest[0]) if rest else []
        if not onward:
            yield Stop(scope, rest)
        for inner in onward:
            yield from self._follow(inner, rest[1:])

    def _step(self, scope: Steps, word: str) -> list[Steps]:
        """A word may be a submodule and a re-export at once."""
        inner = (*scope, word)
        if word in self._inside.get(scope, ()):
            is_real = inner in self._declared or inner in self._inside
            return [inner] * is_real + list(self._aliases.get(inner, ()))
        for owner in self._lineages_at(scope):
            home = steps(owner.name)
            if word in self._inside.get(home, ()) or word in member_names(owner):
                return [(*home, word)]
        return []

    def _reached(self, stops: Iterator[Stop] | list[Stop]) -> list[Named]:
        scopes = dict.fromkeys(scope for scope, rest in stops if not rest)
        return [each for scope in scopes for each in self.at(scope)]

    def _cards_at(self, scope: Steps) -> list[Card]:
        return [each for each in self._declared.get(scope, ()) if isinstance(each, Card)]

    def _lineages_at(self, scope: Steps) -> Iterator[Card]:
        for card in self._cards_at(scope):
            for each in card.mro_ids or (card.id,):
                if isinstance(owner := self._by_id.get(each), Card):
                    yield owner


def _spellings(each: Defined | OutsideClass) -> tuple[str, ...]:
    return (each.name,) if isinstance(each, OutsideClass) else (each.name, each.public_name)
