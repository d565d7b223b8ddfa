"""The workspace as a framework sees it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import TypeVar

from msgspec.structs import replace

from extractor.frameworks.guards import Guard, named
from extractor.frameworks.texts import Texts
from extractor.frameworks.values import MAX_STEPS, placeholder, spelled
from extractor.model.cards import Card
from extractor.model.declarations import (
    Call,
    Dynamic,
    Either,
    FunctionDeclaration,
    Member,
    Name,
    Subscript,
    Value,
    Variable,
    parts_of,
)
from extractor.model.tree import Module

__all__ = ["Code", "placeholder"]

T = TypeVar("T")
Made = TypeVar("Made", Call, tuple[FunctionDeclaration, Call])
MAX_CALLERS = 4
"""How many functions an object may be handed down."""
MAX_SITES = 50
MAX_ROUNDS = 2000


@cache
def _matcher(patterns: tuple[str, ...]) -> re.Pattern[str]:
    """`flask.Flask` matches `flask.app.Flask` too: a library defines a name below its package."""
    choices = []
    for pattern in patterns:
        parts = [re.escape(part).replace(r"\*", r"\w*") for part in pattern.split(".")]
        start = next((at for at, part in enumerate(parts) if part[:1].isupper()), len(parts) - 1)
        package, rest = r"\.".join(parts[:start]), r"\.".join(parts[start:])
        choices.append(rf"{package}\.(?:[a-z_]\w*\.)*{rest}" if package else rest)
    return re.compile("|".join(choices))


def _words(patterns: Iterable[str]) -> list[str]:
    return [pattern.rpartition(".")[2] for pattern in patterns]


class Code(Texts):
    """A pattern is a qualified name, in which `*` stands for any letters.

    It matches whether the library is unknown, pinned or part of the workspace. A method is named
    by its class, as in `fastapi.APIRouter.get`, or by the variable that holds the object.
    """

    def matches(self, value: Value, *patterns: str) -> bool:
        """Whether the value is one of these, or a subclass of one. A call counts as its callee."""
        matcher = _matcher(patterns)
        return any(map(matcher.fullmatch, self.names(value)))

    def names(self, value: Value, steps: int = MAX_STEPS // 10) -> list[str]:
        """Each name that it goes by: its own, then those of its class and that one's ancestors."""
        if not steps:
            return []
        match value:
            case Call(callee=inner) | Subscript(owner=inner):
                return self.names(inner, steps)
            case Either():
                return [name for each in value.options for name in self.names(each, steps - 1)]
            case Member():
                return [f"{each}.{value.name}" for each in self.names(value.owner, steps)]
            case Name() if variable := self.variable(value):
                made = self.origin(value) or variable.annotation or self.follow(value)
                return [value.name, *self.names(made, steps - 1)]
            case Name() if card := self.card(value):
                return [*card.mro, *card.public_names]
            case Name():
                outer, _, last = value.name.rpartition(".")
                members = [f"{each}.{last}" for each in self._outside_names.get(outer, ())]
                return [value.name, *self._outside_names.get(value.name, ()), *members]
        return []

    def descends(self, card: Card, *patterns: str) -> bool:
        matcher = _matcher(patterns)
        return any(map(matcher.fullmatch, card.mro[1:]))

    def classes(self, *patterns: str) -> list[Card]:
        """The classes that descend from one of these."""
        matcher = _matcher(patterns)
        bases = set(filter(matcher.fullmatch, self._parents))
        return [card for card in self.model.cards if not bases.isdisjoint(card.mro[1:])]

    def classes_named(self, short_name: str) -> list[Card]:
        return self.index.cards_by_short_name.get(short_name, [])

    def calls(self, *patterns: str) -> list[Call]:
        """The calls of these that stand as statements."""
        return [
            call for call in self.calls_ending(*_words(patterns)) if self.matches(call, *patterns)
        ]

    def calls_ending(self, *words: str) -> list[Call]:
        """The statements that call something with such a last word, whatever its receiver."""
        matcher = _matcher(words)
        calls = (call for path in self.paths_with(*words) for call in self.file(path).calls)
        return [call for call in calls if matcher.fullmatch(call.word)]

    def decorated(self, *patterns: str) -> Iterator[tuple[FunctionDeclaration, Call]]:
        """Each function with such a decorator. A bare decorator is a call without arguments."""
        for function, decorator in self.decorated_ending(*_words(patterns)):
            if self.matches(decorator, *patterns):
                yield function, decorator

    def decorated_ending(
        self, *words: str, of_any: bool = False
    ) -> Iterator[tuple[FunctionDeclaration, Call]]:
        """With `of_any`, a lambda or a library's function that it is called on counts too."""
        matcher = _matcher(words)
        for path in self.paths_with(*words):
            for function in self.file(path).functions.values():
                for decorator in function.decorators:
                    call = _as_call(decorator, function)
                    if (alias := self.variable(call.callee)) and isinstance(alias.value, Member):
                        call = replace(call, callee=alias.value)
                    if matcher.fullmatch(call.word):
                        yield function, call
            for outer in self.calls_in(path):  # `app.command("up")(serve)` decorates too.
                if isinstance(inner := outer.callee, Call) and matcher.fullmatch(inner.word):
                    held = self.follow(outer.argument(0))
                    if isinstance(held, Name) and held.id and held.path:
                        plain = FunctionDeclaration(held.name, held.id, held.path, 1)
                        yield self.function(held) or plain, inner
                    elif of_any:
                        yield FunctionDeclaration(placeholder(spelled(held)), "", path, 1), inner

    def functions_starting(self, prefix: str) -> Iterator[FunctionDeclaration]:
        """The functions and methods with such a name, whether decorated or not."""
        for each in self.model.functions:
            if each.short_name.startswith(prefix):
                yield FunctionDeclaration(each.name, each.id, each.path, each.line)
        for card in self.model.cards:
            for name, line in [(m.name, m.line) for m in card.methods if m.name.startswith(prefix)]:
                yield FunctionDeclaration(
                    f"{card.name}.{name}", f"{card.id}.{name}", card.path, line
                )

    def decorated_classes(self, *patterns: str) -> Iterator[tuple[Card, Call]]:
        for path in self.paths_with(*_words(patterns)):
            for card in self.index.cards_in(path):
                for decorator in self.declaration(card).decorators:
                    if self.matches(decorator, *patterns):
                        yield card, _as_call(decorator, card)

    def wrappers(
        self, function: FunctionDeclaration | None, below: Call | None = None
    ) -> list[str]:
        """The names of its decorators. Those above the one that registers it guard nothing."""
        return [self.name(each) for each in _below(function, below)]

    def guards(
        self, function: FunctionDeclaration | None, below: Call | None = None
    ) -> list[Guard]:
        """Its `wrappers`, each with how sure it is to run."""
        return [guard for each in _below(function, below) for guard in named(self, each)]

    def passed_up(self, call: Call, library: str) -> Call:
        """What the constructors of a subclass pass to that of the library's class."""
        card, made = self.card(call.callee), call
        for owner in self.index.declarers(card, "__init__") if card else ():
            if not (function := self.method(owner, "__init__")):
                break
            own = (each for each in self.file(owner.path).calls if each.within == function.name)
            above = next((each for each in own if each.word == "__init__"), None)
            if not above or owner.name.startswith(f"{library}."):
                break
            call = self.inlined(function, call.of(Member(made, "__init__")))(above)
        return call

    def occurrences(self, made: Made, depth: int = MAX_CALLERS) -> list[Made]:
        """A call, or a function with its decorator, as it is each time that it runs.

        That is once for each call of the function around it, and for each round of a loop.
        """
        call = made[1] if isinstance(made, tuple) else made
        found = [made]
        function = self.file(call.path).functions.get(call.within)
        # What a method does with its own object is the same for all that call it.
        is_handed = isinstance(self.follow(call.receiver), Dynamic)
        is_followed = function and depth and (is_handed or function.id in self.index.functions)
        if function and is_followed:
            sites, is_complete = self._sites(function, depth)
            found = [self.inlined(function, site)(made) for site in sites] + found * (
                not is_complete
            )
        return [each for whole in found for each in self.rounds(whole)]

    def occurring(self, *words: str) -> list[Call]:
        """The `occurrences` of the statements that call a method with such a name."""
        return [each for call in self.calls_ending(*words) for each in self.occurrences(call)]

    def rounds(self, value: T, most: int = MAX_ROUNDS) -> list[T]:
        """It as it is in each round of the loops that it depends on, as far as those are known."""
        loop = self.loop_in(value)
        items = self.items(loop.source) if loop else []
        if not loop or items == [loop.source] or len(items) >= most:
            return [value]
        copies = [self.in_round(value, loop, item) for item in items]
        return [each for copy in copies for each in self.rounds(copy, most // (len(items) + 1))]

    def _sites(self, function: FunctionDeclaration, depth: int) -> tuple[list[Call], bool]:
        """The occurrences of its calls, and whether those are all."""
        if (key := (function.id, depth)) not in self._known_sites:
            word = function.name.rpartition(".")[2]
            calls = (call for path in self.paths_with(word) for call in self.calls_in(path))
            own = [c for c in calls if c.word == word and self.function(c.callee) is function]
            sites = [each for call in own[:MAX_SITES] for each in self.occurrences(call, depth - 1)]
            is_complete = 0 < len(sites) < MAX_SITES and len(own) >= self._times_called[function.id]
            self._known_sites[key] = sites[:MAX_SITES], is_complete
        return self._known_sites[key]

    def calls_in(self, path: str) -> list[Call]:
        """All that were read, also those within other values."""
        if path not in self._calls:
            file = self.file(path)
            values = [v.value for versions in file.variables.values() for v in versions]
            parts = parts_of((values, file.calls, [f.result for f in file.functions.values()]))
            found = [part for part in parts if isinstance(part, Call)]
            self._calls[path] = list(dict.fromkeys(found))
        return self._calls[path]

    @cached_property
    def _calls(self) -> dict[str, list[Call]]:
        return {}

    @cached_property
    def _known_sites(self) -> dict[tuple[str, int], tuple[list[Call], bool]]:
        return {}

    @cached_property
    def _times_called(self) -> Counter[str]:
        return Counter(call.callee_id for call in self.model.calls)

    def variables(self, name: str) -> list[tuple[Module, Variable]]:
        """The last assignment to a global of this name, in each module that has one."""
        modules = [self.modules[path] for path in self.paths_with(name) if path in self.modules]
        found = [(m, self.file(m.path).variables.get(f"{m.name}.{name}")) for m in modules]
        return [(module, versions[-1]) for module, versions in found if versions]

    def module_named(self, name: str, near: str) -> Module | None:
        """If several units have one, that in the unit of the file `near`."""
        found = self.index.module_named(name, self.modules[near].unit)
        if not found and "." in name:  # Its import root may be one that no project file declares.
            ends = [each for each in self.model.modules if each.name.endswith(f".{name}")]
            found = ends[0] if len(ends) == 1 and self._is_beside(ends[0], name, near) else None
        return found

    def _is_beside(self, module: Module, name: str, near: str) -> bool:
        return self.modules[near].name.startswith(module.name.removesuffix(name))

    @cached_property
    def _parents(self) -> set[str]:
        names = {name for card in self.model.cards for name in card.bases}
        names.update([mixin.name for card in self.model.cards for mixin in card.mixins])
        return names.union([each.name for each in self.model.outside])

    @cached_property
    def _outside_names(self) -> dict[str, tuple[str, ...]]:
        return {
            name: (*each.mro, *each.public_names)
            for each in self.model.outside
            for name in (each.name, *each.public_names)
        }


def _as_call(decorator: Value, on: FunctionDeclaration | Card) -> Call:
    if isinstance(decorator, Call):
        return decorator
    within, branch = ("", 0) if isinstance(on, Card) else (on.within, on.branch)
    return Call(decorator, (), {}, on.path, on.line, (), within, branch)


def _below(function: FunctionDeclaration | None, below: Call | None) -> list[Value]:
    decorators = function.decorators if function else ()
    own = (at for at, d in enumerate(decorators) if below and d in (below, below.callee))
    receiver = below and _receiver(below)
    # A second decorator of the same object registers it again.
    return [d for d in decorators[next(own, -1) + 1 :] if not receiver or _receiver(d) != receiver]


def _receiver(decorator: Value) -> Value:
    callee = decorator.callee if isinstance(decorator, Call) else decorator
    return callee.owner if isinstance(callee, Member) else None
