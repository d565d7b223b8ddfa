"""Turn signals into tests with three answers: True, False, and None for "cannot be known".

Given `class Job(vendor.Task)`, where `vendor` is not in the workspace:

    ancestor = "vendor.Task"     True
    ancestor = "Exception"       None: `Task` could descend from it
    name = "*Error"              False
    the last two together        False, whatever `Task` descends from

A pattern matches only on True. A rule passes only where None makes no difference.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import Any

from msgspec import UNSET

from extractor.checks.facts import Artifact, Descent, Facts, Names, only_named
from extractor.checks.globs import (
    Matcher,
    last_part,
    matcher,
    name_matcher,
    path_matcher,
    prefix_matcher,
)
from extractor.graph.loading import imported_names
from extractor.graph.members import parent_ids
from extractor.model.cards import Card, OutsideClass
from extractor.model.handlers import ALTERNATIVES, Handler
from extractor.model.signals import COMBINATORS, PLACES, Members, Relative, Signals, words
from extractor.model.tree import Module

Truth = bool | None
Test = Callable[[Any], Truth]
Leaf = Callable[[str, Any], Test]
"""Builds the test of one signal from its key and value."""

_KINDS_BY_ANCESTRY = frozenset({"enum", "typeddict"})


def combine(signals: Signals, leaf: Leaf) -> Test:
    """The test that all of `signals` hold."""
    tests = [
        _combinator(key, value, leaf) if key in COMBINATORS else leaf(key, value)
        for key, value in signals.given().items()
    ]
    return _until(False, tests)


def _combinator(key: str, value: Any, leaf: Leaf) -> Test:
    if key == "not_":
        inner = combine(value, leaf)
        return lambda subject: negate(inner(subject))
    return _until(key == "any", [combine(signals, leaf) for signals in value])


def _until(decisive: bool, tests: Sequence[Test]) -> Test:
    """One False decides an "and", one True an "or". Short of that, one None leaves it open."""
    if len(tests) == 1:
        return tests[0]

    def test(subject: Any) -> Truth:
        truth: Truth = not decisive
        for part in tests:
            answer = part(subject)
            if answer is decisive:
                return decisive
            if answer is None:
                truth = None
        return truth

    return test


def negate(truth: Truth) -> Truth:
    return None if truth is None else not truth


def settle(decisive: bool, truths: Iterable[Truth]) -> Truth:
    """As `_until`, for answers that are at hand."""
    seen = set(truths)
    return decisive if decisive in seen else None if None in seen else not decisive


def _absent(complete: bool) -> Truth:
    """Not finding a thing proves its absence only if nothing is hidden."""
    return False if complete else None


class SignalTests:
    """Builds the tests of signals over one model."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    def test(self, signals: Signals) -> Test:
        """For a card, a module or a function, whichever the signals fit."""
        return combine(signals, self.leaf)

    def test_of_unseen_class(self, signals: Signals) -> Test:
        """For a module that makes a class without a card: only its place is known."""
        return combine(
            signals, lambda key, value: self.leaf(key, value) if key in PLACES else lambda _: None
        )

    def leaf(self, key: str, value: Any) -> Test:
        facts = self.facts
        match key:
            case "name":
                return name_matcher(words(value))
            case "language" | "unit" | "form" | "visibility" | "path":
                matches = cache((path_matcher if key == "path" else matcher)(words(value)))
                return lambda artifact: bool(matches(getattr(artifact, key)))
            case "module":
                within = prefix_matcher(words(value))
                return lambda a: bool(within(a.name if isinstance(a, Module) else a.module))
            case "kind":
                return _kind(frozenset(words(value)))
            case "error":
                return lambda c: c.error == value if c.error or facts.ancestry_known(c) else None
            case "value" | "local":
                return lambda card: bool(getattr(card, key) == value)
            case "mixed_in":
                return lambda card: (card.id in facts.mixed_in) == value
            case "documented":
                return lambda a: facts.is_documented(a) if value else negate(facts.is_documented(a))
            case "metaclass":
                return self._metaclass(words(value))
            case "entry_point":
                group = matcher(words(value))
                return lambda artifact: any(map(group, facts.entry_point_groups(artifact)))
            case "table":
                is_named = matcher(words(value))
                return lambda card: bool(
                    (t := card.table) and any(map(is_named, {t.name, t.full_name}))
                )
            case "base":
                return self._related(value, facts.by_base)
            case "ancestor":
                return self._related(value, facts.by_ancestor)
            case "is_a":
                itself = self._relative(value)
                above = self._related(value, facts.by_ancestor)
                return _until(True, [lambda card: itself(card, card.unit), above])
        return self._collection(key, value)

    def _metaclass(self, globs: tuple[str, ...]) -> Test:
        matches = self.name_matcher(globs)

        def test(card: Card) -> Truth:
            found = card.metaclass is not None and matches(card.metaclass)
            return True if found else _absent(card.mro_complete)

        return test

    def name_matcher(self, globs: Iterable[str]) -> Matcher:
        """For a class, function or method of which a record keeps only the qualified name."""
        matches, graph = name_matcher(globs), self.facts.graph

        @cache
        def test(name: str) -> bool:
            return matches(graph.cards_by_name.get(name) or only_named(name))

        return test

    def relatives(self, key: str, value: Relative, card: Any) -> list[str]:
        """The names of the bases or ancestors that make a signal hold."""
        ids = parent_ids(card) if key == "base" else card.mro_ids
        found = (self.facts.ancestors.get(i) for i in ids if i != card.id)
        describes = self._relative(value)
        return [other.name for other in found if other and describes(other, card.unit)]

    def matching(
        self, key: str, asked: Members, globs: Sequence[str], artifact: Artifact | Handler
    ) -> list[str]:
        """The names in a collection that are known to match; all of them, with no globs."""
        known = self._reader(key, asked)(artifact).known
        found = set(filter(self._matcher(key, globs), known) if globs else known)
        return sorted(
            name for name in found if key != "imports" or name.rpartition(".")[0] not in found
        )

    def _matcher(self, key: str, globs: Sequence[str]) -> Matcher:
        if key == "calls":
            # A callee is named where it is defined, and people name it as they import it.
            names = self.facts.graph.names
            globs = [*globs, *(found.name for glob in globs for found in names.resolve(glob))]
        if key in ("decorator", "subclass", "calls", "relation", "guard"):
            return self.name_matcher(globs)
        return prefix_matcher(globs) if key == "imports" else matcher(globs)

    def _relative(self, value: Any) -> Callable[[Card | OutsideClass, str], Truth]:
        """Whether a class is the one described, as seen from a unit."""
        if not isinstance(value, Relative):
            is_named = name_matcher(words(value))
            return lambda other, _: is_named(other)
        relative = value
        of_card, of_outsider = self.test(relative), combine(relative, _outsider_leaf)

        def test(other: Card | OutsideClass, unit: str) -> Truth:
            if isinstance(other, OutsideClass):
                return relative.same_unit is UNSET and of_outsider(other)
            return relative.same_unit in (UNSET, other.unit == unit) and of_card(other)

        return test

    def _related(self, value: Any, descent: Descent) -> Test:
        """Each ancestor is judged once, and hands its answer down: a card costs one look-up."""
        describes, ancestors = self._relative(value), self.facts.ancestors

        @cache
        def answers(unit: str) -> dict[str, Truth]:
            found: dict[str, Truth] = dict.fromkeys(descent.open)
            certain: set[str] = set()
            for i, subclasses in descent.below.items():
                if answer := describes(ancestors[i], unit):
                    certain.update(subclasses)
                elif answer is None:
                    found.update(dict.fromkeys(subclasses))
            return found | dict.fromkeys(certain, True)

        if isinstance(value, Relative) and value.same_unit is not UNSET:
            return lambda card: answers(card.unit).get(card.id, False)
        return lambda card: answers("").get(card.id, False)

    def _collection(self, key: str, value: Any) -> Test:
        asked = value if isinstance(value, Members) else Members(any=words(value))
        counted = self._matcher(key, asked.any) if asked.any else lambda _: True
        required = [self._matcher(key, [glob]) for glob in asked.all]
        least = asked.min if asked.min is not None else int(bool(asked.any) and asked.max is None)
        most = asked.max
        read = self._reader(key, asked)

        def count(names: Collection[str]) -> int:
            return len([*filter(counted, names)])

        def has_enough(names: Collection[str]) -> bool:
            return count(names) >= least and all(any(map(m, names)) for m in required)

        def has_one(artifact: Artifact) -> Truth:
            known, complete, possible = read(artifact)
            if any(map(counted, known)):
                return True
            return _absent(complete and not any(map(counted, possible)))

        def test(artifact: Artifact) -> Truth:
            known, complete, possible = read(artifact)
            if most is not None and count(known) > most:
                return False
            if not has_enough(known):
                could = not complete or (possible and has_enough([*known, *possible]))
                return None if could else False
            is_safe = most is None or (complete and count([*known, *possible]) <= most)
            return True if is_safe else None

        return has_one if (least, most, required) == (1, None, []) else test

    def _reader(self, key: str, asked: Members) -> Callable[[Any], Names]:
        facts = self.facts
        inherits_flag = "abstract" in words(asked)
        last_words = matcher([last_part(glob.replace("#", ".")) for glob in words(asked)] or ["*"])
        readers: dict[str, Callable[[Any], Names]] = {
            "flag": lambda card: facts.flags(card, card.mro_complete or not inherits_flag),
            "decorator": facts.decorators,
            "calls": lambda artifact: facts.callees(artifact, last_words),
            "method": lambda a: (
                _verbs(a) if isinstance(a, Handler) else facts.methods(a, asked.inherited)
            ),
            "field": facts.fields,
            "attribute": lambda artifact: facts.attributes(artifact, asked.inherited),
            "subclass": lambda card: Names(card.subclasses, facts.subclasses_known),
            "column": facts.columns,
            "relation": facts.related,
            "guard": lambda handler: _guards(handler, self.name_matcher(asked.any)),
            "function": facts.functions,
            "imports": lambda module: Names(
                _imported(module, asked), facts.statements_known(module)
            ),
        }
        return readers[key]


