"""What a caller sees of a function, a method or a class, and how that differs between the sides."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from extractor.checks.diff.meaning import Meaning, Value, by_role, tuple_length
from extractor.checks.wiring.binding import is_required
from extractor.checks.wording import Message, slots
from extractor.graph.index import Defined, Index
from extractor.model.binding import POSITIONAL
from extractor.model.cards import Card, Method
from extractor.model.conventions import Conventions
from extractor.model.definitions import Function
from extractor.model.signatures import Parameter, Signature
from extractor.model.types import Type

Parameters = Sequence[Parameter]
Routine = Function | Method


class Contract(NamedTuple):
    """What a caller sees of a function, a method or a class, in today's terms."""

    name: str
    parameters: tuple[Parameter, ...]
    result: Type | None = None
    overloads: tuple[Signature, ...] = ()
    sorts: tuple[str, ...] = ()
    inferred: Type | None = None
    wrappers: tuple[str, ...] = ()
    """Its decorators, if they may change what it takes."""
    gives_awaitable: bool = False

    @property
    def length(self) -> int | None:
        """Of the tuple that it returns."""
        return None if self.overloads else tuple_length(self.result or self.inferred)


class Reading(NamedTuple):
    """How to read a definition or its members on one side. `meaning` is given for before."""

    graph: Index
    holder: Defined
    meaning: Meaning | None = None
    arguments: Mapping[str, Type] = {}
    """What the class in question puts for type variables."""

    @property
    def conventions(self) -> Conventions:
        return self.graph.conventions(self.holder.language)

    def type(self, written: Type | None, *beside: Type | None) -> Type | None:
        if written is None:
            return None
        found = written.substituted(by_role([*beside, written], self.arguments))
        return self.meaning.type_today(found) if self.meaning else found

    def value(self, text: str | None, evaluated: str | None) -> Value:
        value = Value(text, evaluated)
        return self.meaning.value_today(value) if self.meaning else value

    def parameters(self, parameters: Parameters) -> tuple[Parameter, ...]:
        types, found = [each.type_value for each in parameters], []
        pattern = self.conventions.positional_name
        for each in parameters:
            default, evaluated = self.value(each.default, each.evaluated)
            declared = self.type(each.type_value, *types)
            read = replace(each, default=default, evaluated=evaluated, type_value=declared)
            found.append(_by_position(read) if pattern and pattern.fullmatch(each.name) else read)
        return tuple(found)

    def contract(self, routine: Routine) -> Contract:
        own = self._signature(routine, routine)
        result = own.returns_value or routine.inferred_returns
        options = result.options if result else ()
        return Contract(
            routine.name if isinstance(routine, Method) else routine.short_name,
            own.parameters,
            own.returns_value,
            tuple(self._signature(each, routine) for each in routine.overload_signatures),
            routine.sorts,
            routine.inferred_returns,
            routine.written_decorators * routine.wrapped,
            any(self._is_awaitable(each.name) for each in options),
        )

    def _is_awaitable(self, name: str) -> bool:
        card, conventions = self.graph.cards_by_name.get(name), self.conventions
        if card and self.graph.member(card, conventions.await_operator):
            return True
        return any(e.endswith(conventions.awaitable_types) for e in (card.mro if card else [name]))

    def _signature(self, form: Signature | Routine, routine: Routine) -> Signature:
        """As it is called."""
        parameters: Parameters = self.parameters(form.parameters)
        if isinstance(routine, Method) and isinstance(self.holder, Card):
            method = replace(routine, parameters=tuple(parameters))
            parameters = self.graph.bound_parameters(self.holder, method)
            if self.conventions.is_operator(routine.name):
                parameters = [*map(_by_position, parameters)]
        types = [each.type_value for each in form.parameters]
        return Signature(tuple(parameters), self.type(form.returns_value, *types))


def _by_position(parameter: Parameter) -> Parameter:
    return replace(parameter, kind="positional-only") if parameter.kind in POSITIONAL else parameter


def default_of(parameter: Parameter) -> Value:
    return Value(parameter.default, parameter.evaluated)


def differences(old: Contract, new: Contract) -> Message | None:
    """In a few words. None if they mean the same."""
    olds, news = ({each.name: each for each in side.parameters} for side in (old, new))
    kept = [(olds[name], news[name]) for name in olds if name in news]
    defaults = {was.name: default_of(was).equals(default_of(now)) for was, now in kept}
    made = [
        was.name
        for was, now in kept
        if was.kind != now.kind or is_required(was) != is_required(now)
    ]
    orders = [[name for name in places(side.parameters) if name in defaults] for side in (old, new)]
    named = {
        "gains {}": [name for name in news if name not in olds],
        "loses {}": [name for name in olds if name not in news],
        "takes {} otherwise": made or [a for a, b in zip(*orders, strict=False) if a != b],
        "has another default for {}": [n for n in defaults if defaults[n] is False],
        "may have another default for {}": [
            n for n in defaults if defaults[n] is None and n not in made
        ],
        "has another type for {}": [
            was.name for was, now in kept if was.type_value != now.type_value
        ],
    }
    plain = {
        "has another result": old.result != new.result or has_other_length(old, new),
        "has other overloads": _forms(old) != _forms(new),
        **{f"is now {sort}": True for sort in new.sorts if sort not in old.sorts},
        **{f"is no longer {sort}": True for sort in old.sorts if sort not in new.sorts},
    }
    phrases = [phrase.format(slots(names)) for phrase, names in named.items() if names]
    phrases += [phrase for phrase, holds in plain.items() if holds]
    quoted = (new.name, *(name for names in named.values() for name in names))
    return Message("{} " + "; ".join(phrases), quoted) if phrases else None


def _forms(contract: Contract) -> set[object]:
    return {
        (
            form.returns_value,
            *((p.name, p.kind, is_required(p), p.type_value) for p in form.parameters),
        )
        for form in contract.overloads
    }


def has_other_length(old: Contract, new: Contract) -> bool:
    return bool(old.length and new.length) and old.length != new.length


def offers_more(old: Contract, new: Contract) -> bool:
    return not {p.name for p in new.parameters} <= {p.name for p in old.parameters}


def spelled_name(parameter: Parameter) -> str:
    return {"var-positional": "*", "var-keyword": "**"}.get(parameter.kind, "") + parameter.name


def spelled(parameters: Parameters, *, typed: bool = False) -> str:
    words, is_starred = [], False
    for each in parameters:
        words += ["*"] * (each.kind == "keyword-only" and not is_starred)
        is_starred = is_starred or each.kind in ("var-positional", "keyword-only")
        annotation = f": {each.type}" if typed and each.type else ""
        words.append(spelled_name(each) + annotation + (f"={each.default}" if each.default else ""))
    return ", ".join(words)


def places(parameters: Parameters) -> list[str]:
    return [each.name for each in parameters if each.kind in POSITIONAL]
