"""Give each site its constant: a new one, or the one that it reopens."""

from extractor.languages.ruby.ledger import CONSTANT, REOPENING
from extractor.languages.ruby.matchers import MATCHERS
from extractor.languages.ruby.resolving.ancestry import Ancestry
from extractor.languages.ruby.resolving.autoloading import declare_folders
from extractor.languages.ruby.resolving.constants import Constant, Constants, Viewpoint, qualified
from extractor.languages.ruby.resolving.gems import mark_reopened
from extractor.languages.ruby.resolving.lookup import Lookup
from extractor.languages.ruby.resolving.program import Place, Program
from extractor.model.cards import Kind


def name_sites(program: Program) -> Constants:
    """Shallow sites go first, since the `A` of `class A::B` is shallower than it.

    Those whose prefix is not found lexically wait until all others have their names.
    """
    constants = Constants(program)
    declare_folders(constants)
    naming = _Naming(constants)
    lexical = Lookup(constants, lambda constant: ())
    pending = [place for place in program.places if place.site.name]
    pending.sort(key=lambda place: (place.depth, place.site.maker is not None))
    reopenings = [place for place in pending if place.site.form == REOPENING]
    pending = [place for place in pending if place.site.form != REOPENING]
    while len(waiting := [p for p in pending if not naming.declare(p, lexical)]) < len(pending):
        pending = waiting
    lookup = Ancestry(constants).lookup
    constants.homeless = [p for p in waiting if not naming.declare(p, lookup, last_chance=True)]
    for place in reopenings:
        naming.reopen(place, lookup)
    # Even `class A` loads the file that `autoload :A` names, before its body runs.
    autoloads = {(r.autoloads, path) for f in program.files.values() for r, path in f.requires}
    for constant in constants.all():
        name = constant.short_name
        constant.places.sort(key=lambda place: ((name, place.path) not in autoloads, place.order))
    mark_reopened(constants)
    return constants


class _Naming:
    def __init__(self, constants: Constants) -> None:
        self._constants = constants

    def declare(self, place: Place, lookup: Lookup, *, last_chance: bool = False) -> bool:
        """False if the site has to wait for the name of its owner."""
        owner = self._owner(place, lookup, last_chance)
        if owner is None:
            return False
        name = qualified(owner, (place.site.name or "").rpartition("::")[2])
        kind = self._kind(place, lookup)
        constant = self._existing(name, kind, place) or Constant(name, place.unit)
        if kind is None:
            constant.assignments.append(place)
        else:
            if (
                constant.is_value
                and place.scope is place
                and not constant.assignments[0].site.guard
            ):
                aliased = lookup.followed(constant)
                constant = aliased if aliased.kind else constant
            self._open(constant, kind, place)
        self._constants.add(constant)
        return True

    def reopen(self, place: Place, lookup: Lookup) -> None:
        view = Viewpoint(place.parent or place, place.site.position)
        constant = lookup.resolve(place.site.name or "", place.outer_scope, view)
        if constant.kind and (place.site.mixins or place.site.members):
            constant.places.append(place)
            self._constants.opened_by[place] = self._constants.add(constant)

    def _owner(self, place: Place, lookup: Lookup, last_chance: bool) -> str | None:
        prefix, separator, _ = (place.site.name or "").rpartition("::")
        scope, opened_by = place.outer_scope, self._constants.opened_by
        if separator and not prefix:
            return ""
        if scope and scope not in opened_by:
            return None
        if not prefix:
            return opened_by[scope].name if scope else ""
        owner = lookup.resolve(prefix, scope, Viewpoint(place.parent or place, place.site.position))
        if owner.kind is None and (not last_chance or owner.name.startswith("self")):
            return None
        return owner.name

    def _kind(self, place: Place, lookup: Lookup) -> Kind | None:
        """None if the site declares no class."""
        site = place.site
        if site.form == CONSTANT:
            return None
        if site.maker and not lookup.makes_class(place):
            return MATCHERS[site.form].kind if place.scope is place else None
        return MATCHERS[site.maker or site.form].kind

    def _existing(self, name: str, kind: Kind | None, place: Place) -> Constant | None:
        """The unit's own constant; or one that it loads, and that a statement may reopen."""
        constants, unit = self._constants, place.unit
        own = constants.named(name).get(unit)
        if own and (own.places or own.assignments):
            return own
        if own:
            own.kind = None  # Only a folder declared it so far.
            return own
        if kind is None or place.scope is not place:
            return None
        for other in constants.named(name).values():
            if not other.standard and constants.is_loaded(other, unit) and _fits(place, other):
                return other
        standard = constants.standard(name, unit)
        if standard and standard.standard and _fits(place, standard):
            libraries = standard.standard.libraries
            if not libraries or any(constants.program.loads_library(unit, x) for x in libraries):
                return standard
        return None

    def _open(self, constant: Constant, kind: Kind, place: Place) -> None:
        if any(_excludes(earlier, place) for earlier in constant.places[-1:]):
            constant.variants.append(place)
            return
        if constant.kind in (None, "class") and not constant.standard:
            constant.kind = kind if constant.kind is None or kind != "module" else constant.kind
        constant.places.append(place)
        self._constants.opened_by[place] = constant


def _excludes(earlier: Place, place: Place) -> bool:
    """Whether `place` is the other branch of a condition under which `earlier` declares it."""
    first, other = earlier.site.guard, place.site.guard
    if earlier.file is not place.file or other is None or not other.fallback:
        return False
    return first is not None and first != other


def _fits(place: Place, constant: Constant) -> bool:
    """Whether Ruby would let the statement reopen it: the same kind, and no other superclass."""
    site = place.site
    if (MATCHERS[site.form].kind == "module") != (constant.kind == "module") or site.maker:
        return False
    if site.base is None:
        return site.unknown_base is None
    bases = [p.site.base for p in constant.places] + [
        constant.standard and constant.standard.superclass
    ]
    return any(base and _last(base) == _last(site.base) for base in bases)


def _last(path: str) -> str:
    return path.rpartition("::")[2]
