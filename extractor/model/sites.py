"""Places in the code: calls, reads of members, and names that lead nowhere.

The name of a member is that of its class, a separator and its own. Its id is formed likewise from
the id of its class. Code at the top level of a module has the module's name, and no id.
"""

from typing import Literal

from msgspec import Struct


class Call(Struct, frozen=True, gc=False):
    """A call of a function, a method or a class, named where it is defined."""

    caller: str
    callee: str
    path: str
    line: int
    caller_id: str | None
    callee_id: str
    positional: int = 0
    """The number of positional arguments that are written out."""
    keywords: tuple[str, ...] = ()
    unpacks: tuple[Literal["*", "**"], ...] = ()
    bound: bool = False
    """True if the receiver fills the first parameter, as in `cart.total()`."""
    virtual: bool = False
    """True if the receiver may be of a subclass, whose override would then run."""
    certain: bool = True
    """False if the callee is one of several, or the code is ready for the call to fail."""
    receiver_id: str | None = None
    """For a virtual call of a method, the class that the receiver is known to be of."""
    awaited: bool = False
    unpacked_into: tuple[int, bool] | None = None
    """For `a, b, *rest = f()`, the number of plain targets, and whether there is a starred one."""


class UnresolvedCall(Struct, frozen=True, gc=False):
    """A call whose target the text does not decide. `name` is the last word before its bracket."""

    caller: str
    name: str
    path: str
    line: int


class Access(Struct, frozen=True, gc=False):
    """A member that is read, assigned or passed on, but not called.

    A class's own code does not count here for the attributes and fields that it declares itself.
    """

    user: str
    member: str
    path: str
    line: int
    user_id: str | None
    member_id: str
    assigns: bool = False
    certain: bool = True
    """False if only the use of the object suggests its class, or if an assignment is guarded."""


class Read(Struct, frozen=True, gc=False):
    name: str
    user: str
    user_id: str | None
    line: int
    call: Call | None = None
    """If the member is called, that call, with no callee yet."""


class UntypedParameter(Struct, frozen=True, gc=False):
    """The members that one file reads on what a parameter of no known type is given.

    Its name is like `shop.Plugin.init_app(app)`. The reads may lie in other functions, which the
    value reaches as an argument or through an attribute.
    """

    name: str
    path: str
    reads: tuple[Read, ...]
    suggested: str | None = None
    """The id of the one class that has all those members, if there is just one."""


class MissingName(Struct, frozen=True, gc=False):
    """A module or class of the workspace is asked for a name that it is not known to have."""

    user: str
    owner: str
    name: str
    path: str
    line: int
    how: Literal["import", "attribute", "string"]
    owner_id: str | None = None
    """The id of a class. A module has none."""
    certain: bool = True
    """False if something unknown may supply the name, or the code is ready for its absence."""
    virtual: bool = False
    """True if the object may be of a subclass, which may have the name."""
    tolerated: bool = False
    """True if the code is ready for its absence, or the object may be of another class."""
    raises: bool = True
    """False in a label or an annotation that is not run, and where a type is only seen."""
