"""Read the filters of a list, the same way from the command line and from HTTP."""

from collections.abc import Mapping
from typing import get_args

import msgspec

from extractor.model.errors import SystemModelError, did_you_mean
from extractor.model.evaluations import MAX_OFFSET, MAX_PAGE_SIZE, Query
from extractor.model.verdicts import Evaluator, Status

FILTERS = {
    "evaluator": f"one of {', '.join(get_args(Evaluator))}",
    "status": f"one of {', '.join(get_args(Status))}",
    "project": "the name of a project",
    "unit": "the name of a unit",
    "snapshot": "the digest of a snapshot, or at least its first 4 hex digits",
    "commit": "the hash of a git commit, or at least its first 4 hex digits",
    "limit": f"a page size from 1 to {MAX_PAGE_SIZE}",
    "offset": f"a number of evaluations to skip, from 0 to {MAX_OFFSET}",
}


def parse_query(given: Mapping[str, object], prefix: str = "") -> Query:
    """`prefix` goes before a filter's name in errors."""
    values = {}
    for name, value in given.items():
        if name not in FILTERS:
            hint = did_you_mean(name, FILTERS) or f" Known: {', '.join(FILTERS)}."
            raise SystemModelError(f"unknown filter {name!r}.{hint}")
        try:
            # Lax conversion reads numbers from text, but would take "null" for no filter at all.
            one = msgspec.convert({name: value}, Query, strict=name not in ("limit", "offset"))
        except (msgspec.ValidationError, UnicodeError) as error:
            message = f"`{prefix}{name}` cannot be {value!r}. Give {FILTERS[name]}."
            raise SystemModelError(message) from error
        values[name] = getattr(one, name)
    return Query(**values)
