"""Django's URLconfs, with the routers of Django REST framework."""

import re
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from extractor.frameworks import CannotKnow, Code, Fact, Guard, Handles, placeholder
from extractor.frameworks.builtin.class_views import View
from extractor.frameworks.builtin.django_apps import Apps
from extractor.frameworks.builtin.django_settings import (
    ViewDefaults,
    text_with_settings,
    view_defaults,
)
from extractor.frameworks.builtin.django_views import DjangoView, views_of
from extractor.frameworks.builtin.django_viewsets import viewset_routes
from extractor.frameworks.builtin.limits import Budget
from extractor.frameworks.facts import Place
from extractor.frameworks.guards import unknown
from extractor.frameworks.spelling import spelled
from extractor.graph.grouping import grouped
from extractor.model.declarations import Call, Either, Items, Member, Name, Sum, Value
from extractor.model.tree import Module

_PATHS = ("django.urls.path", "django.urls.re_path", "django.conf.urls.url")
_WORDS = ("path", "re_path", "url")
_INCLUDES = ("django.urls.include", "django.conf.urls.include")
_ROUTERS = ("rest_framework*.*Router",)
_API_ROOT = "rest_framework.routers.APIRootView"
_Start = TypeVar("_Start", str, tuple[str, int])


class _Within(NamedTuple):
    prefix: str
    at: Place
    above: tuple[Call, ...] = ()
    guards: tuple[Guard, ...] = ()

    def routes(self, tail: str, view: View, at: Call) -> Iterator[Handles]:
        for route in view.routes(self.prefix + tail, at):
            yield replace(route, guards=(*self.guards, *route.guards))


def read(code: Code) -> Iterator[Fact]:
    code.library_results["get_app_config"] = Apps(code).config_given_by
    confs = {module.path: (module, found) for module, found in code.variables("urlpatterns")}
    roots: set[str] = set()
    for module, variable in code.variables("ROOT_URLCONF"):
        for name in map(code.text, code.options(variable.value)):
            root = code.module_named(name, module.path)
            roots.update([root.path] if root and root.path in confs else [])
            if root and root.name != name:
                folder = root.name.removesuffix(f".{name}").replace(".", "/")
                remedy = f'set `roots = ["{folder}"]` in the config'
                yield CannotKnow(variable, f"this project's imports are not followed; {remedy}")
    registered = grouped(_registrations(code))
    routes = _Routes(code, registered)
    for path in sorted(roots):
        yield from routes.of_module(confs[path][0], _Within("/", confs[path][1]))
    # The URLconf of a reusable app is included by whoever installs it.
    start, gap = f"/{placeholder('prefix')}", "ROOT_URLCONF is not seen to include these routes"
    for path, facts in routes.outermost(
        sorted(confs),
        lambda trial, path: trial.of_module(
            confs[path][0], _Within(start if roots else "/", confs[path][1])
        ),
    ):
        yield from (*[CannotKnow(confs[path][1], gap)] * bool(roots), *facts)
    yield from routes.leftovers(start)


def _registrations(code: Code) -> Iterator[tuple[Call | None, Call]]:
    """Each call that adds to a router, with the call that made the router."""
    for call in code.occurring("register", "extend"):
        router = call.receiver
        if isinstance(router, Member) and router.name == "registry":
            yield code.origin(router.owner), call
        elif call.word == "register" or _is_router(code, code.origin(router)):
            yield code.origin(router), call


def _place(call: Call) -> tuple[str, int]:
    return call.path, call.line


def _is_router(code: Code, made: Call | None) -> bool:
    return bool(made and (code.matches(made, *_ROUTERS) or made.word.endswith("Router")))


