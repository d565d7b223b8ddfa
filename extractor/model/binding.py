"""Which parameter each argument of a call goes to, as CPython decides it.

    def pay(cart, card=None, *, note=""): ...

`bind(parameters, 1, ["note", "tip"])` fills `cart` from position 0 and `note` from its keyword.
`tip` is left over: it goes to `**kwargs` if there is one, and else the call fails.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from extractor.model.signatures import Parameter

POSITIONAL = ("positional-only", "positional-or-keyword")
BY_NAME = ("positional-or-keyword", "keyword-only")


class CallShape(NamedTuple):
    """How the arguments of a call are written, without its receiver."""

    positional: int = 0
    keywords: tuple[str, ...] = ()
    unpacks: tuple[Literal["*", "**"], ...] = ()


class BoundArguments(NamedTuple):
    sources: dict[str, int | str]
    """For each parameter that gets an argument, its position or its keyword."""
    spare_positions: range
    spare_keywords: list[str]
    repeated: list[str]
    """The keywords of parameters that are filled by position too."""


def bind(
    parameters: Sequence[Parameter], positional: int, keywords: Iterable[str] = ()
) -> BoundArguments:
    """`*args` and `**kwargs` get nothing here: theirs is what is spare."""
    places = [each.name for each in parameters if each.kind in POSITIONAL][:positional]
    sources: dict[str, int | str] = {name: at for at, name in enumerate(places)}
    spare, repeated = [], []
    for keyword in keywords:
        if not any(each.name == keyword and each.kind in BY_NAME for each in parameters):
            spare.append(keyword)
        elif keyword in sources:
            repeated.append(keyword)
        else:
            sources[keyword] = keyword
    return BoundArguments(sources, range(len(places), positional), spare, repeated)


def without_receiver(parameters: Sequence[Parameter]) -> Sequence[Parameter]:
    return parameters[1:] if parameters and parameters[0].kind in POSITIONAL else parameters
