"""How much of each file is in the model."""

from collections import Counter
from collections.abc import Callable, Iterable

from msgspec import Struct

from extractor.languages.base import SourceFile
from extractor.model.cards import Card
from extractor.model.tree import FileOutcome, Gap, Outcome


class Observation(Struct, frozen=True):
    """What reading one file gave."""

    readable: bool = True
    cards: int = 0
    sites_without_card: int = 0
    unknown_ancestries: int = 0


_RULES: tuple[tuple[str, Outcome, Callable[[Observation], bool]], ...] = (
    ("unreadable", "unknown", lambda seen: not seen.readable),
    ("site-without-card", "partial", lambda seen: seen.sites_without_card > 0),
    ("base-not-named", "partial", lambda seen: seen.unknown_ancestries > 0),
    ("has-cards", "modelled", lambda seen: seen.cards > 0),
    ("nothing-declared", "no_classes", lambda seen: True),
)


def classify(seen: Observation) -> tuple[Outcome, str]:
    """A file's outcome and the name of the rule that gave it. The first rule that holds wins."""
    return next((outcome, basis) for basis, outcome, holds in _RULES if holds(seen))


def file_outcomes(
    files: Iterable[SourceFile], cards: Iterable[Card], gaps: Iterable[Gap]
) -> tuple[FileOutcome, ...]:
    cards_in = Counter(path for card in cards for path in (card.path, *card.other_paths))
    gaps_in = Counter((gap.path, gap.kind) for gap in gaps)

    def observe(path: str) -> Observation:
        return Observation(
            readable=not gaps_in[path, "unreadable"],
            cards=cards_in[path],
            sites_without_card=gaps_in[path, "no-card"],
            unknown_ancestries=gaps_in[path, "ancestry"],
        )

    return tuple(FileOutcome(f.path, f.unit, f.language, *classify(observe(f.path))) for f in files)
