"""libcst's expressions as the ledger's."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate
from typing import Any

import libcst as cst
from msgspec import Struct

from extractor.languages.base import UnreadableError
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
    UnreadStatement,
    Verbatim,
    last_word,
)
from extractor.languages.python.reading.lines import Line, scan, syntax_error
from extractor.languages.python.reading.literals import integer, string, unescaped
from extractor.languages.python.reading.repairs import MAX_STATEMENT
from extractor.languages.python.reading.secrets import Secrets
from extractor.languages.python.reading.shapes import SHAPES, Filler, Piece, shape_of
from extractor.languages.python.reading.strings import (
    Field,
    formatted_parts,
    is_formatted,
    prefix_and_quote,
)

MAX_DEPTH = 100
_HOLES = {f"_{number}": number for number in range(200)}
_NUMBER = re.compile(r"\d+")
_DOTTED_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", re.ASCII)
# The child that an expression starts with.
_LEFTMOST = {
    "Attribute": "value",
    "Subscript": "value",
    "Call": "func",
    "BinaryOperation": "left",
    "BooleanOperation": "left",
    "Comparison": "left",
    "IfExp": "body",
    "Await": "expression",
    "Element": "value",
    "ListComp": "elt",
    "GeneratorExp": "elt",
}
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


class Mentions:
    """What is noted on the way, so that a function's expressions need no second walk."""

    def __init__(self) -> None:
        self.callees: list[str] = []
        self.words: list[str] = []
        """The last words of what is called, and of the names that are passed to it."""
        self.bound: list[str] = []
        """The targets of `:=`."""
        self.unread: list[UnreadStatement] = []
        self.secrets = Secrets()


