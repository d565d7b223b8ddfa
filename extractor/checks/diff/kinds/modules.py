"""Modules that are gone, and names that a module no longer offers."""

from collections.abc import Iterator

from extractor.checks.diff.drafts import Draft, Effect, Site, Subject
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.grouping import grouped
from extractor.graph.loading import imported_names
from extractor.graph.public import is_public_module
from extractor.model.tree import Import, Module


def module_changes(sides: Sides) -> Iterator[Draft]:
    gone = []
    for old in sides.before.model.modules:
        if new := sides.now.graph.module_named(old.name, sides.unit_today(old.unit)):
            if (old.names, old.listed, old.exports) != (new.names, new.listed, new.exports):
                yield from () if sides.may_be_swayed(new.path) else _lost_names(old, new, sides)
        elif old.name not in sides.now.graph.submodules and sides.is_seen(old.path):
            gone.append(old)
    if gone:
        yield from _removed(gone, sides)


def _lost_names(old: Module, new: Module, sides: Sides) -> Iterator[Draft]:
    """Those that stand for a definition of the workspace are told with that definition."""
    subject = Subject(new.name, new.unit, new.path, 1)
    unlisted = set(old.listed or ()) - set(new.listed) if new.listed is not None else set()
    unbound = {*old.names, *old.exports} - {*new.names, *new.exports}
    for name in sorted(unlisted | unbound):
        is_own = sides.before.graph.definition(f"{old.unit}:{old.name}.{name}")
        is_told = name in old.exports or (is_own and name in unbound)
        is_offered = name in (old.listed or ()) and not is_told and is_public_module(old)
        phrase = "no longer has {}" if name in unbound else "no longer lists {} for export"
        yield Draft(
            "name",
            subject,
            Message(phrase, (name,)),
            old=f"{old.name}.{name}",
            incompatible=is_offered,
            minor=not is_offered,
            hedged=sides.may_still_supply(new, name),
            explains=[(old.name, name)],
        )


def _removed(gone: list[Module], sides: Sides) -> Iterator[Draft]:
    before, now = sides.before, sides.now
    spellings = grouped((i.path, i.name) for module in before.model.modules for i in module.imports)
    dangling = grouped(
        (name, (module, found))
        for module in now.model.modules
        for found in module.imports
        for name in imported_names(found)[bool(found.path) :]
    )
    holding = {card.path for card in before.model.cards}
    for old in sorted(gone, key=lambda module: -len(module.name)):
        is_told = old.path in holding or before.graph.definitions_in(old.path) or old.reexports
        is_public = is_public_module(old)
        package, _, word = old.name.rpartition(".")
        # A unit that has left the workspace may be installed from elsewhere.
        has_left = old.unit not in sides.units
        draft = Draft(
            "removed",
            Subject(old.name, sides.unit_today(old.unit), old.path, 1),
            Message("module removed"),
            old=old.name,
            incompatible=is_public,
            minor=bool(is_told) or not is_public,
            hedged=has_left,
            explains=[(package, word)],
        )
        for name in dict.fromkeys([old.name, *spellings.get(old.path, ())]):
            draft.sites += (_import(*each, name, has_left) for each in dangling.get(name, ()))
        yield draft


def _import(module: Module, found: Import, name: str, has_left: bool) -> Site:
    effect: Effect = "may break" if found.guarded or has_left else "breaks"
    return Site(effect, Message("{} imports {}", (module.name, name)), module.path, found.line)
