"""What pages say of a definition besides its contract. That is drift, but nothing to `diff`."""

from collections.abc import Iterator

from extractor.checks import wording
from extractor.checks.diff.drafts import Draft, subject_of
from extractor.checks.diff.sides import Sides
from extractor.model.cards import Card


def description_changes(sides: Sides) -> Iterator[Draft]:
    for old, new in sides.cards:
        for (label, was), (_, now) in zip(_facts(old), _facts(new), strict=True):
            if was != now:
                yield Draft("kind", subject_of(new), wording.changed_fact(label, was, now))
        earlier = {method.name: method.summary for method in old.methods}
        for method in new.methods:
            if (was_said := earlier.get(method.name, method.summary)) != method.summary:
                texts = method.name + was_said, method.name + method.summary
                yield Draft("method", subject_of(new), wording.changed_member("method", *texts))
    for before, function in sides.functions:
        if before.summary != function.summary:
            texts = before.short_name + before.summary, function.short_name + function.summary
            yield Draft(
                "function", subject_of(function), wording.changed_member("function", *texts)
            )


def _facts(card: Card) -> list[tuple[str, list[str]]]:
    facts = {"summary": (card.summary,), "role": (card.role or "",), "decorators": card.decorators}
    return [(label, [each for each in texts if each]) for label, texts in facts.items()]
