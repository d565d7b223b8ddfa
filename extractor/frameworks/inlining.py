"""A copy of a value for one call of a function, or for one round of a loop.

    def attach(app, prefix):                   attach(site, "/shop")
        app.include_router(carts, prefix=prefix)

For that call the statement reads `site.include_router(carts, prefix="/shop")`.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import astuple, replace

from extractor.model.declarations import (
    Call,
    Dynamic,
    FunctionDeclaration,
    Name,
    Value,
    Variable,
)

T = TypeVar("T")
MAX_DEPTH = 150


class Substitution:
    """What does not change stays the same object, since a call is the identity of what it makes."""

    def __init__(
        self,
        local: Callable[[Name], Variable | None],
        given: Mapping[Value, Value],
        function: str = "",
        site: Call | None = None,
    ) -> None:
        """With a `site`, all that the function makes is new, and counts as made there."""
        self._local, self._given, self._function, self._site = local, given, function, site
        self._kinds = {type(each) for each in given}
        self._copies: dict[object, tuple[object, object]] = {}

    def __call__(self, value: T) -> T:
        return cast("T", self._copy(value, MAX_DEPTH))

    def _copy(self, value: Any, depth: int) -> Any:
        if not isinstance(value, (Struct, tuple, dict)):
            return value
        if type(value) in self._kinds and value in self._given:
            return self._given[cast("Value", value)]
        key = value if isinstance(value, (Name, Call)) else id(value)
        if key not in self._copies:
            self._copies[key] = value, value  # A variable may be part of its own value.
            self._copies[key] = value, self._made(value, depth - 1)
        original, copy = self._copies[key]
        return value if copy is original else copy

    def _made(self, value: Any, depth: int) -> Any:
        if isinstance(value, Name):
            if not (variable := self._local(value)):
                return value
            held = self._copy(variable.value, depth) if depth > 0 else Dynamic(variable.name)
            return value if held is variable.value else held
        is_record = isinstance(value, Struct)
        old = astuple(value) if is_record else [*value.values()] if type(value) is dict else value
        new = [self._copy(each, depth) for each in old]
        copy = value
        if any(a is not b for a, b in zip(old, new, strict=True)):
            if type(value) is dict:
                return dict(zip(value, new, strict=True))
            copy = type(value)(*new) if is_record else tuple(new)
        is_made = isinstance(copy, (Call, FunctionDeclaration)) and copy.within == self._function
        if is_made and self._site:
            copy = replace(copy, within=self._site.within, branch=copy.branch or self._site.branch)
        return replace(copy, number=0) if isinstance(copy, Call) and copy is not value else copy
