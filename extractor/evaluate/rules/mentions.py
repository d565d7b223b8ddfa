"""A rule that names what the workspace lacks would pass for ever, after a typo or a rename."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

from extractor.evaluate.facts import Facts
from extractor.evaluate.globs import Matcher, matcher, path_matcher, prefix_matcher, prefixes
from extractor.evaluate.rules.breaches import Fault
from extractor.model.errors import did_you_mean
from extractor.model.patterns import PatternsByUnit
from extractor.model.policy import Rule
from extractor.model.signals import RELATIONS, words


class Mentions:
    """Finds the words of a rule that match nothing. Names from outside cannot be checked."""

    def __init__(self, facts: Facts, patterns: PatternsByUnit) -> None:
        self._facts = facts
        self._roles = {pattern.role for found in patterns.values() for pattern in found}

    def check_rule(self, rule: Rule) -> Iterator[Fault]:
        parts = [rule.require, rule.forbid] + ([] if rule.may_be_empty else [rule.select])
        for key, value in (signal for part in parts for signal in part.walk()):
            for word in words(value):
                yield from self.check_word(rule.name, key, word)

    def check_word(self, rule: str, key: str, word: str) -> Iterator[Fault]:
        model = self._facts.model
        make: Callable[[Iterable[str]], Matcher] = matcher
        known: Collection[str]
        if key == "role":
            noun, known = "role", self._roles
        elif key == "unit":
            noun, known = "unit", [unit.name for unit in model.units]
        elif key == "language":
            noun, known = "language", {file.language for file in model.files}
        elif key == "path":
            noun, known, make = "file", [file.path for file in model.files], path_matcher
        elif key == "module" or (key == "imports" and self._is_ours(word)):
            noun, known, make = "module", self._module_names, prefix_matcher
        elif key in (*RELATIONS, "name", "metaclass", "subclass") and self._is_ours(word):
            noun, known = "class or module", self._class_names | self._module_names
        else:
            return
        if not any(map(make([word]), known)):
            hint = did_you_mean(word, known) or " Correct or remove it."
            yield Fault("unknown-name", f"{rule}: `{word}` matches no {noun}.{hint}", word)

    def _is_ours(self, word: str) -> bool:
        """Whether it is a qualified name below a module or class of the workspace."""
        _, *above = prefixes(word)
        return not self._namespaces.isdisjoint(above)

    @cached_property
    def _module_names(self) -> set[str]:
        modules = self._facts.model.modules
        return {m.name for m in modules} | {found.name for m in modules for found in m.imports}

    @cached_property
    def _class_names(self) -> set[str]:
        cards = self._facts.model.cards
        outside = (ancestor.name for ancestor in self._facts.ancestors.values())
        return {*outside, *(name for card in cards for name in (card.name, card.public_name))}

    @cached_property
    def _namespaces(self) -> set[str]:
        model = self._facts.model
        return {*self._facts.by_name, *(p for m in model.modules for p in prefixes(m.name))}
