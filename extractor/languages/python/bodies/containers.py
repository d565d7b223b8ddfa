"""What the standard containers hold, by their type arguments."""

from extractor.languages.python.bodies.types import Candidates, Instance, Type, joined
from extractor.languages.python.resolving.objects import name_of
from extractor.languages.python.resolving.standard import Library

MAX_NESTING = 2

_MAPPINGS = frozenset(["dict", "Mapping", "MutableMapping", "defaultdict", "OrderedDict"])
_COLLECTIONS = frozenset(
    """list set frozenset deque Sequence MutableSequence Set MutableSet Collection Iterable
    Iterator Generator AsyncIterable AsyncIterator AsyncGenerator""".split()  # noqa: SIM905
)
_STANDARD = ("builtins.", "collections.")


def _kind(container: Type) -> str:
    name = name_of(container.cls) if type(container) is Instance and container.arguments else ""
    return name.rpartition(".")[2] if name.startswith(_STANDARD) else ""


def element_of(container: Type) -> Type:
    """What a loop over it gives."""
    if not (kind := _kind(container)):
        return None
    assert isinstance(container, Instance)
    if kind == "tuple":
        return joined(container.arguments)
    return container.arguments[0] if kind in _COLLECTIONS or kind in _MAPPINGS else None


def item_of(container: Type) -> Type:
    """What `container[key]` gives."""
    if isinstance(container, Instance) and _kind(container) in _MAPPINGS:
        return container.arguments[-1]
    return element_of(container)


def parts_of(container: Type, count: int) -> list[Type]:
    """What unpacking it into so many names gives."""
    is_tuple = isinstance(container, Instance) and _kind(container) == "tuple"
    if is_tuple and isinstance(container, Instance) and len(container.arguments) == count:
        return list(container.arguments)
    return [element_of(container)] * count


def container(library: Library, kind: str, *arguments: Type) -> Instance:
    """Its arguments are forgotten where they nest deeply, as `a = (a, a)` would have them."""
    kept = (
        tuple([None if _nests(each, MAX_NESTING) else each for each in arguments])
        if arguments
        else ()
    )
    return Instance(library.standard_class(f"builtins.{kind}"), False, kept)


def _nests(known: Type, depth: int) -> bool:
    inner = (
        known.arguments
        if type(known) is Instance
        else known.options
        if type(known) is Candidates
        else ()
    )
    return bool(inner) and (not depth or any(_nests(each, depth - 1) for each in inner))


def result_of_method(receiver: Instance, name: str, library: Library) -> Type:
    if name == "copy" and _kind(receiver):
        return receiver
    if name in ("get", "pop", "popleft", "setdefault"):
        return item_of(receiver)
    if _kind(receiver) not in _MAPPINGS:
        return None
    key, value = receiver.arguments[0], receiver.arguments[-1]
    held = {"keys": key, "values": value, "items": container(library, "tuple", key, value)}
    return container(library, "list", held[name]) if name in held else None


def result_of_function(name: str, first: Type, library: Library) -> Type:
    """`first` is its first argument."""
    match name.removeprefix("builtins."):
        case "list" | "sorted" | "reversed" | "iter" if element := element_of(first):
            return container(library, "list", element)
        case "tuple" | "set" as kind if element := element_of(first):
            return container(library, kind, element)
        case "enumerate" if element := element_of(first):
            return container(library, "list", container(library, "tuple", None, element))
        case "next":
            return element_of(first)
        case "copy.copy" | "copy.deepcopy" | "dataclasses.replace":
            return first
    return None
