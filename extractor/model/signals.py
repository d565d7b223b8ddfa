"""Signals: what patterns and rules ask of a card, a module or a function. All must hold."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any, Literal, get_args

from msgspec import UNSET, Meta, Struct, UnsetType

from extractor.model.cards import Flag, Kind, Visibility
from extractor.model.errors import did_you_mean
from extractor.model.handlers import HandlerKind

ArtifactType = Literal["card", "module", "function", "handler"]
Text = Annotated[str, Meta(pattern=r"\S")]
Texts = Annotated[tuple[Text, ...], Meta(min_length=1)]
Count = Annotated[int, Meta(ge=0)]

PLACES = frozenset({"path", "module", "unit", "language"})
RELATIONS = frozenset({"base", "ancestor", "is_a"})
COMBINATORS = frozenset({"all", "any", "not_"})
COLLECTIONS = frozenset(
    {
        "flag",
        "decorator",
        "method",
        "field",
        "attribute",
        "subclass",
        "function",
        "imports",
        "calls",
        "column",
        "relation",
        "guard",
    }
)
_OF_ALL = frozenset({*PLACES, *COMBINATORS, "name", "documented", "entry_point", "calls"})
_SIGNALS_OF: dict[ArtifactType, frozenset[str]] = {
    "card": _OF_ALL
    | RELATIONS
    | {"role", "kind", "form", "visibility", "error", "value", "local", "mixed_in", "metaclass"}
    | {"flag", "decorator", "method", "field", "attribute", "subclass"}
    | {"table", "column", "relation"},
    "module": _OF_ALL | {"role", "attribute", "function", "imports"},
    "function": _OF_ALL | {"visibility", "decorator"},
    "handler": (PLACES - {"language", "module"})
    | COMBINATORS
    | {"kind", "key", "name", "method", "guard"},
}
_VOCABULARIES = {
    "kind": (*get_args(Kind), *get_args(HandlerKind)),
    "visibility": get_args(Visibility),
    "flag": get_args(Flag),
}


def spelled(key: str) -> str:
    """A field's name as users write it."""
    return key.rstrip("_").replace("_", "-")


class Members(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A question about a collection of names. `min` and `max` count those that match `any`."""

    any: Texts = ()
    all: Texts = ()
    min: Count | None = None
    max: Count | None = None
    inherited: bool = False

    def __post_init__(self) -> None:
        if not (self.any or self.all or self.min or self.max is not None):
            raise ValueError("it asks nothing: give `any`, `all`, `max` or a `min` above 0")
        if self.max is not None and (self.min or 0) > self.max:
            raise ValueError("`min` is above `max`")


def words(value: object) -> tuple[str, ...]:
    """The names or globs in the value of a signal, without those of signals nested in it."""
    if isinstance(value, Members):
        return (*value.any, *value.all)
    items = value if isinstance(value, tuple) else (value,)
    return tuple(item for item in items if isinstance(item, str))


class Signals(Struct, frozen=True, kw_only=True, rename=spelled):
    """Where a list is allowed, one of its items must match. docs/roles.md explains each key."""

    language: Text | Texts | UnsetType = UNSET
    unit: Text | Texts | UnsetType = UNSET
    module: Text | Texts | UnsetType = UNSET
    path: Text | Texts | UnsetType = UNSET
    name: Text | Texts | UnsetType = UNSET
    kind: Text | Texts | UnsetType = UNSET
    form: Text | Texts | UnsetType = UNSET
    visibility: Text | Texts | UnsetType = UNSET
    error: bool | UnsetType = UNSET
    value: bool | UnsetType = UNSET
    local: bool | UnsetType = UNSET
    mixed_in: bool | UnsetType = UNSET
    documented: bool | UnsetType = UNSET
    metaclass: Text | Texts | UnsetType = UNSET
    entry_point: Text | Texts | UnsetType = UNSET
    table: Text | Texts | UnsetType = UNSET
    key: Text | Texts | UnsetType = UNSET
    role: Text | Texts | UnsetType = UNSET
    base: Text | Texts | Relative | UnsetType = UNSET
    ancestor: Text | Texts | Relative | UnsetType = UNSET
    is_a: Text | Texts | Relative | UnsetType = UNSET
    flag: Text | Texts | Members | UnsetType = UNSET
    decorator: Text | Texts | Members | UnsetType = UNSET
    method: Text | Texts | Members | UnsetType = UNSET
    field: Text | Texts | Members | UnsetType = UNSET
    attribute: Text | Texts | Members | UnsetType = UNSET
    subclass: Text | Texts | Members | UnsetType = UNSET
    function: Text | Texts | Members | UnsetType = UNSET
    imports: Text | Texts | Members | UnsetType = UNSET
    calls: Text | Texts | Members | UnsetType = UNSET
    column: Text | Texts | Members | UnsetType = UNSET
    relation: Text | Texts | Members | UnsetType = UNSET
    guard: Text | Texts | Members | UnsetType = UNSET
    all: Annotated[tuple[Signals, ...], Meta(min_length=1)] | UnsetType = UNSET
    any: Annotated[tuple[Signals, ...], Meta(min_length=1)] | UnsetType = UNSET
    not_: Signals | UnsetType = UNSET

    def __post_init__(self) -> None:
        for key, value in self.given().items():
            _check(key, value)

    def given(self) -> dict[str, Any]:
        """The signals that are set, cheap ones first."""
        values = ((key, getattr(self, key)) for key in Signals.__struct_fields__)
        return {key: value for key, value in values if value is not UNSET}

    def walk(self) -> Iterator[tuple[str, Any]]:
        """Each signal that is set, at any depth."""
        for key, value in self.given().items():
            yield key, value
            for inner in _nested(value):
                yield from inner.walk()

    def check_fit(self, artifact: ArtifactType) -> None:
        """Raise ValueError for a signal that could never hold for this type of artifact."""
        kinds = get_args(HandlerKind if artifact == "handler" else Kind)
        for key, value in self.walk():
            if key not in _SIGNALS_OF[artifact]:
                raise ValueError(f"a {artifact} has no `{spelled(key)}`")
            if key == "kind" and (strays := set(words(value)).difference(kinds)):
                raise ValueError(f"`{min(strays)}` is no kind of {artifact}")


class Relative(Signals, frozen=True, kw_only=True, rename=spelled):
    """Signals about a base or an ancestor."""

    same_unit: bool | UnsetType = UNSET


def _nested(value: object) -> list[Signals]:
    items = value if isinstance(value, tuple) else (value,)
    return [item for item in items if isinstance(item, Signals)]


def _check(key: str, value: Any) -> None:
    """Refuse what would quietly match everything, nothing, or not what its author meant."""
    if any(inner in (Signals(), Relative()) for inner in _nested(value)):
        raise ValueError(f"`{spelled(key)}` holds no signal")
    if key in COLLECTIONS and isinstance(value, tuple) and len(value) > 1:
        raise ValueError(f"a list under `{key}` is ambiguous: put it under `any` or `all` there")
    if isinstance(value, Members) and value.inherited and key not in ("method", "attribute"):
        raise ValueError("`inherited` is for `method` and `attribute` only")
    if known := _VOCABULARIES.get(key):
        for word in words(value):
            if word not in known:
                hint = did_you_mean(word, known) or f" Known: {', '.join(known)}"
                raise ValueError(f"`{word}` is no {key}.{hint}")
    if key == "path":
        from pathspec import GitIgnoreSpec

        if not all(GitIgnoreSpec.from_lines([glob]).patterns[0].include for glob in words(value)):
            raise ValueError("each `path` must be a .gitignore pattern with no leading ! or #")
