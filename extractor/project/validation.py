"""Read what users write by hand into records, with errors that say what to change."""

import os
import re
from pathlib import Path
from typing import TypeVar

import msgspec
import msgspec.inspect as shapes

from extractor.model.errors import SystemModelError, did_you_mean

T = TypeVar("T")
MAX_TEXT_BYTES = 16 * 2**20


def read_text(path: Path | str) -> str:
    """A UTF-8 file, with or without a byte order mark, and with any line ends."""
    try:
        if not os.path.isfile(path):
            raise SystemModelError(f"{path}: not a regular file. Replace it with one.")
        if os.path.getsize(path) > MAX_TEXT_BYTES:
            raise SystemModelError(f"{path}: over the limit of 16 MiB. Make it smaller.")
        with open(path, encoding="utf-8-sig") as file:
            return file.read()
    except OSError as error:
        raise SystemModelError(f"{path}: {error.strerror}. Make it readable.") from error
    except UnicodeDecodeError as error:
        raise SystemModelError(
            f"{path}: not valid UTF-8 ({error.reason} at byte {error.start}). Save it as UTF-8."
        ) from error


def validated(raw: object, record: type[T], place: str) -> T:
    """Convert parsed TOML or YAML. `place` names the file, and the part of it, in errors."""
    _reject_unknown_words(raw, shapes.type_info(record), place, "")
    try:
        return msgspec.convert(raw, record)
    except msgspec.ValidationError as error:
        cause, _, key = str(error).replace(" | null", "").partition(" - at `$")
        cause = cause.replace(r"`str` matching regex '\\S'", "some text")
        where = f" `{re.sub(r'^[.]|`$', '', key)}`:" if key else ""
        stop = "" if cause.endswith((".", "?")) else "."
        raise SystemModelError(f"{place}:{where} {cause}{stop} Correct that value.") from error


def _reject_unknown_words(raw: object, shape: shapes.Type, place: str, table: str) -> None:
    match shape, raw:
        case shapes.UnionType(), _ if raw is not None:
            members = [each for each in shape.types if not isinstance(each, shapes.NoneType)]
            for member in members:
                # What is no word may still fit another member.
                if (
                    isinstance(raw, str)
                    or members == [member]
                    or not isinstance(member, shapes.LiteralType)
                ):
                    _reject_unknown_words(raw, member, place, table)
        case shapes.VarTupleType() | shapes.ListType(), list():
            for number, item in enumerate(raw):
                _reject_unknown_words(item, shape.item_type, place, f"{table}[{number}]")
        case shapes.LiteralType(), _ if raw not in shape.values:
            choices = ", ".join(map(str, shape.values))
            raise SystemModelError(
                f"{place}: `{table}`: Invalid enum value {raw!r}. Write one of: {choices}."
            )
        case shapes.StructType(), dict():
            known = {field.encode_name: field.type for field in shape.fields}
            for key, value in raw.items():
                dotted = f"{table}.{key}".lstrip(".")
                if key not in known:
                    hint = did_you_mean(str(key), known) or f" Known: {', '.join(sorted(known))}."
                    raise SystemModelError(f"{place}: unknown key `{dotted}`.{hint}")
                _reject_unknown_words(value, known[key], place, dotted)
