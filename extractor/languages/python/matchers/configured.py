"""The calls that `factories` in the config names."""

from extractor.languages.python.matchers.base import build_class
from extractor.languages.python.semantics.attributes import attribute_chain
from extractor.languages.python.semantics.constants import concatenated
from extractor.languages.python.semantics.matching import Matcher
from extractor.languages.python.semantics.objects import name_of
from extractor.languages.python.semantics.scopes import Place, PyModule
from extractor.languages.python.semantics.values import (
    Arguments,
    Partial,
    Seq,
    Value,
    tuple_of,
)
from extractor.model.config import Factory


class Configured(Matcher):
    least_arguments = 0

    def makes(self, callee: Value, name: str, place: Place) -> bool:
        return _factory(name, place) is not None

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        factory = _factory(name_of(callee), place)
        assert factory
        is_method = isinstance(_named(factory.function, place), Partial)
        bases = Seq((), open=arguments.open and bool(factory.bases_from))
        for key in factory.bases_from:
            given = (
                arguments.get(None, key) if isinstance(key, str) else arguments.get(key + is_method)
            )
            if given and (value := given.get()) is not None:
                bases = concatenated(bases, value if isinstance(value, Seq) else Seq((given,)))
        bases = concatenated(bases, tuple_of(_named(name, place) for name in factory.bases))
        return build_class(arguments.value(int(is_method), "name"), "factory-call", place, bases)


def _factory(name: str, place: Place) -> Factory | None:
    for factory in place.interpreter.config.factories:
        if name == factory.function:
            return factory
        if name.rpartition(".")[2] == factory.function.rpartition(".")[2]:  # Re-exported?
            function = _named(factory.function, place)
            if name == name_of(function.callee if isinstance(function, Partial) else function):
                return factory
    return None


def _named(dotted: str, place: Place) -> Value:
    parts, importer = dotted.split("."), place.scope.module
    if len(parts) == 1:
        return place.interpreter.library.get(f"builtins.{dotted}")
    for cut in range(len(parts) - 1, 0, -1):
        value = place.interpreter.find(".".join(parts[:cut]), importer)
        if isinstance(value, PyModule) or cut == 1:
            break
    return attribute_chain(value, parts[cut:], place)
