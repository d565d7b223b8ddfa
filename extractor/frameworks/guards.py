"""Which guards a value stands for, and how sure each is to run.

[a, b] if locked else [a]        `a` is certain, and `b` is conditional
[a] if locked else [b]           `a | b`: each is conditional, but one of them runs
[a, *more()]                     `a` is certain, and `${more()}` is unknown
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from extractor.frameworks.occurrences import Occurrences
from extractor.frameworks.spelling import placeholder, spelled
from extractor.model.declarations import (
    Call,
    Either,
    FunctionDeclaration,
    Items,
    Member,
    Name,
    Sum,
    Value,
)
from extractor.model.handlers import ALTERNATIVES

MAX_DEPTH = 60


class Guard(NamedTuple):
    name: str
    state: Literal["certain", "conditional", "unknown"] = "certain"


Reader: TypeAlias = Callable[[Value], list[Guard]]


def unknown(what: str) -> Guard:
    """Stands for any guards, or none."""
    return Guard(placeholder(what), "unknown")


def one_of(outcomes: Sequence[Sequence[Guard]]) -> list[Guard]:
    """The guards of something that has exactly one of these lists."""
    everyone = list(dict.fromkeys(guard for each in outcomes for guard in each))
    shared = [guard for guard in everyone if all(guard in each for each in outcomes)]
    rests = [[guard for guard in each if guard not in shared] for each in outcomes]
    if rests and all(len(rest) == 1 and _is_sure(rest[0]) for rest in rests):
        names = dict.fromkeys(n for (guard,) in rests for n in guard.name.split(ALTERNATIVES))
        return [*shared, Guard(ALTERNATIVES.join(names), "conditional")]
    return [*shared, *conditional(guard for guard in everyone if guard not in shared)]


def conditional(guards: Iterable[Guard]) -> list[Guard]:
    return [
        Guard(name, "unknown" if guard.state == "unknown" else "conditional")
        for guard in guards
        for name in (guard.name.split(ALTERNATIVES) if _is_sure(guard) else [guard.name])
    ]


def as_unknown(guards: Iterable[Guard]) -> list[Guard]:
    return [Guard(guard.name, "unknown") for guard in conditional(guards)]


def by_name(function: FunctionDeclaration | None, at: Call, guards: list[Guard]) -> list[Guard]:
    """Those of a function that is named here. Another branch may define it without them."""
    is_unsure = (
        function and function.branch and (function.path, function.branch) != (at.path, at.branch)
    )
    return conditional(guards) if is_unsure else guards


def _is_sure(guard: Guard) -> bool:
    return guard.state == "certain" or (guard.state != "unknown" and ALTERNATIVES in guard.name)


def named(code: Occurrences, value: Value) -> list[Guard]:
    """The guard that a decorator, a dependency or a class is. A call goes by its callee."""
    return chosen(code, value, lambda each: [_named(code, each)])


def _named(code: Occurrences, value: Value) -> Guard:
    for _ in range(MAX_DEPTH):
        held, name = code.follow(value), code.name(value)
        if isinstance(value, Call):
            value = value.callee
        elif isinstance(held, Either):
            break
        elif code.variable(value) and ("<locals>" in name or isinstance(held, Name)):
            value = held
        elif isinstance(value, (Name, Member)) and not name.startswith("..."):
            return Guard(held.name if isinstance(held, Name) else name)
        else:
            break
    return unknown(spelled(value))


def chosen(code: Occurrences, value: Value, read: Reader) -> list[Guard]:
    """What `read` makes of one value, which may be one of several."""
    return _Walk(code, read).one(value, MAX_DEPTH)


def listed(code: Occurrences, value: Value, read: Reader | None = None) -> list[Guard]:
    """What `read` makes of each item of a list. By default each is `named`."""
    return _Walk(code, read or (lambda each: [_named(code, each)])).all(value, MAX_DEPTH)


class _Walk:
    def __init__(self, code: Occurrences, read: Reader) -> None:
        self._code, self._read = code, read
        self._lists: dict[int, tuple[Value, list[Guard]]] = {}

    def one(self, value: Value, depth: int) -> list[Guard]:
        held = self._code.follow(value)
        if isinstance(held, Call) and isinstance(callee := self._code.follow(held.callee), Either):
            held = Either(tuple([held.of(each) for each in callee.options]))
        if isinstance(held, Either) and depth:
            return one_of([self.one(each, depth // 2) for each in held.options])
        return [] if held is None else self._read(value)

    def all(self, value: Value, depth: int) -> list[Guard]:
        held = self._code.follow(value)
        if id(held) not in self._lists:
            self._lists[id(held)] = held, [unknown(spelled(value))]
            if depth and (found := self._of_list(held, depth - 1)) is not None:
                self._lists[id(held)] = held, list(dict.fromkeys(found))
        return self._lists[id(held)][1]

    def _of_list(self, held: Value, depth: int) -> list[Guard] | None:
        match held:
            case None:
                return []
            case Items():
                return [guard for item in held.items for guard in self._item(item, depth)]
            case Sum():
                return [guard for part in held.parts for guard in self.all(part, depth)]
            case Either():
                return one_of([self.all(each, depth) for each in held.options])
            case Call(arguments=(source,)) if held.word in ("list", "tuple"):
                return self.all(source, depth)
            case Call() if (result := self._code.result(held)) is not held:
                return self.all(result, depth // 2)
        return None

    def _item(self, item: Value, depth: int) -> list[Guard]:
        code = self._code
        if not (depth and (loop := code.loop_in(item))):
            return self.one(item, depth)
        rounds = _Walk(code, lambda each: self._item(code.in_round(item, loop, each), depth // 2))
        return rounds.all(loop.source, depth)
