"""The table of constants: one record per name and unit, however many sites open it."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from extractor.languages.ruby.resolving.program import Place, Program
from extractor.languages.ruby.resolving.standard import StandardClass, table
from extractor.model.cards import Kind, card_id


@dataclass(eq=False, slots=True)
class Constant:
    """A class, a module or another value, as one unit sees it.

    One of Ruby's own has `standard`. One with neither that nor a site is known by name alone,
    unless it is a module that a folder declares.
    """

    name: str
    unit: str
    kind: Kind | None = None
    standard: StandardClass | None = None
    places: list[Place] = field(default_factory=list)
    """The sites that declare or reopen it, in the order that they run."""
    assignments: list[Place] = field(default_factory=list)
    """The sites that give it a value that is no declaration."""
    variants: list[Place] = field(default_factory=list)
    is_from_gem: bool = False
    """Whether its sites only reopen it."""

    @property
    def id(self) -> str:
        return card_id(self.unit, self.name) if self.places or self.is_value else self.name

    @property
    def owner_name(self) -> str:
        return self.name.rpartition("::")[0]

    @property
    def short_name(self) -> str:
        return self.name.rpartition("::")[2]

    @property
    def is_value(self) -> bool:
        return self.kind is None and bool(self.assignments)

    @property
    def is_unknown(self) -> bool:
        return self.kind is None and not self.assignments


class Viewpoint(NamedTuple):
    """Where a name is used. Until `position` a file has only run so far; None is after loading."""

    place: Place
    position: int | None = None
    anywhere: bool = False
    """Whether to take what has not been loaded: a later line, a unit that is not required."""
    declaring: Constant | None = None


def qualified(owner: str, short_name: str) -> str:
    return f"{owner}::{short_name}" if owner and owner != "Object" else short_name


class Constants:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.opened_by: dict[Place, Constant] = {}
        self.homeless: list[Place] = []
        """Sites that have a name, but whose owner cannot be told."""
        self._by_name: dict[str, dict[str, Constant]] = defaultdict(dict)
        self._outside: dict[tuple[str, str], Constant] = {}
        self._table = table()
        self._short_names = {
            name.rpartition("::")[2] for name in (*self._table.classes, *self._table.aliases)
        }

    def all(self) -> list[Constant]:
        return [constant for by_unit in self._by_name.values() for constant in by_unit.values()]

    def add(self, constant: Constant) -> Constant:
        self._by_name[constant.name][constant.unit] = constant
        self._short_names.add(constant.short_name)
        return constant

    def has_short_name(self, short_name: str) -> bool:
        return short_name in self._short_names

    def named(self, name: str) -> dict[str, Constant]:
        """By unit."""
        return self._by_name.get(name, {})

    def declared(self, name: str, view: Viewpoint) -> Constant | None:
        """The unit's own, else that of a unit that it loads, else of the only unit that has one."""
        by_unit, unit = self.named(name), view.place.unit
        if not by_unit:
            return None
        if (own := by_unit.get(unit)) and _has_run(own, view):
            return own
        others = [constant for constant in by_unit.values() if constant.unit != unit]
        if loaded := [c for c in others if self.program.loads_unit(unit, c.unit)]:
            return next((c for c in loaded if self.is_loaded(c, unit)), loaded[0])
        # Every plugin may open the same namespace, and any of them leads to its members.
        is_plain = len(others) == 1 or all(constant.kind == "module" for constant in others)
        return others[0] if view.anywhere and others and is_plain else None

    def is_loaded(self, constant: Constant, unit: str) -> bool:
        places = (*constant.places, *constant.assignments)
        return any(self.program.loads_file(unit, place.path) for place in places)

    def standard(self, name: str, unit: str) -> Constant | None:
        """One of Ruby's own, with whatever the unit has added to it."""
        name = self._table.aliases.get(name, name)
        known = self._table.classes.get(name)
        if known is None:
            return None
        if (name, unit) not in self._outside:
            self._outside[name, unit] = Constant(name, unit, known.kind, known)
        return self._outside[name, unit]

    def unknown(self, name: str) -> Constant:
        return self._outside.setdefault((name, ""), Constant(name, ""))


def _has_run(constant: Constant, view: Viewpoint) -> bool:
    """False if only lines of this file that are still to come define it."""
    if constant.standard or not (constant.places or constant.assignments):
        return True
    if constant is view.declaring:
        return False
    if view.position is None or view.anywhere:
        return True
    return any(
        place.file is not view.place.file or place.site.position < view.position
        for places in (constant.places, constant.assignments)
        for place in places
    )
