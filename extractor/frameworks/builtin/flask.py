"""Flask's routes, through its blueprints."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from extractor.frameworks import Code, Fact, Guard, Handles, placeholder
from extractor.frameworks.builtin.class_views import ClassView, View, unwrapped
from extractor.frameworks.builtin.nesting import VERBS, Entry, Group, Routers, methods_in
from extractor.frameworks.guards import by_name, conditional, listed, named
from extractor.model.declarations import Call, Dynamic, Value

_APPS, _BLUEPRINTS = ("flask.Flask", "quart.Quart"), ("flask*.Blueprint", "quart.Blueprint")
_BEFORE = ("before_request", "before_app_request")


def read(code: Code) -> Iterator[Fact]:
    routers = Routers(code, _APPS, _BLUEPRINTS)
    before = _before(code, routers)
    for function, call in code.decorating("route", *VERBS[:5], of_any=True):
        given = call.word if call.word in VERBS else code.keyword(call, "methods")
        guards = [g for g in code.guards(function, call) if not g.name.endswith(".route")]
        view = View(function, dict.fromkeys(methods_in(code, given, ["GET"]) or [""], guards))
        _add(code, routers, call, view)
    for call in code.occurring("add_url_rule"):
        for view in _views(code, call):
            _add(code, routers, call, view)
    for call in code.occurring("register_blueprint"):
        for parent in routers.receivers(call, is_sure=True):
            given = code.keyword(call, "url_prefix")
            for each in code.options(call.argument(0, "blueprint")):
                for child in routers.groups(each):
                    prefix = _slashed(
                        code.text(_own_prefix(code, child) if given is None else given)
                    )
                    own = tuple(before[child, _BEFORE[0]])
                    routers.entries[parent].append(Entry(child, call, prefix.rstrip("/"), own))
                if not routers.groups(each):
                    routers.leave_open(parent, code.text(given), each, call, inherits=True)
    for top in routers.tops():
        first = list(before[top, _BEFORE[0]])
        for group in routers.below(top):
            is_always = group is top or _is_always_registered(routers, top, group)
            first += (
                before[group, _BEFORE[1]] if is_always else conditional(before[group, _BEFORE[1]])
            )
        prefix = code.text(_own_prefix(code, top)).rstrip("/")
        doubt = "no application is seen to register this blueprint"
        for fact in routers.routes(top, prefix, tuple(first), doubt):
            if isinstance(fact, Handles):
                fact = replace(fact, key=re.sub("//+", "/", fact.key) or "/")
            yield fact
    yield from routers.gaps


def _before(code: Code, routers: Routers) -> defaultdict[tuple[Group, str], list[Guard]]:
    """By the group and the method with which they are registered."""
    found = [(call, [Guard(function.name)]) for function, call in code.decorating(*_BEFORE)]
    found += [(call, named(code, call.argument(0, "f"))) for call in code.occurring(*_BEFORE)]
    before: defaultdict[tuple[Group, str], list[Guard]] = defaultdict(list)
    changed = [
        g for owner, _ in code.changes("before_request_funcs") for g in routers.groups(owner)
    ]
    loaded = _loaded(code) if found else ()
    for call, guards in sorted(found, key=lambda each: (each[0].path, each[0].line)):
        for group in (groups := routers.receivers(call, is_sure=True)):
            is_sure = len(groups) == 1 and _follows_from(call, group) and group not in changed
            is_sure = is_sure and (call.path in loaded or call.path == getattr(group, "path", ""))
            before[group, call.word] += guards if is_sure else conditional(guards)
    return before


def _loaded(code: Code) -> set[str | None]:
    """The files that are always imported. One with routes is taken to be loaded somehow."""
    imports = [each for module in code.model.modules for each in module.imports]
    found = {each.path for each in imports if not (each.guarded or each.type_only)}
    found.update([parent for module in code.model.modules for parent in module.parents])
    return found | {*code.paths_with("route", "add_url_rule", "register_blueprint")}


def _follows_from(call: Call, group: Group) -> bool:
    """Whether the call is made whenever the group is."""
    if isinstance(group, str):
        return not call.branch
    return call.branch in (0, group.branch) and call.within in ("", group.within)


def _is_always_registered(routers: Routers, top: Group, group: Group) -> bool:
    sure = [top]
    for parent in sure:
        for held, at, *_ in routers.entries.get(parent, ()):
            if isinstance(held, Call) and isinstance(at, Call) and held not in sure:
                sure += [held] * _follows_from(at, parent)
    return group in sure


def _add(code: Code, routers: Routers, call: Call, view: View) -> None:
    rule = _slashed(code.text(call.argument(0, "rule")))
    for group in routers.receivers(call, is_sure=call.word == "add_url_rule"):
        for route in view.routes(rule, call):
            routers.add(group, route)


def _own_prefix(code: Code, group: Group) -> Value:
    is_blueprint = isinstance(group, Call) and code.matches(group, *_BLUEPRINTS)
    return code.keyword(group, "url_prefix") if is_blueprint and isinstance(group, Call) else None


def _slashed(path: str) -> str:
    return path if path[:1] in ("", "/", "$") else f"/{path}"


def _views(code: Code, call: Call) -> Iterator[View]:
    given = code.keyword(call, "methods")
    if not (written := call.argument(2, "view_func")):  # It is given one elsewhere.
        endpoint = code.text(call.argument(1, "endpoint"))
        yield View(placeholder(endpoint), {m: [] for m in methods_in(code, given, ["GET"])})
    for view, wrappers in unwrapped(code, written):
        guards = [guard for each in wrappers for guard in named(code, each)]
        held = code.follow(view)
        if isinstance(held, Call) and held.word == "as_view" and (card := code.card(held.receiver)):
            cls = ClassView(code, card, ("flask.", "quart."))
            guards += listed(code, cls.attribute("decorators"))[::-1]
            defined = [verb.upper() for verb in VERBS if cls.declares(verb)]
            methods = methods_in(code, given or cls.attribute("methods"), defined or ["GET"])
            inner = {m: cls.along("dispatch_request", m) + cls.along(m.lower(), m) for m in methods}
            yield View(card, {m: guards + own for m, own in inner.items()} or {"": guards})
        else:  # A view object may name its own methods.
            methods = methods_in(code, given, [] if isinstance(held, (Call, Dynamic)) else ["GET"])
            function = code.function(view)
            guards += by_name(function, call, code.guards(function))
            yield View(view, dict.fromkeys(methods or [""], guards))
