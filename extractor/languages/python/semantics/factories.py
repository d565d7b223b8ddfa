"""Whether a call may make a class, judged once for each function: most cannot."""

from extractor.languages.python.ledger import Call, Exit, Function, Lambda, Operation
from extractor.languages.python.semantics.attributes import attribute_chain
from extractor.languages.python.semantics.calls import (
    MAX_CALL_DEPTH,
    new_classes,
    run_with_unknown_arguments,
)
from extractor.languages.python.semantics.matching import decorator_for, maker_for
from extractor.languages.python.semantics.objects import PyClass, PyFunction
from extractor.languages.python.semantics.scopes import Place, Product
from extractor.languages.python.semantics.statements import imported
from extractor.languages.python.semantics.values import Either, Map, Partial, Seq, Value, outcomes

_MAY_HOLD_A_CLASS = (PyClass, PyFunction, Partial, Seq, Map)


def product(function: PyFunction) -> Product:
    """What calling a function may give."""
    memo, key = function.place.interpreter.products, (function.place, id(function.node))
    if key not in memo:
        memo[key] = "undecided"  # For a function that calls itself.
        with function.place.interpreter.reading_bodies_of(None):
            memo[key] = _product(function)
    return memo[key]


def _product(function: PyFunction) -> Product:
    node = function.node
    if isinstance(node, Lambda):
        return "undecided" if isinstance(node.body, Call) else "nothing"
    if function.steps is None:
        return "nothing"
    if function.declares and function.binds_globals:
        return "globals"
    # What `cls` or a variable of an outer function holds differs from call to call.
    is_opaque = "class" in function.sorts or function.place.scope.kind == "function"
    if not function.declares:
        return "undecided" if is_opaque or _may_call_a_maker(function, 0) else "nothing"
    if is_opaque or _returns_from_a_cache(function):
        return "undecided"
    scope = run_with_unknown_arguments(function)
    if new_classes(scope):
        return "classes"
    results = [value for each in (scope.results if scope else ()) for value in outcomes(each.value)]
    return "objects" if any(isinstance(each, _MAY_HOLD_A_CLASS) for each in results) else "nothing"


def _returns_from_a_cache(function: PyFunction) -> bool:
    match function.steps:
        case (*_, Exit(value=Operation(operator="[]"))):
            return True
    return False


def may_make(callee: Value, place: Place, depth: int = 0) -> bool:
    """Whether calling it may make a class. `depth` counts the calls on the way here."""
    if isinstance(callee, Either):
        return any(may_make(each, place, depth) for each in outcomes(callee))
    if isinstance(callee, Partial):
        return may_make(callee.callee, place, depth)
    if callee is None or isinstance(callee, (str, int)):
        return False
    if maker_for(callee, 3, place) or decorator_for(callee, place):
        return True
    if not isinstance(callee, PyFunction):
        return False
    if depth and _only_passes_on(callee):
        return _may_call_a_maker(callee, depth)
    return product(callee) in ("classes", "globals", "undecided")


def may_give(call: Call, place: Place) -> bool:
    """Whether a class may be made by the call, among its arguments, or by one of them."""
    callee = place.evaluate(call.callee)
    if may_make(callee, place):
        return True
    for inner in call.arguments[:2]:
        if isinstance(inner, Call) and may_give(inner, place):
            return True
        is_passed = isinstance(callee, PyFunction) and isinstance(inner, str)
        if is_passed and isinstance(passed := place.evaluate(inner), PyFunction):
            return may_make(passed, place)
    return False


def _only_passes_on(function: PyFunction) -> bool:
    """Whether it could give a class only by calling another function."""
    is_plain = "class" not in function.sorts and function.place.scope.kind != "function"
    return is_plain and isinstance(function.node, Function) and not function.declares


def _may_call_a_maker(function: PyFunction, depth: int) -> bool:
    """No deeper than the interpreter would follow, which also ends a recursion."""
    if function.steps is None or depth > MAX_CALL_DEPTH:
        return False
    memo, key = function.place.interpreter.leads_to_a_maker, (function.place, depth)
    if key not in memo:
        around = function.place.scope.module.scope.end()
        memo[key] = any(may_make(callee, around, depth + 1) for callee in callees_of(function))
    return memo[key]


def callees_of(function: PyFunction) -> list[Value]:
    """What its body calls by a global or imported name."""
    if not isinstance(function.node, Function):
        return []
    module = function.place.scope.module
    body, around = module.bodies.of(function.node), module.scope.end()
    imports = {step.binds: step for step in body.imports}
    found = []
    for first, *rest in [name.split(".") for name in body.callees]:
        if first in imports:
            found.append(attribute_chain(imported(imports[first], around), rest, around))
        elif first and first not in body.local_names:
            found.append(attribute_chain(around.evaluate(first), rest, around))
    return found
