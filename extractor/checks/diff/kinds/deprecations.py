"""What has come to be deprecated: a definition, a member, a parameter, a module or a name."""

from collections.abc import Iterator, Sequence

from extractor.checks.diff.contracts import Routine
from extractor.checks.diff.drafts import Draft, Site, Subject, subject_of
from extractor.checks.diff.side import Side, notice_of
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.public import is_private
from extractor.model.binding import bind, without_receiver
from extractor.model.cards import Card, Method, card_id
from extractor.model.definitions import Function
from extractor.model.sites import Call

_Pair = tuple[Card | Function, Card | Function]
_Use = tuple[str, str, int]
"""The name of the user, its path and its line."""


def new_deprecations(sides: Sides) -> Iterator[Draft]:
    """What is private is told only if another unit uses it."""
    pairs: list[_Pair] = [*sides.cards, *sides.functions]
    for old, new in (*pairs, *_stand_ins({new.id for _, new in pairs}, sides)):
        if sides.before.is_design(old) and not sides.is_partly_seen(old, new):
            for draft in _of_definition(old, new, sides):
                is_hidden = any(map(is_private, draft.members))
                draft.is_api = sides.before.api.exposes(old) and not is_hidden
                if draft.sites or not is_hidden:
                    yield draft
    yield from _of_modules(sides)
    yield from (draft for draft in _of_served_names(sides) if draft.is_api or draft.sites)


def _stand_ins(paired: set[str], sides: Sides) -> Iterator[_Pair]:
    """What warns, in the place of an alias or of another kind of thing."""
    added: tuple[Card | Function, ...] = (*sides.now.model.cards, *sides.now.model.functions)
    for new in added:
        if new.deprecated is not None and new.id not in paired:
            old = sides.before.definition_at(new.public_name, new.unit)
            if isinstance(old, (Card, Function)):  # What a constant held may have warned too.
                yield old, new


def _of_definition(old: Card | Function, new: Card | Function, sides: Sides) -> Iterator[Draft]:
    now, subject = sides.now, subject_of(new, old)
    if old.deprecated is None and new.deprecated is not None:
        uses = [(use.name, use.path, use.line) for use in new.used_by]
        subclasses = (now.graph.cards[each] for each in now.graph.extended_by.get(new.id, ()))
        uses += ((each.name, each.path, each.line) for each in subclasses)
        yield _draft(subject, "", new.deprecated, uses, now)
    elif isinstance(old, Card) and isinstance(new, Card):
        yield from _of_methods(old, new, sides)
        for name, notice in new.served.items():
            was_plain = sides.before.linker.has(old, name) and old.served.get(name) is None
            if notice is not None and was_plain:
                yield _draft(subject, name, notice, _uses(f"{new.id}.{name}", now), now)
    elif isinstance(old, Function) and isinstance(new, Function):
        yield from _of_parameters(subject, old, new, now.graph.calls_of(new.id), now)


def _uses(member_id: str, now: Side) -> list[_Use]:
    calls = [(each.caller, each.path, each.line) for each in now.graph.calls_of(member_id)]
    return calls + [(each.user, each.path, each.line) for each in now.graph.accesses_of(member_id)]


def _of_methods(old: Card, new: Card, sides: Sides) -> Iterator[Draft]:
    now, subject = sides.now, subject_of(new, old)
    for method in new.methods:
        is_marked = any(notice_of(each) is not None for each in (method, *method.parameters))
        if not (is_marked and (was := sides.before.graph.member(old, method.name))):
            continue
        if method.deprecated is not None and notice_of(was.member) is None:
            uses = _uses(f"{new.id}.{method.name}", now)
            yield _draft(subject, method.name, method.deprecated, uses, now)
        elif isinstance(was.member, Method):
            calls = now.graph.calls_of(f"{new.id}.{method.name}")
            if method.name in now.graph.conventions(new.language).constructors:
                calls = [*calls, *now.instantiations(new)]
            yield from _of_parameters(subject, was.member, method, calls, now)


def _of_parameters(
    subject: Subject, old: Routine, new: Routine, calls: Sequence[Call], now: Side
) -> Iterator[Draft]:
    plain = {each.name for each in old.parameters if each.deprecated is None}
    for each in new.parameters:
        if each.deprecated is not None and each.name in plain:
            uses = [(c.caller, c.path, c.line) for c in calls if _gives(c, each.name, new, now)]
            member = new.name if isinstance(new, Method) else ""
            yield _draft(subject, member, each.deprecated, uses, now, each.name)


def _gives(call: Call, name: str, routine: Routine, now: Side) -> bool:
    has_receiver = call.bound or call.callee_id in now.graph.cards
    parameters = without_receiver(routine.parameters) if has_receiver else routine.parameters
    return name in bind(parameters, call.positional, call.keywords).sources


def _of_modules(sides: Sides) -> Iterator[Draft]:
    before, now = sides.before, sides.now
    for new in (each for each in now.model.modules if each.deprecated is not None):
        old = before.graph.module_named(new.name, new.unit)
        if old and old.deprecated is None:
            inside = {new.path, *(m.path for m in now.model.modules if new.path in m.parents)}
            uses = [
                (module.name, module.path, each.line)
                for module in now.model.modules
                for each in module.imports
                if each.path in inside and not each.type_only
            ]
            subject = Subject(new.name, new.unit, new.path, 1)
            draft = _draft(subject, "", new.deprecated or "", uses, now)
            draft.is_api = before.api.has_module(old)
            yield draft


def _of_served_names(sides: Sides) -> Iterator[Draft]:
    before, now = sides.before, sides.now
    for old in before.model.modules:
        if not (new := sides.module_today(old)):
            continue
        for name, notice in sorted(new.served.items()):
            was = before.graph.definition(before.graph.id_in(old, name))
            had = name in before.graph.module_names(old).known
            if notice is not None and had and old.served.get(name, notice_of(was)) is None:
                uses = [(m.name, m.path, i.line) for m, i in now.imports.get((new.name, name), ())]
                uses += _uses(card_id(new.unit, f"{new.name}.{name}"), now)
                draft = _draft(Subject(new.name, new.unit, new.path, 1), name, notice, uses, now)
                draft.is_api = before.api.has_module(old) and not is_private(name)
                yield draft


def _draft(
    subject: Subject, member: str, notice: str, uses: Sequence[_Use], now: Side, parameter: str = ""
) -> Draft:
    part = f"{member or subject.name.rpartition('.')[2]}({parameter}=…)" if parameter else member
    phrase = "{} is " * bool(part) + "now deprecated" + ": {}" * bool(notice)
    sites = [
        Site("note", Message("{} uses it", (user,)), path, line)
        for user, path, line in sorted(set(uses), key=lambda use: use[1:])
        if now.graph.unit_of.get(path) != subject.unit
    ]
    message = Message(phrase, tuple(filter(None, (part, notice))))
    members = (member,) if member else ()
    return Draft(
        "deprecation", subject, message, None, notice, adds=True, members=members, sites=sites
    )
