"""What a loader gives: a function that imports something by a name that it is handed.

    get_class("basket.views", "BasketView")

A short loader is followed with its arguments. Otherwise they are read as a name, here as the class
`BasketView` of a module whose name ends in `basket.views`.
"""

import re
from collections.abc import Callable
from functools import partial

from extractor.languages.python.semantics.attributes import attribute
from extractor.languages.python.semantics.objects import PyClass, PyFunction
from extractor.languages.python.semantics.scopes import Place, PyModule
from extractor.languages.python.semantics.types import LOADED, joined
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Arguments,
    Lazy,
    Outside,
    Seq,
    Unknown,
    Value,
    tuple_of,
)

IMPORTERS_OF_OBJECTS = (
    "django.utils.module_loading.import_string",
    "pkgutil.resolve_name",
    "pydoc.locate",
    "werkzeug.utils.import_string",
)
Reader = Callable[[Value, str], Value]
"""Gives an attribute of a module."""
_DOTTED = re.compile(r"\w+([.:]\w+)*")


def loaded_class(loader: PyFunction, arguments: Arguments, place: Place) -> Value:
    """While modules are run only classes matter, as they may become bases."""
    scope = loader.place.scope
    is_loader = not scope.owner and scope.module.bodies.may_be_a_loader(loader.node)
    if not is_loader or len(arguments.positional) > 2:
        return UNKNOWN
    found = named_by(arguments, place.scope.module, partial(attribute, place=place))
    items = [each.get() for each in found.items] if type(found) is Seq else [found]
    return found if any(type(each) is PyClass for each in items) else UNKNOWN


def named_by(arguments: Arguments, asker: PyModule, read: Reader) -> Value:
    """They are a dotted name, or that of a module with one or several names in it."""
    given: list[Lazy] = [*arguments.positional, *arguments.named.values()]
    first, second = [*[each.get() for each in given[:2]], None, None][:2]
    if type(first) is not str or not _DOTTED.fullmatch(first):
        return LOADED
    if type(second) is Seq and second.items:
        return tuple_of([_found(first, each.get(), asker, read) for each in second.items])
    if second is None or type(second) is bool:
        if type(whole := asker.interpreter.find(first, asker)) is PyModule:
            return whole
        first, _, second = first.replace(":", ".").rpartition(".")
    return _found(first, second, asker, read)


def _found(module: str, name: Value, asker: PyModule, read: Reader) -> Value:
    if type(name) is not str or not module:
        return LOADED
    sources = asker.interpreter.modules_ending(module, asker)
    if not sources and "." in module:
        outside = read(asker.interpreter.find(module, asker), name)
        return outside if type(outside) is Outside else LOADED
    values = [value for each in sources if not isinstance(value := read(each, name), Unknown)]
    return joined(values) if values else LOADED
