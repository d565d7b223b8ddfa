"""A card is one class, resolved.

Two units may each have a class of one name, so links between cards go by id. An id is opaque:
look it up, never parse it. The id of a class outside the workspace is its name.
"""

from typing import Literal

from msgspec import Struct

from extractor.model.signatures import Parameter, Signature
from extractor.model.signatures import Visibility as Visibility
from extractor.model.tables import Table
from extractor.model.types import Type

Kind = Literal[
    "class", "dataclass", "namedtuple", "typeddict", "enum", "protocol", "module", "data", "struct"
]
Flag = Literal["abstract", "final", "frozen", "order", "slots", "unnamed"]
Modifier = Literal["abstract", "async", "class", "property", "static"]
UseKind = Literal[
    "holds", "takes", "returns", "constructs", "raises", "catches", "refers", "calls", "string"
]
"""`refers` is any other mention, such as a value. `string` is a dotted name in a string."""
Confidence = Literal["low", "medium", "high"]


def card_id(unit: str, name: str) -> str:
    return f"{unit}:{name}"


class Field(Struct, frozen=True):
    """A field of a record, or a member of an enum. `origin` names the ancestor it comes from."""

    name: str
    type: str | None = None
    default: str | None = None
    origin: str | None = None
    resolved_type: str | None = None
    required: bool | None = None
    """For a key of a TypedDict, whether it must be there."""
    constraints: tuple[str, ...] = ()
    """What a framework checks of its value, such as `max_length=255`."""
    type_value: Type | None = None
    evaluated: str | None = None


class Attribute(Struct, frozen=True):
    """A class or instance attribute that is no field."""

    name: str
    scope: Literal["class", "instance"]
    visibility: Visibility = "public"
    type: str | None = None
    default: str | None = None
    resolved_type: str | None = None
    line: int = 0
    typed_in_method: bool = False
    """True if `type` was read from the body of a method, and not from that of the class."""
    generated_by: str | None = None
    """The framework that adds it."""
    type_value: Type | None = None
    evaluated: str | None = None


class Method(Struct, frozen=True):
    """A method or property. `signature` follows the name, as in `(self, x: int) -> str`."""

    name: str
    visibility: Visibility = "public"
    signature: str = ""
    sorts: tuple[Modifier, ...] = ()
    summary: str = ""
    line: int = 0
    overloads: tuple[str, ...] = ()
    overrides: str | None = None
    """The name of the nearest ancestor that has a method of this name."""
    parameters: tuple[Parameter, ...] = ()
    """As written, so with `self` or `cls`."""
    returns: str | None = None
    resolved_returns: str | None = None
    returns_value: Type | None = None
    inferred_returns: Type | None = None
    """Without an annotation, the type of the tuple that it is seen to return."""
    overload_signatures: tuple[Signature, ...] = ()
    decorators: tuple[str, ...] = ()
    written_decorators: tuple[str, ...] = ()
    wrapped: bool = False
    """True if a decorator may have changed how it is called."""
    has_setter: bool = False
    not_implemented: bool = False
    """True if all that it does is raise NotImplementedError."""
    deprecated: str | None = None
    """The notice, which may be empty. None if it is not deprecated."""
    generated_by: str | None = None
    """The framework that adds it."""
    doc: str = ""
    """The whole docstring, if it says more than the summary."""


class Use(Struct, frozen=True):
    """One site where a class, function or constant is used.

    Under `uses`, `name` and `id` are those of what is used. Under `used_by` they are
    the user's; a module has no id. `via` is the user's member or function that holds the site.
    """

    kind: UseKind
    name: str
    id: str | None
    via: str
    path: str
    line: int


class Mixin(Struct, frozen=True):
    """A module mixed into a class, in languages that tell this from inheritance."""

    how: str
    name: str
    id: str


