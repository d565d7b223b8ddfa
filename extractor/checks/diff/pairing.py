"""Tell which unit, class, function or constant of before is which of today."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from posixpath import basename
from typing import Generic, TypeVar

from extractor.graph.members import Member
from extractor.model.cards import Card, Method
from extractor.model.definitions import Constant, Function
from extractor.model.tree import Model, Unit

T = TypeVar("T")
D = TypeVar("D", Function, Constant)

# The share of their traits that two classes must have in common to be called one.
MOVED = 0.25
RENAMED = 0.6
MOVED_UNDER_A_COMMON_NAME = 0.8
MAX_COMPARISONS = 40_000
"""In one group of candidates. A larger one is left to the steps that need no comparing."""


def pair_units(before: Model, now: Model) -> dict[str, Unit]:
    """Today's unit for each earlier name. A unit may be named after a folder that was renamed."""
    if before.units == now.units:
        return {unit.name: unit for unit in now.units}
    contents: dict[Unit, set[str]] = defaultdict(set)
    modules: dict[Unit, set[str]] = defaultdict(set)
    for model in (before, now):
        units = {unit.name: unit for unit in model.units}
        for module in model.modules:
            modules[units[module.unit]].add(module.name)
        for card in model.cards:
            contents[units[card.unit]].add(card.short_name)

    def overlap(old: Unit, new: Unit) -> float:
        share = _share(contents[old], contents[new])
        return share if share >= RENAMED else 0

    pairs = _Pairs(before.units, now.units)
    pairs.join(lambda unit: unit.name)
    pairs.join(lambda unit: unit.path)
    pairs.join(lambda unit: unit.distribution or unit)
    pairs.join(lambda unit: True, overlap)
    pairs.join(lambda unit: True, lambda old, new: _share(modules[old], modules[new]) >= RENAMED)
    return {old.name: new for old, new in pairs.found}


def pair_cards(
    before: Sequence[Card],
    now: Sequence[Card],
    units: Mapping[str, Unit],
    successors: Callable[[Card], Iterable[Card]],
) -> list[tuple[Card, Card]]:
    """Each class that lives on, perhaps moved or renamed. When in doubt, two are no pair."""
    cards = {id(card): card for card in (*before, *now)}
    traits = cache(lambda identity: _traits(cards[identity]))
    common = Counter(card.short_name for card in before) | Counter(card.short_name for card in now)

    def moved(old: Card, new: Card) -> float:
        share = _share(traits(id(old)), traits(id(new)))
        if not traits(id(old)) and not traits(id(new)):
            share = float(old.kind == new.kind)
        needed = MOVED if common[old.short_name] == 1 else MOVED_UNDER_A_COMMON_NAME
        return share if share >= needed else 0

    def renamed(old: Card, new: Card) -> float:
        share = _share(traits(id(old)), traits(id(new)))
        return share if share >= RENAMED and old.error == new.error else 0

    def whole_shape(card: Card) -> Hashable:
        return traits(id(card)) if len(traits(id(card))) > 2 else None

    pairs = _Pairs(before, now)
    todays_unit = {id(card): units[card.unit].name for card in before if card.unit in units}
    pairs.join(lambda card: (todays_unit.get(id(card), card.unit), card.name))
    pairs.follow(successors)
    pairs.join(lambda card: (basename(card.path), card.name.removeprefix(card.module)), moved)
    pairs.join(lambda card: card.name.removeprefix(card.module), moved)
    pairs.join(lambda card: card.short_name, moved)
    pairs.join(lambda card: (todays_unit.get(id(card), card.unit), card.module), renamed)
    pairs.join(whole_shape)
    return pairs.found


def pair_definitions(
    before: Sequence[D],
    now: Sequence[D],
    units: Mapping[str, Unit],
    successors: Callable[[D], Iterable[D]],
) -> list[tuple[D, D]]:
    """Each function or constant that lives on, perhaps moved or renamed."""
    todays_unit = {id(each): units[each.unit].name for each in before if each.unit in units}

    def shape(each: D) -> Hashable:
        return (each.signature, each.summary) if isinstance(each, Function) else each.value

    def renamed(old: D, new: D) -> float:
        """Many share a plain shape, so that needs the same place too."""
        is_telling = old.summary or (isinstance(old, Function) and len(old.parameters) > 1)
        return (shape(old) == shape(new)) * (bool(is_telling) + (old.line == new.line > 0))

    pairs = _Pairs(before, now)
    pairs.join(lambda each: (todays_unit.get(id(each), each.unit), each.name))
    pairs.follow(successors)
    pairs.join(lambda each: (each.short_name, shape(each)))
    pairs.join(lambda each: (todays_unit.get(id(each), each.unit), each.module), renamed)
    return pairs.found


