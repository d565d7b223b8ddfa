"""The target, methods and guards of a view of Django or of Django REST framework."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from extractor.frameworks import Code, Guard
from extractor.frameworks.builtin import django_permissions as permissions
from extractor.frameworks.builtin.class_views import ClassView, View, unwrapped
from extractor.frameworks.builtin.django_settings import ViewDefaults
from extractor.frameworks.builtin.limits import MAX_DEPTH
from extractor.frameworks.builtin.nesting import VERBS, methods_in
from extractor.frameworks.guards import (
    as_unknown,
    by_name,
    conditional,
    listed,
    named,
    one_of,
    unknown,
)
from extractor.graph.grouping import grouped
from extractor.model.cards import Card
from extractor.model.declarations import (
    Call,
    FunctionDeclaration,
    Instance,
    Pairs,
    Value,
    last_word,
)

REST = "rest_framework."
_REQUIRED = {"require_GET": ["GET"], "require_POST": ["POST"], "require_safe": ["GET", "HEAD"]}
_NO_GUARDS = re.compile(
    r"action|api_view|(\w+_classes)|extend_schema(_view)?|swagger_auto_schema|(class|static)method"
)
_ACCESS_MIXINS = ("RequiredMixin", "PassesTestMixin")
_VERBS_OF_DJANGO = {
    r"RedirectView": "get post put patch delete",
    r"(Base)?DeleteView|DeletionMixin": "get post delete",
    r"\w*(Form|Create|Update|Login|PasswordChange|PasswordReset(Confirm)?)View": "get post put",
    r"LogoutView": "post",
    r"\w+View": "get",
}
ACTIONS = {
    "list": ("GET", False, "List"),
    "create": ("POST", False, "Create"),
    "retrieve": ("GET", True, "Retrieve"),
    "update": ("PUT", True, "Update"),
    "partial_update": ("PATCH", True, "Update"),
    "destroy": ("DELETE", True, "Destroy"),
}
"""For each action: its method, whether it is on one object, and its word in class names."""
_VERBS_OF_REST = {"APIRootView": "get", "ObtainAuthToken": "post"}


def views_of(code: Code, written: Value, at: Call, defaults: ViewDefaults) -> Iterator[View]:
    found = [
        _view(code, view, wrappers, at, defaults) for view, wrappers in unwrapped(code, written)
    ]
    # One that is wrapped on some branches only is still one view.
    for same in grouped((_name(code, each), each) for each in found).values():
        yield View(same[0].target, _merged([each.guards for each in same]))


def _merged(outcomes: list[dict[str, list[Guard]]]) -> dict[str, list[Guard]]:
    """For each method, the guards of a view that has one of these."""
    methods = dict.fromkeys(method for each in outcomes for method in each)
    found = {m: [each.get(m, each.get("")) for each in outcomes] for m in methods}
    return {m: one_of([g for g in each if g is not None]) for m, each in found.items()}


def _name(code: Code, view: View) -> str:
    target = view.target
    return target.name if isinstance(target, (Card, FunctionDeclaration)) else code.name(target)


def _view(
    code: Code, written: Value, wrappers: list[Value], at: Call, defaults: ViewDefaults
) -> View:
    held = code.follow(written)
    if isinstance(held, Call) and held.word == "as_view":
        return _class_view(code, held, wrappers, defaults)
    function = code.function(written)
    decorators = [*wrappers, *(function.decorators if function else ())]
    words = [_word(code.follow(each)) for each in decorators]
    rest = words.index("api_view") if "api_view" in words else len(words)
    guards = guards_of(code, decorators[:rest])
    if inner := [code.follow(each) for each in decorators[rest:]]:
        own = [
            each for each in inner if isinstance(each, Call) and each.word == permissions.CLASSES
        ]
        classes = own[0].argument(0, permissions.CLASSES) if own else defaults.permissions
        guards += permissions.guards(code, classes) + guards_of(code, decorators[rest:])
    first = [] if inner else _of_middleware(defaults, guards, is_known=getattr(held, "id", None))
    guards = first + by_name(function, at, guards)
    card = code.card(held.callee) if isinstance(held, Call) else None  # Such as a feed.
    return View(card or written, dict.fromkeys(_allowed(code, decorators, [""]), guards))


def _class_view(code: Code, call: Call, wrappers: list[Value], defaults: ViewDefaults) -> View:
    card = code.card(call.receiver)
    named_as = card or code.name(call).removesuffix(".as_view")
    is_overridden = DjangoView(code, named_as, {}, defaults).declares("as_view")
    outcomes = []
    for inner, more in _inherited_as_view(code, call) if is_overridden else [(call, [])]:
        cls = DjangoView(code, named_as, call.keywords | inner.keywords, defaults)
        actions = code.entries(call.argument(0, "actions"))
        verbs = {v.upper(): code.text(action) for v, action in actions.items() if v in VERBS}
        outcomes.append(cls.guards(verbs or {v: v.lower() for v in cls.verbs()}, wrappers + more))
    return View(card or call.receiver or cls.mro[0], _merged(outcomes))


def _inherited_as_view(
    code: Code, call: Call, depth: int = MAX_DEPTH
) -> Iterator[tuple[Call, list[Value]]]:
    """Each call of the inherited `as_view` that an override makes, with what it puts around it."""
    result = code.result(call) if depth else call
    found = [] if result is call else list(unwrapped(code, result))
    for view, wrappers in found or [(None, [])]:
        inner = code.follow(view)
        if isinstance(inner, Call) and isinstance(inner.receiver, Instance):
            inner = replace(inner, keywords=code.entries(Pairs(tuple(inner.keywords.items()))))
            further = _inherited_as_view(code, inner, (depth - 1) // len(found))
            yield from ((last, wrappers + more) for last, more in further)
        else:
            yield call, []


def _word(decorator: Value) -> str:
    return decorator.word if isinstance(decorator, Call) else last_word(decorator)


def _allowed(code: Code, decorators: Sequence[Value], methods: list[str]) -> list[str]:
    """Those of the methods that each decorator lets through."""
    for each in decorators:
        held = code.follow(each)
        if isinstance(held, Call) and held.word == "method_decorator":
            methods = _allowed(code, code.items(held.argument(0, "decorator")), methods)
        allowed = _REQUIRED.get(_word(held))
        if isinstance(held, Call) and held.word in ("require_http_methods", "api_view"):
            given = held.argument(0, "request_method_list", "http_method_names")
            allowed = methods_in(code, given, ["GET"])
        if allowed:
            methods = allowed if "" in methods else [m for m in methods if m in allowed]
    return methods


def guards_of(code: Code, decorators: Sequence[Value]) -> list[Guard]:
    found: list[Guard] = []
    for each in decorators:
        if isinstance(each, Call) and each.word == "method_decorator":
            given = each.argument(0, "decorator")
            is_list = code.items(given) != code.options(given)
            found += listed(code, given) if is_list else named(code, given)
        elif not (_NO_GUARDS.fullmatch(_word(code.follow(each))) or ".mapping." in code.name(each)):
            found += named(code, each)
    return found


def _of_middleware(defaults: ViewDefaults, own: list[Guard], is_known: object) -> list[Guard]:
    if any(each.name.endswith("login_not_required") for each in own):
        return []
    return defaults.middleware if is_known else as_unknown(defaults.middleware)


class DjangoView(ClassView):
    def __init__(
        self, code: Code, cls: Card | str, options: dict[str, Value], defaults: ViewDefaults
    ) -> None:
        names = cls.mro if isinstance(cls, Card) else [cls]
        self._is_rest = any(name.startswith(REST) and "View" in name for name in names)
        super().__init__(code, cls, ("django.", REST))
        self._defaults, self.attributes = defaults, dict(options)
        self._is_rest |= not self.is_known and bool(self.attribute(permissions.CLASSES))

    def is_last(self, name: str) -> bool:
        library = REST if self._is_rest else "django."
        return name.startswith(library) and name.endswith(("View", "ViewSet"))

    def decorators(self, decorators: Sequence[Value]) -> list[Guard]:
        return guards_of(self.code, decorators)

    def added(self, at: int, name: str) -> list[Guard]:
        found, full = guards_of(self.code, self._on_class(at, name)), self.mro[at]
        if name != "dispatch":
            return found
        if owner := self.owners[at]:
            is_mixin = at and name in self.code.index.own_members(owner)
            return found + [Guard(full)] * bool(is_mixin)
        if full.endswith(_ACCESS_MIXINS):  # Also under the name of a mixin that extends it.
            subclasses = [each for each in self.owners[1:at] if each and full in each.mro]
            return [
                *[Guard(e.name) for e in subclasses if not any(map(self.is_last, e.mro))],
                Guard(full),
            ]
        if re.fullmatch(r"django\..*\.PasswordChange(Done)?View", full):
            return [Guard("django.contrib.auth.decorators.login_required")]
        if re.fullmatch(r"django\..*\.(Login|PasswordReset\w*)View", full):
            return [Guard("django.contrib.auth.decorators.login_not_required")]
        is_foreign = self.card and full in self.foreign_bases(name)
        return [unknown(f"guards of {full.rpartition('.')[2]}")] if is_foreign else []

    def _on_class(self, at: int, name: str) -> list[Value]:
        """The class's decorators for this method. One that names none may change any."""
        written = self.code.declaration(owner).decorators if (owner := self.owners[at]) else ()
        names = {
            id(e): e.argument(1, "name")
            for e in written
            if isinstance(e, Call) and e.word == "method_decorator"
        }
        return [each for each in written if self.code.text(names.get(id(each), "dispatch")) == name]

    def _decorators_of(self, name: str) -> list[Value]:
        """Those of the method that is called first."""
        found: list[Value] = []
        for at, owner in enumerate(self.owners[: self.end]):
            found += self._on_class(at, name)
            if owner and name in self.code.index.own_members(owner):
                function = self.code.method(owner, name)
                return [*found, *(function.decorators if function else ())]
        return found

    def _action_behind(self, name: str) -> str:
        """What the method of a generic view calls, as the `get` of `ListAPIView` calls `list`."""
        views = [each for each in self.mro if each.startswith(REST) and each.endswith("APIView")]
        for action, (verb, _, word) in ACTIONS.items():
            if verb.lower() == name and any(word in each for each in views):
                return action
        return ""

    def verbs(self) -> list[str]:
        """With "" if a class of another library may answer to more."""
        found = {verb for verb in VERBS if self.declares(verb) or self._action_behind(verb)}
        for full in (name for name, owner in zip(self.mro, self.owners, strict=True) if not owner):
            name = full.rpartition(".")[2]
            if full.startswith(REST):
                found.update(_VERBS_OF_REST.get(name, "").split())
            elif full.startswith("django."):
                known = (
                    v for pattern, v in _VERBS_OF_DJANGO.items() if re.fullmatch(pattern, name)
                )
                found.update(next(known, "").split())
        is_open = (
            not found
            or not self.is_known
            or not all(each.endswith("Mixin") for each in self.foreign_bases("get"))
        )
        return [verb.upper() for verb in VERBS if verb in found] + [""] * is_open

    def guards(
        self, actions: dict[str, str], wrappers: Sequence[Value] = ()
    ) -> dict[str, list[Guard]]:
        """Given the name of the method for each verb. A verb that is refused is left out."""
        code, outer = self.code, guards_of(self.code, wrappers)
        verbs = _allowed(code, [*wrappers, *self._decorators_of("dispatch")], list(actions))
        if names := methods_in(code, self.attribute("http_method_names"), []):
            verbs = [
                each
                for each in names
                if each in verbs or ("" in verbs and each not in ("HEAD", "OPTIONS"))
            ]
        found = {}
        for verb in verbs:
            action = actions.get(verb, "")
            if not _allowed(code, self._decorators_of(action), [verb]):
                continue
            default = self._defaults.permissions
            checks = permissions.of_class(self, verb, action, default) if self._is_rest else []
            inner = self.along("dispatch", verb, checks)
            guards = outer + (conditional(inner) if self.varies else inner)
            first = [] if self._is_rest else _of_middleware(self._defaults, guards, self.is_known)
            behind = self.along(called, verb) if (called := self._action_behind(action)) else []
            found[verb] = first + guards + self.along(action, verb, behind)
        return found
