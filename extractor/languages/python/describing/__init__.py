"""From resolved declarations to the model's records, one file at a time."""

from extractor.languages.base import Resolution, Sources
from extractor.languages.python.describing.combining import combine
from extractor.languages.python.describing.files import Describer
from extractor.languages.python.ledger import Ledger
from extractor.languages.python.matchers import MATCHERS
from extractor.languages.python.resolving.program import Program


def describe(sources: Sources[Ledger]) -> Resolution:
    program = Program(sources, MATCHERS)
    describer = Describer(program)
    return combine([describer.describe(module) for module in program.modules])
