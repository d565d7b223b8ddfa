"""Run the steps of a scope: note what they bind, and on which branch."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from extractor.languages.python.ledger import (
    Assign,
    Call,
    ClassStatement,
    Do,
    Exit,
    Expr,
    Function,
    If,
    Import,
    Loop,
    Names,
    Step,
    Try,
)
from extractor.languages.python.matchers.class_statement import declare
from extractor.languages.python.resolving.ancestry import mro
from extractor.languages.python.resolving.attributes import member
from extractor.languages.python.resolving.calls import call
from extractor.languages.python.resolving.effects import perform
from extractor.languages.python.resolving.expressions import lazily_exported
from extractor.languages.python.resolving.guards import Path, paths_of_if, paths_of_try
from extractor.languages.python.resolving.objects import Func, PyClass, name_of
from extractor.languages.python.resolving.scopes import (
    IN_A_LOOP,
    Annotation,
    Binding,
    Choices,
    Flow,
    Place,
    PyModule,
)
from extractor.languages.python.resolving.sorts import defined
from extractor.languages.python.resolving.targets import assign, store
from extractor.languages.python.resolving.values import (
    MAX_OPTIONS,
    UNKNOWN,
    Arguments,
    Lazy,
    Option,
    Seq,
    Unknown,
    Value,
    as_seq,
    ready,
)


def execute(steps: Sequence[Step], start: Place) -> Flow:
    scope, branch, fuel = start.scope, start.branch, start.fuel
    if fuel:
        fuel.spend(len(steps))
    if not branch.is_live:
        scope.module.idle_lines.update(step.line for step in steps)
    for step in steps:
        place = Place(scope, scope.clock, step.line, branch, fuel)
        flow = _STEPS[type(step)](step, place) or "next"
        if flow == "raise" and scope.kind == "module" and not branch.guard:
            scope.module.refuses = True  # Its classes still deserve their cards.
        elif flow != "next":
            return flow
    return "next"


def _names(step: Names, place: Place) -> None:
    scope = place.scope
    if step.keyword == "del":
        for name in step.names:
            scope.write(scope.key(name), ())
    elif scope.kind == "function":
        scope.global_names += step.names


def _define(step: Function, place: Place) -> None:
    value = Lazy(lambda: defined(step, place)) if step.decorators else ready(defined(step, place))
    place.scope.bind(Binding(step.name, value, place, step))


def _assign(step: Assign, place: Place) -> None:
    scope, first = place.scope, step.targets[0]
    is_annotated = step.annotation is not None and place.branch.state != "dead"
    if is_annotated and isinstance(first, str) and "." not in first:
        key = scope.key(first)
        if place.branch.is_live or key not in scope.annotations:
            scope.annotations[key] = Annotation(step.annotation, place)
    if (expr := step.value) is None:
        return
    value = place.defer(expr)
    if type(expr) is Call and _innermost_argument(expr) == first:
        value = Lazy(lambda: _wrapped(expr, first, place), expr)
    for target in step.targets:
        assign(target, value, place, step)


def _innermost_argument(expr: Expr) -> Expr:
    while isinstance(expr, Call) and expr.arguments:
        expr = expr.arguments[0]
    return expr


def _wrapped(expr: Call, name: Expr, place: Place) -> Value:
    """`x = wrap(x)` is a decorator, spelled out."""
    value, before = place.evaluate(expr), place.evaluate(name)
    return before if isinstance(value, Unknown) and isinstance(before, (PyClass, Func)) else value


def _declare(step: ClassStatement, place: Place) -> None:
    cls = declare(step, place)

    def decorated() -> Value:
        current = cls
        for decorator in reversed(step.decorators):
            result = call(place.evaluate(decorator), Arguments((ready(current),)), place)
            # Anything else is taken to be the class itself, or a copy of it.
            if isinstance(result, PyClass) and result is not current and current in mro(result):
                current = result
        return current

    value = Lazy(decorated)
    if step.name in place.scope.global_names:
        store(place.scope.module.scope, step.name, value, place, step)
    place.scope.bind(Binding(step.name, value, place, step, cls))


def _import(step: Import, place: Place) -> None:
    scope, module, find = place.scope, place.scope.module, place.machine.find
    if "<locals>" not in scope.path:
        module.imports.append((step, place.branch))
        if place.branch.state == "runs" and step.module not in module.loaded:
            _note_loaded(step, place)
    if step.name == "*":
        if place.branch.state != "dead":
            scope.clock += 2
            source = Lazy(lambda: find(step.module, module))
            scope.stars.append(Binding("*", source, replace(place, order=scope.clock - 1), step))
    else:
        scope.bind(Binding(step.binds, Lazy(lambda: imported(step, place)), place, step))


def imported(step: Import, place: Place) -> Value:
    module = place.scope.module
    if step.name is None:
        return place.machine.find(step.module if step.alias else step.binds, module)
    source = place.machine.find(step.module, module)
    value = member(source, step.name, module)
    if isinstance(value, Unknown) and isinstance(source, PyModule):
        return lazily_exported(source, step.name, value, place)
    return value


def _note_loaded(step: Import, place: Place) -> None:
    """The first import of a package's own submodule also binds that name in the package."""
    module = place.scope.module
    name = name_of(place.machine.find(step.module, module))
    while "." in name and name not in module.loaded:
        module.loaded.add(name)
        parent, _, last = name.rpartition(".")
        if module.is_package and parent == module.name:
            module.scope.bind(Binding(last, ready(place.machine.find(name, module)), place))
        name = parent


