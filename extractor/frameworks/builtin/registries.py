"""The registries that plain code keeps: a table of classes, or a function that registers them."""

from collections import Counter
from collections.abc import Iterator

from extractor.frameworks import Code, Fact, Registers
from extractor.graph.grouping import grouped
from extractor.model.cards import Card, Use

_FEWEST_ENTRIES = 2


def read(code: Code) -> Iterator[Fact]:
    yield from _in_constants(code)
    for card in code.model.cards:
        for decorator in card.decorators:
            if "register" in decorator.rpartition(".")[2] and not decorator.startswith("django."):
                yield Registers(decorator.removesuffix(".register"), card, card)
    for call in code.calls_ending("register"):
        name = code.name(call).removesuffix(".register")
        if call.receiver and "<locals>" not in name and not name.startswith("django."):
            for entered in filter(None, map(code.card, call.arguments[:2])):
                yield Registers(name, entered, call)


def _in_constants(code: Code) -> Iterator[Fact]:
    """A list or dictionary that names several classes of one family, or their dotted paths."""
    displays = grouped(
        (each.path, each)
        for each in code.model.constants
        if (each.value or " ")[0] in "[{(" and each.short_name != "urlpatterns"
    )
    for path, constants in displays.items():
        uses = (use for use in code.modules[path].uses if use.kind in ("string", "refers"))
        by_line = grouped((use.line, use) for use in uses if not use.via)
        for constant in constants:
            named = _classes(code, by_line.get(constant.line, []))
            families = Counter(base.id for card in named for base in code.lineage(card)[1:])
            for card in named:
                if any(families[base] >= _FEWEST_ENTRIES for base in card.mro_ids[1:]):
                    yield Registers(constant.name, card, constant)


def _classes(code: Code, uses: list[Use]) -> list[Card]:
    found = (code.index.cards.get(known_as or "") for known_as in dict.fromkeys(u.id for u in uses))
    return [card for card in found if card]
