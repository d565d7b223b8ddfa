"""Expressions as text, in one style, so that reformatting the source changes no page."""

import re
from collections.abc import Iterable, Sequence

from extractor.languages.python.ledger import (
    Attribute,
    Call,
    Comprehension,
    Const,
    Display,
    Expr,
    Function,
    Lambda,
    Operation,
    Parameter,
    TypeParameter,
    Verbatim,
)

_BRACKETS = {
    "tuple": ("(", ")"),
    "generator": ("(", ")"),
    "list": ("[", "]"),
    "set": ("{", "}"),
    "dict": ("{", "}"),
}
_LOOSEST_FIRST = (
    ":= yield yield_from",
    "if",
    "or",
    "and",
    "not",
    "== != < <= > >= in is not_in is_not",
    "|",
    "^",
    "&",
    "<< >>",
    "+ -",
    "* / // % @",
    "+x -x ~x",
    "**",
    "await",
)
_RANK = {
    operator.replace("_", " "): rank
    for rank, operators in enumerate(_LOOSEST_FIRST)
    for operator in operators.split()
}
_ATOM = len(_LOOSEST_FIRST)


def spell(expr: Expr) -> str:
    """The whole expression, on one line."""
    return expr if type(expr) is str else _spell(expr)


def spell_if_given(expr: Expr | None) -> str | None:
    return expr if expr is None or type(expr) is str else _spell(expr)


def spell_briefly(expr: Expr, limit: int = 80) -> str:
    """For quoting in a reason or a guard."""
    text = _spell(expr)
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def signature(function: Function | Lambda) -> str:
    """What follows its name, such as `(self, x: int) -> str`."""
    text = f"({_parameters(function.parameters)})"
    if isinstance(function, Lambda):
        return text
    if function.type_parameters:
        text = f"[{', '.join(map(type_parameter, function.type_parameters))}]{text}"
    return text if function.returns is None else f"{text} -> {spell(function.returns)}"


def type_parameter(parameter: TypeParameter) -> str:
    bound = "" if parameter.bound is None else f": {spell(parameter.bound)}"
    default = "" if parameter.default is None else f" = {spell(parameter.default)}"
    return parameter.stars + parameter.name + bound + default


def _parameters(parameters: Sequence[Parameter]) -> str:
    words, previous = [], ""
    for each in parameters:
        if previous == "/" != each.kind:
            words.append("/")
        if each.kind == "keyword" and previous not in ("keyword", "*"):
            words.append("*")
        word = each.kind + each.name if each.kind[:1] == "*" else each.name
        if each.annotation is not None:
            word += f": {spell(each.annotation)}"
        if each.default is not None:
            word += f"{'=' if each.annotation is None else ' = '}{spell(each.default)}"
        words.append(word)
        previous = each.kind
    return ", ".join([*words, "/"] if previous == "/" else words)


def _spell(expr: Expr, within: int = 0) -> str:
    """`within` is how tightly the surrounding operator binds."""
    match expr:
        case Const():
            return _quoted(expr.value) if type(expr.value) is str else str(expr.value)
        case str():
            return expr
        case Verbatim():
            return expr.text
        case Attribute():
            return f"{_spell(expr.owner, _ATOM)}.{expr.name}"
        case Call():
            named = [f"{f'{k.name}=' if k.name else '**'}{_spell(k.value)}" for k in expr.keywords]
            return f"{_spell(expr.callee, _ATOM)}({_listed(expr.arguments, named)})"
        case Display():
            return _display(expr)
        case Comprehension():
            return _comprehension(expr)
        case Lambda():
            text = f"lambda {_parameters(expr.parameters)}".rstrip() + f": {_spell(expr.body)}"
            return f"({text})" if within else text
        case Operation():
            rank = _RANK.get(expr.operator, _ATOM)
            text = _operation(expr, rank)
            return f"({text})" if rank < within else text


_ESCAPES = {code: ascii(chr(code))[1:-1] for code in (*range(32), *range(127, 160), 92, 8232, 8233)}
_ESCAPES[ord('"')] = '\\"'
_NEEDS_ESCAPES = re.compile(f"[{re.escape(''.join(map(chr, _ESCAPES)))}]")


def _quoted(text: str) -> str:
    """Unlike repr, this does not depend on the host's Unicode tables."""
    return f'"{text.translate(_ESCAPES) if _NEEDS_ESCAPES.search(text) else text}"'


def _listed(items: tuple[Expr, ...], more: Iterable[str] = ()) -> str:
    return ", ".join([*map(_spell, items), *more])


def _display(display: Display) -> str:
    opening, closing = _BRACKETS[display.kind]
    items = display.items
    if display.kind == "dict":
        pairs = zip(items[::2], items[1::2], strict=False)
        inner = ", ".join(f"{'**' if k == '**' else f'{_spell(k)}: '}{_spell(v)}" for k, v in pairs)
    else:
        inner = _listed(items) + ("," if display.kind == "tuple" and len(items) == 1 else "")
    return opening + inner + closing


def _comprehension(expr: Comprehension) -> str:
    opening, closing = _BRACKETS[expr.kind]
    words = [_spell(expr.element)]
    if expr.kind == "dict" and isinstance(expr.element, Display):
        words = [": ".join(map(_spell, expr.element.items))]
    for clause in expr.clauses:
        words.append(f"for {_spell(clause.target)} in {_spell(clause.source)}")
        words += [f"if {_spell(condition)}" for condition in clause.conditions]
    return opening + " ".join(words) + closing


def _operation(expr: Operation, rank: int) -> str:
    match expr.operator, expr.operands:
        case "[]", (owner, Display(kind="tuple", items=(_, _, *_) as items)):
            return f"{_spell(owner, _ATOM)}[{_listed(items)}]"
        case "[]", (owner, index):
            return f"{_spell(owner, _ATOM)}[{_spell(index)}]"
        case ":", bounds:
            return ":".join("" if b == Const(None) else _spell(b) for b in bounds).removesuffix(":")
        case "if", (chosen, test, other):
            return f"{_spell(chosen, rank + 1)} if {_spell(test, rank + 1)} else {_spell(other)}"
        case "{}", (value, Verbatim(text=rest), *_):
            return _spell(value) + rest
        case "f", parts:
            pieces = [
                _spell(p)[1:-1] if isinstance(p, Const) else f"{{{_spell(p)}}}" for p in parts
            ]
            return f'f"{"".join(pieces)}"'
        case "+x" | "-x" | "~x" | "*x", (operand,):
            return expr.operator[0] + _spell(operand, min(rank, _ATOM))
        case operator, (operand,):
            return f"{operator} {_spell(operand, rank)}"
        case operator, operands:
            spelled = [_spell(each, rank + bool(i)) for i, each in enumerate(operands)]
            return f" {operator} ".join(spelled)
    raise AssertionError
