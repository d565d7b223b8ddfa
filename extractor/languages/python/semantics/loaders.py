"""What a loader gives: a function that imports something by a name that it is handed.

    get_class("basket.views", "BasketView")

A short loader is followed with its arguments. Otherwise they are read as a name, here as the class
`BasketView` of a module whose name ends in `basket.views`.
"""

import re

from extractor.languages.python.semantics.calls import call
from extractor.languages.python.semantics.knowledge import Knowledge
from extractor.languages.python.semantics.objects import PyFunction
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.types import LOADED, joined
from extractor.languages.python.semantics.values import (
    Arguments,
    Lazy,
    Outside,
    Seq,
    Unknown,
    Value,
    ready,
    tuple_of,
)

IMPORTERS_OF_OBJECTS = (
    "django.utils.module_loading.import_string",
    "pkgutil.resolve_name",
    "pydoc.locate",
    "werkzeug.utils.import_string",
)
_DOTTED = re.compile(r"\w+([.:]\w+)*")


def loaded_by(knowledge: Knowledge, loader: PyFunction, arguments: Arguments) -> Value:
    """`LOADED` unless its arguments name something."""
    module = loader.place.scope.module
    given = [each.get() for each in (*arguments.positional, *arguments.named.values())]
    if given and not loader.place.scope.owner and all(type(each) is str for each in given):
        constants = Arguments(
            tuple([ready(each.get()) for each in arguments.positional]),
            {name: ready(each.get()) for name, each in arguments.named.items()},
        )
        found = knowledge.symbols.of_value(call(loader, constants, module.scope.end()))
        if found.id or type(found.value) is PyModule:
            return found.value
    return named_by(knowledge, arguments, module)


def named_by(knowledge: Knowledge, arguments: Arguments, asker: PyModule) -> Value:
    """They are a dotted name, or that of a module with one or several names in it."""
    given: list[Lazy] = [*arguments.positional, *arguments.named.values()]
    first, second = [*[each.get() for each in given[:2]], None, None][:2]
    if type(first) is not str or not _DOTTED.fullmatch(first):
        return LOADED
    if type(second) is Seq and second.items:
        return tuple_of([_found(knowledge, first, each.get(), asker) for each in second.items])
    if second is None or type(second) is bool:
        if type(whole := asker.interpreter.find(first, asker)) is PyModule:
            return whole
        first, _, second = first.replace(":", ".").rpartition(".")
    return _found(knowledge, first, second, asker)


def _found(knowledge: Knowledge, module: str, name: Value, asker: PyModule) -> Value:
    if type(name) is not str or not module:
        return LOADED
    sources = knowledge.program.modules_ending(module, asker)
    if not sources and "." in module:
        outside = knowledge.symbols.attribute(asker.interpreter.find(module, asker), name, asker)
        return outside.value if type(outside.value) is Outside else LOADED
    symbols = [knowledge.symbols.attribute(each, name, asker) for each in sources]
    values = [each.value for each in symbols if not isinstance(each.value, Unknown)]
    return joined(values) if values else LOADED
