"""What the standard containers hold, be they written out or known by their type arguments."""

from collections.abc import Iterable
from itertools import islice

from msgspec.structs import replace

from extractor.languages.python.semantics.objects import PyClass, name_of
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.standard import Library
from extractor.languages.python.semantics.types import (
    MORE,
    Callee,
    Instance,
    Subclass,
    TypeVariable,
    joined,
)
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Alias,
    Either,
    Map,
    Outside,
    Seq,
    Unknown,
    Value,
    forced,
    outcomes,
)

MAX_NESTING = 3
"""Type arguments are forgotten below this, as `a = (a, a)` would nest them without end."""
MAX_TYPED_ITEMS = 12
"""Of a longer display, only so many items are looked at."""

_MAPPINGS = frozenset(["dict", "Mapping", "MutableMapping", "defaultdict", "OrderedDict"])
_COLLECTIONS = frozenset(
    """list set frozenset deque Sequence MutableSequence Set MutableSet Collection Iterable
    Iterator Generator AsyncIterable AsyncIterator AsyncGenerator tuple""".split()  # noqa: SIM905
)
_STANDARD = ("builtins.", "collections.")
_KEPT_AS_THEY_ARE = (PyClass, PyModule, Outside, Subclass, TypeVariable, Alias, Unknown)


def container(library: Library, kind: str, *arguments: Value) -> Instance:
    return Instance(library.standard_class(f"builtins.{kind}"), False, arguments)


def as_instance(value: Value, library: Library) -> Value:
    """A string or a display as an instance of its class, and anything else as it is."""
    if type(value) is str:
        return container(library, "str")
    if type(value) is Seq:
        if value.kind == "tuple" and not value.open and len(value.items) <= MAX_TYPED_ITEMS:
            return container(library, "tuple", *value.items)
        more = [MORE] if value.kind == "tuple" else []
        return container(library, value.kind, _any_of(value.items), *more)
    if type(value) is Map:
        return container(library, "dict", _any_of(value.entries), _any_of(value.entries.values()))
    return value


def _any_of(items: Iterable[Value]) -> Value:
    return joined([*islice(items, MAX_TYPED_ITEMS), UNKNOWN])


def settled(value: Value, library: Library, depth: int = MAX_NESTING) -> Value:
    """With nothing left to work out, so that it can be kept and compared."""
    value = forced(value)
    if value is None or isinstance(value, _KEPT_AS_THEY_ARE):
        return value
    if type(value) is Either:
        return joined([settled(each, library, depth) for each in outcomes(value)])
    if type(value) is Callee:
        return replace(value, receiver=settled(value.receiver, library, 0))
    if type(value := as_instance(value, library)) is not Instance:
        return UNKNOWN
    if not value.arguments:
        return value
    inner = [settled(each, library, depth - 1) if depth else UNKNOWN for each in value.arguments]
    says_nothing = kind_of(value) != "tuple" and all(type(each) is Unknown for each in inner)
    return replace(value, arguments=() if says_nothing or not depth else tuple(inner))


def kind_of(value: Value) -> str:
    """The last word of the name of a standard container that has type arguments."""
    name = name_of(value.cls) if type(value) is Instance and value.arguments else ""
    word = name.rpartition(".")[2] if name.startswith(_STANDARD) else ""
    return word if word in _COLLECTIONS or word in _MAPPINGS else ""


def element_of(value: Instance) -> Value:
    """What a loop over it gives."""
    if not (kind := kind_of(value)):
        return UNKNOWN
    held = value.arguments if kind == "tuple" else value.arguments[:1]
    return joined([each for each in held if each is not MORE])


def item_of(value: Instance, key: Value = UNKNOWN) -> Value:
    """What `value[key]` gives."""
    kind, held = kind_of(value), value.arguments
    if kind in _MAPPINGS:
        return held[-1]
    if type(key) is int and has_fixed_length(value) and -len(held) <= key < len(held):
        return held[key]
    return element_of(value)


def has_fixed_length(value: Value) -> bool:
    return type(value) is Instance and kind_of(value) == "tuple" and value.arguments[-1] is not MORE


def result_of_method(receiver: Instance, name: str, library: Library) -> Value:
    if not (kind := kind_of(receiver)):
        return UNKNOWN
    if name == "copy":
        return receiver
    if name in ("get", "pop", "popleft", "setdefault"):
        return item_of(receiver)
    key, value = receiver.arguments[0], receiver.arguments[-1]
    held = {"keys": key, "values": value, "items": container(library, "tuple", key, value)}
    return container(library, "list", held[name]) if kind in _MAPPINGS and name in held else UNKNOWN
