"""A rule that names what the workspace lacks would pass for ever, after a typo or a rename."""

from collections.abc import Callable, Collection, Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property

from extractor.checks.facts import Facts
from extractor.checks.globs import (
    Matcher,
    is_literal,
    last_part,
    matcher,
    name_matcher,
    path_matcher,
    prefix_matcher,
    prefixes,
)
from extractor.checks.rules.breaches import Fault
from extractor.graph.loading import imported_names
from extractor.model.errors import did_you_mean
from extractor.model.patterns import PatternsByUnit
from extractor.model.policy import Rule
from extractor.model.signals import RELATIONS, words

_ABOUT_CLASSES = (*RELATIONS, "name", "metaclass", "subclass")
_LIKELY_TYPO = 0.85


class Mentions:
    """Finds the words of a rule that match nothing."""

    def __init__(self, facts: Facts, patterns: PatternsByUnit) -> None:
        self._facts = facts
        self._roles = {pattern.role for found in patterns.values() for pattern in found}
        self._roles.update(card.role for card in facts.model.cards if card.role)  # By frameworks.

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
        elif key in _ABOUT_CLASSES and self._is_ours(word):
            functions = {n for f in model.functions for n in (f.name, *f.public_names)}
            noun, known = "class or module", self._class_names | self._module_names | functions
        elif key == "decorator" and self._is_ours(word):
            bound = (f"{module.name}.{name}" for module in model.modules for name in module.names)
            noun, known = "decorator", {*bound, *(d for c in model.cards for d in c.decorators)}
        elif key == "calls" and is_literal(word) and self._is_ours(word):
            yield from self._check_callee(rule, word)
            return
        else:
            yield from self._near_miss(rule, key, word)
            return
        if any(map(make([word]), known)) or (key == "imports" and self._is_elsewhere(word)):
            return
        hint = did_you_mean(word, known)
        if key == "imports" and not hint and self._may_be_shared(word):
            message = f"{rule}: `{word}` is not in the workspace, so it is taken for a library."
            yield Fault("doubtful-name", message, word, blocking=False)
        else:
            hint = hint or " Correct or remove it."
            yield Fault("unknown-name", f"{rule}: `{word}` matches no {noun}.{hint}", word)

    def _near_miss(self, rule: str, key: str, word: str) -> Iterator[Fault]:
        """A ban may name what nothing uses yet, so a likely typo is only a warning."""
        model = self._facts.model
        if key in _ABOUT_CLASSES:
            named = (
                *model.cards,
                *model.modules,
                *model.functions,
                *self._facts.ancestors.values(),
            )
            if any(map(name_matcher([word]), named)):
                return
            known = {*self._class_names, *map(last_part, self._class_names)}
        elif key == "imports":
            if any(map(prefix_matcher([word]), self._module_names)):
                return
            known = {prefix for module in model.modules for prefix in prefixes(module.name)}
        elif key == "guard":
            guards = {guard for handler in model.handlers for guard in handler.possible_guards}
            known = {*guards, *map(last_part, guards)}
        elif key == "form":
            known = {card.form for card in model.cards}
        elif key == "entry_point":
            known = {point.group for unit in model.units for point in unit.entry_points}
        else:
            return
        if is_literal(word) and word not in known:
            for near in get_close_matches(word, sorted(known), n=1, cutoff=_LIKELY_TYPO):
                message = f"{rule}: `{word}` matches nothing. Did you mean `{near}`?"
                yield Fault("doubtful-name", message, word, blocking=False)

    def _check_callee(self, rule: str, word: str) -> Iterator[Fault]:
        names = self._facts.graph.names
        called = {call.callee for call in self._facts.model.outside_calls}
        if not (names.resolve(word) or word in called or self._may_be_shared(word)):
            known = {call.callee for call in self._facts.model.calls}
            hint = did_you_mean(word, known) or " Correct or remove it."
            yield Fault("unknown-name", f"{rule}: `{word}` matches nothing to call.{hint}", word)

    def _is_elsewhere(self, name: str) -> bool:
        """Whether it is a module that was left out, or that is installed beside ours."""
        around = self._facts.graph.around
        return any(
            around.left_out(each, name) or around.installed(each, name)
            for each in around.conventions
        )

    def _may_be_shared(self, word: str) -> bool:
        """Other distributions can add to a folder that is no package of ours."""
        ours = {*self._facts.graph.cards_by_name, *(m.name for m in self._facts.model.modules)}
        return ours.isdisjoint(prefixes(word))

    def _is_ours(self, word: str) -> bool:
        """Whether it is a qualified name below a module or class of the workspace."""
        _, *above = prefixes(word)
        return not self._namespaces.isdisjoint(above)

    @cached_property
    def _module_names(self) -> set[str]:
        modules = self._facts.model.modules
        imported = (name for m in modules for found in m.imports for name in imported_names(found))
        return {*(module.name for module in modules), *imported}

    @cached_property
    def _class_names(self) -> set[str]:
        cards = self._facts.model.cards
        outside = (ancestor.name for ancestor in self._facts.ancestors.values())
        return {
            *outside,
            *(name for card in cards for name in (card.name, card.public_name, *card.public_names)),
        }

    @cached_property
    def _namespaces(self) -> set[str]:
        model = self._facts.model
        return {
            *self._facts.graph.cards_by_name,
            *(p for m in model.modules for p in prefixes(m.name)),
        }
