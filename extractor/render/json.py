"""JSON for programs."""

from collections.abc import Iterator
from typing import Any

import msgspec

from extractor.model.tree import Model

_RECORDS_PER_PIECE = 100


def to_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2)


def model_json(model: Model) -> Iterator[bytes]:
    """What `to_json` gives, in pieces: as a whole it would take more memory than the model."""
    for number, key in enumerate(Model.__struct_fields__):
        value = getattr(model, key)
        yield b",\n" if number else b"{\n"
        if not isinstance(value, tuple) or not value:
            yield to_json({key: value})[2:-2]
            continue
        opening = f'  "{key}": [\n'.encode()
        for start in range(0, len(value), _RECORDS_PER_PIECE):
            piece = to_json({key: value[start : start + _RECORDS_PER_PIECE]})
            yield b",\n" if start else opening
            yield piece[len(b"{\n" + opening) : -len(b"\n  ]\n}")]
        yield b"\n  ]"
    yield b"\n}"


def model_schema() -> dict[str, Any]:
    """The JSON Schema of `extract`."""
    schema = msgspec.json.schema(Model)
    for record in schema["$defs"].values():
        record["required"] = list(record["properties"])  # Defaults are written out too.
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
