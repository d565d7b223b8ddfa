"""From resolved classes to the model's records."""

from extractor.languages.base import Resolution, Sources
from extractor.languages.python.describing.cards import Cards
from extractor.languages.python.describing.modules import module_record
from extractor.languages.python.describing.register import Register
from extractor.languages.python.describing.sites import gaps_of_sites
from extractor.languages.python.describing.uses import Uses
from extractor.languages.python.ledger import Ledger
from extractor.languages.python.resolving.program import Program


def describe(sources: Sources[Ledger]) -> Resolution:
    program = Program(sources)
    register = Register(program)
    uses = Uses(register)
    writer = Cards(program, register, uses)
    cards = [writer.card(entry) for entry in register.entries.values()]
    modules = [module_record(module, program, register, uses) for module in program.modules]
    gaps = [*writer.gaps, *gaps_of_sites(program, register, uses.calls)]
    return Resolution(cards, modules, register.outside_records(), gaps)
