"""From bytes to a ledger: decode, split into logical lines, parse each, and walk them once."""

from importlib.util import decode_source

from extractor.languages.base import UnreadableError
from extractor.languages.python.ledger import Ledger
from extractor.languages.python.reading.lazy_loader import with_lazy_imports
from extractor.languages.python.reading.lines import scan
from extractor.languages.python.reading.parsing import parse
from extractor.languages.python.reading.statements import walk
from extractor.model.secrets import Secret


def read(data: bytes, secrets: list[Secret] | None = None) -> Ledger:
    """What it hides is added to `secrets`."""
    try:
        text = decode_source(data)
    except (SyntaxError, LookupError, UnicodeError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        remedy = "save it as UTF-8, or name its encoding in a coding line"
        raise UnreadableError(f"cannot be decoded ({error}); {remedy}", line) from None
    source = scan(text)
    lines, mentions = parse(source)
    ledger = walk(source, lines, mentions)
    if secrets is not None:
        secrets += mentions.secrets.found
    return with_lazy_imports(ledger) if "attach" in text else ledger
