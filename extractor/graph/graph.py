"""Who imports, uses and calls whom."""

from collections.abc import Sequence
from functools import cached_property

from extractor.graph.dependencies import Dependency, between, dependencies
from extractor.graph.dispatch import Dispatch
from extractor.graph.grouping import grouped
from extractor.graph.index import Index
from extractor.graph.links import users_by_id
from extractor.graph.loading import Load, loads
from extractor.graph.names import Names
from extractor.model.cards import Card, Use
from extractor.model.definitions import Function
from extractor.model.sites import Access, Call, UnresolvedCall
from extractor.model.tree import Module


class Graph(Index):
    """The index of a model, with the relations between its records."""

    @cached_property
    def names(self) -> Names:
        return Names(self)

    @cached_property
    def dispatch(self) -> Dispatch:
        return Dispatch(self)

    @cached_property
    def code(self) -> list[Card | Module]:
        """All that has `uses`."""
        return [*self.model.cards, *self.model.modules]

    # Imports and uses.

    @cached_property
    def dependencies(self) -> list[Dependency]:
        return list(dependencies(self))

    @cached_property
    def unit_dependencies(self) -> dict[tuple[str, str], list[Dependency]]:
        """The dependencies that cross units, by sorted pair of user and used."""
        units = {path: unit for path, unit in self.unit_of.items() if path not in self.loose}
        return between(self.dependencies, units.get)

    @cached_property
    def loose(self) -> set[str]:
        """The paths of examples and loose scripts."""
        return {module.path for module in self.model.modules if module.loose}

    @cached_property
    def loads(self) -> list[Load]:
        return list(loads(self))

    def users(self, any_id: str) -> Sequence[Use]:
        """As `used_by` has them, but for outside classes too."""
        return self._users.get(any_id, ())

    # Calls.

    def calls_of(self, callee_id: str) -> Sequence[Call]:
        """The sites that call a function, a method or a class."""
        return self._calls_by_callee.get(callee_id, ())

    def calls_by(self, caller_id: str) -> Sequence[Call]:
        """The calls that a function or a method makes of what the workspace defines."""
        return self._calls_by_caller.get(caller_id, ())

    def calls_within(self, code: Card | Function | Module) -> list[Call]:
        """The calls that are written in a class, a function or a file, those of libraries too."""
        return [c for c in self._calls_by_path.get(code.path, ()) if _holds(code, c.caller)]

    def unresolved_calls_within(self, code: Card | Function | Module) -> list[UnresolvedCall]:
        return [c for c in self._unresolved_by_path.get(code.path, ()) if _holds(code, c.caller)]

    def accesses_of(self, member_id: str) -> Sequence[Access]:
        return self._accesses_by_member.get(member_id, ())

    def accesses_in(self, path: str) -> Sequence[Access]:
        return self._accesses_by_path.get(path, ())

    @cached_property
    def _users(self) -> dict[str | None, list[Use]]:
        return users_by_id(self.model.cards, self.model.modules)

    @cached_property
    def _calls_by_callee(self) -> dict[str, list[Call]]:
        calls = (*self.model.calls, *self.model.outside_calls)
        return grouped((call.callee_id, call) for call in calls)

    @cached_property
    def _calls_by_caller(self) -> dict[str | None, list[Call]]:
        return grouped((call.caller_id, call) for call in self.model.calls)

    @cached_property
    def _calls_by_path(self) -> dict[str, list[Call]]:
        return grouped((call.path, call) for call in (*self.model.calls, *self.model.outside_calls))

    @cached_property
    def _unresolved_by_path(self) -> dict[str, list[UnresolvedCall]]:
        return grouped((call.path, call) for call in self.model.unresolved_calls)

    @cached_property
    def _accesses_by_member(self) -> dict[str, list[Access]]:
        return grouped((access.member_id, access) for access in self.model.accesses)

    @cached_property
    def _accesses_by_path(self) -> dict[str, list[Access]]:
        return grouped((access.path, access) for access in self.model.accesses)


def _holds(code: Card | Function | Module, caller: str) -> bool:
    if isinstance(code, Module):
        return True
    return caller.startswith(code.name) and caller[len(code.name) :][:1] in ("", ".", "#", ":")
