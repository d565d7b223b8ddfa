"""A class that is instantiated, or is an entry point, lacks an abstract method."""

from collections.abc import Iterator

from extractor.checks.wiring.linker import Linker
from extractor.checks.wiring.problems import Certainty, Problem
from extractor.checks.wording import Message, slots
from extractor.model.cards import Card


def not_implemented(linker: Linker) -> Iterator[Problem]:
    for card in linker.model.cards:
        if not card.to_implement:
            continue
        is_own = linker.graph.own_members(card).keys() >= {*card.to_implement}
        if is_own and linker.least < Certainty.CERTAIN and card.id not in linker.entry_points:
            yield from _abstract_on_purpose(card, linker)
            continue
        if entry := linker.entry_points.get(card.id):
            why = Message(", but is the entry point {}", (entry.name,))
        elif call := linker.instantiations.get(card.id):
            why = Message(", but is instantiated at {}", (f"{call.path}:{call.line}",))
        elif linker.least < Certainty.CERTAIN:
            why = Message("")
        else:
            continue
        certainty, at = _certainty(card, linker), (card.path, card.line, card.name)
        # `check` tells of each class once. `diff` traces each method to the change that brought it.
        is_once = linker.least is Certainty.CERTAIN
        for names in [card.to_implement] if is_once else zip(card.to_implement):
            found = None if is_once else linker.graph.member(card, names[0])
            if why.quoted or not (found and found.owner is card):
                phrase = f"{{}} does not implement {slots(names)}{why.template}"
                message = Message(phrase, (card.name, *names, *why.quoted))
                owner = found.owner.id if found else card.id
                yield Problem(
                    "not-implemented",
                    message,
                    *at,
                    owner,
                    ",".join(names),
                    certainty,
                    raises=_is_enforced(card, linker),
                )


def _abstract_on_purpose(card: Card, linker: Linker) -> Iterator[Problem]:
    """It declares the methods itself, so what a change breaks is each call of it."""
    calls = [c for c in linker.graph.calls_of(card.id) if c.certain and not c.virtual]
    for call in calls:
        names = card.to_implement
        message = Message(
            f"{{}} instantiates {{}}, which does not implement {slots(names)}",
            (call.caller, card.name, *names),
        )
        at = call.path, call.line, call.caller
        yield Problem(
            "not-implemented",
            message,
            *at,
            card.id,
            names[0],
            _certainty(card, linker),
            raises=_is_enforced(card, linker),
        )


def _certainty(card: Card, linker: Linker) -> Certainty:
    if not linker.is_instantiated(card):
        return Certainty.LIKELY if linker.is_leaf(card) else Certainty.POSSIBLE
    graph = linker.graph
    lineage = graph.lineage(card)
    may_be_changed = any(each.decorators and each.kind == "class" for each in lineage)
    # A `__new__` may hand out an instance of a subclass.
    has_factory = not linker.is_leaf(card) and linker.graph.member(card, "__new__")
    is_known = card.mro_complete and not (may_be_changed or card.variants or has_factory)
    return Certainty.CERTAIN if _is_enforced(card, linker) and is_known else Certainty.LIKELY


def _is_enforced(card: Card, linker: Linker) -> bool:
    graph, name = linker.graph, card.metaclass or ""
    metaclass = graph.cards_by_name.get(name) or graph.outside.get(name)
    enforcing = graph.conventions(card.language).enforcing_metaclasses
    return not enforcing.isdisjoint({name, *(metaclass.mro if metaclass else ())})
