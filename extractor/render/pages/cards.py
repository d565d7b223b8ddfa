"""A card as lines of Markdown."""

from collections import defaultdict
from collections.abc import Sequence
from typing import get_args

from msgspec import Struct

from extractor.graph.members import own_metaclass
from extractor.model.cards import Attribute, Card, Field, Method, UseKind, Variant
from extractor.render.markdown import code, escape, html_code, prose
from extractor.render.pages.site import MAX_LINKS, MAX_MEMBERS, Links, capped

_MAX_ANCESTORS = 12
_MAX_DEFAULT = 80
_MAX_TEXT = 600
_KINDS = {"namedtuple": "NamedTuple", "typeddict": "TypedDict"}
_SORTS = {"class": "class method", "static": "static method"}
_USES = {str(kind): kind.capitalize() for kind in get_args(UseKind)} | {"refers": "Refers to"}
_UNNAMED = "The source gives this base no name of its own."

Facts = dict[str, str]
"""By label, what follows the label's colon: a space and some text, or indented lines."""


class CardView(Struct, frozen=True):
    title: str
    anchor: str
    summary: str
    kind: str
    name: str
    source: str
    facts: Facts
    private: list[str]
    model: Card


def card_view(card: Card, links: Links) -> CardView:
    place = links.site.place(card)
    facts: Facts = {}
    _add_identity(facts, card, links)
    _add_ancestry(facts, card, links)
    _add_members(facts, card)
    _add_uses(facts, card, links)
    private = [_value(a) for a in card.attributes if a.visibility != "public"]
    private += [m.name + m.signature for m in card.methods if m.visibility != "public"]
    return CardView(
        title=escape(place.title),
        anchor=place.anchor,
        summary=summary(card.summary) or _UNNAMED * ("unnamed" in card.flags),
        kind=_KINDS.get(card.kind) or card.kind.capitalize(),
        name=code(card.name),
        source=", ".join(capped([*map(links.to_file, (card.path, *card.other_paths))], MAX_LINKS)),
        facts=facts,
        private=capped([html_code(shortened(text)) for text in private], MAX_MEMBERS),
        model=card,
    )


def shortened(text: str, limit: int = _MAX_TEXT) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1].rstrip()}…"


def summary(text: str, limit: int = _MAX_TEXT) -> str:
    """A sentence of a docstring, cut between words."""
    if len(text) > limit:
        text = (text[:limit].rpartition(" ")[0] or text[:limit]).rstrip(",;:") + "…"
    elif text.endswith(":"):  # It leads into an example that is not shown.
        text = text.rstrip(":") + "…"
    return prose(text) if text else ""


def _side_by_side(lines: Sequence[str]) -> str:
    """They are shown as one run of text, but get a line each for the sake of diffs."""
    return "\n  " + "\n  ".join(lines)


def _bullets(lines: Sequence[str], limit: int = MAX_MEMBERS) -> str:
    return "\n    - " + "\n    - ".join(capped(lines, limit))


def _codes(texts: Sequence[str]) -> str:
    return ", ".join(capped([code(shortened(text)) for text in texts], MAX_LINKS))


def _add_identity(facts: Facts, card: Card, links: Links) -> None:
    if card.public_name != card.name:
        facts["Public name"] = f" {code(card.public_name)}"
    if card.role:
        facts["Role"] = f" {escape(card.role)}"
    if card.flags:
        facts["Flags"] = f" {', '.join(card.flags)}"
    if card.decorators:
        facts["Decorators"] = f" {_codes(card.decorators)}"
    if metaclass := own_metaclass(card, links.site.graph):
        facts["Metaclass"] = f" {code(metaclass)}"
    if card.type_parameters:
        facts["Type parameters"] = f" {_codes(card.type_parameters)}"
    if card.guard:
        facts["Declared when"] = f" {code(shortened(card.guard))}"
    if reasons := links.site.gaps_at.get((card.path, card.line)):
        facts["Not known"] = _bullets([*map(summary, reasons)], MAX_LINKS)


