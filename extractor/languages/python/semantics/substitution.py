"""Type variables: find what they stand for, and put that in their place.

def first(items: list[T]) -> T: ...
first(orders)        `solve` matches `list[T]` with `list[Order]`, so the result is an Order
"""

from collections.abc import Mapping

from msgspec.structs import replace

from extractor.languages.python.semantics import containers
from extractor.languages.python.semantics.objects import PyClass, name_of
from extractor.languages.python.semantics.types import (
    SELF,
    Instance,
    Subclass,
    TypeVariable,
    instance_of,
    joined,
    possibly,
)
from extractor.languages.python.semantics.values import UNKNOWN, Either, Value, forced, outcomes


def substituted(value: Value, meanings: Mapping[str, Value] | None) -> Value:
    """A variable without a meaning is its bound, perhaps. With no `meanings` at all it stays."""
    if type(value) is Either:
        return joined([substituted(each, meanings) for each in outcomes(value)])
    if type(value) is TypeVariable and meanings is not None:
        meaning = forced(meanings.get(value.name, UNKNOWN))
        return possibly(value.bound) if meaning is UNKNOWN else meaning
    own = meanings.get(SELF.name) if meanings else None
    if type(value) is Subclass and value.is_self and type(own) is Instance:
        return _class_of(own)
    if type(value) is not Instance:
        return value
    if value.is_self and own is not None:
        return own
    if not value.arguments:
        return value
    arguments = tuple([substituted(each, meanings) for each in value.arguments])
    if name_of(value.cls) == "builtins.type" and type(arguments[0]) is not TypeVariable:
        return joined([_class_of(each) for each in outcomes(arguments[0])])
    return replace(value, arguments=arguments)


def _class_of(value: Value) -> Value:
    if type(value) is Instance and type(value.cls) is PyClass:
        return Subclass(value.cls, value.is_self)
    return UNKNOWN


def has_variables(value: Value) -> bool:
    if type(value) is Instance:
        return any(map(has_variables, value.arguments))
    if type(value) is Either:
        return any(map(has_variables, outcomes(value)))
    return type(value) is TypeVariable


def solve(declared: Value, given: Value, meanings: dict[str, Value]) -> None:
    """Add what the variables of a parameter's type stand for, if it is given this argument."""
    if type(declared) is TypeVariable:
        earlier = meanings.get(declared.name)
        meanings[declared.name] = given if earlier is None else joined([earlier, given])
    elif type(declared) is Instance and declared.arguments:
        if name_of(declared.cls) == "builtins.type":
            solve(declared.arguments[0], instance_of(given), meanings)
        elif type(given := forced(given)) is Instance:
            if given.cls is declared.cls and len(given.arguments) == len(declared.arguments):
                for pair in zip(declared.arguments, given.arguments, strict=True):
                    solve(*pair, meanings)
            elif containers.kind_of(declared):
                solve(declared.arguments[0], containers.element_of(given), meanings)
