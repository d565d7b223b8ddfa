"""No unit imports, calls or reads what another unit keeps private.

What counts is how a thing can be reached. A class that is defined in `shop._impl` and offered as
`shop.Cart` is public, and so are the public methods of any object that a unit hands out.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from extractor.checks.rules.breaches import Breach, Report, lost_statement, needs_two_units
from extractor.checks.rules.context import Context
from extractor.graph.graph import Graph
from extractor.graph.imports import ImportGraph
from extractor.graph.index import Defined
from extractor.graph.members import parent_ids
from extractor.graph.names import steps
from extractor.graph.public import is_private, is_public, is_public_member
from extractor.model.cards import Card
from extractor.model.policy import REACH_THROUGH_RULE, BreachKey
from extractor.model.verdicts import Finding


class Reach(NamedTuple):
    path: str
    line: int
    user: str
    verb: str
    name: str
    owner: str
    """The unit that keeps it private."""


def check_reach_through(_: bool, context: Context) -> Iterator[Report]:
    graph, own = context.with_hosts(), context.graph.modules
    if fault := needs_two_units(REACH_THROUGH_RULE, graph):
        yield fault
        return
    privacy = _Privacy(graph, context.imports if graph is context.graph else ImportGraph(graph))
    imports = sorted(privacy.imports())
    # Once a private module is imported, each name that is taken from it is the same breach.
    entered = {(reach.path, reach.owner) for reach in imports}
    others = [
        r
        for r in privacy.definitions()
        if (r.path, r.owner) not in entered or is_private(steps(r.name)[-1])
    ]
    found: dict[BreachKey, Finding] = {}
    for path, line, user, verb, name, owner in (*imports, *sorted([*others, *privacy.members()])):
        if not (module := own.get(path)):
            continue
        message = f"{REACH_THROUGH_RULE}: {user} {verb} {name}, which is private to {owner}."
        found.setdefault(
            BreachKey(REACH_THROUGH_RULE, module.unit, module.name, name),
            Finding(code="reach-through", message=message, path=path, line=line),
        )
    yield from (Breach(key, finding) for key, finding in found.items())
    for module, gap in context.graph.first_gaps("lost-statement"):
        yield lost_statement(REACH_THROUGH_RULE, module, gap.line)


class _Privacy:
    def __init__(self, graph: Graph, imports: ImportGraph) -> None:
        self._graph, self._imports = graph, imports

    def imports(self) -> Iterator[Reach]:
        for source, line, target, _, verb, names in self._imports.edges:
            if verb == "imports" and target.unit not in ("", source.unit):
                taken = [target.name]
                if not is_private(target.name):
                    taken = [f"{target.name}.{name}" for name in names]
                for name in taken:
                    if is_private(name):
                        yield Reach(source.path, line, source.name, verb, name, target.unit)

    def definitions(self) -> Iterator[Reach]:
        """Classes, functions and constants that are named without an import of their own."""
        graph = self._graph
        for user in graph.code:
            card = user if isinstance(user, Card) else None
            sites = [
                (use.path, use.line, use.id)
                for use in user.uses
                if use.kind != "string" and not (use.kind == "calls" and use.id in graph.cards)
            ]
            sites += [(card.path, card.line, parent) for parent in parent_ids(card)] if card else []
            for path, line, used_id in sites:
                used = graph.definition(used_id)
                if not used or used.unit == graph.unit_of[path] or not self._is_private(used):
                    continue
                if not _inherits(card, graph.owner(used.id)):
                    yield Reach(path, line, user.name, "uses", used.name, used.unit)

    def members(self) -> Iterator[Reach]:
        graph, model = self._graph, self._graph.model
        sites = [
            *(
                (c.path, c.line, c.caller, "calls", c.callee, c.caller_id, c.callee_id)
                for c in model.calls
            ),
            *(
                (a.path, a.line, a.user, "uses", a.member, a.user_id, a.member_id)
                for a in model.accesses
            ),
        ]
        for path, line, user, verb, name, user_id, member_id in sites:
            owner = graph.owner(member_id)
            if owner is None or owner.unit == graph.unit_of[path] or member_id in graph.cards:
                continue
            subclass = graph.cards.get(user_id or "") or graph.owner(user_id or "")
            member = graph.own_members(owner).get(word := steps(name)[-1])
            is_hidden = not is_public_member(member) if member else is_private(word)
            if is_hidden and not _inherits(subclass, owner):
                yield Reach(path, line, user, verb, name, owner.unit)

    def _is_private(self, defined: Defined) -> bool:
        """Not if some path leads to it that has no private name, even one that is not offered."""
        if is_public(defined):
            return False
        if self._graph.owner(defined.id):
            return defined.visibility != "public"
        is_hidden = defined.visibility != "public" or is_private(defined.name)
        return is_hidden and defined.id not in self._importable

    @cached_property
    def _importable(self) -> set[str]:
        return {
            defined.id
            for module in self._graph.model.modules
            for word, defined_id in module.exports.items()
            if (defined := self._graph.definition(defined_id))
            and defined.unit == module.unit
            and not is_private(f"{module.name}.{word}")
        }


def _inherits(subclass: Card | None, owner: Card | None) -> bool:
    return subclass is not None and owner is not None and owner.id in subclass.mro_ids
