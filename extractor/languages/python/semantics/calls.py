"""What a call gives: a class that a matcher declares, or what a function of the tree returns."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Literal

from extractor.languages.python.ledger import Call, Expr, Function, Lambda, Operation
from extractor.languages.python.semantics.builtins import call_builtin, call_method
from extractor.languages.python.semantics.loaders import loaded_class
from extractor.languages.python.semantics.matching import decorator_for, maker_for
from extractor.languages.python.semantics.objects import PyClass, PyFunction, name_of
from extractor.languages.python.semantics.releases import is_about_releases, result_about_releases
from extractor.languages.python.semantics.scopes import END, Binding, Budget, Place, Scope
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Arguments,
    Bound,
    Either,
    Lazy,
    Map,
    Option,
    Outside,
    Partial,
    Seq,
    Unknown,
    Value,
    as_seq,
    either,
    for_each,
    options,
    outcomes,
    ready,
)
from extractor.model.binding import CallShape, bind, without_receiver
from extractor.model.signatures import Parameter, ParameterKind

MAX_CALL_DEPTH = 16
KINDS: dict[str, ParameterKind] = {
    "/": "positional-only",
    "": "positional-or-keyword",
    "*": "var-positional",
    "keyword": "keyword-only",
    "**": "var-keyword",
}


def call(callee: Value, arguments: Arguments, place: Place) -> Value:
    match callee:
        case Partial(arguments=first):
            positional, named = (
                first.positional + arguments.positional,
                first.named | arguments.named,
            )
            return call(
                callee.callee, Arguments(positional, named, first.open or arguments.open), place
            )
        case Either():
            return for_each(callee, lambda each: call(each, arguments, place))
        case Bound():
            return call_method(callee, arguments)
        case PyFunction() | PyClass() | Outside():
            pass
        case _:
            return UNKNOWN
    if is_about_releases(name := name_of(callee)):
        return result_about_releases(name, arguments.value(0), place.interpreter.library.pins)
    count = 3 if arguments.open else len(arguments.positional) + len(arguments.named)
    if maker := maker_for(callee, count, place):
        place.current_budget().renew_calls()
        return maker.make(callee, arguments, place)
    if decorator := decorator_for(callee, place):
        if isinstance(decorated := decorator.decorate(callee, arguments), PyClass):
            home = decorated.place.callers()[-1].scope.module
            home.note_influence(place.callers()[-1].scope.module)
        return decorated
    if isinstance(callee, PyFunction):
        result = _result(callee, arguments, place)
        if isinstance(result, (Unknown, Seq)) and not place.scope.caller:
            return (
                loaded
                if (loaded := loaded_class(callee, arguments, place)) is not UNKNOWN
                else result
            )
        return result
    if name_of(callee) == "builtins.map" and len(arguments.positional) == 2:
        function, items = arguments.value(0), as_seq(arguments.value(1))
        each_call = [partial(call, function, Arguments((item,)), place) for item in items.items]
        return Seq(tuple(map(Lazy, each_call)), "list", items.open)
    return call_builtin(name_of(callee), arguments, place)


def _result(function: PyFunction, arguments: Arguments, place: Place) -> Value:
    if function.sorts & {"async", "property"}:
        return UNKNOWN
    # One that only looks like a factory may be long, so it is not run at each call.
    if function.declares and place.interpreter.product(function) == "nothing":
        return UNKNOWN
    if not (scope := run(function, arguments, place)):
        return UNKNOWN
    value = either(scope.results)
    if not new_classes(scope):
        return value
    place.current_budget().renew_calls()
    # Beside a new class, an unknown result is that class again, from a cache.
    return either(option for option in options(value) if not isinstance(option.value, Unknown))


def new_classes(scope: Scope | None) -> list[PyClass]:
    """The classes that a run of a function made and returned."""
    return [
        value
        for result in (scope.results if scope else ())
        for value in outcomes(result.value)
        if isinstance(value, PyClass) and any(p.scope is scope for p in value.place.callers())
    ]


def run_with_unknown_arguments(function: PyFunction) -> Scope | None:
    """The scope of a `def` for unknown arguments, which stands for any call."""
    memo = function.place.interpreter.runs_with_unknown_arguments
    if function.place not in memo:
        memo[function.place] = None
        memo[function.place] = run(function, Arguments(open=True), None)
    return memo[function.place]


def run(function: PyFunction, arguments: Arguments, caller: Place | None) -> Scope | None:
    """The function's scope after its body."""
    node, home = function.node, function.place
    if (steps := function.steps) is None and not isinstance(node, Lambda):
        return None
    chain = caller.callers() if caller else []
    if len(chain) > MAX_CALL_DEPTH or (caller and not caller.current_budget().affords_call()):
        if caller and caller.current_budget().left < 0:  # What else its line makes is then not all.
            chain[-1].scope.module.open_lines.add((caller.scope.module, caller.line))
        return None
    name = node.name if isinstance(node, Function) else "<lambda>"
    path = (*home.scope.path, name, "<locals>")
    scope = Scope("function", home.scope.module, path, home, caller)
    if scope.outer:
        scope.outer = _as_seen_from(chain, scope.outer.scope)
    start = Place(scope, 0, home.line, budget=caller.current_budget() if caller else Budget())
    given = bound_to(function, arguments)
    for each in node.parameters:
        default = None if arguments.open or each.default is None else home.defer(each.default)
        scope.bind(Binding(each.name, given.get(each.name) or default or ready(UNKNOWN), start))
    start = Place(scope, scope.clock, home.line, budget=start.budget)
    if isinstance(node, Lambda):
        scope.results.append(Option(start.evaluate(node.body)))
    elif home.interpreter.execute(steps or (), start) == "next":
        scope.results.append(Option(None))
    return scope


