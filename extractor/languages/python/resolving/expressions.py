"""The evaluator of expressions."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Literal

from extractor.languages.python.ledger import (
    Attribute,
    Call,
    Clause,
    Comprehension,
    Const,
    Display,
    Expr,
    Keyword,
    Lambda,
    Operation,
    Verbatim,
)
from extractor.languages.python.resolving.attributes import attribute
from extractor.languages.python.resolving.builtins import contents
from extractor.languages.python.resolving.calls import call
from extractor.languages.python.resolving.constants import MAX_LENGTH, apply, operate, truth
from extractor.languages.python.resolving.names import look_up
from extractor.languages.python.resolving.objects import PyClass, PyFunction
from extractor.languages.python.resolving.scopes import Place, PyModule, Scope
from extractor.languages.python.resolving.targets import assign
from extractor.languages.python.resolving.values import (
    UNKNOWN,
    Alias,
    Arguments,
    Either,
    Lazy,
    Map,
    Option,
    Outside,
    Seq,
    Unknown,
    Value,
    as_map,
    as_seq,
    either,
    for_each,
    map_of,
    ready,
)
from extractor.languages.python.spelling import spell_briefly


def evaluate(expr: Expr, place: Place) -> Value:
    if type(expr) is str:
        if "." not in expr:
            return look_up(expr, place)
        first, *rest = expr.split(".")
        value = look_up(first, place)
        for name in rest:
            value = _attribute(value, name, place)
        return value
    match expr:
        case Const():
            return expr.value
        case Call():
            callee = evaluate(expr.callee, place)
            if isinstance(callee, Unknown):
                if not _calls_the_metaclass_of_a_base(expr):
                    return UNKNOWN
                callee = evaluate("type", place)  # The bases bring the metaclass anyway.
            return call(callee, arguments_of(expr.arguments, expr.keywords, place), place)
        case Display():
            if expr.kind == "dict":
                return _dictionary(expr.items, place)
            return _items(expr.items, place, expr.kind)
        case Operation():
            return _operation(expr.operator, expr.operands, place)
        case Attribute():
            return _attribute(evaluate(expr.owner, place), expr.name, place)
        case Comprehension():
            return _comprehension(expr, place)
        case Lambda():
            return PyFunction(expr, place)
        case Verbatim(text=text) if text.startswith("0x"):
            return apply(lambda: int(text, 16), ())
    return UNKNOWN


def _calls_the_metaclass_of_a_base(call: Call) -> bool:
    """As `type(base)(name, (base,), {})` does."""
    match call.callee, call.arguments:
        case Call(callee="type", arguments=(base,)), (_, Display(kind="tuple", items=bases), _):
            return base in bases
    return False


def _attribute(owner: Value, name: str, place: Place) -> Value:
    value = attribute(owner, name, place)
    if isinstance(value, Unknown) and isinstance(owner, PyModule):
        return lazily_exported(owner, name, value, place)
    return value


def lazily_exported(module: PyModule, name: str, otherwise: Value, place: Place) -> Value:
    """What the module's `__getattr__` gives, if that can be followed."""
    hook = module.scope.at("__getattr__")
    if not hook or module.scope.at(name) or name.startswith("__"):
        return otherwise
    value = call(hook[0].value.get(), Arguments((ready(name),)), place)
    return otherwise if value is None or isinstance(value, Unknown) else value


def arguments_of(
    positional: Sequence[Expr], keywords: Sequence[Keyword], place: Place
) -> Arguments:
    given = _items(positional, place, "tuple")
    is_open = given.open
    named: dict[str, Lazy] = {}
    for keyword in keywords:
        if keyword.name:
            named[keyword.name] = place.defer(keyword.value)
        else:
            more = as_map(evaluate(keyword.value, place))
            named |= {key: item for key, item in more.entries.items() if isinstance(key, str)}
            is_open |= more.open
    return Arguments(given.items, named, is_open)


def _items(exprs: Sequence[Expr], place: Place, kind: Literal["tuple", "list", "set"]) -> Seq:
    items: list[Lazy] = []
    is_open = False
    for expr in exprs:
        if type(expr) is Operation and expr.operator == "*x":
            inner = as_seq(evaluate(expr.operands[0], place))
            fits = len(items) + len(inner.items) <= MAX_LENGTH
            items += inner.items if fits else ()
            is_open |= inner.open or not fits
        else:
            items.append(place.defer(expr))
    return Seq(tuple(items), kind, is_open)


def _dictionary(items: Sequence[Expr], place: Place) -> Map:
    pairs: list[tuple[Value, Lazy]] = []
    is_open = False
    for key, value in zip(items[::2], items[1::2], strict=True):
        if key == "**":
            inner = as_map(contents(evaluate(value, place)))
            pairs += inner.entries.items()
            is_open |= inner.open
        else:
            pairs.append((evaluate(key, place), place.defer(value)))
    found = map_of(pairs)
    return Map(found.entries, found.open or is_open)