def pair_members(before: Sequence[Member], now: Sequence[Member]) -> dict[str, Member]:
    """Today's member for each name that is gone, if it seems only to be renamed."""

    def alone(members: Sequence[Member], others: Sequence[Member]) -> list[tuple[Member, str]]:
        """Each with the name of the nearest member before it that both sides have."""
        shared, last, found = {other.name for other in others}, "", []
        for member in sorted(members, key=lambda member: getattr(member, "line", 0)):
            if member.name in shared:
                last = member.name
            else:
                found.append((member, last))
        return found

    def likeness(one: tuple[Member, str], other: tuple[Member, str]) -> float:
        (old, old_neighbour), (new, new_neighbour) = one, other
        if isinstance(old, Method) and old.deprecated is not None:
            return 0  # It was to go, and what replaces it was there already.
        if isinstance(old, Method) and isinstance(new, Method):
            same_shape = (old.signature, old.sorts) == (new.signature, new.sorts)
            same_summary = bool(old.summary) and old.summary == new.summary
            signs = [same_shape, same_summary, same_shape and len(old.parameters) > 2]
            signs += [same_shape and old.line == new.line > 0]
        elif isinstance(old, Method) or isinstance(new, Method):
            return 0
        else:
            signs = [(old.type, old.default) == (new.type, new.default)]
        score = sum(signs) + (old_neighbour == new_neighbour)
        return score if score > 1 else 0

    pairs = _Pairs(alone(before, now), alone(now, before))
    pairs.join(lambda _: True, likeness)
    return {old.name: new for (old, _), (new, _) in pairs.found}


def _traits(card: Card) -> frozenset[Hashable]:
    """What tells a class from its siblings, apart from its name and place."""
    found: set[Hashable] = {card.summary} if card.summary else set()
    for method in card.methods:
        found |= {(method.name,), (method.name, method.signature, method.summary)}
    own_fields = [field for field in card.fields if field.origin is None]
    for data in (own_fields, card.attributes):
        for member in data:
            found |= {(member.name,), (member.name, member.type, member.default)}
    if not found:  # An empty class is known by the company it keeps.
        found |= {("child", name) for name in card.subclasses}
        found |= {(use.kind, use.via) for use in card.used_by}
    return frozenset(found)


def _share(one: set[str] | frozenset[Hashable], other: set[str] | frozenset[Hashable]) -> float:
    return len(one & other) / len(one | other) if one or other else 0


class _Pairs(Generic[T]):
    """Two lists that shrink as their items are paired, by ever weaker signs."""

    def __init__(self, before: Iterable[T], now: Iterable[T]) -> None:
        self.before: list[T] = list(before)
        self.now: list[T] = list(now)
        self.found: list[tuple[T, T]] = []

    def follow(self, successors: Callable[[T], Iterable[T]]) -> None:
        """Pair each item with the first of its successors that is still free."""
        free = {id(item) for item in self.now}
        for old in self.before if free else ():
            if new := next((each for each in successors(old) if id(each) in free), None):
                free.remove(id(new))
                self.found.append((old, new))
        self._drop_paired()

    def join(
        self, key: Callable[[T], Hashable], likeness: Callable[[T, T], float] = lambda *_: 1
    ) -> None:
        """Among items of equal key, pair those that are each other's one best match."""
        if not (self.before and self.now):
            return
        groups: dict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
        for side, items in enumerate((self.before, self.now)):
            for item in items:
                groups[key(item)][side].append(item)
        groups.pop(None, None)
        for olds, news in groups.values():
            if len(olds) == len(news) == 1:
                self.found += [(olds[0], news[0])] if likeness(olds[0], news[0]) > 0 else []
            elif 0 < len(olds) * len(news) <= MAX_COMPARISONS:
                scores = [[likeness(old, new) for new in news] for old in olds]
                self.found += ((olds[row], news[column]) for row, column in _mutual_best(scores))
        self._drop_paired()

    def _drop_paired(self) -> None:
        taken = [{id(pair[side]) for pair in self.found} for side in (0, 1)]
        self.before = [item for item in self.before if id(item) not in taken[0]]
        self.now = [item for item in self.now if id(item) not in taken[1]]


def _mutual_best(scores: list[list[float]]) -> Iterator[tuple[int, int]]:
    for row, of_row in enumerate(scores):
        best = max(of_row)
        if best > 0 and of_row.count(best) == 1:
            column = of_row.index(best)
            if sum(other[column] >= best for other in scores) == 1:
                yield row, column
