"""Bytes to text, as CPython does it."""

import codecs
import re

from extractor.languages.base import UnreadableError
from extractor.languages.python.reading.strings import blank

_CODING_LINE = re.compile(rb"(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_EMACS_SUFFIX = re.compile(r"^(utf-8|latin-1|iso-8859-1|iso-latin-1)-.*")


def decode(data: bytes) -> str:
    """The text, with `\\n` for every line end."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise UnreadableError("UTF-16 or binary, which Python cannot read; save it as UTF-8")
    if b"\0" in data:
        raise UnreadableError("binary (it has NUL bytes); exclude it, or save it as UTF-8")
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    encoding = "utf-8"
    if data.startswith(codecs.BOM_UTF8):
        data = data[len(codecs.BOM_UTF8) :]
    elif declared := _CODING_LINE.match(data):
        encoding = _EMACS_SUFFIX.sub(r"\1", declared[1].decode().lower().replace("_", "-"))
    try:
        if encoding == "utf-8":
            return _utf8(data)
        text = data.decode(encoding.removeprefix("iso-") if "latin" in encoding else encoding)
        text.encode()  # Some codecs can yield half a surrogate pair.
    except LookupError:
        raise UnreadableError(f"unknown encoding `{encoding}`; correct the coding line") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        reason = f"not valid {encoding}; save it as UTF-8, or name its encoding in a coding line"
        raise UnreadableError(reason, line) from None
    return text


def _utf8(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:  # Up to 3.13, CPython imports a file with any bytes in a comment.
        code, strings = blank(data.decode(errors="surrogateescape"))
        if _STRAY_BYTE.search(code + "".join(strings)):
            raise
        return data.decode(errors="replace")
