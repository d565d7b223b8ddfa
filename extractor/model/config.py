"""The keys of `[tool.system-model]`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from extractor.model.frameworks import HandlerForm, RegistryForm, RelationForm, TableForm
from extractor.model.policy import Policy


class Factory(Struct, frozen=True, kw_only=True, rename="kebab"):
    """A function that returns a new class in a way that cannot be read from its source."""

    function: str
    bases: tuple[str, ...] = ()
    """Qualified names of bases that every result has."""
    bases_from: tuple[int | str, ...] = ()
    """Arguments, by position or keyword, that hold a base or a sequence of bases."""


class Accept(Struct, frozen=True, kw_only=True):
    """A known change, which is still listed but fails nothing."""

    name: str
    """A changed name, or a distribution."""
    reason: Annotated[str, Meta(min_length=1)]


class Config(Policy, frozen=True, kw_only=True, rename="kebab"):
    """A workspace's config. Every key is optional."""

    units: tuple[str, ...] | None = None
    roots: tuple[str, ...] | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    languages: tuple[str, ...] | None = None
    python: str | None = None
    platform: str = "linux"
    search_paths: tuple[str, ...] = ()
    factories: tuple[Factory, ...] = ()
    frameworks: tuple[str, ...] = ()
    handlers: tuple[HandlerForm, ...] = ()
    registries: tuple[RegistryForm, ...] = ()
    tables: tuple[TableForm, ...] = ()
    relations: tuple[RelationForm, ...] = ()
    output: str = "design/generated"
    detail: Literal["design", "full"] = "design"
    local_classes: bool = False
    source_url: Annotated[str, Meta(pattern=r"^https?://[^\s()<>]+$")] | None = None
    fail_under: Annotated[float, Meta(ge=0, le=100)] | None = None
    wiring: bool = True
    public: tuple[str, ...] | None = None
    accept: tuple[Accept, ...] = ()
    store: str | None = None
    project: str | None = None
