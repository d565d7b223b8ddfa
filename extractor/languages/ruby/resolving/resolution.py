"""Resolve all ledgers together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from extractor.languages.base import Resolution, SourceFile
from extractor.languages.ruby.ledger import CONSTANT, Definition, Ledger, Reference
from extractor.languages.ruby.matchers import MATCHERS
from extractor.languages.ruby.prose import summary
from extractor.languages.ruby.resolving.ancestry import Ancestry
from extractor.languages.ruby.resolving.calls import Calls
from extractor.languages.ruby.resolving.cards import Cards
from extractor.languages.ruby.resolving.constants import Constant, Viewpoint
from extractor.languages.ruby.resolving.declarations import declarations_of
from extractor.languages.ruby.resolving.definitions import plain_constants, top_level_methods
from extractor.languages.ruby.resolving.layout import Layout
from extractor.languages.ruby.resolving.missing import MissingConstants
from extractor.languages.ruby.resolving.naming import name_sites
from extractor.languages.ruby.resolving.program import File, Place, Program
from extractor.languages.ruby.resolving.standard import ROOTS, standard_ancestors, table
from extractor.model.cards import Card, OutsideClass, Use
from extractor.model.tree import Gap, Import, Module

_ERROR_USES = ("raises", "catches")


def resolve(sources: Sequence[tuple[SourceFile, Ledger | None]]) -> Resolution:
    return _Resolver(Program(sources)).resolution()


class _Resolver:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._constants = name_sites(program)
        self._ancestry = Ancestry(self._constants)
        self._layout = Layout(self._constants)
        self._names = {path: self._layout.file_name(file) for path, file in program.files.items()}
        self._missing = MissingConstants(self._constants, self._ancestry)
        self._trails: dict[tuple[Place, str], list[Constant]] = {}

    def resolution(self) -> Resolution:
        # In load order, a class's ancestors are mostly settled before it needs them.
        for place in self._program.places:
            if constant := self._constants.opened_by.get(place):
                self._ancestry.ancestors(constant)
        uses = self._uses()
        maker = Cards(self._constants, self._ancestry, self._layout, self._names)
        cards = [maker.card(constant, uses[constant]) for constant in self._layout.homes]
        modules = [self._module(file, uses[file]) for file in self._program.files.values()]
        outside = _outside(cards, modules)
        functions = top_level_methods(self._constants, self._layout, self._names)
        calls = Calls(
            self._constants, self._ancestry, maker, functions, lambda *at: self._trail(*at)[-1]
        )
        for place in self._program.places:
            calls.add(place, self._enclosing(place), self._names[place.path])
        return Resolution(
            cards,
            modules,
            outside,
            [*self._ancestry.gaps, *self._lost()],
            functions=list(functions.values()),
            constants=list(plain_constants(self._constants, self._layout, self._names)),
            calls=calls.inside,
            unresolved_calls=calls.unresolved,
            outside_calls=calls.outside,
            missing_names=list(self._missing.found),
            declarations=declarations_of(
                self._program.files.values(), self._layout.homes, lambda *at: self._trail(*at)[-1]
            ),
        )

    def _uses(self) -> defaultdict[Constant | File, list[Use]]:
        """By user. A site without a card gives its uses to what encloses it."""
        uses: defaultdict[Constant | File, list[Use]] = defaultdict(list)
        for file in self._program.files.values():
            found: dict[tuple[Constant | File, Use], None] = {}
            for place in file.places:
                user = self._enclosing(place) or file
                for reference in place.site.references:
                    trail = self._trail(reference.path, place)
                    found |= {(user, use): None for use in _uses(reference, trail, place, user)}
                    name = user.name if isinstance(user, Constant) else self._names[place.path]
                    self._missing.check(reference, trail, place, name)
            for user, use in sorted(found, key=lambda pair: pair[1].line):
                uses[user].append(use)
        return uses

    def _enclosing(self, place: Place | None) -> Constant | None:
        while place and place not in self._constants.opened_by:
            place = place.parent
        return self._constants.opened_by[place] if place else None

    def _trail(self, path: str, place: Place) -> list[Constant]:
        key = (place, path)
        if key not in self._trails:
            self._trails[key] = self._ancestry.lookup.trail(path, place.scope, Viewpoint(place))
        return self._trails[key]

    def _module(self, file: File, uses: list[Use]) -> Module:
        source, name = file.source, self._names[file.source.path]
        subject = self._layout.subject(file)
        docs = (p.site.doc for p in file.places if self._constants.opened_by.get(p) is subject)
        doc = next(filter(None, docs), "") if subject and subject.name == name else ""
        package = self._layout.package(source.unit, name)
        members = file.ledger.sites[0].members
        functions = dict.fromkeys(m.method.name for m in members if isinstance(m, Definition))
        return Module(
            name=name,
            unit=source.unit,
            language=source.language,
            path=source.path,
            package=package,
            summary=summary(doc),
            doc=doc if package == name else "",
            functions=tuple(functions),
            names=tuple(sorted({*functions, *_names_within(file, name)})),
            imports=tuple(
                Import(self._names.get(path or "", r.feature), path, r.line, in_function=r.lazy)
                for r, path in file.requires
            ),
            uses=tuple(uses),
        )

    def _lost(self) -> Iterator[Gap]:
        for path, file in self._program.files.items():
            for loss in file.ledger.losses:
                yield Gap(path, loss.line, loss.reason, loss.kind)
        for place in self._program.places:
            site = place.site
            has_card = place in self._constants.opened_by
            for loss in site.losses:
                if has_card or loss.kind != "members":
                    yield Gap(place.path, loss.line, loss.reason, loss.kind)
            is_call = site.form in MATCHERS and place.scope is not place
            if is_call and site.name is None and self._ancestry.lookup.makes_class(place):
                reason = f"`{site.value}` is assigned to no constant, so it has no name"
                yield Gap(place.path, site.line, reason, "no-card")
        for place in self._constants.homeless:
            if place.site.form != CONSTANT:
                reason = f"`{place.site.name}` is declared in a scope that is unknown"
                yield Gap(place.path, place.site.line, reason, "no-card")


def _uses(
    reference: Reference, trail: list[Constant], place: Place, user: Constant | File
) -> Iterator[Use]:
    kind, (*owners, used) = reference.kind, trail
    if used.is_value:
        yield Use("refers", used.name, used.id, reference.via, place.path, reference.line)
        if not owners:
            return
        kind, used = "refers", owners[-1]  # `Shop::Till::LIMIT` depends on Shop::Till too.
    is_error = kind in _ERROR_USES and not used.name.startswith("self")
    is_own = used.places and not used.standard and not (used is user and kind == "refers")
    if is_error or is_own:
        yield Use(kind, used.name, used.id, reference.via, place.path, reference.line)


def _names_within(file: File, name: str) -> Iterator[str]:
    """The constants that the file binds directly in the namespace that it is named after."""
    for place in file.places:
        scope = place.outer_scope
        if place.site.name and scope and name.endswith(scope.site.name or "?"):
            yield place.site.name.rpartition("::")[2]


def _outside(cards: Sequence[Card], modules: Sequence[Module]) -> list[OutsideClass]:
    """A class outside the workspace has its name for an id."""
    names: set[str] = set()
    errors: set[str] = set()
    for card in cards:
        names.update(n for n, id in zip(card.mro, card.mro_ids, strict=True) if n == id)
        names.update(mixin.name for mixin in card.mixins if mixin.name == mixin.id)
    for uses in (*(card.uses for card in cards), *(module.uses for module in modules)):
        errors.update(use.name for use in uses if use.name == use.id)
    names |= errors
    for name in names & table().classes.keys():
        names.update(standard_ancestors(name))
    return [_outside_class(name, name in errors) for name in names]


def _outside_class(name: str, is_raised: bool) -> OutsideClass:
    known = table().classes.get(name)
    ancestors = standard_ancestors(name) if known else [name]
    base = known.superclass if known else None
    return OutsideClass(
        name=name,
        language="ruby",
        short_name=name.rpartition("::")[2],
        bases=(base,) if base and base != "Object" else (),
        mro=tuple(ancestors),
        mro_complete=known is not None,
        error="Exception" in ancestors if known else is_raised,
        root=name in ROOTS,
    )
