"""What every kind of rule reports."""

from collections.abc import Sequence
from typing import NamedTuple

from extractor.graph.dependencies import Dependency
from extractor.graph.graph import Graph
from extractor.model.policy import BreachKey
from extractor.model.tree import Module
from extractor.model.verdicts import Finding

_MOST_LINES = 20


class Breach(NamedTuple):
    """Source that breaks a rule, or for which it cannot be decided. A baseline can accept it."""

    key: BreachKey
    finding: Finding


class Fault(NamedTuple):
    """A rule that checks less than it says. No baseline can accept it."""

    code: str
    message: str
    quoted: str
    """A string of the config that leads to the rule's line."""
    blocking: bool = True


Report = Breach | Fault


def selects_nothing(rule: str, what: str, quoted: str) -> Fault:
    remedy = "Correct it, or set `may-be-empty = true`."
    return Fault("empty-rule", f"{rule}: {what}. {remedy}", quoted)


def needs_two_units(rule: str, graph: Graph) -> Fault | None:
    message = f"{rule}: there is only one unit. Remove this key, or set `units`."
    return Fault("empty-rule", message, rule) if len(set(graph.unit_of.values())) < 2 else None


def with_reason(message: str, reason: str) -> str:
    return " ".join([message, *reason.split()])


def lost_statement(rule: str, module: Module, line: int) -> Breach:
    """For rules about dependencies: a statement that was not read could be an import."""
    message = f"{rule}: undecided for {module.name}, which has a statement that could not be read."
    return Breach(
        BreachKey(rule, module.unit, module.name, undecided=True),
        Finding(code="undecided", message=message, path=module.path, line=line),
    )


def site_lines(sites: Sequence[Dependency]) -> str:
    lines = [f"{s.path}:{s.line}: {s.source} {s.kind} {s.target}" for s in sites[:_MOST_LINES]]
    if len(sites) > _MOST_LINES:
        lines.append(f"and {len(sites) - _MOST_LINES} more")
    return "\n".join(lines)
