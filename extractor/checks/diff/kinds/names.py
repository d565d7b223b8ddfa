"""Classes, functions and constants that come, go, move, or are imported by other paths."""

from collections.abc import Iterator

from extractor.checks import wording
from extractor.checks.diff.drafts import CALL, PARENTS, Cause, Draft, Site
from extractor.checks.diff.report import ChangeKind
from extractor.checks.diff.sides import Side, Sides, paths, subject_of
from extractor.checks.wording import Message
from extractor.graph.index import Defined
from extractor.model.cards import Card
from extractor.model.definitions import Function


def name_changes(sides: Sides) -> Iterator[Draft]:
    kept_before, kept_now = ({id(pair[side]) for pair in sides.pairs} for side in (0, 1))
    for old, new in sides.pairs:
        is_in_place = (old.id, old.path, old.public_names) == (new.id, new.path, new.public_names)
        if is_in_place and old.public_name == new.public_name:
            continue
        if not sides.is_partly_seen(old, new) and (draft := _of_pair(old, new, sides)):
            draft.paths = sides.paths_of(old, new)
            draft.minor = _is_detail(old, sides.before) and _is_detail(new, sides.now)
            yield draft
    for old in _alone(sides.before, kept_before):
        if all(map(sides.is_seen, paths(old))):
            yield _removed(old, sides)
    for new in _alone(sides.now, kept_now):
        if all(map(sides.was_seen, paths(new))):
            yield _added(new, sides)


def _alone(side: Side, paired: set[int]) -> Iterator[Defined]:
    """An unnamed base comes and goes with the class that extends it."""
    model = side.model
    yield from (c for c in model.cards if id(c) not in paired and "unnamed" not in c.flags)
    yield from (function for function in model.functions if id(function) not in paired)
    yield from (constant for constant in model.constants if id(constant) not in paired)


def _is_detail(defined: Defined, side: Side) -> bool:
    """Every class is part of the design."""
    return not (isinstance(defined, Card) or side.is_public(defined) or side.is_shared(defined))


def _noun(defined: Defined) -> str:
    if isinstance(defined, Card):
        return defined.kind
    return "function" if isinstance(defined, Function) else "constant"


def _added(new: Defined, sides: Sides) -> Draft:
    return Draft(
        "added",
        subject_of(new),
        wording.added(_noun(new), new.bases if isinstance(new, Card) else ()),
        new=new.name,
        minor=_is_detail(new, sides.now),
        hedged=True,
        explains=[(new.id, CALL), (new.id, PARENTS)],
    )


def _removed(old: Defined, sides: Sides) -> Draft:
    draft = Draft("removed", sides.subject_before(old), wording.removed(), old=old.name)
    draft.minor = _is_detail(old, sides.before)
    _note_lost_names(draft, old, sides)
    if other := sides.now.graph.definition(old.id):
        draft.message = Message(f"no longer a {_noun(old)}, but a {_noun(other)}")
        draft.incompatible = sides.before.is_public(old)
    return draft


def _of_pair(old: Defined, new: Defined, sides: Sides) -> Draft | None:
    same_unit = sides.unit_today(old.unit) == new.unit
    was, now = (each.name if same_unit else f"{each.unit}:{each.name}" for each in (old, new))
    kind: ChangeKind = "moved"
    if old.short_name != new.short_name:
        kind, message = "renamed", wording.renamed(was)
    elif was != now:
        message = wording.moved(was)
    elif old.module != new.module and sides.path_today(old.path) not in paths(new):
        was, now, message = old.path, new.path, wording.moved(old.path)
    else:
        return None if sides.may_be_swayed(new.path) else _of_public_names(old, new, sides)
    draft = Draft(kind, subject_of(new), message, was, now)
    _note_lost_names(draft, old, sides)
    return draft


def _of_public_names(old: Defined, new: Defined, sides: Sides) -> Draft | None:
    lost = [name for name in old.public_names if name not in new.public_names]
    gained = [name for name in new.public_names if name not in old.public_names]
    if old.public_name != new.public_name:
        message = wording.changed_fact("public name", [old.public_name], [new.public_name])
    elif lost and gained:
        message = wording.changed_fact("import path", lost, gained)
    elif lost or gained:
        phrase = f"{'no longer' if lost else 'now'} offered as {wording.slots(lost or gained)}"
        message = Message(phrase, tuple(lost or gained))
    else:
        return None
    was, now = (", ".join(each.public_names) or each.name for each in (old, new))
    draft = Draft("name", subject_of(new), message, was, now)
    _note_lost_names(draft, old, sides)
    draft.incompatible = bool(lost) and sides.before.is_public(old)
    return draft


def _note_lost_names(draft: Draft, old: Defined, sides: Sides) -> None:
    """A name that still leads somewhere, as through an alias, breaks nothing."""
    before, now = sides.before, sides.now
    holder = old.name.removesuffix(old.short_name).rstrip(".:")
    is_gone = not now.has_name(old.name)
    causes: list[Cause] = [(holder, old.short_name)] if is_gone else []
    for module, name in before.exporters.get(old.id, ()):
        if not now.has_name(f"{module.name}.{name}") and (is_gone or name in module.reexports):
            causes.append((module.name, name))
    draft.explains += causes
    for cause in causes:
        for module, found in now.guarded_imports.get(cause, ()):
            message = Message("{} tries to import {}", (module.name, cause[1]))
            draft.sites.append(Site("may break", message, module.path, found.line))
    is_lost = not all(map(now.has_name, old.public_names or [old.name]))
    draft.incompatible = is_lost and before.is_public(old)
    draft.hedged = any(
        sides.may_still_supply(module, name)
        for holder, name in causes
        for module in now.graph.modules_by_name.get(holder, ())
    )
