"""All changes between two models. What one side could not see is never called added or removed."""

from collections.abc import Callable, Iterator, Mapping
from typing import Literal

from extractor.checks import wording
from extractor.checks.diff.aspects import aspects
from extractor.checks.diff.consequences import Consequences
from extractor.checks.diff.report import Aspect, Change, Consequence, Difference, NotCompared
from extractor.checks.diff.sides import Side, Sides
from extractor.checks.wording import Message
from extractor.graph.dependencies import Dependency
from extractor.graph.routes import cycles
from extractor.model.cards import Card


def compare(
    before: Side,
    now: Side,
    *,
    against: str,
    selects: Callable[[str], bool],
    catch_keywords: Mapping[str, str],
) -> Difference:
    """The changes in the files that `selects` accepts. Consequences may lie anywhere."""
    comparison = _Comparison(Sides(before, now), selects)
    changes = [
        *comparison.dependencies(),
        *comparison.changed(Consequences(comparison.sides, catch_keywords)),
        *comparison.added_and_removed(),
    ]
    changes.sort(key=lambda change: (change.unit, change.rank, change.name))
    return Difference(
        against=against, changes=tuple(changes), not_compared=comparison.not_compared()
    )


class _Comparison:
    def __init__(self, sides: Sides, selects: Callable[[str], bool]) -> None:
        self.sides = sides
        self._selects = selects
        self._blind: dict[tuple[str, Literal["before", "now"]], str] = {}
        for path, reason in sides.before.unreadable.items():
            self._blind[self._today(path), "before"] = reason
        for path, reason in sides.now.unreadable.items():
            self._blind[path, "now"] = reason
        # An unreadable file with no counterpart may be any file that the other side alone has.
        self._strays_now = sorted(sides.now.unreadable.keys() - sides.path_before.keys())
        self._strays_before = [
            path
            for path in sorted(sides.before.unreadable)
            if self._today(path) not in sides.now.paths
        ]

    def changed(self, consequences: Consequences) -> Iterator[Change]:
        for old, new in self.sides.pairs:
            if not any(map(self._selects, (*_paths(new), *map(self._today, _paths(old))))):
                continue
            if self._partly_seen(old, new):
                continue
            for aspect in aspects(old, new, self.sides, consequences):
                yield _change(new, new.unit, aspect)

    def added_and_removed(self) -> Iterator[Change]:
        sides = self.sides
        kept_before, kept_now = ({pair[side].id for pair in sides.pairs} for side in (0, 1))
        for card in sides.now.model.cards:
            wanted = _is_alone(card, kept_now) and self._selects(card.path)
            if wanted and all(map(self._seen_before, _paths(card))):
                phrase = wording.added(card.kind, card.bases)
                yield _change(card, card.unit, Aspect("added", phrase))
        for card in sides.before.model.cards:
            wanted = _is_alone(card, kept_before) and self._selects(self._today(card.path))
            if wanted and all(map(self._seen_now, _paths(card))):
                aspect = Aspect("removed", wording.removed())
                yield _change(card, sides.unit_today(card.unit), aspect)

    def dependencies(self) -> Iterator[Change]:
        sides = self.sides
        now = sides.now.graph.unit_dependencies
        before = {
            (sides.unit_today(source), sides.unit_today(target)): sites
            for (source, target), sites in sides.before.graph.unit_dependencies.items()
        }
        loops = cycles(now)
        for pair in sorted(now.keys() ^ before.keys()):
            is_new = pair in now
            seen, today = (self._seen_before, str) if is_new else (self._seen_now, self._today)
            sites = sorted(
                site
                for site in (now if is_new else before)[pair]
                if self._selects(today(site.path)) and seen(site.path) and seen(site.target_path)
            )
            if sites:
                yield _dependency_change(*pair, sites[0], loops if is_new else None)

    def not_compared(self) -> tuple[NotCompared, ...]:
        return tuple(
            NotCompared(path, side, reason)
            for (path, side), reason in sorted(self._blind.items())
            if self._selects(path)
        )

    def _today(self, old_path: str) -> str:
        return self.sides.path_today.get(old_path, old_path)

    def _partly_seen(self, old: Card, new: Card) -> bool:
        """Whether a file that declares or reopens the class is unreadable on either side."""
        paths = (*map(self._today, _paths(old)), *_paths(new))
        return any((path, side) in self._blind for path in paths for side in ("before", "now"))

    def _seen_before(self, path: str) -> bool:
        """Whether what a file holds today would have been seen before."""
        old_path = self.sides.path_before.get(path)
        if reason := self.sides.before.why_blind(old_path or path):
            self._blind[path, "before"] = reason
        elif old_path is None and self._strays_before:
            self._blind[path, "before"] = _MAY_BE.format(self._strays_before[0])
        return (path, "before") not in self._blind

    def _seen_now(self, old_path: str) -> bool:
        """Whether what a file held before would be seen today."""
        path = self._today(old_path)
        if reason := self.sides.now.why_blind(path):
            self._blind[path, "now"] = reason
        elif path not in self.sides.now.paths and self._strays_now:
            self._blind[path, "now"] = _MAY_BE.format(self._strays_now[0])
        return (path, "now") not in self._blind


_MAY_BE = "not there, but it may be {}, which could not be read"


def _is_alone(card: Card, paired: set[str]) -> bool:
    """An unnamed base comes and goes with the class that extends it."""
    return card.id not in paired and "unnamed" not in card.flags


def _paths(card: Card) -> tuple[str, ...]:
    return (card.path, *card.other_paths)


def _change(card: Card, unit: str, aspect: Aspect) -> Change:
    return Change(
        kind=aspect.kind,
        name=card.name,
        unit=unit,
        path=card.path,
        line=card.line,
        message=aspect.message,
        consequences=aspect.consequences,
    )


def _dependency_change(
    source: str, target: str, site: Dependency, loops: list[list[str]] | None
) -> Change:
    """`loops` has today's cycles if the dependency is new, and is None if it is gone."""
    closed = [loop for loop in loops or () if source in loop and target in loop]
    phrases = [Message(f"it is part of a cycle: {wording.slots(c)}", tuple(c)) for c in closed]
    if loops is not None:
        phrases.insert(0, Message(f"{{}} {site.kind} {{}}", (site.source, site.target)))
    return Change(
        kind="dependency",
        name=source,
        unit=source,
        path=site.path,
        line=site.line,
        message=wording.changed_dependency(target, now_set=loops is not None),
        consequences=tuple(Consequence(phrase, site.path, site.line) for phrase in phrases),
    )
