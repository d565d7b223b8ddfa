"""Bytes to ledger: decode, split into logical lines, spare libcst some, parse, walk once."""

from extractor.languages.python.ledger import Ledger
from extractor.languages.python.reading.decoding import decode
from extractor.languages.python.reading.lines import scan
from extractor.languages.python.reading.parsing import parse
from extractor.languages.python.reading.sparing import Vocabulary, mark_functions, spare
from extractor.languages.python.reading.statements import walk


def read(data: bytes) -> Ledger:
    source = scan(decode(data))
    vocabulary = Vocabulary(source.lines)
    mark_functions(source.lines, vocabulary)
    spare(source.lines, vocabulary)
    parsed_lines, unread = parse(source, vocabulary)
    return walk(source.lines, parsed_lines, vocabulary, unread)
