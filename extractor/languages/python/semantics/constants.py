"""Operators and methods on constants, within limits on size."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

from extractor.languages.python.semantics.objects import PyClass, PyFunction
from extractor.languages.python.semantics.releases import Release, release
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    AbstractValue,
    Arguments,
    Either,
    Map,
    Outside,
    Seq,
    Unknown,
    Value,
    as_seq,
    outcomes,
    ready,
    united,
)

MAX_LENGTH = 20_000
MAX_INTEGER = 2**64
TYPE_CHECKING_NAME = "typing.TYPE_CHECKING"

_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "|": operator.or_,
    "<<": lambda number, places: number << _small(places),
    "**": lambda number, power: number ** _small(power),
    "&": operator.and_,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda item, container: item in container,
    "not in": lambda item, container: item not in container,
    "-x": operator.neg,
}
_COMPARISONS = frozenset(["==", "!=", "<", "<=", ">", ">="])
_STRING_METHODS = frozenset(
    """capitalize endswith format isupper join lower lstrip partition removeprefix removesuffix
    replace rpartition rsplit rstrip split splitlines startswith strip title upper""".split()  # noqa: SIM905
)
# A width can ask for gigabytes, and a field can reach into the host's objects.
_RISKY_FORMAT = re.compile(r"\d{3}|%[^a-z%]*\*|\{[^}]*[.\[{]")


class _NotConstantError(Exception):
    pass


def truth(value: Value) -> bool | None:
    match value:
        case Seq():
            return bool(value.items) or (None if value.open else False)
        case Map():
            return bool(value.entries) or (None if value.open else False)
        case Outside():
            return False if value.name == TYPE_CHECKING_NAME else (bool(value.mro) or None)
        case Either():
            verdicts = {truth(each) for each in outcomes(value)}
            return verdicts.pop() if len(verdicts) == 1 else None
        case PyClass() | PyModule() | PyFunction():
            return True
        case AbstractValue():
            return None
    return bool(value)


def operate(symbol: str, operands: Sequence[Value]) -> Value:
    if symbol in _COMPARISONS and Release in map(type, operands):
        orders = [each.order for each in map(release, operands) if type(each) is Release]
        return _OPERATORS[symbol](*orders) if len(orders) == 2 else UNKNOWN
    match symbol, operands:
        case "+", (Seq() as left, right) if isinstance(right, AbstractValue):
            return concatenated(left, as_seq(right))
        case "+", (Unknown(), Seq() as right):
            return Seq(right.items, right.kind, open=True)
        case "|", (Map() as first, Map() as second):
            return united(first, second)
        case "is" | "is not", (left, right):
            same = _is_same(left, right)
            return UNKNOWN if same is None else same == (symbol == "is")
        case "in" | "not in", (str() | int() as key, Map() as table):
            is_in = key in table.entries
            return is_in == (symbol == "in") if is_in or not table.open else UNKNOWN
        case "*", (left, right) if not (isinstance(left, int) and isinstance(right, int)):
            return UNKNOWN
        case "%", (str() as template, _) if _RISKY_FORMAT.search(template):
            return UNKNOWN
    return apply(_OPERATORS[symbol], operands) if symbol in _OPERATORS else UNKNOWN


def _small(number: int) -> int:
    if not 0 <= number <= MAX_INTEGER.bit_length():
        raise _NotConstantError
    return number


def concatenated(first: Seq, second: Seq) -> Seq:
    items = first.items + second.items
    return Seq(items[:MAX_LENGTH], first.kind, first.open or second.open or len(items) > MAX_LENGTH)


def _is_same(left: Value, right: Value) -> bool | None:
    for value in (left, right):
        if isinstance(value, (Unknown, Either)) or (isinstance(value, Outside) and not value.mro):
            return None
    return type(left) is type(right) and left == right


def string_method(text: str, name: str, arguments: Arguments) -> Value:
    if name not in _STRING_METHODS or arguments.open:
        return UNKNOWN
    if name == "format" and _RISKY_FORMAT.search(text):
        return UNKNOWN
    values = [item.get() for item in (*arguments.positional, *arguments.named.values())]
    count = len(arguments.positional)

    def run(*given: Any) -> Any:
        if len(text) * sum(len(str(each)) for each in given) > 50 * MAX_LENGTH:
            raise _NotConstantError
        named = dict(zip(arguments.named, given[count:], strict=True))
        return getattr(text, name)(*given[:count], **named)

    return apply(run, values)


def apply(function: Callable[..., Any], operands: Sequence[Value]) -> Value:
    """Call one of the host's pure functions, if all operands are constants."""
    try:
        room = [10 * MAX_LENGTH]
        return _lifted(function(*[_lowered(operand, room) for operand in operands]))
    except (_NotConstantError, ArithmeticError, LookupError, TypeError, ValueError):
        return UNKNOWN


def _lowered(value: Value, room: list[int]) -> Any:
    """`room` bounds the work: sequences that share their parts can be vast."""
    room[0] -= len(value) + 1 if isinstance(value, str) else 1
    if room[0] < 0:
        raise _NotConstantError
    if isinstance(value, Seq) and not value.open:
        items = [_lowered(item.get(), room) for item in value.items]
        return items if value.kind == "list" else tuple(items)
    if isinstance(value, AbstractValue):
        raise _NotConstantError
    return value


def _lifted(result: Any) -> Value:
    if isinstance(result, (tuple, list, range, str)) and len(result[: MAX_LENGTH + 1]) > MAX_LENGTH:
        raise _NotConstantError
    if isinstance(result, (tuple, list, range)):
        items = tuple([ready(_lifted(item)) for item in result])
        return Seq(items, "tuple" if isinstance(result, tuple) else "list")
    if result is None or isinstance(result, str):
        return result
    if isinstance(result, int) and abs(result) < MAX_INTEGER:
        return result
    raise _NotConstantError
