"""JSON for programs."""

from typing import Any

import msgspec

from extractor.model.tree import Model


def to_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2)


def model_schema() -> dict[str, Any]:
    """The JSON Schema of `extract`."""
    schema = msgspec.json.schema(Model)
    for record in schema["$defs"].values():
        record["required"] = list(record["properties"])  # Defaults are written out too.
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
