"""The parts of a workspace that a dependency rule names: packages or units."""

from collections.abc import Iterable, Iterator

from extractor.checks.globs import prefixes
from extractor.checks.rules.breaches import Fault, selects_nothing
from extractor.checks.rules.context import Context
from extractor.graph.imports import Node
from extractor.model.errors import did_you_mean
from extractor.model.policy import Boundary
from extractor.model.wildcards import alternatives, has_wildcard, wildcard_matcher


class Parts:
    """Each name that a pattern matches is one part, which holds all modules below that name.

    Where parts nest, the innermost owns a module. A pattern that starts with `!` takes modules
    out. With `outside`, libraries can be parts too.
    """

    def __init__(
        self, patterns: Iterable[str], context: Context, *, units: bool, outside: bool = False
    ) -> None:
        self._context = context
        self._prefers_units = units
        self._outside = outside
        self.unmatched: list[str] = []
        self.pattern_of: dict[str, str] = {}
        """For each part, the pattern that named it."""
        self.owner: dict[Node, str] = {}
        found = []
        for pattern in patterns:
            for each in alternatives(pattern.removeprefix("!")):
                matches = self._matches(each)
                self.unmatched += [] if matches else [each]
                found += [(pattern, has_wildcard(each), *match) for match in matches]
        # Later ones overwrite: inner parts after outer ones, and literal names after wildcards.
        found.sort(key=lambda match: (match[4], not match[1], match[0][0] == "!"))
        for pattern, _, name, nodes, _ in found:
            if pattern[0] == "!":
                self.pattern_of.pop(name, None)
                for node in nodes:
                    self.owner.pop(node, None)
            else:
                self.pattern_of[name] = pattern
                self.owner.update(dict.fromkeys(nodes, name))

    def faults(self, rule: Boundary) -> Iterator[Fault]:
        """A library need not be imported yet, so a ban is only checked for likely mistakes."""
        context = self._context
        for pattern in () if rule.may_be_empty else self.unmatched:
            if self._outside and not self._prefers_units:
                yield from context.mentions.check_word(rule.name, "imports", pattern)
                continue
            noun = "unit" if self._prefers_units else "module"
            known = context.nodes_of_unit if self._prefers_units else context.nodes_within
            fault = selects_nothing(rule.name, f"`{pattern}` matches no {noun}", pattern)
            yield fault._replace(message=fault.message + did_you_mean(pattern, known))

    def _matches(self, pattern: str) -> list[tuple[str, list[Node], int]]:
        """Each part with its modules and its depth. A name of the other sort is a second choice."""
        first, second = self._modules, self._units
        if self._prefers_units:
            first, second = second, first
        return first(pattern) or second(pattern)

    def _units(self, pattern: str) -> list[tuple[str, list[Node], int]]:
        nodes = self._context.nodes_of_unit
        return [(name, nodes[name], 0) for name in _matching(pattern, nodes)]

    def _modules(self, pattern: str) -> list[tuple[str, list[Node], int]]:
        within = self._context.nodes_within
        names = dict.fromkeys(_matching(pattern, within))
        found = []
        for name in names:
            _, *above = prefixes(name)
            nodes = [node for node in within[name] if node.unit or self._outside]
            if nodes and names.keys().isdisjoint(above):
                found.append((name, nodes, len(above) + 1))
        return found


def _matching(pattern: str, nodes: dict[str, list[Node]]) -> list[str]:
    if has_wildcard(pattern):
        return sorted(filter(wildcard_matcher(pattern), nodes))
    return [pattern] if pattern in nodes else []
