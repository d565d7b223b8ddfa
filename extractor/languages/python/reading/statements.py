"""The one walk: lines and their trees as the ledger's steps."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

import libcst as cst
from msgspec import Raw, Struct

from extractor.languages.python.deprecation import deprecation_note
from extractor.languages.python.docstrings import cleaned, summary
from extractor.languages.python.ledger import (
    OPAQUE,
    UNBROKEN,
    Arm,
    Assign,
    Attribute,
    Body,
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
    InstanceAttribute,
    Ledger,
    Loop,
    Names,
    Operation,
    Step,
    Try,
    TypeParameter,
    encoded,
)
from extractor.languages.python.reading import functions
from extractor.languages.python.reading.expressions import Mentions, ParsedLine, operator_of
from extractor.languages.python.reading.lines import Line, Source, syntax_error
from extractor.languages.python.reading.secrets import is_secret_target

_CLAUSE_ORDER = re.compile(
    r"(@ )*(def|class)|if( elif)*( else)?|(for|while)( else)?"
    r"|try(( except)+( else)?( finally)?| finally)"
)
_MAY_STAND_ALONE = frozenset(["class", "def", "for", "if", "while", "with"])
_CLAUSES = frozenset(["elif", "else", "except", "finally"])
_NEVER_ALONE = _CLAUSES | {"@", "try"}
_BINDS_GLOBALS = re.compile(r"global(?:s\(|\s)|modules\[")
_DYNAMIC_NAMES = (
    "globals(",
    "sys.modules[__name__",
    "\nlocals(",
    "\nvars(",
    "\nexec(",
    "__path__ =",
    "__path__=",
    "declare_namespace",
)
_NEEDS_NO_INSTANCE = re.compile("classmethod|staticmethod")


def walk(source: Source, parsed_lines: Mapping[Line, ParsedLine], mentions: Mentions) -> Ledger:
    walker = _Walker(source, parsed_lines, mentions)
    doc, body = _docstring(walker.block(source.lines))
    code = "\n" + "\n".join(walker.codes)
    changed = tuple(sorted(walker.changed & functions.Survey(body).local_names))
    return Ledger(
        body,
        summary(doc),
        cleaned(doc),
        changed,
        tuple(sorted(walker.global_names)),
        any(text in code for text in _DYNAMIC_NAMES),
        tuple(mentions.unread),
        tuple(walker.bodies),
        tuple(dict.fromkeys(mentions.words)),
    )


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


class _Enclosing(Struct):
    """A class or function that the walk is in."""

    is_class: bool
    own: str | None
    """The name of a method's first parameter."""
    attributes: list[InstanceAttribute]
    """What the functions within a method assign to that."""


