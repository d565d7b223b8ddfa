"""Run the steps of a scope: note what they bind, and on which branch."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from extractor.languages.python.ledger import (
    Assign,
    Call,
    ClassStatement,
    Display,
    Exit,
    Expr,
    ExpressionStatement,
    Function,
    If,
    Import,
    Loop,
    Names,
    Step,
    Try,
)
from extractor.languages.python.semantics.ancestry import bases, is_complete, mro
from extractor.languages.python.semantics.attributes import member
from extractor.languages.python.semantics.branches import follow, loop
from extractor.languages.python.semantics.calls import call
from extractor.languages.python.semantics.effects import apply_container_call, apply_effects
from extractor.languages.python.semantics.expressions import arguments_of
from extractor.languages.python.semantics.guards import paths_of_if, paths_of_try
from extractor.languages.python.semantics.modifiers import defined
from extractor.languages.python.semantics.objects import PyClass, PyFunction, name_of
from extractor.languages.python.semantics.scopes import (
    Annotation,
    Binding,
    Flow,
    Place,
    PyModule,
)
from extractor.languages.python.semantics.serving import lazily_exported
from extractor.languages.python.semantics.targets import assign, store, with_unknown_items
from extractor.languages.python.semantics.values import (
    Arguments,
    Lazy,
    Option,
    Unknown,
    Value,
    ready,
)


def execute(steps: Sequence[Step], start: Place) -> Flow:
    scope, branch, budget = start.scope, start.branch, start.budget
    if budget:
        budget.spend(len(steps))
    if not branch.is_live and "<locals>" not in scope.path:
        scope.module.idle_lines.update(step.line for step in steps)
    if branch.state == "typing":
        scope.module.typing_lines.update(step.line for step in steps)
    for step in steps:
        place = Place(scope, scope.clock, step.line, branch, budget)
        flow = _STEPS[type(step)](step, place) or "next"
        if flow == "raise" and scope.kind == "module" and not branch.guard:
            scope.module.raises_on_import = True  # Its classes still deserve their cards.
        elif flow != "next":
            return flow
    return "next"


def _names(step: Names, place: Place) -> None:
    scope = place.scope
    if step.keyword == "del":
        for name in step.names:
            scope.write(scope.key(name), ())
    elif step.keyword == "global" and scope.kind == "function":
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
    elif scope.kind == "module" and scope.module.ledger and first in scope.module.ledger.changed:
        value = Lazy(lambda: with_unknown_items(place.evaluate(expr)), expr)
    for target in step.targets:
        assign(target, value, place, step)
    if type(expr) is Call:
        apply_container_call(expr, step, place)


def _innermost_argument(expr: Expr) -> Expr:
    while isinstance(expr, Call) and expr.arguments:
        expr = expr.arguments[0]
    return expr


def _wrapped(expr: Call, name: Expr, place: Place) -> Value:
    """`x = wrap(x)` is a decorator, spelled out."""
    value, before = place.evaluate(expr), place.evaluate(name)
    return (
        before
        if isinstance(value, Unknown) and isinstance(before, (PyClass, PyFunction))
        else value
    )


def _declare(step: ClassStatement, place: Place) -> None:
    bases_written = place.defer(Display("tuple", step.bases))
    keywords = arguments_of((), step.keywords, place).named if step.keywords else {}
    cls = PyClass(step.name, "class-statement", place, bases_written, keywords, step)

    def decorated() -> Value:
        current = cls
        for decorator in reversed(step.decorators):
            result = call(place.evaluate(decorator), Arguments((ready(current),)), place)
            # Anything else is taken to be the class itself, or a copy of it.
            if not isinstance(result, PyClass) or result is current:
                continue
            if current in mro(result):
                current = result
            elif (
                result.name == current.name
                and is_complete(result)
                and bases(result) != bases(current)
            ):
                current.rebase(result.bases)
        return current

    value = Lazy(decorated)
    if step.name in place.scope.global_names:
        store(place.scope.module.scope, step.name, value, place, step)
    place.scope.bind(Binding(step.name, value, place, step, cls))


def _import(step: Import, place: Place) -> None:
    scope, module, find = place.scope, place.scope.module, place.interpreter.find
    is_at_import = "<locals>" not in scope.path and place.branch.state == "runs"
    if is_at_import and step.module not in module.loaded:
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
        return place.interpreter.find(step.module if step.alias else step.binds, module)
    source = place.interpreter.find(step.module, module)
    value = member(source, step.name, module)
    if isinstance(value, Unknown) and isinstance(source, PyModule):
        return lazily_exported(source, step.name, value, place)
    return value


def _note_loaded(step: Import, place: Place) -> None:
    """The first import of a package's own submodule also binds that name in the package."""
    module = place.scope.module
    name = name_of(place.interpreter.find(step.module, module))
    while "." in name and name not in module.loaded:
        module.loaded.add(name)
        parent, _, last = name.rpartition(".")
        if module.is_package and parent == module.name:
            module.scope.bind(Binding(last, ready(place.interpreter.find(name, module)), place))
        name = parent


def _exit(step: Exit, place: Place) -> Flow:
    place.scope.may_raise |= step.keyword == "raise" and place.branch.is_live
    if step.keyword == "return" and place.branch.is_live:
        value = None if step.value is None else place.evaluate(step.value)
        place.scope.results.append(Option(value, place.branch.guard))
    return step.keyword


_STEPS: dict[type, Callable[[Any, Place], Flow | None]] = {
    Assign: _assign,
    ClassStatement: _declare,
    ExpressionStatement: apply_effects,
    Exit: _exit,
    Function: _define,
    If: lambda step, place: follow(paths_of_if(step, place), place),
    Import: _import,
    Loop: loop,
    Names: _names,
    Try: lambda step, place: follow(paths_of_try(step, place), place),
}
