"""What every kind of rule is given. Each part is built when a rule first asks for it."""

from collections.abc import Callable, Iterator
from functools import cached_property

from extractor.checks.facts import Facts
from extractor.checks.globs import prefixes
from extractor.checks.rules.mentions import Mentions
from extractor.checks.rules.strictness import RuleTests
from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.imports import ImportGraph, Node
from extractor.model.patterns import PatternsByUnit
from extractor.model.policy import Policy
from extractor.model.wildcards import alternatives, has_wildcard


class Context:
    def __init__(
        self,
        graph: Graph,
        policy: Policy,
        patterns: PatternsByUnit,
        with_hosts: Callable[[], Graph] | None = None,
    ) -> None:
        """`with_hosts` gives the graph with the installed hosts of the workspace as units."""
        self.graph, self.with_hosts = graph, with_hosts or (lambda: graph)
        self.facts = Facts(graph)
        self.tests = RuleTests(self.facts, patterns)
        self.mentions = Mentions(self.facts, patterns)
        self._policy = policy

    @cached_property
    def imports(self) -> ImportGraph:
        return ImportGraph(self.graph, sorted(set(self._literal_names())))

    @cached_property
    def nodes_within(self) -> dict[str, list[Node]]:
        """The modules at or below each name, which may be that of a mere folder."""
        return grouped((name, node) for node in self.imports.nodes for name in prefixes(node.name))

    @cached_property
    def nodes_of_unit(self) -> dict[str, list[Node]]:
        return grouped((node.unit, node) for node in self.imports.nodes if node.unit)

    def _literal_names(self) -> Iterator[str]:
        for pattern in self._policy.module_patterns():
            yield from (name for name in alternatives(pattern) if not has_wildcard(name))