class _Walker:
    def __init__(
        self, source: Source, parsed_lines: Mapping[Line, ParsedLine], mentions: Mentions
    ) -> None:
        self.codes = [line.code for line in source.in_order]
        self._positions = dict(zip(source.in_order, count()))
        self.bodies: list[Body] = []
        self.changed: set[str] = set()
        self._parsed_lines, self._mentions = parsed_lines, mentions
        self.global_names: set[str] = set()
        self._imports: list[Import] = []
        self._class_count = self._function_depth = 0
        self._function_name = ""
        self._enclosing: list[_Enclosing] = []

    def block(self, lines: list[Line]) -> tuple[Step, ...]:
        steps: list[Step] = []
        statement: list[Line] = []  # A header with its further clauses, or with its decorators.
        for line in lines:
            if statement and line.keyword not in _CLAUSES and statement[-1].code[0] != "@":
                steps += self._compound(statement)
                statement = []
            parsed = self._parsed_lines[line]
            if statement or type(parsed.tree) is not cst.SimpleStatementLine:
                statement.append(line)
            else:
                for small in parsed.tree.body:
                    steps += self._small(small, parsed, line.number)
        if statement:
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
        if line is not last or line.keyword not in _MAY_STAND_ALONE:
            _check_order(statement)
        if last.keyword in ("def", "class"):
            decorators = () if line is last else tuple(map(self._decorator, statement[:-1]))
            return [(self._function if last.keyword == "def" else self._class)(last, decorators)]
        parsed, at = self._parsed_lines[line], line.number
        node, read = parsed.tree, parsed.expression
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
                loop = Loop(at, parsed.target(node.target), read(node.iter), self._body(line, node))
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
                subject = read(node.subject)
                cases = tuple([self._case(each, subject) for each in line.block])
                return [ExpressionStatement(at, subject), If(at, cases)]
        raise syntax_error("not valid Python", at)

    def _decorator(self, line: Line) -> Expr:
        parsed = self._parsed_lines[line]
        return parsed.expression(parsed.tree.decorators[0].decorator)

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
        named = (Assign(at, (parsed.name(node.name.name),), OPAQUE),) if node.name else ()
        caught = parsed.expression(node.type) if node.type else None
        return Arm(at, caught, (*named, *self._body(line, node)))

    def _case(self, line: Line, subject: Expr) -> Arm:
        parsed, at = self._parsed_lines[line], line.number
        node = parsed.tree.cases[0]
        names = map(parsed.name, _captures(node.pattern))
        steps: list[Step] = [Assign(at, (name,), OPAQUE) for name in names if name != "_"]
        steps += [
            ExpressionStatement(at, parsed.expression(each)) for each in _compared(node.pattern)
        ]
        for each in _subpatterns(node.pattern):
            for keyword in each.kwds if type(each) is cst.MatchClass else ():
                matched = Operation("instance", (parsed.expression(each.cls),))
                steps.append(ExpressionStatement(at, Attribute(matched, parsed.name(keyword.key))))
        test: Expr | None = Operation("case", (OPAQUE,))
        if node.guard:
            steps.append(ExpressionStatement(at, parsed.expression(node.guard)))
        elif type(node.pattern) is cst.MatchAs and not node.pattern.pattern:
            test = None
        elif type(subject) is str and (texts := _texts_matched(node.pattern, parsed)):
            test = Operation("in", (subject, Display("tuple", texts)))
        return Arm(at, test, (*steps, *self._body(line, node)))

    def _small(self, node: Any, parsed: ParsedLine, at: int) -> Sequence[Step]:
        read = parsed.expression
        match type(node).__name__:
            case "Assign":
                targets: tuple[Expr, ...] = ()
                for each in node.targets:
                    targets += (parsed.target(each.target),)
                named = max(targets, key=is_secret_target) if targets[1:] else targets[0]
                return [Assign(at, targets, parsed.value(named, node.value))]
            case "Expr":
                return [ExpressionStatement(at, read(node.value))]
            case "Return":
                return [
                    Exit(at, "return", node.value and parsed.value(self._function_name, node.value))
                ]
            case "Raise":
                cause = [ExpressionStatement(at, read(node.cause.item))] if node.cause else []
                return [*cause, Exit(at, "raise", node.exc and read(node.exc))]
            case "Import" | "ImportFrom" | "LazyImport" | "LazyImportFrom":
                imports = _imports(node, parsed, at)
                self._imports += imports
                return imports
            case "AnnAssign":
                declared = parsed.annotation(node.annotation.annotation)
                target = parsed.target(node.target)
                value = node.value and parsed.value(target, node.value, 0, declared)
                return [Assign(at, (target,), value, declared, parsed.has_quoted_types)]
            case "AugAssign":
                target = parsed.target(node.target)
                value = parsed.value(target, node.value)
                if isinstance(target, str) and "." not in target:
                    operation = Operation(operator_of(node.operator), (target, value))
                    return [Assign(at, (target,), operation)]
                return [ExpressionStatement(at, Display("tuple", (target, value)))]
            case "Break":
                return [Exit(at, "break")]
            case "Continue":
                return [Exit(at, "continue")]
            case "Del":
                gone = parsed.target(node.target)
                names = gone.items if isinstance(gone, Display) else (gone,)
                plain = tuple([name for name in names if isinstance(name, str) and "." not in name])
                return [ExpressionStatement(at, gone), Names(at, "del", plain)]
            case "Global":
                shared = tuple([parsed.name(item.name) for item in node.names])
                self.global_names.update(shared)
                return [Names(at, "global", shared)]
            case "Nonlocal":
                return [
                    Names(at, "nonlocal", tuple([parsed.name(item.name) for item in node.names]))
                ]
            case "Assert":
                return [
                    ExpressionStatement(at, read(part)) for part in (node.test, node.msg) if part
                ]
            case "TypeAlias":
                aliased = Operation("type", (parsed.annotation(node.value),))
                return [Assign(at, (parsed.name(node.name),), aliased)]
        return ()

    def _function(self, line: Line, decorators: tuple[Expr, ...]) -> Function:
        parsed, mentions = self._parsed_lines[line], self._mentions
        node = parsed.tree
        parameters = parsed.parameters(node.params)
        returns = parsed.annotation(node.returns.annotation) if node.returns else None
        names = [parameter.name for parameter in parameters]
        around = self._enclosing[-1] if self._enclosing else None
        is_closure = around is not None and not around.is_class
        if around and is_closure and around.own not in names:
            scope = around
        else:
            scope = _Enclosing(False, names[0] if names else None, [])
        callees, imports, classes = len(mentions.callees), len(self._imports), self._class_count
        bound_outside, mentions.bound = mentions.bound, []
        words_outside, mentions.words = mentions.words, []

        self._enclosing.append(scope)
        self._function_depth += 1
        outer_name, self._function_name = self._function_name, parsed.name(node.name)
        secrets = len(mentions.secrets.found)
        doc, body = _docstring(self._body(line, node))
        del mentions.secrets.found[secrets:]  # No design shows what is within a body.
        self._function_name = outer_name
        self._function_depth -= 1
        self._enclosing.pop()

        survey = functions.Survey(body)
        local = survey.local_names.union(names, mentions.bound)
        words = dict.fromkeys(mentions.words)
        mentions.bound, mentions.words = bound_outside, words_outside
        if self._function_depth:
            words_outside += words
        if survey.changed:
            self.changed |= survey.changed - local
        attributes: list[InstanceAttribute] = []
        if scope.own and survey.stores:
            attributes += functions.assigned_attributes(scope.own, parameters, survey.stores, local)
        if scope is around:
            around.attributes.extend([InstanceAttribute(a.line, a.name) for a in attributes])
            attributes = []
        else:
            attributes += scope.attributes
        last = line
        while last.block:
            last = last.block[-1]
        lines = self.codes[self._positions[line] : self._positions[last] + 1]
        code = "\n".join(lines)
        if around is None and parsed.name(node.name) in ("__getattr__", "__dir__"):
            # They add to `globals()` only what they serve anyway.
            self.codes[self._positions[line] : self._positions[last] + 1] = [""] * len(lines)
        self.bodies.append(
            Body(
                Raw(encoded(body)),
                len(lines),
                tuple(sorted(local)),
                tuple(dict.fromkeys(mentions.callees[callees:])),
                tuple(self._imports[imports:]),
                bool(around and around.is_class)
                and not (decorators and _NEEDS_NO_INSTANCE.search(str(decorators))),
                functions.returns_an_object(survey.returned),
                self._class_count > classes,
                ("global" in code or "modules[" in code)
                and _BINDS_GLOBALS.search(code) is not None,
                self._function_depth > 0,
                tuple([word for word in words if word not in local]),
                any(type(each) is Display and each.kind == "tuple" for each in survey.returned),
            )
        )
        first = summary(doc) if doc else ""
        may_warn = "warn" in code or "deprecat" in code
        return Function(
            line.number,
            parsed.name(node.name),
            len(self.bodies) - 1,
            parameters,
            returns,
            first,
            decorators,
            tuple(attributes),
            node.asynchronous is not None,
            _type_parameters(parsed) if node.type_parameters else (),
            "NotImplementedError" in code and functions.only_raises_not_implemented(body),
            functions.sure_warning(body) if may_warn else None,
            deprecation_note(doc) if doc else None,
            "setattr" in code or "__dict__" in code or "vars(" in code,
            "yield" in code and functions.yields(body),
            functions.parameter_warnings(body, parameters) if may_warn else (),
            cleaned(doc) if doc.strip() != first else "",
            parsed.has_quoted_types,
        )

    def _class(self, line: Line, decorators: tuple[Expr, ...]) -> ClassStatement:
        parsed = self._parsed_lines[line]
        node = parsed.tree
        bases, keywords = parsed.arguments([*node.bases, *node.keywords])
        self._class_count += 1
        self._enclosing.append(_Enclosing(True, None, []))
        doc, body = _docstring(self._body(line, node))
        self._enclosing.pop()
        return ClassStatement(
            line.number,
            parsed.name(node.name),
            bases,
            body,
            cleaned(doc) if doc else "",
            decorators,
            keywords,
            _type_parameters(parsed) if node.type_parameters else (),
        )


