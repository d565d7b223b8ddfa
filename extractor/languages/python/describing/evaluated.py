"""What a constant, a default or a member of an enum works out to, in one spelling.

    _MINUTES = {"hold": 45}
    SOAK = _MINUTES["hold"]      45
    TONGS = object()             nothing: only a run could tell

Only plain data counts, and the names of classes, functions and members of enums.
"""

from collections.abc import Sequence

from extractor.languages.python import ledger
from extractor.languages.python.ledger import Assign, Call, Const, Expr, Operation, Verbatim
from extractor.languages.python.matchers.base import default_source
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.matching import shape_of
from extractor.languages.python.semantics.names import bindings_in, bindings_of
from extractor.languages.python.semantics.objects import PyClass, PyFunction, name_of
from extractor.languages.python.semantics.scopes import Binding, Place, PyModule, Scope
from extractor.languages.python.semantics.values import Alias, Lazy, Map, Outside, Seq, Value, ready
from extractor.languages.python.spelling import spell
from extractor.languages.secrets import secrecy_of, without_passwords

MAX_PARTS = 2000
_MAX_STEPS = 10
_PLAIN_CALLS = (
    "frozenset",
    "set",
    "tuple",
    "list",
    "dict",
    "join",
    "format",
    "split",
    "lower",
    "upper",
)


def of_default(name: str, expr: Expr | None, place: Place) -> str | None:
    if type(expr) is Const:
        return spell(expr)
    return None if expr is None else _evaluated(name, place.defer(expr), place)


def of_name(name: str, scope: Scope) -> str | None:
    """Of a variable of a module or a class, unless that depends on a branch."""
    choices = scope.at(name)
    return _evaluated(name, choices[0].value, choices[0].place) if len(choices) == 1 else None


def of_field(cls: PyClass, name: str) -> str | None:
    choices = cls.body().at(name)
    return (
        of_default(name, default_source(cls, name), choices[0].place) if len(choices) == 1 else None
    )


def _evaluated(name: str, lazy: Lazy, place: Place) -> str | None:
    """`name` is that under which it stands: a secret is not worked out."""
    if type(lazy.expr) is not Const and secrecy_of(name):
        return None
    lazy, place = origin(lazy, place)
    if type(lazy.expr) is str and "." in lazy.expr:
        owner, _, member = lazy.expr.rpartition(".")
        if _is_enum(cls := place.evaluate(owner)):
            return f"{name_of(cls)}.{member}"
    calls = (part for part in ledger.parts_of(lazy.expr) if type(part) is Call)
    if not all(ledger.last_word(call.callee) in _PLAIN_CALLS for call in calls):
        return None
    text = _spelled(lazy, [MAX_PARTS])
    return text and without_passwords(text, [])


def of_enum(cls: PyClass, names: Sequence[str]) -> dict[str, str | None]:
    """`auto()` gives the next number, the next bit of a flag, or the name."""
    owners = (each for each in ancestry.mro(cls) if type(each) is PyClass)
    is_standard = not any(each.body().at("_generate_next_value_") for each in owners)
    found: dict[str, str | None] = {}
    highest: int | None = 0
    for name in names:
        binding = cls.body().at(name)[0]
        expr = binding.value.expr
        if not (type(expr) is Call and name_of(binding.place.evaluate(expr.callee)) == "enum.auto"):
            found[name] = text = of_name(name, cls.body())
            is_number = highest is not None and text is not None and text.isdigit()
            highest = max(highest or 0, int(text or 0)) if is_number else None
        elif is_standard and ancestry.descends_from(cls, ("enum.StrEnum",)):
            found[name] = spell(Const(name.lower()))
        elif is_standard and highest is not None:
            is_flag = ancestry.descends_from(cls, ("enum.Flag",))
            highest = 1 << highest.bit_length() if is_flag else highest + 1
            found[name] = str(highest)
    return found


def origin(lazy: Lazy, place: Place) -> tuple[Lazy, Place]:
    """What a name was assigned, through further names and imports. Or else just itself."""
    for _ in range(_MAX_STEPS):
        if type(lazy.expr) is not str:
            break
        owner, _, name = lazy.expr.rpartition(".")
        choices = _bindings(place.evaluate(owner), name) if owner else bindings_of(name, place)
        if len(choices) == 1 and type(taken := choices[0].step) is ledger.Import and taken.name:
            module = choices[0].place.scope.module
            name = taken.name
            choices = _bindings(module.interpreter.find(taken.module, module), name)
        if len(choices) != 1:
            break
        if not (type(step := choices[0].step) is Assign and name in step.targets):
            break
        lazy, place = choices[0].value, choices[0].place
    return lazy, place


def is_type(expr: Expr, place: Place) -> bool:
    """Whether it spells a type of several parts, as `Optional[int]` and `str | None` do."""
    lazy, place = origin(place.defer(expr), place)
    match lazy.expr:
        case Operation(operator="type"):
            return True
        case Operation(operator="[]", operands=(str() as head, _)):
            return is_type(head, place) or _is_class(place.evaluate(head))
        case Operation(operator="|", operands=parts):
            return any(
                each == Const(None)
                or is_type(each, place)
                or (type(each) is str and _is_class(place.evaluate(each)))
                for each in parts
            )
    return False


def _is_class(value: Value) -> bool:
    if type(value) is Outside:
        return bool(value.mro) or value.name.startswith("typing.")
    return isinstance(value, (PyClass, Alias)) and not _is_enum(value)


def _is_enum(value: Value) -> bool:
    return type(value) is PyClass and shape_of(value).kind == "enum"


def _bindings(owner: Value, name: str) -> Sequence[Binding]:
    if type(owner) is PyModule:
        return bindings_in(owner.run(), name)
    return owner.body().at(name) if type(owner) is PyClass and not _is_enum(owner) else ()


def _spelled(lazy: Lazy, room: list[int]) -> str | None:
    """`room` bounds the work. What has no order of its own is sorted."""
    room[0] -= 1
    if room[0] < 0:
        return None
    if number := _number(lazy.expr):
        return number
    value = lazy.get()
    if value is None or isinstance(value, (str, int)):
        return spell(Const(value))
    if type(value) is Seq and not value.open:
        parts = [_spelled(item, room) for item in value.items]
    elif type(value) is Map and not value.open:
        pairs = [(_spelled(ready(k), room), _spelled(v, room)) for k, v in value.entries.items()]
        parts = [key and item and f"{key}: {item}" for key, item in pairs]
    else:
        is_named = isinstance(value, (PyClass, PyFunction)) or (
            type(value) is Outside and value.mro
        )
        return (name_of(value) or None) if is_named else None
    texts = [each for each in parts if each]
    if len(texts) < len(parts):
        return None
    if not isinstance(value, Seq) or value.kind == "set":
        return f"{{{', '.join(sorted(set(texts)))}}}"
    return (
        f"[{', '.join(texts)}]"
        if value.kind == "list"
        else f"({', '.join(texts)}{',' * (len(texts) == 1)})"
    )


def _number(expr: Expr | None) -> str | None:
    """The interpreter has no floats. One that is whole is spelt as an integer, which it equals."""
    if type(expr) is Operation and expr.operator == "-x" and (inner := _number(expr.operands[0])):
        return f"-{inner}"
    if type(expr) is not Verbatim or not (expr.text[:1].isdigit() or expr.text[1:2].isdigit()):
        return None
    try:
        number = float(expr.text)
    except ValueError:
        return None
    return repr(number).removesuffix(".0")
