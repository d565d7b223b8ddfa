"""The one walk over libcst's tree: statements as the ledger's steps."""

from collections.abc import Iterator, Sequence
from typing import Any

import libcst as cst

from extractor.languages.python.docstrings import cleaned, summary
from extractor.languages.python.ledger import (
    OPAQUE,
    Arm,
    Assign,
    ClassStatement,
    Const,
    Display,
    Do,
    Exit,
    Expr,
    Function,
    If,
    Import,
    Ledger,
    Loop,
    Loss,
    Names,
    Operation,
    Step,
    Try,
)
from extractor.languages.python.reading.expressions import (
    annotation,
    arguments,
    expression,
    operator_of,
    parameters,
)
from extractor.languages.python.reading.lines import Line, in_order
from extractor.languages.python.reading.references import References, instance_attributes
from extractor.languages.python.reading.sparing import Vocabulary
from extractor.languages.python.spelling import spell


def walk(
    module: cst.Module, lines: list[Line], vocabulary: Vocabulary, losses: Sequence[Loss] = ()
) -> Ledger:
    walker = _Walker(lines, vocabulary)
    doc, body = _docstring(walker.block(module))
    references = walker.references.of_block(body)
    imports = tuple(walker.function_imports)
    return Ledger(body, summary(doc), cleaned(doc), references, imports, tuple(losses))


def _docstring(steps: tuple[Step, ...]) -> tuple[str, tuple[Step, ...]]:
    match steps:
        case (Do(value=Const(value=str() as text)), *_):
            return text, steps[1:]
    return "", steps


class _Walker:
    """Takes one line for each statement, clause and decorator."""

    def __init__(self, lines: list[Line], vocabulary: Vocabulary) -> None:
        self._lines = in_order(lines)
        self._line = 0
        self._function_depth = 0
        self.references = References(vocabulary)
        self.function_imports: list[Import] = []

    def _next(self) -> Line:
        line = next(self._lines)
        self._line = line.number
        return line

    def block(self, node: Any) -> tuple[Step, ...]:
        if type(node) is cst.SimpleStatementSuite:  # On its header's line.
            return tuple([step for small in node.body for step in self._small(small)])
        return tuple([step for statement in node.body for step in self._statement(statement)])

    def _clause(self, node: Any) -> tuple[Step, ...]:
        if node is None:
            return ()
        self._next()
        return self.block(node.body)

    def _statement(self, node: Any) -> Sequence[Step]:
        decorators = []
        for decorator in getattr(node, "decorators", ()):
            self._next()
            decorators.append(expression(decorator.decorator))
        line = self._next()
        at = line.number
        match type(node).__name__:
            case "SimpleStatementLine":
                return [step for small in node.body for step in self._small(small)]
            case "FunctionDef":
                return [self._function(node, line, tuple(decorators))]
            case "ClassDef":
                return [self._class(node, at, tuple(decorators))]
            case "If":
                return [If(at, tuple(self._arms(node, at)))]
            case "Try" | "TryStar":
                body = self.block(node.body)
                handlers = tuple([self._handler(handler) for handler in node.handlers])
                attempt = Try(at, body, handlers, self._clause(node.orelse))
                return [attempt, *self._clause(node.finalbody)]
            case "For":
                loop = Loop(
                    at, expression(node.target), expression(node.iter), self.block(node.body)
                )
                return [loop, *self._clause(node.orelse)]
            case "While":
                loop = Loop(at, None, expression(node.test), self.block(node.body))
                return [loop, *self._clause(node.orelse)]
            case "With":
                return [*(_entered(item, at) for item in node.items), *self.block(node.body)]
            case _:
                cases = tuple([self._case(case) for case in node.cases])
                return [Do(at, expression(node.subject)), If(at, cases)]

    def _arms(self, node: Any, at: int) -> Iterator[Arm]:
        while type(node) is cst.If:
            yield Arm(at, expression(node.test), self.block(node.body))
            if node := node.orelse:
                at = self._next().number
        if node:
            yield Arm(at, None, self.block(node.body))

    def _handler(self, node: Any) -> Arm:
        at = self._next().number
        named = (Assign(at, (expression(node.name.name),), OPAQUE),) if node.name else ()
        return Arm(at, node.type and expression(node.type), (*named, *self.block(node.body)))

    def _case(self, node: cst.MatchCase) -> Arm:
        at = self._next().number
        steps: list[Step] = [Assign(at, (name,), OPAQUE) for name in _captures(node.pattern)]
        if node.guard:
            steps.append(Do(at, expression(node.guard)))
        return Arm(at, Operation("case", (OPAQUE,)), (*steps, *self.block(node.body)))

    def _small(self, node: Any) -> Sequence[Step]:
        at = self._line
        match type(node).__name__:
            case "Assign":
                targets = tuple([expression(each.target) for each in node.targets])
                return [Assign(at, targets, expression(node.value))]
            case "Expr":
                return [Do(at, expression(node.value))]
            case "Return":
                return [Exit(at, "return", node.value and expression(node.value))]
            case "Raise":
                cause = [Do(at, expression(node.cause.item))] if node.cause else []
                return [*cause, Exit(at, "raise", node.exc and expression(node.exc))]
            case "Import" | "ImportFrom" | "LazyImport" | "LazyImportFrom":
                imports = list(_imports(node, at))
                if self._function_depth:
                    self.function_imports += imports
                return imports
            case "AnnAssign":
                value = node.value and expression(node.value)
                declared = annotation(node.annotation.annotation)
                return [Assign(at, (expression(node.target),), value, declared)]
            case "AugAssign":
                target = expression(node.target)
                operands = (target if isinstance(target, str) else OPAQUE, expression(node.value))
                if isinstance(target, str) and "." not in target:
                    return [Assign(at, (target,), Operation(operator_of(node.operator), operands))]
                return [Do(at, Display("tuple", (target, operands[1])))]
            case "Break":
                return [Exit(at, "break")]
            case "Continue":
                return [Exit(at, "continue")]
            case "Del":
                gone = expression(node.target)
                names = gone.items if isinstance(gone, Display) else (gone,)
                plain = tuple([name for name in names if isinstance(name, str) and "." not in name])
                return [Do(at, gone), Names(at, "del", plain)]
            case "Global":
                return [Names(at, "global", tuple([item.name.value for item in node.names]))]
            case "Assert":
                return [Do(at, expression(part)) for part in (node.test, node.msg) if part]
            case "TypeAlias":
                return [
                    Assign(at, (node.name.value,), Operation("type", (annotation(node.value),)))
                ]
        return []

    def _function(
        self, node: cst.FunctionDef, line: Line, decorators: tuple[Expr, ...]
    ) -> Function:
        declared, signature, annotations = parameters(node.params)
        generic = _type_parameters(node)
        if generic:
            signature = f"[{', '.join(generic)}]{signature}"
        returns = annotation(node.returns.annotation) if node.returns else None
        if returns is not None:
            signature += f" -> {spell(returns, 120)}"
        known_imports = len(self.function_imports)
        self._function_depth += 1
        doc, body = _docstring(self.block(node.body))
        self._function_depth -= 1
        is_inner = self._function_depth > 0  # The function around it still needs its body.
        return Function(
            line.number,
            node.name.value,
            signature,
            summary(doc) if doc else "",
            self.references.of_function(line.number, declared, annotations, returns, body, generic),
            decorators,
            instance_attributes(declared, annotations, body),
            tuple(self.function_imports[known_imports:]),
            node.asynchronous is not None,
            declared if line.whole or is_inner else (),
            body if line.whole or is_inner else None,
            line.declares,
        )

    def _class(self, node: cst.ClassDef, at: int, decorators: tuple[Expr, ...]) -> ClassStatement:
        bases, keywords = arguments([*node.bases, *node.keywords])
        doc, body = _docstring(self.block(node.body))
        return ClassStatement(
            at,
            node.name.value,
            bases,
            body,
            summary(doc),
            self.references.of_block(body, in_class=True),
            decorators,
            keywords,
            _type_parameters(node),
        )


