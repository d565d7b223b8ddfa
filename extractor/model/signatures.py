"""The parameters of a function, a method or a constructor."""

from typing import Literal

from msgspec import Struct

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
