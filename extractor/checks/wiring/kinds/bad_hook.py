"""A pluggy implementation has no specification, or takes an argument that its specification lacks.

hookspec = pluggy.HookspecMarker("shop")    # Markers are constants, and tell the project.
hookimpl = pluggy.HookimplMarker("shop")    # What they decorate are the hooks.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extractor.checks.wiring.linker import Linker
from extractor.checks.wiring.problems import Problem
from extractor.checks.wiring.suggestions import with_nearest
from extractor.checks.wording import Message
from extractor.model.binding import POSITIONAL
from extractor.model.cards import Method
from extractor.model.definitions import Constant, Function
from extractor.model.signatures import Parameter

_MARKER = re.compile(r"(?:\w+\.)*Hook(spec|impl)Marker\((?:project_name=)?(.+)\)")
_SPECNAME = re.compile(r"""specname=["'](\w+)["']""")


class _Hook(NamedTuple):
    name: str
    subject: str
    path: str
    line: int
    owner: str
    member: str
    arguments: Sequence[str]
    """Those that pluggy passes: the positional ones without a default."""
    decorator: str


def bad_hooks(linker: Linker) -> Iterator[Problem]:
    specifications: dict[str, dict[str, _Hook]] = {}
    implementations: list[tuple[str, _Hook]] = []
    for marker in linker.model.constants:
        if "Marker(" in (marker.value or "") and (match := _MARKER.fullmatch(marker.value or "")):
            project = _project(match[2], marker, linker)
            for hook in _marked(marker, linker):
                if match[1] == "spec":
                    specifications.setdefault(project, {})[hook.name] = hook
                else:
                    implementations.append((project, hook))
    for project, hook in implementations:
        if known := specifications.get(project):
            yield from _against(hook, project, known, linker)


def _project(written: str, marker: Constant, linker: Linker) -> str:
    """The name may be held by a constant."""
    named = linker.graph.constants.get(
        linker.graph.id_in(linker.graph.modules[marker.path], written)
    )
    return ((named and named.value) or written).strip("\"'")


def _marked(marker: Constant, linker: Linker) -> Iterator[_Hook]:
    graph = linker.graph
    for use in {(use.id, use.name, use.via): use for use in marker.used_by if use.via}.values():
        module = graph.modules[use.path]
        spellings = {marker.short_name, *(n for n, i in module.exports.items() if i == marker.id)}
        code: Function | Method | None
        parameters: Sequence[Parameter]
        found = linker.graph.member_at(f"{use.id}.{use.via}")
        if found and isinstance(found.member, Method):
            code, owner, member = found.member, found.owner.id, use.via
            parameters = linker.bound_parameters(found.owner, code)
        elif code := graph.functions.get(linker.graph.id_in(module, use.via)):
            owner, member, parameters = code.id, "", code.parameters
        else:
            continue
        for decorator in code.written_decorators:
            if decorator.partition("(")[0].rpartition(".")[2].lstrip("@") in spellings:
                renamed = _SPECNAME.search(decorator)
                passed = [p.name for p in parameters if p.kind in POSITIONAL and p.default is None]
                name, subject = renamed[1] if renamed else use.via, f"{use.name}.{use.via}"
                yield _Hook(name, subject, use.path, code.line, owner, member, passed, decorator)


def _against(
    hook: _Hook, project: str, known: dict[str, _Hook], linker: Linker
) -> Iterator[Problem]:
    at = hook.path, hook.line, hook.subject
    if specification := known.get(hook.name):
        for name in hook.arguments:
            if name not in specification.arguments and name != "self":
                message = Message(
                    "{} takes {}, which the specification {} lacks",
                    (hook.subject, name, specification.subject),
                )
                message = with_nearest(
                    message, name, {*specification.arguments} - {*hook.arguments}
                )
                about = specification.owner, specification.member
                yield Problem("bad-hook", message, *at, *about, parameter=name)
    elif "optionalhook=True" not in hook.decorator and not _may_be_unmarked(hook, known, linker):
        message = Message(
            "{} implements no hook: {} specifies no {}", (hook.subject, project, hook.name)
        )
        yield Problem("bad-hook", with_nearest(message, hook.name, known), *at, project, hook.name)


def _may_be_unmarked(hook: _Hook, known: dict[str, _Hook], linker: Linker) -> bool:
    """A host may collect specifications by their names, as pytest does."""
    if not linker.graph.methods_named("parse_hookspec_opts"):
        return False
    return any(hook.name in linker.graph.modules[each.path].functions for each in known.values())
