"""The model as the explorer's script reads it: entries, and rows that link them by number.

The script works out whatever follows from this, such as subclasses and inherited members.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from extractor.graph.doubts import Completeness
from extractor.graph.graph import Graph
from extractor.graph.handling import handler_profile
from extractor.graph.trails import Trails, handler_stop
from extractor.model.cards import Card
from extractor.model.tree import Model
from extractor.model.verdicts import Finding
from extractor.render.explorer.catalog import Catalog, Row
from extractor.render.explorer.hosts import add_hosts
from extractor.render.explorer.layout import layout
from extractor.render.explorer.maps import add_maps
from extractor.render.explorer.trails import mark_data, step_data
from extractor.render.explorer.verdicts import Verdicts, verdict_data
from extractor.render.facts import USED_AS
from extractor.render.gap_advice import ADVICE
from extractor.render.omissions import HOST_MARKS, NEVER_SEEN, STEPS, Mark


@dataclass(frozen=True, kw_only=True)
class Subject:
    """What an explorer shows. `selected` is the part of the graph's model at `selection`."""

    title: str
    selection: str = "."
    selected: Model
    graph: Graph
    findings: Mapping[str, Sequence[Finding]] = field(default_factory=dict)
    source_url: str | None = None
    verdicts: Verdicts | None = None
    partial: Mark | None = None
    """Why any list may lack something, if the model is not of all the source."""
    undecided: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    """By the id of a class, each `role` and `kind` that it may have, though that is not known."""


def explorer_data(subject: Subject) -> dict[str, Any]:
    """Parts from `listed` on lie beyond the selection, but are tied to something in it."""
    selected, graph = subject.selected, subject.graph
    known = Completeness(graph)
    catalog = Catalog(subject.title, known.trails)
    for file in selected.files:
        catalog.file(file.path)
    listed = len(catalog.entries)
    for definitions in (selected.cards, selected.functions, selected.constants):
        for definition in definitions:
            catalog.code(definition.id)
    tables = _add_tables(selected, catalog)
    _add_handlers(selected, known.trails, catalog, tables)
    for card in selected.cards:
        catalog.entries[catalog.any_class(card.id)]["undecided"] = subject.undecided.get(card.id)
        for descendant in graph.inherited_by.get(card.id, ()):
            catalog.any_class(descendant)
    sites = _Sites(subject, catalog)
    paths = {file.path for file in selected.files}
    # In a part of the source, a library may seem to be outside only because it was not read.
    imports = [*sites.imports(), *([] if subject.partial else add_hosts(graph, catalog, paths))]
    data = {
        "listed": listed,
        "selection": subject.selection,
        "sourceUrl": subject.source_url,
        "usedAs": [*USED_AS.items(), ("reads", "read or assigned by")],
        "advice": ADVICE,
        "dataModel": _data_model(selected, catalog, tables),
        "imports": imports,
        "uses": list(sites.uses()),
        **step_data(known, catalog, paths),
        "partial": subject.partial,
        "verdicts": subject.verdicts and verdict_data(subject.verdicts, graph, catalog),
        "hostMarks": HOST_MARKS,
        "stepLabels": STEPS,
        "neverSeen": NEVER_SEEN,
        "gaps": [[catalog.file(g.path), g.line, g.kind, g.reason] for g in selected.gaps],
        "findings": [
            [catalog.file(each.path), each.line, evaluator, each.message, each.detail]
            for evaluator, findings in subject.findings.items()
            for each in findings
        ],
    }
    catalog.link_ancestors()
    data |= mark_data(known, catalog)
    catalog.link_ancestors()
    loose = {catalog.file(module.path) for module in selected.modules if module.loose}
    add_maps(catalog.entries, [(row[0], row[1]) for row in imports if row[0] not in loose])
    entries = [
        {key: value for key, value in entry.items() if value or (key, value) == ("parent", 0)}
        for entry in catalog.entries
    ]
    return {**data, "entries": entries}


