"""All that the model knows about a function, a member, a constant or a module."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from extractor.graph.doubts import Completeness, Doubts
from extractor.graph.graph import Graph
from extractor.graph.listing import Omission
from extractor.graph.members import ClassMember
from extractor.graph.names import steps
from extractor.graph.trails import Hop
from extractor.model.cards import Attribute, Field, Method, Use
from extractor.model.definitions import Constant, Function
from extractor.model.sites import Call, UnresolvedCall
from extractor.model.tree import Module

Code = Function | Constant | Module | ClassMember


class Related(Struct, frozen=True):
    """Something else with a name. What lies outside the workspace has no place."""

    name: str
    path: str | None = None
    line: int | None = None


class CodeProfile(Struct, frozen=True, kw_only=True):
    schema: int = 1
    kind: Literal["function", "method", "attribute", "constant", "module"]
    name: str
    id: str | None
    unit: str
    path: str
    line: int
    record: Function | Constant | Module | Method | Attribute | Field
    """As `extract` has it."""
    contents: tuple[Related, ...] = ()
    """What a module defines."""
    overrides: tuple[Related, ...] = ()
    overridden_by: tuple[Related, ...] = ()
    callers: tuple[Call, ...] = ()
    callers_through_bases: tuple[Call, ...] = ()
    """Calls of a method that it overrides, which run it if the object is of its class."""
    callees: tuple[Call, ...] = ()
    unresolved_callees: tuple[UnresolvedCall, ...] = ()
    users: tuple[Related, ...] = ()
    """Those that name, read or import it without calling it."""
    doubts: Doubts = Doubts((), (), ())
    reached_by: tuple[Hop, ...] = ()
    """The steps to it that are no plain calls, such as that from a signal to its listener."""
    reaches: tuple[Hop, ...] = ()
    """Likewise from it, with the calls that may run an override."""
    omissions: dict[str, tuple[Omission, ...]] = {}
    """What its `users` and `callees` may lack."""


def code_profile(code: Code, completeness: Completeness) -> CodeProfile:
    graph = completeness.graph
    if isinstance(code, ClassMember):
        found = _of_member(code, graph)
    else:
        found = _of_module(code, graph) if isinstance(code, Module) else _of_definition(code, graph)
    stop = completeness.trails.stop(found.id or found.path)
    callers, callees = completeness.callers(stop), completeness.callees(stop)
    through = {
        (hop.path, hop.line, hop.target.id) for hop in callers.known if hop.how == "override"
    }
    hooks = dict.fromkeys(hop.target.id for hop in callers.known if hop.how == "override")
    calls = [c for i in hooks for c in graph.calls_of(i) if (c.path, c.line, i) in through]
    told = {(each.path, each.line) for each in found.users} | {(c.path, c.line) for c in calls}
    return replace(
        found,
        callers_through_bases=tuple(calls),
        doubts=completeness.doubts(steps(found.name)[-1]),
        reached_by=tuple(
            hop
            for hop in callers.known
            if hop.how not in ("call", "constructor")
            and (hop.how == "task" or (hop.path, hop.line) not in told)
        ),
        reaches=tuple(hop for hop in callees.known if hop.how != "call" or hop.overrides),
        omissions={"users": tuple(callers.omissions), "callees": tuple(callees.omissions)},
    )


def _of_definition(code: Function | Constant, graph: Graph) -> CodeProfile:
    is_function = isinstance(code, Function)
    uses = [use for use in code.used_by if use.kind != "calls" or not is_function]
    return CodeProfile(
        kind="function" if is_function else "constant",
        name=code.name,
        id=code.id,
        unit=code.unit,
        path=code.path,
        line=code.line,
        record=code,
        callers=tuple(graph.calls_of(code.id)),
        callees=tuple(graph.calls_within(code)) if isinstance(code, Function) else (),
        unresolved_callees=tuple(graph.unresolved_calls_within(code))
        if isinstance(code, Function)
        else (),
        users=tuple(map(_user, uses)),
    )


def _of_member(code: ClassMember, graph: Graph) -> CodeProfile:
    card, member = code.owner, code.member
    namesakes = graph.methods_named(member.name) if isinstance(member, Method) else ()
    above = [(c, m) for c, m in namesakes if c is not card and c.id in card.mro_ids]
    below = [(c, m) for c, m in namesakes if c is not card and card.id in c.mro_ids]
    overrides = [Related(f"{c.name}.{m.name}", c.path, m.line) for c, m in above]
    if isinstance(member, Method) and member.overrides and not above:
        overrides.append(Related(f"{member.overrides}.{member.name}"))
    own = [call for call in graph.calls_within(card) if call.caller_id == code.id]
    callers = graph.calls_of(code.id)
    if member.name in graph.conventions(card.language).constructors:
        overriding = {c.id for c, _ in below}
        built = [card, *[c for c in graph.subclasses(card.id) if overriding.isdisjoint(c.mro_ids)]]
        callers = [*callers, *[call for each in built for call in graph.calls_of(each.id)]]
    return CodeProfile(
        kind="method" if isinstance(member, Method) else "attribute",
        name=code.name,
        id=code.id,
        unit=card.unit,
        path=card.path,
        line=code.line,
        record=member,
        overrides=tuple(overrides),
        overridden_by=tuple(Related(f"{c.name}.{m.name}", c.path, m.line) for c, m in below),
        callers=tuple(callers),
        callees=tuple(own),
        unresolved_callees=tuple(
            c for c in graph.unresolved_calls_within(card) if c.caller == code.name
        ),
        users=tuple(
            Related(each.user, each.path, each.line) for each in graph.accesses_of(code.id)
        ),
    )


def _of_module(module: Module, graph: Graph) -> CodeProfile:
    cards = [card for card in graph.cards_in(module.path) if not card.local]
    defined = [Related(card.name, card.path, card.line) for card in cards]
    defined += [
        Related(each.name, each.path, each.line) for each in graph.definitions_in(module.path)
    ]
    importers = [
        Related(other.name, other.path, found.line)
        for other in graph.model.modules
        for found in other.imports
        if found.path == module.path
    ]
    return CodeProfile(
        kind="module",
        name=module.name,
        id=None,
        unit=module.unit,
        path=module.path,
        line=1,
        record=module,
        contents=tuple(sorted(defined, key=lambda each: each.line or 0)),
        callers=tuple(
            call
            for call in graph.model.calls
            if call.path != module.path and _path_of(call.callee_id, graph) == module.path
        ),
        callees=tuple(c for c in graph.calls_within(module) if c.caller_id is None),
        users=tuple(dict.fromkeys(importers)),
    )


def _path_of(any_id: str, graph: Graph) -> str | None:
    found = graph.holder(any_id)
    return found.path if found else None


def _user(use: Use) -> Related:
    note = " (in a string)" if use.kind == "string" else ""
    return Related(
        f"{use.name}.{use.via}{note}" if use.via else use.name + note, use.path, use.line
    )
