"""The commands of click and typer, each under the names of the groups above it."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from extractor.frameworks import Code, Fact, Handles
from extractor.frameworks.builtin.nesting import Inclusion, Nesting
from extractor.model.declarations import Call, FunctionDeclaration, Member, Name, Value

_LIBRARIES = ("click", "rich_click", "asyncclick")
_MAKERS = tuple(f"{library}.{word}" for library in _LIBRARIES for word in ("command", "group"))
_GROUPS = (*[f"{library}.Group" for library in _LIBRARIES], "flask.AppGroup", "flask.*.cli")
_TYPER = "typer.Typer"
# What declares a parameter, or registers the command once more.
_NO_GUARD = re.compile(r"^(\w*click|typer)\.|([._](option|argument)s?|\.command)$")


def read(code: Code) -> Iterator[Fact]:
    return _Commands(code).facts()


class _Commands:
    """A group or a command is known by the id of its function, or by the call that made it."""

    def __init__(self, code: Code) -> None:
        self._code, self._nesting = code, Nesting()
        self._decorated = list(code.decorated_ending("command", "group"))
        self._made_by = {function.id: call for function, call in self._decorated}
        self._names: dict[object, str] = {}

    def facts(self) -> Iterator[Fact]:
        code, nesting = self._code, self._nesting
        for function, call in self._decorated:
            if self._is_known(call):
                self._declare(function, call)
        for call in code.calls_ending("add_command", "add_typer"):
            given = code.text(call.argument(1 if call.word == "add_command" else None, "name"))
            for each in code.options(call.argument(0, "cmd", "typer_instance")):
                if child := self._group(each):
                    name = given or self._name(child)
                    parent = self._group(call.receiver) or call
                    nesting.include(parent, Inclusion(child, call, f"{name} ".lstrip()))
        for top in nesting.tops():
            for fact in nesting.walk(top, f"{self._name(top)} ".lstrip(), ()):
                yield replace(fact, key=fact.key.strip()) if isinstance(fact, Handles) else fact

    def _is_known(self, call: Call | None) -> bool:
        """Whether a decorator is click's, or that of a group which is."""
        for _ in self._made_by:
            if call is None or self._code.matches(call, *_MAKERS):
                break
            owner = self._code.follow(call.receiver)
            if not (isinstance(owner, Name) and owner.id in self._made_by):
                return self._code.matches(call.receiver, *_GROUPS, _TYPER)
            call = self._made_by[owner.id]
        return call is not None and self._code.matches(call, *_MAKERS)

    def _declare(self, function: FunctionDeclaration, call: Call) -> None:
        code = self._code
        name = function.name.rpartition(".")[2].lower().replace("_", "-")
        if not code.matches(call.receiver, _TYPER):
            name = re.sub(r"-(command|cmd|group|grp)$", "", name)
        self._names[function.id] = name = code.text(call.argument(0, "name")) or name
        text = code.text(call.argument(None, "short_help", "help"))
        guards = [each for each in code.wrappers(function, call) if not _NO_GUARD.search(each)]
        self._nesting.entries[function.id].append(
            Handles("command", "", function, call, guards=guards, summary=text)
        )
        if parent := self._group(call.receiver):
            self._nesting.include(parent, Inclusion(function.id, call, f"{name} "))

    def _group(self, value: Value) -> object:
        held = self._code.follow(value)
        if isinstance(held, Name) and held.id in self._made_by:
            return held.id
        if not self._code.matches(value, *_GROUPS, _TYPER):
            return None
        return self._code.origin(value.owner if isinstance(value, Member) else value)

    def _name(self, group: object) -> str:
        if not isinstance(group, Call):
            return self._names.get(group, "")
        if self._code.matches(group, "flask.Blueprint"):
            return self._code.text(group.keywords.get("cli_group", group.argument(0, "name")))
        is_named = self._code.matches(group, *_GROUPS, _TYPER)
        return self._code.text(group.argument(0, "name")) if is_named else ""
