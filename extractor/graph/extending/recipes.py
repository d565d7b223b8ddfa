"""All that the author of a plugin must know of one extension point."""

from functools import cached_property

from extractor.graph.extending.declared import Declared
from extractor.graph.extending.discovery import Discovery
from extractor.graph.extending.duties import Duties
from extractor.graph.extending.family import Family
from extractor.graph.extending.habits import Habit, habits
from extractor.graph.extending.points import Extensions, Point
from extractor.graph.extending.sites import Sites
from extractor.graph.public import is_private
from extractor.model.cards import Method

MAIN = 6
"""How many points the guide puts first, beside the entry-point groups."""


class Recipes:
    def __init__(self, extensions: Extensions) -> None:
        found = [Recipe(Family(point, extensions), self) for point in extensions.points]
        self.ranked = sorted(found, key=lambda each: _rank(each.family))
        """Those with the most plugins first."""
        self.main = [each for each in self.ranked if each.point.kind != "group"][:MAIN]
        self.all = [r for r in self.ranked if r in self.main or r.family.units or r.point.entries]
        """Those worth a survey. A large project has many bases that only itself extends."""
        self.of_base = {r.point.key: r for r in self.all if r.point.kind == "base"}
        self.sites = Sites(extensions.graph)


class Recipe:
    def __init__(self, family: Family, others: Recipes) -> None:
        self._others = others
        self.point: Point = family.point
        self.family = family
        self.discovery = Discovery(family)

    @cached_property
    def duties(self) -> Duties:
        return Duties(self.family)

    @cached_property
    def to_write(self) -> list[Declared]:
        duties = self.duties
        first = [duties.constructor] if duties.constructor else []
        rest = [*duties.required, *duties.usual]
        if not rest and (self.family.sent or not first):
            rest = duties.most_used
        return [*first, *(each for each in rest if each not in first)]

    @cached_property
    def habits(self) -> list[Habit]:
        return habits(self.family, self.to_write, self._others.sites)

    @cached_property
    def choices(self) -> list["Recipe"]:
        """Of a group, the points that it leads to."""
        return [each for each in self._others.all if each.point in self.point.leads_to]

    @cached_property
    def with_companions(self) -> list["Recipe"]:
        """Itself, and the others that a whole plugin extends as well."""
        found = [self, *self.announcers]
        for each in found:
            found += [r for r in dict.fromkeys(each.products.values()) if r not in found]
        return sorted(found, key=lambda each: each in self.announcers)

    @cached_property
    def products(self) -> dict[str, "Recipe"]:
        """By method, the other extension point of which it returns an object."""
        cards, found = self.family.graph.cards_by_name, {}
        for each in self.to_write:
            kind = each.part.returns_value if isinstance(each.part, Method) else None
            card = cards.get(kind.name) if kind else None
            made = self._others.of_base.get(card.id) if card else None
            if made and made is not self and self._comes_with(made, each.name):
                found[each.name] = made
        return found

    @cached_property
    def makers(self) -> list[tuple["Recipe", str]]:
        """The other side of `products`."""
        products = ((r, name, made) for r in self._others.all for name, made in r.products.items())
        return [(maker, name) for maker, name, made in products if made is self]

    @cached_property
    def announcers(self) -> list["Recipe"]:
        """The other points through which the host learns of most of its plugins."""
        if self.discovery.groups or self.makers or self.point.kind == "group":
            return []
        return [
            other
            for other in self._others.all
            if other.point.hosts <= self.point.hosts
            and self.family.is_most(len(self.family.units & other.family.units))
            and (other.family.form if other.point.kind == "group" else self._is_announced_by(other))
        ]

    def _is_announced_by(self, other: "Recipe") -> bool:
        return bool(other.discovery.registrars and not self.discovery.registrars)

    def _comes_with(self, other: "Recipe", method: str) -> bool:
        """Whether most who define the method have a class for what it returns."""
        plugins = [each for each in self.family.plugins if method in each.members]
        paths = {each.path for each in other.point.implementations}
        count = sum(p.unit in other.family.units or p.code[0].path in paths for p in plugins)
        return 2 * count > len(plugins)


def _rank(family: Family) -> tuple[object, ...]:
    """The host's own implementations only break a tie."""
    counts = -len(family.units), -family.size
    return *counts, is_private(family.name), family.name, family.point.kind, family.point.key
