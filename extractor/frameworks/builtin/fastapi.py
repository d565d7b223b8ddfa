"""FastAPI's routes, through its routers, with their dependencies as guards."""

from collections.abc import Iterator
from itertools import islice

from extractor.frameworks import CannotKnow, Code, Fact, Handles, placeholder
from extractor.frameworks.builtin.nesting import Inclusion, Nesting
from extractor.frameworks.facts import Target
from extractor.frameworks.values import spelled
from extractor.model.declarations import Call, FunctionDeclaration, Member, Value

_APP, _ROUTER = "fastapi.FastAPI", "fastapi.APIRouter"
_VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "trace", "websocket")
_ADDERS = ("add_api_route", "add_route", "add_api_websocket_route", "add_websocket_route")


def read(code: Code) -> Iterator[Fact]:
    nesting = Nesting()
    for function, call in code.decorated_ending(*_VERBS, "api_route", "route"):
        if router := _router(code, call.receiver):
            nesting.entries[router].append(_route(code, call, function, function))
    for call in code.calls_ending(*_ADDERS):
        if router := _router(code, call.receiver):
            endpoint = call.argument(1, "endpoint", "route")
            nesting.entries[router].append(_route(code, call, endpoint, code.function(endpoint)))
    for call in code.calls_ending("include_router", "mount"):
        is_mount = call.word == "mount"
        # An application is often handed to the function that fills it.
        parent = _router(code, call.receiver) or call
        written = call.argument(1, "app") if is_mount else call.argument(0, "router")
        prefix = code.text(call.argument(0, "path") if is_mount else call.keywords.get("prefix"))
        for each in code.options(written):
            if child := _router(code, each):
                own_prefix, own_guards = _own(code, child)
                guards = (*_listed(code, call), *own_guards)
                nesting.include(parent, Inclusion(child, call, prefix + own_prefix, guards))
            elif not is_mount:
                yield CannotKnow(call, f"the routes of `{spelled(each)}` are made at run time")
    has_app = any(code.paths_with("FastAPI"))
    for top in nesting.tops():
        prefix, guards = _own(code, top)
        if has_app and isinstance(top, Call) and code.matches(top, _ROUTER):
            yield CannotKnow(top, "no application is seen to include this router")
            prefix = placeholder("prefix") + prefix
        yield from nesting.walk(top, prefix, guards)


def _router(code: Code, value: Value) -> object:
    """The call that made it, or else the parameter that holds it. None if it is no router."""
    if isinstance(value, Member) and value.name == "router" and code.matches(value.owner, _APP):
        value = value.owner
    made = code.origin(value)
    if made and code.matches(made, _APP, _ROUTER):
        return made
    return code.name(value) if code.matches(value, _APP, _ROUTER) else None


def _own(code: Code, router: object) -> tuple[str, tuple[str, ...]]:
    """The prefix and guards that it was made with."""
    if isinstance(router, Call) and code.matches(router, _APP, _ROUTER):
        calls = [router, *_constructor_calls(code, router)]
        prefixes = (code.text(call.keywords.get("prefix")) for call in calls)
        prefix = code.text(router.keywords.get("prefix")) or next(
            (each for each in prefixes if each and "${" not in each), ""
        )
        return prefix, tuple(guard for call in calls for guard in _listed(code, call))
    return "", ()


def _constructor_calls(code: Code, router: Call) -> Iterator[Call]:
    """The `super().__init__(...)` by which a subclass gives each of its routers a guard."""
    card = code.card(router.callee)
    for owner in code.lineage(card) if card else ():
        file = code.file(owner.path)
        if constructor := file.functions.get(f"{owner.name}.__init__"):
            later = (c for c in file.calls if c.word == "__init__" and c.line > constructor.line)
            yield from islice(later, 1)


def _route(code: Code, call: Call, target: Target, function: FunctionDeclaration | None) -> Handles:
    methods = [call.word] if call.word in _VERBS else code.strings(call.keywords.get("methods"))
    methods = ["websocket"] if "websocket" in call.word else methods or ["get"]
    guards = [*_listed(code, call), *code.wrappers(function, call)]
    for parameter in function.parameters if function else ():
        declared, notes = code.notes(parameter.annotation)
        for each in (*notes, parameter.value):
            if dependency := _dependency(code, each):
                guards.append(code.name(dependency.argument(0, "dependency") or declared))
    key = code.text(call.argument(0, "path"))
    summary = code.text(call.keywords.get("summary"))
    return Handles("route", key, target, call, [m.upper() for m in methods], guards, summary)


def _dependency(code: Code, value: Value) -> Call | None:
    held = code.follow(value)
    is_one = isinstance(held, Call) and code.matches(held, "fastapi.Depends", "fastapi.Security")
    return held if isinstance(held, Call) and is_one else None


def _listed(code: Code, call: Call) -> tuple[str, ...]:
    found = [(_dependency(code, e), e) for e in code.items(call.keywords.get("dependencies"))]
    return tuple(code.name(d.argument(0, "dependency") if d else each) for d, each in found)
