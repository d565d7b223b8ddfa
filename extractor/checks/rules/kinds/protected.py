"""Only some modules may use some others.

A chain through an allowed user is what the rule is for. Any other chain ends in an import that
is a breach by itself, so only direct imports are reported.
"""

from collections.abc import Iterator

from extractor.checks.rules.breaches import Report
from extractor.checks.rules.context import Context
from extractor.checks.rules.crossings import Objection, check_crossings
from extractor.checks.rules.parts import Parts
from extractor.model.policy import Protected

Zone = tuple[str | None, str | None]
"""The protected part that a module is in, and its own name unless it is an allowed user."""


def check_protected(rule: Protected, context: Context) -> Iterator[Report]:
    protected = Parts(rule.patterns(), context, units=rule.is_about_units, outside=True)
    users = Parts(rule.users, context, units=rule.is_about_units)
    yield from protected.faults(rule)
    yield from users.faults(rule)
    zones = {
        node: (protected.owner.get(node), None if node in users.owner else node.name)
        for node in context.imports.nodes
    }

    def objection(source: Zone, target: Zone) -> Objection | None:
        (inside, outsider), (used, _) = source, target
        if outsider is None or used is None or inside == used:
            return None
        only = f", which is only for {', '.join(rule.users)}" if 0 < len(rule.users) < 4 else ""
        return Objection(f"{outsider} may not import {used}{only}", used)

    yield from check_crossings(rule, context, zones, objection)
