"""Take the strings and comments out of source text, so that plain searches see only code.

    x = f"{a["k"]}" + 'b'  # why      becomes      x = "0" + "1"

Each number is an index into the list of strings. A line end that ends no line, within a string or
after a backslash, becomes HIDDEN_NEWLINE, so lines can still be counted.
"""

import re
from typing import NamedTuple

from extractor.languages.base import UnreadableError

HIDDEN_NEWLINE = "\x01"
MAX_FORMAT_NESTING = 150  # CPython's own limit.

# A comment, a string on one line with no prefix and no escape, or else just the opening quote.
# Each choice starts with one character, which lets the search skip ahead.
_COMMENT_OR_STRING = re.compile(
    r"""#[^\n]*|"(?:(?<![A-Za-z]")[^"\\\n]++")?|'(?:(?<![A-Za-z]')[^'\\\n]++')?"""
)
_PREFIX = re.compile(r"(?<!\w)(?<![^\x00-\x7f])(?i:[bft]r|r[bft]|[rbftu])\Z")
_PREFIX_LETTERS = frozenset("rbftuRBFTU")
_PLAIN_REST = {
    quote: re.compile(pattern.replace("Q", quote[0]), re.DOTALL)
    for mark in "'\""
    for quote, pattern in (
        (mark, r"[^Q\\\n]*+(?>(?:\\.[^Q\\\n]*+)*)Q"),
        (mark * 3, r"[^Q\\]*+(?>(?:(?:\\.|Q(?!QQ))[^Q\\]*+)*)QQQ"),
    )
}
_IN_TEXT = re.compile(r"""[\\{}"'\n]""")
_IN_FIELD = re.compile(r"""#[^\n]*|["'()\[\]{}:]""")
_CONVERSION = re.compile(r"(?:=\s*(?:![rsa]\s*)?|![rsa]\s*)\Z")


class _Unterminated(Exception):
    reason = "syntax error: a string is never closed; mend it"


class _TooDeep(_Unterminated):
    reason = f"f-strings nest deeper than the limit of {MAX_FORMAT_NESTING}; flatten them"


def blank(text: str) -> tuple[str, list[str]]:
    """The code with numbered strings, and those strings as written."""
    pieces: list[str] = []
    strings: list[str] = []
    position = 0
    while found := _COMMENT_OR_STRING.search(text, position):
        start, end = found.span()
        if text[start] == "#":
            pieces.append(f"{text[position:start]} ")
            position = end
            continue
        if end - start > 1:
            pieces.append(f'{text[position:start]}"{len(strings)}"')
            strings.append(found[0])
            position = end
            continue
        prefix = _prefix(text, start)
        try:
            end = _string_end(text, start, prefix, 0)
        except _Unterminated as error:
            raise UnreadableError(error.reason, text.count("\n", 0, start) + 1) from None
        start -= len(prefix)
        string = text[start:end]
        hidden = HIDDEN_NEWLINE * string.count("\n")
        pieces.append(f'{text[position:start]}"{len(strings)}"{hidden}')
        strings.append(string)
        position = end
    pieces.append(text[position:])
    return "".join(pieces).replace("\\\n", HIDDEN_NEWLINE), strings


class Field(NamedTuple):
    """A `{field}` of an f-string."""

    code: str
    rest: str
    """Its `=`, conversion and format, as written."""
    inner: list["Field"]
    """The fields within its format."""
    offset: int


def prefix_and_quote(string: str) -> tuple[str, str]:
    start = string.index(string[-1])
    return string[:start].lower(), _quote_at(string, start)


def formatted_parts(string: str) -> list[str | Field]:
    """The text, still escaped, and the fields of an f-string."""
    prefix, quote = prefix_and_quote(string)
    position = len(prefix) + len(quote)
    spans: list[tuple[Field, int]] = []
    _text_end(string, position, quote, "r" in prefix, 0, in_spec=False, fields=spans)
    parts: list[str | Field] = []
    for field, end in spans:
        parts += (string[position : field.offset - 1], field)
        position = end
    parts.append(string[position : -len(quote)])
    return [
        p.replace("{{", "{").replace("}}", "}") if isinstance(p, str) else p for p in parts if p
    ]


def _quote_at(text: str, start: int) -> str:
    return text[start] * 3 if text.startswith(text[start] * 3, start) else text[start]


def is_formatted(string: str) -> bool:
    return string.lstrip("rR")[0] in "fFtT"


def _prefix(text: str, quote_at: int) -> str:
    if text[quote_at - 1] not in _PREFIX_LETTERS:
        return ""
    found = _PREFIX.search(text, max(0, quote_at - 2), quote_at)
    return found[0].lower() if found else ""


def _string_end(text: str, start: int, prefix: str, nesting: int) -> int:
    quote = _quote_at(text, start)
    if "f" in prefix or "t" in prefix:
        return _text_end(text, start + len(quote), quote, "r" in prefix, nesting, in_spec=False)
    if rest := _PLAIN_REST[quote].match(text, start + len(quote)):
        return rest.end()
    raise _Unterminated


def _text_end(
    text: str,
    at: int,
    quote: str,
    raw: bool,
    nesting: int,
    *,
    in_spec: bool,
    fields: list[tuple[Field, int]] | None = None,
) -> int:
    """The end of an f-string, or of the format spec of one of its fields.

    Each field that is passed is added to `fields`, with its end.
    """
    while found := _IN_TEXT.search(text, at):
        mark, at = found[0], found.end()
        if mark == "\\":
            if not raw and text.startswith("N{", at):
                at = text.find("}", at) + 1 or len(text)
            elif not text.startswith(("{", "}"), at):
                at += 1
        elif mark == "{":
            if not in_spec and text.startswith("{", at):
                at += 1
            else:
                start, inner = at, None if fields is None else list[tuple[Field, int]]()
                code_end = _code_end(text, at, nesting + 1)
                at = code_end + 1
                if text[code_end] == ":":
                    at = _text_end(text, at, quote, raw, nesting + 1, in_spec=True, fields=inner)
                if fields is not None:
                    code = _CONVERSION.sub("", text[start:code_end])
                    rest = text[start + len(code) : at - 1]
                    fields.append((Field(code, rest, [each for each, _ in inner or ()], start), at))
        elif mark == "}" and in_spec:
            return at
        elif text.startswith(quote, at - 1):
            if in_spec:
                break
            return at - 1 + len(quote)
        elif mark == "\n" and len(quote) == 1 and not in_spec:
            break
    raise _Unterminated


def _code_end(text: str, at: int, nesting: int) -> int:
    """The `}` or `:` after a field's code, which may hold quotes of the same kind."""
    if nesting > MAX_FORMAT_NESTING:
        raise _TooDeep
    depth = 0
    while found := _IN_FIELD.search(text, at):
        mark, at = found[0], found.end()
        if mark in ("'", '"'):
            at = _string_end(text, at - 1, _prefix(text, at - 1), nesting)
        elif mark in ("(", "[", "{"):
            depth += 1
        elif mark in (")", "]", "}"):
            if not depth:
                return at - 1
            depth -= 1
        elif mark == ":" and not depth:
            return at - 1
    raise _Unterminated
