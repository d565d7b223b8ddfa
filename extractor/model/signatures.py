"""The parameters of a function, a method or a constructor."""

from typing import Literal

from msgspec import Struct

from extractor.model.types import Type

Visibility = Literal["public", "protected", "private"]
ParameterKind = Literal[
    "positional-only", "positional-or-keyword", "var-positional", "keyword-only", "var-keyword"
]


class Parameter(Struct, frozen=True):
    """One parameter. `default` and `type` are source text, in one style."""

    name: str
    kind: ParameterKind = "positional-or-keyword"
    default: str | None = None
    type: str | None = None
    resolved_type: str | None = None
    """With qualified names and sorted unions, so that `Optional[int]` equals `int | None`."""
    type_value: Type | None = None
    """The same as a value. So it is wherever a record has both."""
    evaluated: str | None = None
    """What the default works out to, in one spelling, if that is known: plain data, or the
    qualified name of a class, a function or a member of an enum."""
    deprecated: str | None = None
    """The notice of a warning that giving it brings."""


class Signature(Struct, frozen=True):
    """One overload."""

    parameters: tuple[Parameter, ...] = ()
    returns_value: Type | None = None


def visibility(name: str) -> Visibility:
    """That which its spelling gives to a name: `_cart` is private, but `__eq__` is not."""
    is_public = name[:1] != "_" or (len(name) > 4 and name[:2] == name[-2:] == "__")
    return "public" if is_public else "private"
