"""Find the wiring problems that are new, and trace each to the change that caused it.

A problem that is only likely counts as a break here, if the site was sound before, and a change
took away just what it asks for. One that makes nothing fail as the code runs never does.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from extractor.checks.diff.drafts import (
    CALL,
    PARENTS,
    Cause,
    Draft,
    Effect,
    Site,
    Subject,
    breaks_if,
)
from extractor.checks.diff.side import Side
from extractor.checks.diff.sides import Sides
from extractor.checks.wiring.problems import Certainty, Problem
from extractor.checks.wording import Message
from extractor.model.cards import Card

_ABOUT_A_NAME = ("missing-name", "bad-entry-point")
_ABOUT_A_DECLARATION = ("bad-override", "not-implemented")


def with_broken_sites(drafts: list[Draft], sides: Sides) -> list[Draft]:
    """The drafts, and one more for any code with a certain problem that none of them explains."""
    by_cause = {cause: draft for draft in reversed(drafts) for cause in draft.explains}
    blamed: dict[Problem, Draft | None] = {}
    for problem in sides.now.problems:
        draft = next((by_cause[c] for c in _causes(problem, sides) if c in by_cause), None)
        if draft or problem.certainty is Certainty.CERTAIN:
            blamed[problem] = draft
    traced: dict[int, tuple[Draft, list[Site]]] = {}
    unexplained: dict[tuple[str, str], Draft] = {}
    for problem in _new_among(list(blamed), sides):
        if not (effect := _effect(problem, blamed[problem], sides)):
            continue
        if not blamed[problem] and _has_only_come_into_sight(problem, sides):
            continue
        if _only_has_a_new_base(problem, sides):
            continue
        draft = blamed[problem] or unexplained.setdefault(
            (problem.path, problem.subject), _of_its_own(problem, sides)
        )
        later = problem.code in _ABOUT_A_DECLARATION
        site = Site(effect, problem.message, problem.path, problem.line, problem.doubt, later)
        traced.setdefault(id(draft), (draft, []))[1].append(site)
    for draft, sites in traced.values():
        draft.sites[:0] = sites  # Of two sites on one line the first is told, and these say more.
    drafts = [*drafts, *unexplained.values()]
    _spare_dead_modules(drafts, sides)
    return drafts


def _spare_dead_modules(drafts: list[Draft], sides: Sides) -> None:
    """A change cannot break a module that could not be imported anyway."""
    if not any(draft.sites for draft in drafts):
        return
    now, dead = sides.now, set[str]()
    if failing := _failing_imports(now):
        earlier = {
            (sides.path_today(path), *what) for path, *what in _failing_imports(sides.before)
        }
        dead = {path for path, *_ in failing & earlier}
    for draft in drafts:
        live = (site for site in draft.sites if not now.graph.is_hidden(site.path))
        draft.sites = [
            site._replace(effect="may break", doubt="")
            if site.path in dead and site.is_likely
            else site
            for site in live
        ]


def _failing_imports(side: Side) -> set[tuple[str, str, str]]:
    return {
        (problem.path, problem.owner, problem.member)
        for problem in side.problems
        if problem.code == "missing-name"
        and problem.certainty is Certainty.CERTAIN
        and problem.raises
        for each in side.graph.modules[problem.path].imports
        if each.line == problem.line and not (each.in_function or each.guarded)
    }


def _has_only_come_into_sight(problem: Problem, sides: Sides) -> bool:
    """The class of an object has become known, and lacks a member which it never declared."""
    old, before = sides.card_before.get(problem.owner), sides.before
    if problem.code != "missing-name" or not old or sides.is_edited(problem.path):
        return False
    is_unresolved = any(
        c.path == problem.path for c in before.unresolved_calls.get(problem.member, ())
    )
    is_unresolved |= any(m.path == problem.path for m in before.mentions.get(problem.member, ()))
    return is_unresolved and not before.linker.has(old, problem.member)


def _only_has_a_new_base(problem: Problem, sides: Sides) -> bool:
    """An override fails a new declaration of its method just as it did the old one."""
    if problem.code != "bad-override" or not problem.member:
        return False
    old = sides.card_before.get(problem.owner)
    return not (old and problem.member in sides.before.graph.own_members(old)) and any(
        (each.subject, each.message.template, each.parameter)
        == (problem.subject, problem.message.template, problem.parameter)
        and each.certainty >= problem.certainty
        for each in sides.before.problems
    )


def _of_its_own(problem: Problem, sides: Sides) -> Draft:
    unit = sides.now.linker.unit_at(problem.path)
    subject = Subject(problem.subject, unit, problem.path, problem.line)
    return Draft("wiring", subject, Message("does not fit what it uses"), is_api=False)


def _new_among(found: list[Problem], sides: Sides) -> list[Problem]:
    """Those that did not exist before, not even in code of another name or in another file."""
    if not found:
        return []
    before, now = sides.before.linker, sides.now.linker

    def target_now(problem: Problem) -> tuple[str, ...]:
        return problem.code, now.unit_at(problem.path), problem.owner, problem.member

    def target_before(problem: Problem) -> tuple[str, ...]:
        unit, owner = sides.unit_today(before.unit_at(problem.path)), sides.id_today(problem.owner)
        return problem.code, unit, owner, problem.member

    earlier, fresh = sides.before.problems, set[Problem]()
    for certainty in {problem.certainty for problem in found}:
        old = _counted((p for p in earlier if p.certainty >= certainty), target_before)
        new = _counted((p for p in found if p.certainty >= certainty), target_now)
        spare = Counter(target for target, _ in (old - new).elements())
        for problem in found:
            target = target_now(problem)
            key = target, problem.subject
            if problem.certainty is certainty and new[key] > old[key]:
                if spare[target]:
                    spare[target] -= 1
                else:
                    fresh.add(problem)
    return [problem for problem in found if problem in fresh]


def _counted(
    found: Iterable[Problem], target: Callable[[Problem], tuple[str, ...]]
) -> Counter[tuple[tuple[str, ...], str]]:
    """The number of lines, by what they are wired to and by the code that they are in."""
    lines = {(target(problem), problem.subject, problem.line) for problem in found}
    return Counter(each[:2] for each in lines)


def _effect(problem: Problem, draft: Draft | None, sides: Sides) -> Effect | None:
    unit = sides.now.linker.unit_at(problem.path)
    if problem.path in sides.now.paths and not sides.was_seen(problem.path):
        return None
    if draft is None and sides.may_depend_on_unread(problem.path):
        return None
    if problem.code == "undeclared-dependency":
        was = sides.before.graph.units.get(unit)
        if was and not was.requirements_complete:
            return None
        # Another of its dependencies may bring what it has begun to import.
        has_others = any(each.extra is None for each in sides.now.graph.units[unit].requirements)
        return breaks_if(draft and draft.kind == "requirement" and not has_others)
    if problem.certainty is Certainty.CERTAIN:
        # The body that now sets an attribute may have been skimmed.
        may_be_set = draft and draft.kind == "attribute" and draft.uncertain
        return breaks_if(problem.raises and not (may_be_set and problem.code == "missing-name"))
    if problem.code == "not-implemented":
        card = sides.now.linker.class_around(problem.subject, problem.path)
        old = sides.card_before.get(card.id) if card else None
        if not old or (old.to_implement and not sides.before.linker.is_instantiated(old)):
            return None  # It was never meant to have instances.
    if problem.code == "bad-override" and not problem.member:
        base = sides.card_before.get(problem.owner)
        if not (base and any(call.virtual for call in sides.before.graph.calls_of(base.id))):
            return "may break"  # The code that instantiates it is new, and may never be given it.
    is_sure = problem.certainty is Certainty.LIKELY and draft and not draft.uncertain
    return breaks_if(is_sure and problem.raises)


def _causes(problem: Problem, sides: Sides) -> Iterator[Cause]:
    """The likeliest first."""
    now = sides.now
    owner = now.graph.cards.get(problem.owner)
    if problem.code == "bad-entry-point":
        yield now.linker.unit_at(problem.path), problem.subject
    if problem.code == "undeclared-dependency":
        yield problem.subject, problem.owner
    elif problem.code == "bad-hook":
        yield problem.owner, problem.member
    elif problem.code in _ABOUT_A_NAME:
        if owner:
            yield from _of_lost_member(owner, problem.member, sides)
        else:
            yield from _of_lost_global(problem, sides)
    else:
        for card in now.graph.lineage(owner) if owner and not problem.member else ():
            yield from [(card.id, problem.parameter)] if problem.parameter else ()
            yield from ((card.id, CALL), (card.id, PARENTS))
        yield problem.owner, problem.member
        at_fault = now.linker.class_around(problem.subject, problem.path)
        is_inherited = problem.member and problem.code != "bad-call"
        for card in now.graph.lineage(at_fault) if at_fault and is_inherited else ():
            yield from ((card.id, problem.member), (card.id, PARENTS))


def _of_lost_member(owner: Card, name: str, sides: Sides) -> Iterator[Cause]:
    if not (old := sides.card_before.get(owner.id)):
        return
    yield from ((card.name, name) for card in sides.before.graph.lineage(old))
    if sides.before.linker.has(old, name):
        yield from ((card.id, PARENTS) for card in sides.now.graph.lineage(owner))
    for subclass in sides.before.graph.subclasses(old.id):  # A mixin gets it from another base.
        yield from ((card.name, name) for card in sides.before.graph.lineage(subclass))


def _of_lost_global(problem: Problem, sides: Sides) -> Iterator[Cause]:
    module = sides.now.graph.modules.get(problem.path)
    if module and module.name == problem.owner:  # It may have come by a star import.
        yield from ((each.name, problem.member) for each in module.imports if "*" in each.names)
    yield problem.owner, problem.member
