"""libcst's expressions as the ledger's."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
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
from extractor.languages.python.reading.strings import is_formatted
from extractor.languages.python.spelling import spell

MAX_DEPTH = 100
_HOLES = {f"_{number}": number for number in range(200)}
_MAX_INNER_TEXT = 500
_MAX_INNER_BRACKETS = 30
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


class ParsedLine:
    """The tree of a line's shape, with the words that fill it. With no `words` it is literal."""

    __slots__ = ("_strings", "_words", "reads_strings", "tree")

    def __init__(self, tree: Any, words: Sequence[str] = (), strings: Sequence[str] = ()) -> None:
        self.tree, self._words, self._strings = tree, words, strings
        self.reads_strings = True
        """False where no value matters, which spares libcst the f-strings."""

    def name(self, node: Any) -> str:
        text: str = node.value
        at = _HOLES.get(text)
        if at is None and text[0] == "_" and text[1:].isdigit() and text.isascii():
            at = int(text[1:])
        return self._words[at] if at is not None and self._words else text

    def expression(self, node: Any, depth: int = 0) -> Expr:
        # Matching on the name of the type spares a slow check against each abstract class in turn.
        depth += 1
        read = self.expression
        match type(node).__name__ if depth <= MAX_DEPTH else "":
            case "Name":
                return _NAMED_CONSTANTS.get(node.value) or self.name(node)
            case "Attribute":
                names = self.name(node.attr).split(".")
                owner = read(node.value, depth + len(names) - 1)
                if isinstance(owner, str) and not node.value.lpar:
                    return ".".join([owner, *names])
                return reduce(Attribute, names, owner) if depth + len(names) < MAX_DEPTH else OPAQUE
            case "SimpleString":
                return self._string(node.value)
            case "Call":
                return Call(read(node.func, depth), *self.arguments(node.args, depth))
            case "Integer":
                return integer(node.value)
            case "Tuple" | "List" | "Set":
                elements = [self._element(each, depth) for each in node.elements]
                return Display(_KINDS[type(node)], tuple(elements))
            case "Subscript":
                indexes = [self._index(element.slice, depth) for element in node.slice]
                index = indexes[0] if len(indexes) == 1 else Display("tuple", tuple(indexes))
                return Operation("[]", (read(node.value, depth), index))
            case "BinaryOperation" | "BooleanOperation":
                return self._chain(node, depth)
            case "Comparison":
                return self._comparison(node, depth)
            case "UnaryOperation":
                return Operation(operator_of(node.operator), (read(node.expression, depth),))
            case "Dict":
                items: list[Expr] = []
                for element in node.elements:
                    key = read(element.key, depth) if hasattr(element, "key") else "**"
                    items += (key, read(element.value, depth))
                return Display("dict", tuple(items))
            case "ConcatenatedString" | "FormattedString":
                return self._joined_string(node, depth)
            case "IfExp":
                operands = [read(part, depth) for part in (node.body, node.test, node.orelse)]
                return Operation("if", tuple(operands))
            case "GeneratorExp" | "ListComp" | "SetComp":
                clauses = tuple(self._clauses(node.for_in, depth))
                return Comprehension(_KINDS[type(node)], self._element(node.elt, depth), clauses)
            case "DictComp":
                pair = Display("tuple", (read(node.key, depth), read(node.value, depth)))
                return Comprehension("dict", pair, tuple(self._clauses(node.for_in, depth)))
            case "Lambda":
                declared, signature, _ = self.parameters(node.params, depth)
                return Lambda(declared, signature, read(node.body, depth))
            case "NamedExpr":
                return Operation(":=", (read(node.target), read(node.value, depth)))
            case "Await":
                return Operation("await", (read(node.expression, depth),))
            case "Yield":
                value = node.value.item if isinstance(node.value, cst.From) else node.value
                return Operation("yield", (read(value, depth) if value else _NONE,))
            case "StarredElement":
                return Operation("*x", (read(node.value, depth),))
            case "Float" | "Imaginary":
                return Verbatim(node.value.lower())
            case "Ellipsis":
                return Verbatim("...")
        return OPAQUE

    def arguments(
        self, nodes: Sequence[cst.Arg], depth: int = 0
    ) -> tuple[tuple[Expr, ...], tuple[Keyword, ...]]:
        positional, named = [], []
        for node in nodes:
            value = self.expression(node.value, depth)
            if node.keyword or node.star == "**":
                named.append(Keyword(self.name(node.keyword) if node.keyword else None, value))
            else:
                positional.append(Operation("*x", (value,)) if node.star else value)
        return tuple(positional), tuple(named)

    def parameters(
        self, node: cst.Parameters, depth: int = 0
    ) -> tuple[tuple[Parameter, ...], str, dict[str, Expr]]:
        """The parameters, their text in brackets, and their annotations by name."""
        declared: list[Parameter] = []
        words: list[str] = []
        annotations: dict[str, Expr] = {}

        def add(params: Sequence[cst.Param], kind: Any) -> None:
            for param in params:
                name = self.name(param.name)
                word = name if kind == "keyword" else kind + name
                if param.annotation:
                    annotations[name] = self.annotation(param.annotation.annotation)
                    word += f": {spell(annotations[name], 120)}"
                default = self.expression(param.default, depth) if param.default else None
                if default is not None:
                    word += f"{' = ' if param.annotation else '='}{spell(default, 40)}"
                declared.append(Parameter(name, kind, default))
                words.append(word)

        if node.posonly_params:
            add(node.posonly_params, "")
            words.append("/")
        add(node.params, "")
        if type(node.star_arg) is cst.Param:
            add([node.star_arg], "*")
        elif node.kwonly_params:
            words.append("*")
        if node.kwonly_params:
            add(node.kwonly_params, "keyword")
        if node.star_kwarg:
            add([node.star_kwarg], "**")
        return tuple(declared), f"({', '.join(words)})", annotations

    def annotation(self, node: cst.BaseExpression) -> Expr:
        """An annotation, with the types that stand in quotes taken out of them."""
        return _unquoted(self.expression(node))

    def _string(self, text: str) -> Expr:
        literal = self._strings[int(self._words[int(text[2:-1])])] if self._words else text
        if not is_formatted(literal):
            return string(literal)
        return (self.reads_strings and _within_string(literal)) or OPAQUE

    def _element(self, node: Any, depth: int) -> Expr:
        return self.expression(node.value if type(node) is cst.Element else node, depth)

    def _index(self, node: Any, depth: int) -> Expr:
        if type(node) is cst.Slice:
            bounds = (node.lower, node.upper, node.step)
            return Operation(
                ":", tuple([self.expression(b, depth) if b else _NONE for b in bounds])
            )
        value = self.expression(node.value, depth)
        return Operation("*x", (value,)) if node.star else value

    def _chain(self, node: Any, depth: int) -> Expr:
        """`a + b + c` as one operation, however long it is."""
        kind, operator, operands = type(node), type(node.operator), []
        symbol = operator_of(node.operator)
        while type(node) is kind and type(node.operator) is operator:
            operands.append(self.expression(node.right, depth))
            node = node.left
        return Operation(symbol, (self.expression(node, depth), *reversed(operands)))

    def _comparison(self, node: cst.Comparison, depth: int) -> Expr:
        left, pairs = self.expression(node.left, depth), []
        for target in node.comparisons:
            right = self.expression(target.comparator, depth)
            pairs.append(Operation(operator_of(target.operator), (left, right)))
            # The middle of `a < b < c` is used twice, which nesting must not turn into 2**n.
            left = right if isinstance(right, (str, Const, Attribute)) else OPAQUE
        return pairs[0] if len(pairs) == 1 else Operation("and", tuple(pairs))

    def _clauses(self, node: cst.CompFor | None, depth: int) -> Iterator[Clause]:
        read = self.expression
        while node:
            conditions = tuple([read(condition.test, depth) for condition in node.ifs])
            yield Clause(read(node.target, depth), read(node.iter, depth), conditions)
            node = node.inner_for_in

    def _joined_string(self, node: Any, depth: int) -> Expr:
        pieces = []
        while type(node) is cst.ConcatenatedString:
            pieces.append(node.left)
            node = node.right
        parts: list[Expr] = []
        for piece in (*pieces, node):
            if type(piece) is cst.FormattedString:
                parts += [self._field(part, "r" in piece.prefix, depth) for part in piece.parts]
            else:
                part = self.expression(piece, depth)
                parts += part.operands if isinstance(part, Operation) else (part,)
        texts = [p.value for p in parts if isinstance(p, Const) and isinstance(p.value, str)]
        return Const("".join(texts)) if len(texts) == len(parts) else Operation("f", tuple(parts))

    def _field(self, part: Any, raw: bool, depth: int) -> Expr:
        if type(part) is cst.FormattedStringText:
            text = part.value.replace("{{", "{").replace("}}", "}")
            return Const(text if raw else unescaped(text))
        is_plain = not (part.conversion or part.format_spec or part.equal)
        return self.expression(part.expression, depth) if is_plain else OPAQUE


def _unquoted(expr: Expr) -> Expr:
    match expr:
        case str():
            return expr
        case Const(value=str() as text):
            if re.fullmatch(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", text):
                return _NAMED_CONSTANTS.get(text, text)
            inner = _within_string(" ".join(text.split()))
            return _unquoted(inner) if inner else expr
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


@lru_cache(maxsize=2000)
def _within_string(text: str) -> Expr | None:
    """An f-string or a quoted type, unless it is too large to be a name or a type."""
    if len(text) > _MAX_INNER_TEXT or sum(map(text.count, "([{")) > _MAX_INNER_BRACKETS:
        return None
    try:
        tree = cst.parse_expression(text)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in its Rust core is no Exception.
        return None
    return ParsedLine(tree).expression(tree)
