"""The one walk: lines and their trees as the ledger's steps."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import libcst as cst

from extractor.languages.python.docstrings import cleaned, summary
from extractor.languages.python.ledger import (
    OPAQUE,
    UNBROKEN,
    Arm,
    Assign,
    Call,
    ClassStatement,
    Const,
    Display,
    Exit,
    Expr,
    ExpressionStatement,
    Function,
    If,
    Import,
    Ledger,
    Loop,
    Names,
    Operation,
    Step,
    Try,
    UnreadStatement,
)
from extractor.languages.python.reading.expressions import ParsedLine, operator_of
from extractor.languages.python.reading.lines import Line, statements, syntax_error
from extractor.languages.python.reading.references import References, instance_attributes
from extractor.languages.python.reading.sparing import Vocabulary
from extractor.languages.python.spelling import spell

_CLAUSE_ORDER = re.compile(
    r"(@ )*(def|class)|if( elif)*( else)?|(for|while)( else)?"
    r"|try(( except)+( else)?( finally)?| finally)"
)
_NEVER_ALONE = frozenset(["@", "elif", "else", "except", "finally", "try"])


def walk(
    lines: list[Line],
    parsed_lines: Mapping[Line, ParsedLine],
    vocabulary: Vocabulary,
    unread: Sequence[UnreadStatement],
) -> Ledger:
    walker = _Walker(parsed_lines, vocabulary)
    doc, body = _docstring(walker.block(lines))
    references = walker.references.of_block(body)
    imports = tuple(walker.function_imports)
    changed = tuple(sorted(vocabulary.changed & vocabulary.shared))
    return Ledger(body, summary(doc), cleaned(doc), references, imports, tuple(unread), changed)


def _docstring(steps: tuple[Step, ...]) -> tuple[str, tuple[Step, ...]]:
    if (
        steps
        and type(first := steps[0]) is ExpressionStatement
        and type(text := first.value) is Const
    ):
        return (text.value, steps[1:]) if isinstance(text.value, str) else ("", steps)
    return "", steps


def _check_order(statement: list[Line]) -> None:
    words = ["@" if line.code[0] == "@" else line.keyword for line in statement]
    is_plain = len(words) == 1 and words[0] not in _NEVER_ALONE
    if not is_plain and not _CLAUSE_ORDER.fullmatch(" ".join(words)):
        raise syntax_error("a clause or decorator is out of place", statement[-1].number)


class _Walker:
    def __init__(self, parsed_lines: Mapping[Line, ParsedLine], vocabulary: Vocabulary) -> None:
        self._parsed_lines = parsed_lines
        self._function_depth = 0
        self._keeps_values = True
        self.references = References(vocabulary)
        self.function_imports: list[Import] = []

    def block(self, lines: list[Line]) -> tuple[Step, ...]:
        steps: list[Step] = []
        for statement in statements(lines):
            parsed = self._parsed_lines[statement[0]]
            if len(statement) == 1 and type(parsed.tree) is cst.SimpleStatementLine:
                parsed.reads_strings = self._keeps_values
                for small in parsed.tree.body:
                    steps += self._small(small, parsed, statement[0].number)
            else:
                _check_order(statement)
                steps += self._compound(statement)
        return tuple(steps)

    def _body(self, line: Line, node: Any) -> tuple[Step, ...]:
        """The block below a header, or what follows it on its line."""
        if line.block:
            return self.block(line.block)
        parsed, smalls = self._parsed_lines[line], getattr(node.body, "body", node.body)
        return tuple([step for small in smalls for step in self._small(small, parsed, line.number)])

    def _clause(self, statement: list[Line], keyword: str) -> tuple[Step, ...]:
        """The body of its `try`, `else` or `finally`, each of which is parsed as an `else`."""
        for line in statement:
            if line.keyword == keyword:
                return self._body(line, self._parsed_lines[line].tree.orelse)
        return ()

    def _compound(self, statement: list[Line]) -> Sequence[Step]:
        line, last = statement[0], statement[-1]
        parsed, at = self._parsed_lines[line], line.number
        node, read = parsed.tree, parsed.expression
        if last.keyword in ("def", "class"):
            marks = [self._parsed_lines[each] for each in statement[:-1]]
            decorators = tuple([m.expression(m.tree.decorators[0].decorator) for m in marks])
            return [(self._function if last.keyword == "def" else self._class)(last, decorators)]
        if line.keyword == "try":
            body = self._clause(statement, "try")
            handlers = tuple(
                [self._handler(each) for each in statement if each.keyword == "except"]
            )
            attempt = Try(at, body, handlers, self._clause(statement, "else"))
            return [attempt, *self._clause(statement, "finally")]
        match type(node).__name__:
            case "If":
                return [If(at, tuple([self._arm(each) for each in statement]))]
            case "For":
                loop = Loop(at, read(node.target), read(node.iter), self._body(line, node))
                return [loop, *self._loop_else(statement)]
            case "While":
                loop = Loop(at, None, read(node.test), self._body(line, node))
                return [loop, *self._loop_else(statement)]
            case "With":
                entered, body = (
                    [_entered(i, parsed, at) for i in node.items],
                    self._body(line, node),
                )
                match entered:
                    case [
                        ExpressionStatement(
                            value=Call(callee="suppress" | "contextlib.suppress") as call
                        )
                    ]:
                        return [Try(at, body, (Arm(at, Display("tuple", call.arguments), ()),))]
                return [*entered, *body]
            case "Match":
                cases = tuple([self._case(each) for each in line.block])
                return [ExpressionStatement(at, read(node.subject)), If(at, cases)]
        raise syntax_error("not valid Python", at)

    def _loop_else(self, statement: list[Line]) -> list[Step]:
        at, body = statement[-1].number, self._clause(statement, "else")
        return [If(at, (Arm(at, UNBROKEN, body),))] if body else []

    def _arm(self, line: Line) -> Arm:
        parsed = self._parsed_lines[line]
        if line.keyword == "else":
            return Arm(line.number, None, self._body(line, parsed.tree.orelse))
        return Arm(line.number, parsed.expression(parsed.tree.test), self._body(line, parsed.tree))

    def _handler(self, line: Line) -> Arm:
        parsed, at = self._parsed_lines[line], line.number
        node = parsed.tree.handlers[0]
        named = (Assign(at, (parsed.expression(node.name.name),), OPAQUE),) if node.name else ()
        caught = parsed.expression(node.type) if node.type else None
        return Arm(at, caught, (*named, *self._body(line, node)))

    def _case(self, line: Line) -> Arm:
        parsed, at = self._parsed_lines[line], line.number
        node = parsed.tree.cases[0]
        names = map(parsed.name, _captures(node.pattern))
        steps: list[Step] = [Assign(at, (name,), OPAQUE) for name in names if name != "_"]
        if node.guard:
            steps.append(ExpressionStatement(at, parsed.expression(node.guard)))
        return Arm(at, Operation("case", (OPAQUE,)), (*steps, *self._body(line, node)))

    def _small(self, node: Any, parsed: ParsedLine, at: int) -> Sequence[Step]:
        read = parsed.expression
        match type(node).__name__:
            case "Assign":
                return [Assign(at, tuple([read(t.target) for t in node.targets]), read(node.value))]
            case "Expr":
                return [ExpressionStatement(at, read(node.value))]
            case "Return":
                return [Exit(at, "return", node.value and read(node.value))]
            case "Raise":
                cause = [ExpressionStatement(at, read(node.cause.item))] if node.cause else []
                return [*cause, Exit(at, "raise", node.exc and read(node.exc))]
            case "Import" | "ImportFrom" | "LazyImport" | "LazyImportFrom":
                imports = _imports(node, parsed, at)
                if self._function_depth:
                    self.function_imports += imports
                return imports
            case "AnnAssign":
                declared = parsed.annotation(node.annotation.annotation)
                return [Assign(at, (read(node.target),), node.value and read(node.value), declared)]
            case "AugAssign":
                target, value = read(node.target), read(node.value)
                if isinstance(target, str) and "." not in target:
                    operation = Operation(operator_of(node.operator), (target, value))
                    return [Assign(at, (target,), operation)]
                return [ExpressionStatement(at, Display("tuple", (target, value)))]
            case "Break":
                return [Exit(at, "break")]
            case "Continue":
                return [Exit(at, "continue")]
            case "Del":
                gone = read(node.target)
                names = gone.items if isinstance(gone, Display) else (gone,)
                plain = tuple([name for name in names if isinstance(name, str) and "." not in name])
                return [ExpressionStatement(at, gone), Names(at, "del", plain)]
            case "Global":
                return [Names(at, "global", tuple([parsed.name(item.name) for item in node.names]))]
            case "Assert":
                return [
                    ExpressionStatement(at, read(part)) for part in (node.test, node.msg) if part
                ]
            case "TypeAlias":
                aliased = Operation("type", (parsed.annotation(node.value),))
                return [Assign(at, (parsed.name(node.name),), aliased)]
        return ()

    def _function(self, line: Line, decorators: tuple[Expr, ...]) -> Function:
        parsed = self._parsed_lines[line]
        node = parsed.tree
        declared, signature, annotations = parsed.parameters(node.params)
        generic = _type_parameters(parsed) if node.type_parameters else ()
        if generic:
            signature = f"[{', '.join(generic)}]{signature}"
        returns = parsed.annotation(node.returns.annotation) if node.returns else None
        if returns is not None:
            signature += f" -> {spell(returns, 120)}"
        known_imports, kept_values = len(self.function_imports), self._keeps_values
        # The function around an inner one still needs its body.
        keeps_body = line.whole or self._function_depth > 0
        self._keeps_values = kept_values and keeps_body
        self._function_depth += 1
        doc, body = _docstring(self._body(line, node))
        self._function_depth -= 1
        self._keeps_values = kept_values
        return Function(
            line.number,
            parsed.name(node.name),
            signature,
            summary(doc) if doc else "",
            self.references.of_function(line.number, declared, annotations, returns, body, generic),
            decorators,
            instance_attributes(declared, annotations, body) if body else (),
            tuple(self.function_imports[known_imports:]),
            node.asynchronous is not None,
            declared if keeps_body else (),
            body if keeps_body else None,
            line.declares,
            line.reaches_out,
        )

    def _class(self, line: Line, decorators: tuple[Expr, ...]) -> ClassStatement:
        parsed = self._parsed_lines[line]
        node = parsed.tree
        bases, keywords = parsed.arguments([*node.bases, *node.keywords])
        doc, body = _docstring(self._body(line, node))
        return ClassStatement(
            line.number,
            parsed.name(node.name),
            bases,
            body,
            summary(doc),
            self.references.of_block(body, in_class=True),
            decorators,
            keywords,
            _type_parameters(parsed) if node.type_parameters else (),
        )


def _entered(item: cst.WithItem, parsed: ParsedLine, at: int) -> Step:
    manager = parsed.expression(item.item)
    if item.asname is None:
        return ExpressionStatement(at, manager)
    return Loop(at, parsed.expression(item.asname.name), Operation("with", (manager,)), ())


def _imports(node: Any, parsed: ParsedLine, at: int) -> list[Import]:
    def text(part: Any) -> str:
        return str(parsed.expression(part)) if part else ""

    def alias(name: cst.ImportAlias) -> str | None:
        return text(name.asname.name) if name.asname else None

    if not hasattr(node, "relative"):
        return [Import(at, text(each.name), None, alias(each)) for each in node.names]
    module = "." * len(node.relative) + text(node.module)
    if type(node.names) is cst.ImportStar:
        return [Import(at, module, "*")]
    return [Import(at, module, text(each.name), alias(each)) for each in node.names]


def _captures(pattern: Any) -> Iterator[cst.Name]:
    if type(pattern) in (cst.MatchAs, cst.MatchStar) and pattern.name:
        yield pattern.name
    if getattr(pattern, "rest", None):
        yield pattern.rest
    for field in ("pattern", "value", "patterns", "elements", "kwds"):
        inner = getattr(pattern, field, None)
        for part in inner if isinstance(inner, (list, tuple)) else [inner]:
            if type(part).__name__.startswith("Match"):
                yield from _captures(part)


def _type_parameters(parsed: ParsedLine) -> tuple[str, ...]:
    texts = []
    for each in parsed.tree.type_parameters.params:
        stars = {cst.TypeVarTuple: "*", cst.ParamSpec: "**"}.get(type(each.param), "")
        bound = getattr(each.param, "bound", None)
        texts.append(
            f"{stars}{parsed.name(each.param.name)}"
            + (f": {spell(parsed.annotation(bound))}" if bound else "")
            + (f" = {spell(parsed.annotation(each.default))}" if each.default else "")
        )
    return tuple(texts)
