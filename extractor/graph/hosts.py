"""The libraries outside the workspace that it extends or registers with, and what it uses of them.

A host has the name of the distribution that `pin` found, else that of a requirement which is
spelled like its package, else that of its top-level package.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from extractor.graph.extending.points import Extensions
from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.members import parent_ids
from extractor.graph.names import steps
from extractor.graph.public import is_private
from extractor.model.tree import Module, Unit

How = Literal["extends", "registers with", "overrides", "imports", "calls"]
PLUGGING: tuple[How, ...] = ("extends", "registers with")


class HostUse(NamedTuple):
    name: str
    how: How
    path: str
    line: int
    user_id: str | None = None

    @property
    def is_private(self) -> bool:
        return self.how != "registers with" and is_private(self.name)


def is_named_after(unit: Unit, host: str) -> bool:
    """`kiln-glaze` is a plugin of the `kiln` that it requires, even if it extends no class."""
    is_named = (unit.distribution or "").startswith(f"{host}-")
    return is_named and any(each.name == host for each in unit.requirements)


def outside_hosts(graph: Graph) -> dict[str, list[HostUse]]:
    return _Hosts(graph).uses()


class _Hosts:
    def __init__(self, graph: Graph) -> None:
        self._graph, model = graph, graph.model
        self._pinned = {name: each.name for each in model.distributions for name in each.modules}
        required = {each.name for unit in model.units for each in unit.requirements}
        self._required = required - {unit.distribution for unit in model.units}
        self._library_of = cache(self._library)

    def uses(self) -> dict[str, list[HostUse]]:
        graph = self._graph
        imports = [*self._imports()]
        imported = {host for host, _ in imports}
        plugged = [*self._subclasses(), *self._registrations(imported)]
        hosts = {host for host, use in plugged if use.path not in graph.loose}
        for unit in graph.model.units:
            hosts |= {name for name in imported if is_named_after(unit, name)}
        found = grouped(each for each in (*plugged, *imports, *self._calls()) if each[0] in hosts)
        return dict(sorted(found.items()))

    def _library(self, name: str) -> str:
        """Empty for what belongs to the workspace, as a generated module does."""
        words = steps(name)
        for size in range(len(words), 0, -1):
            spelled = "-".join(words[:size]).replace("_", "-").lower()
            if found := self._pinned.get(".".join(words[:size])):
                return found
            if spelled in self._required:
                return spelled
        is_own = name in self._graph.submodules or self._graph.module_around(name, "")
        return "" if is_own or not words[0].isidentifier() else words[0]

    def _spelled(self, name: str) -> str:
        """A pinned class is known where it is defined, which its users need not know."""
        holder, _, word = name.rpartition(".")
        if known := self._graph.outside.get(name):
            return min((name, *known.public_names), key=lambda each: (is_private(each), len(each)))
        return f"{self._spelled(holder)}.{word}" if holder in self._graph.outside else name

    def _imports(self) -> Iterator[tuple[str, HostUse]]:
        for module in self._graph.model.modules:
            for each in (each for each in module.imports if not each.path):
                for name in [f"{each.name}.{word}" for word in each.names] or [each.name]:
                    if library := self._library_of(name):
                        yield library, HostUse(name, "imports", module.path, each.line)

    def _calls(self) -> Iterator[tuple[str, HostUse]]:
        for call in self._graph.model.outside_calls:
            use = HostUse(self._spelled(call.callee), "calls", call.path, call.line, call.caller_id)
            yield self._library_of(call.callee), use

    def _is_third_party(self, class_id: str) -> bool:
        known, library = self._graph.outside.get(class_id), self._library_of(class_id)
        if not known or not library:
            return False
        is_standard = self._graph.conventions(known.language).is_standard_module
        is_unknown = not known.mro_complete and not (
            is_standard and is_standard(steps(class_id)[0])
        )
        return is_unknown or library in self._pinned.values()

    def _subclasses(self) -> Iterator[tuple[str, HostUse]]:
        for card in self._graph.model.cards:
            for base in filter(self._is_third_party, parent_ids(card)):
                use = HostUse(self._spelled(base), "extends", card.path, card.line, card.id)
                yield self._library_of(base), use
            for each in card.methods:
                if each.overrides and self._is_third_party(each.overrides):
                    name, own = self._spelled(each.overrides), f"{card.id}.{each.name}"
                    use = HostUse(f"{name}.{each.name}", "overrides", card.path, each.line, own)
                    yield self._library_of(each.overrides), use

    def _registrations(self, imported: set[str]) -> Iterator[tuple[str, HostUse]]:
        graph = self._graph
        for name, group in Extensions(graph).groups.items():
            host = "" if group.hosts else self._owner(name, imported)
            for unit, point, _ in group.entries if host else ():
                found = graph.target(point, unit)
                if isinstance(found, Module):
                    yield host, HostUse(name, "registers with", found.path, 1)
                elif found and (holder := graph.holder(found.id)):
                    yield host, HostUse(name, "registers with", holder.path, found.line, found.id)
        for each in graph.model.registrations:
            if (host := self._library_of(each.registry)) in imported and "." in each.registry:
                place = each.path, each.line
                yield host, HostUse(each.registry, "registers with", *place, each.target_id)

    def _owner(self, group: str, imported: set[str]) -> str:
        """A group starts with its host's name: `kiln.glazes`, `kiln_glazes` or `kiln11`."""
        first = group.partition(".")[0]
        words = first, re.split(r"[_-]", first)[0], first.rstrip("0123456789")
        for word in words:
            namesakes = sorted(each for each in imported if each.startswith(f"{word}-"))
            if (library := self._library_of(f"{word}.{group}")) in imported:
                return library
            if len(namesakes) == 1 and word not in self._graph.units:
                return namesakes[0]
        own = {*self._graph.submodules.get("", ()), *self._graph.units}
        return first if own.isdisjoint(words) else ""
