"""Routers, blueprints and command groups: objects that are included in others."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from extractor.frameworks import CannotKnow, Code, Fact, Guard, Handles, placeholder
from extractor.frameworks.builtin.limits import Budget
from extractor.frameworks.facts import Place, Target
from extractor.frameworks.guards import unknown
from extractor.frameworks.spelling import spelled
from extractor.model.declarations import Call, Dynamic, Member, Name, Value, last_word

Group: TypeAlias = Call | str
"""The call that made it, or else the name under which it is handed to the code."""
VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
_APPLICATIONS = ("app", "application", "current_app")


class Entry(NamedTuple):
    """A handler, or a group that is included."""

    held: Handles | Group
    at: Place
    prefix: str = ""
    guards: tuple[Guard, ...] = ()
    inherits: bool = True
    """False if the guards of the groups above do not run for it."""


class Nesting:
    """Groups are known by identity. An entry gets the prefixes and guards of all above it."""

    def __init__(self) -> None:
        self.entries: defaultdict[Group, list[Entry]] = defaultdict(list)
        self._reached: set[Group] = set()

    def add(self, group: Group, handles: Handles, *, inherits: bool = True) -> None:
        self.entries[group].append(Entry(handles, handles.at, inherits=inherits))

    def tops(self) -> Iterator[Group]:
        """The groups that none includes, and then one of each circle that no walk has reached."""
        held = (each.held for entries in self.entries.values() for each in entries)
        included = {each for each in held if not isinstance(each, Handles)}
        yield from [
            group for group in self.entries if group not in included and group not in self._reached
        ]
        yield from (group for group in self.entries if group not in self._reached)

    def below(self, top: Group) -> list[Group]:
        """It, and the groups that it includes at any depth."""
        found = [top]
        for group in found:
            held = dict.fromkeys(
                e.held for e in self.entries.get(group, ()) if not isinstance(e.held, Handles)
            )
            found += [each for each in held if each not in found]
        return found

    def walk(self, top: Group, prefix: str, guards: tuple[Guard, ...] = ()) -> Iterator[Fact]:
        return self._walk((top,), prefix, guards, Budget())

    def _walk(
        self, groups: tuple[Group, ...], prefix: str, outer: tuple[Guard, ...], budget: Budget
    ) -> Iterator[Fact]:
        self._reached.add(groups[-1])
        for held, at, own_prefix, own_guards, inherits in self.entries.get(groups[-1], ()):
            if budget.is_spent:
                return
            guards = outer * inherits + own_guards
            if gap := budget.refusal(at, len(groups), is_cycle=held in groups):
                yield gap
            elif isinstance(held, Handles):
                yield replace(held, key=prefix + held.key, guards=(*guards, *held.guards))
            else:
                yield from self._walk((*groups, held), prefix + own_prefix, guards, budget)


class Routers(Nesting):
    """Those of a web framework, given the names of its applications and of its routers."""

    def __init__(self, code: Code, applications: tuple[str, ...], routers: tuple[str, ...]) -> None:
        super().__init__()
        self._code, self._applications, self._routers = code, applications, routers
        self._has_application = any(code.paths_with(*[a.rpartition(".")[2] for a in applications]))
        self.gaps: list[Fact] = []

    def groups(self, value: Value) -> list[Group]:
        """Those that the value is known to be."""
        code, kinds = self._code, (*self._applications, *self._routers)
        found: list[Group] = []
        for each in code.options(value):
            if isinstance(each, Member) and each.name == "router" and not code.origin(each):
                each = each.owner
            if made := [call for call in code.origins(each) if code.matches(call, *kinds)]:
                found += made
            elif code.matches(each, *kinds):
                found.append(code.name(each))
        return found

    def receivers(self, call: Call, *, is_sure: bool = False) -> list[Group]:
        """The groups on which it is called. `is_sure` says that only a group has such a method."""
        code = self._code
        if found := self.groups(call.receiver):
            return found
        held, made = code.follow(call.receiver), code.origin(call.receiver)
        is_untold = isinstance(held, (Dynamic, Member)) or (made and code.function(made.callee))
        owner = code.name(call).rpartition(".")[0]
        is_foreign = isinstance(call.callee, Name) and owner.endswith(_APPLICATIONS)
        has_path = code.text(call.argument(0, "path", "rule")).startswith("/")
        return [owner or "app"] if is_sure or ((is_untold or is_foreign) and has_path) else []

    def leave_open(
        self, group: Group, prefix: str, what: Value, at: Call, *, inherits: bool
    ) -> None:
        """One route stands for all that are made at run time."""
        target: Target = self._code.name(what) if last_word(what) else placeholder(spelled(what))
        self.add(
            group, Handles("route", f"{prefix}/{placeholder('...')}", target, at), inherits=inherits
        )
        self.gaps.append(CannotKnow(at, f"the routes of `{spelled(what)}` are made at run time"))

    def routes(
        self, top: Group, prefix: str, guards: tuple[Guard, ...], doubt: str
    ) -> Iterator[Fact]:
        """`doubt` is the gap for a router that no application includes."""
        if isinstance(top, str):
            word = top.rpartition(".")[2]
            guards = (unknown(f"guards of {word}"), *guards)
            if self._has_application:
                yield CannotKnow(self.entries[top][0].at, f"it is not seen what `{word}` is given")
                prefix = placeholder("prefix") * (word not in _APPLICATIONS) + prefix
        elif self._has_application and not self._code.matches(top, *self._applications):
            yield CannotKnow(top, doubt)
            prefix, guards = placeholder("prefix") + prefix, (unknown("guards of app"), *guards)
        yield from self.walk(top, prefix, guards)


def methods_in(code: Code, listed: Value, default: list[str]) -> list[str]:
    """None are named if only a run could tell."""
    found = [each.upper() for each in code.strings(listed)]
    return [] if any("${" in each for each in found) else found or default
