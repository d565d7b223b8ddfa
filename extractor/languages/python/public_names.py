"""The public paths by which a class, a function or a constant can be imported."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from extractor.model.cards import Card
from extractor.model.definitions import Constant, Function
from extractor.model.tree import Module

Defined = TypeVar("Defined", Card, Function, Constant)


class PublicNames:
    def __init__(self, modules: Sequence[Module], cards: Sequence[Card]) -> None:
        self._cards = {card.id: card for card in cards}
        self._offers: dict[str, list[tuple[Module, str]]] = defaultdict(list)
        for module in modules:
            for name in module.reexports:
                self._offers[module.exports[name]].append((module, f"{module.name}.{name}"))

    def added_to(self, record: Defined) -> Defined:
        if record.id not in self._offers and record.name == f"{record.module}.{record.short_name}":
            return (
                replace(record, public_names=(record.name,)) if _is_public(record.name) else record
            )
        paths, preferred = self._paths(record)
        shortest = record.name
        if len(preferred) > 1:
            ending = f".{record.short_name}"
            shortest = min(
                preferred,
                key=lambda p: (
                    "._" in p,
                    p.count("."),
                    not p.endswith(ending),
                    p != record.name,
                    len(p),
                    p,
                ),
            )
        public = sorted({path for path in paths if _is_public(path)})
        return replace(record, public_name=shortest, public_names=tuple(public))

    def _paths(self, record: Card | Function | Constant) -> tuple[list[str], list[str]]:
        """All its paths, and those among them by which it may be documented."""
        offers = self._offers.get(record.id, ())
        paths = [record.name, *[path for _, path in offers]]
        preferred = [
            record.name,
            *[path for module, path in offers if _is_its_home(module, record)],
        ]
        if outer := self._cards.get(record.id.rpartition(".")[0]):
            for own, of_outer in zip((paths, preferred), self._paths(outer), strict=True):
                own += [f"{path}.{record.short_name}" for path in of_outer]
        return paths, preferred


def _is_public(path: str) -> bool:
    return "._" not in path and "<" not in path and "@" not in path


def _is_its_home(module: Module, record: Card | Function | Constant) -> bool:
    """A package around it is. Another module is only if its own module is private."""
    home = record.module
    if module.unit != record.unit or module.name.partition(".")[0] != home.partition(".")[0]:
        return False
    return f"{home}.".startswith(f"{module.name}.") or "._" in home
