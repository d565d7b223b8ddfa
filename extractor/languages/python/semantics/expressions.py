"""The one evaluator of expressions, for modules, class bodies and function bodies.

    ORDERS = [Order()]        at a `Place` of the import, values are followed exactly
    def pay():
        ORDERS[0].pay()       in a `Frame`, a type stands in for what only a run could tell

The two differ in how a name is read and what a call gives. A frame also decides no condition, since
its code may run at any time.
"""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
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
    is_starred,
)
from extractor.languages.python.semantics.attributes import attribute
from extractor.languages.python.semantics.builtins import contents
from extractor.languages.python.semantics.calls import call
from extractor.languages.python.semantics.constants import MAX_LENGTH, apply, operate, truth
from extractor.languages.python.semantics.containers import container
from extractor.languages.python.semantics.frames import Frame
from extractor.languages.python.semantics.names import look_up
from extractor.languages.python.semantics.objects import PyClass, PyFunction
from extractor.languages.python.semantics.scopes import Place, PyModule, Scope, Usage
from extractor.languages.python.semantics.serving import lazily_exported
from extractor.languages.python.semantics.targets import assign, with_unknown_items
from extractor.languages.python.semantics.types import instance_of, joined
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Alias,
    Arguments,
    Either,
    Lazy,
    Map,
    Option,
    Outside,
    Seq,
    Slice,
    Unknown,
    Value,
    as_map,
    as_seq,
    either,
    for_each,
    forced,
    map_of,
    ready,
    tuple_of,
)
from extractor.languages.python.spelling import spell_briefly

_NO_ARGUMENTS = Arguments()
_FOLDED_IN_FRAMES = frozenset(["f", "+", "%", "-x", "[]", ":"])


def evaluate(expr: Expr, place: Place, usage: Usage = "refers") -> Value:
    """In a frame the value may be `Lazy`."""
    frame = place if type(place) is Frame else None
    if type(expr) is str:
        if frame:
            return frame.read(expr, usage)
        if "." not in expr:
            return look_up(expr, place)
        first, *rest = expr.split(".")
        value = look_up(first, place)
        for name in rest:
            value = _attribute(value, name, place)
        return value
    if type(expr) is Const:
        if frame and frame.observer and type(expr.value) is str:
            frame.observer.text(expr.value)
        return expr.value
    if type(expr) is Call:
        return _call_in_frame(expr, frame, usage) if frame else _call(expr, place)
    if type(expr) is Operation:
        if frame:
            return _operation_in_frame(expr.operator, expr.operands, frame, usage)
        return _operation(expr.operator, expr.operands, place)
    if type(expr) is Display:
        if frame and usage == "catches":
            return tuple_of([evaluate(each, frame, usage) for each in expr.items])
        found = (
            _dictionary(expr.items, place)
            if expr.kind == "dict"
            else _items(expr.items, place, expr.kind)
        )
        return with_unknown_items(found) if frame else found
    if type(expr) is Attribute:
        owner = evaluate(expr.owner, place, "passes through")
        return (
            frame.member(owner, expr.name, usage) if frame else _attribute(owner, expr.name, place)
        )
    if type(expr) is Comprehension:
        return _comprehension_in_frame(expr, frame) if frame else _comprehension(expr, place)
    if type(expr) is Lambda:
        if frame is None:
            return PyFunction(expr, place)
        for default in filter(None, [each.default for each in expr.parameters]):
            frame.visit(default)
        inner = frame.inner()
        for each in expr.parameters:
            inner.assign(each.name, frame.inference.passed_to(expr, each.name, frame))
        inner.visit(expr.body)
    elif type(expr) is Verbatim and expr.text.startswith("0x"):
        return apply(lambda text: int(text, 16), (expr.text,))
    return UNKNOWN


def _call(expr: Call, place: Place) -> Value:
    callee = evaluate(expr.callee, place)
    if isinstance(callee, Unknown):
        if not _calls_the_metaclass_of_a_base(expr):
            return UNKNOWN
        callee = evaluate("type", place)  # The bases bring the metaclass anyway.
    return call(callee, arguments_of(expr.arguments, expr.keywords, place), place)


def _call_in_frame(expr: Call, frame: Frame, usage: Usage) -> Value:
    if observer := frame.observer:
        observer.begin_call(expr)
    callee = forced(evaluate(expr.callee, frame, "raises" if usage == "raises" else "calls"))
    around, frame.calling = frame.calling, (callee, expr) if observer else None
    arguments = arguments_of(expr.arguments, expr.keywords, frame)
    frame.calling = around
    if observer:
        observer.end_call(callee, arguments, frame, usage)
        if expr.callee in ("isinstance", "issubclass") and expr.arguments:
            frame.tested.add(str(expr.arguments[0]))
    if callee is UNKNOWN:
        return UNKNOWN
    return Lazy(partial(frame.inference.result_of, callee, arguments, frame))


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


