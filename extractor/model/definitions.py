"""The functions and constants of a module. Their ids are formed as those of cards are."""

from msgspec import Struct

from extractor.model.cards import Modifier, Use, Visibility
from extractor.model.signatures import Parameter, Signature
from extractor.model.types import Type


class Definition(Struct, frozen=True, kw_only=True):
    """What functions and constants have in common. The fields mean what a card's do."""

    name: str
    id: str
    unit: str
    language: str
    path: str
    line: int
    module: str
    package: str
    short_name: str
    public_name: str
    public_names: tuple[str, ...] = ()
    visibility: Visibility = "public"
    summary: str = ""
    guard: str | None = None
    used_by: tuple[Use, ...] = ()


class Function(Definition, frozen=True, kw_only=True):
    """A function at the top level of a module. The fields mean what a method's do.

    What it uses is among the `uses` of its module, with its short name as `via`.
    """

    signature: str = ""
    sorts: tuple[Modifier, ...] = ()
    overloads: tuple[str, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    returns: str | None = None
    resolved_returns: str | None = None
    returns_value: Type | None = None
    inferred_returns: Type | None = None
    overload_signatures: tuple[Signature, ...] = ()
    decorators: tuple[str, ...] = ()
    written_decorators: tuple[str, ...] = ()
    wrapped: bool = False
    deprecated: str | None = None
    doc: str = ""


class Constant(Definition, frozen=True, kw_only=True):
    """A name that a module assigns at its top level, and that is no class or function."""

    type: str | None = None
    resolved_type: str | None = None
    type_value: Type | None = None
    value: str | None = None
    evaluated: str | None = None
    alias: Type | None = None
    """The type that it stands for, if it is an alias or a type variable."""
