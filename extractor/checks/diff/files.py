"""Which file of before is which of today, and what one side could not read."""

from functools import cached_property
from posixpath import join, normpath
from typing import Literal

from extractor.checks.diff.pairing import pair_units
from extractor.checks.diff.side import Side
from extractor.graph.grouping import grouped, reachable
from extractor.graph.index import Defined
from extractor.model.cards import Card

_MAY_BE = "not there, but it may be {}, which could not be read"


class PairedFiles:
    def __init__(self, before: Side, now: Side) -> None:
        self.before, self.now = before, now
        self.units = pair_units(before.model, now.model)
        self.blind: dict[tuple[str, Literal["before", "now"]], str] = {}
        """The reason for each file, by today's path, that one side could not see."""
        for path, reason in before.unreadable.items():
            self.blind[self.path_today(path), "before"] = reason
        for path, reason in now.unreadable.items():
            self.blind[path, "now"] = reason

    def unit_today(self, old_name: str) -> str:
        return self.units[old_name].name if old_name in self.units else old_name

    def path_today(self, old_path: str) -> str:
        """Where a file of before would be, had it only moved along with its unit."""
        return self._paths_today.get(old_path, old_path)

    def is_edited(self, path: str) -> bool:
        old_path = self._paths_before.get(path)
        if old_path is None:
            return True
        differs = self.before.text(old_path) != self.now.text(path)
        return differs and self.before.lines(old_path) != self.now.lines(path)

    def paths_of(self, old: Defined, new: Defined) -> tuple[str, ...]:
        return (*map(self.path_today, paths(old)), *paths(new))

    def is_partly_seen(self, old: Defined, new: Defined) -> bool:
        """Whether a file that declares or reopens it is unreadable on either side."""
        places = self.paths_of(old, new) if self.blind else ()
        return any((path, side) in self.blind for path in places for side in ("before", "now"))

    def was_seen(self, path: str) -> bool:
        """Whether what a file holds today would have been seen before. If not, that is noted."""
        old_path = self._paths_before.get(path)
        if reason := self.before.why_blind(old_path or path):
            self.blind[path, "before"] = reason
        elif old_path is None and (
            twin := _possible_twin(path, self.now, self._unread_only_before, self.before)
        ):
            self.blind[path, "before"] = _MAY_BE.format(twin)
        return (path, "before") not in self.blind

    def is_seen(self, old_path: str) -> bool:
        """Whether what a file held before would be seen today. If not, that is noted."""
        path = self.path_today(old_path)
        if reason := self.now.why_blind(path):
            self.blind[path, "now"] = reason
        elif path not in self.now.paths and (
            twin := _possible_twin(old_path, self.before, self._unread_only_now, self.now)
        ):
            self.blind[path, "now"] = _MAY_BE.format(twin)
        return (path, "now") not in self.blind

    def is_newly_unread(self, path: str) -> bool:
        old_path = self._paths_before.get(path, path)
        is_as_before = old_path in self.before.unreadable and (
            self.before.lines(old_path) == self.now.lines(path)
        )
        return path in self.now.unreadable and not is_as_before

    def may_depend_on_unread(self, path: str, *words: str) -> bool:
        """Whether a file that only one side can read may change what today's `path` means.

        It may if either of them depends on the other, or if its text has one of the words.
        """
        return bool(self._one_sided) and (
            path in self._tied_to_one_sided
            or any(
                side.may_hold(each, (_stem(path), *words)) for each, side in self._one_sided.items()
            )
        )

    @cached_property
    def _one_sided(self) -> dict[str, Side]:
        """The files that one side cannot read, by that side's path."""
        before = {self.path_today(path): path for path in self.before.unreadable}
        found = {before[path]: self.before for path in before.keys() - self.now.unreadable.keys()}
        return found | dict.fromkeys(self.now.unreadable.keys() - before.keys(), self.now)

    @cached_property
    def _tied_to_one_sided(self) -> set[str]:
        pairs = {
            (self.path_today(each.path), self.path_today(each.target_path))
            for side in (self.before, self.now)
            for each in side.graph.dependencies
        }
        starts = {self.path_today(path) for path in self._one_sided}
        return reachable(starts, grouped(pairs)) | reachable(
            starts, grouped((b, a) for a, b in pairs)
        )

    # An unreadable file with no counterpart may be a file that the other side alone has.

    @cached_property
    def _unread_only_now(self) -> list[str]:
        return sorted(self.now.unreadable.keys() - self._paths_before.keys())

    @cached_property
    def _unread_only_before(self) -> list[str]:
        return sorted(p for p in self.before.unreadable if self.path_today(p) not in self.now.paths)

    @cached_property
    def _paths_today(self) -> dict[str, str]:
        folders = {unit.name: unit.path for unit in self.before.model.units}
        found = {}
        for file in self.before.model.files:
            unit, folder = self.units.get(file.unit), folders[file.unit]
            if unit is None or unit.path == folder or file.path in self.now.paths:
                found[file.path] = file.path
            else:
                found[file.path] = normpath(join(unit.path, file.path.removeprefix(f"{folder}/")))
        return found

    @cached_property
    def _paths_before(self) -> dict[str, str]:
        return {new: old for old, new in self._paths_today.items()}


def _possible_twin(path: str, side: Side, unread: list[str], other: Side) -> str | None:
    """The unreadable file of the other side that this one may have become."""
    defined: list[Defined] = [*side.graph.cards_in(path), *side.graph.definitions_in(path)]
    names = [each.short_name for each in defined]
    return next((s for s in unread if _stem(s) == _stem(path) or other.may_hold(s, names)), None)


def _stem(path: str) -> str:
    """The word by which a file is imported."""
    return path.rpartition(".")[0].removesuffix("/__init__").rpartition("/")[2]


def paths(defined: Defined) -> tuple[str, ...]:
    return (defined.path, *defined.other_paths) if isinstance(defined, Card) else (defined.path,)
