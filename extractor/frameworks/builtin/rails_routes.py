"""Rails' routes, with the filters of their controllers as guards."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from extractor.frameworks import CannotKnow, Code, Fact, Guard, Handles, placeholder
from extractor.frameworks.builtin.limits import Budget
from extractor.frameworks.builtin.rails_names import Names, camelized, statements
from extractor.frameworks.spelling import spelled
from extractor.model.cards import Card
from extractor.model.declarations import Call, Member, Name, Value

_VERBS = ("get", "post", "put", "patch", "delete", "options", "head", "match")
_ACTIONS = {
    "index": ("collection", "", ["GET"]),
    "create": ("collection", "", ["POST"]),
    "new": ("collection", "new", ["GET"]),
    "edit": ("member", "edit", ["GET"]),
    "show": ("member", "", ["GET"]),
    "update": ("member", "", ["PATCH", "PUT"]),
    "destroy": ("member", "", ["DELETE"]),
}
_GUARDING = ("authenticate", "authenticated", "unauthenticated", "constraints")
_GROUPING = ("defaults", "devise_scope", "as", "with_options", "each", "shallow", *_GUARDING)
_NO_ROUTES = ("direct", "resolve", "default_url_options", "require", "require_relative", "extend")
_FILTERS = ("before_action", "prepend_before_action", "append_before_action", "around_action")
_OPTIONS = re.compile(
    "to|as|via|on|action|controller|constraints|defaults|format|path|anchor|at|module|protocol"
)


class _Scope(Struct, frozen=True):
    path: str = ""
    module: str = ""
    controller: str = ""
    guards: tuple[str, ...] = ()
    places: dict[str, str] = {}
    """Within a resource: its paths for `member`, `collection` and `new`."""
    shallow_path: str = ""
    is_shallow: bool = False
    options: dict[str, Value] = {}
    above: tuple[Call, ...] = ()


def read(code: Code) -> Iterator[Fact]:
    routes = _Routes(code)
    for call in code.calls_ending("draw", "append", "prepend"):
        if isinstance(table := call.receiver, Call) and table.word == "routes":
            owner = code.name(table.receiver)
            scope = _Scope()
            if owner.endswith("Engine"):
                path, module = placeholder(owner), owner.rpartition("::")[0].replace("::", "/")
                scope = _Scope(path, module, shallow_path=path)
            yield from routes.walk(call.block, scope)


def _joined(*parts: str) -> str:
    return "/".join(part.strip("/") for part in parts if part.strip("/"))


class _Routes:
    def __init__(self, code: Code) -> None:
        self._code, self._names, self._budget = code, Names(code), Budget()
        self._concerns: dict[str, Call] = {}
        self._filters: dict[str, list[Call]] = {}

    def walk(self, calls: Iterable[Call], scope: _Scope) -> Iterator[Fact]:
        for call in calls:
            if self._budget.is_spent:
                return
            if gap := self._budget.refusal(call, len(scope.above), is_cycle=call in scope.above):
                yield gap
            else:
                yield from self._statement(call, replace(scope, above=(*scope.above, call)))

    def _statement(self, call: Call, scope: _Scope) -> Iterator[Fact]:
        code, word = self._code, call.word
        first = code.text(call.argument(0))
        if word in (*_VERBS, "root"):
            yield from self._route(call, scope)
        elif word in ("resources", "resource"):
            for name in call.arguments:
                yield from self._resource(code.text(name), call, scope)
        elif word in ("namespace", "scope", "controller"):
            yield from self.walk(call.block, self._scoped(call, scope))
        elif word in scope.places:
            yield from self.walk(call.block, replace(scope, path=scope.places[word]))
        elif word == "concern":
            self._concerns[first] = call
        elif word == "concerns":
            yield from self._concerned(call.arguments, scope)
        elif word == "draw" and (drawn := self._drawn(first, call)):
            yield from self.walk(code.file(drawn).calls, scope)
        elif word == "mount":
            yield from self._mount(call, scope)
        elif word in _GROUPING and call.block:
            guard = f"{word} {first if isinstance(call.argument(0), str) else self._what(call)}"
            is_guard = word in _GUARDING and bool(call.arguments or word != "constraints")
            inner = replace(
                scope,
                guards=(*scope.guards, guard.strip()) if is_guard else scope.guards,
                is_shallow=scope.is_shallow or word == "shallow",
                options=scope.options | call.keywords if word == "with_options" else scope.options,
            )
            yield from self.walk(call.block, inner)
        elif word not in _NO_ROUTES and not word.endswith("="):
            yield CannotKnow(call, f"the routes of `{spelled(call.callee)}` are made at run time")
            yield from self.walk(
                call.block, replace(scope, path=_joined(scope.path, placeholder(word)))
            )

    def _what(self, call: Call) -> str:
        given = call.argument(0)
        return self._code.name(given).removesuffix(".new") if given else ""

    def _drawn(self, name: str, call: Call) -> str | None:
        path = f"{call.path.rpartition('config/')[0]}config/routes/{name}.rb"
        return path if path in self._code.modules else None

    def _concerned(self, names: Iterable[Value], scope: _Scope) -> Iterator[Fact]:
        for name in (each for listed in names for each in self._code.strings(listed)):
            if name in self._concerns:
                yield from self.walk(self._concerns[name].block, scope)

    def _scoped(self, call: Call, scope: _Scope) -> _Scope:
        text, says, first = self._code.text, call.keywords.get, call.argument(0)
        if call.word == "controller":
            return replace(scope, controller=text(first))
        path = text(says("path", first))
        module = text(says("module", first if call.word == "namespace" else None))
        is_in_resource = bool(scope.places)
        return replace(
            scope,
            path=_joined(scope.path, path),
            module=_joined(scope.module, module),
            controller=text(says("controller")) or scope.controller,
            shallow_path=_joined(
                scope.shallow_path, text(says("shallow_path")) or path * (not is_in_resource)
            ),
            is_shallow=scope.is_shallow or says("shallow") is True,
        )

    def _resource(self, name: str, call: Call, scope: _Scope) -> Iterator[Fact]:
        code, says, is_plural = (
            self._code,
            (scope.options | call.keywords).get,
            call.word[-1] == "s",
        )
        segment, param = code.text(says("path", name)), code.text(says("param")) or "id"
        is_shallow = says("shallow", scope.is_shallow) is True
        collection = _joined(scope.path, segment)
        base = _joined(scope.shallow_path, segment) if is_shallow and is_plural else collection
        places = {
            "collection": collection,
            "member": _joined(base, f":{param}" * is_plural),
            "new": _joined(collection, "new"),
        }
        inner = replace(
            scope,
            path=_joined(base, f":{self._names.singular(name)}_{param}" * is_plural),
            module=_joined(scope.module, code.text(says("module"))),
            controller=code.text(says("controller"))
            or (name if is_plural else self._names.plural(name)),
            places=places,
            is_shallow=is_shallow,
            options={},
        )
        yield from self.walk(call.block, inner)
        yield from self._concerned([says("concerns")], inner)
        only, excepted = code.strings(says("only")), code.strings(says("except"))
        if any("${" in each for each in (*only, *excepted)):
            yield CannotKnow(call, f"the actions of `{name}` are chosen at run time")
            return
        for action, (place, tail, methods) in _ACTIONS.items():
            is_chosen = (says("only") is None or action in only) and action not in excepted
            if is_chosen and (is_plural or action != "index"):
                tail = code.text(code.entries(says("path_names")).get(tail, tail))
                path = _joined(places[place], tail)
                yield self._handler(path, methods, inner.controller, action, call, inner)

    def _route(self, call: Call, scope: _Scope) -> Iterator[Fact]:
        code, says = self._code, (scope.options | call.keywords).get
        paths, to = [code.text(each) for each in call.arguments], says("to")
        if call.word == "root":
            paths, to = [""], to or call.argument(0)
        elif not paths:  # `get "login" => "sessions#new"`
            paths = [key for key in call.keywords if not _OPTIONS.fullmatch(key)][:1]
            to = call.keywords[paths[0]] if paths else None
        verbs = code.strings(says("via")) if call.word == "match" else [call.word]
        methods = [verb.upper().replace("ROOT", "GET") for verb in verbs if verb != "all"]
        start = scope.places.get(code.text(says("on")), scope.path)
        scope = replace(scope, module=_joined(scope.module, code.text(says("module"))))
        for written in paths:
            path = _joined(start, code.text(says("path")) or written)
            if not (to is None or isinstance(to, str)):
                is_named = isinstance(to, (Name, Call, Member))
                target = code.name(to) if is_named else code.text(to)
                yield Handles(
                    "route", _key(path), code.card(to) or target, call, methods, scope.guards
                )
                continue
            controller, _, action = (to or "").rpartition("#")
            controller = controller or code.text(says("controller"))
            action = action or code.text(says("action"))
            if not action:  # `get "photos/search"` and `get :search`
                folder, _, action = (
                    re.sub(r"\(.*", "", written).strip("/").replace("-", "_").rpartition("/")
                )
                controller = controller or folder
            yield self._handler(path, methods, controller or scope.controller, action, call, scope)

    def _mount(self, call: Call, scope: _Scope) -> Iterator[Fact]:
        at = call.keywords.get("at") or next(iter(call.keywords.values()), None)
        mounted = (
            self._code.name(call.argument(0)) if call.arguments else next(iter(call.keywords), "")
        )
        key = _key(_joined(scope.path, self._code.text(at), placeholder("...")))
        yield Handles("route", key, mounted, call, guards=scope.guards)
        yield CannotKnow(call, f"the routes that `{mounted}` is mounted with are not followed")

    def _handler(
        self, path: str, methods: list[str], controller: str, action: str, at: Call, scope: _Scope
    ) -> Handles:
        full = controller[1:] if controller[:1] == "/" else _joined(scope.module, controller)
        unit = self._code.modules[at.path].unit
        card = self._names.find(f"{full}_controller", unit)
        if card is None:
            # One such as `rails/health` is a gem's.
            is_ours = "/" not in controller or self._names.find(full.partition("/")[0], unit)
            is_missing = bool(is_ours and controller and "${" not in full + path)
            name = f"{full if '${' in full else camelized(full)}Controller.{action}"
            return Handles("route", _key(path), name, at, methods, scope.guards, missing=is_missing)
        guards = [*map(Guard, scope.guards), *self._guards(card, action)]
        for owner in self._code.index.declarers(card, action):
            for method in owner.methods:
                if method.name == action and "class" not in method.sorts:
                    target = Name(f"{owner.name}.{action}", f"{owner.id}.{action}")
                    return Handles("route", _key(path), target, at, methods, guards, method.summary)
        # Without a method, Rails renders the action's template.
        return Handles(
            "route", _key(path), Name(f"{card.name}.{action}", card.id), at, methods, guards
        )

    def _guards(self, card: Card, action: str) -> list[Guard]:
        code = self._code
        if card.id not in self._filters:
            self._filters[card.id] = list(statements(code, reversed(code.lineage(card))))
        guards: list[Guard] = []
        for call in self._filters[card.id]:
            is_skip = call.word in ("skip_before_action", "skip_around_action")
            if not (is_skip or call.word in _FILTERS):
                continue
            only, excepted = (code.strings(call.keywords.get(key)) for key in ("only", "except"))
            names = [each if isinstance(each, str) else code.name(each) for each in call.arguments]
            applies = (not only or action in only) and action not in excepted
            has_test = not {"if", "unless"}.isdisjoint(call.keywords)
            if is_skip and applies and has_test:
                guards = [Guard(g.name, "conditional") if g.name in names else g for g in guards]
            elif applies or not is_skip:  # A filter that is declared again replaces the first.
                guards = [each for each in guards if each.name not in names]
            if applies and not is_skip:
                added = [Guard(name, "conditional" if has_test else "certain") for name in names]
                guards = added + guards if call.word.startswith("prepend") else guards + added
        return guards


def _key(path: str) -> str:
    """As Rails prints it, with the slash inside an optional part."""
    return re.sub(r"(?<=.)/(\(+)/?", r"\1/", f"/{path}")