class ParsedLine(Struct, eq=False, gc=False):
    """The tree of a line's shape, with the words that fill its holes."""

    _line: Line
    tree: Any
    _fillers: list[Filler]
    """Those of the piece that is being read."""
    _parts: Sequence[str]
    _strings: Sequence[str]
    """Those of the file. A line that has none of them gets none, and can hold no secret."""
    _mentions: Mentions
    _offsets: list[int] | None = None
    has_quoted_types: bool = False
    """Among the annotations that have been read."""

    def name(self, node: Any) -> str:
        """libcst saw only a hole here, which may stand for any word."""
        if type(name := self.expression(node)) is not str or "." in name:
            raise syntax_error("a name is expected", self._line.number)
        return name

    def dotted_name(self, node: Any) -> str:
        if type(name := self.expression(node)) is not str:
            raise syntax_error("a name is expected", self._line.number)
        return name

    def target(self, node: Any) -> Expr:
        """libcst saw only a hole here, so it could not tell whether this can be assigned to."""
        target = self.expression(node)
        if type(target) is not str and not _is_assignable(target):
            raise syntax_error("this cannot be assigned to", self._line.number)
        return target

    def value(
        self, target: Expr, node: Any, depth: int = 0, annotation: Expr | None = None
    ) -> Expr:
        """An expression that is given to a target, whose name may say that it is a secret."""
        value = self.expression(node, depth)
        if not self._strings:
            return value
        return self._mentions.secrets.under(target, value, self._line.number, annotation)

    def expression(self, node: Any, depth: int = 0) -> Expr:
        if type(node) is not cst.Name:
            return self._compound(node, depth + 1)
        at = _HOLES.get(node.value)
        if at is None and (at := _hole_number(node.value)) is None:
            return _NAMED_CONSTANTS.get(node.value) or str(node.value)
        filler = self._fillers[at]
        if isinstance(filler, int):
            word = self._parts[filler]
            if word >= "A":  # Quotes and digits sort before all names.
                return _NAMED_CONSTANTS.get(word, word)
            if word[0] != '"':
                return Const(int(word))
            return self._strings_at(filler) if depth < MAX_DEPTH else OPAQUE
        around, self._fillers = self._fillers, filler.fillers
        inner = self._compound(filler.tree, depth + 1)
        self._fillers = around
        return inner

    def _compound(self, node: Any, depth: int) -> Expr:
        # Matching on the name of the type spares a slow check against each abstract class in turn.
        read = self.expression
        match type(node).__name__ if depth <= MAX_DEPTH else "":
            case "Call":
                return self._call(node, depth)
            case "SimpleString":
                return self._strings_at(self._position_in(node))
            case "Attribute":
                names = self.dotted_name(node.attr).split(".")
                owner = read(node.value, depth + len(names) - 1)
                if isinstance(owner, str) and not node.value.lpar:
                    return ".".join([owner, *names])
                return reduce(Attribute, names, owner) if depth + len(names) < MAX_DEPTH else OPAQUE
            case "Integer":
                return integer(node.value)
            case "Tuple" | "List" | "Set":
                return Display(_KINDS[type(node)], self._elements(node.elements, depth))
            case "Subscript":
                index = self._indexes(node.slice, depth)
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
                    items += (key, self.value(key, element.value, depth))
                return Display("dict", tuple(items))
            case "IfExp":
                return Operation("if", self._elements((node.body, node.test, node.orelse), depth))
            case "GeneratorExp" | "ListComp" | "SetComp":
                clauses = tuple(self._clauses(node.for_in, depth))
                return Comprehension(_KINDS[type(node)], read(node.elt, depth), clauses)
            case "DictComp":
                pair = Display("tuple", (read(node.key, depth), read(node.value, depth)))
                return Comprehension("dict", pair, tuple(self._clauses(node.for_in, depth)))
            case "Lambda":
                return Lambda(self.parameters(node.params, depth), read(node.body, depth))
            case "NamedExpr":
                self._mentions.bound.append(name := self.name(node.target))
                return Operation(":=", (name, self.value(name, node.value, depth)))
            case "Await":
                return Operation("await", (read(node.expression, depth),))
            case "Yield":
                if isinstance(node.value, cst.From):
                    return Operation("yield from", (read(node.value.item, depth),))
                return Operation("yield", (read(node.value, depth) if node.value else _NONE,))
            case "StarredElement":
                return Operation("*x", (read(node.value, depth),))
            case "Float" | "Imaginary":
                return Verbatim(node.value.lower())
            case "Ellipsis":
                return Verbatim("...")
            case "StarredDictComp":
                clauses = tuple(self._clauses(node.for_in, depth))
                return Comprehension("dict", Operation("*x", (read(node.value, depth),)), clauses)
        return OPAQUE

    def arguments(
        self, nodes: Sequence[cst.Arg], depth: int = 0
    ) -> tuple[tuple[Expr, ...], tuple[Keyword, ...]]:
        positional, named = [], []
        for node in nodes:
            if node.keyword:
                name = self.name(node.keyword)
                named.append(Keyword(name, self.value(name, node.value, depth)))
            elif node.star == "**":
                named.append(Keyword(None, self.expression(node.value, depth)))
            else:
                value = self.expression(node.value, depth)
                positional.append(Operation("*x", (value,)) if node.star else value)
        return tuple(positional), tuple(named)

    def parameters(self, node: cst.Parameters, depth: int = 0) -> tuple[Parameter, ...]:
        groups: list[tuple[Any, Sequence[cst.Param]]] = [
            ("/", node.posonly_params),
            ("", node.params),
            ("*", [node.star_arg] if type(node.star_arg) is cst.Param else ()),
            ("keyword", node.kwonly_params),
            ("**", [node.star_kwarg] if node.star_kwarg else ()),
        ]
        return tuple([self._parameter(each, kind, depth) for kind, some in groups for each in some])

    def _parameter(self, node: cst.Param, kind: Any, depth: int) -> Parameter:
        name = self.name(node.name)
        annotation = self.annotation(node.annotation.annotation) if node.annotation else None
        default = self.value(name, node.default, depth, annotation) if node.default else None
        return Parameter(name, kind, default, annotation)

    def annotation(self, node: cst.BaseExpression) -> Expr:
        """An annotation, with the types that stand in quotes taken out of them."""
        return self._unquoted(self.expression(node))

    def _call(self, node: Any, depth: int) -> Call:
        callee = self.expression(node.func, depth)
        positional, named = self.arguments(node.args, depth) if node.args else ((), ())
        if type(callee) is str:
            if callee != "type" or len(positional) > 1 or Operation in map(type, positional):
                self._mentions.callees.append(callee)
        elif type(callee) is Attribute:
            self._mentions.callees.append(f".{callee.name}")
        elif type(callee) is Call and callee.callee == "type" and len(positional) == 3:
            self._mentions.callees.append("type")
        words = self._mentions.words
        words.append(last_word(callee))
        for given in (*positional, *[each.value for each in named]) if named else positional:
            if type(given) is str:
                words.append(given.rpartition(".")[2])
        line = self._first_line(node.func) if self._line.breaks else self._line.number
        call = Call(callee, positional, named, line)
        return self._mentions.secrets.in_call(call) if self._strings else call

    def _first_line(self, node: Any) -> int:
        """The physical line on which an expression starts, found from its first word."""
        brackets, fillers = 0, self._fillers
        while True:
            kind = type(node).__name__
            brackets += len(getattr(node, "lpar", ())) + (kind in ("List", "ListComp"))
            if kind in ("Name", "SimpleString"):
                word = node.value.strip('"')
                hole = fillers[int(word[1:])] if word in _HOLES or _hole_number(word) else None
                if type(hole) is not Piece:
                    break
                node, fillers = hole.tree, hole.fillers
            elif kind in _LEFTMOST:
                node = getattr(node, _LEFTMOST[kind])
            elif getattr(node, "elements", None) and kind != "Dict":
                node = node.elements[0]
            else:
                return self._line.number
        if type(hole) is not int:
            return self._line.number
        offset, code = self._offset(hole), self._line.code
        for _ in range(brackets):
            offset = max(code.rfind("(", 0, offset), code.rfind("[", 0, offset), 0)
        return self._line.number_at(offset)

    def _offset(self, position: int) -> int:
        """Where a word starts in the code."""
        self._offsets = self._offsets or list(accumulate(map(len, self._parts), initial=0))
        return self._offsets[position]

    def _position_in(self, node: cst.SimpleString) -> int:
        position = self._fillers[int(node.value[2:-1])]
        assert type(position) is int
        return position

    def _strings_at(self, position: int) -> Expr:
        """One string, or several that are written side by side."""
        number, secrets = self._parts[position][1:-1], self._mentions.secrets
        is_one = number.isdigit()
        whole = self._string(int(number), position, 0) if is_one else self._joined_strings(position)
        if type(whole) is Const:
            text = secrets.in_text(str(whole.value), self._line.number)
            return whole if text is whole.value else Const(text)
        if type(whole) is Verbatim:
            return Verbatim(secrets.in_text(whole.text, self._line.number))
        assert type(whole) is Operation
        return Operation("f", tuple(secrets.in_formatted([*whole.operands], self._line.number)))

    def _joined_strings(self, position: int) -> Expr:
        parts: list[Expr] = []
        for each in _NUMBER.finditer(self._parts[position]):
            part = self._string(int(each[0]), position, each.start())
            parts += part.operands if isinstance(part, Operation) else (part,)
        return _formatted(parts)

    def _string(self, index: int, position: int, offset: int) -> Expr:
        """It stands at this offset within the word at this position."""
        literal, line = self._strings[index], self._line
        if literal[0] in "\"'" or not is_formatted(literal):
            return string(literal, line.number)
        number = line.number_at(self._offset(position) + offset) if line.breaks else line.number
        prefix, quote = prefix_and_quote(literal)
        parts: list[Expr] = [
            Const(part if "r" in prefix else unescaped(part, quote, number))
            if isinstance(part, str)
            else self._field(part, number + literal.count("\n", 0, part.offset))
            for part in formatted_parts(literal)
        ]
        return _formatted(parts)

    def _field(self, field: Field, number: int) -> Expr:
        value = self._fragment(field.code, number)
        if value is None:
            reason = "a field of an f-string cannot be read; rewrite it"
            self._mentions.unread.append(UnreadStatement(number, reason))
            return OPAQUE
        if field.rest or type(value) is Const:
            inner = [self._field(each, number) for each in field.inner]
            return Operation("{}", (value, Verbatim(field.rest), *inner))
        return value

    def _fragment(self, text: str, number: int) -> Expr | None:
        """An expression that stands within a string, if it is one."""
        if _DOTTED_NAME.fullmatch(text):
            return _NAMED_CONSTANTS.get(text, text)
        try:
            source = scan(f"({text}\n)")
        except UnreadableError:
            return None
        line = Line(number, source.lines[0].code)
        if len(source.lines) > 1 or len(line.code) > MAX_STATEMENT or not text.strip():
            return None
        shape, parts = shape_of(line.code)
        match SHAPES.of([shape])[shape]:
            case Piece(cst.SimpleStatementLine(body=[cst.Expr(value=node)])) as piece:
                inner = ParsedLine(line, node, piece.fillers, parts, source.strings, self._mentions)
                return inner.expression(node)
        return None

    def _elements(self, nodes: Sequence[Any], depth: int) -> tuple[Expr, ...]:
        read = self.expression
        return tuple([read(n.value if type(n) is cst.Element else n, depth) for n in nodes])

    def _indexes(self, nodes: Sequence[cst.SubscriptElement], depth: int) -> Expr:
        if len(nodes) == 1:
            return self._index(nodes[0].slice, depth)
        return Display("tuple", tuple([self._index(each.slice, depth) for each in nodes]))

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
        first = self.expression(node, depth)
        start = (
            first.operands if type(first) is Operation and first.operator == symbol else (first,)
        )
        return Operation(symbol, (*start, *reversed(operands)))

    def _comparison(self, node: cst.Comparison, depth: int) -> Expr:
        left, pairs = self.expression(node.left, depth), []
        for target in node.comparisons:
            right = self.expression(target.comparator, depth)
            pair = Operation(operator_of(target.operator), (left, right))
            if self._strings:
                pair = self._mentions.secrets.in_comparison(pair, self._line.number)
            pairs.append(pair)
            # The middle of `a < b < c` is used twice, which nesting must not turn into 2**n.
            left = right if isinstance(right, (str, Const, Attribute)) else OPAQUE
        return pairs[0] if len(pairs) == 1 else Operation("and", tuple(pairs))

    def _clauses(self, node: cst.CompFor | None, depth: int) -> Iterator[Clause]:
        read = self.expression
        while node:
            conditions = tuple([read(condition.test, depth) for condition in node.ifs])
            yield Clause(read(node.target, depth), read(node.iter, depth), conditions)
            node = node.inner_for_in

    def _unquoted(self, expr: Expr) -> Expr:
        match expr:
            case str():
                return expr
            case Const(value=str() as text):
                inner, self.has_quoted_types = self._fragment(text, self._line.number), True
                return expr if inner is None else self._unquoted(inner)
            case Operation(operator="[]", operands=(str() as owner, index)):
                match owner.rpartition(".")[2], index:
                    case "Literal", _:
                        return expr
                    case "Annotated", Display(items=(first, *notes)):
                        index = Display("tuple", (self._unquoted(first), *notes))
                        return Operation("[]", (owner, index))
                return Operation("[]", (owner, self._unquoted(index)))
            case Operation(operator="|"):
                return Operation("|", tuple([self._unquoted(each) for each in expr.operands]))
            case Display(kind="tuple" | "list"):
                return Display(expr.kind, tuple([self._unquoted(each) for each in expr.items]))
        return expr


def _is_assignable(target: Expr) -> bool:
    match target:
        case Display(kind="tuple" | "list", items=parts) | Operation(operator="*x", operands=parts):
            return all(map(_is_assignable, parts))
        case str() | Attribute() | Operation(operator="[]"):
            return True
    return target == OPAQUE


def _hole_number(word: str) -> int | None:
    return int(word[1:]) if word[:1] == "_" and word[1:].isdigit() and word.isascii() else None


def _formatted(parts: list[Expr]) -> Expr:
    texts = [p.value for p in parts if type(p) is Const and type(p.value) is str]
    return Const("".join(texts)) if len(texts) == len(parts) else Operation("f", tuple(parts))