def _operation(symbol: str, operands: Sequence[Expr], place: Place) -> Value:
    match symbol, operands:
        case "[]", (owner, index):
            return _subscript(evaluate(owner, place), index, place)
        case "and" | "or", _:
            return _shortcut(operands, symbol == "or", place)
        case "not", (operand,):
            verdict = truth(evaluate(operand, place))
            return UNKNOWN if verdict is None else not verdict
        case "if", (chosen, test, other):
            if (verdict := truth(evaluate(test, place))) is not None:
                return evaluate(chosen if verdict else other, place)
            first = Option(evaluate(chosen, place), spell_briefly(test))
            return either([first, Option(evaluate(other, place), negated(test))])
        case ":=" | "type", (*_, operand):
            return evaluate(operand, place)
    values = [evaluate(operand, place) for operand in operands]
    if symbol == "f":
        return apply(lambda *parts: "".join(map(str, parts)), values)
    if len(values) == 1:
        return operate(symbol, values)
    return reduce(lambda left, right: _binary(symbol, left, right), values)


def _binary(symbol: str, left: Value, right: Value) -> Value:
    if isinstance(left, Either):
        return for_each(left, lambda each: _binary(symbol, each, right))
    if isinstance(right, Either):
        return for_each(right, lambda each: operate(symbol, (left, each)))
    return operate(symbol, (left, right))


def negated(test: Expr) -> str:
    if isinstance(test, Operation) and test.operator == "not":
        return spell_briefly(test.operands[0])
    return (
        f"not ({spell_briefly(test)})"
        if isinstance(test, Operation)
        else f"not {spell_briefly(test)}"
    )


def _shortcut(operands: Sequence[Expr], stops_at: bool, place: Place) -> Value:
    """`unknown and False` is false, whatever the unknown is."""
    is_sure = True
    value: Value = UNKNOWN
    for operand in operands:
        value = evaluate(operand, place)
        verdict = truth(value)
        if verdict is stops_at:
            return value if is_sure else stops_at
        is_sure &= verdict is not None or operand is operands[-1]
    return value if is_sure else UNKNOWN


def _subscript(owner: Value, index: Expr, place: Place) -> Value:
    match owner:
        case Either():
            return for_each(owner, lambda each: _subscript(each, index, place))
        case Outside(name="sys.modules"):
            name, module = evaluate(index, place), place.scope.module
            if name == module.name:
                return module
            return (
                place.interpreter.find(name, module) if name and isinstance(name, str) else UNKNOWN
            )
        case Outside(name="typing.Annotated") if isinstance(index, Display) and index.items:
            return evaluate(index.items[0], place)
        case PyClass() | Outside():
            return Alias(owner)
        case Alias() | Unknown():
            return owner
        case Map() | Scope():
            item = as_map(contents(owner)).entries.get(evaluate(index, place))
            return item.get() if item else UNKNOWN
        case Seq(open=False) | str():
            return _pick(owner, index, place)
    return UNKNOWN


def _pick(owner: Seq | str, index: Expr, place: Place) -> Value:
    is_slice = isinstance(index, Operation) and index.operator == ":"
    exprs = index.operands if isinstance(index, Operation) and is_slice else (index,)
    bounds = [evaluate(each, place) for each in exprs]
    if isinstance(owner, str):
        return apply(lambda *b: owner[slice(*b) if is_slice else b[0]], bounds)
    positions = range(len(owner.items))
    picked = apply(lambda *b: positions[slice(*b) if is_slice else b[0]], bounds)
    if isinstance(picked, Seq):
        chosen = [item.get() for item in picked.items]
        return Seq(tuple([owner.items[at] for at in chosen if isinstance(at, int)]), owner.kind)
    return owner.items[picked].get() if isinstance(picked, int) else UNKNOWN


def _comprehension(expr: Comprehension, place: Place) -> Value:
    scope = Scope("function", place.scope.module, place.scope.path, place, caller=place)
    rounds = list(_rounds(expr.clauses, scope, place, place))
    items = tuple([each.defer(expr.element) for each in rounds if each])
    found = Seq(items, "set" if expr.kind == "set" else "list", open=len(items) < len(rounds))
    return as_map(found) if expr.kind == "dict" else found


def _rounds(
    clauses: Sequence[Clause], scope: Scope, at: Place, around: Place
) -> Iterator[Place | None]:
    """The place of each element, and None for any that may or may not be there."""
    if not clauses:
        yield at
        return
    source = as_seq(evaluate(clauses[0].source, at))
    if source.open or not around.current_budget().spend(len(source.items)):
        yield None
        return
    for item in source.items:
        assign(clauses[0].target, item, at := _now(scope, around), None)
        at = _now(scope, around)
        verdicts = [truth(evaluate(condition, at)) for condition in clauses[0].conditions]
        if False not in verdicts:
            yield from [None] if None in verdicts else _rounds(clauses[1:], scope, at, around)


def _now(scope: Scope, around: Place) -> Place:
    return Place(scope, scope.clock, around.line, around.branch, around.current_budget())
