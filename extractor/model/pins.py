"""What `pin` keeps of other people's classes, so that no environment is needed to know them."""

from msgspec import Struct

from extractor.model.cards import Method

PINS_FILE = "design/outside.json"
PINS_FORMAT = 1


class Distribution(Struct, frozen=True):
    """An installed library, and those of its packages that the workspace reaches."""

    name: str
    version: str
    modules: tuple[str, ...] = ()


class PinnedClass(Struct, frozen=True, kw_only=True):
    """An outside class whose whole ancestry is known."""

    distribution: str | None = None
    bases: tuple[str, ...] = ()
    ancestors: tuple[str, ...] = ()
    """Its MRO, without itself."""
    metaclass: str | None = None
    abstract: tuple[str, ...] = ()
    """What a subclass still has to define."""
    attributes: tuple[str, ...] = ()
    dynamic: bool = False
    """True if it may have more members than these."""
    methods: tuple[Method, ...] = ()


class Pins(Struct, frozen=True, kw_only=True):
    format: int = PINS_FORMAT
    distributions: tuple[Distribution, ...] = ()
    names: dict[str, str] = {}
    """For each other name by which the workspace reaches a class, the one where it is defined."""
    classes: dict[str, PinnedClass] = {}
