"""Modules that are gone, and names that a module no longer offers."""

from collections.abc import Iterator

from extractor.checks.diff.drafts import Draft, Site, Subject, breaks_if
from extractor.checks.diff.reasons import Why
from extractor.checks.diff.side import Side, notice_of
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.grouping import grouped
from extractor.graph.loading import imported_names
from extractor.graph.public import is_private
from extractor.model.tree import Import, Module


def module_changes(sides: Sides) -> Iterator[Draft]:
    gone = []
    for old in sides.before.model.modules:
        if new := sides.module_today(old):
            may_differ = _offers(old) != _offers(new) or not old.names_complete
            if may_differ and not sides.may_depend_on_unread(new.path):
                yield from _lost_names(old, new, sides)
        elif old.name not in sides.now.graph.submodules and sides.is_seen(old.path):
            gone.append(old)
    if gone:
        yield from _removed(gone, sides)


def _offers(module: Module) -> object:
    return module.names, module.listed, module.exports, module.served, module.names_complete


def _lost_names(old: Module, new: Module, sides: Sides) -> Iterator[Draft]:
    """The loss of one that stands for a definition of the workspace is told with that."""
    before, now = sides.before, sides.now
    shims = _lost_shims(old, new, sides)
    had = {*old.names, *old.exports, *old.served, *shims}
    built_in = now.graph.conventions(new.language).module_members
    unbound = had.difference(now.graph.module_names(new).known, built_in)
    unlisted = set(old.listed or ()) - set(new.listed) if new.listed is not None else set()
    for name in sorted(unbound | (unlisted & had) - built_in):
        path, defined = f"{old.name}.{name}", before.graph.definition(before.graph.id_in(old, name))
        is_told = name in unbound and defined and path in before.api.paths(defined)
        is_meant = name in (*(old.listed or ()), *old.served, *shims, *old.outside_reexports)
        is_api = is_meant and not is_told and not is_private(name) and before.api.has_module(old)
        uncertain = name in unbound and sides.may_still_supply(new, name)
        if name in shims and not _has_catch_all(new, now):
            uncertain = uncertain and now.count_in(new.unit, name) > 0
        phrase = "no longer has {}" if name in unbound else "no longer lists {} for export"
        why = Why.NAME_REMOVED if name in unbound else Why.NAME_UNLISTED
        yield Draft(
            "name",
            Subject(new.name, new.unit, new.path, 1),
            Message(phrase + ", unless it supplies it in another way" * uncertain, (name,)),
            old=path,
            reason=None if uncertain else why.of(path),
            is_api=is_api,
            is_detail=not is_api,
            uncertain=uncertain,
            deprecated=old.served.get(name, notice_of(defined)) is not None
            or before.is_deprecated(old),
            members=(name,),
            explains=[(old.name, name)],
        )


def _lost_shims(old: Module, new: Module, sides: Sides) -> set[str]:
    """The names that code now asks for in vain, and that an open catch-all had as strings."""
    if old.names_complete or not _has_catch_all(old, sides.before):
        return set()
    asked = {*sides.now.names_missed.get(new.name, ())} - {*old.names, *old.served}
    asked.difference_update(sides.before.names_missed.get(old.name, ()))
    text = sides.before.text(old.path).replace(b"'", b'"')
    return {name for name in asked if f'"{name}"'.encode() in text}


def _has_catch_all(module: Module, side: Side) -> bool:
    return not side.graph.conventions(module.language).catch_alls.isdisjoint(module.names)


def _removed(gone: list[Module], sides: Sides) -> Iterator[Draft]:
    before, now = sides.before, sides.now
    spellings = grouped((i.path, i.name) for module in before.model.modules for i in module.imports)
    dangling = grouped(
        (name, (module, found))
        for module in now.model.modules
        for found in module.imports
        for name in imported_names(found)[bool(found.path) :]
    )
    for old in sorted(gone, key=lambda module: -len(module.name)):
        ids = (before.graph.id_in(old, name) for name in (*old.names, *old.reexports))
        offered = (before.api.paths(each) for each in map(before.graph.definition, ids) if each)
        is_told = any(path.startswith(old.name) for paths in offered for path in paths)
        is_api, unit = before.api.has_module(old), sides.unit_today(old.unit)
        package, _, word = old.name.rpartition(".")
        # A unit that has left the workspace may be installed from elsewhere.
        has_left = old.unit not in sides.units
        draft = Draft(
            "removed",
            Subject(old.name, unit, old.path, 1),
            Message("module removed"),
            old=old.name,
            reason=Why.NAME_REMOVED.of(old.name),
            is_api=is_api,
            is_detail=is_told or not is_api or bool(before.graph.cards_in(old.path)),
            uncertain=has_left,
            deprecated=before.is_deprecated(old),
            cause=sides.loss_around(old.name, unit),
            explains=[(package, word)],
        )
        for name in dict.fromkeys([old.name, *spellings.get(old.path, ())]):
            draft.sites += (_import(*each, name, has_left) for each in dangling.get(name, ()))
        yield draft


def _import(module: Module, found: Import, name: str, has_left: bool) -> Site:
    effect = breaks_if(not (found.guarded or found.type_only or has_left))
    message = Message("{} imports {}", (module.name, name))
    return Site(effect, message, module.path, found.line, "ready" if found.guarded else "")
