"""Whether a site lies in the body of a lambda. The model has only its line."""

import ast
import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress


def lambda_bodies(text: bytes) -> list[ast.expr]:
    """None in a file that this Python cannot parse."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        with warnings.catch_warnings(action="ignore"):
            nodes = ast.walk(ast.parse(text)) if b"lambda" in text else ()
        return [each.body for each in nodes if isinstance(each, ast.Lambda)]
    return []


def is_in_one(bodies: Sequence[ast.expr], line: int, text: bytes, names: Iterable[str]) -> bool:
    """Where the line has other code too, the places of the site's `names` tell."""
    outside = bytearray(text)
    for body in (each for each in bodies if each.lineno <= line <= (each.end_lineno or 0)):
        start = body.col_offset if body.lineno == line else 0
        end = body.end_col_offset if body.end_lineno == line else None
        outside[start:end] = b" " * len(outside[start:end])
    words = {name.rpartition(".")[2].encode() for name in names} & {*re.findall(rb"\w+", text)}
    return outside != text and not (words and words <= {*re.findall(rb"\w+", bytes(outside))})