def _entered(item: cst.WithItem, at: int) -> Step:
    manager = expression(item.item)
    if item.asname is None:
        return Do(at, manager)
    return Loop(at, expression(item.asname.name), Operation("with", (manager,)), ())


def _imports(node: Any, at: int) -> Iterator[Import]:
    def alias(name: cst.ImportAlias) -> str | None:
        return str(expression(name.asname.name)) if name.asname else None

    if not hasattr(node, "relative"):
        yield from (Import(at, str(expression(n.name)), None, alias(n)) for n in node.names)
        return
    module = "." * len(node.relative) + (str(expression(node.module)) if node.module else "")
    if isinstance(node.names, cst.ImportStar):
        yield Import(at, module, "*")
    else:
        yield from (Import(at, module, str(expression(n.name)), alias(n)) for n in node.names)


def _captures(pattern: Any) -> Iterator[str]:
    if type(pattern) in (cst.MatchAs, cst.MatchStar) and pattern.name:
        yield pattern.name.value
    if getattr(pattern, "rest", None):
        yield pattern.rest.value
    for field in ("pattern", "value", "patterns", "elements", "kwds"):
        inner = getattr(pattern, field, None)
        for part in inner if isinstance(inner, (list, tuple)) else [inner]:
            if type(part).__name__.startswith("Match"):
                yield from _captures(part)


def _type_parameters(node: cst.ClassDef | cst.FunctionDef) -> tuple[str, ...]:
    texts = []
    for each in node.type_parameters.params if node.type_parameters else ():
        stars = {cst.TypeVarTuple: "*", cst.ParamSpec: "**"}.get(type(each.param), "")
        bound = getattr(each.param, "bound", None)
        texts.append(
            f"{stars}{each.param.name.value}"
            + (f": {spell(annotation(bound))}" if bound else "")
            + (f" = {spell(annotation(each.default))}" if each.default else "")
        )
    return tuple(texts)
