"""No unit imports, calls or reads what another unit keeps private.

What counts is how a thing can be reached. A class that is defined in `shop._impl` and offered as
`shop.Cart` is public, and so are the public methods of any object that a unit hands out.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from extractor.checks.rules.breaches import Breach, Report, lost_statement, needs_two_units
from extractor.checks.rules.context import Context
from extractor.graph.graph import parent_ids
from extractor.graph.members import own_members
from extractor.graph.names import Defined, steps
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
    graph = context.graph
    if fault := needs_two_units(REACH_THROUGH_RULE, graph):
        yield fault
        return
    privacy = _Privacy(context)
    imports = sorted(privacy.imports())
    # Once a private module is imported, each name that is taken from it is the same breach.
    entered = {(reach.path, reach.owner) for reach in imports}
    others = [
        r for r in privacy.definitions() if (r.path, r.owner) not in entered or privacy.hides(r)
    ]
    found: dict[BreachKey, Finding] = {}
    for path, line, user, verb, name, owner in (*imports, *sorted([*others, *privacy.members()])):
        module = graph.modules[path]
        message = f"{REACH_THROUGH_RULE}: {user} {verb} {name}, which is private to {owner}."
        found.setdefault(
            BreachKey(REACH_THROUGH_RULE, module.unit, module.name, name),
            Finding(code="reach-through", message=message, path=path, line=line),
        )
    yield from (Breach(key, finding) for key, finding in found.items())
    for module, gap in graph.first_gaps("lost-statement"):
        yield lost_statement(REACH_THROUGH_RULE, module, gap.line)


class _Privacy:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._graph = context.graph

    def imports(self) -> Iterator[Reach]:
        for source, line, target, _, verb, names in self._context.imports.edges:
            if verb == "imports" and target.unit not in ("", source.unit):
                taken = [target.name]
                if not self._is_private_name(target.name, source.path):
                    taken = [f"{target.name}.{name}" for name in names]
                for name in taken:
                    if self._is_private_name(name, source.path):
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
            heir = graph.cards.get(user_id or "") or graph.owner(user_id or "")
            if self._is_private_member(steps(name)[-1], owner) and not _inherits(heir, owner):
                yield Reach(path, line, user, verb, name, owner.unit)

    def hides(self, reach: Reach) -> bool:
        """Whether the name itself is private, and not only the module that holds it."""
        return self._is_private_name(steps(reach.name)[-1], reach.path)

    def _is_private(self, defined: Defined) -> bool:
        if self._private_words(defined.path) is None:
            return defined.visibility != "public"
        if self._graph.owner(defined.id):
            return self._is_private_name(defined.short_name, defined.path)
        names = (defined.name, defined.public_name, *defined.public_names)
        is_hidden = all(self._is_private_name(name, defined.path) for name in names)
        return is_hidden and defined.id not in self._offered

    def _is_private_member(self, word: str, owner: Card) -> bool:
        if self._private_words(owner.path):
            return self._is_private_name(word, owner.path)
        members = (member for member in own_members(owner) if member.name == word)
        return any(getattr(member, "visibility", "public") != "public" for member in members)

    def _is_private_name(self, name: str, path: str) -> bool:
        words = self._private_words(path)
        return words is not None and any(re.fullmatch(words, step) for step in steps(name))

    def _private_words(self, path: str) -> str | None:
        return self._context.around.of(self._graph.modules[path].language).private_name

    @cached_property
    def _offered(self) -> set[str]:
        """The ids of what a public module of its own unit offers under a public name."""
        return {
            defined.id
            for module in self._graph.model.modules
            for word, defined_id in module.exports.items()
            if (defined := self._graph.definition(defined_id))
            and defined.unit == module.unit
            and not self._is_private_name(f"{module.name}.{word}", module.path)
        }


def _inherits(heir: Card | None, owner: Card | None) -> bool:
    return heir is not None and owner is not None and owner.id in heir.mro_ids
