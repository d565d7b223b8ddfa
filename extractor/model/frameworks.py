"""The config tables with which a team describes a framework of its own."""

from typing import Annotated

from msgspec import Meta, Struct

from extractor.model.handlers import HandlerKind
from extractor.model.tables import RelationKind

Qualified = Annotated[str, Meta(pattern=r"\A[\w*]+((\.|::)[\w*]+)*\Z")]
Argument = Annotated[int, Meta(ge=0)] | Annotated[str, Meta(pattern=r"\A[^\W\d]\w*\Z")]
"""A position or a keyword."""


class Registering(Struct, frozen=True, kw_only=True):
    """A decorator that registers what it decorates, or a call that registers an argument."""

    decorator: Qualified | None = None
    call: Qualified | None = None
    key: Argument | None = None
    target: Argument | None = None

    def __post_init__(self) -> None:
        if (self.decorator is None) == (self.call is None):
            raise ValueError("give either `decorator` or `call`")
        if (self.call is None) != (self.target is None):
            raise ValueError("`target` goes with `call`: it is the argument that is registered")


class HandlerForm(Registering, frozen=True, kw_only=True):
    kind: HandlerKind
    methods: tuple[str, ...] = ()


class RegistryForm(Registering, frozen=True, kw_only=True):
    name: str


class TableForm(Struct, frozen=True, kw_only=True, rename="kebab"):
    base: Qualified
    name_from: str | None = None
    """The class attribute that holds the table's name."""
    column: Qualified | None = None


class RelationForm(Struct, frozen=True, kw_only=True):
    call: Qualified
    kind: RelationKind = "many-to-one"
    target: Argument = 0
