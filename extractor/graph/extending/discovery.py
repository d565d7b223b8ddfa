"""How a host comes by a plugin: an entry point, a registering call, or an argument."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from extractor.graph.extending.family import Family, Plugin
from extractor.graph.index import Defined
from extractor.graph.public import is_public
from extractor.model.cards import Card, Method, Use
from extractor.model.definitions import Function
from extractor.model.tree import Module
from extractor.model.types import Type


class Registrar(NamedTuple):
    """A function or method of the host that plugins hand themselves to, as their module loads."""

    callee: str
    receiver: str
    """The id of the constant whose method it is, if there is one."""
    is_decorator: bool
    is_called: bool
    """Whether the decorator is given arguments, or else whether the class is instantiated."""


class Discovery:
    def __init__(self, family: Family) -> None:
        self._family, self._graph = family, family.graph

    @cached_property
    def groups(self) -> list[str]:
        """The entry-point groups of its plugins, the most used first."""
        counts = Counter(each.point.group for each in self._family.point.entries)
        return sorted(counts, key=lambda group: (-counts[group], group))

    @cached_property
    def registrars(self) -> list[Registrar]:
        """Those of most plugins. Without one no plugin works, so else that of any two will do."""
        family = self._family
        counts = Counter(r for plugin in family.plugins for r in set(self._registrars_of(plugin)))
        ranked = sorted(counts, key=lambda each: (-counts[each], each))
        usual = sorted(each for each in counts if family.is_most(counts[each]))
        return usual or [each for each in ranked[:1] if counts[each] > 1 and not self.groups]

    @cached_property
    def dependencies(self) -> list[str]:
        """The distributions of its hosts, and those that all of its plugins require."""
        family, units = self._family, self._graph.units
        owners = {self._graph.cards[i].unit for i in family.bases if i in self._graph.cards}
        used = [units[name] for name in family.point.hosts | owners]
        hosts = {each.distribution for each in used if each.distribution}
        brought = {each.name for unit in used for each in unit.requirements if not each.extra}
        declared = [
            {each.name for each in units[plugin.unit].requirements if not each.extra}
            for plugin in family.plugins
            if not plugin.is_in_host and units[plugin.unit].requirements
        ]
        is_telling = len(declared) > 1 or (declared and family.bases and not hosts)
        shared = set.intersection(*declared) if is_telling else set()
        return [*sorted(hosts), *filter(self._is_imported, sorted(shared - hosts - brought))]

    def _is_imported(self, distribution: str) -> bool:
        """By a base or a plugin, to judge by its name. Else it may serve only their builds."""
        graph, family = self._graph, self._family
        paths = [graph.cards[each].path for each in family.bases if each in graph.cards]
        modules = [m for plugin in family.plugins for m in graph.modules_of(plugin.unit)]
        modules += [graph.modules[path] for path in paths]
        tops = {each.name.partition(".")[0] for m in modules if not m.loose for each in m.imports}
        return any(top.lower().replace("_", "-") in distribution for top in tops if len(top) > 2)

    @cached_property
    def manual(self) -> Module | None:
        """The package of an example, if its docstring goes on to tell how that plugin is used."""
        for code in self._family.examples.values() if self.groups else ():
            around = (*self._graph.modules[code.path].parents, code.path)
            for module in filter(None, map(self._graph.modules.get, around)):
                if module.unit not in self._family.hosts and module.doc.count("\n\n") > 1:
                    return module
        return None

    @cached_property
    def takers(self) -> list[tuple[Card | Function, str]]:
        """The host's public classes and functions that take one, each with that parameter."""
        base, found = self._family.base, {}
        for use in base.used_by if base else ():
            if base and use.kind == "takes" and (taker := self._user(use)):
                given = taker.constructor if isinstance(taker, Card) else taker.parameters
                name = next((p.name for p in given or () if mentions(p.type_value, base)), "")
                if name and taker.unit == base.unit and is_public(taker):
                    found[taker.public_name.count("."), taker.public_name] = taker, name
        return [found[key] for key in sorted(found)]

    def _user(self, use: Use) -> Card | Function | None:
        """Not a wrapper of a plugin, nor a class that plugins extend beside this one."""
        graph, point = self._graph, self._family.point
        if not (card := graph.cards.get(use.id or "")):
            return graph.functions.get(graph.id_in(graph.modules[use.path], use.via))
        beside = (graph.cards.get(i) for i in card.mro_ids if i in self._family.extensions.bases)
        is_part = any(each and each.path == graph.cards[point.key].path for each in beside)
        return None if is_part else card

    def _registrars_of(self, plugin: Plugin) -> Iterator[Registrar]:
        for code in plugin.code:
            if isinstance(code, Card | Function):
                for found in (*self._decorators(code), *self._calls_with(code)):
                    owner = self._graph.holder(found.receiver or found.callee)
                    is_elsewhere = owner and (plugin.is_in_host or owner.unit != plugin.unit)
                    if owner and is_elsewhere and owner.path != code.path:
                        yield found

    def _calls_with(self, code: Defined) -> Iterator[Registrar]:
        graph = self._graph
        for use in code.used_by:
            is_on_load = not (use.id or use.via) and graph.unit_of[use.path] == code.unit
            if is_on_load and use.kind in ("constructs", "refers"):
                module = graph.modules[use.path]
                beside = (each.id or "" for each in module.uses if each.line == use.line)
                constant = next((each for each in beside if each in graph.constants), "")
                for call in graph.calls_within(module):
                    if call.line == use.line and call.callee_id not in graph.cards:
                        found = graph.member_at(call.callee_id)
                        needs_object = (
                            found and isinstance(found.member, Method) and not found.member.sorts
                        )
                        if constant or not needs_object:
                            receiver = constant if needs_object else ""
                            yield Registrar(call.callee_id, receiver, False, use.kind != "refers")

    def _decorators(self, code: Card | Function) -> Iterator[Registrar]:
        graph = self._graph
        for name, text in zip(code.decorators, code.written_decorators, strict=False):
            for unit in graph.units:
                holder, _, word = (callee := f"{unit}:{name}").rpartition(".")
                if callee in graph.functions or graph.member_at(callee):
                    yield Registrar(callee, "", True, text.endswith(")"))
                elif holder in graph.constants:
                    calls = graph.calls_within(graph.modules[code.path])
                    methods = (c.callee_id for c in calls if c.callee.endswith(f".{word}"))
                    yield Registrar(next(methods, callee), holder, True, text.endswith(")"))


def mentions(kind: Type | None, card: Card) -> bool:
    """Whether a type names the class, at any depth."""
    inner = kind.arguments if kind else ()
    return bool(kind and kind.name == card.name) or any(mentions(each, card) for each in inner)
