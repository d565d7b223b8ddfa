"""The target, methods and guards of a Django view."""

from collections.abc import Iterator
from typing import NamedTuple

from extractor.frameworks import CannotKnow, Code, placeholder
from extractor.frameworks.facts import Target
from extractor.model.cards import Card
from extractor.model.declarations import Call, Member, Name, Value, last_word

_VERBS = ("get", "post", "put", "patch", "delete")
_REQUIRED = {"require_GET": ["GET"], "require_POST": ["POST"], "require_safe": ["GET", "HEAD"]}
_NO_GUARDS = ("api_view", "action", "extend_schema", "extend_schema_view", "swagger_auto_schema")
_MAX_WRAPPERS = 20
_ACTIONS = {
    "list": ("GET", False, "List"),
    "create": ("POST", False, "Create"),
    "retrieve": ("GET", True, "Retrieve"),
    "update": ("PUT", True, "Update"),
    "partial_update": ("PATCH", True, "Update"),
    "destroy": ("DELETE", True, "Destroy"),
}
"""For each action of a viewset: its method, whether it is on one object, and its mixin."""


class View(NamedTuple):
    target: Target
    methods: list[str]
    guards: list[str]


def view_of(code: Code, written: Value) -> View:
    wrappers: list[Value] = []
    for _ in range(_MAX_WRAPPERS):
        held = code.follow(written)
        if not isinstance(held, Call):
            break
        if held.word == "as_view":
            return _class_view(code, held, wrappers)
        inner = code.follow(held.argument(0))
        if not isinstance(inner, (Name, Member, Call)):
            break
        wrappers += [] if held.word == "partial" else [held.callee]
        written = held.argument(0)
    function = code.function(written)
    decorators = [*wrappers, *(function.decorators if function else ())]
    return View(written, _methods(code, decorators), _guards(code, decorators))


def _methods(code: Code, decorators: list[Value]) -> list[str]:
    for each in decorators:
        if isinstance(each, Call) and each.word in ("require_http_methods", "api_view"):
            listed = each.argument(0, "request_method_list", "http_method_names")
            return [method.upper() for method in code.strings(listed)] or ["GET"]
        if last_word(each) in _REQUIRED:
            return _REQUIRED[last_word(each)]
    return []


def _guards(code: Code, decorators: list[Value]) -> list[str]:
    found: list[Value] = []
    for each in decorators:
        word = each.word if isinstance(each, Call) else ""
        if isinstance(each, Call) and word in ("method_decorator", "permission_classes"):
            found += code.items(each.argument(0, "decorator"))
        elif word not in _NO_GUARDS:
            found.append(each)
    return [code.name(each) for each in found]


def _class_view(code: Code, call: Call, wrappers: list[Value]) -> View:
    guards = _guards(code, wrappers)
    if not isinstance(call.callee, Member):
        return View(code.name(call).removesuffix(".as_view"), _methods(code, wrappers), guards)
    if not (card := code.card(call.callee.owner)):
        return View(call.callee.owner, _methods(code, wrappers), guards)
    methods = [verb.upper() for verb in code.entries(call.argument(0))] or _verbs(code, card)
    guards += _class_guards(code, card, ("dispatch", *_VERBS), call.keywords)
    return View(card, _methods(code, wrappers) or methods, guards)


def _verbs(code: Code, card: Card) -> list[str]:
    """Empty if a library's class may answer to more."""
    outside = [
        name for name, known_as in zip(card.mro, card.mro_ids, strict=True) if name == known_as
    ]
    defined = {method.name for each in code.lineage(card) for method in each.methods}
    for name in (each.rpartition(".")[2] for each in outside):
        if name.endswith("APIView"):  # Such as `ListCreateAPIView`.
            defined.update(verb.lower() for verb, _, word in _ACTIONS.values() if word in name)
        elif name.endswith("View") and name != "View":
            return []
    return [verb.upper() for verb in _VERBS if verb in defined]


def _class_guards(
    code: Code, card: Card, methods: tuple[str, ...], options: dict[str, Value]
) -> list[str]:
    guards: list[str] = []
    for owner in code.lineage(card):
        guards += _guards(code, list(code.declaration(owner).decorators))
        for method in methods:
            if function := code.file(owner.path).functions.get(f"{owner.name}.{method}"):
                guards += _guards(code, list(function.decorators))
    guards += [name for name in card.mro if name.endswith(("RequiredMixin", "PassesTestMixin"))]
    declared = code.attribute(card, "permission_classes")
    permissions = options.get("permission_classes") or (declared.value if declared else None)
    return guards + [code.name(o) for each in code.items(permissions) for o in code.options(each)]


def viewset_routes(code: Code, viewset: Value, at: Call) -> Iterator[tuple[str, View | CannotKnow]]:
    """What a router makes of a viewset, each with what follows the prefix."""
    if not (card := code.card(viewset)):
        yield f"/{placeholder('...')}", View(viewset, [], [])
        yield "", CannotKnow(at, f"the actions of `{code.name(viewset)}` are not in the source")
        return
    lookup = code.attribute(card, "lookup_url_kwarg") or code.attribute(card, "lookup_field")
    detail = f"/<{(lookup and code.text(lookup.value)) or 'pk'}>"
    methods = {
        method.name: Name(f"{owner.name}.{method.name}", f"{owner.id}.{method.name}", owner.path)
        for owner in reversed(code.lineage(card))
        for method in owner.methods
    }
    bases = {name.rpartition(".")[2] for name in card.mro}
    allowed = code.attribute(card, "http_method_names")
    for name, (verb, is_detail, mixin) in _ACTIONS.items():
        givers = {f"{mixin}ModelMixin", "ModelViewSet", "ReadOnlyModelViewSet" * (verb == "GET")}
        is_allowed = not allowed or verb.lower() in code.strings(allowed.value)
        if is_allowed and (name in methods or bases & givers):
            guards = _class_guards(code, card, ("dispatch", name), {})
            is_own = any(each.name == name for each in card.methods)
            yield detail * is_detail, View(methods[name] if is_own else card, [verb], guards)
    for name, method in methods.items():
        function = code.function(method)
        for action in function.decorators if function else ():
            if isinstance(action, Call) and action.word == "action":
                says = action.keywords.get
                verbs = [each.upper() for each in code.strings(action.argument(0, "methods"))]
                guards = _class_guards(code, card, ("dispatch", name), action.keywords)
                tail = f"{detail * (says('detail') is True)}/{code.text(says('url_path')) or name}"
                yield tail, View(method, verbs or ["GET"], guards)
