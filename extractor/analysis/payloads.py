"""What reading a file gives, as bytes that can cross a pipe or sit in the cache."""

from functools import cache
from typing import Any

import msgspec

from extractor.languages.base import Language, LedgerT, UnreadableError

_LEDGER, _REFUSAL = b"L", b"R"


def read_to_payload(language: Language[Any], data: bytes) -> bytes:
    try:
        return _LEDGER + msgspec.msgpack.encode(language.read(data))
    except UnreadableError as error:
        return refusal(error.reason, error.line)
    except Exception as error:
        return refusal(f"reading it failed with {type(error).__name__}; please report this")


def refusal(reason: str, line: int = 1) -> bytes:
    return _REFUSAL + msgspec.msgpack.encode((reason, line))


def refusal_in(payload: bytes) -> UnreadableError | None:
    if payload[:1] != _REFUSAL:
        return None
    return UnreadableError(*msgspec.msgpack.decode(payload[1:], type=tuple[str, int]))


def ledger_in(payload: bytes, language: Language[LedgerT]) -> LedgerT | None:
    """None for a refusal."""
    if payload[:1] == _REFUSAL:
        return None
    ledger: LedgerT = _decoder(language).decode(memoryview(payload)[1:])
    return ledger


@cache
def _decoder(language: Language[Any]) -> "msgspec.msgpack.Decoder[Any]":
    return msgspec.msgpack.Decoder(language.ledger_type)
