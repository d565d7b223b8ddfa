"""From resolved classes to the model's records."""

from extractor.languages.base import Resolution, Sources
from extractor.languages.python.describing.cards import Cards
from extractor.languages.python.describing.modules import module_record
from extractor.languages.python.describing.registry import Registry
from extractor.languages.python.describing.sites import gaps_of_sites
from extractor.languages.python.describing.uses import Uses
from extractor.languages.python.ledger import Ledger
from extractor.languages.python.resolving.program import Program


def describe(sources: Sources[Ledger]) -> Resolution:
    program = Program(sources)
    registry = Registry(program)
    uses = Uses(registry)
    writer = Cards(program, registry, uses)
    cards = [writer.card(entry) for entry in registry.entries.values()]
    modules = [module_record(module, program, registry, uses) for module in program.modules]
    gaps = [*writer.gaps, *gaps_of_sites(program, registry, uses.calls)]
    return Resolution(cards, modules, registry.outside_records(), gaps)
