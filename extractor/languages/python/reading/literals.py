"""The values of literals."""

import re
import sys
import unicodedata

from extractor.languages.python.ledger import OPAQUE, Const, Expr, Verbatim

_ESCAPE = re.compile(
    r"\\(N\{[^}]{0,99}\}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-7]{1,3}|.)", re.S
)
_SIMPLE = dict(zip("\n\\'\"abfnrtv", ["", *"\\'\"\a\b\f\n\r\t\v"], strict=True))


def string(literal: str) -> Expr:
    prefix = literal[: literal.index(literal[-1])].lower()
    quoted = literal[len(prefix) :]
    width = 3 if quoted[:3] == quoted[0] * 3 else 1
    text = quoted[width:-width]
    if "b" in prefix:
        return Verbatim(f'b"{text}"') if len(text) < 80 and "\n" not in text else OPAQUE
    return Const(text if "r" in prefix else unescaped(text))


def integer(literal: str) -> Expr:
    """Only a plain decimal has a value, so that a mask such as 0xFF keeps its looks."""
    return (
        Const(int(literal)) if literal.isdigit() and len(literal) < 19 else Verbatim(literal[:80])
    )


def unescaped(text: str) -> str:
    return _ESCAPE.sub(_character, text) if "\\" in text else text


def _character(escape: re.Match[str]) -> str:
    body = escape[1]
    if body[0] in "01234567":
        return chr(int(body, 8))
    if len(body) == 1:
        return _SIMPLE.get(body, escape[0])
    if body[0] == "N":
        try:
            return unicodedata.lookup(body[2:-1])
        except KeyError:
            return escape[0]
    code = int(body[1:], 16)
    return escape[0] if 0xD800 <= code <= 0xDFFF or code > sys.maxunicode else chr(code)