def _kind(kinds: frozenset[str]) -> Test:
    could_be_inherited = not kinds.isdisjoint(_KINDS_BY_ANCESTRY)

    def test(card: Card) -> Truth:
        if card.kind in kinds:
            return True
        return _absent(card.mro_complete or card.kind != "class" or not could_be_inherited)

    return test


def _verbs(handler: Handler) -> Names:
    """A route that names no method may answer to any."""
    return Names(handler.methods, bool(handler.methods) or handler.kind != "route")


def _guards(handler: Handler, is_asked: Matcher) -> Names:
    """Alternatives are as good as a certain guard if each of them is one that is asked for."""
    groups = [each.split(ALTERNATIVES) for each in handler.conditional_guards]
    sure = [group[0] for group in groups if group[1:] and all(map(is_asked, group))]
    is_complete = handler.target_id and not any("${" in each for each in handler.unknown_guards)
    possible = [*[name for group in groups for name in group], *handler.unknown_guards]
    return Names([*handler.guards, *sure], bool(is_complete), possible)


def _imported(module: Module, asked: Members) -> set[str]:
    if asked.min or asked.max:  # A count is of modules, not of names that only may be modules.
        return {found.name for found in module.imports}
    return {name for found in module.imports for name in imported_names(found)}


def _outsider_leaf(key: str, value: Any) -> Test:
    """Other signals describe classes of the workspace, which an outside class is not."""
    if key == "name":
        return name_matcher(words(value))
    if key == "error":
        return lambda other: other.error == value if other.error or other.mro_complete else None
    return lambda _: False
