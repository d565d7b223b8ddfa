"""The two models of a diff, and how the definitions of the one map onto those of the other.

A user knows a class by its path. So whatever `shop.Cart` leads to today is the `shop.Cart` of
before, wherever it is defined and however little of it is left. Only what no path links is paired
by likeness.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from extractor.checks.diff.audience import Audience
from extractor.checks.diff.contracts import Reading
from extractor.checks.diff.drafts import Subject, subject_of
from extractor.checks.diff.files import PairedFiles
from extractor.checks.diff.meaning import Meaning
from extractor.checks.diff.pairing import pair_cards, pair_definitions
from extractor.checks.diff.side import Side
from extractor.checks.globs import prefixes
from extractor.checks.wording import Message
from extractor.graph.index import Defined
from extractor.model.cards import Card
from extractor.model.definitions import Constant, Function
from extractor.model.tree import Module

D = TypeVar("D", Card, Function, Constant)


class Sides(PairedFiles):
    """`pairs` has each definition that lives on, once. `cards`, `functions` and `constants` also
    pair it with whatever else one of its paths leads to today."""

    def __init__(self, before: Side, now: Side, audience: Audience | None = None) -> None:
        """What cannot concern the `audience`, if there is one, may be passed over."""
        super().__init__(before, now)
        self.audience = audience
        old, new = before.model, now.model
        cards = pair_cards(old.cards, new.cards, self.units, self._successors)
        functions = pair_definitions(old.functions, new.functions, self.units, self._successors)
        constants = pair_definitions(old.constants, new.constants, self.units, self._successors)
        self.pairs: list[tuple[Defined, Defined]] = [*cards, *functions, *constants]
        self.cards = self._with_substitutes(cards, old.cards)
        self.functions = self._with_substitutes(functions, old.functions)
        self.constants = self._with_substitutes(constants, old.constants)
        self.card_before = {each.id: was for was, each in cards}
        every: list[tuple[Defined, Defined]] = [*self.cards, *self.functions, *self.constants]
        today = {was.id: (was, each) for was, each in reversed(every)}.values()
        self._ids = {was.id: each.id for was, each in today if was.id != each.id}
        self.meaning = Meaning(now.graph, list(today))
        if audience:
            self.cards = [pair for pair in self.cards if audience.may_mind(*pair)]
            self.functions = [pair for pair in self.functions if audience.may_mind(*pair)]
            self.constants = [pair for pair in self.constants if audience.may_mind(*pair)]

    def _successors(self, old: D) -> Iterator[D]:
        """What its paths lead to today."""
        for path in dict.fromkeys((old.public_name, old.name, *self.before.api.paths(old))):
            found = self.now.definition_at(path, self.unit_today(old.unit))
            if isinstance(found, type(old)):
                yield found

    def _with_substitutes(self, pairs: list[tuple[D, D]], olds: Sequence[D]) -> list[tuple[D, D]]:
        paired, found = {id(old): new for old, new in pairs}, list(pairs)
        for old in olds:
            new = paired.get(id(old))
            is_in_place = new and new.id == old.id and new.public_names == old.public_names
            if not is_in_place and self.before.api.paths(old):
                others = {each.id: each for each in self._successors(old) if each is not new}
                found += ((old, each) for each in others.values())
        return found

    @cached_property
    def version_steps(self) -> set[tuple[str, str]]:
        """The old and the new version of each unit that has one."""
        versions = [
            (self.before.graph.units[old].version, u.version) for old, u in self.units.items()
        ]
        return {(old, new) for old, new in versions if old and new}

    def readings(self, old: Defined, new: Defined) -> tuple[Reading, Reading]:
        return Reading(self.before.graph, old, self.meaning), Reading(self.now.graph, new)

    def id_today(self, old_id: str) -> str:
        return self._ids.get(old_id, old_id)

    def ids_today(self, old_ids: Iterable[str]) -> list[str]:
        return [self.id_today(old_id) for old_id in old_ids]

    def new_unknowns(self, old: Card, new: Card) -> set[str]:
        """What has come to give a class members that the model does not list."""
        return self.now.linker.unknowns(new) - self.before.linker.unknowns(old)

    def subject_before(self, old: Defined) -> Subject:
        return subject_of(old)._replace(unit=self.unit_today(old.unit))

    def module_today(self, old: Module) -> Module | None:
        return self.now.graph.module_named(old.name, self.unit_today(old.unit))

    def loss_around(self, name: str, unit: str) -> Message | None:
        """The outermost module or class around a name that is gone, as the cause of its loss."""
        graph = self.now.graph
        gone = [
            each
            for each in prefixes(name)
            if not (
                each in graph.modules_by_name
                or each in graph.submodules
                or self.now.has_name(each, unit)
            )
        ]
        return Message("{} is gone", (gone[-1],)) if gone else None

    def may_still_supply(self, module: Module, name: str) -> bool:
        """Whether today's module may have a name that it is not known to have any more.

        A catch-all does not if it was there before, spells no such name, and calls only errors.
        """
        graph = self.now.graph
        earlier = self.before.graph.module_named(module.name, module.unit)
        known = self.before.graph.module_names(earlier).omissions if earlier else ()
        for omission in graph.module_names(module).omissions:
            if omission not in known:
                return True
            if omission.cause == "catch-all":
                function = graph.functions.get(graph.id_in(module, omission.name))
                if (
                    not function
                    or self.now.may_mean(module.path, name)
                    or graph.unresolved_calls_within(function)
                ):
                    return True
                called = [graph.outside.get(c.callee_id) for c in graph.calls_within(function)]
                if not all(each and each.error for each in called):
                    return True
        return False