def _add_ancestry(facts: Facts, card: Card, links: Links) -> None:
    site = links.site
    if card.bases:
        facts["Bases"] = " " + ", ".join(map(links.to_class_as, card.base_ids, card.bases))
    if card.mixins:
        mixins = [f"{escape(mixin.how)} {links.to_class(mixin.id)}" for mixin in card.mixins]
        facts["Mixins"] = _bullets(mixins, MAX_LINKS)
    nearest = card.mro_ids[: _MAX_ANCESTORS + 2]
    ancestors = [each for each in nearest if each != card.id and each not in site.roots]
    if not card.mro_complete or len(ancestors) > len(card.bases) + len(card.mixins):
        known = capped([*map(links.to_class, ancestors)], _MAX_ANCESTORS)
        rest = [] if card.mro_complete else ["*not all known*"]
        facts["Ancestors"] = " " + ", ".join(known + rest)
    if card.variants:
        variants = dict.fromkeys(_variant(variant, card) for variant in card.variants)
        facts["Variants"] = _bullets([*variants], MAX_LINKS)
    if (children := site.graph.children(card.id)) and (shown := links.to_classes(children)):
        facts["Subclasses" if card.subclasses else "Mixed into"] = _side_by_side(shown)
    if card.to_implement:
        facts["To implement"] = _side_by_side(capped([*map(code, card.to_implement)], MAX_LINKS))


def _variant(variant: Variant, card: Card) -> str:
    when = f"when {code(shortened(variant.guard))}" + " (not on the target)" * variant.ruled_out
    if variant.bases == card.bases:
        return f"{when}: another declaration"
    return f"{when}: extends {_codes(variant.bases) or 'nothing'}"


def _add_members(facts: Facts, card: Card) -> None:
    if card.fields:
        fields = [_field(field) for field in card.fields[: MAX_MEMBERS + 1]]
        facts["Members" if card.kind == "enum" else "Fields"] = _bullets(fields)
    for scope, label in (("class", "Class attributes"), ("instance", "Attributes")):
        if shown := [a for a in card.attributes if a.scope == scope and a.visibility == "public"]:
            values = capped([code(_value(attribute)) for attribute in shown], MAX_MEMBERS)
            are_bare = not any(attribute.type or attribute.default for attribute in shown)
            facts[label] = _side_by_side(values) if are_bare else _bullets(values)
    if methods := [_method(method) for method in card.methods if method.visibility == "public"]:
        facts["Methods"] = _bullets(methods)


def _value(value: Field | Attribute) -> str:
    typed = f"{value.name}: {shortened(value.type, 160)}" if value.type else value.name
    return f"{typed} = {shortened(value.default, _MAX_DEFAULT)}" if value.default else typed


def _field(field: Field) -> str:
    return code(_value(field)) + (f" from {code(field.origin)}" if field.origin else "")


def _method(method: Method) -> str:
    line = code(shortened(method.name + method.signature))
    if method.sorts:
        line += f" *{', '.join([_SORTS.get(sort, sort) for sort in method.sorts])}*"
    return f"{line} — {summary(method.summary, 200)}" if method.summary else line


def _add_uses(facts: Facts, card: Card, links: Links) -> None:
    used: dict[str, list[str]] = defaultdict(list)
    for use in card.uses:
        if use.id != card.id:
            used[use.kind].append(use.id or use.name)
    for kind, label in _USES.items():
        if kind in used and (shown := links.to_classes(used[kind])):
            facts[label] = _side_by_side(shown)
    if card.used_by:
        if users := links.to_classes(u.id for u in card.used_by if u.id and u.id != card.id):
            facts["Used by"] = _side_by_side(users)
        if modules := sorted({use.name for use in card.used_by if use.id is None}):
            facts["Used in"] = _side_by_side(capped([*map(code, modules)], MAX_LINKS))
