"""The string that a value spells, with a placeholder for each part that only a run could tell."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from extractor.frameworks.spelling import placeholder, spelled
from extractor.frameworks.values import Values
from extractor.model.declarations import (
    Call,
    Dynamic,
    Either,
    Items,
    Member,
    Name,
    Operation,
    Sum,
    Value,
    Variable,
)

MAX_TEXT_STEPS = 500
_TRANSLATORS = ("_", "gettext", "gettext_lazy", "ugettext_lazy", "str", "dedent")
_STRIPPERS = ("strip", "lstrip", "rstrip", "removeprefix", "removesuffix", "lower", "upper")
_FIELD = re.compile(r"%(?:\((\w+)\))?[sd]|\{(\w*)\}")


class Texts(Values):
    @cached_property
    def assumed(self) -> dict[Variable, None]:
        """The variables that `text` took at their defaults."""
        return {}

    def strings(self, value: Value) -> list[str]:
        return [self.text(each) for each in self.items(value)]

    def text(self, value: Value, known: Callable[[Value], Value] | None = None) -> str:
        """A string, with a placeholder for each dynamic part. None gives "".

        `known` may give a value to a name that has none in the code, such as a setting.
        """
        return self._text(value, known, iter(range(MAX_TEXT_STEPS)))

    def _text(
        self, value: Value, known: Callable[[Value], Value] | None, steps: Iterator[int]
    ) -> str:
        held = self.follow((known and known(value)) or value)
        if held is None or isinstance(held, (str, int)):
            return "" if held is None else str(held)
        if next(steps, None) is None:
            return placeholder("...")
        match held:
            case Sum():
                return "".join([self._text(each, known, steps) for each in held.parts])
            case Either():
                first, *others = [self._text(each, known, steps) for each in held.options]
                if all(each == first for each in others):
                    return first
                variable = self.variable(value)
                is_default = isinstance(held.options[0], Name) and "${" not in first
                if variable and is_default and all("${" in each for each in others):
                    self.assumed[_place_of(variable)] = None
                    return first
            case Operation(operator="%", operands=(template, given)):
                values = given.items if isinstance(given, Items) else (given,)
                return self._filled(template, "%", values, self.entries(given), known, steps)
            case Call(callee=Member(owner=template, name="format")):
                return self._filled(template, "{", held.arguments, held.keywords, known, steps)
            case Member(name="__name__") if card := self.card(held.owner):
                return card.short_name
            case Member(name="value") if isinstance(self.follow(held.owner), str):
                return self._text(held.owner, known, steps)
            case Call(arguments=(first_argument,)) if held.word in _TRANSLATORS:
                return self._text(first_argument, known, steps)
            case Call(keywords={"default": str() as default}) if held.word == "Field":
                return default
            case Call(callee=Member(owner=owner, name=name)) if name in _STRIPPERS:
                texts = [self._text(each, known, steps) for each in (owner, *held.arguments[:1])]
                if "${" not in "".join(texts) and len(texts) == 2 - (name in _STRIPPERS[-2:]):
                    return str(getattr(str, name)(*texts))
        return placeholder(spelled(value))

    def _filled(
        self,
        template: Value,
        sign: str,
        values: tuple[Value, ...],
        named: dict[str, Value],
        known: Callable[[Value], Value] | None,
        steps: Iterator[int],
    ) -> str:
        named, turn = named | {str(at): each for at, each in enumerate(values)}, iter(values)

        def field(found: re.Match[str]) -> str:
            if found[0][0] != sign or found.string[: found.start()].endswith("$"):
                return found[0]
            key = found[1] or found[2]
            value = named.get(key, Dynamic(key)) if key else next(turn, Dynamic("..."))
            return self._text(value, known, steps)

        return _FIELD.sub(field, self._text(template, known, steps))


def _place_of(variable: Variable) -> Variable:
    return Variable(variable.name, variable.path, variable.line)
