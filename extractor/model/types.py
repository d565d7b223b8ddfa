"""A type as a value, in a normal form, so that two spellings of it are equal.

Names are qualified, aliases are expanded and unions are sorted. `Optional[List["Cart"]]` and
`None | list[shop.Cart]` are both

    union([Type("list", (Type("shop.cart.Cart"),)), NONE])

whose text, `list[shop.cart.Cart] | None`, is what the model has as a `resolved_type`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from msgspec import Struct


class Type(Struct, frozen=True, gc=False):
    """`named` is a class, whose name lacks `builtins.`, or one of typing's forms. A `union` and
    a `list`, as in `Callable[[int], str]`, have only arguments, and `unpacked` has one. The name
    of a `literal` is its value as source text. `text` is anything else, as it is written.
    """

    name: str = ""
    arguments: tuple[Type, ...] = ()
    kind: Literal["named", "variable", "union", "literal", "list", "unpacked", "text"] = "named"

    def __str__(self) -> str:
        inner = [str(each) for each in self.arguments]
        match self.kind:
            case "union":
                return " | ".join(inner)
            case "literal":
                return f"Literal[{self.name}]"
            case "unpacked":
                return f"*{inner[0]}"
        return f"{self.name}[{', '.join(inner)}]" if inner or self.kind == "list" else self.name

    @property
    def options(self) -> tuple[Type, ...]:
        """The members of a union, or else just itself."""
        return self.arguments if self.kind == "union" else (self,)

    def variables(self) -> Iterator[str]:
        """The names of its type variables, from left to right, with repeats."""
        if self.kind == "variable":
            yield self.name
        for each in self.arguments:
            yield from each.variables()

    def substituted(self, values: Mapping[str, Type]) -> Type:
        """With these in place of the type variables of their names."""
        if self.kind == "variable":
            return values.get(self.name, self)
        inner = tuple([each.substituted(values) for each in self.arguments])
        return union(inner) if self.kind == "union" else Type(self.name, inner, self.kind)


NONE = Type("None")


def union(types: Iterable[Type]) -> Type:
    options = {option for each in types for option in each.options}
    if len(options) == 1:
        return options.pop()
    return Type("", tuple(sorted(options, key=lambda each: (each == NONE, str(each)))), "union")


def text_of(type: Type | None) -> str | None:
    return None if type is None else str(type)
