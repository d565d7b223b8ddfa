"""A class that can no longer be made, since the metaclasses of its bases do not go together."""

from collections.abc import Iterator

from extractor.checks.diff.drafts import Draft, Site, breaks_if, subject_of
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.graph.index import Index
from extractor.model.cards import Card, OutsideClass


def metaclass_conflicts(sides: Sides) -> Iterator[Draft]:
    for old, new in sides.cards:
        rival = _rival(new, sides.now.graph)
        if rival and old.mro_complete and not _rival(old, sides.before.graph):
            names = new.metaclass or "", rival
            message = Message("its metaclasses {} and {} are in conflict", names)
            failure = Message("{} cannot have both the metaclasses {} and {}", (new.name, *names))
            site = Site(breaks_if(not new.variants), failure, new.path, new.line)
            yield Draft("kind", subject_of(new), message, is_api=False, sites=[site])


def _rival(card: Card, index: Index) -> str | None:
    """The metaclass of a base from which the class's own is known not to descend."""

    def known(name: str | None) -> Card | OutsideClass | None:
        found = index.cards_by_name.get(name or "") or index.outside.get(name or "")
        return found if found and found.mro_complete else None

    if not (card.mro_complete and (own := known(card.metaclass))):
        return None
    others = [index.cards[each].metaclass for each in card.base_ids if each in index.cards]
    others = [each for each in others if known(each)]
    others += (index.outside[each].metaclass for each in card.base_ids if each in index.outside)
    return next((each for each in others if each and each not in own.mro), None)
