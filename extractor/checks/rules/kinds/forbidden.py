"""Some modules must not use some others, which may be libraries."""

from collections.abc import Iterator

from extractor.checks.rules.breaches import Report, selects_nothing
from extractor.checks.rules.context import Context
from extractor.checks.rules.crossings import Objection, check_crossings
from extractor.checks.rules.parts import Parts
from extractor.model.policy import Forbidden

Zone = tuple[str | None, str | None]
"""The part of `modules` that a module is in, and the part of `must-not-use`."""


def check_forbidden(rule: Forbidden, context: Context) -> Iterator[Report]:
    users = Parts(rule.patterns(), context, units=rule.is_about_units)
    banned = Parts(rule.must_not_use, context, units=rule.is_about_units, outside=True)
    yield from users.faults(rule)
    yield from banned.faults(rule)
    if len(users.pattern_of) == 1 and users.owner == banned.owner and not rule.may_be_empty:
        yield selects_nothing(rule.name, "both of its lists name the same modules", rule.name)
    zones = {n: (users.owner.get(n), banned.owner.get(n)) for n in users.owner | banned.owner}

    def objection(source: Zone, target: Zone) -> Objection | None:
        (user, user_is_in), (target_is_in, used) = source, target
        # Where the two lists overlap, the inner part may still import itself.
        if user is None or used is None or (user_is_in == used and target_is_in == user):
            return None
        return Objection(f"{user} may not import {used}", used)

    yield from check_crossings(rule, context, zones, objection)
