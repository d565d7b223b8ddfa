"""No cycle between units."""

from collections import defaultdict
from collections.abc import Iterator

from extractor.checks.rules.breaches import (
    Breach,
    Report,
    lost_statement,
    needs_two_units,
    site_lines,
)
from extractor.checks.rules.context import Context
from extractor.graph.dependencies import Dependency
from extractor.graph.routes import ways_back
from extractor.model.policy import CYCLES_RULE, BreachKey
from extractor.model.verdicts import Finding


def check_unit_cycles(_: bool, context: Context) -> Iterator[Report]:
    """Any module on a cycle may be the one to mend, so each is reported."""
    if fault := needs_two_units(CYCLES_RULE, context.graph):
        yield fault
        return
    crossing = context.graph.unit_dependencies
    for (unit, used), way_back in ways_back(list(crossing)):
        by_path: dict[str, set[Dependency]] = defaultdict(set)
        for site in crossing[unit, used]:
            by_path[site.path].add(site)
        back = [min(crossing[edge]) for edge in way_back]
        ring = " -> ".join([unit, used, *(target for _, target in way_back)])
        for path, sites in by_path.items():
            module, first = context.graph.modules[path], min(sites)
            yield Breach(
                BreachKey(CYCLES_RULE, unit, module.name, used),
                Finding(
                    code="unit-cycle",
                    message=f"{CYCLES_RULE}: {module.name} is part of the cycle {ring}.",
                    path=path,
                    line=first.line,
                    detail=site_lines([first, *back]),
                ),
            )
    for module, gap in context.graph.first_gaps("lost-statement"):
        yield lost_statement(CYCLES_RULE, module, gap.line)
