"""The one place that answers what a name means in a model.

    # shop/__init__.py                 # shop/_pay.py
    from shop._pay import Card         class Card(stripe.Source): ...

    index.target(entry_point, unit)    `shop:Card` leads through the import to the card
    index.member(card, "charge")       the nearest ancestor's, or None
    index.member_names(card)           those known, and that `stripe.Source` may add more

Whether a name is public is in `public.py`. `graph.Graph` adds who uses whom. Each table is built
on first use, and every answer has a fixed order.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from extractor.graph.grouping import grouped
from extractor.graph.listing import Listing, Omission
from extractor.graph.members import ClassMember, Member, own_members, parent_ids
from extractor.model.binding import without_receiver
from extractor.model.cards import Card, Method, OutsideClass
from extractor.model.conventions import Conventions, Surroundings
from extractor.model.definitions import Constant, Function
from extractor.model.signatures import Parameter
from extractor.model.tree import EntryPoint, Gap, GapKind, Model, Module, Unit

Defined = Card | Function | Constant

_LAST_STEP = re.compile(r"(?:\.|::|#)[^.:#]+\Z")
_GAPS_IN_NAMES = ("members", "lost-statement")


class Index:
    def __init__(self, model: Model, around: Surroundings | None = None) -> None:
        self.model = model
        self.around = around or Surroundings()
        self._own_members: dict[str, dict[str, Member]] = {}
        self._class_members: dict[str, dict[str, ClassMember]] = {}
        self._starred_names: dict[str, dict[str, Module]] = {}
        self._member_names: dict[str, Listing[str]] = {}

    def conventions(self, language: str) -> Conventions:
        return self.around.of(language)

    # Records, by their key.

    @cached_property
    def cards(self) -> dict[str, Card]:
        return {card.id: card for card in self.model.cards}

    @cached_property
    def outside(self) -> dict[str, OutsideClass]:
        return {known.name: known for known in self.model.outside}

    @cached_property
    def functions(self) -> dict[str, Function]:
        return {function.id: function for function in self.model.functions}

    @cached_property
    def constants(self) -> dict[str, Constant]:
        return {constant.id: constant for constant in self.model.constants}

    @cached_property
    def modules(self) -> dict[str, Module]:
        """By path."""
        return {module.path: module for module in self.model.modules}

    @cached_property
    def units(self) -> dict[str, Unit]:
        return {unit.name: unit for unit in self.model.units}

    @cached_property
    def unit_of(self) -> dict[str, str]:
        """The unit of each file, by path."""
        return {file.path: file.unit for file in self.model.files}

    @cached_property
    def cards_by_name(self) -> dict[str, Card]:
        """Of namesakes in several units, the last."""
        return {card.name: card for card in self.model.cards}

    @cached_property
    def cards_by_short_name(self) -> dict[str, list[Card]]:
        return grouped((card.short_name, card) for card in self.model.cards)

    def definition(self, any_id: str | None) -> Defined | None:
        key = any_id or ""
        return self.cards.get(key) or self.functions.get(key) or self.constants.get(key)

    def cards_of(self, unit: str) -> Sequence[Card]:
        return self._cards_by_unit.get(unit, ())

    def cards_in(self, path: str) -> Sequence[Card]:
        return self._cards_by_path.get(path, ())

    def modules_of(self, unit: str) -> Sequence[Module]:
        return self._modules_by_unit.get(unit, ())

    def definitions_in(self, path: str) -> Sequence[Function | Constant]:
        return self._definitions_by_path.get(path, ())

    def gaps_in(self, path: str) -> Sequence[Gap]:
        return self._gaps_by_path.get(path, ())

    def first_gaps(self, kind: GapKind) -> list[tuple[Module, Gap]]:
        """Each module with a gap of this kind, and the first such gap."""
        first = {gap.path: gap for gap in reversed(self.model.gaps) if gap.kind == kind}
        return [(module, first[path]) for path, module in self.modules.items() if path in first]

    # Classes and their members.

    def owner(self, member_id: str) -> Card | None:
        """The class that holds a member or a nested definition."""
        while len(parts := _LAST_STEP.split(member_id)) > 1:
            if card := self.cards.get(member_id := parts[0]):
                return card
        return None

    def holder(self, any_id: str | None) -> Defined | None:
        """The definition of this id, or else the class that it is in."""
        return self.definition(any_id) or self.owner(any_id or "")

    def lineage(self, card: Card) -> list[Card]:
        """The class and its ancestors of the workspace, in the order of member lookup."""
        return list(filter(None, map(self.cards.get, card.mro_ids))) or [card]

    def subclasses(self, class_id: str) -> list[Card]:
        """At any depth: the cards that have it in their order of member lookup."""
        return [self.cards[each] for each in self.inherited_by.get(class_id, ())]

    @cached_property
    def inherited_by(self) -> dict[str, list[str]]:
        """The ids of each class's `subclasses`."""
        cards = self.model.cards
        return grouped((i, card.id) for card in cards for i in card.mro_ids if i != card.id)

    @cached_property
    def extended_by(self) -> dict[str, list[str]]:
        """For each class, the ids of the cards that name it as a base or mix it in."""
        cards = self.model.cards
        return grouped((i, card.id) for card in cards for i in parent_ids(card) if i != card.id)

    def own_members(self, card: Card) -> dict[str, Member]:
        """By name. A method hides an attribute."""
        if card.id not in self._own_members:
            self._own_members[card.id] = {member.name: member for member in own_members(card)}
        return self._own_members[card.id]

    def declarers(self, card: Card, name: str, after: str = "") -> Iterator[Card]:
        """The classes of its lineage that have a member or a nested definition of this name.

        Given the id of one of them, only those that `super()` reaches from there.
        """
        ids = card.mro_ids
        passed = ids[: ids.index(after) + 1] if after in ids else ()
        for owner in self.lineage(card):
            if owner.id in passed:
                continue
            if name in self.own_members(owner) or name in self._nested.get(owner.id, ()):
                yield owner

    def member(self, card: Card, name: str) -> ClassMember | None:
        """What an object of the class has under this name, if the workspace declares that."""
        owner = next(self.declarers(card, name), None)
        return self.member_at(f"{owner.id}.{name}") if owner else None

    def member_at(self, member_id: str) -> ClassMember | None:
        class_id, _, name = member_id.rpartition(".")
        owner = self.cards.get(class_id)
        member = self.own_members(owner).get(name) if owner else None
        return ClassMember(owner, member) if owner and member else None

    def routine(self, any_id: str) -> Function | Method | None:
        """The function or method of this id, with the parameters that a call of it fills."""
        found = self.member_at(any_id)
        if not found or not isinstance(method := found.member, Method):
            return self.functions.get(any_id)
        return replace(method, parameters=tuple(self.bound_parameters(found.owner, method)))

    def bound_parameters(self, card: Card | OutsideClass, method: Method) -> Sequence[Parameter]:
        """What a call on an instance has to give."""
        has_receiver = self.conventions(card.language).receiver_is_parameter
        if has_receiver and "static" not in method.sorts:
            return without_receiver(method.parameters)
        return method.parameters

    def members(self, card: Card) -> dict[str, ClassMember]:
        """Each `member` that it has, by name, the nearest class's first."""
        found: dict[str, ClassMember] = {}
        for owner in self.lineage(card):
            if owner.id not in self._class_members:
                own = self.own_members(owner).items()
                self._class_members[owner.id] = {name: ClassMember(owner, m) for name, m in own}
            # The nearer class keeps both its place and its member.
            found = found | self._class_members[owner.id] | found
        return found

    def member_names(self, card: Card) -> Listing[str]:
        """All that can follow its name, also what it gets from outside the workspace."""
        if card.id not in self._member_names:
            added = self.conventions(card.language).members_by_origin
            names: set[str] = set()
            for known in filter(None, map(self.outside.get, card.mro_ids)):
                names.update(known.members or ())
            for owner in self.lineage(card):
                names.update(self.own_members(owner), self._nested.get(owner.id, ()), owner.served)
                for origin in (owner.metaclass or "", owner.kind, *owner.flags, *owner.mro):
                    names.update(added.get(origin, ()))
            omissions = [each for each in self._member_omissions(card) if each.name not in added]
            self._member_names[card.id] = Listing(names, omissions)
        return self._member_names[card.id]

    def _member_omissions(self, card: Card) -> Iterator[Omission]:
        for each in card.mro_ids:
            known = self.outside.get(each)
            if each not in self.cards and not (known and (known.root or known.members is not None)):
                yield Omission("ancestor", each)
        if not card.mro_complete:
            yield Omission("ancestor", "")
        if card.metaclass:
            yield Omission("metaclass", card.metaclass)
        catch_alls = self.conventions(card.language).catch_alls
        for owner in self.lineage(card):
            for name in (
                () if owner.served else sorted(catch_alls.intersection(self.own_members(owner)))
            ):
                yield Omission("catch-all", name)
            if owner.kind == "class":
                yield from (Omission("decorator", name) for name in owner.decorators)
            yield from (Omission("mixin", m.name) for m in owner.mixins if m.id not in card.mro_ids)
            yield from self._gaps_in_names(owner.path)

    def methods_named(self, name: str) -> Sequence[tuple[Card, Method]]:
        return self._methods_by_name.get(name, ())

    def own_metaclass(self, card: Card) -> str | None:
        """Its metaclass, unless that only comes down from a base."""
        bases = (self.cards.get(base) or self.outside.get(base) for base in card.base_ids)
        is_inherited = card.metaclass and any(b and b.metaclass == card.metaclass for b in bases)
        return None if is_inherited else card.metaclass

    # Modules and entry points.

    @cached_property
    def modules_by_name(self) -> dict[str, list[Module]]:
        """A package comes before the module that it hides."""
        modules = sorted(self.model.modules, key=lambda module: module.name != module.package)
        return grouped((module.name, module) for module in modules)

    def module_named(self, name: str, unit: str) -> Module | None:
        """Of namesakes, that of this unit."""
        found = self.modules_by_name.get(name, [])
        return next((each for each in found if each.unit == unit), found[0] if found else None)

    @cached_property
    def submodules(self) -> dict[str, set[str]]:
        """The words that can follow each package's name. "" has the top-level ones."""
        inside: dict[str, set[str]] = {}
        for name in self.modules_by_name:
            while name:
                name, _, word = name.rpartition(".")
                inside.setdefault(name, set()).add(word)
        return inside

    def is_hidden(self, path: str) -> bool:
        """Whether a package beside this file has its name, so that nothing can import it."""
        return path.rpartition(".")[0] in self._package_folders

    @cached_property
    def _package_folders(self) -> set[str]:
        return {m.path.rpartition("/")[0] for m in self.model.modules if m.name == m.package}

    def module_around(self, name: str, unit: str) -> Module | None:
        """The nearest one that encloses a module which is compiled, generated or excluded."""
        while name := name.rpartition(".")[0]:
            if found := self.module_named(name, unit):
                return found
        return None

    def module_names(self, module: Module) -> Listing[str]:
        """All that can be imported from it."""
        names = {*module.names, *module.exports, *module.served, *self._starred(module)}
        names.update(self.submodules.get(module.name, ()))
        omissions = self._gaps_in_names(module.path)
        if not module.names_complete:
            catch_alls = sorted(self.conventions(module.language).catch_alls & names)
            stars = [each for each in module.imports if "*" in each.names]
            omissions += (Omission("catch-all", name) for name in catch_alls if not module.served)
            omissions += (
                Omission("star-import", each.name)
                for each in stars
                if not self._is_closed(each.path)
            )
            omissions += (
                []
                if stars or (catch_alls and not module.served)
                else [Omission("computed-names", module.name)]
            )
        return Listing(names, omissions)

    def _is_closed(self, path: str | None) -> bool:
        source = self.modules.get(path or "")
        return bool(source and (source.names_complete or source.listed is not None))

    def _starred(self, module: Module) -> dict[str, Module]:
        """The names that its star imports bring from the workspace, each with its source."""
        if module.path not in self._starred_names:
            found = self._starred_names[module.path] = {}
            for each in module.imports if not module.names_complete else ():
                if "*" in each.names and (source := self.modules.get(each.path or "")):
                    offered = self._starred(source) | dict.fromkeys(source.names, source)
                    names = source.listed or [name for name in offered if name[0] != "_"]
                    found |= {name: offered.get(name, source) for name in names}
        return self._starred_names[module.path]

    def id_in(self, module: Module, name: str) -> str:
        """The id that the definition of this name has, or would have."""
        if name not in module.exports and name not in module.names:
            module = self._starred(module).get(name, module)
        return module.exports.get(name) or f"{module.unit}:{module.name}.{name}"

    def target(self, entry: EntryPoint, unit: str) -> Defined | ClassMember | Module | None:
        """What an entry point of this unit leads to, if that is in the workspace."""
        name, words = entry.module, entry.names
        if not words and name not in self.modules_by_name:  # Some hosts load `module.Name`.
            name, *words = name.rsplit(".", 1)
        found: Defined | ClassMember | Module | None = self.module_named(name, unit)
        for word in words:
            if isinstance(found, Module):
                inner = self.definition(self.id_in(found, word))
                found = inner or self.module_named(f"{found.name}.{word}", unit)
            elif isinstance(found, Card) and (owner := next(self.declarers(found, word), None)):
                found = self._nested.get(owner.id, {}).get(word) or self.member(owner, word)
            else:
                return None
        return found

    def _gaps_in_names(self, path: str) -> list[Omission]:
        return [Omission("gap", g.reason) for g in self.gaps_in(path) if g.kind in _GAPS_IN_NAMES]

    @cached_property
    def _nested(self) -> dict[str, dict[str, Defined]]:
        """What is defined in the body of each class, by its short name."""
        nested: dict[str, dict[str, Defined]] = {}
        definitions: tuple[Defined, ...] = (*self.model.cards, *self.model.constants)
        for each in definitions:
            if each.name != f"{each.module}.{each.short_name}":
                nested.setdefault(_LAST_STEP.sub("", each.id), {})[each.short_name] = each
        return nested

    @cached_property
    def _cards_by_unit(self) -> dict[str, list[Card]]:
        return grouped((card.unit, card) for card in self.model.cards)

    @cached_property
    def _cards_by_path(self) -> dict[str, list[Card]]:
        return grouped((card.path, card) for card in self.model.cards)

    @cached_property
    def _modules_by_unit(self) -> dict[str, list[Module]]:
        return grouped((module.unit, module) for module in self.model.modules)

    @cached_property
    def _definitions_by_path(self) -> dict[str, list[Function | Constant]]:
        found: tuple[Function | Constant, ...] = (*self.model.constants, *self.model.functions)
        return grouped((each.path, each) for each in found)

    @cached_property
    def _gaps_by_path(self) -> dict[str, list[Gap]]:
        return grouped((gap.path, gap) for gap in self.model.gaps)

    @cached_property
    def _methods_by_name(self) -> dict[str, list[tuple[Card, Method]]]:
        return grouped((m.name, (card, m)) for card in self.model.cards for m in card.methods)
