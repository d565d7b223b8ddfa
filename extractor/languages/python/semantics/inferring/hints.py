"""Apply what frameworks say of types: `Check.objects` is a manager, whose `get` gives a Check."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.objects import Class, name_of
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.symbols import Symbols
from extractor.languages.python.semantics.types import MORE, Instance, instance_of
from extractor.languages.python.semantics.values import UNKNOWN, Outside, Value, forced
from extractor.model.hints import GIVEN, ITEM, SELF, Fixtures, Holds, Hooks, Returns
from extractor.model.types import Type


class Hints:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        hints = symbols.registry.program.hints
        self.hooks = [each for each in hints if type(each) is Hooks]
        self.fixtures = [each for each in hints if type(each) is Fixtures]
        self.by_name: dict[str, list[Holds | Returns]] = defaultdict(list)
        for hint in hints:
            if isinstance(hint, (Holds, Returns)):
                for name in hint.names:
                    self.by_name[name].append(hint)
        self._for_member = cache(self._find_for_member)

    def for_member(self, cls: Class | None, name: str) -> Holds | Returns | None:
        return self._for_member(cls, name) if cls and name in self.by_name else None

    def _find_for_member(self, cls: Class, name: str) -> Holds | Returns | None:
        for hint in self.by_name[name]:
            if any(_is_named(name_of(each), hint.owner) for each in ancestry.mro(cls)):
                return hint
        return None

    def for_function(self, full_name: str) -> Holds | Returns | None:
        """For a function or a class, by its own name."""
        name = full_name.rpartition(".")[2]
        hints = self.by_name.get(name, ())
        return next((h for h in hints if _is_named(full_name, f"{h.owner}.{name}")), None)

    def value(
        self, hinted: Type, asker: PyModule, receiver: Value = None, given: Value = UNKNOWN
    ) -> Value:
        """`given` is the first argument of a call."""
        own = receiver if type(receiver) is Instance else instance_of(receiver)
        given = forced(given)
        meanings = {
            SELF: own,
            ITEM: _item_of(own),
            GIVEN: _item_of(given) if type(given) is Instance else instance_of(given),
        }
        return self._value(hinted, asker, meanings)

    def _value(self, hinted: Type, asker: PyModule, meanings: Mapping[Type, Value]) -> Value:
        if hinted.kind != "named":
            return MORE if hinted.name == "..." else meanings.get(hinted, UNKNOWN)
        module, _, name = hinted.name.rpartition(".")
        source = asker.interpreter.find(module or "builtins", asker)
        made = instance_of(self._symbols.attribute(source, name, asker).value)
        if type(made) is not Instance or (type(made.cls) is Outside and made.cls.absent):
            return UNKNOWN
        arguments = [self._value(each, asker, meanings) for each in hinted.arguments]
        return Instance(made.cls, False, tuple(arguments))


def _item_of(value: Value) -> Value:
    return value.arguments[0] if type(value) is Instance and value.arguments else UNKNOWN


def _is_named(name: str, hinted: str) -> bool:
    """A library defines a name somewhere below the package that offers it."""
    package, _, last = hinted.rpartition(".")
    return name.startswith(f"{package}.") and name.endswith(f".{last}")
