"""`type("Name", (Base,), {...})`, and the same call of any other metaclass."""

from msgspec.structs import replace

from extractor.languages.python.matchers.base import build_class
from extractor.languages.python.semantics.ancestry import descends_from
from extractor.languages.python.semantics.matching import Matcher
from extractor.languages.python.semantics.objects import name_of
from extractor.languages.python.semantics.scopes import Place
from extractor.languages.python.semantics.values import UNKNOWN, Arguments, Value, ready

_TYPE = "builtins.type"
_NEW = "builtins.type.__new__"


class TypeCall(Matcher):
    makers = (_TYPE, "abc.ABCMeta")
    least_arguments = 3

    def makes(self, callee: Value, name: str, place: Place) -> bool:
        return name == _NEW or descends_from(callee, (_TYPE,))

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        if name_of(callee) == _NEW:
            callee, arguments = (
                arguments.value(0),
                replace(arguments, positional=arguments.positional[1:]),
            )
        is_plain = callee is place.interpreter.library.get(_TYPE)
        if is_plain and len(arguments.positional) != 3 and not arguments.open:
            return UNKNOWN
        form = "type-call" if is_plain else "metaclass-call"
        bases = arguments.get(1, "bases") or ready(UNKNOWN)
        cls = build_class(
            arguments.value(0, "name"), form, place, bases, arguments.value(2, "attrs")
        )
        cls.keywords = {**arguments.named, "metaclass": ready(callee)}
        return cls
