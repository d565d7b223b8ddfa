"""Type annotations."""

import re
from collections.abc import Iterable, Iterator

from extractor.languages.python.ledger import Display, Expr, Operation


def parameter_names(type_parameters: Iterable[str]) -> set[str]:
    """`T` and `Ts`, of `T: int` and `*Ts`."""
    return {re.split(r"\W", text.lstrip("*"))[0] for text in type_parameters}


def type_names(annotation: Expr | None) -> Iterator[str]:
    match annotation:
        case str():
            yield annotation
        case Operation(operator="[]", operands=(str() as owner, index)):
            yield owner
            if owner.endswith("Annotated") and isinstance(index, Display):
                yield from type_names(index.items[0] if index.items else None)
            elif not owner.endswith("Literal"):
                yield from type_names(index)
        case Operation(operator="|" | "*x", operands=parts) | Display(items=parts):
            for part in parts:
                yield from type_names(part)
