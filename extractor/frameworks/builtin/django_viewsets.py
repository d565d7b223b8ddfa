"""What a router of Django REST framework makes of a viewset."""

from collections.abc import Iterator

from extractor.frameworks import Code, placeholder
from extractor.frameworks.builtin.class_views import View
from extractor.frameworks.builtin.django_settings import ViewDefaults
from extractor.frameworks.builtin.django_views import ACTIONS, DjangoView
from extractor.frameworks.builtin.nesting import methods_in
from extractor.model.cards import Card
from extractor.model.declarations import Call, Name, Value


def viewset_routes(code: Code, card: Card, defaults: ViewDefaults) -> Iterator[tuple[str, View]]:
    """Each with what follows the prefix."""
    view = DjangoView(code, card, {}, defaults)
    lookup = code.text(view.attribute("lookup_url_kwarg")) or code.text(
        view.attribute("lookup_field")
    )
    detail, members = f"/<{lookup or 'pk'}>", code.index.members(card)
    bases = {name.rpartition(".")[2] for name in card.mro}
    for name, (verb, is_detail, mixin) in ACTIONS.items():
        givers = {f"{mixin}ModelMixin", "ModelViewSet", "ReadOnlyModelViewSet" * (verb == "GET")}
        if name in members or bases & givers:
            is_own = name in members and members[name].owner is card
            target = Name(f"{card.name}.{name}", f"{card.id}.{name}", card.path) if is_own else card
            yield detail * is_detail, View(target, view.guards({verb: name}))
    if view.foreign_bases("list"):  # A class of another library may add actions.
        yield f"/{placeholder('...')}", View(card, view.guards({"": ""}))
    decorated = [
        (name, function, code.follow(decorator))
        for name, member in members.items()
        if (function := code.method(member.owner, name))
        for decorator in function.decorators
    ]
    for name, _, action in decorated:
        if isinstance(action, Call) and action.word == "action":
            on_one: Value = code.follow(action.argument(1, "detail"))
            path = code.text(action.argument(2, "url_path")) or name
            view = DjangoView(code, card, action.keywords | {"detail": on_one}, defaults)
            given = methods_in(code, action.argument(0, "methods"), ["GET"]) or [""]
            for other, function, decorator in decorated:
                owner, _, verb = code.name(decorator).rpartition(".mapping.")
                if decorator is action or owner.endswith(f".{name}"):
                    verbs = given if decorator is action else [verb.upper()]
                    guards = view.guards(dict.fromkeys(verbs, other))
                    yield f"{detail * (on_one is True)}/{path}", View(function, guards)
