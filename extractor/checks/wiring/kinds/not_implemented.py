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
                yield Problem("not-implemented", message, *at, owner, ",".join(names), certainty)


def _certainty(card: Card, linker: Linker) -> Certainty:
    if not linker.is_instantiated(card):
        return Certainty.LIKELY if linker.is_leaf(card) else Certainty.POSSIBLE
    graph, conventions = linker.graph, linker.graph.conventions(card.language)
    metaclass = graph.cards_by_name.get(card.metaclass or "") or graph.outside.get(
        card.metaclass or ""
    )
    metaclasses = {card.metaclass, *(metaclass.mro if metaclass else ())}
    is_enforced = not conventions.enforcing_metaclasses.isdisjoint(metaclasses)
    lineage = graph.lineage(card)
    may_be_changed = any(each.decorators and each.kind == "class" for each in lineage)
    # A `__new__` may hand out an instance of a subclass.
    has_factory = not linker.is_leaf(card) and linker.graph.member(card, "__new__")
    is_known = card.mro_complete and not (may_be_changed or card.variants or has_factory)
    return Certainty.CERTAIN if is_enforced and is_known else Certainty.LIKELY
