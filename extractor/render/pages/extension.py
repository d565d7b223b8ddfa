"""What plugs into what: bases, their hooks, and the units that extend them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from extractor.graph.graph import Graph
from extractor.graph.members import ClassMember, parent_ids
from extractor.graph.public import is_public
from extractor.model.cards import Card
from extractor.model.tree import EntryPoint
from extractor.render.pages.members import is_hook
from extractor.render.pages.site import SCRIPT_GROUPS, Contents, Definition, Site


def is_abstract(card: Card) -> bool:
    return card.kind == "protocol" or "abstract" in card.flags


def introduces_hooks(card: Card) -> bool:
    """A method that overrides another to raise NotImplementedError only refuses that."""
    methods = (method for method in card.methods if not method.overrides)
    return is_abstract(card) or any(map(is_hook, methods)) or any(map(is_hook, card.attributes))


def required_members(card: Card, graph: Graph) -> list[ClassMember]:
    """What a subclass has to define, by name."""
    return [
        found
        for _, found in sorted(graph.members(card).items())
        if is_hook(found.member) or found.owner.kind == card.kind == "protocol"
    ]


def imported_units(graph: Graph, unit: str) -> list[str]:
    """Those whose modules it imports outside functions, or whose classes it extends."""
    modules = [module for module in graph.modules_of(unit) if not module.loose]
    cards = [card for card in graph.cards_of(unit) if not (card.local or card.path in graph.loose)]
    paths = {i.path for module in modules for i in module.imports if not i.in_function}
    parents = {each for card in cards for each in parent_ids(card)}
    units = {graph.unit_of[path] for path in paths if path in graph.unit_of}
    units |= {graph.cards[parent].unit for parent in parents if parent in graph.cards}
    return sorted(units - {unit})


@dataclass(slots=True)
class Group:
    """An entry-point group."""

    entries: list[tuple[str, EntryPoint, Definition | None]] = field(default_factory=list)
    """Each with its unit and its target."""
    bases: set[str] = field(default_factory=set)
    hosts: set[str] = field(default_factory=set)
    plugins: set[str] = field(default_factory=set)


class Extensions:
    """The extension points of a whole workspace. Only the root's pages may depend on these."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._graph = site.graph
        self._with_hooks: dict[str, bool] = {}
        self.groups: dict[str, Group] = {}
        self.plugins_of: dict[str, set[str]] = {}
        """By host, the units that extend it without an entry point."""
        self.implementations: dict[str, set[str]] = defaultdict(set)
        """By each base that gets a guide. A class is listed only where it is itself a reason for
        the guide, or one branch could add a guide that lacks the class of another."""
        self.hosts: set[str] = set()
        for unit in sorted(site.units_with_source):
            contents = site.contents(unit)
            is_registered = self._add_entry_points(contents)
            self._add_subclasses(contents, is_registered)

    def _add_entry_points(self, contents: Contents) -> bool:
        """Returns whether they make it a plugin."""
        unit, cards, is_plugin = contents.unit.name, self._graph.cards, False
        for entry, target in contents.entry_points:
            if entry.group in SCRIPT_GROUPS:
                continue
            bases = []
            if isinstance(target, Card):
                bases = self._entry_bases(target)
                for base in bases:
                    self.implementations[base].add(target.id)
            hosts = {cards[base].unit for base in bases if base in cards}
            if (namesake := entry.group.partition(".")[0]) in self._site.units_with_source:
                hosts = hosts or {namesake}
            group = self.groups.setdefault(entry.group, Group())
            group.entries.append((unit, entry, target))
            group.bases.update(bases)
            group.hosts |= hosts
            if unit not in hosts or not cards.keys() >= set(bases):
                is_plugin = True
                group.plugins.add(unit)
                self.hosts |= hosts - {unit}
        return is_plugin

    def _add_subclasses(self, contents: Contents, is_registered: bool) -> None:
        unit, cards = contents.unit, self._graph.cards
        is_called_plugin = contents.is_called_plugin
        hosts: set[str] = set()
        own_points = {
            c.id
            for c in self._graph.cards_of(unit.name)
            if unit.path == "."
            and c.id in self._graph.inherited_by
            and is_public(c)
            and introduces_hooks(c)
        }
        for card in contents.shown.values():
            if card.error or is_abstract(card):
                continue
            foreign = (cards[each] for each in self._foreign_bases(card) if each in cards)
            bases = [b for b in foreign if self._has_hooks(b) or (is_called_plugin and not b.value)]
            hosts.update(base.unit for base in bases)
            bases += [b for b in self._graph.lineage(card) if b.id in own_points and b is not card]
            for base in bases:
                self.implementations[base.id].add(card.id)
        if unit.path != "." and not is_registered:
            for host in hosts:
                self.plugins_of.setdefault(host, set()).add(unit.name)
            self.hosts |= hosts

    def _has_hooks(self, card: Card) -> bool:
        if card.id not in self._with_hooks:
            required = required_members(card, self._graph)
            self._with_hooks[card.id] = is_abstract(card) or bool(required)
        return self._with_hooks[card.id]

    def _entry_bases(self, card: Card) -> list[str]:
        """Where its ancestry leaves its unit, or else its own unit's bases with hooks."""
        cards = self._graph.cards
        own = (cards[each] for each in parent_ids(card) if each in cards)
        return list(self._foreign_bases(card)) or [b.id for b in own if self._has_hooks(b)]

    def _foreign_bases(self, card: Card) -> Iterator[str]:
        graph = self._graph
        own = (each for each in graph.lineage(card) if each.unit == card.unit)
        for parent in (parent for each in own for parent in parent_ids(each)):
            if base := graph.cards.get(parent):
                is_foreign = base.unit != card.unit
            else:  # The likes of `ABC` and `dict` are known in full, but are not pinned.
                known = graph.outside.get(parent)
                is_foreign = known is None or not known.mro_complete or bool(known.methods)
            if is_foreign:
                yield parent
