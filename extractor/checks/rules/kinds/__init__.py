"""The kinds of rule. Each is one file here, and one line below under its key in `Policy`."""

from collections.abc import Callable, Iterator
from typing import Any

from extractor.checks.rules.breaches import Report
from extractor.checks.rules.context import Context
from extractor.checks.rules.kinds.forbidden import check_forbidden
from extractor.checks.rules.kinds.groups import check_groups
from extractor.checks.rules.kinds.layers import check_independent, check_layers
from extractor.checks.rules.kinds.package_cycles import check_package_cycles
from extractor.checks.rules.kinds.plugins import check_plugins
from extractor.checks.rules.kinds.protected import check_protected
from extractor.checks.rules.kinds.purity import check_purity
from extractor.checks.rules.kinds.reach_through import check_reach_through
from extractor.checks.rules.kinds.selections import check_rule
from extractor.checks.rules.kinds.unit_cycles import check_unit_cycles

Check = Callable[[Any, Context], Iterator[Report]]


def each(check: Check) -> Check:
    """For a key that holds a list of rules."""
    return lambda rules, context: (report for rule in rules for report in check(rule, context))


KINDS: dict[str, Check] = {
    "rules": each(check_rule),
    "groups": check_groups,
    "purity": each(check_purity),
    "no_unit_cycles": check_unit_cycles,
    "layers": each(check_layers),
    "independent": each(check_independent),
    "protected": each(check_protected),
    "forbidden": each(check_forbidden),
    "plugins": each(check_plugins),
    "no_package_cycles": check_package_cycles,
    "no_reach_through": check_reach_through,
}