def _add_tables(selected: Model, catalog: Catalog) -> dict[str, int]:
    """The number of each table, by the id of its class."""
    return {
        card.id: catalog.add(
            "table",
            table.full_name,
            table.full_name,
            catalog.file(card.path),
            line=card.line,
            target=catalog.any_class(card.id),
            columns=table.columns,
        )
        for card in selected.cards
        if (table := card.table)
    }


def _data_model(selected: Model, catalog: Catalog, tables: dict[str, int]) -> dict[str, Any]:
    weights: Counter[tuple[int, int]] = Counter()
    for card in selected.cards:
        for relation in card.table.relations if card.table else ():
            ours, theirs = tables[card.id], tables.get(relation.target_id or "")
            if theirs is None and relation.target_id:
                theirs = catalog.any_class(relation.target_id)
            elif theirs is None and not relation.missing and "${" not in relation.target:
                theirs = catalog.any_class(relation.target)
            row = [relation.name, relation.kind, theirs, relation.target]
            catalog.entries[ours].setdefault("relations", []).append(row)
            if theirs:  # The arrow starts at the table that holds the key.
                weights[(theirs, ours) if relation.kind == "one-to-many" else (ours, theirs)] += 1
    return layout(list(tables.values()), weights)


def _add_handlers(
    selected: Model, trails: Trails, catalog: Catalog, tables: dict[str, int]
) -> None:
    """Those of the selection, and those that lead into it."""
    graph, paths = trails.graph, {file.path for file in selected.files}
    for handler in graph.model.handlers:
        target = graph.holder(handler.target_id)
        if handler.path not in paths and not (target and target.path in paths):
            continue
        profile = handler_profile(handler, trails)
        catalog.add_stop(
            handler_stop(handler),
            "handler",
            catalog.file(handler.path),
            line=handler.line,
            form=handler.kind,
            summary=handler.summary,
            guards=tuple(handler.described_guards),
            target=catalog.code(handler.target_id),
            targetName=handler.target,
            missing=handler.missing,
            tables=[tables[each.id] for each in profile.tables if each.id in tables],
            notFollowed=sum(len(each.not_followed) for each in profile.calls + profile.guard_calls),
            cutShort=profile.is_cut_short,
        )


class _Sites:
    """The places in the code that have an end in the selection."""

    def __init__(self, subject: Subject, catalog: Catalog) -> None:
        self._graph, self._catalog, self._around = subject.graph, catalog, subject.graph.around
        self._paths = {file.path for file in subject.selected.files}

    def imports(self) -> Iterator[Row]:
        """In a language that loads files by itself, a use is as good as an import."""
        file, modules = self._catalog.file, self._graph.modules
        for each in sorted(set(self._graph.dependencies)):
            if each.path == each.target_path or not {each.path, each.target_path} & self._paths:
                continue
            conventions = self._around.of(modules[each.path].language)
            if each.kind == "imports" or not conventions.imports_what_it_uses:
                yield [file(each.path), file(each.target_path), each.line, each.kind, each.target]

    def uses(self) -> Iterator[Row]:
        catalog = self._catalog
        for user in self._graph.code:
            for use in user.uses:
                is_call = use.kind == "calls" and use.id not in self._graph.cards
                if is_call or not (used := self._target(use.id, use.path)):
                    continue
                if isinstance(user, Card):
                    source = catalog.member(user, use.via)
                else:
                    inside = self._graph.definitions_in(user.path)
                    via = next((each.id for each in inside if each.short_name == use.via), None)
                    source = self._source(via, user.path)
                yield [source, used, catalog.file(use.path), use.line, use.kind]
        for each in self._graph.model.accesses:
            if member := self._target(each.member_id, each.path):
                source = self._source(each.user_id, each.path)
                yield [source, member, catalog.file(each.path), each.line, "reads"]

    def _source(self, any_id: str | None, path: str) -> int:
        return self._catalog.code(any_id) or self._catalog.file(path)

    def _target(self, any_id: str | None, from_path: str) -> int | None:
        if from_path not in self._paths:
            found = self._graph.definition(any_id) or self._graph.owner(any_id or "")
            if found is None or found.path not in self._paths:
                return None
        return self._catalog.code(any_id)
