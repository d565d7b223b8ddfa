"""The lookups that the kinds of wiring check share."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from extractor.checks.wiring.binding import without_receiver
from extractor.checks.wiring.problems import Certainty
from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.members import Member, own_members
from extractor.model.cards import Card, Method, OutsideClass
from extractor.model.conventions import Conventions, Surroundings
from extractor.model.signatures import Parameter
from extractor.model.sites import Call
from extractor.model.tree import EntryPoint, Module, Unit

_MADE_BY_A_BUILD = re.compile(r"(\._*version_*|_pb2|_pb2_grpc)\Z")


class Files(NamedTuple):
    """What the model does not say of the files."""

    is_shipped: Callable[[str], bool]
    """Whether installing its unit installs it."""
    is_ignored: Callable[[str], bool]
    """Whether git would ignore it, so that it may exist on other machines."""
    set_outside: Callable[[], Collection[str]]
    """The attributes that files which are not read, such as tests, assign."""


class Found(NamedTuple):
    """A member, and the class that declares it."""

    owner: Card
    member: Member


class Linker:
    """One model, asked for the problems of at least the certainty `least`."""

    def __init__(
        self,
        graph: Graph,
        around: Surroundings,
        files: Files,
        least: Certainty = Certainty.CERTAIN,
    ) -> None:
        self.graph, self.model = graph, graph.model
        self.around, self.files, self.least = around, files, least
        self._members: dict[str, dict[str, Member]] = {}

    def conventions(self, language: str) -> Conventions:
        return self.around.of(language)

    # Classes and their members.

    def members(self, card: Card) -> dict[str, Member]:
        """Its own, by name. A method hides an attribute."""
        if card.id not in self._members:
            self._members[card.id] = {member.name: member for member in own_members(card)}
        return self._members[card.id]

    def find(self, card: Card, name: str) -> Found | None:
        cards = self.graph.cards
        for class_id in card.mro_ids or (card.id,):
            if (owner := cards.get(class_id)) and (member := self.members(owner).get(name)):
                return Found(owner, member)
        return None

    def member_at(self, member_id: str) -> Found | None:
        class_id, _, name = member_id.rpartition(".")
        owner = self.graph.cards.get(class_id)
        return Found(owner, member) if owner and (member := self.members(owner).get(name)) else None

    def has(self, card: Card, name: str, after: Card | None = None) -> bool:
        """Whether it is known to have a member or a nested definition of this name.

        With `after`, only the ancestors behind that one count, as for `super()`.
        """
        graph, lineage = self.graph, self.graph.lineage(card)
        lineage = lineage[lineage.index(after) + 1 :] if after and after in lineage else lineage
        return bool(
            any(name in self.members(each) for each in lineage)
            or any(graph.definition(f"{each.id}.{name}") for each in lineage)
            or any(name in (each.members or ()) for each in self.outside_ancestors(card))
        )

    def outside_ancestors(self, card: Card) -> list[OutsideClass]:
        return [self.graph.outside[each] for each in card.mro_ids if each in self.graph.outside]

    def unknowns(self, card: Card) -> set[str]:
        """The names of what may give a class members that the model does not list."""
        conventions = self.conventions(card.language)
        cards, outside = self.graph.cards, self.graph.outside
        found = {
            each
            for each in card.mro_ids
            if each not in cards and (each not in outside or outside[each].members is None)
        }
        found.update([card.metaclass] if card.metaclass else [])
        for owner in self.graph.lineage(card):
            found.update(conventions.catch_alls.intersection(self.members(owner)))
            found.update(owner.decorators if owner.kind == "class" else ())
        return found - conventions.members_by_origin.keys()

    def heirs(self, class_id: str) -> list[Card]:
        return [self.graph.cards[each] for each in self.graph.inherited_by.get(class_id, ())]

    def family(self, card: Card) -> list[Card]:
        """The classes that an object of this type may be of."""
        return [card, *self.heirs(card.id)]

    def is_leaf(self, card: Card) -> bool:
        return card.id not in self.graph.inherited_by

    def class_around(self, name: str, path: str) -> Card | None:
        """The class that holds the code of this name in this file."""
        prefix = f"{self.graph.unit_of.get(path)}:"
        while name and not (card := self.graph.cards.get(prefix + name)):
            name = name.rpartition(".")[0]
        return card if name else None

    # What gets instantiated.

    @cached_property
    def instantiations(self) -> dict[str, Call]:
        """For each class that is called by its name, the first such call."""
        cards = self.graph.cards
        calls = (c for c in reversed(self.model.calls) if not c.virtual and c.callee_id in cards)
        return {call.callee_id: call for call in calls if call.certain}

    @cached_property
    def entry_points(self) -> dict[str, EntryPoint]:
        """For each definition that an entry point names, by id, one such entry point."""
        found = {}
        for unit in self.model.units:
            for entry in unit.entry_points:
                module_name, names = target_of(entry)
                if names and (module := self.module_named(module_name, unit.name)):
                    found[".".join([self.id_in(module, names[0]), *names[1:]])] = entry
        return found

    def is_instantiated(self, card: Card) -> bool:
        return card.id in self.instantiations or card.id in self.entry_points

    def is_used_as_it_is(self, card: Card) -> bool:
        """Whether it seems meant to have instances of its own, and not only to be extended."""
        if self.is_instantiated(card):
            return True
        return self.is_leaf(card) and not (card.to_implement or _is_named_as_a_base(card))

    # Calls.

    def bound_parameters(self, card: Card | OutsideClass, method: Method) -> Sequence[Parameter]:
        """What a call on an instance has to give."""
        if self.conventions(card.language).receiver_is_parameter and "static" not in method.sorts:
            return without_receiver(method.parameters)
        return method.parameters

    def receiver_of(self, call: Call, declarer: Card) -> Card:
        """The class that the receiver of a virtual call is known to be of."""
        known = self.graph.cards.get(call.receiver_id or "")
        if known is None and not call.bound:
            known = self.class_around(call.caller, call.path)
        return known if known and declarer.id in known.mro_ids else declarer

    def overrides(self, card: Card, name: str) -> Iterator[tuple[Card, Method]]:
        """Each other method that a call of `name` on an object of this type may run."""
        own = self.find(card, name)
        seen = {own.owner.id} if own else set()
        for heir in self.heirs(card.id):
            found = self.find(heir, name)
            if found and found.owner.id not in seen and isinstance(found.member, Method):
                seen.add(found.owner.id)
                yield found.owner, found.member

    # Modules.

    @cached_property
    def modules_by_name(self) -> dict[str, list[Module]]:
        return grouped((module.name, module) for module in self.model.modules)

    @cached_property
    def submodules(self) -> dict[str, set[str]]:
        """The words that can follow each package's name. "" has the top-level ones."""
        inside: dict[str, set[str]] = {}
        for name in self.modules_by_name:
            while name:
                name, _, word = name.rpartition(".")
                inside.setdefault(name, set()).add(word)
        return inside

    def module_named(self, name: str, unit: str) -> Module | None:
        """Of namesakes, that of this unit."""
        found = self.modules_by_name.get(name, [])
        return next((each for each in found if each.unit == unit), found[0] if found else None)

    def id_in(self, module: Module, name: str) -> str:
        """The id that the definition of this name has, or would have."""
        return module.exports.get(name) or f"{module.unit}:{module.name}.{name}"

    def may_exist_unread(self, language: str, module_name: str) -> bool:
        """Whether a module that the model lacks may be there: excluded, compiled or installed."""
        stem = module_name.replace(".", "/")
        return bool(
            any(f"/{stem}." in path or f"/{stem}/" in path for path in self._unreadable)
            or self.around.left_out(language, module_name)
            or self.around.installed(language, module_name)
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


def target_of(entry: EntryPoint) -> tuple[str, list[str]]:
    """The module and the names within it, from a target such as `shop.pay:Card.new [extra]`."""
    module, _, inner = entry.target.partition("[")[0].partition(":")
    return module.strip(), inner.strip().split(".") if inner.strip() else []


def _is_named_as_a_base(card: Card) -> bool:
    name = card.short_name.lstrip("_")
    return name.startswith(("Base", "Abstract")) or name.endswith(("Base", "Mixin", "MixIn"))
