"""The values of literals."""

import ast
import warnings

from extractor.languages.python.ledger import Const, Expr, Verbatim
from extractor.languages.python.reading.lines import syntax_error
from extractor.languages.python.reading.strings import prefix_and_quote


def string(literal: str, line: int) -> Expr:
    if literal[0] == literal[-1] != literal[1] and "\\" not in literal:
        return Const(literal[1:-1])
    prefix, quote = prefix_and_quote(literal)
    text = literal[len(prefix) + len(quote) : -len(quote)]
    if "b" in prefix:
        return Verbatim(f'b"{text}"'.replace("\n", "\\n"))
    return Const(text if "r" in prefix else unescaped(text, quote, line))


def integer(literal: str) -> Expr:
    """Only a plain decimal has a value, so that a mask such as 0xFF keeps its looks."""
    return Const(int(literal)) if literal.isdigit() and len(literal) < 19 else Verbatim(literal)


def unescaped(text: str, quote: str, line: int) -> str:
    """The value of text that stood between quotes of this kind."""
    if "\\" not in text:
        return text
    try:
        with warnings.catch_warnings(action="ignore"):
            # The space keeps a last backslash or quote from touching the closing quote.
            value: str = ast.literal_eval(f"{quote}{text} {quote}")[:-1]
    except SyntaxError:
        raise syntax_error("a string has a faulty escape", line) from None
    return value.encode(errors="backslashreplace").decode()  # JSON cannot hold half a surrogate.
