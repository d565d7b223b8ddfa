"""The functions of the standard library that class declarations commonly pass through."""

from collections.abc import Callable
from importlib.util import resolve_name
from typing import Literal

from msgspec.structs import replace

from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.attributes import attribute, type_of
from extractor.languages.python.semantics.constants import apply, string_method, truth
from extractor.languages.python.semantics.modifiers import MODIFIERS_OF
from extractor.languages.python.semantics.objects import PyClass, PyFunction
from extractor.languages.python.semantics.scopes import END, Place, PyModule, Scope, value_of
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Arguments,
    Bound,
    Lazy,
    Map,
    Outside,
    Partial,
    Seq,
    Unknown,
    Value,
    as_map,
    as_seq,
    ready,
    tuple_of,
    united,
)


def call_builtin(name: str, arguments: Arguments, place: Place) -> Value:
    if name in MODIFIERS_OF:
        function = arguments.value(0, "fget")
        if isinstance(function, PyFunction):
            return replace(function, sorts=function.sorts | MODIFIERS_OF[name])
    work = _FUNCTIONS.get(name)
    return work(arguments, place) if work else UNKNOWN


def call_method(method: Bound, arguments: Arguments) -> Value:
    owner = contents(method.owner)
    match owner, method.name:
        case str() as text, name:
            return string_method(text, name, arguments)
        case Seq() | Map(), "copy":
            return owner
        case Map() as table, "keys":
            return as_seq(table)
        case Map() as table, "values":
            return Seq(tuple(table.entries.values()), open=table.open)
        case Map() as table, "items":
            pairs = [Seq((ready(key), item)) for key, item in table.entries.items()]
            return Seq(tuple_of(pairs).items, open=table.open)
        case Map() as table, "get" | "pop":
            key = arguments.value(0)
            if item := table.entries.get(key):
                return item.get()
            if not table.open and isinstance(key, (str, int)):
                return arguments.value(1, default=None)
        case Map() as table, "setdefault":
            item = table.entries.get(arguments.value(0))
            return item.get() if item else arguments.value(1, default=None)
    return UNKNOWN


def contents(value: Value, order: int = END) -> Value:
    """A namespace as a dictionary; anything else as it is."""
    if not isinstance(value, Scope):
        return value

    def deferred(key: str) -> Lazy:
        return Lazy(lambda: value_of(value.at(key, order)), value.at(key, order)[0].value.expr)

    entries: dict[Value, Lazy] = {k: deferred(k) for k in value.history if value.at(k, order)}
    return Map(entries, open=value.kind == "module" or value.open)


def _dict(arguments: Arguments, place: Place) -> Value:
    first = as_map(contents(arguments.value(0))) if arguments.positional else Map({})
    return united(first, arguments.keywords())


def _sequence(kind: Literal["tuple", "list", "set"]) -> Callable[[Arguments, Place], Value]:
    return lambda arguments, _: replace(as_seq(arguments.value(0, default=Seq(()))), kind=kind)


def _pure(function: Callable[..., object]) -> Callable[[Arguments, Place], Value]:
    def work(arguments: Arguments, place: Place) -> Value:
        if arguments.named or arguments.open:
            return UNKNOWN
        return apply(function, [item.get() for item in arguments.positional])

    return work


def _len(arguments: Arguments, place: Place) -> Value:
    items = as_seq(arguments.value(0))
    return UNKNOWN if items.open else len(items.items)


def _zip(arguments: Arguments, place: Place) -> Value:
    columns = [as_seq(item.get()) for item in arguments.positional]
    if arguments.open or any(column.open for column in columns):
        return UNKNOWN
    return tuple_of(Seq(row) for row in zip(*[column.items for column in columns], strict=False))


def _enumerate(arguments: Arguments, place: Place) -> Value:
    items, start = as_seq(arguments.value(0)), arguments.value(1, "start", default=0)
    if items.open or not isinstance(start, int):
        return UNKNOWN
    return tuple_of(Seq((ready(at), item)) for at, item in enumerate(items.items, start))


def _reversed(arguments: Arguments, place: Place) -> Value:
    items = as_seq(arguments.value(0))
    return replace(items, items=items.items[::-1])


def _sorted(arguments: Arguments, place: Place) -> Value:
    """Names, or rows that start with distinct names."""
    rows = as_seq(arguments.value(0))
    by_name: dict[str, Lazy] = {}
    for item in rows.items:
        row = item.get()
        if isinstance(
            name := row.items[0].get() if isinstance(row, Seq) and row.items else row, str
        ):
            by_name[name] = item
    if arguments.named or len(by_name) < len(rows.items):
        return _pure(sorted)(arguments, place)
    return Seq(tuple([by_name[name] for name in sorted(by_name)]), "list", rows.open)


