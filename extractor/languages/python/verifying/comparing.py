"""Hold the cards against the classes that the interpreter built.

Names are compared by the class that they lead to, so an alias is no difference.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from extractor.languages.python.verifying.running import Findings, Module
from extractor.model.cards import Card
from extractor.model.verification import Difference


class Comparison:
    def __init__(self, cards_by_path: Mapping[str, Sequence[Card]], findings: Findings) -> None:
        self._modules, self._classes = findings.modules, findings.classes
        self._homes = {module.name for module in findings.modules}
        self._cards: dict[int, Card] = {}
        self._classes_of: dict[str, set[int]] = defaultdict(set)
        """By id. A file that was imported under two names made each of its classes twice."""
        for name, number in findings.outside.items():
            self._classes_of[name].add(number)
        for module in findings.modules:
            for card in cards_by_path.get(module.path, ()):
                if (found := self._look_up(card, module)) is not None:
                    self._cards.setdefault(found, card)
                    self._classes_of[card.id].add(found)

    def _look_up(self, card: Card, module: Module) -> int | None:
        """None for a card that no name leads to, such as a local class or `Spot@1`."""
        names, owner, number = module.names, "", None
        for part in card.name.removeprefix(f"{card.module}.").split("."):
            number = names.get(part, names.get(f"_{owner.lstrip('_')}{part}") if owner else None)
            if number is None:
                break
            names, owner = self._classes[number].names, part
        return None if "unnamed" in card.flags else number

    def checked(self, paths: Collection[str]) -> list[tuple[Card, int]]:
        return [(card, number) for number, card in self._cards.items() if card.path in paths]

    def differences(self, paths: Collection[str]) -> Iterator[Difference]:
        yield from self._without_card(paths)
        for card, number in self.checked(paths):
            if not self._agrees(card, self._classes[number].mro):
                actual = tuple(map(self._name, self._classes[number].mro))
                yield Difference(card.path, card.name, "mro", card.line, card.mro, actual)

    def _agrees(self, card: Card, actual: list[int]) -> bool:
        if card.kind == "typeddict":  # Its card keeps the parents that the interpreter forgets.
            return "builtins.dict" in map(self._name, actual)
        claimed = [self._classes_of.get(each, set()) for each in card.mro_ids]
        if not card.mro_complete:  # It vouches only for the classes of the tree.
            actual = [number for number in actual if number in self._cards]
            claimed = [numbers for numbers in claimed if not numbers.isdisjoint(self._cards)]
        # An ancestor that no name leads to may be any class that has no card.
        return len(claimed) == len(actual) and all(
            number in numbers if numbers else number not in self._cards
            for numbers, number in zip(claimed, actual, strict=True)
        )

    def _without_card(self, paths: Collection[str]) -> Iterator[Difference]:
        """Each is reported once: in the module that made it, if that has a name for it."""
        seen: set[int] = set()
        for at_home in (True, False):
            for module in self._modules:
                pending = [(module.name, module.names, "")]
                for prefix, names, within in pending:
                    for name, number in names.items():
                        cls = self._classes[number]
                        if number in seen or cls.module not in self._homes:
                            continue
                        if at_home and not (
                            cls.module == module.name and cls.name.startswith(within)
                        ):
                            continue
                        seen.add(number)
                        pending.append((f"{prefix}.{name}", cls.names, f"{cls.name}."))
                        if number not in self._cards and module.path in paths:
                            full, mro = f"{prefix}.{name}", tuple(map(self._name, cls.mro))
                            yield Difference(module.path, full, "no-card", None, (), mro)

    def _name(self, number: int) -> str:
        """Its card's, unless the card's name turned out to lead to someone else's class."""
        cls, card = self._classes[number], self._cards.get(number)
        if card and (cls.module in self._homes or cls.name == card.short_name):
            return card.name
        return f"{cls.module}.{cls.name}"