def _entered(item: cst.WithItem, parsed: ParsedLine, at: int) -> Step:
    manager = parsed.expression(item.item)
    if item.asname is None:
        return ExpressionStatement(at, manager)
    return Loop(at, parsed.target(item.asname.name), Operation("with", (manager,)), ())


def _imports(node: Any, parsed: ParsedLine, at: int) -> list[Import]:
    def text(part: Any) -> str:
        return parsed.dotted_name(part) if part else ""

    def alias(name: cst.ImportAlias) -> str | None:
        return parsed.name(name.asname.name) if name.asname else None

    if not hasattr(node, "relative"):
        return [Import(at, text(each.name), None, alias(each)) for each in node.names]
    module = "." * len(node.relative) + text(node.module)
    if type(node.names) is cst.ImportStar:
        return [Import(at, module, "*")]
    return [Import(at, module, text(each.name), alias(each)) for each in node.names]


def _subpatterns(pattern: Any) -> Iterator[Any]:
    """The pattern, and each one within it."""
    yield pattern
    for field in ("pattern", "value", "patterns", "elements", "kwds"):
        inner = getattr(pattern, field, None)
        for part in inner if isinstance(inner, (list, tuple)) else [inner]:
            if type(part).__name__.startswith("Match"):
                yield from _subpatterns(part)