def _getattr(arguments: Arguments, place: Place) -> Value:
    name = arguments.value(1)
    if not isinstance(name, str):
        return UNKNOWN
    if len(arguments.positional) > 2 and (has := _hasattr(arguments, place)) is not True:
        return arguments.value(2) if has is False else UNKNOWN
    return attribute(arguments.value(0), name, place)


def _hasattr(arguments: Arguments, place: Place) -> Value:
    owner, name = arguments.value(0), arguments.value(1)
    if not isinstance(name, str):
        return UNKNOWN
    if isinstance(owner, Outside):
        has = place.interpreter.library.has_name(f"{owner.name}.{name}")
        return UNKNOWN if has is None else has
    is_known = isinstance(owner, (PyModule, PyClass))
    return True if is_known and not isinstance(attribute(owner, name, place), Unknown) else UNKNOWN


def _isinstance(arguments: Arguments, place: Place) -> Value:
    return _is_subclass(type_of(arguments.value(0), place), arguments.value(1))


def _is_subclass(cls: Value, wanted: Value) -> Value:
    """An abstract class may claim others than its subclasses, so it gives no sure no."""
    if not isinstance(cls, (PyClass, Outside)):
        return UNKNOWN
    options = as_seq(wanted) if isinstance(wanted, Seq) else tuple_of([wanted])
    classes = [item.get() for item in options.items]
    if any(each in ancestry.mro(cls) for each in classes):
        return True
    is_sure = ancestry.is_complete(cls) and not options.open
    for each in classes:
        is_sure &= (
            isinstance(each, (PyClass, Outside))
            and ancestry.is_complete(each)
            and not ancestry.metaclass(each)
        )
    return False if is_sure else UNKNOWN


def _vars(arguments: Arguments, place: Place) -> Value:
    return attribute(arguments.value(0), "__dict__", place) if arguments.positional else place.scope


def _partial(arguments: Arguments, place: Place) -> Value:
    return Partial(arguments.value(0), replace(arguments, positional=arguments.positional[1:]))


def name_to_import(arguments: Arguments) -> str | None:
    """The full name that `import_module` is asked for, if the arguments tell it."""
    name, package = arguments.value(0, "name"), arguments.value(1, "package")
    if isinstance(name, str) and name[:1] == ".":
        try:
            name = resolve_name(name, package) if isinstance(package, str) else None
        except ImportError:
            return None
    return name if isinstance(name, str) and all(map(str.isidentifier, name.split("."))) else None


def _import_module(arguments: Arguments, place: Place) -> Value:
    name = name_to_import(arguments)
    return place.interpreter.find(name, place.scope.module) if name else UNKNOWN


def _bool(arguments: Arguments, place: Place) -> Value:
    verdict = truth(arguments.value(0, default=False))
    return UNKNOWN if verdict is None else verdict


def _callable(arguments: Arguments, place: Place) -> Value:
    value = arguments.value(0)
    return (
        isinstance(value, (PyClass, PyFunction))
        if isinstance(value, (PyClass, PyFunction, str, int))
        else UNKNOWN
    )


_RETURN_THEIR_CLASS = (
    "enum.unique",
    "functools.total_ordering",
    "typing.final",
    "typing.runtime_checkable",
)
_FUNCTIONS: dict[str, Callable[[Arguments, Place], Value]] = {
    "builtins.bool": _bool,
    "builtins.callable": _callable,
    "builtins.dict": _dict,
    "pydantic.ConfigDict": _dict,
    "pydantic.config.ConfigDict": _dict,
    "pydantic_settings.SettingsConfigDict": _dict,
    "pydantic_settings.main.SettingsConfigDict": _dict,
    "builtins.enumerate": _enumerate,
    "builtins.frozenset": _sequence("set"),
    "builtins.getattr": _getattr,
    "builtins.globals": lambda _, place: place.scope.module.scope,
    "builtins.hasattr": _hasattr,
    "builtins.int": _pure(int),
    "builtins.isinstance": _isinstance,
    "builtins.issubclass": lambda given, _: _is_subclass(given.value(0), given.value(1)),
    "builtins.len": _len,
    "builtins.list": _sequence("list"),
    "builtins.locals": _vars,
    "builtins.mappingproxy": _dict,
    "builtins.range": _pure(range),
    "builtins.reversed": _reversed,
    "builtins.set": _sequence("set"),
    "builtins.sorted": _sorted,
    "builtins.str": _pure(str),
    "builtins.tuple": _sequence("tuple"),
    "builtins.type": lambda given, place: type_of(given.value(0), place),
    "builtins.vars": _vars,
    "builtins.zip": _zip,
    "collections.OrderedDict": _dict,
    "functools.partial": _partial,
    "importlib.import_module": _import_module,
    "platform.python_implementation": lambda *_: "CPython",
    "platform.system": lambda _, place: place.interpreter.library.system or UNKNOWN,
    "typing.cast": lambda given, _: given.value(1),
    **dict.fromkeys(_RETURN_THEIR_CLASS, lambda given, _: given.value(0)),
}
