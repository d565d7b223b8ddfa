"""Ruby's constant lookup: the lexical scopes, then the innermost one's ancestors, then Object's.

module Shop
  class Error < StandardError; end   # Shop::StandardError is still to come: the core class
  class StandardError < Error; end
end
"""

from collections.abc import Callable, Iterator, Sequence

from extractor.languages.ruby.matchers import MATCHERS
from extractor.languages.ruby.resolving.constants import Constant, Constants, Viewpoint, qualified
from extractor.languages.ruby.resolving.program import Place


class Lookup:
    def __init__(
        self, constants: Constants, ancestors: Callable[[Constant], Sequence[Constant]]
    ) -> None:
        self._constants = constants
        self._ancestors = ancestors
        self._targets: dict[Constant, Constant] = {}
        # Aliases that are being followed, or that led to no class. That may change as sites are
        # named, so this lasts for one chain only.
        self._open: dict[Constant, Constant] = {}

    def resolve(self, path: str, scope: Place | None, view: Viewpoint) -> Constant:
        """The constant that `path` names within `scope`. One that nothing defines is unknown."""
        return self.trail(path, scope, view)[-1]

    def trail(self, path: str, scope: Place | None, view: Viewpoint) -> list[Constant]:
        """The constant of each step of the path. What is surely loaded goes before what may be."""
        steps = self._trail(path, scope, view)
        if steps[-1].is_unknown:
            wider = self._trail(path, scope, view._replace(anywhere=True))
            return steps if wider[-1].is_unknown and not steps[0].is_unknown else wider
        return steps

    def makes_class(self, place: Place) -> bool:
        """Whether the `Struct` of a site's `Struct.new` is Ruby's, and not the project's."""
        site = place.site
        if site.callee is None or site.maker is None:
            return False
        callee = self.resolve(site.callee, place.outer_scope, Viewpoint(place, site.position))
        return callee.standard is not None and callee.name == MATCHERS[site.maker].callee

    def _trail(self, path: str, scope: Place | None, view: Viewpoint) -> list[Constant]:
        head, *rest = path.split("::")
        if head == "self":
            found = self._constants.opened_by.get(view.place)
        elif head:
            found = self._head(head, scope, view)
        else:
            head = rest.pop(0)
            found = self._head(head, None, view)
        steps = [self.followed(found) if found else self._constants.unknown(head)]
        for name in rest:
            owner = steps[-1]
            found = self._member(owner, name, view) or self._inherited(owner, name, view)
            unknown = qualified(owner.name, name)
            steps.append(self.followed(found) if found else self._constants.unknown(unknown))
        return steps

    def _head(self, name: str, scope: Place | None, view: Viewpoint) -> Constant | None:
        if not self._constants.has_short_name(name):
            return None
        scopes = list(self._scopes(scope))
        for owner in scopes:
            if found := self._member(owner, name, view):
                return found
        if scopes and (found := self._inherited(scopes[0], name, view)):
            return found
        top = self._constants.standard("Object", view.place.unit)
        return top and (self._member(top, name, view) or self._inherited(top, name, view))

    def _scopes(self, scope: Place | None) -> Iterator[Constant]:
        while scope:
            if constant := self._constants.opened_by.get(scope):
                yield constant
            scope = scope.outer_scope

    def _member(self, owner: Constant, short_name: str, view: Viewpoint) -> Constant | None:
        name = qualified(owner.name, short_name)
        if found := self._constants.declared(name, view):
            return found
        # A project's own Logger does not have the constants of the standard one.
        if owner.standard or owner.kind in (None, "module"):
            return self._constants.standard(name, view.place.unit)
        return None

    def _inherited(self, owner: Constant, name: str, view: Viewpoint) -> Constant | None:
        if owner.kind is None or not self._constants.has_short_name(name):
            return None
        for ancestor in self._ancestors(owner):
            if ancestor.name == "Object" and ancestor is not owner:
                break
            if found := self._member(ancestor, name, view):
                return found
        return None

    def followed(self, constant: Constant) -> Constant:
        """What `A = B` stands for. An alias that differs by branch stays a mere value."""
        if not constant.is_value:
            return constant
        if known := self._targets.get(constant) or self._open.get(constant):
            return known
        place, *others = constant.assignments
        target = place.site.target
        is_fallback = place.site.guard is not None and place.site.guard.fallback
        if target is None or is_fallback or any(o.site.target != target for o in others):
            return constant
        starts_chain = not self._open
        self._open[constant] = constant
        view = Viewpoint(place.parent or place, place.site.position, declaring=constant)
        found = self.resolve(target, place.outer_scope, view)
        (self._targets if found.kind else self._open)[constant] = found
        if starts_chain:
            self._open.clear()
        return found