def _exit(step: Exit, place: Place) -> Flow:
    if step.keyword == "return" and place.branch.is_live:
        value = None if step.value is None else place.evaluate(step.value)
        place.scope.results.append(Option(value, place.branch.guard))
    return step.keyword


def _follow(paths: Sequence[Path], place: Place) -> Flow:
    """Run each path from the same start. Afterwards a name has any binding that one gave it."""
    scope = place.scope
    live = [path for path in paths if path.state == "runs"]
    taken: list[tuple[Flow, dict[str, Choices]]] = []
    for path in paths:
        if not path.steps:
            taken += [("next", {})] * (path.state == "runs")
            continue
        is_second = path.state == "runs" and any(p.steps for p in live[: min(len(taken), 2)])
        branch = place.branch.within(path.state, path.guard, second_choice=is_second)
        start = replace(place, branch=branch)
        flow, changes = scope.aside(partial(execute, path.steps, start))
        if path.state == "runs":
            taken.append((flow, changes))
        elif branch.state == "typing":
            scope.typed.update(changes)
    going_on = [changes for flow, changes in taken if flow == "next"]
    _merge(going_on or [changes for _, changes in taken], place)
    if going_on or not taken:
        return "next"
    flows = {flow for flow, _ in taken}
    return flows.pop() if len(flows) == 1 else "continue" if flows & _LOOP_FLOWS else "return"


_LOOP_FLOWS = {"break", "continue"}


def _merge(paths: Sequence[dict[str, Choices]], place: Place) -> None:
    scope = place.scope
    merged: dict[str, list[Binding]] = {}
    binders: dict[str, int] = {}
    for changes in paths:
        for key, choices in changes.items():
            merged.setdefault(key, []).extend(choices)
            binders[key] = binders.get(key, 0) + 1
    for key, bindings in merged.items():
        before = scope.at(key) if binders[key] < len(paths) else ()
        ordered = [*bindings, *before] if key in paths[0] else [*before, *bindings]
        scope.write(key, tuple(dict.fromkeys(ordered))[: MAX_OPTIONS + 1])


def _loop(step: Loop, place: Place) -> Flow:
    """Unrolled if its items are known; else its body may run, with an unknown item."""
    is_for = step.target is not None and place.branch.is_live
    items = as_seq(place.evaluate(step.source)) if is_for and step.body else Seq((), open=True)
    place = replace(place, fuel=place.tank())
    if (
        step.target is None
        or items.open
        or len(items.items) * len(step.body) > place.tank().left / 4
    ):
        if step.target is not None:
            assign(step.target, ready(UNKNOWN), place, step)
        _follow([Path((), "runs"), Path(step.body, "runs", IN_A_LOOP)], place)
        return "next"
    for item in items.items:
        assign(step.target, item, replace(place, order=place.scope.clock), step)
        if not place.scope.caller:
            place.tank().reward()
        flow = execute(step.body, place)
        if flow == "break":
            break
        if flow in ("return", "raise"):
            return flow
    return "next"


_STEPS: dict[type, Callable[[Any, Place], Flow | None]] = {
    Assign: _assign,
    ClassStatement: _declare,
    Do: perform,
    Exit: _exit,
    Function: _define,
    If: lambda step, place: _follow(paths_of_if(step, place), place),
    Import: _import,
    Loop: _loop,
    Names: _names,
    Try: lambda step, place: _follow(paths_of_try(step, place), place),
}
