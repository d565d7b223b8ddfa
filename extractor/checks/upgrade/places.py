"""Where a line of today's code lies: in which function, and whether anything loads its module."""

import re
from collections.abc import Collection
from functools import cache, cached_property

from extractor.checks.diff.precautions import headings_around
from extractor.checks.diff.report import Difference
from extractor.checks.diff.side import Side
from extractor.checks.upgrade.lambdas import is_in_one, lambda_bodies
from extractor.checks.wording import Message
from extractor.graph.grouping import grouped, reachable
from extractor.model.tree import Module

_ONE_LINER = re.compile(rb".*\)( *->.*)?: +[^#\s]")
_MAIN_GUARD = re.compile(rb"""if +__name__ *== *["']__main__""")
_LOADED_BY_HOSTS = {"django": ("admin", "apps", "models")}
"""The modules of a plugin that a host imports by their names."""


class Places:
    """`applications` are the units whose every module is in use."""

    def __init__(
        self,
        side: Side,
        difference: Difference,
        users: Collection[str],
        applications: Collection[str],
    ) -> None:
        self._graph, self._lines, self._text_at = side.graph, side.lines, side.text_at
        self._lambdas = cache(lambda path: lambda_bodies(side.text(path)))
        self._users, self._applications = users, applications
        sites = [s for each in difference.changes for s in (*each.broken_sites, *each.may_break)]
        self._declarations = {(s.path, s.line) for s in sites if s.later}
        self._declarations -= {(s.path, s.line) for s in sites if s.breaks and not s.later}

    def code_at(self, path: str, line: int, message: Message) -> str:
        """The id of the code that fails with a line, or the path if it runs on import."""
        module = self._graph.modules.get(path)
        if module is None:
            return path
        apart = f"{path}:{line}"  # Nothing is seen to run it.
        if (path, line) in self._declarations:
            cards = self._graph.cards_in(path)
            return next((c.id for c in cards if c.line == line and c.to_implement), apart)
        if not any(each.line == line and not each.in_function for each in module.imports):
            if (code := self._function_at(path, line)) != path:
                return code
            if is_in_one(self._lambdas(path), line, self._text_at(path, line), message.quoted):
                return apart
        is_script = any(map(_MAIN_GUARD.match, headings_around(self._lines(path), line)))
        return apart if is_script else path

    def _function_at(self, path: str, line: int) -> str:
        above = sorted(each for each in self._functions.get(path, ()) if each[0] <= line)
        if not above:
            return path
        start, _, nearest = above[-1]
        if line == start:  # A name that is missing there is in a decorator or a default.
            is_heading = (path, line) in self._lines_with_missing_name
            is_heading &= not _ONE_LINER.match(self._lines(path)[line - 1])
            return path if is_heading else nearest
        if not (users := self._users_by_line.get((path, line))):
            return nearest
        around = (code for _, name, code in above for u in users if f"{u}.".startswith(f"{name}."))
        return next(around, path)

    def is_optional(self, path: str) -> bool:
        unit = self._graph.unit_of.get(path)
        return bool(unit) and unit not in self._applications and path not in self._in_use

    @cached_property
    def _functions(self) -> dict[str, list[tuple[int, str, str]]]:
        """For each file, the line, name and id of its functions and methods."""
        model = self._graph.model
        found = [(f.path, (f.line, f.name, f.id)) for f in model.functions if f.unit in self._users]
        for card in (card for card in model.cards if card.unit in self._users):
            for each in (each for each in card.methods if each.line and not each.generated_by):
                names = f"{card.name}.{each.name}", f"{card.id}.{each.name}"
                found.append((card.path, (each.line, *names)))
        return grouped(found)

    @cached_property
    def _lines_with_missing_name(self) -> set[tuple[str, int]]:
        return {(each.path, each.line) for each in self._graph.model.missing_names}

    @cached_property
    def _users_by_line(self) -> dict[tuple[str, int], list[str]]:
        model = self._graph.model
        named = [((each.path, each.line), each.user) for each in model.missing_names]
        named += [((each.path, each.line), each.user) for each in model.accesses]
        named += [((each.path, each.line), each.caller) for each in model.calls]
        named += [((each.path, each.line), each.caller) for each in model.unresolved_calls]
        named += [((each.path, each.line), each.target) for each in model.listeners]
        for code in (code for code in self._graph.code if code.unit in self._users):
            named += [((use.path, use.line), f"{code.name}.{use.via}") for use in code.uses]
        named += [((card.path, card.line), card.name) for card in model.cards if not card.local]
        return grouped(named)

    @cached_property
    def _in_use(self) -> set[str]:
        graph = self._graph
        modules = [each for each in graph.model.modules if each.unit in self._users]
        named = {e.module for unit in graph.model.units for e in unit.entry_points if e.group}
        named.update(
            word for each in modules if each.unit in self._applications for word in each.mentions
        )
        starts = {m.path for m in modules if m.name in named or self._is_entrance(m)}
        following = {
            m.path: [*m.parents, *(i.path for i in m.imports if i.path and not i.type_only)]
            for m in modules
        }
        return reachable(starts, following)

    def _is_entrance(self, module: Module) -> bool:
        if module.unit in self._applications or not module.parents:
            return True
        if len(module.parents) == 1 and self._is_hollow(module.parents[0]):
            return True
        hosts = (
            names for host, names in _LOADED_BY_HOSTS.items() if host in self._graph.submodules
        )
        return any(module.name.rpartition(".")[2] in names for names in hosts)

    def _is_hollow(self, path: str) -> bool:
        """Of a package that offers nothing itself, its users name the modules."""
        package = self._graph.modules.get(path)
        return not package or not (
            package.functions or package.exports or self._graph.cards_in(path)
        )