def _captures(pattern: Any) -> Iterator[cst.Name]:
    for each in _subpatterns(pattern):
        if type(each) in (cst.MatchAs, cst.MatchStar) and each.name:
            yield each.name
        if getattr(each, "rest", None):
            yield each.rest


def _compared(pattern: Any) -> Iterator[cst.BaseExpression]:
    """The classes and values that a pattern names."""
    for each in _subpatterns(pattern):
        if type(each) is cst.MatchClass:
            yield each.cls
        elif type(each) is cst.MatchValue:
            yield each.value


def _texts_matched(pattern: Any, parsed: ParsedLine) -> tuple[Expr, ...]:
    """Those of `case "a" | "b"`. Nothing for any other pattern."""
    options = (
        [each.pattern for each in pattern.patterns] if type(pattern) is cst.MatchOr else [pattern]
    )
    values = [parsed.expression(each.value) for each in options if type(each) is cst.MatchValue]
    return tuple(values) if [type(each) for each in values] == [Const] * len(options) else ()


def _type_parameters(parsed: ParsedLine) -> tuple[TypeParameter, ...]:
    found = []
    for each in parsed.tree.type_parameters.params:
        stars = {cst.TypeVarTuple: "*", cst.ParamSpec: "**"}.get(type(each.param), "")
        bound = getattr(each.param, "bound", None)
        default = parsed.annotation(each.default) if each.default else None
        if default is not None and each.star:
            default = Operation("*x", (default,))
        found.append(
            TypeParameter(
                parsed.name(each.param.name), stars, bound and parsed.annotation(bound), default
            )
        )
    return tuple(found)
