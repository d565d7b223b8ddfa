"""Layers, and independence, which is one layer of siblings."""

from collections.abc import Iterator

from msgspec.structs import replace

from extractor.checks.globs import prefixes
from extractor.checks.rules.breaches import Breach, Report, selects_nothing
from extractor.checks.rules.context import Context
from extractor.checks.rules.crossings import Objection, check_crossings
from extractor.checks.rules.parts import Parts
from extractor.graph.imports import Node
from extractor.model.policy import BreachKey, Independent, Layers
from extractor.model.verdicts import Finding
from extractor.model.wildcards import wildcard_matcher


def check_independent(rule: Independent, context: Context) -> Iterator[Report]:
    parts = Parts(rule.patterns(), context, units=rule.is_about_units)
    yield from _faults(rule, parts)
    yield from check_crossings(rule, context, parts.owner, keep_apart)


def keep_apart(user: str, used: str) -> Objection | None:
    return None if user == used else Objection(f"{user} may not import {used}", used)


def check_layers(rule: Layers, context: Context) -> Iterator[Report]:
    reports = [] if rule.containers else list(_check(rule, "", context))
    for pattern in rule.containers:
        found = filter(wildcard_matcher(pattern), context.nodes_within)
        names = [name for name in found if any(node.unit for node in context.nodes_within[name])]
        if not (names or rule.may_be_empty):
            reports.append(selects_nothing(rule.name, f"`{pattern}` matches no module", pattern))
        reports += [each for name in names for each in _check(_within(name, rule), name, context)]
    yield from dict.fromkeys(reports)


def _within(container: str, rule: Layers) -> Layers:
    def whole(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple([f"{container}.{name}" for name in names])

    order = tuple([f"{container}.{e}" if isinstance(e, str) else whole(e) for e in rule.order])
    return replace(
        rule, order=order, optional=whole(rule.optional), unlayered=whole(rule.unlayered)
    )


def _check(rule: Layers, container: str, context: Context) -> Iterator[Report]:
    parts = Parts(rule.patterns(), context, units=rule.is_about_units)
    yield from _faults(rule, parts)
    layers = rule.order or rule.units
    depths = {
        pattern: depth
        for depth, layer in enumerate(layers)
        for pattern in ((layer,) if isinstance(layer, str) else layer)
    }

    def objection(user: str, used: str) -> Objection | None:
        ours, theirs = depths[parts.pattern_of[user]], depths[parts.pattern_of[used]]
        if theirs < ours:
            return Objection(f"{user} may not import {used}, which is in a higher layer", used)
        are_siblings = theirs == ours and not isinstance(layers[ours], str)
        return keep_apart(user, used) if are_siblings else None

    yield from check_crossings(rule, context, parts.owner, objection)
    if rule.exhaustive:
        yield from _unplaced(rule, parts, container, context)


def _faults(rule: Independent | Layers, parts: Parts) -> Iterator[Report]:
    optional = rule.optional if isinstance(rule, Layers) else ()
    yield from (fault for fault in parts.faults(rule) if fault.quoted not in optional)
    is_exhaustive = isinstance(rule, Layers) and rule.exhaustive
    if len(parts.pattern_of) == 1 and not (parts.unmatched or rule.may_be_empty or is_exhaustive):
        [(name, pattern)] = parts.pattern_of.items()
        yield selects_nothing(rule.name, f"it names only {name}, and so forbids nothing", pattern)


def _unplaced(rule: Layers, parts: Parts, container: str, context: Context) -> Iterator[Breach]:
    """Whatever stands beside a layer, in the same package or as another unit, must be in one."""
    spared = Parts(rule.unlayered, context, units=rule.is_about_units).owner
    containers = {container} if container else {_parent(name) for name in parts.pattern_of}
    holders = {name for part in parts.pattern_of for name in prefixes(part)}
    has_modules = container or not parts.pattern_of.keys().isdisjoint(context.nodes_within)
    of_units = rule.is_about_units or not has_modules
    unplaced: dict[str, Node] = {}
    for node in context.imports.by_path.values():
        if node not in parts.owner and node not in spared:
            names = [
                n for n in prefixes(node.name) if _parent(n) in containers and n not in holders
            ]
            for name in [node.unit] if of_units else names[:1]:
                unplaced.setdefault(name, node)
    for name, node in unplaced.items():
        message = f"{rule.name}: {name} is in no layer. Give it one, or list it under `unlayered`."
        finding = Finding(code="unlayered", message=message, path=node.path)
        yield Breach(BreachKey(rule.name, node.unit, name), finding)


def _parent(name: str) -> str:
    return [*prefixes(name), ""][1]
