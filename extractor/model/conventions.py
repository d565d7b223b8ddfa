"""What rules and references must know of a language, beyond what its records say."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple


class Conventions(NamedTuple):
    """One language's habits. Each language states its own."""

    imports_what_it_uses: bool = True
    """False if a file can use another without importing it, so that uses count as imports."""
    calls_are_recorded: bool = True
    can_pin: bool = False
    """True if `pin` can learn the classes of its libraries."""
    is_standard_module: Callable[[str], bool] | None = None
    is_standard_member: Callable[[str], bool] | None = None
    """Whether a class of the standard library has a method of that name."""
    entry_point_readers: frozenset[str] = frozenset()
    """The last words of the functions that look up a group of entry points."""
    catch_keyword: str = "except"
    missing_member_error: str = "AttributeError"
    stub_suffixes: tuple[str, ...] = ()
    """Of files that describe a module, but are not the code that runs."""
    module_files: tuple[str, ...] = ()
    """Globs for the files that can hold the module `{}`, compiled ones too."""
    module_members: frozenset[str] = frozenset()
    """What every module has without declaring it."""
    class_members: frozenset[str] = frozenset()
    """What every class or instance has without declaring it."""
    common_members: frozenset[str] = frozenset()
    """Those of the built-in values that all code handles: strings, collections and files."""
    members_by_origin: Mapping[str, tuple[str, ...]] = {}
    """All that a kind of class, a flag, a metaclass or an outside ancestor adds."""
    special_name: re.Pattern[str] | None = None
    """For the members that `OutsideClass.members` does not list."""
    catch_alls: frozenset[str] = frozenset()
    """Members that can supply any other name."""
    receiver_is_parameter: bool = False
    """True if a method's parameters start with the object or class that it is called on."""
    constructors: frozenset[str] = frozenset()
    """The methods that a call of a class runs."""
    enforcing_metaclasses: frozenset[str] = frozenset()
    """Those whose classes cannot be instantiated while a method is abstract."""
    machinery: frozenset[str] = frozenset()
    """Special members that only the language calls, and that are no API."""
    incidental_value: str | None = None
    """A regular expression for the start of a value that makes a constant no API."""
    supertypes: Mapping[str, tuple[str, ...]] = {}
    """The standard types whose values only grow with their arguments, each with those above it."""
    abstract_modules: tuple[str, ...] = ()
    """The prefixes of the abstract ones among them, which `supertypes` has by their last word."""
    standard_prefix: str = ""
    """What the names of built-in classes and functions start with, though not within types."""
    generic_prefixes: tuple[str, ...] = ()
    """Of the standard classes whose subclasses take any type arguments."""
    data_types: frozenset[str] = frozenset()
    """Those whose values cannot be called."""
    callable_types: tuple[str, ...] = ()
    """The endings of those whose values can."""
    awaitable_types: tuple[str, ...] = ()
    """The endings of those that an `async` function gives."""
    await_operator: str = ""
    """The special member that makes any other object awaitable."""
    coroutine_runners: tuple[str, ...] = ()
    """The prefixes of the functions that may be handed a coroutine."""
    call_operator: str = ""
    """The special member that a call of an object runs."""
    positional_name: re.Pattern[str] | None = None
    """For the parameters that callers are not meant to name."""
    property_class: str = ""
    """Its objects refuse an assignment unless they have a setter."""
    descriptor_setter: str = ""
    """The member without which any other descriptor gives way to an assignment."""

    def is_special(self, name: str) -> bool:
        return bool(self.special_name and self.special_name.fullmatch(name))

    def is_operator(self, name: str) -> bool:
        """Whether the language calls this method by itself, and so names no argument."""
        return self.is_special(name) and name not in (*self.constructors, self.call_operator)


class Surroundings(NamedTuple):
    """What judging needs besides the model. The functions take a language and a module's name."""

    conventions: Mapping[str, Conventions] = {}
    left_out: Callable[[str, str], str | None] = lambda language, name: None
    """The path of a module that is in the tree, but was not read."""
    installed: Callable[[str, str], bool] = lambda language, name: False
    """Whether a module is on the search paths."""

    def of(self, language: str) -> Conventions:
        return self.conventions.get(language) or Conventions()
