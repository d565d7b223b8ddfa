"""libcst's expressions as the ledger's."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import libcst as cst

from extractor.languages.python.ledger import (
    OPAQUE,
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
    Parameter,
    Verbatim,
)
from extractor.languages.python.reading.literals import integer, string, unescaped
from extractor.languages.python.spelling import spell

MAX_DEPTH = 100
_NAMED_CONSTANTS = {"None": Const(None), "True": Const(True), "False": Const(False)}
_NONE = _NAMED_CONSTANTS["None"]
_OPERATORS = dict(
    pair.split(":")
    for pair in re.split(
        r"\s*,\s*",
        """Add:+, Subtract:-, Multiply:*, Divide:/, FloorDivide://, Modulo:%, Power:**, BitOr:|,
        BitAnd:&, BitXor:^, LeftShift:<<, RightShift:>>, MatrixMultiply:@, And:and, Or:or, Not:not,
        Plus:+x, Minus:-x, BitInvert:~x, Equal:==, NotEqual:!=, LessThan:<, LessThanEqual:<=,
        GreaterThan:>, GreaterThanEqual:>=, In:in, NotIn:not in, Is:is, IsNot:is not""",
    )
)
_KINDS: dict[type, Any] = {
    cst.Tuple: "tuple",
    cst.List: "list",
    cst.Set: "set",
    cst.GeneratorExp: "generator",
    cst.ListComp: "list",
    cst.SetComp: "set",
}


def operator_of(node: cst.CSTNode) -> str:
    return _OPERATORS[type(node).__name__.removesuffix("Assign")]


def expression(node: Any, depth: int = 0) -> Expr:
    # Matching on the name of the type spares a slow check against each abstract class in turn.
    depth += 1
    match type(node).__name__ if depth <= MAX_DEPTH else "":
        case "Name":
            name: str = node.value
            return _NAMED_CONSTANTS.get(name, name)
        case "Attribute":
            owner = expression(node.value, depth)
            if isinstance(owner, str) and not node.value.lpar:
                return f"{owner}.{node.attr.value}"
            return Attribute(owner, node.attr.value)
        case "SimpleString":
            return string(node.value)
        case "Call":
            return Call(expression(node.func, depth), *arguments(node.args, depth))
        case "Integer":
            return integer(node.value)
        case "Tuple" | "List" | "Set":
            return Display(_KINDS[type(node)], tuple([_element(e, depth) for e in node.elements]))
        case "Subscript":
            indexes = [_index(element.slice, depth) for element in node.slice]
            index = indexes[0] if len(indexes) == 1 else Display("tuple", tuple(indexes))
            return Operation("[]", (expression(node.value, depth), index))
        case "BinaryOperation" | "BooleanOperation":
            return _chain(node, depth)
        case "Comparison":
            return _comparison(node, depth)
        case "UnaryOperation":
            return Operation(operator_of(node.operator), (expression(node.expression, depth),))
        case "Dict":
            items: list[Expr] = []
            for element in node.elements:
                key = expression(element.key, depth) if hasattr(element, "key") else "**"
                items += (key, expression(element.value, depth))
            return Display("dict", tuple(items))
        case "ConcatenatedString" | "FormattedString":
            return _joined_string(node, depth)
        case "IfExp":
            operands = [expression(part, depth) for part in (node.body, node.test, node.orelse)]
            return Operation("if", tuple(operands))
        case "GeneratorExp" | "ListComp" | "SetComp":
            clauses = tuple(_clauses(node.for_in, depth))
            return Comprehension(_KINDS[type(node)], _element(node.elt, depth), clauses)
        case "DictComp":
            pair = Display("tuple", (expression(node.key, depth), expression(node.value, depth)))
            return Comprehension("dict", pair, tuple(_clauses(node.for_in, depth)))
        case "Lambda":
            declared, signature, _ = parameters(node.params, depth)
            return Lambda(declared, signature, expression(node.body, depth))
        case "NamedExpr":
            return Operation(":=", (expression(node.target), expression(node.value, depth)))
        case "Await":
            return Operation("await", (expression(node.expression, depth),))
        case "Yield":
            value = node.value.item if isinstance(node.value, cst.From) else node.value
            return Operation("yield", (expression(value, depth) if value else _NONE,))
        case "StarredElement":
            return Operation("*x", (expression(node.value, depth),))
        case "Float" | "Imaginary":
            return Verbatim(node.value.lower())
        case "Ellipsis":
            return Verbatim("...")
    return OPAQUE


def arguments(
    nodes: Sequence[cst.Arg], depth: int = 0
) -> tuple[tuple[Expr, ...], tuple[Keyword, ...]]:
    positional, named = [], []
    for node in nodes:
        value = expression(node.value, depth)
        if node.keyword or node.star == "**":
            named.append(Keyword(node.keyword.value if node.keyword else None, value))
        else:
            positional.append(Operation("*x", (value,)) if node.star else value)
    return tuple(positional), tuple(named)


def parameters(
    node: cst.Parameters, depth: int = 0
) -> tuple[tuple[Parameter, ...], str, dict[str, Expr]]:
    """The parameters, their text in brackets, and their annotations by name."""
    declared: list[Parameter] = []
    words: list[str] = []
    annotations: dict[str, Expr] = {}

    def add(params: Sequence[cst.Param], kind: Any) -> None:
        for param in params:
            name = param.name.value
            word = name if kind == "keyword" else kind + name
            if param.annotation:
                annotations[name] = annotation(param.annotation.annotation)
                word += f": {spell(annotations[name], 120)}"
            default = expression(param.default, depth) if param.default else None
            if default is not None:
                word += f"{' = ' if param.annotation else '='}{spell(default, 40)}"
            declared.append(Parameter(name, kind, default))
            words.append(word)

    if node.posonly_params:
        add(node.posonly_params, "")
        words.append("/")
    add(node.params, "")
    if isinstance(node.star_arg, cst.Param):
        add([node.star_arg], "*")
    elif node.kwonly_params:
        words.append("*")
    add(node.kwonly_params, "keyword")
    if node.star_kwarg:
        add([node.star_kwarg], "**")
    return tuple(declared), f"({', '.join(words)})", annotations


def annotation(node: cst.BaseExpression) -> Expr:
    """An annotation, with the types that stand in quotes taken out of them."""
    return _unquoted(expression(node))


def _unquoted(expr: Expr) -> Expr:
    match expr:
        case Const(value=str() as text):
            return _quoted_type(text) or expr
        case Operation(operator="[]", operands=(str() as owner, index)):
            match owner.rpartition(".")[2], index:
                case "Literal", _:
                    return expr
                case "Annotated", Display(items=(first, *notes)):
                    return Operation("[]", (owner, Display("tuple", (_unquoted(first), *notes))))
            return Operation("[]", (owner, _unquoted(index)))
        case Operation(operator="|"):
            return Operation("|", tuple(map(_unquoted, expr.operands)))
        case Display(kind="tuple" | "list"):
            return Display(expr.kind, tuple(map(_unquoted, expr.items)))
    return expr


def _quoted_type(text: str) -> Expr | None:
    if re.fullmatch(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", text):
        return _NAMED_CONSTANTS.get(text, text)
    if len(text) > 500 or sum(map(text.count, "([{")) > 30:
        return None
    try:
        return annotation(cst.parse_expression(" ".join(text.split())))
    except Exception:
        return None


def _element(node: Any, depth: int) -> Expr:
    return expression(node.value if type(node) is cst.Element else node, depth)


def _index(node: Any, depth: int) -> Expr:
    if type(node) is cst.Slice:
        bounds = (node.lower, node.upper, node.step)
        return Operation(":", tuple([expression(b, depth) if b else _NONE for b in bounds]))
    value = expression(node.value, depth)
    return Operation("*x", (value,)) if node.star else value


def _chain(node: Any, depth: int) -> Expr:
    """`a + b + c` as one operation, however long it is."""
    kind, operator, operands = type(node), type(node.operator), []
    symbol = operator_of(node.operator)
    while type(node) is kind and type(node.operator) is operator:
        operands.append(expression(node.right, depth))
        node = node.left
    return Operation(symbol, (expression(node, depth), *reversed(operands)))


def _comparison(node: cst.Comparison, depth: int) -> Expr:
    left, pairs = expression(node.left, depth), []
    for target in node.comparisons:
        right = expression(target.comparator, depth)
        pairs.append(Operation(operator_of(target.operator), (left, right)))
        # The middle of `a < b < c` is used twice, which nesting must not turn into 2**n.
        left = right if isinstance(right, (str, Const, Attribute)) else OPAQUE
    return pairs[0] if len(pairs) == 1 else Operation("and", tuple(pairs))


def _clauses(node: cst.CompFor | None, depth: int) -> Iterator[Clause]:
    while node:
        conditions = tuple([expression(condition.test, depth) for condition in node.ifs])
        yield Clause(expression(node.target, depth), expression(node.iter, depth), conditions)
        node = node.inner_for_in


def _joined_string(node: Any, depth: int) -> Expr:
    pieces = []
    while type(node) is cst.ConcatenatedString:
        pieces.append(node.left)
        node = node.right
    parts: list[Expr] = []
    for piece in (*pieces, node):
        if type(piece) is cst.FormattedString:
            parts += [_formatted_part(part, "r" in piece.prefix, depth) for part in piece.parts]
        else:
            parts.append(expression(piece, depth))
    texts = [
        part.value for part in parts if isinstance(part, Const) and isinstance(part.value, str)
    ]
    return Const("".join(texts)) if len(texts) == len(parts) else Operation("f", tuple(parts))


def _formatted_part(part: Any, raw: bool, depth: int) -> Expr:
    if type(part) is cst.FormattedStringText:
        text = part.value.replace("{{", "{").replace("}}", "}")
        return Const(text if raw else unescaped(text))
    is_plain = not (part.conversion or part.format_spec or part.equal)
    return expression(part.expression, depth) if is_plain else OPAQUE
