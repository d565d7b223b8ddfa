"""The two models of a diff, and how the one maps onto the other."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from posixpath import join, normpath

from extractor.checks.diff.pairing import pair_cards, pair_units
from extractor.graph.graph import Graph
from extractor.model.tree import Model


class Side:
    """One model, and where it is blind. `left_out` has the reason for each skipped path."""

    def __init__(self, model: Model, left_out: Mapping[str, str] | None = None) -> None:
        self.model = model
        self.graph = Graph(model)
        self.left_out = left_out or {}
        self.paths = {file.path for file in model.files}
        self.unreadable = {g.path: g.reason for g in reversed(model.gaps) if g.kind == "unreadable"}

    def why_blind(self, path: str) -> str | None:
        """Why this side cannot tell which classes `path` holds."""
        while path:
            if path in self.unreadable:
                return self.unreadable[path]
            if path in self.left_out:
                return f"left out: {self.left_out[path]}"
            path = path.rpartition("/")[0]
        return None


class Sides:
    """Before and now, with units, paths and classes of before told in today's terms."""

    def __init__(self, before: Side, now: Side) -> None:
        self.before = before
        self.now = now
        self.units = pair_units(before.model, now.model)
        self.pairs = pair_cards(before.model.cards, now.model.cards, self.units)
        self._ids = {old.id: new.id for old, new in self.pairs}
        self._names = {old.name: new.name for old, new in self.pairs if old.name != new.name}

    def ids_today(self, old_ids: Iterable[str]) -> list[str]:
        return [self._ids.get(old_id, old_id) for old_id in old_ids]

    def name_today(self, old_name: str | None) -> str | None:
        return old_name and self._names.get(old_name, old_name)

    def unit_today(self, old_name: str) -> str:
        return self.units[old_name].name if old_name in self.units else old_name

    @cached_property
    def path_today(self) -> dict[str, str]:
        """Where each file of before would be, had it only moved along with its unit."""
        folders = {unit.name: unit.path for unit in self.before.model.units}
        paths = {}
        for file in self.before.model.files:
            unit, folder = self.units.get(file.unit), folders[file.unit]
            if unit is None or unit.path == folder or file.path in self.now.paths:
                paths[file.path] = file.path
            else:
                paths[file.path] = normpath(join(unit.path, file.path.removeprefix(f"{folder}/")))
        return paths

    @cached_property
    def path_before(self) -> dict[str, str]:
        return {new: old for old, new in self.path_today.items()}
