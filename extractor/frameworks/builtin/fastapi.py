"""FastAPI's routes, through its routers, with their dependencies as guards."""

from collections.abc import Iterator
from typing import TypeAlias

from msgspec.structs import replace

from extractor.frameworks import Code, Fact, Guard, Handles
from extractor.frameworks.builtin.nesting import VERBS, Entry, Group, Routers, methods_in
from extractor.frameworks.code import ADDITIONS
from extractor.frameworks.facts import Target
from extractor.frameworks.guards import by_name, chosen, conditional, listed, named, one_of, unknown
from extractor.frameworks.spelling import spelled
from extractor.model.declarations import Call, Dynamic, FunctionDeclaration, Member, Pairs, Value

_VERBS = (*VERBS, "websocket")
_OF_STARLETTE = ("route", "websocket_route", "add_route", "add_websocket_route")
"""These run no dependencies, and do not get the prefix of their own router."""
_ADDERS = ("add_api_route", "add_api_websocket_route", *_OF_STARLETTE[2:])
_MOST_DEPENDENCIES = 50
_Seen: TypeAlias = dict[str, list[Guard]]
"""The dependencies of each function that one route has led to."""


def read(code: Code) -> Iterator[Fact]:
    routers = Routers(code, ("fastapi.FastAPI",), ("fastapi.APIRouter",))
    for function, call in code.decorating(*_VERBS, "api_route", *_OF_STARLETTE[:2], of_any=True):
        _add(code, routers, call, function, function)
    for call in code.occurring(*_ADDERS):
        endpoint = call.argument(1, "endpoint", "route")
        _add(code, routers, call, endpoint, code.function(endpoint))
    for call in code.occurring("include_router", "mount", "host"):
        for parent in routers.receivers(call, is_sure=call.word == "include_router"):
            _include(code, routers, parent, call)
    for call in code.occurring("frontend"):
        for parent in routers.groups(call.receiver):
            prefix = _own(code, parent)[0] + code.text(call.argument(0, "path")).rstrip("/")
            routers.leave_open(parent, prefix, call.callee, call, inherits=False)
    for owner, call in code.changes("routes"):
        for parent in routers.groups(owner) if call.word in ADDITIONS else ():
            routers.leave_open(parent, "", (None, *call.arguments)[-1], call, inherits=False)
    for path in code.paths_with("FastAPI", "APIRouter"):
        for call in code.calls_in(path):
            if (given := call.keywords.get("routes")) and call in routers.groups(call):
                routers.leave_open(call, "", given, call, inherits=False)
    doubt, replaced = "no application is seen to include this router", set(_replaced(code))
    for top in routers.tops():
        for fact in routers.routes(top, "", (), doubt):
            if isinstance(fact, Handles) and replaced:
                guards = [each for each in fact.guards if isinstance(each, Guard)]
                # Its own dependencies come before it, and go with it.
                end = max((at for at, e in enumerate(guards, 1) if e.name in replaced), default=0)
                fact = replace(fact, guards=conditional(guards[:end]) + guards[end:])
            yield fact
    yield from routers.gaps


def _replaced(code: Code) -> Iterator[str]:
    """The dependencies that the code overrides, or may take out of a router."""
    for _, call in code.changes("dependency_overrides"):
        given = code.follow(call.argument(0))
        keys = [key for key, _ in given.pairs] if isinstance(given, Pairs) else [given]
        yield from (guard.name for key in keys for guard in named(code, key))
    for owner, call in code.changes("dependencies"):
        router = code.origin(owner) or code.origin(getattr(owner, "owner", None))
        if router and call.word not in ADDITIONS:
            yield from (guard.name for guard in _own(code, router)[1])


