"""Why a call does not fit a list of parameters, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from extractor.checks.wording import Message, slots
from extractor.model.binding import BY_NAME, POSITIONAL, CallShape, bind
from extractor.model.signatures import Parameter
from extractor.model.sites import Call


class Misfit(NamedTuple):
    """`phrase` follows the name of the callee, as in "has no parameter `size`"."""

    phrase: Message
    parameter: str = ""


def arguments_of(call: Call) -> CallShape:
    return CallShape(call.positional, call.keywords, call.unpacks)


def is_required(parameter: Parameter) -> bool:
    return parameter.default is None and not parameter.kind.startswith("var-")


def least_arguments(parameters: Sequence[Parameter]) -> CallShape:
    """The shortest call that fits."""
    required = [each for each in parameters if is_required(each)]
    keywords = tuple(each.name for each in required if each.kind == "keyword-only")
    return CallShape(len(required) - len(keywords), keywords)


def fullest_arguments(parameters: Sequence[Parameter]) -> CallShape:
    """A call that gives every parameter, by position where it can."""
    keywords = tuple(each.name for each in parameters if each.kind == "keyword-only")
    return CallShape(sum(each.kind in POSITIONAL for each in parameters), keywords)


def misfit(arguments: CallShape, parameters: Sequence[Parameter]) -> Misfit | None:
    """The first reason why the call must fail, whatever it unpacks."""
    given, keywords, unpacks = arguments
    if (
        not keywords
        and given == len(parameters)
        and (not given or parameters[-1].kind in POSITIONAL)
    ):
        return None  # As most calls do, it fills them all in turn.
    bound, kinds = bind(parameters, given, keywords), {each.kind for each in parameters}
    for keyword in bound.spare_keywords if "var-keyword" not in kinds else ():
        is_positional = any(each.name == keyword and each.kind in POSITIONAL for each in parameters)
        phrase = "takes {} by position only" if is_positional else "has no parameter {}"
        return Misfit(Message(phrase, (keyword,)), keyword)
    for keyword in bound.repeated:
        return Misfit(Message("gets {} both by position and by name", (keyword,)), keyword)
    if bound.spare_positions and "var-positional" not in kinds:
        places = bound.spare_positions.start
        noun = "argument" if places == 1 else "arguments"
        return Misfit(Message(f"takes {places} positional {noun}, but gets {given}"))
    absent = [
        each.name
        for each in parameters
        if is_required(each)
        and each.name not in bound.sources
        and not (each.kind in BY_NAME and "**" in unpacks)
        and not (each.kind in POSITIONAL and "*" in unpacks)
    ]
    if absent:
        phrase = f"needs {slots(absent)}, which it does not get"
        return Misfit(Message(phrase, tuple(absent)), absent[0])
    return None
