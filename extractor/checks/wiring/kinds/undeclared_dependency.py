"""A unit imports another unit, or a pinned distribution, without declaring it."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from extractor.checks.wiring.linker import Linker
from extractor.checks.wiring.problems import Problem
from extractor.checks.wording import Message, slots
from extractor.graph.grouping import grouped
from extractor.graph.loading import imported_names
from extractor.model.tree import Import, Module, Requirement, Unit


def undeclared_dependencies(linker: Linker) -> Iterator[Problem]:
    """One for each unit and distribution, at the first import that cannot do without it."""
    providers = _Providers(linker)
    for unit in linker.model.units:
        if unit.requirements_complete and unit.distribution:
            yield from _UnitImports(unit, linker, providers).problems()


class _Providers:
    def __init__(self, linker: Linker) -> None:
        self._graph = linker.graph
        pinned = linker.model.distributions
        self._pinned = grouped((name, each.name) for each in pinned for name in each.modules)
        self._units = {unit.distribution: unit for unit in linker.model.units}

    def brought_by(self, requirement: Requirement) -> set[str]:
        """To ask for `shop[cards]` is to declare what that extra of `shop` holds."""
        seen, pending = {requirement}, [requirement]
        while pending:
            asked = pending.pop()
            if asked.extras and (unit := self._units.get(asked.name)):
                held = {each for each in unit.requirements if each.extra in asked.extras} - seen
                seen |= held
                pending += held
        return {each.name for each in seen}

    def parts_of(self, found: Import) -> list[Import]:
        """`from space import part` imports `space.part`, if a distribution has that."""
        names = [] if found.path else imported_names(found)[1:]
        parts = [replace(found, name=name) for name in names if name in self._pinned]
        return parts if parts and len(parts) == len(names) else [found, *parts]

    def of(self, found: Import) -> list[str]:
        """The distributions that could satisfy an import, if they are known."""
        if found.path:
            unit = self._graph.units[self._graph.unit_of[found.path]]
            return [unit.distribution] if unit.distribution else []
        name = found.name if self._pinned else ""
        while name and name not in self._pinned:
            name = name.rpartition(".")[0]
        return self._pinned.get(name, [])


class _UnitImports:
    def __init__(self, unit: Unit, linker: Linker, providers: _Providers) -> None:
        self._unit, self._linker, self._providers = unit, linker, providers
        self._extras = grouped(
            (name, each.extra) for each in unit.requirements for name in providers.brought_by(each)
        )

    def problems(self) -> Iterator[Problem]:
        settled = {name for name, extras in self._extras.items() if None in extras}
        settled.add(self._unit.distribution or "")
        for module, found in sorted(self._needed(settled), key=lambda each: each[1].in_function):
            wanted = self._providers.of(found)
            if settled.isdisjoint(wanted) and (fault := self._fault(module, found, wanted)):
                settled.update(wanted)
                name = self._unit.name
                message = Message(
                    f"{{}} imports {{}}, but {fault.template}", (name, found.name, *fault.quoted)
                )
                at = module.path, found.line, name
                yield Problem("undeclared-dependency", message, *at, wanted[0])

    def _needed(self, settled: set[str]) -> Iterator[tuple[Module, Import]]:
        """A guarded import may fail, and a type-only one never runs."""
        for module in self._linker.graph.modules_of(self._unit.name):
            imports = () if module.loose else module.imports
            for found in (each for whole in imports for each in self._providers.parts_of(whole)):
                wanted = [] if found.guarded or found.type_only else self._providers.of(found)
                if wanted and settled.isdisjoint(wanted):
                    yield module, found

    def _fault(self, module: Module, found: Import, wanted: list[str]) -> Message | None:
        extras = sorted({extra or "" for name in wanted for extra in self._extras.get(name, ())})
        if not extras:
            return Message("does not declare {}", (wanted[0],))
        if found.in_function or module.path not in self._always_loaded:
            return None
        phrase = f"always loads this file, and declares {{}} only for the extra {slots(extras)}"
        return Message(phrase, (wanted[0], *extras))

    @cached_property
    def _always_loaded(self) -> set[str]:
        """The files that load with its top packages, or with one of its entry points."""
        linker = self._linker
        modules = {module.path: module for module in linker.graph.modules_of(self._unit.name)}
        named = {each.module for each in self._unit.entry_points if not each.needs_extras}
        pending = [m.path for m in modules.values() if m.name in named or not m.parents]
        loaded = set()
        while pending:
            if (module := modules.get(pending.pop())) and module.path not in loaded:
                loaded.add(module.path)
                sure = (
                    i for i in module.imports if not (i.guarded or i.type_only or i.in_function)
                )
                pending += [*module.parents, *(each.path for each in sure if each.path)]
        return loaded