def _include(code: Code, routers: Routers, parent: Group, call: Call) -> None:
    """A mount passes on its path alone."""
    if inherits := call.word == "include_router":
        prefix, guards = _own(code, parent)
        prefix += code.text(code.keyword(call, "prefix"))
        written, guards = call.argument(0, "router"), (*guards, *_listed(code, call))
    else:
        prefix = code.text(call.argument(0, "path")).rstrip("/") * (call.word == "mount")
        written, guards = call.argument(1, "app"), ()
    for each in code.options(written):
        children = routers.groups(each)
        routers.entries[parent] += [Entry(c, call, prefix, guards, inherits) for c in children]
        if not children:
            routers.leave_open(parent, prefix, each, call, inherits=inherits)


def _own(code: Code, router: Group) -> tuple[str, tuple[Guard, ...]]:
    """The prefix and guards that it was made with, also by the constructors of a subclass."""
    if isinstance(router, str):
        return "", ()
    call = code.passed_up(router, "fastapi")
    return code.text(code.keyword(call, "prefix")), tuple(_listed(code, call))


def _add(
    code: Code, routers: Routers, call: Call, target: Target, function: FunctionDeclaration | None
) -> None:
    is_plain = call.word in _OF_STARLETTE
    listed_methods = call.argument(2 - ("add" not in call.word) if is_plain else None, "methods")
    methods = methods_in(code, call.word if call.word in _VERBS else listed_methods, ["GET"])
    methods = ["WEBSOCKET"] if "websocket" in call.word else methods
    path, summary = code.text(call.argument(0, "path")), code.text(call.keywords.get("summary"))
    found = routers.receivers(call, is_sure="api" in call.word)
    for router in routers.groups(call.receiver) if is_plain else found:
        prefix, guards = ("", ()) if is_plain else _own(code, router)
        own = [] if is_plain else [*_listed(code, call), *_of_parameters(code, function, {})]
        own += code.guards(function, call)
        own = own if function is target else by_name(function, call, own)
        route = Handles("route", prefix + path, target, call, methods, (*guards, *own), summary)
        routers.add(router, route, inherits=not is_plain)


def _listed(code: Code, call: Call) -> list[Guard]:
    def read(each: Value) -> list[Guard]:
        return _dependency(code, each, None, {}) or [unknown(spelled(each))]

    return listed(code, code.keyword(call, "dependencies"), read)


def _of_parameters(code: Code, function: FunctionDeclaration | None, seen: _Seen) -> list[Guard]:
    if not function or function.id in seen:
        return seen[function.id] if function else []
    if len(seen) > _MOST_DEPENDENCIES:
        return [unknown("...")]
    found: list[Guard] = []
    seen[function.id] = []
    for parameter in function.parameters:
        declared, notes = code.notes(parameter.annotation)

        def read(each: Value, declared: Value = declared) -> list[Guard]:
            return _dependency(code, each, declared, seen)

        # Of several, the last counts.
        given = [chosen(code, each, read) for each in (*notes, parameter.value)]
        found += next(filter(None, reversed(given)), [])
    seen[function.id] = list(dict.fromkeys(found))
    return seen[function.id]


def _dependency(code: Code, value: Value, declared: Value, seen: _Seen) -> list[Guard]:
    """What `Depends(...)` runs: the dependencies of its own first."""
    held = code.follow(value)
    if isinstance(held, Dynamic) and held.text.isidentifier():
        return [unknown(held.text)]
    outcomes = [_depended_on(code, each, declared, seen) for each in code.origins(held)]
    return one_of(outcomes)


def _depended_on(code: Code, call: Call, declared: Value, seen: _Seen) -> list[Guard]:
    def read(each: Value) -> list[Guard]:
        made = code.follow(each)
        made = code.result(made) if isinstance(made, Call) else made
        method = Member(made, "__init__" if code.card(made) else "__call__")
        function = code.function(made) or code.function(method)
        return by_name(function, call, _of_parameters(code, function, seen)) + named(code, each)

    if not code.matches(call, "fastapi.Depends", "fastapi.Security"):
        return []
    return chosen(code, call.argument(0, "dependency") or declared, read)
