"""The values of the guide to writing a plugin. It is the root's, as it names every unit's."""

import json
from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from extractor.graph.graph import Graph
from extractor.graph.members import Member
from extractor.graph.public import is_private, is_public
from extractor.model.cards import Card, Method
from extractor.render.markdown import code, paragraphs
from extractor.render.pages.extension import (
    Extensions,
    Group,
    required_members,
)
from extractor.render.pages.links import Links
from extractor.render.pages.members import MemberView, design_members, is_hook, member_view
from extractor.render.pages.names import slugs
from extractor.render.pages.site import GUIDE, Site
from extractor.render.terminal import one_line


class GroupGuide(Struct, frozen=True):
    name: str
    anchor: str
    toml_key: str
    names_modules: bool
    """Whether every target is a whole module."""
    bases: list[str]
    entries: list[tuple[str, str, str]]
    """The name, the target and the unit of each."""


class BaseGuide(Struct, frozen=True, kw_only=True):
    name: str
    anchor: str
    link: str = ""
    """Empty for a class outside the workspace."""
    unit: str = ""
    distribution: str = ""
    ancestors: list[str] = []
    doc: str = ""
    required: list[MemberView] = []
    helpers: list[MemberView] = []
    implementations: list[tuple[str, str]] = []
    """Each class, and its unit if that is another than the base's."""


class GuideView:
    def __init__(self, site: Site, extensions: Extensions) -> None:
        self._graph = site.graph
        self._extensions = extensions
        self._links = Links(site, None, GUIDE)
        self._bases = sorted(extensions.implementations, key=self._public_first)
        namesakes = Counter(map(self._name, self._bases))
        names = {i: self._name(i) if namesakes[self._name(i)] == 1 else i for i in self._bases}
        words = slugs(names.values())
        self._anchors = {key: f"base-{words[name]}" for key, name in names.items()}

    @property
    def groups(self) -> list[GroupGuide]:
        groups = self._extensions.groups
        return [self._group(name, groups[name]) for name in sorted(groups)]

    @property
    def bases(self) -> list[BaseGuide]:
        return [self._base(base) for base in self._bases]

    def _name(self, class_id: str) -> str:
        card = self._graph.cards.get(class_id)
        return card.public_name if card else class_id

    def _public_first(self, class_id: str) -> tuple[bool, str, str]:
        card = self._graph.cards.get(class_id)
        return not is_public(card) if card else is_private(class_id), self._name(class_id), class_id

    def _group(self, name: str, group: Group) -> GroupGuide:
        links = self._links
        bases = sorted(group.bases, key=self._public_first)
        entries = [
            (code(e.name), links.to(target.id if target else "", e.target), links.to_unit(unit))
            for unit, e, target in sorted(group.entries, key=lambda each: (each[1].name, each[0]))
        ]
        return GroupGuide(
            name=code(name),
            anchor=group_anchor(name),
            toml_key=json.dumps(one_line(name), ensure_ascii=False).replace("`", "\\u0060"),
            names_modules=not any(":" in entry.target for _, entry, _ in group.entries),
            bases=[f"[{code(self._name(base))}](#{self._anchors[base]})" for base in bases],
            entries=entries,
        )

    def _base(self, class_id: str) -> BaseGuide:
        graph, links = self._graph, self._links
        name, anchor = code(self._name(class_id)), self._anchors[class_id]
        card = graph.cards.get(class_id)
        subclasses = sorted(
            (graph.cards[each] for each in self._extensions.implementations[class_id]),
            key=lambda subclass: (subclass.public_name, subclass.id),
        )
        implementations = [
            (
                links.to(subclass.id),
                "" if card and card.unit == subclass.unit else links.to_unit(subclass.unit),
            )
            for subclass in subclasses
        ]
        if card is None:
            known = graph.outside.get(class_id)
            hooks = filter(is_hook, known.methods if known else ())
            required = [member_view(method) for method in hooks]
            return BaseGuide(
                name=name, anchor=anchor, required=required, implementations=implementations
            )
        lineage = graph.lineage(card)
        return BaseGuide(
            name=name,
            anchor=anchor,
            link=links.to(card.id, card.short_name),
            unit=links.to_unit(card.unit),
            distribution=code(graph.units[card.unit].distribution or ""),
            ancestors=[links.to(each.id) for each in lineage if each is not card],
            doc=paragraphs(card.doc or card.summary),
            required=[_documented(member, lineage) for _, member in required_members(card, graph)],
            helpers=_helpers(card, graph),
            implementations=implementations,
        )


def _helpers(card: Card, graph: Graph) -> list[MemberView]:
    """The constructor, hooks that have a default, and private methods documented for subclasses."""
    lineage = graph.lineage(card)
    offered = {member for owner in lineage for member in design_members(owner)}
    hooks = {method.name for owner in lineage for method in owner.methods if is_hook(method)}
    return [
        _documented(member, lineage)
        for name, (_, member) in sorted(graph.members(card).items())
        if isinstance(member, Method) and not is_hook(member)
        if name in (*hooks, "__init__", "initialize")
        or (member in offered and member.visibility != "public")
    ]


def _documented(member: Member, lineage: list[Card]) -> MemberView:
    """An override without a docstring means what the method that it overrides does."""
    if isinstance(member, Method):
        namesakes = (m for owner in lineage for m in owner.methods if m.name == member.name)
        member = replace(member, summary=next((m.summary for m in namesakes if m.summary), ""))
    return member_view(member)


def group_anchor(name: str) -> str:
    return f"group-{slugs([name])[name]}"
