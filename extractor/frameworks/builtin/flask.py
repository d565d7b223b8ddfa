"""Flask's routes, through its blueprints."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from extractor.frameworks import CannotKnow, Code, Fact, Handles, placeholder
from extractor.frameworks.builtin.nesting import Inclusion, Nesting
from extractor.frameworks.values import spelled
from extractor.model.declarations import Call, Name, Value

_APPS, _BLUEPRINTS = ("flask.Flask", "quart.Quart"), ("flask*.Blueprint", "quart.Blueprint")
_VERBS = ("get", "post", "put", "patch", "delete")


def read(code: Code) -> Iterator[Fact]:
    nesting = Nesting()
    before: defaultdict[object, tuple[str, ...]] = defaultdict(tuple)
    for function, call in code.decorated_ending("before_request"):
        before[_group(code, call.receiver)] += (function.name,)
    for function, call in code.decorated_ending("route", *_VERBS):
        if group := _group(code, call.receiver):
            methods = [call.word.upper()] if call.word in _VERBS else _methods(code, call)
            guards = [name for name in code.wrappers(function, call) if name[-6:] != ".route"]
            route = Handles("route", _rule(code, call), function, call, methods or ["GET"], guards)
            nesting.entries[group].append(route)
    for call in code.calls_ending("add_url_rule"):
        if view := call.argument(2, "view_func"):
            nesting.entries[_group(code, call.receiver) or call].append(_added(code, call, view))
    for call in code.calls_ending("register_blueprint"):
        for each in code.options(call.argument(0, "blueprint")):
            if child := _group(code, each):
                given = call.keywords.get("url_prefix")
                prefix = _own_prefix(code, child) if given is None else code.text(given)
                inclusion = Inclusion(child, call, _slashed(prefix).rstrip("/"), before[child])
                nesting.include(_group(code, call.receiver) or call, inclusion)
            else:
                yield CannotKnow(call, f"the routes of `{spelled(each)}` are made at run time")
    has_app = any(code.paths_with("Flask", "Quart"))
    for top in nesting.tops():
        prefix = _own_prefix(code, top).rstrip("/")
        if has_app and isinstance(top, Call) and code.matches(top, *_BLUEPRINTS):
            yield CannotKnow(top, "no application is seen to register this blueprint")
            prefix = placeholder("prefix") + prefix
        for fact in nesting.walk(top, prefix, before[top]):
            if isinstance(fact, Handles):
                yield replace(fact, key=re.sub("//+", "/", fact.key) or "/")
            else:
                yield fact


def _group(code: Code, value: Value) -> object:
    """The call that made it, or else the parameter that holds it. None for anything else."""
    made = code.origin(value)
    if made and code.matches(made, *_APPS, *_BLUEPRINTS):
        return made
    return code.name(value) if code.matches(value, *_APPS, *_BLUEPRINTS) else None


def _own_prefix(code: Code, group: object) -> str:
    is_blueprint = isinstance(group, Call) and code.matches(group, *_BLUEPRINTS)
    return (
        code.text(group.keywords.get("url_prefix"))
        if is_blueprint and isinstance(group, Call)
        else ""
    )


def _slashed(path: str) -> str:
    return path if path[:1] in ("", "/", "$") else f"/{path}"


def _rule(code: Code, call: Call) -> str:
    return _slashed(code.text(call.argument(0, "rule")))


def _methods(code: Code, call: Call) -> list[str]:
    return [method.upper() for method in code.strings(call.keywords.get("methods"))]


def _added(code: Code, call: Call, view: Value) -> Handles:
    held, methods, rule = code.follow(view), _methods(code, call), _rule(code, call)
    if isinstance(held, Call) and held.word == "as_view" and (card := code.card(held.receiver)):
        defined = {method.name for each in code.lineage(card) for method in each.methods}
        listed, decorators = (code.attribute(card, name) for name in ("methods", "decorators"))
        methods = methods or code.strings(listed.value if listed else None)
        methods = methods or [verb.upper() for verb in _VERBS if verb in defined]
        guards = [code.name(each) for each in code.items(decorators.value if decorators else None)]
        return Handles("route", rule, card, call, methods or ["GET"], guards[::-1])
    methods = methods or ["GET"] * isinstance(held, Name)  # A view object may name its own.
    return Handles("route", rule, view, call, methods, code.wrappers(code.function(view)))
