"""Django's URLconfs, with the routers of Django REST framework."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from extractor.frameworks import CannotKnow, Code, Fact, Handles, placeholder
from extractor.frameworks.builtin.django_settings import text_with_settings
from extractor.frameworks.builtin.django_views import View, view_of, viewset_routes
from extractor.frameworks.builtin.limits import Budget
from extractor.frameworks.facts import Place
from extractor.frameworks.values import spelled
from extractor.graph.grouping import grouped
from extractor.model.declarations import Call, Items, Member, Name, Value
from extractor.model.tree import Module

_PATHS = ("django.urls.path", "django.urls.re_path", "django.conf.urls.url")
_INCLUDES = ("django.urls.include", "django.conf.urls.include")
_ROUTERS = ("rest_framework*.*Router",)


class _Within(NamedTuple):
    prefix: str
    at: Place
    above: tuple[Call, ...] = ()


def read(code: Code) -> Iterator[Fact]:
    confs = {module.path: (module, found) for module, found in code.variables("urlpatterns")}
    roots = {
        root.path
        for module, variable in code.variables("ROOT_URLCONF")
        for name in code.options(variable.value)
        if (root := code.module_named(code.text(name), module.path)) and root.path in confs
    }
    for module, variable in code.variables("ROOT_URLCONF"):
        name = code.text(variable.value)
        if (root := code.module_named(name, module.path)) and root.name != name:
            folder = root.name.removesuffix(f".{name}").replace(".", "/")
            remedy = f'set `roots = ["{folder}"]` in the config'
            yield CannotKnow(variable, f"this project's imports are not followed; {remedy}")
    registered = grouped((code.origin(c.receiver), c) for c in code.calls_ending("register"))
    routes = _Routes(code, registered, Budget())
    for path in sorted(roots):
        yield from routes.of_module(confs[path][0], _Within("/", confs[path][1]))
    # The URLconf of a reusable app is included by whoever installs it.
    others = {}
    for path in confs.keys() - routes.reached:
        trial = _Routes(code, registered, routes.budget)
        others[path] = (trial, list(trial.of_module(confs[path][0], _Within("", confs[path][1]))))
    included = {p for path, (trial, _) in others.items() for p in trial.reached if p != path}
    covered: set[str] = set()
    for path in sorted(others, key=lambda each: (each in included, each)):
        if path in covered:
            continue
        trial, facts = others[path]
        covered |= trial.reached
        if roots:
            yield CannotKnow(confs[path][1], "ROOT_URLCONF is not seen to include these routes")
        start = f"/{placeholder('prefix')}" if roots else "/"
        for fact in facts:
            yield replace(fact, key=start + fact.key) if isinstance(fact, Handles) else fact


class _Routes:
    def __init__(
        self, code: Code, registered: Mapping[Call | None, list[Call]], budget: Budget
    ) -> None:
        """`registered` has the calls of `register`, by the call that made their receiver."""
        self._code, self._registered, self.budget = code, registered, budget
        self.reached: set[str] = set()

    def of_module(self, module: Module, within: _Within) -> Iterator[Fact]:
        self.reached.add(module.path)
        name = Name(f"{module.name}.urlpatterns", None, module.path)
        if self._code.variable(name):
            yield from self._patterns(name, within)
        else:
            yield CannotKnow(within.at, f"the `urlpatterns` of `{module.name}` cannot be read")

    def _patterns(self, patterns: Value, within: _Within) -> Iterator[Fact]:
        code = self._code
        for item in code.items(patterns):
            if self.budget.is_spent:
                return
            held = code.follow(item)
            if isinstance(held, Call):
                self.reached.add(held.path)
                if gap := self.budget.refusal(
                    held, len(within.above), is_cycle=held in within.above
                ):
                    yield gap
                else:
                    yield from self._call(held, _Within(within.prefix, held, (*within.above, held)))
            elif isinstance(held, Member) and (router := self._router(held.owner)):
                yield from self._of_router(router, within)
            else:
                yield CannotKnow(within.at, f"the routes of `{spelled(item)}` are made at run time")

    def _call(self, call: Call, within: _Within) -> Iterator[Fact]:
        code = self._code
        if code.matches(call, *_PATHS):
            yield from self._path(call, within)
        elif call.word == "i18n_patterns":
            is_optional = call.keywords.get("prefix_default_language") is False
            prefix = within.prefix + ("" if is_optional else f"{placeholder('language')}/")
            for each in call.arguments:
                listed = Items((each,)) if isinstance(each, Call) else each
                yield from self._patterns(listed, within._replace(prefix=prefix))
        elif call.word == "format_suffix_patterns":
            yield from self._patterns(call.argument(0), within)
        elif (factory := code.function(call.callee)) and factory.returned:
            yield from self._patterns(factory.returned[-1], within)
        else:
            yield CannotKnow(call, f"the routes of `{spelled(call)}` are made at run time")

    def _path(self, call: Call, within: _Within) -> Iterator[Fact]:
        code = self._code
        part = text_with_settings(code, call.argument(0, "route", "regex"), call.path)
        if call.word != "path":
            part = part.removeprefix("^").removesuffix("$").removesuffix(r"\Z")
        within = within._replace(prefix=within.prefix + part)
        written = call.argument(1, "view")
        held = code.follow(written)
        if isinstance(held, Call) and code.matches(held, *_INCLUDES):
            yield from self._included(held.argument(0, "arg"), within)
        elif isinstance(held, Items) or code.name(held).endswith(".urls"):
            yield from self._included(held, within)
        else:
            yield _route(within.prefix, view_of(code, written), call)

    def _included(self, written: Value, within: _Within) -> Iterator[Fact]:
        code, held = self._code, self._code.follow(written)
        if isinstance(held, Items) and isinstance(code.follow((*held.items, 0, 0)[1]), str):
            held = code.follow(held.items[0])  # The patterns, and the name of their app.
        name = held.name if isinstance(held, Name) else code.text(held)
        is_list = isinstance(held, Items) or code.items(held) != [held]
        if module := code.module_named(name, within.at.path):
            yield from self.of_module(module, within)
        elif isinstance(held, Member) and (router := self._router(held.owner)):
            yield from self._of_router(router, within)
        elif (is_list and "${" in name) or isinstance(held, Call):
            yield from self._patterns(held, within)
        else:
            target = code.name(held) if isinstance(held, Member) else name
            package = code.module_named(name.rpartition(".")[0], within.at.path)
            is_missing = isinstance(held, str) and package is not None and package.names_complete
            key = within.prefix + placeholder("...")
            yield Handles("route", key, target, within.at, missing=is_missing)
            if not is_missing:
                yield CannotKnow(within.at, f"the routes of `{target}` are not in the source")

    def _router(self, value: Value) -> Call | None:
        made = self._code.origin(value)
        is_router = made and (self._code.matches(made, *_ROUTERS) or made.word.endswith("Router"))
        return made if is_router else None

    def _of_router(self, router: Call, within: _Within) -> Iterator[Fact]:
        code = self._code
        end = "" if router.keywords.get("trailing_slash") is False else "/"
        start = within.prefix + (f"{placeholder('parent')}/" if "Nested" in router.word else "")
        for call in self._registered.get(router, ()):
            base = code.text(call.argument(0, "prefix"))
            for tail, view in viewset_routes(code, call.argument(1, "viewset"), call):
                if isinstance(view, CannotKnow):
                    yield view
                else:
                    path = f"{base}{tail}{end}"
                    yield _route(start + (path if base else path.removeprefix("/")), view, call)


def _route(key: str, view: View, at: Call) -> Handles:
    return Handles("route", key, view.target, at, view.methods, view.guards)
