"""Whether a test holds for the request at hand, as `self.action == "list"` does."""

from collections.abc import Callable

from extractor.model.declarations import (
    Either,
    Instance,
    Items,
    Member,
    Operation,
    Value,
    last_word,
)

_SAFE_METHODS = Items(("GET", "HEAD", "OPTIONS"))


def truth(test: Value, follow: Callable[[Value, int], Value], steps: int) -> bool | None:
    """None if only a run could tell. A setting may come from anywhere, so it decides nothing."""
    match held := follow(test, steps) if steps else None:
        case Operation(operator="not", operands=(inner,)):
            holds = truth(inner, follow, steps - 1)
            return None if holds is None else not holds
        case Operation(operator="and", operands=parts):
            truths = [truth(each, follow, steps - 1) for each in parts]
            return False if False in truths else all(truths) or None
        case Operation(operator="or", operands=parts) | Either(options=parts):
            truths = [truth(each, follow, steps // 2) for each in parts]
            is_or = isinstance(test, (Operation, Either)) and not getattr(test, "tests", ())
            return (is_or and True in truths) or (truths[0] if len({*truths}) == 1 else None)
        case Operation(
            operator="==" | "!=" | "in" | "not in", operands=(Member() as first, second)
        ):
            left, right = follow(first, steps), follow(second, steps)
            right = _SAFE_METHODS if last_word(right) == "SAFE_METHODS" else right
            choices = right.items if isinstance(right, Items) else (right,)
            is_given = isinstance(follow(first.owner, steps), Instance)
            is_plain = all(isinstance(each, str) for each in (left, *choices))
            if is_given and is_plain and isinstance(right, Items) == ("in" in held.operator):
                return (left in choices) == (held.operator in ("==", "in"))
    return None
