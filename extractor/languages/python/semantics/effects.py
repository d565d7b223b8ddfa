"""Calls that stand as statements, where they change a name that classes may depend on."""

from msgspec.structs import replace

from extractor.languages.python.ledger import (
    Attribute,
    Call,
    ExpressionStatement,
    Function,
    Operation,
    Step,
)
from extractor.languages.python.semantics.calls import call, run
from extractor.languages.python.semantics.constants import concatenated
from extractor.languages.python.semantics.expressions import arguments_of
from extractor.languages.python.semantics.matching import decorator_for
from extractor.languages.python.semantics.names import bindings_of
from extractor.languages.python.semantics.objects import PyFunction
from extractor.languages.python.semantics.scopes import Place
from extractor.languages.python.semantics.targets import (
    NAMESPACE_WORDS,
    assign,
    change,
    install,
    leave_open,
    mark_escaped,
    namespace_of,
    set_attribute,
    store,
    with_unknown_items,
)
from extractor.languages.python.semantics.values import (
    UNKNOWN,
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
    ["add", "append", "extend", "insert", "setdefault", "update", "reverse", "sort"]
) | {"clear", "discard", "pop", "popitem", "remove"}


def apply_effects(step: ExpressionStatement, place: Place) -> None:
    if not place.branch.is_live:
        return
    match step.value:
        case Operation(operator=":=", operands=(target, value)):
            assign(target, place.defer(value), place, step)
        case Operation(operator="[]", operands=(str() as owner, key)):  # As `del` leaves it.
            apply_container_call(Call(f"{owner}.pop", (key,)), step, place)
        case Call(callee="setattr", arguments=(owner, name, value)):
            set_attribute(owner, place.evaluate(name), place.defer(value), place, step)
        case Call(callee="sys.modules.setdefault", arguments=(name, value)):
            install(place.evaluate(name), place.defer(value), place)
        case Call(callee="sys.modules.update", arguments=(table,)):
            for entry, module in as_map(place.evaluate(table)).entries.items():
                install(entry, module, place)
        case Call(callee=str() as function) as made if function.rpartition(".")[2] == "warn":
            place.scope.warnings.append((made, place))
        case Call(callee="exec"):
            leave_open(place.scope, place)
        case Call() as made if not apply_container_call(made, step, place):
            if _may_bind(made, place):
                _follow(made, place)
            for argument in made.arguments:
                if isinstance(argument, str):
                    mark_escaped(argument, place)


def apply_container_call(made: Call, step: Step, place: Place) -> bool:
    """Apply the call if it changes a container, as `options.pop("base")` does."""
    callee = made.callee
    if isinstance(callee, str):
        owner, _, method = callee.rpartition(".")
        callee = Attribute(owner, method) if owner and method in _CHANGES else callee
    if not (isinstance(callee, Attribute) and callee.name in _CHANGES and place.branch.is_live):
        return False
    _change(callee, made, step, place)
    return True


def _follow(made: Call, place: Place) -> None:
    callee, given = place.evaluate(made.callee), arguments_of(made.arguments, made.keywords, place)
    if isinstance(callee, PyFunction) and not decorator_for(callee, place):
        run(callee, given, place)
    else:
        call(callee, given, place)


def _may_bind(made: Call, place: Place) -> bool:
    """Judged by its looks: evaluating every callee would run other modules in mid-import."""
    if any(isinstance(each, Call) and each.callee in NAMESPACE_WORDS for each in made.arguments):
        return True
    name = made.callee.callee if isinstance(made.callee, Call) else made.callee
    if not isinstance(name, str):
        return False
    choices = bindings_of(name, place) if "." not in name else ()
    if choices and isinstance(step := choices[0].step, Function):
        function = PyFunction(step, choices[0].place)
        return function.binds_globals or (function.declares and _passes_on_a_namespace(made, place))
    if "__name__" in made.arguments:
        callee = place.evaluate(name)
        return isinstance(callee, PyFunction) and callee.binds_globals
    may_decorate = (
        place.scope.caller or name.rpartition(".")[2] in place.interpreter.decorator_words
    )
    return bool(may_decorate and decorator_for(place.evaluate(name), place))


def _passes_on_a_namespace(made: Call, place: Place) -> bool:
    return any(namespace_of(argument, place) for argument in made.arguments)


def _change(method: Attribute, made: Call, step: Step, place: Place) -> None:
    def given() -> Arguments:
        return arguments_of(made.arguments, made.keywords, place)

    if method.name in ("update", "setdefault") and (namespace := namespace_of(method.owner, place)):
        added = as_map(_changed(Map({}), method.name, given()))
        if added.open:
            leave_open(namespace, place)
        for name, value in added.entries.items():
            store(namespace, name, value, place, step)
    elif isinstance(method.owner, str):
        change(method.owner, lambda old: _changed(old, method.name, given()), place)
    elif isinstance(method.owner, Operation) and isinstance(outer := method.owner.operands[0], str):
        change(outer, lambda _: UNKNOWN, place)  # One of its items is changed.


def _changed(old: Value, method: str, given: Arguments) -> Value:
    first = given.positional[:1]
    match old, method:
        case Seq() as items, "append" | "add" if first:
            return concatenated(items, Seq(first))
        case Seq() as items, "extend" | "update":
            return concatenated(items, as_seq(given.value(0)))
        case Seq(open=False) as items, "insert" if isinstance(at := given.value(0), int):
            return replace(items, items=items.items[:at] + given.positional[1:] + items.items[at:])
        case Seq() as items, "remove" if isinstance(gone := given.value(0), str):
            return replace(items, items=tuple([i for i in items.items if i.get() != gone]))
        case Seq() as items, "reverse":
            return replace(items, items=items.items[::-1])
        case Map() as table, "update":
            more = as_map(given.value(0)) if first else Map({})
            return united(united(table, more), given.keywords())
        case Map() as table, "setdefault" if len(given.positional) == 2:
            return united(map_of([(given.value(0), given.positional[1])]), table)
        case Map() as table, "pop" if isinstance(gone := given.value(0), str):
            return Map({k: v for k, v in table.entries.items() if k != gone}, table.open)
    return with_unknown_items(old)
