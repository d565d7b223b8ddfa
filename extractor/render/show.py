"""One class as text for a terminal, and as a Mermaid diagram."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from extractor.graph.doubts import Completeness
from extractor.graph.graph import Graph
from extractor.graph.members import Member, is_callable, written
from extractor.graph.profile import Descendant, Profile
from extractor.model.cards import Card, Field, Method, Use
from extractor.model.tables import Table
from extractor.render.facts import USED_AS, details, role_explanation, traits
from extractor.render.markdown import without_roles
from extractor.render.mermaid import Node, flowchart
from extractor.render.omissions import omission_lines
from extractor.render.show_code import dispatch_lines, is_that_all, sectioned

WIDTH = 100
MAX_INDENT = 30
MAX_NODES = 60
MAX_EDGES = 300


def _table(table: Table) -> dict[str, Iterable[str]]:
    columns = ", ".join(each.name + " (key)" * each.primary_key for each in table.columns)
    relations = [f"{each.name}: {each.kind} to {each.target}" for each in table.relations]
    return {
        f"Table {table.full_name}": [
            *textwrap.wrap(columns or "(columns not known)", WIDTH),
            *relations,
        ]
    }


def profile_text(profile: Profile, known: Completeness) -> str:
    card, omissions = profile.card, profile.omissions
    count = len({each.id for each in profile.descendants})
    unknown = [] if profile.ancestors_complete else ["(incomplete: there may be more)"]
    sections: dict[str, Iterable[str]] = {
        "Role": _role(card) if card else (),
        "Not known": [gap.reason for gap in profile.gaps],
        "Ancestors, nearest first": [*profile.ancestors, *unknown],
        **(_table(card.table) if card and card.table else {}),
        "Fields": _members(card.fields if card else ()),
        "Attributes": _members(card.attributes if card else ()),
        "Methods": _members(card.methods if card else ()),
    }
    for group in profile.inherited:
        sections[f"Inherited from {group.origin}"] = _names(group.members)
    sections["It may have more members"] = omission_lines(omissions["members"], known)
    sections[f"Descendants ({count})"] = _tree(profile.descendants)
    sections["It may have more descendants"] = omission_lines(omissions["descendants"], known)
    sections["Uses"] = _uses(card.uses if card else ())
    sections["Used by"] = _users(profile.users)
    sections["Also reached by"] = dispatch_lines(profile.reached_by, known, upward=True)
    sections["Is that all?"] = is_that_all(omissions["users"], known)
    return sectioned([profile.name, *_head(card, known.graph)], sections)


def _head(card: Card | None, graph: Graph) -> Iterator[str]:
    if card is None:
        yield "declared outside the workspace"
        return
    yield from [without_roles(card.summary)] if card.summary else ()
    facts = [
        ("kind", ", ".join([card.kind, *traits(card)])),
        ("declared", f"{card.path}:{card.line} ({card.form})"),
        ("unit", card.unit),
        *([("bases", ", ".join(card.bases))] if card.bases else []),
        *details(card, graph),
    ]
    yield from (f"{label:13} {text}" for label, text in facts)


def _role(card: Card) -> Iterator[str]:
    yield f"{card.role or 'none'} ({role_explanation(card)})"
    for each in card.evidence:
        yield f"- {each.asserted_role}, {each.confidence} confidence, by pattern {each.pattern_id}"
        yield f"  {each.rationale}"


def _members(members: Sequence[Member]) -> Iterator[str]:
    for member in members:
        if isinstance(member, Field):
            yield written(member) + (f"  [from {member.origin}]" if member.origin else "")
            continue
        notes: list[str] = [member.visibility] if member.visibility != "public" else []
        if isinstance(member, Method) and member.overrides:
            notes.append(f"overrides {member.overrides}")
        yield written(member) + (f"  [{', '.join(notes)}]" if notes else "")
        if isinstance(member, Method):
            yield from (f"    overload {overload}" for overload in member.overloads)
            yield from [f"    {without_roles(member.summary)}"] if member.summary else ()


def _names(members: Sequence[Member]) -> list[str]:
    def name(member: Member) -> str:
        return member.name + "()" * is_callable(member)

    return textwrap.wrap(", ".join(map(name, members)), WIDTH - 2, break_long_words=False)


def _tree(descendants: Sequence[Descendant]) -> Iterator[str]:
    last_child = {each.parent_id: each.id for each in descendants}
    namesakes = Counter(each.name for each in descendants if not each.repeated)
    rails: list[str] = []
    for each in descendants:
        is_last = last_child[each.parent_id] == each.id
        del rails[each.depth - 1 :]
        notes = [f"{each.path}:{each.line}"] if namesakes[each.name] > 1 else []
        notes += ["outside"] if each.path is None else []
        notes += ["shown above"] if each.repeated else []
        notes += [f"depth {each.depth}"] if each.depth > MAX_INDENT else []
        note = f"  [{', '.join(notes)}]" if notes else ""
        yield f"{''.join(rails[:MAX_INDENT])}{'└─' if is_last else '├─'} {each.name}{note}"
        rails.append("   " if is_last else "│  ")


def _uses(uses: Sequence[Use]) -> Iterator[str]:
    for kind in USED_AS:
        for name in sorted({use.name for use in uses if use.kind == kind}):
            yield f"{kind:11} {name}"


def _users(users: Sequence[Use]) -> Iterator[str]:
    for kind, label in USED_AS.items():
        sites = sorted((u.path, u.line, u.name, u.via) for u in users if u.kind == kind)
        yield from [f"{label} ({len(sites)})"] if sites else ()
        for path, line, name, via in sites:
            yield f"  {name}{f' ({via})' if via else ''}  {path}:{line}"


def profile_mermaid(profile: Profile, graph: Graph) -> str:
    """Its ancestors and descendants, the nearest ones if there are too many to read."""

    def parents(class_id: str) -> Sequence[str]:
        if card := graph.cards.get(class_id):
            return (*card.base_ids, *(mixin.id for mixin in card.mixins))
        return graph.outside[class_id].bases if class_id in graph.outside else ()

    def node(class_id: str) -> Node:
        found = graph.cards.get(class_id) or graph.outside.get(class_id)
        name = found.name if found else class_id
        label = found.short_name if found and short_names[found.short_name] == 1 else name
        outside = class_id not in graph.cards
        return Node(label, "focus" if class_id == profile.id else "outside" if outside else None)

    roots = {known.name for known in graph.model.outside if known.root} - {profile.id}
    ancestors = profile.card.mro_ids if profile.card else profile.ancestors
    above = [each for each in (*parents(profile.id), *ancestors) if each not in roots]
    below = [each.id for each in sorted(profile.descendants, key=lambda each: each.depth)]
    family = list(dict.fromkeys([profile.id, *above[: MAX_NODES // 2], *below, *above]))
    shown = family[:MAX_NODES]
    known = (graph.cards.get(each) or graph.outside.get(each) for each in shown)
    short_names = Counter(found.short_name for found in known if found)

    nodes = {each: node(each) for each in shown}
    edges = [(child, parent) for child in shown for parent in parents(child) if parent in nodes]
    if len(family) > len(shown):
        nodes[""] = Node(f"{len(family) - len(shown)} more not drawn", "outside")
    return flowchart(nodes, edges[:MAX_EDGES])
