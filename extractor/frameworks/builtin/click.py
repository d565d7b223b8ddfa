"""The commands of click and typer, each under the script and the groups above it."""

import re
from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from extractor.frameworks import CannotKnow, Code, Fact, Handles, placeholder
from extractor.frameworks.builtin.nesting import Entry, Group, Nesting
from extractor.frameworks.facts import Target
from extractor.frameworks.spelling import spelled
from extractor.graph.grouping import grouped
from extractor.model.declarations import (
    Call,
    Dynamic,
    FunctionDeclaration,
    Member,
    Name,
    Value,
    last_word,
)

_LIBRARIES = ("click", "rich_click", "asyncclick")
_MAKERS = tuple(f"{library}.{word}" for library in _LIBRARIES for word in ("command", "group"))
_TYPER = "typer.Typer"
_CLASSES = [f"{each}.{word}" for each in _LIBRARIES for word in ("*Group", "*Command*")]
_OBJECTS = (*_CLASSES, "flask.*Group", "flask.*.cli", _TYPER)
# What declares a parameter, or registers the command once more.
_NO_GUARD = re.compile(r"^(\w*click|typer)\.|([._](option|argument)s?|\.command)$")


def read(code: Code) -> Iterator[Fact]:
    return _Commands(code).facts()


class _Commands:
    """A group or a command is known by the id of its function, or by the call that made it."""

    def __init__(self, code: Code) -> None:
        self._code, self._nesting = code, Nesting()
        self._decorated = code.decorating("command", "group", of_any=True)
        self._made_by = {function.id: call for function, call in self._decorated if function.id}
        self._names: dict[Group, str] = {}
        self._gaps: list[Fact] = []

    def facts(self) -> Iterator[Fact]:
        code, nesting = self._code, self._nesting
        for function, call in self._decorated:
            if function.id and self._is_known(call):
                self._declare(function, call)
            elif not function.id and self._is_known(call):
                self._gaps.append(CannotKnow(call, "the function of a command is not seen"))
        for owner, call in code.changes("commands"):
            if self._group(owner):
                self._gaps.append(CannotKnow(call, "the commands of a group are changed by hand"))
        for path in code.paths_with("Group", "Command", "CommandCollection"):
            for call in code.calls_in(path):
                if call.word[:1].isupper() and code.matches(call, *_CLASSES):
                    self._construct(call)
        for call in code.calls("typer.run"):
            starter = f"{code.modules[call.path].unit}:{call.within}"
            self._made_by[starter], self._names[starter] = call, last_word(call.argument(0))
            self._add(starter, call.argument(0), code.function(call.argument(0)), call)
        adders = code.occurring("add_command", "add_typer", "add_source")
        for call in adders:
            given = code.text(call.argument(1 if call.word == "add_command" else None, "name"))
            for each in code.options(call.argument(0, "cmd", "typer_instance")):
                if parent := self._group(call.receiver) or (
                    self._group(each) and self._unseen_group(call)
                ):
                    self._include(parent, each, " " if call.word == "add_source" else given, call)
        groups = [self._group(call.receiver) for call in adders]
        groups += [self._group(call.receiver) for _, call in code.decorated_ending("callback")]
        scripts = grouped(self._scripts())
        for top in chain(list(filter(nesting.entries.get, scripts)), nesting.tops()):
            entries = nesting.entries[top]
            is_typer = isinstance(top, Call) and code.matches(top, _TYPER)
            if is_typer and len(entries) == 1 and top not in groups and top in scripts:
                entries[0] = entries[0]._replace(prefix="")  # Its one command is not typed.
            for name in scripts.get(top) or [self._name(top)]:
                for fact in nesting.walk(top, f"{name} "):
                    if isinstance(fact, Handles):
                        fact = replace(fact, key=" ".join(fact.key.split()))
                    yield fact
        yield from self._gaps

    def _scripts(self) -> Iterator[tuple[Group, str]]:
        """The script that leads to a group, be it through a function that only starts it."""
        code = self._code
        for unit in code.model.units:
            for entry in unit.entry_points:
                found = code.index.target(entry, unit.name) if "script" in entry.group else None
                known_as, path = getattr(found, "id", ""), getattr(found, "path", "")
                ids = [known_as] if known_as else []
                if known_as in code.index.functions and known_as not in self._made_by:
                    module = code.modules[path]
                    ids = [u.id for u in module.uses if u.id and u.via == entry.names[-1]]
                    ids += [c.callee_id for c in code.model.calls if c.caller_id == known_as]
                held = filter(None, map(code.index.definition, dict.fromkeys(ids)))
                groups = [g for e in held if (g := self._group(Name(e.name, e.id, e.path)))]
                yield from ((group, entry.name) for group in groups if len(groups) == 1)

    def _is_known(self, call: Call | None) -> bool:
        """Whether a decorator is click's, or that of a group which is."""
        for _ in self._decorated:
            if call is None or self._code.matches(call, *_MAKERS):
                break
            owner = self._code.follow(call.receiver)
            if not (isinstance(owner, Name) and owner.id in self._made_by):
                return bool(self._group(call.receiver) or self._unseen_group(call))
            call = self._made_by[owner.id]
        return call is not None and self._code.matches(call, *_MAKERS)

    def _unseen_group(self, call: Call) -> str:
        """A placeholder for a group that is handed to the code, or is that of a library."""
        code = self._code
        imports = [each.name.partition(".")[0] for each in code.modules[call.path].imports]
        is_foreign = call.receiver is None and not {*_LIBRARIES, "typer"}.isdisjoint(imports)
        owner = code.name(call).rpartition(".")[0].rpartition(".")[2]
        is_typed = code.matches(call.receiver, *_OBJECTS)
        if not (
            is_foreign or is_typed or isinstance(code.follow(call.receiver), (Dynamic, Member))
        ):
            return ""
        self._gaps.append(CannotKnow(call, f"it is not seen what is typed to reach `{owner}`"))
        return self._names.setdefault(placeholder(owner), placeholder(owner))

    def _declare(self, function: FunctionDeclaration, call: Call) -> None:
        code = self._code
        name = function.name.rpartition(".")[2].lower().replace("_", "-")
        if not code.matches(call.receiver, _TYPER):
            name = re.sub(r"-(command|cmd|group|grp)$", "", name)
        self._names[function.id] = name = code.text(call.argument(0, "name")) or name
        if function.id not in self._nesting.entries:
            self._add(function.id, function, function, call)
        if not code.matches(call, *_MAKERS):
            parent = self._group(call.receiver) or self._unseen_group(call)
            self._nesting.entries[parent].append(Entry(function.id, call, f"{name} "))
        self._list(function.id, call, call.keywords.get("cls"))

    def _construct(self, call: Call) -> None:
        if callback := call.keywords.get("callback"):
            self._add(call, callback, self._code.function(callback), call)
        self._list(call, call, call.callee)

    def _add(
        self, group: Group, target: Target, function: FunctionDeclaration | None, call: Call
    ) -> None:
        text = self._code.text(call.argument(None, "short_help", "help"))
        guards = [g for g in self._code.guards(function, call) if not _NO_GUARD.search(g.name)]
        self._nesting.add(group, Handles("command", "", target, call, guards=guards, summary=text))

    def _list(self, group: Group, call: Call, cls: Value) -> None:
        """The commands that a group is made with."""
        code, given = self._code, call.argument(None, "commands")
        named = [(n, each) for n, each in code.entries(given).items() if n != "**"]
        for name, each in named or [("", each) for each in code.items(given)]:
            self._include(group, each, name, call)
        for each in code.items(call.keywords.get("sources")):
            self._include(group, each, " ", call)
        if (card := code.card(cls)) and code.index.member(card, "list_commands"):
            self._gaps.append(CannotKnow(call, f"`{card.short_name}` finds commands at run time"))

    def _include(self, parent: Group, written: Value, name: str, at: Call) -> None:
        if child := self._group(written):
            self._nesting.entries[parent].append(Entry(child, at, f"{name or self._name(child)} "))
        else:
            self._gaps.append(
                CannotKnow(at, f"the command `{spelled(written)}` is not in the source")
            )

    def _group(self, value: Value) -> Group | None:
        held = self._code.follow(value)
        if isinstance(held, Name) and held.id and held.id in self._made_by:
            return held.id
        if not self._code.matches(value, *_OBJECTS):
            return None
        return self._code.origin(value) or self._code.origin(getattr(value, "owner", None))

    def _name(self, group: Group) -> str:
        if not isinstance(group, Call):
            return self._names.get(group, "")
        if self._code.matches(group, "flask.Blueprint"):
            return self._code.text(group.keywords.get("cli_group", group.argument(0, "name")))
        is_named = self._code.matches(group, *_OBJECTS)
        return self._code.text(group.argument(0, "name")) if is_named else ""
