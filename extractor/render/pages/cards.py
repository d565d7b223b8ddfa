"""The values of a class's card."""

from collections.abc import Iterable, Iterator
from typing import get_args

from extractor.graph.grouping import grouped
from extractor.model.cards import Card, UseKind, Variant
from extractor.render.markdown import code, html_code, plain
from extractor.render.pages.links import Links, short_name
from extractor.render.pages.members import MemberView, design_members, member_view, sorted_members
from extractor.render.pages.values import shortened, summary

_MAX_TEXT = 300
_KINDS = {"namedtuple": "NamedTuple", "typeddict": "TypedDict"}
_USES = {str(kind): kind.capitalize() for kind in get_args(UseKind)}
_USES |= {"refers": "Refers to", "string": "Names in a string"}
_GROUPS = {
    "Field": "Fields",
    "Member": "Members",
    "Class attribute": "Class attributes",
    "Attribute": "Attributes",
}
_SAID_BY_KIND = ("dataclass", "dataclasses.dataclass")
_UNNAMED = "The source gives this base no name of its own."


class CardView:
    def __init__(self, card: Card, links: Links) -> None:
        self._links = links
        self._site = links.site
        self.model = card
        self.title = plain(short_name(card))
        self.anchor = links.site.contents(card.unit).places[card.id][1]
        self.summary = summary(card.summary) or _UNNAMED * ("unnamed" in card.flags)
        self.kind = _KINDS.get(card.kind) or card.kind.capitalize()
        self.name = code(card.name)
        self.source = ", ".join(map(links.to_file, (card.path, *card.other_paths)))

    @property
    def about(self) -> dict[str, str]:
        """By label, what follows the label's colon."""
        facts = (*self._identity(), *self._ancestry())
        return {label: text for label, text in facts if text.strip()}

    @property
    def members(self) -> list[MemberView]:
        card, is_full = self.model, self._site.is_full
        members = sorted_members(card) if is_full else design_members(card)
        return [
            member_view(member, in_enum=card.kind == "enum", is_full=is_full) for member in members
        ]

    @property
    def uses(self) -> dict[str, str]:
        """Empty unless all detail is asked for. Users in other units are never named."""
        if not self._site.is_full:
            return {}
        card, graph = self.model, self._site.graph
        used = grouped(
            (str(use.kind), use.id or use.name) for use in card.uses if use.id != card.id
        )
        users = [use for use in card.used_by if graph.unit_of.get(use.path) == card.unit]
        facts = {label: self._linked(used.get(kind, ())) for kind, label in _USES.items()}
        facts["Used by"] = self._linked(use.id for use in users if use.id and use.id != card.id)
        facts["Used in"] = _one_a_line(sorted({code(use.name) for use in users if not use.id}))
        return {label: text for label, text in facts.items() if text}

    @property
    def facts(self) -> dict[str, str]:
        """`about`, `members` and `uses` in one, for users' templates."""
        lines = grouped(
            (_GROUPS.get(m.noun, "Methods"), m.code + (f" — {m.summary}" if m.summary else ""))
            for m in self.members
        )
        members = {label: "".join(f"\n    - {m}" for m in lines[label]) for label in lines}
        return self.about | members | self.uses

    @property
    def private(self) -> list[str]:
        """The members that are no part of the design, for users' templates. They are HTML."""
        card = self.model
        shown = set(design_members(card))
        hidden = (member_view(m, is_full=True) for m in sorted_members(card) if m not in shown)
        return [html_code(member.declaration) for member in hidden]

    def _identity(self) -> Iterator[tuple[str, str]]:
        card, graph = self.model, self._site.graph
        yield "Public name", _codes({card.public_name} - {card.name})
        if card.deprecated is not None:
            yield "Deprecated", f" {summary(card.deprecated) or 'yes'}"
        yield "Role", f" {plain(card.role or '')}"
        yield "Flags", " " + ", ".join([*card.flags, *(f"perhaps {f}" for f in card.unknown_flags)])
        decorators = card.written_decorators or card.decorators
        yield "Decorators", _codes(each for each in decorators if each not in _SAID_BY_KIND)
        yield "Metaclass", _codes(filter(None, [graph.own_metaclass(card)]))
        yield "Type parameters", _codes(card.type_parameters)
        yield "Declared when", _codes(filter(None, [card.guard]))
        gaps = (g for g in graph.gaps_in(card.path) if g.kind in ("ancestry", "members"))
        yield "Not known", _one_a_line(summary(g.reason) for g in gaps if g.line == card.line)

    def _ancestry(self) -> Iterator[tuple[str, str]]:
        card, graph, links = self.model, self._site.graph, self._links
        yield "Bases", " " + ", ".join(map(links.to_base, card.base_ids, card.bases))
        mixins = (f"{plain(each.how)} {links.to_base(each.id, each.name)}" for each in card.mixins)
        yield "Mixins", " " + ", ".join(mixins)
        if self._site.is_full:
            roots = [each for each in card.mro_ids if each in graph.outside]
            hidden = {card.id, *(each for each in roots if graph.outside[each].root)}
            ancestors = [each for each in card.mro_ids if each not in hidden]
            if len(ancestors) > len(card.bases) + len(card.mixins):
                yield "Ancestors", " " + ", ".join(map(links.to, ancestors))
        yield "Variants", " " + "; ".join(dict.fromkeys(map(self._variant, card.variants)))
        shown = self._site.contents(card.unit).shown
        children = [shown[each] for each in graph.extended_by.get(card.id, ()) if each in shown]
        yield "Subclasses", self._linked(c.id for c in children if card.id in c.base_ids)
        yield "Mixed into", self._linked(c.id for c in children if card.id not in c.base_ids)
        own = {method.name for method in card.methods}
        yield "Still to implement", _codes(name for name in card.to_implement if name not in own)

    def _variant(self, variant: Variant) -> str:
        when = f"when{_codes([variant.guard])}" + " (not on the target)" * variant.ruled_out
        if variant.bases == self.model.bases:
            return f"{when}: another declaration"
        return f"{when}: extends{_codes(variant.bases).rstrip() or ' nothing'}"

    def _linked(self, ids: Iterable[str]) -> str:
        in_order = sorted(set(ids), key=lambda each: (self._links.label(each), each))
        return _one_a_line(map(self._links.to, in_order))


def _one_a_line(lines: Iterable[str]) -> str:
    """They are shown as one run of text, but get a line each for the sake of merges."""
    return "".join(f"\n  {line}" for line in lines)


def _codes(texts: Iterable[str]) -> str:
    return " " + ", ".join(code(shortened(text, _MAX_TEXT)) for text in texts)