def _as_seen_from(chain: Sequence[Place], scope: Scope) -> Place:
    """A function sees the scope around it as it is at the call, not at the `def`."""
    for place in chain:
        for each in (place, place.scope.outer):
            if each and each.scope is scope:
                return each
    return Place(scope, END, 0)


def shape_of_call(call: Call, passed: Collection[Expr | None] = ()) -> CallShape:
    """To unpack one of the `passed` names does not count."""
    positional, keywords = 0, []
    has_star = has_stars = False
    for argument in call.arguments:
        if type(argument) is Operation and argument.operator == "*x":
            has_star |= argument.operands[0] not in passed
        else:
            positional += 1
    for keyword in call.keywords:
        if keyword.name:
            keywords.append(keyword.name)
        else:
            has_stars |= keyword.value not in passed
    unpacks: tuple[Literal["*", "**"], ...] = ("*",) if has_star else ()
    return CallShape(positional, tuple(keywords), (*unpacks, "**") if has_stars else unpacks)


def signature_of(function: PyFunction) -> list[Parameter]:
    """Only the names and kinds."""
    return [Parameter(each.name, KINDS[each.kind]) for each in function.node.parameters]


def bound_to(
    function: PyFunction, arguments: Arguments, *, is_bound: bool = False
) -> dict[str, Lazy]:
    """The argument of each parameter that gets one. `is_bound` leaves out the receiver's."""
    parameters = without_receiver(signature_of(function)) if is_bound else signature_of(function)
    positional, named = arguments.positional, arguments.named
    bound = bind(parameters, len(positional), named)
    found = {
        name: positional[source] if isinstance(source, int) else named[source]
        for name, source in bound.sources.items()
    }
    for each in parameters:
        if each.kind == "var-positional":
            spare = positional[bound.spare_positions.start :]
            found[each.name] = ready(Seq(spare, open=arguments.open))
        elif each.kind == "var-keyword":
            entries: dict[Value, Lazy] = {word: named[word] for word in bound.spare_keywords}
            found[each.name] = ready(Map(entries, arguments.open))
    return found
