"""The permission classes that Django REST framework checks."""

from msgspec.structs import replace

from extractor.frameworks import Code, Guard
from extractor.frameworks.builtin.class_views import ClassView
from extractor.frameworks.builtin.nesting import VERBS
from extractor.frameworks.guards import chosen, conditional, listed, named
from extractor.model.cards import Method
from extractor.model.declarations import (
    Call,
    Dynamic,
    Either,
    Instance,
    Member,
    Name,
    Operation,
    Value,
)

CLASSES = "permission_classes"


def guards(code: Code, classes: Value) -> list[Guard]:
    def read(each: Value) -> list[Guard]:
        held = code.follow(each)
        cls = code.follow(held.callee) if isinstance(held, Call) else held
        if isinstance(cls, Operation) and cls.operator == "&":
            return [guard for part in cls.operands for guard in chosen(code, part, read)]
        if isinstance(cls, str):
            card, found = code.index.cards_by_name.get(cls), [Guard(cls)]
        else:
            card, found = code.card(cls), named(code, each)
        # Such a one is asked only if the view fetches its object with `get_object`.
        is_for_objects = (
            card
            and code.index.member(card, "has_object_permission")
            and not code.index.member(card, "has_permission")
            and all(
                b.endswith(("BasePermission", ".object")) or b in code.index.cards_by_name
                for b in card.mro
            )
        )
        return conditional(found) if is_for_objects else found

    return listed(code, classes, read)


def of_class(view: ClassView, verb: str, action: str, default: Value) -> list[Guard]:
    """Those that are checked before this action, through the methods that the class overrides."""
    code, given = view.code, dict(view.attributes)
    code.library_results["get_permissions"] = lambda call: _inherited(code, call)
    classes = view.attribute(CLASSES, default if view.is_known else Dynamic(CLASSES))
    stores: list[Value] = [*code.stores(view.card, CLASSES)] if view.card else []
    stores = [each for each in stores if ".get_permissions." not in code.name(each)]
    found_in_class = view.card and code.index.member(view.card, CLASSES)
    if not (found_in_class and isinstance(found_in_class.member, Method)):  # Else a property.
        view.attributes[CLASSES] = Either((classes, *stores)) if stores else classes
    view.attributes["action"] = Dynamic("action") if action in ("", *VERBS) else action
    call = view.call("get_permissions", verb)
    found = guards(code, call if view.declares(call.word) else Member(call.receiver, CLASSES))
    found = view.along("initial", verb, view.along("check_permissions", verb, found))
    view.attributes = given
    return found


def _inherited(code: Code, call: Call) -> Value:
    """What the framework's own `get_permissions` gives."""
    own, found = code.follow(call.receiver), code.follow(call.callee)
    is_overridden = isinstance(found, Name) and not found.name.startswith("rest_framework.")
    if is_overridden or not isinstance(own, Instance):
        return call
    return Member(replace(own, after=""), CLASSES)
