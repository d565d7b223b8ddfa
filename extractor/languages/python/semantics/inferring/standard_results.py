"""What the functions and methods of the standard library give, by the types of their arguments."""

from extractor.languages.python.semantics import containers
from extractor.languages.python.semantics.builtins import call_builtin
from extractor.languages.python.semantics.calls import call
from extractor.languages.python.semantics.constants import string_method
from extractor.languages.python.semantics.frames import Frame
from extractor.languages.python.semantics.inferring.knowledge import Knowledge
from extractor.languages.python.semantics.loaders import IMPORTERS_OF_OBJECTS, named_by
from extractor.languages.python.semantics.members import owners_of
from extractor.languages.python.semantics.objects import PyClass, PyFunction
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.types import (
    LOADED,
    MORE,
    Callee,
    Instance,
    Super,
    Symbol,
    joined,
    possibly,
)
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Arguments,
    Outside,
    Unknown,
    Value,
    outcomes,
    ready,
)


def result_of_standard_function(
    knowledge: Knowledge, callee: Outside, arguments: Arguments, frame: Frame
) -> Value:
    library, count = knowledge.library, len(arguments.positional)
    name, first = callee.name.removeprefix("builtins."), arguments.get(0)
    if name == "super":
        named = arguments.value(0)
        own = frame.super
        return Super(named, own.receiver) if own and type(named) is PyClass else own or UNKNOWN
    if name in IMPORTERS_OF_OBJECTS:
        return _named_by(knowledge, arguments, frame.scope.module)
    match name:
        case _ if first is None:
            pass
        case "list" | "sorted" | "reversed" | "iter":
            return containers.container(library, "list", frame.element_of(first))
        case "set" | "frozenset":
            return containers.container(library, name, frame.element_of(first))
        case "tuple":
            return containers.container(library, name, frame.element_of(first), MORE)
        case "enumerate" | "zip":
            sources = arguments.positional if name == "zip" else (ready(UNKNOWN), first)
            row = containers.container(library, "tuple", *map(frame.element_of, sources))
            return containers.container(library, "list", row)
        case "next":
            return joined([frame.element_of(first), *arguments.positional[1:]])
        case "copy.copy" | "copy.deepcopy" | "dataclasses.replace":
            return first
        case "type" | "object.__new__" if count == 1:
            return frame.snapshot().member(first, "__class__")
        case "typing.cast" if count == 2 and first.expr is not None:
            declared = knowledge.annotations.meaning(first.expr, frame.scope).value
            return knowledge.declared_as(declared, arguments.positional[1], frame)
        case "getattr" if count > 1:
            return _attribute(arguments, frame)
        case "importlib.import_module" | "__import__":
            found = call_builtin("importlib.import_module", arguments, frame)
            if name == "__import__" and not isinstance(found, Unknown):
                return UNKNOWN  # It may give the package at the top.
            return LOADED if isinstance(found, Unknown) else found
    is_class = callee.mro and name not in ("type", "object")
    return Instance(callee, exact=True) if is_class else UNKNOWN


def _attribute(arguments: Arguments, frame: Frame) -> Value:
    owner, name = arguments.value(0), arguments.value(1)
    if type(name) is not str:
        return LOADED if LOADED in outcomes(owner) else UNKNOWN
    value = frame.snapshot().member(owner, name)
    return joined([value, *arguments.positional[2:]])


def result_of_standard_method(knowledge: Knowledge, callee: Callee, arguments: Arguments) -> Value:
    receiver, name = callee.receiver, callee.name.rpartition(".")[2]
    if type(receiver) is str:
        return string_method(receiver, name, arguments)
    if type(receiver) is not Instance or not (owners := owners_of(receiver.cls, name)):
        return UNKNOWN
    seen = (
        knowledge.generics.seen_as(receiver, owners[0])
        if type(receiver.cls) is PyClass
        else receiver
    )
    result = containers.result_of_method(seen, name, knowledge.library)
    has_default = name in ("get", "pop") and len(arguments.positional) > 1
    return possibly(result) if has_default and arguments.value(1) is not None else result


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
    return _named_by(knowledge, arguments, module)


def lacked_by(knowledge: Knowledge, arguments: Arguments, asker: PyModule) -> list[Symbol]:
    """The names that a loader is asked for, and that no module which it may mean has."""
    asked: list[tuple[str, Symbol]] = []

    def read(module: Value, name: str) -> Value:
        asked.append((name, knowledge.symbols.attribute(module, name, asker)))
        return UNKNOWN

    named_by(arguments, asker, read)
    had = {name for name, symbol in asked if symbol.kind != "missing"}
    return [symbol for name, symbol in asked if name not in had]


def _named_by(knowledge: Knowledge, arguments: Arguments, asker: PyModule) -> Value:
    def read(module: Value, name: str) -> Value:
        return knowledge.symbols.attribute(module, name, asker).value

    return named_by(arguments, asker, read)
