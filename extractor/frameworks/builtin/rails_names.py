"""What Rails derives from names, and the statements that a class takes from its concerns."""

from collections.abc import Iterable, Iterator

import inflection
from msgspec.structs import replace

from extractor.frameworks import Code
from extractor.graph.grouping import grouped
from extractor.model.cards import Card
from extractor.model.declarations import Call

_RUN_IN_THE_CLASS = ("included", "prepended", "with_options")


class Names:
    """With the irregular and uncountable words of `config/initializers/inflections.rb`."""

    def __init__(self, code: Code) -> None:
        self._plurals: dict[str, str] = {}
        for rule in (each for call in code.calls_ending("inflections") for each in call.block):
            words = [word for argument in rule.arguments for word in code.strings(argument)]
            if rule.word == "uncountable":
                self._plurals |= {word: word for word in words}
            elif rule.word == "irregular" and len(words) == 2:
                self._plurals[words[0]] = words[1]
        self._singulars = {plural: singular for singular, plural in self._plurals.items()}
        ours = (card for card in code.model.cards if card.language == "ruby")
        self._cards = grouped((_plain(card.name), card) for card in ours)

    def plural(self, name: str) -> str:
        if name in self._singulars:
            return name
        return _inflected(name, self._plurals) or inflection.pluralize(name)

    def singular(self, name: str) -> str:
        return _inflected(name, self._singulars) or inflection.singularize(name)

    def find(self, name: str, unit: str) -> Card | None:
        """`admin/api_keys_controller` finds `Admin::APIKeysController`, whatever the acronyms."""
        found = self._cards.get(_plain(name), [])
        return next((card for card in found if card.unit == unit), found[0] if found else None)

    def find_from(self, card: Card, name: str) -> Card | None:
        """As Active Record looks: within the class, and then in each namespace around it."""
        scopes = [] if name.startswith("::") else card.name.split("::")
        tried = ("::".join([*scopes[:end], name.lstrip(":")]) for end in range(len(scopes), -1, -1))
        found = (self.find(each, card.unit) for each in tried)
        return next((each for each in found if each and each.kind != "module"), None)


def _inflected(name: str, special: dict[str, str]) -> str | None:
    start, mark, last = name.rpartition("_")
    return special.get(name) or (start + mark + special[last] if last in special else None)


def _plain(name: str) -> str:
    return name.replace("/", "::").replace("_", "").lower()


def camelized(name: str) -> str:
    return "::".join(map(inflection.camelize, name.split("/")))


def statements(code: Code, owners: Iterable[Card]) -> Iterator[Call]:
    """Of a module, only what its `included do` runs in the class."""
    for owner in owners:
        calls = code.declaration(owner).calls
        if owner.kind == "module":
            calls = tuple(call for call in calls if call.word in _RUN_IN_THE_CLASS[:2])
        yield from flattened(calls)


def flattened(calls: Iterable[Call]) -> Iterator[Call]:
    for call in calls:
        if call.word in _RUN_IN_THE_CLASS:
            for inner in flattened(call.block):
                yield replace(inner, keywords=call.keywords | inner.keywords)
        else:
            yield call
