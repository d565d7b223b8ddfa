"""Classes, functions and constants that come, go, move, or are imported by other paths."""

from collections.abc import Iterator

from extractor.checks import wording
from extractor.checks.diff import overrides
from extractor.checks.diff.compatibility import Compatibility
from extractor.checks.diff.drafts import CALL, PARENTS, Cause, Draft, Site, subject_of
from extractor.checks.diff.files import paths
from extractor.checks.diff.meaning import Value
from extractor.checks.diff.reasons import Reason, Why
from extractor.checks.diff.report import ChangeKind
from extractor.checks.diff.side import Side
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.index import Defined
from extractor.model.cards import Card
from extractor.model.definitions import Constant, Function


def name_changes(sides: Sides) -> Iterator[Draft]:
    before, now = sides.before, sides.now
    kept_before, kept_now = ({id(pair[side]) for pair in sides.pairs} for side in (0, 1))
    for old, new in sides.pairs:
        is_in_place = (old.id, old.path, old.public_names) == (new.id, new.path, new.public_names)
        if is_in_place and before.api.paths(old) == now.api.paths(new):
            continue
        if not sides.is_partly_seen(old, new) and (draft := _of_pair(old, new, sides)):
            draft.paths = sides.paths_of(old, new)
            draft.is_detail |= not (before.is_design(old) or now.is_design(new))
            yield draft
    for old in _alone(before, kept_before):
        if all(map(sides.is_seen, paths(old))):
            yield _removed(old, sides)
    for new in _alone(now, kept_now):
        if all(map(sides.was_seen, paths(new))):
            yield _added(new, sides)


def _alone(side: Side, paired: set[int]) -> Iterator[Defined]:
    """An unnamed base comes and goes with the class that extends it."""
    model = side.model
    yield from (c for c in model.cards if id(c) not in paired and "unnamed" not in c.flags)
    yield from (function for function in model.functions if id(function) not in paired)
    yield from (constant for constant in model.constants if id(constant) not in paired)


def _noun(defined: Defined) -> str:
    if isinstance(defined, Card):
        return defined.kind
    return "function" if isinstance(defined, Function) else "constant"


def _added(new: Defined, sides: Sides) -> Draft:
    """One that takes the place of another kind of thing is told with that."""
    return Draft(
        "added",
        subject_of(new),
        wording.added(_noun(new), new.bases if isinstance(new, Card) else ()),
        new=new.name,
        is_api=bool(sides.now.api.paths(new)),
        adds=True,
        is_detail=not sides.now.is_design(new) or bool(sides.before.graph.definition(new.id)),
        uncertain=True,
        explains=[(new.id, CALL), (new.id, PARENTS)],
    )


def _removed(old: Defined, sides: Sides) -> Draft:
    draft = Draft("removed", sides.subject_before(old), wording.removed(), old=old.name)
    draft.is_detail = not sides.before.is_design(old)
    if _note_lost_names(draft, old, sides) or not draft.is_api:
        return draft
    path = sides.before.api.paths(old)[0]
    other = sides.now.definition_at(path, draft.subject.unit)
    if other is None:
        draft.message = Message("may differ: it now comes from elsewhere")
        holder, _, word = path.rpartition(".")
        module = sides.now.graph.module_named(holder, draft.subject.unit)
        draft.is_detail = bool(module and module.served.get(word) is not None)  # It is deprecated.
    elif type(other) is type(old):  # The two are compared by the other kinds.
        draft.message = Message("now stands for {}", (other.name,))
        draft.is_detail = other.short_name == old.short_name
    else:
        draft.message = Message(f"no longer a {_noun(old)}, but a {_noun(other)}")
        draft.reason = _of_other_kind(old, other, sides)
        draft.explains.append((other.id, CALL))
        if isinstance(old, Card) and isinstance(other, Function):
            draft.sites += overrides.of_no_class(old, sides)
    draft.kind, draft.new = "name", other.name if other else path
    return draft


def _of_other_kind(old: Defined, new: Defined, sides: Sides) -> Reason | None:
    """A constant whose value is not known may hold a class or a function."""
    for each in old, new:
        if isinstance(each, Constant) and not Value(each.value, each.evaluated).is_data:
            return None
    if isinstance(old, Function) and isinstance(new, Card):
        before, today = sides.readings(old, new)
        was = before.parameters(old.parameters)
        now = was if new.constructor is None else today.parameters(new.constructor)
        faults = Compatibility(sides.meaning, new.language).of_parameters(was, now)
        return next((fault.reason for fault in faults), None)
    return Why.KIND_CHANGED.of(old.short_name, _noun(old))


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
        return None if sides.may_depend_on_unread(new.path) else _of_public_names(old, new, sides)
    draft = Draft(kind, subject_of(new, old), message, was, now)
    if not _note_lost_names(draft, old, sides) and draft.is_api:
        # Behind its names, a move is nothing, and a rename only adds one.
        draft.adds = kind == "renamed" and bool({*sides.now.api.paths(new)} - {*old.public_names})
        draft.is_detail = same_unit and not draft.adds
    return draft


def _of_public_names(old: Defined, new: Defined, sides: Sides) -> Draft | None:
    olds = sides.before.api.paths(old) or old.public_names
    news = sides.now.api.paths(new) or [
        name for name in new.public_names if name not in olds or olds == old.public_names
    ]
    lost, gained = [n for n in olds if n not in news], [n for n in news if n not in olds]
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
    draft = Draft("name", subject_of(new, old), message, was, now, adds=bool(gained))
    _note_lost_names(draft, old, sides)
    draft.is_api |= bool(sides.now.api.paths(new))
    if not draft.reason and old.visibility == "public" != new.visibility:
        draft.reason = Why.MADE_PRIVATE.of(old.name)
    return draft


def _note_lost_names(draft: Draft, old: Defined, sides: Sides) -> bool:
    """Returns whether it has lost one. A name that still leads somewhere breaks nothing."""
    before, now, unit = sides.before, sides.now, sides.unit_today(old.unit)
    holder = old.name.removesuffix(old.short_name).rstrip(".:")
    is_gone = not now.has_name(old.name, unit)
    causes: list[Cause] = [(holder, old.short_name)] if is_gone else []
    for module, name in before.exporters.get(old.id, ()):
        is_lost = not now.has_name(f"{module.name}.{name}", sides.unit_today(module.unit))
        if is_lost and (is_gone or name in module.reexports):
            causes.append((module.name, name))
    draft.explains += causes
    for cause in causes:
        for module, found in now.imports.get(cause, ()):
            if found.guarded:
                message = Message("{} tries to import {}", (module.name, cause[1]))
                draft.sites.append(Site("may break", message, module.path, found.line, "ready"))
    modules = ((now.graph.module_named(holder, unit), name) for holder, name in causes)
    doubtful = {f"{m.name}.{name}" for m, name in modules if m and sides.may_still_supply(m, name)}
    offered = before.api.paths(old)
    lost = sorted((path for path in offered if not now.has_name(path, unit)), key=len)
    draft.is_api, draft.uncertain = bool(offered), bool(doubtful)
    if certain := [path for path in lost if path not in doubtful]:
        draft.reason = Why.NAME_REMOVED.of(certain[0])
    elif lost:
        phrase = f"{draft.message.template}, unless its module supplies it in another way"
        draft.message = Message(phrase, draft.message.quoted)
    outer = before.graph.owner(old.id)
    draft.deprecated = before.is_deprecated(old)
    draft.cause = sides.loss_around(outer.name if outer else old.module, unit) if is_gone else None
    return bool(lost) or (is_gone and not offered)
