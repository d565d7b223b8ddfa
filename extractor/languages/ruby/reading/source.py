"""Decode a Ruby file, and find the comments that document it."""

import codecs
import re
from collections.abc import Sequence
from contextlib import suppress

from extractor.languages.base import UnreadableError

_CODING = re.compile(rb"\A(?:#!.*\n)?[ \t]*#.*?coding\s*[:=]\s*([\w.-]+)")
_CODECS = {"windows-31j": "cp932"}  # Where Ruby's name is not one of Python's.
_DIRECTIVE = re.compile(
    r"""(?: ! | -\*- | :[\w-]+: | rubocop: | standard: | steep: | copyright\b | spdx- | @\w
          | (?:frozen.string.literal|(?:en)?coding|typed|warn.indent|shareable.constant.value)\s*:
          | :\s*[(\[] | [-=*\#~\s]{3,}$ )""",
    re.IGNORECASE | re.VERBOSE,
)
_HIDDEN = re.compile(r"^--$.*?(?:^\+\+$|\Z)", re.DOTALL | re.MULTILINE)
_CALL_SEQUENCE = re.compile(r"^:?call-seq:.*?(?:\n\n|\Z)", re.DOTALL | re.MULTILINE)


def source_lines(data: bytes) -> list[str]:
    text = _decoded(data).replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:  # The data after __END__ may be binary.
        text = text.partition("\n__END__\n")[0]
    if text.count("\0") > 1 + len(text) // 1000:  # A string or a comment may hold the odd one.
        raise UnreadableError("holds NUL bytes, so it is no Ruby source; exclude it")
    return text.replace("\0", " ").split("\n")


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    encodings = ["utf-8-sig"]
    if declared := _CODING.match(data[:1000]):
        name = declared[1].decode().lower()
        encodings.append(_CODECS.get(name, name))
    for encoding in encodings:
        with suppress(ValueError, LookupError):
            return data.decode(encoding).encode().decode()  # Refuses lone surrogates too.
    return data.decode("cp1252", errors="replace")


def comment_above(lines: Sequence[str], row: int) -> str:
    """The prose of the comment that ends on the line before `row`, without tool directives."""
    found = []
    detached = row > 1 and not lines[row - 1].strip()
    row -= detached
    if row and lines[row - 1].startswith("=end"):
        row -= 1
        while row and not lines[row - 1].startswith("=begin"):
            row -= 1
            found.append(lines[row].strip())
    else:
        while row and lines[row - 1].lstrip().startswith("#"):
            row -= 1
            found.append(lines[row].lstrip().lstrip("#").removeprefix(" ").rstrip())
    if detached and lines[row].strip() != "##":  # RDoc's mark lets a blank line follow.
        return ""
    shown = _CALL_SEQUENCE.sub("", _HIDDEN.sub("", "\n".join(reversed(found))))
    return "\n".join(line for line in shown.split("\n") if not _DIRECTIVE.match(line)).strip()
