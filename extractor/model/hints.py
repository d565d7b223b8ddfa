"""What a framework knows of types, where its library's code does not say, or is not there.

In a hint's type, three variables have a meaning. `SELF` is the object whose member is read. `ITEM`
is its first type argument. `GIVEN` is an instance of the class that a call gets first.
"""

from typing import TypeAlias

from msgspec import Struct

from extractor.model.types import Type

SELF = Type("typing.Self", kind="variable")
ITEM = Type("Item", kind="variable")
GIVEN = Type("Given", kind="variable")


class Holds(Struct, frozen=True):
    """These attributes of a class, and of its subclasses, are of this type."""

    owner: str
    names: tuple[str, ...]
    type: Type


class Returns(Struct, frozen=True):
    """These methods of a class, or functions and classes of a package, give this type."""

    owner: str
    names: tuple[str, ...]
    type: Type


class Hooks(Struct, frozen=True):
    """Functions that get their arguments by name, as a specification of their own name says.

    `specification` and `implementation` are the last words of the decorators that mark them.
    """

    specification: str
    implementation: str
    prefix: str = ""
    """A function whose name starts with this is an implementation without a mark."""
    module: str = ""
    """Each function of this module is a specification without a mark."""


class Fixtures(Struct, frozen=True):
    """A function with this decorator gives its result to the parameters that have its name.

    Those are the parameters of other fixtures, and of functions whose names start with `prefix`.
    """

    decorator: str
    prefix: str
    built_in: tuple[tuple[str, Type], ...] = ()


Hint: TypeAlias = Holds | Returns | Hooks | Fixtures
