"""Calls that stand as statements, where they change a name that classes may depend on."""

from msgspec.structs import replace

from extractor.languages.python.ledger import Attribute, Call, Do, Function, Operation
from extractor.languages.python.matchers import decorator_for
from extractor.languages.python.resolving.calls import call, run
from extractor.languages.python.resolving.constants import joined
from extractor.languages.python.resolving.expressions import arguments_of
from extractor.languages.python.resolving.names import bindings_of
from extractor.languages.python.resolving.objects import Func
from extractor.languages.python.resolving.scopes import Place
from extractor.languages.python.resolving.targets import (
    NAMESPACE_WORDS,
    assign,
    change,
    forgotten,
    leave_open,
    namespace_of,
    set_attribute,
    store,
)
from extractor.languages.python.resolving.values import (
    Arguments,
    Map,
    Seq,
    Value,
    as_map,
    as_seq,
    map_of,
    united,
)

_CHANGES = frozenset(
    ["add", "append", "clear", "extend", "insert", "pop", "remove", "setdefault", "sort", "update"]
)


def perform(step: Do, place: Place) -> None:
    made = step.value
    if isinstance(made, Operation) and made.operator == ":=":
        assign(made.operands[0], place.defer(made.operands[1]), place, step)
    if not isinstance(made, Call) or not place.branch.is_live:
        return
    callee = made.callee
    if isinstance(callee, str) and "." in callee:
        callee = Attribute(*callee.rsplit(".", 1))
    if isinstance(callee, Attribute) and callee.name in _CHANGES:
        _change(callee, made, step, place)
    elif callee == "setattr" and len(made.arguments) == 3:
        owner, name, value = made.arguments
        set_attribute(owner, place.evaluate(name), place.defer(value), place, step)
    elif callee == "exec":
        leave_open(place.scope, place)
    else:
        if _may_bind(made, place):
            _follow(made, place)
        for argument in made.arguments:
            if isinstance(argument, str):
                change(argument, forgotten, place)


def _follow(made: Call, place: Place) -> None:
    callee, given = place.evaluate(made.callee), arguments_of(made.arguments, made.keywords, place)
    if isinstance(callee, Func) and not decorator_for(callee):
        run(callee, given, place)
    else:
        call(callee, given, place)


def _may_bind(made: Call, place: Place) -> bool:
    if any(isinstance(each, Call) and each.callee in NAMESPACE_WORDS for each in made.arguments):
        return True
    if not isinstance(made.callee, str):
        return isinstance(made.callee, Call) and bool(
            place.scope.caller
        )  # As in `dataclass(frozen=True)(cls)`.
    choices = bindings_of(made.callee, place) if "." not in made.callee else ()
    if choices and isinstance(function := choices[0].step, Function):
        return function.reaches_out or (function.declares and _passes_on_a_namespace(made, place))
    return bool(place.scope.caller and decorator_for(place.evaluate(made.callee)))


def _passes_on_a_namespace(made: Call, place: Place) -> bool:
    return any(namespace_of(argument, place) for argument in made.arguments)


def _change(method: Attribute, made: Call, step: Do, place: Place) -> None:
    def given() -> Arguments:
        return arguments_of(made.arguments, made.keywords, place)

    if namespace := namespace_of(method.owner, place):
        added = as_map(_changed(Map({}), method.name, given()))
        if added.open:
            leave_open(namespace, place)
        for name, value in added.entries.items():
            store(namespace, name, value, place, step)
    elif isinstance(method.owner, str):
        change(method.owner, lambda old: _changed(old, method.name, given()), place)


def _changed(old: Value, method: str, given: Arguments) -> Value:
    first = given.positional[:1]
    match old, method:
        case Seq() as items, "append" | "add" if first:
            return joined(items, Seq(first))
        case Seq() as items, "extend" | "update":
            return joined(items, as_seq(given.value(0)))
        case Seq(open=False) as items, "insert" if isinstance(at := given.value(0), int):
            return replace(items, items=items.items[:at] + given.positional[1:] + items.items[at:])
        case Seq() as items, "remove" if isinstance(gone := given.value(0), str):
            return replace(items, items=tuple([i for i in items.items if i.get() != gone]))
        case Map() as table, "update":
            more = as_map(given.value(0)) if first else Map({})
            return united(united(table, more), given.keywords())
        case Map() as table, "setdefault" if len(given.positional) == 2:
            return united(map_of([(given.value(0), given.positional[1])]), table)
        case Map() as table, "pop" if isinstance(gone := given.value(0), str):
            return Map({k: v for k, v in table.entries.items() if k != gone}, table.open)
    return forgotten(old)
