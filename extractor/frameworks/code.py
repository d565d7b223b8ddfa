"""The workspace as a framework sees it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import TypeAlias

from msgspec.structs import replace

from extractor.frameworks.guards import Guard, named
from extractor.frameworks.occurrences import Occurrences
from extractor.frameworks.spelling import placeholder, spelled
from extractor.frameworks.texts import Texts
from extractor.frameworks.values import MAX_STEPS
from extractor.model.cards import Card
from extractor.model.declarations import (
    Call,
    Either,
    FunctionDeclaration,
    Member,
    Name,
    Pairs,
    Subscript,
    Value,
)

_Test: TypeAlias = Callable[[Call], bool]
ADDITIONS = ("append", "insert", "extend")
_OTHER_CHANGES = ("remove", "pop", "clear", "update", "setdefault", "__setitem__")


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


def _ends_in(words: Sequence[str]) -> _Test:
    matcher = _matcher(tuple(words))
    return lambda call: bool(matcher.fullmatch(call.word))


def _words(patterns: Iterable[str]) -> list[str]:
    return [pattern.rpartition(".")[2] for pattern in patterns]


class Code(Texts, Occurrences):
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
        has_word = _ends_in(words := _words(patterns))
        return self._statements(words, lambda c: has_word(c) and self.matches(c, *patterns))

    def calls_ending(self, *words: str) -> list[Call]:
        """The statements that call something with such a last word, whatever its receiver."""
        return self._statements(words, _ends_in(words))

    def _statements(self, words: Sequence[str], accepts: _Test) -> list[Call]:
        words = (*words, *self.aliases(*words))
        calls = (call for path in self.paths_with(*words) for call in self.file(path).calls)
        forms = ((self.direct(call), call) for call in filter(_ends_in(words), calls))
        return [call for each in forms for call in islice(filter(accepts, each), 1)]

    def changes(self, name: str) -> list[tuple[Value, Call]]:
        """The statements that set such an attribute of an object, or change what it holds.

        Each comes with that object. One that sets it reads `name=(value)`.
        """
        if name not in self._changes:
            words = (f"{name}=", "setattr", *ADDITIONS, *_OTHER_CHANGES)
            statements = (
                call for path in self.paths_with(*words) for call in self.file(path).calls
            )
            written = [_as_setter(call) for call in statements if call.word in words]
            calls = [each for c in written if _changed(c, name) for each in self.occurrences(c)]
            self._changes[name] = [(_changed(call, name), call) for call in calls]
        return self._changes[name]

    @cached_property
    def _changes(self) -> dict[str, list[tuple[Value, Call]]]:
        return {}

    def decorated(self, *patterns: str) -> Iterator[tuple[FunctionDeclaration, Call]]:
        """Each function with such a decorator. A bare decorator is a call without arguments."""
        has_word = _ends_in(words := _words(patterns))
        return self._decorated(words, lambda c: has_word(c) and self.matches(c, *patterns))

    def decorated_ending(
        self, *words: str, of_any: bool = False
    ) -> Iterator[tuple[FunctionDeclaration, Call]]:
        """With `of_any`, a lambda or a library's function that it is called on counts too."""
        return self._decorated(words, _ends_in(words), of_any=of_any)

    def _decorated(
        self, words: Sequence[str], accepts: _Test, *, of_any: bool = False
    ) -> Iterator[tuple[FunctionDeclaration, Call]]:
        paths = self.paths_with(*words, *self.aliases(*words))
        for function in (each for path in paths for each in self.file(path).functions.values()):
            for at, written in enumerate(function.decorators):
                if call := next(filter(accepts, self._meanings(written, function)), None):
                    decorators = (*function.decorators[:at], call, *function.decorators[at + 1 :])
                    yield replace(function, decorators=decorators), call
        # `app.command("up")(serve)` decorates too. The callee of such a call has no last word.
        for path in sorted({*paths} & {*self.paths_with("")}):
            for outer in self.calls_in(path):
                if isinstance(outer.callee, Call) and accepts(inner := self.direct(outer.callee)):
                    held = self.follow(outer.argument(0))
                    if isinstance(held, Name) and held.id and held.path:
                        plain = FunctionDeclaration(held.name, held.id, held.path, 1)
                        yield self.function(held) or plain, inner
                    elif of_any:
                        yield FunctionDeclaration(placeholder(spelled(held)), "", path, 1), inner

    def _meanings(self, decorator: Value, on: FunctionDeclaration) -> Iterator[Call]:
        """What it stands for, as it is written, and the decorator that it holds or returns."""
        call = _as_call(decorator, on)
        yield self.direct(call)
        yield call
        made = self.result(call) if call is decorator else self.follow(decorator)
        if made is not call and isinstance(made := self.follow(made), Call):
            yield replace(call.of(made.callee), arguments=made.arguments, keywords=made.keywords)

    def decorating(
        self, *words: str, of_any: bool = False
    ) -> list[tuple[FunctionDeclaration, Call]]:
        """The `occurrences` of the decorators with such a last word."""
        written = self.decorated_ending(*words, of_any=of_any)
        return [each for decorated in written for each in self.occurrences(decorated)]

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
            own = [each for each in self.file(owner.path).calls if each.within == function.name]
            above = [each for each in own if each.word == "__init__"]
            if not above or owner.name.startswith(f"{library}."):
                break
            inlined = self.inlined(function, call.of(Member(made, "__init__")))
            call = inlined(above[0])
            if others := [inlined(each) for each in above[1:] if each.branch]:
                given = [Pairs(tuple(each.keywords.items())) for each in (call, *others)]
                call = replace(call.of(call.callee), keywords=self.entries(Either(tuple(given))))
        return call

    def occurring(self, *words: str) -> list[Call]:
        """The `occurrences` of the statements that call a method with such a name."""
        return [each for call in self.calls_ending(*words) for each in self.occurrences(call)]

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


def _as_setter(call: Call) -> Call:
    if call.word != "setattr" or not isinstance(name := call.argument(1), str):
        return call
    return replace(call.of(Member(call.argument(0), f"{name}=")), arguments=call.arguments[2:])


def _changed(call: Call, name: str) -> Value:
    """The object whose attribute of this name the call sets or changes."""
    if call.word == f"{name}=":
        return call.receiver
    return held.owner if isinstance(held := call.receiver, Member) and held.name == name else None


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
