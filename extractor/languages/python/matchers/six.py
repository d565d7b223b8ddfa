"""`with_metaclass(Meta, Base)` and `@add_metaclass(Meta)`, known by name: they are often copied."""

from extractor.languages.python.semantics.matching import Matcher
from extractor.languages.python.semantics.objects import PyClass, WithMetaclass
from extractor.languages.python.semantics.scopes import Place
from extractor.languages.python.semantics.values import UNKNOWN, Arguments, Partial, Seq, Value


class Six(Matcher):
    def makes(self, callee: Value, name: str, place: Place) -> bool:
        return name.endswith(".with_metaclass")

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        if not arguments.positional:
            return UNKNOWN
        metaclass, *bases = arguments.positional
        return WithMetaclass(metaclass, Seq(tuple(bases), open=arguments.open))

    def decorates(self, callee: Value, name: str) -> bool:
        return name.endswith(".add_metaclass")

    def decorate(self, callee: Value, arguments: Arguments) -> Value:
        cls = arguments.value(1)
        if not isinstance(cls, PyClass):
            return Partial(callee, arguments)
        cls.keywords = {**cls.keywords, "metaclass": arguments.positional[0]}
        return cls
