"""The judgements that the kinds of wiring check share."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from extractor.checks.wiring.problems import Certainty
from extractor.graph.graph import Graph
from extractor.model.cards import Card, Method
from extractor.model.sites import Call
from extractor.model.tree import EntryPoint, Module, Unit

_MADE_BY_A_BUILD = re.compile(r"(\._*version_*|_pb2|_pb2_grpc)\Z")


class Files(NamedTuple):
    """What the model does not say of the files."""

    is_ignored: Callable[[str], bool] = lambda path: False
    """Whether git would ignore it, so that it may exist on other machines."""
    set_outside: Callable[[], Collection[str]] = tuple
    """The attributes that files which are not read, such as tests, assign."""


class Linker:
    """One model, asked for the problems of at least the certainty `least`."""

    def __init__(
        self,
        graph: Graph,
        files: Files,
        least: Certainty = Certainty.CERTAIN,
        units: Collection[str] | None = None,
    ) -> None:
        self.graph, self.model = graph, graph.model
        self.files, self.least = files, least
        self.judged = {p for p, unit in graph.unit_of.items() if units is None or unit in units}
        """The source files whose problems are asked for: those of the `units`, or else all."""

    # Classes and their members.

    def has(self, card: Card, name: str) -> bool:
        return name in self.graph.member_names(card).known

    def unknowns(self, card: Card) -> set[str]:
        """The names of what may give a class members that the model does not list."""
        return {each.name for each in self.graph.member_names(card).despite("gap", "mixin")}

    def family(self, card: Card) -> list[Card]:
        """The classes that an object of this type may be of."""
        return [card, *self.graph.subclasses(card.id)]

    def is_leaf(self, card: Card) -> bool:
        return card.id not in self.graph.inherited_by and card.name not in self._bases_of_variants

    @cached_property
    def _bases_of_variants(self) -> set[str]:
        """What a class extends on another branch."""
        return {base for card in self.model.cards for each in card.variants for base in each.bases}

    def class_around(self, name: str, path: str) -> Card | None:
        """The class that holds the code of this name in this file."""
        found = self.graph.holder(f"{self.graph.unit_of.get(path)}:{name}")
        return found if isinstance(found, Card) else None

    # What gets instantiated.

    @cached_property
    def instantiations(self) -> dict[str, Call]:
        """For each class that is called by its name, the first such call."""
        cards = self.graph.cards
        calls = (c for c in reversed(self.model.calls) if not c.virtual and c.callee_id in cards)
        return {call.callee_id: call for call in calls if call.certain}

    @cached_property
    def entry_points(self) -> dict[str, EntryPoint]:
        """For each class that an entry point names, by id, one such entry point."""
        targets = (
            (self.graph.target(e, u.name), e) for u in self.model.units for e in u.entry_points
        )
        return {target.id: entry for target, entry in targets if isinstance(target, Card)}

    def is_instantiated(self, card: Card) -> bool:
        return card.id in self.instantiations or card.id in self.entry_points

    def is_used_as_it_is(self, card: Card) -> bool:
        """Whether it seems meant to have instances of its own, and not only to be extended."""
        if self.is_instantiated(card):
            return True
        return self.is_leaf(card) and not (card.to_implement or _is_named_as_a_base(card))

    # Calls.

    def receiver_of(self, call: Call, declarer: Card) -> Card:
        """The class that the receiver of a virtual call is known to be of."""
        known = self.graph.cards.get(call.receiver_id or "")
        if known is None and not call.bound:
            known = self.class_around(call.caller, call.path)
        return known if known and declarer.id in known.mro_ids else declarer

    def overrides(self, card: Card, name: str) -> Iterator[tuple[Card, Method]]:
        """Each other method that a call of `name` on an object of this type may run."""
        own = self.graph.member(card, name)
        others = {each.id for each, _ in self.graph.methods_named(name)}
        others -= {own.owner.id} if own else set()
        for subclass in self.graph.subclasses(card.id):
            found = (
                None if others.isdisjoint(subclass.mro_ids) else self.graph.member(subclass, name)
            )
            if found and found.owner.id in others and isinstance(found.member, Method):
                others.remove(found.owner.id)
                yield found.owner, found.member

    # Modules.

    def may_exist_unread(self, language: str, module_name: str) -> bool:
        """Whether a module that the model lacks may be there: excluded, compiled or installed."""
        stem = module_name.replace(".", "/")
        return bool(
            any(f"/{stem}." in path or f"/{stem}/" in path for path in self._unreadable)
            or self.graph.around.left_out(language, module_name)
            or self.graph.around.installed(language, module_name)
        )

    def may_be_generated(self, package: Module, word: str) -> bool:
        """Whether a build, or each user, may add this module to a package."""
        folder, _, file = package.path.rpartition("/")
        path = posixpath.join(folder, word + posixpath.splitext(file)[1])
        return bool(_MADE_BY_A_BUILD.search(f".{word}")) or self.files.is_ignored(path)

    @cached_property
    def _unreadable(self) -> list[str]:
        return [f"/{gap.path}" for gap in self.model.gaps if gap.kind == "unreadable"]

    def unit_at(self, path: str) -> str:
        """The unit of a source file or a project file; "" if it has none."""
        return self.graph.unit_of.get(path) or self._project_files.get(path, "")

    @cached_property
    def _project_files(self) -> dict[str, str]:
        units = self.model.units
        return {entry.path: unit.name for unit in units for entry in unit.entry_points}

    def language_of(self, unit: Unit) -> str:
        return next((module.language for module in self.graph.modules_of(unit.name)), "")


def _is_named_as_a_base(card: Card) -> bool:
    name = card.short_name.lstrip("_")
    return name.startswith(("Base", "Abstract")) or name.endswith(("Base", "Mixin", "MixIn"))