def arguments_of(
    positional: Sequence[Expr], keywords: Sequence[Keyword], place: Place
) -> Arguments:
    if not positional and not keywords:
        return _NO_ARGUMENTS
    given = _items(positional, place, "tuple")
    is_open, items = given.open, given.items
    if is_open:  # Nobody knows at which position an argument stands that follows a `*`.
        items = items[: [is_starred(each) for each in positional].index(True)]
    named: dict[str, Lazy] = {}
    for keyword in keywords:
        if keyword.name:
            named[keyword.name] = place.defer(keyword.value)
        else:
            more = as_map(evaluate(keyword.value, place))
            named |= {key: item for key, item in more.entries.items() if isinstance(key, str)}
            is_open |= more.open
    return Arguments(items, named, is_open)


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
        case "and" | "or", _:
            return _shortcut(operands, symbol == "or", place)
        case "if", (chosen, test, other):
            if (verdict := truth(evaluate(test, place))) is not None:
                return evaluate(chosen if verdict else other, place)
            first = Option(evaluate(chosen, place), spell_briefly(test))
            return either([first, Option(evaluate(other, place), negated(test))])
        case ":=" | "type", (*_, operand):
            return evaluate(operand, place)
    return _operated(symbol, [place.defer(each) for each in operands], place)


def _operation_in_frame(symbol: str, operands: Sequence[Expr], frame: Frame, usage: Usage) -> Value:
    if symbol == "[]":
        given = [ready(evaluate(operands[0], frame, usage)), frame.defer(operands[1])]
        return Lazy(partial(_operated, symbol, given, frame))
    if symbol in _FOLDED_IN_FRAMES:
        return Lazy(partial(_operated, symbol, [frame.defer(each) for each in operands], frame))
    match symbol, operands:
        case "or", _:
            return joined([evaluate(each, frame) for each in operands])
        case "if", (chosen, test, other):
            frame.visit(test)
            then, otherwise = partial(evaluate, chosen, frame), partial(evaluate, other, frame)
            if frame.observer:
                return joined(frame.observer.choose(test, then, otherwise, frame))
            return joined([then(), otherwise()])
        case "and", (test, *rest) if frame.observer:
            frame.visit(test)
            onward = rest[0] if len(rest) == 1 else Operation("and", tuple(rest))
            frame.observer.choose(test, partial(evaluate, onward, frame), lambda: None, frame)
            return UNKNOWN
        case ":=", (target, operand):
            value = evaluate(operand, frame)
            if not frame.is_snapshot:
                frame.assign(target, value)
            return value
        case "instance", (cls,):  # What a class pattern matches.
            return Lazy(partial(instance_of, evaluate(cls, frame)))
        case "await" | "with" as how, (operand,):
            value = evaluate(operand, frame, "awaits" if how == "await" else "refers")
            return Lazy(partial(frame.inference.unwrapped, value, how, frame.scope))
    for operand in operands:
        frame.visit(operand)
    return UNKNOWN


def _operated(symbol: str, operands: Sequence[Lazy], place: Place) -> Value:
    if symbol == "[]":
        return _subscript(forced(operands[0].get()), operands[1], place)
    if symbol == ":":
        return Slice(tuple(operands))
    values = [each.get() for each in operands]
    if symbol == "not":
        verdict = truth(values[0])
        return UNKNOWN if verdict is None else not verdict
    if symbol == "f":
        value = apply(lambda *parts: "".join(map(str, parts)), values)
    elif len(values) == 1:
        value = operate(symbol, values)
    else:
        value = reduce(lambda left, right: _binary(symbol, left, right), values)
    is_text = symbol == "f" or type(values[0]) is str
    if is_text and type(place) is Frame and type(value) is not str:
        return container(place.interpreter.library, "str")
    return value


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


def _subscript(owner: Value, index: Lazy, place: Place) -> Value:
    match owner:
        case Outside(name="sys.modules"):
            name, module = index.get(), place.scope.module
            if name == module.name:
                return module
            return (
                place.interpreter.find(name, module) if name and isinstance(name, str) else UNKNOWN
            )
        case Seq(open=False) | str() if (picked := _pick(owner, index.get())) is not UNKNOWN:
            return picked
        case _ if type(place) is Frame:
            return place.inference.item_of(owner, index, place.scope)
        case Either():
            return for_each(owner, lambda each: _subscript(each, index, place))
        case Outside(name="typing.Annotated") if given := as_seq(index.get()).items:
            return given[0].get()
        case PyClass() | Outside():
            return Alias(owner)
        case Alias() | Unknown():
            return owner
        case Map() | Scope():
            item = as_map(contents(owner)).entries.get(index.get())
            return item.get() if item else UNKNOWN
    return UNKNOWN


def _pick(owner: Seq | str, index: Value) -> Value:
    is_slice = type(index) is Slice
    bounds = [each.get() for each in index.bounds] if type(index) is Slice else [index]
    if isinstance(owner, str):
        return apply(lambda *b: owner[slice(*b) if is_slice else b[0]], bounds)
    positions = range(len(owner.items))
    picked = apply(lambda *b: positions[slice(*b) if is_slice else b[0]], bounds)
    if isinstance(picked, Seq):
        chosen = [item.get() for item in picked.items]
        return Seq(tuple([owner.items[at] for at in chosen if isinstance(at, int)]), owner.kind)
    return owner.items[picked].get() if isinstance(picked, int) else UNKNOWN


def _comprehension_in_frame(expr: Comprehension, frame: Frame) -> Value:
    inner, library = frame.within(expr.clauses), frame.interpreter.library
    if expr.kind == "dict" and type(expr.element) is Display:
        return container(library, "dict", *[inner.defer(each) for each in expr.element.items])
    return container(library, "set" if expr.kind == "set" else "list", inner.defer(expr.element))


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
