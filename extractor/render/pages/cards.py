"""A card as lines of Markdown."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from msgspec import Struct

from extractor.model.cards import Attribute, Card, Field, Method, UseKind
from extractor.render.markdown import code, escape, html_code, prose
from extractor.render.pages.site import MAX_LINKS, MAX_MEMBERS, Links, capped

_MAX_ANCESTORS = 12
_MAX_DEFAULT = 80
_MAX_TEXT = 600
_KINDS = {"namedtuple": "NamedTuple", "typeddict": "TypedDict"}
_USES = {kind: kind.capitalize() for kind in get_args(UseKind)} | {"refers": "Refers to"}


class Fact(Struct, frozen=True):
    """A label with some text, a run of links or a list of members."""

    label: str
    text: str = ""
    links: Sequence[str] = ()
    members: Sequence[str] = ()


class CardView(Struct, frozen=True):
    title: str
    anchor: str
    summary: str
    kind: str
    name: str
    source: str
    facts: list[Fact]
    private: list[str]
    model: Card


def card_view(card: Card, links: Links) -> CardView:
    place = links.site.place(card)
    facts = (*_identity(card), *_ancestry(card, links), *_members(card), *_uses(card, links))
    private = [_value(a) for a in card.attributes if a.visibility != "public"]
    private += [m.name + m.signature for m in card.methods if m.visibility != "public"]
    return CardView(
        title=escape(place.title),
        anchor=place.anchor,
        summary=summary(card.summary),
        kind=_KINDS.get(card.kind) or card.kind.capitalize(),
        name=code(card.name),
        source=", ".join(capped([*map(links.to_file, (card.path, *card.other_paths))], MAX_LINKS)),
        facts=[fact for fact in facts if fact.text or fact.links or fact.members],
        private=capped([html_code(shortened(text)) for text in private], MAX_MEMBERS),
        model=card,
    )


def shortened(text: str, limit: int = _MAX_TEXT) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1].rstrip()}…"


def summary(text: str, limit: int = _MAX_TEXT) -> str:
    return prose(shortened(text, limit)) if text else ""


def _codes(texts: Sequence[str]) -> str:
    return ", ".join(capped([code(shortened(text)) for text in texts], MAX_LINKS))


def _identity(card: Card) -> Iterator[Fact]:
    if card.public_name != card.name:
        yield Fact("Public name", code(card.public_name))
    if card.role:
        yield Fact("Role", escape(card.role))
    if card.flags:
        yield Fact("Flags", ", ".join(card.flags))
    if card.decorators:
        yield Fact("Decorators", _codes(card.decorators))
    if card.metaclass:
        yield Fact("Metaclass", code(card.metaclass))
    if card.type_parameters:
        yield Fact("Type parameters", _codes(card.type_parameters))
    if card.guard:
        yield Fact("Declared when", code(shortened(card.guard)))
    if card.variants:
        variants = [
            f"when {code(shortened(variant.guard))}"
            + (f": extends {_codes(variant.bases)}" if variant.bases else "")
            for variant in card.variants
        ]
        yield Fact("Variants", members=capped(variants, MAX_LINKS))


def _ancestry(card: Card, links: Links) -> Iterator[Fact]:
    index = links.site.index
    if card.bases:
        yield Fact("Bases", ", ".join(map(links.to_class_as, card.base_ids, card.bases)))
    if card.mixins:
        mixins = [f"{escape(mixin.how)} {links.to_class(mixin.id)}" for mixin in card.mixins]
        yield Fact("Mixins", members=capped(mixins, MAX_LINKS))
    ancestors = [
        ancestor
        for ancestor in card.mro_ids[: _MAX_ANCESTORS + 2]
        if ancestor != card.id and not (ancestor in index.outside and index.outside[ancestor].root)
    ]
    if not card.mro_complete or len(ancestors) > len(card.bases) + len(card.mixins):
        known = capped([*map(links.to_class, ancestors)], _MAX_ANCESTORS)
        yield Fact(
            "Ancestors", ", ".join(known if card.mro_complete else [*known, "*not all known*"])
        )
    if children := index.children(card.id):
        label = "Subclasses" if card.subclasses else "Mixed into"
        yield Fact(label, links=links.to_classes(children))
    if card.to_implement:
        yield Fact("To implement", links=capped([*map(code, card.to_implement)], MAX_LINKS))


def _members(card: Card) -> Iterator[Fact]:
    if card.fields:
        fields = [_field(field) for field in card.fields[: MAX_MEMBERS + 1]]
        yield Fact(
            "Members" if card.kind == "enum" else "Fields", members=capped(fields, MAX_MEMBERS)
        )
    for scope, label in (("class", "Class attributes"), ("instance", "Attributes")):
        shown = [a for a in card.attributes if a.scope == scope and a.visibility == "public"]
        values = capped([code(_value(attribute)) for attribute in shown], MAX_MEMBERS)
        # Bare names read better side by side. They still get a line each.
        if any(attribute.type or attribute.default for attribute in shown):
            yield Fact(label, members=values)
        elif values:
            yield Fact(label, links=values)
    if methods := [_method(method) for method in card.methods if method.visibility == "public"]:
        yield Fact("Methods", members=capped(methods, MAX_MEMBERS))


def _value(value: Field | Attribute) -> str:
    typed = f"{value.name}: {shortened(value.type, 160)}" if value.type else value.name
    return f"{typed} = {shortened(value.default, _MAX_DEFAULT)}" if value.default else typed


def _field(field: Field) -> str:
    return code(_value(field)) + (f" from {code(field.origin)}" if field.origin else "")


def _method(method: Method) -> str:
    line = code(shortened(method.name + method.signature))
    if method.sorts:
        line += f" *{', '.join(method.sorts)}*"
    return f"{line} — {summary(method.summary, 200)}" if method.summary else line


def _uses(card: Card, links: Links) -> Iterator[Fact]:
    used = defaultdict(set)
    for use in card.uses:
        if use.id != card.id:
            used[use.kind].add(use.id or use.name)
    for kind, label in _USES.items():
        if kind in used:
            yield Fact(label, links=links.to_classes(used[kind]))
    if card.used_by:
        classes = links.to_classes(use.id for use in card.used_by if use.id and use.id != card.id)
        yield Fact("Used by", links=classes)
        modules = sorted({use.name for use in card.used_by if use.id is None})
        yield Fact("Used in", links=capped([*map(code, modules)], MAX_LINKS))