class _Routes:
    def __init__(self, code: Code, registered: Mapping[Call | None, list[Call]]) -> None:
        self._code, self._registered, self._budget = code, registered, Budget()
        self.reached: set[str | tuple[str, int]] = set()
        """The files of URLconfs, and the places of calls."""
        self._defaults_by_unit: dict[str, ViewDefaults] = {}

    def _defaults(self, at: Call) -> ViewDefaults:
        if (unit := self._code.modules[at.path].unit) not in self._defaults_by_unit:
            self._defaults_by_unit[unit] = view_defaults(self._code, at.path)
        return self._defaults_by_unit[unit]

    def of_module(self, module: Module, within: _Within) -> Iterator[Fact]:
        self.reached.add(module.path)
        name = Name(f"{module.name}.urlpatterns", None, module.path)
        if self._code.variable(name):
            yield from self._patterns(name, within)
        else:
            yield CannotKnow(within.at, f"the `urlpatterns` of `{module.name}` cannot be read")

    def outermost(
        self, starts: list[_Start], follow: "Callable[[_Routes, _Start], Iterator[Fact]]"
    ) -> Iterator[tuple[_Start, list[Fact]]]:
        """Of these, the ones that are not yet reached and that no other includes."""
        trials = {}
        for start in (each for each in starts if each not in self.reached):
            trial = copy(self)
            trial.reached = set()
            trials[start] = trial.reached, list(follow(trial, start))
        included = {e for start, (reached, _) in trials.items() for e in reached if e != start}
        for start in sorted(trials, key=included.__contains__):
            if start not in self.reached:
                self.reached |= trials[start][0]
                yield start, trials[start][1]

    def leftovers(self, prefix: str) -> Iterator[Fact]:
        """The patterns and viewsets to which no URLconf is seen to lead."""
        code, gap = self._code, "no URLconf is seen to include these routes"
        loose = {_place(c): c for c in code.calls_anywhere(*_WORDS) if code.matches(c, *_PATHS)}
        for router, registered in self._registered.items():
            if router and code.matches(router, *_ROUTERS):
                loose[_place(router)] = router
            for call in () if _is_router(code, router) else registered:
                if code.matches(call.argument(1, "viewset"), "rest_framework.*ViewSet*"):
                    yield CannotKnow(call, gap)
                    yield from self._of_viewset(call, "/", _Within(prefix, call))

        def follow(trial: _Routes, place: tuple[str, int]) -> Iterator[Fact]:
            read = trial._patterns if loose[place].word in _WORDS else trial._of_router
            return read(loose[place], _Within(prefix, loose[place]))

        for place, facts in self.outermost(list(loose), follow):
            call = loose[place]
            owner = code.index.owner(f"{code.modules[call.path].unit}:{call.within}")
            # The route of the admin site stands for those of its models.
            is_covered = owner and any(re.match(r"django\..*Admin", each) for each in owner.mro)
            yield from (CannotKnow(call, gap), *([] if is_covered else facts))

    def _patterns(self, patterns: Value, within: _Within) -> Iterator[Fact]:
        code = self._code
        for written in code.items(patterns):
            for item in code.rounds(written):
                if self._budget.is_spent:
                    return
                held = code.follow(item)
                owner = (
                    held.receiver if isinstance(held, Call) and held.word == "get_urls" else None
                )
                router = code.origin(held.owner if isinstance(held, Member) else owner)
                if router and _is_router(code, router):
                    yield from self._of_router(router, within)
                elif not isinstance(held, Call):
                    yield CannotKnow(
                        within.at, f"the routes of `{spelled(item)}` are made at run time"
                    )
                elif gap := self._budget.refusal(
                    held, len(within.above), is_cycle=held in within.above
                ):
                    yield gap
                else:
                    self.reached.update([held.path, _place(held)])
                    yield from self._call(
                        held, within._replace(at=held, above=(*within.above, held))
                    )

    def _call(self, call: Call, within: _Within) -> Iterator[Fact]:
        code = self._code
        if code.matches(call, *_PATHS):
            yield from self._path(call, within)
        elif call.word == "i18n_patterns":
            is_optional = call.keywords.get("prefix_default_language") is False
            prefix = within.prefix + ("" if is_optional else f"{placeholder('language')}/")
            yield from self._patterns(Sum(call.arguments), within._replace(prefix=prefix))
        elif call.word == "format_suffix_patterns":
            yield from self._patterns(call.argument(0), within)
        elif (result := code.result(call)) is not call:
            # A function that is handed patterns may wrap their views.
            given = [code.follow(item) for each in call.arguments for item in code.items(each)]
            if any(isinstance(each, Call) and code.matches(each, *_PATHS) for each in given):
                within = within._replace(guards=(*within.guards, unknown(f"{call.word}()")))
            yield from self._included(result, within)
        else:
            yield CannotKnow(call, f"the routes of `{spelled(call)}` are made at run time")

    def _includes(self, view: Value) -> bool:
        held, name = self._code.follow(view), self._code.name
        is_named = re.search(r"\.urls$", name(view)) or re.search(r"(include|\.urls)$", name(held))
        return isinstance(held, Items) or bool(is_named and not self._code.function(view))

    def _path(self, call: Call, within: _Within) -> Iterator[Fact]:
        code = self._code
        part = text_with_settings(code, call.argument(0, "route", "regex"), call.path)
        if call.word != "path":
            part = part.removeprefix("^").removesuffix("$").removesuffix(r"\Z")
        written = call.argument(1, "view")
        held = code.follow(written)
        if self._includes(written):
            is_plain = isinstance(held, Call) and code.matches(held, *_INCLUDES)
            inner = held.argument(0, "arg") if isinstance(held, Call) and is_plain else written
            yield from self._included(inner, within._replace(prefix=within.prefix + part))
        else:
            for view in views_of(code, written, call, self._defaults(call)):
                yield from within.routes(part, view, call)

    def _included(self, written: Value, within: _Within) -> Iterator[Fact]:
        code = self._code
        for option in code.options(written):
            held = code.follow(option)
            if isinstance(held, Items) and held.items[1:] and not self._is_pattern(held.items[1]):
                held = code.follow(held.items[0])  # The patterns, and the name of their app.
            name = held.name if isinstance(held, Name) else code.text(held)
            if module := code.module_named(name, within.at.path):
                yield from self.of_module(module, within)
                continue
            facts = [] if isinstance(held, (str, Name)) else list(self._patterns(held, within))
            is_listed = isinstance(held, (Items, Sum, Either))
            if is_listed or any(isinstance(each, Handles) for each in facts):
                yield from facts
                continue
            target = code.name(held) if isinstance(held, (Member, Call)) else name
            package = code.module_named(name.rpartition(".")[0], within.at.path)
            is_missing = isinstance(held, str) and package is not None and package.names_complete
            key = within.prefix + placeholder("...")
            yield Handles("route", key, target, within.at, missing=is_missing)
            if not is_missing:
                yield CannotKnow(within.at, f"the routes of `{target}` are not in the source")

    def _is_pattern(self, value: Value) -> bool:
        return isinstance(self._code.follow(value), Call)

    def _of_router(self, router: Call, within: _Within) -> Iterator[Fact]:
        code = self._code
        slash = code.follow(
            router.argument(None if "Nested" in router.word else 0, "trailing_slash")
        )
        end = "" if slash is False else "/"
        start = f"{placeholder('parent')}/" if "Nested" in router.word else ""
        card = code.card(router.callee)
        own = ("routes", "get_urls", "get_routes", "register", "urls")
        if card and any(code.index.member(card, name) for name in own):
            yield CannotKnow(router, f"`{card.short_name}` may make other routes than these")
        if code.matches(router, "rest_framework.DefaultRouter") and not (
            card and code.attribute(card, "include_root_view")
        ):
            guards = DjangoView(code, _API_ROOT, {}, self._defaults(router)).guards({"GET": "get"})
            yield from within.routes("", View(_API_ROOT, guards), router)
        for call in self._calls_of(router, []):
            yield from self._of_viewset(call, end, within._replace(prefix=within.prefix + start))

    def _of_viewset(self, call: Call, end: str, within: _Within) -> Iterator[Fact]:
        code, written = self._code, call.argument(1, "viewset") or call.argument(0)
        base = code.text(call.argument(0, "prefix")) if call.argument(1, "viewset") else ""
        for option in code.options(written):
            card = code.card(option)
            outside = [(f"/{placeholder('...')}", View(option, {"": []}))]
            for tail, view in viewset_routes(code, card, self._defaults(call)) if card else outside:
                if "${...}" in tail:
                    yield CannotKnow(call, f"not all of `{spelled(option)}` is in the source")
                path = f"{base}{tail}{end}"
                yield from within.routes(path if base else path.removeprefix("/"), view, call)

    def _calls_of(self, router: Call, merged: list[Call]) -> Iterator[Call]:
        """What is registered with it, and with the routers that are merged into it."""
        self.reached.add(_place(router))
        merged.append(router)
        for call in self._registered.get(router, ()):
            given = call.argument(0)
            other = self._code.origin(
                given.owner if isinstance(given, Member) and given.name == "registry" else given
            )
            if call.word == "register" or not (other and _is_router(self._code, other)):
                yield call
            elif other not in merged:
                yield from self._calls_of(other, merged)
