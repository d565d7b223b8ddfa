"""Guess the rules that a code base already keeps. Each guess is judged before it is written."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from extractor.checks.globs import last_part, prefixes
from extractor.checks.rules.context import Context
from extractor.checks.rules.kinds.package_cycles import between_siblings
from extractor.graph.grouping import grouped
from extractor.graph.routes import levels
from extractor.model.cards import Card
from extractor.model.policy import PACKAGE_CYCLES_RULE, REACH_THROUGH_RULE
from extractor.model.proposals import Proposal
from extractor.model.wildcards import wildcard_matcher

_SCRIPTS = ("console_scripts", "gui_scripts")
_PLUGIN_PACKAGES = ("plugins", "extensions", "backends", "providers", "integrations", "adapters")
_MOST_PACKAGES = 3
_MOST_NAMES = 40
_LONGEST_TOP_LAYER = 8


def guesses(context: Context) -> Iterator[Proposal]:
    yield Proposal(PACKAGE_CYCLES_RULE, True, "Packages do not import each other in a circle.")
    yield Proposal(REACH_THROUGH_RULE, True, "No unit uses another unit's private names.")
    yield from _plugins(context)
    yield from _unit_layers(context)
    yield from _package_rules(context)


def _plugins(context: Context) -> Iterator[Proposal]:
    graph = context.graph
    points = grouped((p.group, (p, unit)) for unit in graph.model.units for p in unit.entry_points)
    for group, found in sorted(points.items()):
        if group in _SCRIPTS or len(found) < 2:
            continue
        targets = [graph.target(point, unit.name) for point, unit in found]
        cards = [target for target in targets if isinstance(target, Card)]
        ancestors = graph.lineage(cards[0])[1:] if 2 * len(cards) > len(targets) else []
        shared = (base for base in ancestors if all(base.id in card.mro_ids for card in cards))
        if base := next(shared, None):
            comment = "Every plugin has this base, and none imports another."
            rule: dict[str, object] = {"group": group, "base": base.public_name}
            others = zip(found, targets, strict=True)
            if unchecked := sorted({p.name for (p, _), it in others if not isinstance(it, Card)}):
                rule["unchecked"] = unchecked
            yield Proposal("plugins", rule, comment)
        elif len({unit.name for _, unit in found}) > 1:
            yield Proposal("plugins", {"group": group}, "No plugin imports another.")


def _unit_layers(context: Context) -> Iterator[Proposal]:
    units = sorted(context.nodes_of_unit.keys() & context.graph.units.keys())
    pairs = {(edge.source.unit, edge.target.unit) for edge in context.imports.edges}
    known = set(units)
    edges = sorted(pair for pair in pairs if pair[0] != pair[1] and known.issuperset(pair))
    order: list[str | list[str]] = []
    for level in levels(units, edges):
        order += [_braced(ring) for ring in level if ring[1:]]
        if alone := _shortened([ring[0] for ring in level if not ring[1:]], units):
            order.append(alone if alone[1:] or "*" in alone[0] else alone[0])
    if order[1:]:
        comment = "Highest first: no unit imports a higher one. A list is independent."
        if isinstance(order[0], list) and len(order[0]) > _LONGEST_TOP_LAYER:
            order[0] = ["**"]
            comment += ' "**" is all others.'
        yield Proposal("layers", {"name": "units", "units": order}, comment)
    elif order and isinstance(order[0], list):
        comment = "No unit imports another."
        yield Proposal("independent", {"name": "units", "units": order[0]}, comment)


def _package_rules(context: Context) -> Iterator[Proposal]:
    nodes = context.imports.by_path.values()
    sizes = Counter(name for node in nodes for name in prefixes(node.name))
    children = grouped((_parent(name), name) for name in sorted(sizes))
    pairs = grouped(
        (_parent(a), (a, b)) for a, b in sorted(between_siblings(context.imports.edges))
    )

    def is_outermost(package: str) -> bool:
        """Within one unit, and not within another package of that unit that has several parts."""
        inside = context.nodes_within.get(package, nodes)
        above = [*prefixes(package), ""][1:] if package else []
        return is_one_unit(package) and len(inside) > 1 and not any(map(is_divided, above))

    def is_one_unit(package: str) -> bool:
        return len({node.unit for node in context.nodes_within.get(package, nodes)} - {""}) == 1

    def is_divided(package: str) -> bool:
        return bool(package) and package in pairs and is_one_unit(package)

    largest = sorted(filter(is_outermost, pairs), key=lambda package: -sizes[package])
    for package in largest[:_MOST_PACKAGES]:
        edges = [pair for pair in pairs[package] if pair[0] in sizes and pair[1] in sizes]
        order = [_braced(sorted(n for ring in level for n in ring)) for level in levels([], edges)]
        if order[1:] and len(children[package]) <= _MOST_NAMES:
            comment = "Highest first: no layer imports a higher one."
            yield Proposal("layers", {"name": package or "top-level", "order": order}, comment)
    for package, inner in children.items():
        if last_part(package) in _PLUGIN_PACKAGES and inner[1:] and is_one_unit(package):
            pattern = inner[0].removesuffix(last_part(inner[0])) + "*"
            rule = {"name": f"{package}-apart", "modules": [pattern]}
            yield Proposal("independent", rule, "None of these imports another.")


def _parent(name: str) -> str:
    return [*prefixes(name), ""][1]


def _braced(names: list[str]) -> str:
    """`shop.a` and `shop.b` give `shop.{a,b}`."""
    start = names[0].removesuffix(last_part(names[0]))
    start = start if all(name.startswith(start) for name in names) else ""
    tails = ",".join(name.removeprefix(start) for name in names)
    return f"{start}{{{tails}}}" if names[1:] else names[0]


def _shortened(names: list[str], among: Collection[str]) -> list[str]:
    """A wildcard stands for three or more names, if it matches no others. It covers new ones."""
    starts = Counter(name[: cut.end()] for name in names for cut in re.finditer("[-_.]", name))
    patterns, left = [], set(names)
    for start in sorted((start for start in starts if starts[start] > 2), key=len):
        matched = set(filter(wildcard_matcher(f"{start}*"), among))
        if len(matched) > 2 and matched <= left:
            patterns.append(f"{start}*")
            left -= matched
    return sorted([*patterns, *left])