class Variant(Struct, frozen=True):
    """What the class would be if another branch ran."""

    guard: str
    line: int
    bases: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    ruled_out: bool = False
    """True if that branch is known not to run on the target."""
    flags: tuple[Flag, ...] | None = None
    """None if they are the card's. So it is with those below."""
    attributes: tuple[str, ...] | None = None
    """The names of its own fields and attributes."""
    decorators: tuple[str, ...] | None = None
    documented: bool | None = None


class Evidence(Struct, frozen=True):
    """One pattern that matched one card or module."""

    pattern_id: str
    artifact_path: str
    artifact_name: str
    asserted_role: str
    confidence: Confidence
    rationale: str


class Card(Struct, frozen=True, kw_only=True):
    """One class, resolved."""

    name: str
    unit: str
    id: str
    language: str
    kind: Kind
    form: str
    path: str
    line: int
    module: str
    """The name of the Module record of its file."""
    package: str
    """The group that it is documented in; "" at the top level."""
    short_name: str
    """The last part of `name`."""
    public_name: str
    """The shortest public path to it; `name` if there is no other."""
    public_names: tuple[str, ...] = ()
    """Every public path by which it can be imported, sorted."""
    visibility: Visibility = "public"
    local: bool = False
    value: bool = False
    error: bool = False
    flags: tuple[Flag, ...] = ()
    unknown_flags: tuple[Flag, ...] = ()
    """Those that the text does not decide, as in `@dataclass(frozen=settings.STRICT)`."""
    decorators: tuple[str, ...] = ()
    written_decorators: tuple[str, ...] = ()
    """As source text, with their arguments."""
    metaclass: str | None = None
    type_parameters: tuple[str, ...] = ()
    summary: str = ""
    doc: str = ""
    """The whole docstring."""
    deprecated: str | None = None
    bases: tuple[str, ...] = ()
    base_ids: tuple[str, ...] = ()
    base_types: tuple[Type, ...] = ()
    """The bases that are written with type arguments, such as `Rack[int]`."""
    type_variables: tuple[str, ...] = ()
    """The names that its `type_parameters` have within types."""
    mixins: tuple[Mixin, ...] = ()
    mro: tuple[str, ...] = ()
    mro_ids: tuple[str, ...] = ()
    mro_complete: bool = True
    subclasses: tuple[str, ...] = ()
    fields: tuple[Field, ...] = ()
    attributes: tuple[Attribute, ...] = ()
    methods: tuple[Method, ...] = ()
    served: dict[str, str | None] = {}
    """As those of a module."""
    undefined: tuple[str, ...] = ()
    """Inherited methods that it switches off, as Ruby's `undef` does."""
    constructor: tuple[Parameter, ...] | None = None
    """What a call of the class takes, be it written, inherited or generated. None if unknown."""
    constructor_lenient: bool = False
    """True if a call that does not fit `constructor` may work all the same."""
    to_implement: tuple[str, ...] = ()
    """Abstract methods, its own or inherited, that a subclass still has to define."""
    guard: str | None = None
    """The condition under which it is declared."""
    variants: tuple[Variant, ...] = ()
    other_paths: tuple[str, ...] = ()
    """Further files that reopen it."""
    table: Table | None = None
    uses: tuple[Use, ...] = ()
    used_by: tuple[Use, ...] = ()
    role: str | None = None
    role_basis: str = ""
    evidence: tuple[Evidence, ...] = ()


class OutsideClass(Struct, frozen=True, kw_only=True):
    """A class that cards descend from, raise or catch, but that the workspace does not declare."""

    name: str
    language: str
    short_name: str
    bases: tuple[str, ...] = ()
    mro: tuple[str, ...] = ()
    mro_complete: bool = True
    metaclass: str | None = None
    error: bool = False
    root: bool = False
    """True for what every class descends from, such as `object`: not worth drawing."""
    members: tuple[str, ...] | None = None
    """Its own, without special names such as `__eq__`. None unless all are known."""
    methods: tuple[Method, ...] = ()
    """Its own, with their signatures, if it is pinned."""
    to_implement: tuple[str, ...] = ()
    public_names: tuple[str, ...] = ()
    """If it is pinned, the other names by which the workspace reaches it."""
