"""Whether the arguments of a call fit a list of parameters."""

from collections.abc import Sequence
from typing import NamedTuple

from extractor.checks.wording import Message, slots
from extractor.model.signatures import Parameter
from extractor.model.sites import Call

POSITIONAL = ("positional-only", "positional-or-keyword")
BY_NAME = ("positional-or-keyword", "keyword-only")


class Arguments(NamedTuple):
    """The shape of a call, without its receiver."""

    positional: int = 0
    keywords: tuple[str, ...] = ()
    unpacks: tuple[str, ...] = ()


class Misfit(NamedTuple):
    """`phrase` follows the name of the callee, as in "has no parameter `size`"."""

    phrase: Message
    parameter: str = ""


def arguments_of(call: Call) -> Arguments:
    return Arguments(call.positional, call.keywords, call.unpacks)


def is_required(parameter: Parameter) -> bool:
    return parameter.default is None and not parameter.kind.startswith("var-")


def least_arguments(parameters: Sequence[Parameter]) -> Arguments:
    """The shortest call that fits."""
    required = [each for each in parameters if is_required(each)]
    keywords = tuple(each.name for each in required if each.kind == "keyword-only")
    return Arguments(len(required) - len(keywords), keywords)


def fullest_arguments(parameters: Sequence[Parameter]) -> Arguments:
    """A call that gives every parameter, by position where it can."""
    keywords = tuple(each.name for each in parameters if each.kind == "keyword-only")
    return Arguments(sum(each.kind in POSITIONAL for each in parameters), keywords)


def without_receiver(parameters: Sequence[Parameter]) -> Sequence[Parameter]:
    return parameters[1:] if parameters and parameters[0].kind in POSITIONAL else parameters


def misfit(arguments: Arguments, parameters: Sequence[Parameter]) -> Misfit | None:
    """The first reason why the call must fail, whatever it unpacks."""
    given, keywords, unpacks = arguments
    if (
        not keywords
        and (not given or (given <= len(parameters) and parameters[given - 1].kind in POSITIONAL))
        and not any(map(is_required, parameters[given:]))
    ):
        return None  # The commonest call by far.
    kinds = {each.kind for each in parameters}
    places = [each for each in parameters if each.kind in POSITIONAL]
    filled = places[:given]
    for keyword in keywords:
        named = next((p for p in parameters if p.name == keyword and p.kind in BY_NAME), None)
        if named is None and "var-keyword" not in kinds:
            if any(each.name == keyword for each in places):
                return Misfit(Message("takes {} by position only", (keyword,)), keyword)
            return Misfit(Message("has no parameter {}", (keyword,)), keyword)
        if named in filled:
            return Misfit(Message("gets {} both by position and by name", (keyword,)), keyword)
    if given > len(places) and "var-positional" not in kinds:
        noun = "argument" if len(places) == 1 else "arguments"
        return Misfit(Message(f"takes {len(places)} positional {noun}, but gets {given}"))
    absent = [
        each.name
        for each in parameters
        if is_required(each)
        and each not in filled
        and not (each.kind in BY_NAME and (each.name in keywords or "**" in unpacks))
        and not (each.kind in POSITIONAL and "*" in unpacks)
    ]
    if absent:
        phrase = f"needs {slots(absent)}, which it does not get"
        return Misfit(Message(phrase, tuple(absent)), absent[0])
    return None
