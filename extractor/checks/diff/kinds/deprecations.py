"""What has come to be deprecated: a definition, a member, a parameter, a module or a name."""

from collections.abc import Iterator, Sequence

from extractor.checks.diff.contracts import Routine
from extractor.checks.diff.drafts import Draft, Site, Subject, subject_of
from extractor.checks.diff.side import Side
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.public import is_private, is_public_member
from extractor.model.binding import bind, without_receiver
from extractor.model.cards import Card, Method
from extractor.model.definitions import Function
from extractor.model.sites import Call

_Use = tuple[str, str, int]
"""The name of the user, its path and its line."""


def new_deprecations(sides: Sides) -> Iterator[Draft]:
    before, now = sides.before, sides.now
    definitions: list[tuple[Card | Function, Card | Function]] = [*sides.cards, *sides.functions]
    for old, new in definitions:
        if not before.is_design(old) or sides.is_partly_seen(old, new):
            continue
        subject, drafts = subject_of(new, old), []
        if old.deprecated is None and new.deprecated is not None:
            uses = [(use.name, use.path, use.line) for use in new.used_by]
            subclasses = (now.graph.cards[each] for each in now.graph.extended_by.get(new.id, ()))
            uses += ((each.name, each.path, each.line) for each in subclasses)
            drafts.append(_draft(subject, "", new.deprecated, uses, now))
        elif isinstance(old, Card) and isinstance(new, Card):
            drafts += _of_methods(old, new, sides)
            had = before.graph.member_names(old).known if new.served else ()
            for name, notice in new.served.items():
                if notice is not None and name in had and old.served.get(name) is None:
                    drafts.append(
                        _draft(subject, name, notice, _accesses(f"{new.id}.{name}", now), now)
                    )
        elif isinstance(old, Function) and isinstance(new, Function):
            drafts += _of_parameters(subject, old, new, new.id, now)
        for draft in drafts:
            draft.is_api = before.api.exposes(old)
            yield draft
    yield from _of_modules(sides)
    yield from _of_served_names(sides)


def _accesses(member_id: str, now: Side) -> list[_Use]:
    return [(each.user, each.path, each.line) for each in now.graph.accesses_of(member_id)]


def _of_methods(old: Card, new: Card, sides: Sides) -> Iterator[Draft]:
    graph = sides.now.graph
    for method in new.methods:
        is_marked = method.deprecated is not None or any(
            p.deprecated is not None for p in method.parameters
        )
        was = sides.before.graph.member(old, method.name) if is_marked else None
        if not (was and is_public_member(method)):
            continue
        subject, member_id = subject_of(new, old), f"{new.id}.{method.name}"
        if method.deprecated is not None and getattr(was.member, "deprecated", None) is None:
            uses = [(call.caller, call.path, call.line) for call in graph.calls_of(member_id)]
            uses += _accesses(member_id, sides.now)
            yield _draft(subject, method.name, method.deprecated, uses, sides.now)
        elif isinstance(was.member, Method):
            is_constructor = method.name in graph.conventions(new.language).constructors
            callee_id = new.id if is_constructor else member_id
            yield from _of_parameters(subject, was.member, method, callee_id, sides.now)


def _of_parameters(
    subject: Subject, old: Routine, new: Routine, callee_id: str, now: Side
) -> Iterator[Draft]:
    plain = {each.name for each in old.parameters if each.deprecated is None}
    for each in new.parameters:
        if each.deprecated is not None and each.name in plain:
            calls = now.graph.calls_of(callee_id)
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
        new = now.graph.module_named(old.name, sides.unit_today(old.unit))
        for name, notice in (
            sorted(new.served.items()) if new and before.api.has_module(old) else ()
        ):
            was = before.graph.definition(before.graph.id_in(old, name))
            had = name in before.graph.module_names(old).known and not is_private(name)
            was_plain = old.served.get(name, getattr(was, "deprecated", None)) is None
            if new and notice is not None and had and was_plain:
                uses = [(m.name, m.path, i.line) for m, i in now.imports.get((new.name, name), ())]
                yield _draft(Subject(new.name, new.unit, new.path, 1), name, notice, uses, now)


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
