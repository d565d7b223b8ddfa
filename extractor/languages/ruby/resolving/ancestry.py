"""Superclasses and mixins, in the order of Ruby's `ancestors`.

Each class has a segment: what it prepends, itself, and what it includes. Its ancestors are its
segment and then its superclass's ancestors. A segment grows as mixins are applied, so the lookup
for one `include` sees the modules of those before it, as in Ruby.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from extractor.languages.ruby.ledger import How, Mixing
from extractor.languages.ruby.matchers import MATCHERS
from extractor.languages.ruby.resolving.constants import Constant, Constants, Viewpoint
from extractor.languages.ruby.resolving.lookup import Lookup
from extractor.languages.ruby.resolving.program import Place
from extractor.model.tree import Gap

_HOOK_OF = {"include": "included", "prepend": "prepended", "extend": "extended"}


@dataclass(slots=True)
class Lineage:
    superclass: Constant | None = None
    segment: list[Constant] = field(default_factory=list)
    """Empty until the mixins are applied."""
    mixins: dict[tuple[How, Constant], None] = field(default_factory=dict)
    hooks: list[tuple[Place, Mixing]] = field(default_factory=list)
    """What it mixes into the classes that include it or descend from it."""
    complete: bool = True


class Ancestry:
    def __init__(self, constants: Constants) -> None:
        self.lookup = Lookup(constants, self.ancestors)
        self.gaps: list[Gap] = []
        self._constants = constants
        self._macros = {m.name for place in constants.program.places for m in place.site.macros}
        self._lineages: dict[Constant, Lineage] = {}

    def ancestors(self, constant: Constant) -> list[Constant]:
        lineages = self._up_from(constant)
        for current, lineage in reversed(lineages):
            if not lineage.segment:
                self._fill_segment(current, lineage)
        return [ancestor for _, lineage in lineages for ancestor in lineage.segment]

    def is_complete(self, constant: Constant) -> bool:
        return all(self.lineage(ancestor).complete for ancestor in self.ancestors(constant))

    def lineage(self, constant: Constant) -> Lineage:
        """Its superclass is set; the rest is there once `ancestors` has been asked."""
        if (lineage := self._lineages.get(constant)) is None:
            hooks = [(p, m) for p in constant.places for m in p.site.mixins if m.hook]
            is_outside = constant.is_unknown or (constant.is_from_gem and constant.kind != "module")
            lineage = Lineage(hooks=hooks, complete=not is_outside)
            self._lineages[constant] = lineage
            lineage.superclass = self._superclass(constant, lineage)
        return lineage

    def _up_from(self, constant: Constant) -> list[tuple[Constant, Lineage]]:
        lineages: dict[Constant, Lineage] = {}
        current: Constant | None = constant
        while current:
            lineage = lineages[current] = self.lineage(current)
            if lineage.superclass in lineages:
                lineage.superclass = None
                self._doubt(lineage, current.places[0], f"{current.name} descends from itself")
            current = lineage.superclass
        return list(lineages.items())

    def _superclass(self, constant: Constant, lineage: Lineage) -> Constant | None:
        if constant.standard:
            return self._constants.standard(constant.standard.superclass or "", constant.unit)
        if constant.kind in (None, "module") or constant.is_from_gem:
            return None
        stating = [p for p in constant.places if p.site.base or p.site.unknown_base or p.site.maker]
        if not stating:
            if value := next((p for p in constant.assignments if not p.site.guard), None):
                reason = f"{constant.name} is the value of `{value.site.value}`, which is unknown"
                self._doubt(lineage, value, reason)
                return None
            return self._constants.standard("Object", constant.unit)
        first, *others = (self._stated_base(constant, place, lineage) for place in stating)
        for place, other in zip(stating[1:], others, strict=True):
            if first and other and first.name != other.name:
                reason = f"{constant.name} has two superclasses, {first.name} and {other.name}"
                self._doubt(lineage, place, reason)
        return first

    def _stated_base(self, constant: Constant, place: Place, lineage: Lineage) -> Constant | None:
        site, written = place.site, place.site.unknown_base
        if site.maker and not self.lookup.makes_class(place):
            written = site.value
        elif site.base:
            view = Viewpoint(place.parent or place, site.position, declaring=constant)
            base = self.lookup.resolve(site.base, place.outer_scope, view)
            if base.kind != "module" and self._is_named(base) and base.name != constant.name:
                return base
            written = site.base
        elif written is None:
            implied = MATCHERS[site.maker].base if site.maker else None
            return self._constants.standard(implied or "Object", constant.unit)
        self._doubt(lineage, place, f"the superclass of {constant.name}, `{written}`, is unknown")
        return None

    def _is_named(self, found: Constant) -> bool:
        """A class from a gem keeps its name. A name that several units declare is ambiguous."""
        if found.is_unknown:
            return not found.name.startswith("self") and not self._constants.named(found.name)
        return not found.is_value

    def _fill_segment(self, constant: Constant, lineage: Lineage) -> None:
        names = constant.standard.segment if constant.standard else [constant.name]
        for name in names:
            module = self._constants.standard(name, constant.unit)
            lineage.segment.append(constant if name == constant.name or not module else module)
        for _, above in self._up_from(constant)[1:]:
            for place, mixing in above.hooks:
                if mixing.hook == "inherited":
                    self._apply(constant, place, mixing)
        for place in constant.places:
            steps: list[tuple[int, Mixing | str]]
            steps = [(mixing.position, mixing) for mixing in place.site.mixins if not mixing.hook]
            steps += [(at, name) for name, at in place.site.calls.items() if name in self._macros]
            for _, step in sorted(steps, key=lambda step: step[0]):
                if isinstance(step, Mixing):
                    self._apply(constant, place, step)
                else:
                    self._call(constant, step)

    def _call(self, constant: Constant, name: str) -> None:
        """Apply the mixins of the class method that a body calls."""
        for owner, singleton in self.class_method_owners(constant):
            found = [
                (place, macro.mixing)
                for place in owner.places
                for macro in place.site.macros
                if (macro.name, macro.singleton) == (name, singleton)
            ]
            for place, mixing in found:
                self._apply(constant, place, mixing)
            if found:
                return

    def class_method_owners(self, constant: Constant) -> Iterator[tuple[Constant, bool]]:
        """Where a call on the class looks: each class's own methods (True), then the instance
        methods of the modules that extend it, the latest first."""
        for owner, lineage in self._up_from(constant):
            yield owner, True
            for how, module in reversed(list(lineage.mixins)):
                if how == "extend":
                    yield from ((ancestor, False) for ancestor in self.ancestors(module))

    def _apply(self, constant: Constant, place: Place, mixing: Mixing) -> None:
        lineage, module = self._lineages[constant], None
        is_own = self._constants.opened_by.get(place) is constant
        reason = mixing.doubt or (_guarded_reopening(constant, place) if is_own else None)
        if mixing.path:
            # The `self` of `A.extend self` is that of the code around the call.
            caller = place.parent if mixing.position == place.site.position else None
            view = Viewpoint(caller or place, mixing.position if is_own else None)
            module = self.lookup.resolve(mixing.path, place.scope, view)
            if module.kind not in (None, "module") or not self._is_named(module):
                reason, module = f"`{mixing.how} {mixing.path}` names no known module", None
        if reason and mixing.how == "extend":
            self.gaps.append(Gap(place.path, mixing.line, reason, "members"))
        elif reason:
            self._doubt(lineage, place, reason, mixing.line)
        if module is None or (mixing.how, module) in lineage.mixins:
            return
        if mixing.how != "extend":
            modules = self.ancestors(module)
            if constant in modules:
                self._doubt(lineage, place, f"{constant.name} includes itself", mixing.line)
                return
            if mixing.how == "prepend":
                _prepend(modules, lineage.segment, constant)
            else:
                inherited = self.ancestors(lineage.superclass) if lineage.superclass else []
                _include(modules, lineage.segment, constant, inherited)
        lineage.mixins[mixing.how, module] = None
        # A concern puts off the hooks of those that it includes until a class includes it.
        is_concern = any(place.site.is_concern for place in module.places)
        for each in reversed(self.ancestors(module)) if is_concern else [module]:
            for hook_place, hooked in self.lineage(each).hooks:
                if hooked.hook == _HOOK_OF[mixing.how]:
                    self._apply(constant, hook_place, hooked)

    def _doubt(self, lineage: Lineage, place: Place, reason: str, line: int = 0) -> None:
        lineage.complete = False
        self.gaps.append(Gap(place.path, line or place.site.line, reason, "ancestry"))


def _guarded_reopening(constant: Constant, place: Place) -> str | None:
    """A doubt, if the class exists whether or not this site runs."""
    guard = place.site.guard
    if guard and (constant.standard or not all(other.site.guard for other in constant.places)):
        return f"the mixins of {constant.name} depend on `{guard.text}`"
    return None


def _include(
    modules: list[Constant], segment: list[Constant], owner: Constant, inherited: list[Constant]
) -> None:
    """Insert after the owner. One that is there already stays, and the rest go in after it."""
    present, above = {c.name for c in segment}, {c.name for c in inherited}
    point = segment.index(owner) + 1
    for module in modules:
        if module.name in present:
            point = _after(module, segment, point, len(segment))
        elif module.name not in above:
            segment.insert(point, module)
            present.add(module.name)
            point += 1


def _prepend(modules: list[Constant], segment: list[Constant], owner: Constant) -> None:
    """Insert at the front. Only what the owner has prepended counts as there already."""
    present, point = {c.name for c in segment[: segment.index(owner)]}, 0
    for module in modules:
        if module.name in present:
            point = _after(module, segment, point, segment.index(owner))
        else:
            segment.insert(point, module)
            present.add(module.name)
            point += 1


def _after(module: Constant, segment: list[Constant], point: int, stop: int) -> int:
    """The point of insertion moves past the module's first occurrence, but never back."""
    return max(point, next(i + 1 for i in range(stop) if segment[i].name == module.name))
