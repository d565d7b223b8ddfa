"""A short stand-in for the texts that a verdict was given on."""

from collections.abc import Mapping
from hashlib import sha256

import msgspec


def digest(texts: Mapping[str, str]) -> str:
    pairs = [[part.encode(errors="replace") for part in pair] for pair in sorted(texts.items())]
    return sha256(msgspec.msgpack.encode(pairs)).hexdigest()
