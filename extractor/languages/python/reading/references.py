"""Sum up a body: the names that it uses as classes, and the attributes that it sets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from extractor.languages.python.annotations import parameter_names, type_names
from extractor.languages.python.ledger import (
    Assign,
    Attribute,
    Call,
    ClassStatement,
    Comprehension,
    Display,
    Exit,
    Expr,
    ExpressionStatement,
    Function,
    If,
    Import,
    InstanceAttribute,
    Lambda,
    Loop,
    Names,
    Operation,
    Parameter,
    Reference,
    Step,
    Try,
)
from extractor.languages.python.reading.sparing import Vocabulary
from extractor.languages.python.spelling import spell
from extractor.model.cards import UseKind


def flattened(steps: Sequence[Step]) -> Iterator[Step]:
    """The steps of one scope, those within `if`, `try` and loops too."""
    for step in steps:
        yield step
        if type(step) is If:
            for arm in step.arms:
                yield from flattened(arm.body)
        elif type(step) is Try:
            yield from flattened(step.body)
            for arm in step.handlers:
                yield from flattened(arm.body)
            yield from flattened(step.orelse)
        elif type(step) is Loop:
            yield from flattened(step.body)


def target_names(target: Expr | None) -> Iterator[str]:
    if isinstance(target, str):
        yield target
    elif isinstance(target, Display):
        for item in target.items:
            yield from target_names(item)
    elif isinstance(target, Operation) and target.operator == "*x":
        yield from target_names(target.operands[0])


class References:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def of_function(
        self,
        line: int,
        parameters: Sequence[Parameter],
        annotations: Mapping[str, Expr],
        returns: Expr | None,
        body: Sequence[Step],
        type_parameters: Sequence[str],
    ) -> tuple[Reference, ...]:
        if not (body or annotations or returns or any(p.default for p in parameters)):
            return ()
        found = [Reference("takes", n, line) for a in annotations.values() for n in type_names(a)]
        found += [Reference("returns", name, line) for name in type_names(returns)]
        for target, step in _own_attributes(parameters, body):
            declared = step.annotation or _annotation_of(step, annotations)
            found += [Reference("holds", n, step.line, target) for n in type_names(declared)]
        if type_parameters:
            hidden = parameter_names(type_parameters)
            found = [reference for reference in found if reference.name not in hidden]
        collector = _Collector(self._vocabulary, parameters[0].name if parameters else None)
        collector.in_function(parameters, body)
        collector.add_defaults(line, parameters)
        return tuple(dict.fromkeys(found + collector.found))

    def of_block(self, body: Sequence[Step], *, in_class: bool = False) -> tuple[Reference, ...]:
        """For the statements of a module or a class. Its functions have their own."""
        collector = _Collector(self._vocabulary, None, in_class=in_class)
        for step in flattened(body):
            collector.add_step(step)
        return tuple(dict.fromkeys(collector.found))


class _Collector:
    def __init__(self, vocabulary: Vocabulary, own: str | None, *, in_class: bool = False) -> None:
        self.found: list[Reference] = []
        self._vocabulary, self._own, self._in_class = vocabulary, own, in_class
        self._in_function = False
        self._bound: set[str] = set()
        self._line = 0

    def in_function(self, parameters: Sequence[Parameter], body: Sequence[Step]) -> list[Reference]:
        """Those that no local variable hides. A name that it imports is none."""
        self._in_function = True
        self._bound = {parameter.name for parameter in parameters}
        not_local: set[str] = set()
        for step in flattened(body):
            self.add_step(step)
            if type(step) is Import:
                not_local.add(step.binds)
            elif type(step) is Names:
                (not_local if step.keyword == "global" else self._bound).update(step.names)
            elif type(step) is Function:
                inner = _Collector(self._vocabulary, None)
                self.found += inner.in_function(step.parameters, step.body or ())
        self._hide(self._bound - not_local, 0)
        return self.found

    def add_defaults(self, line: int, parameters: Sequence[Parameter]) -> None:
        self._line = line
        for parameter in parameters:
            if parameter.default is not None:
                self._calls(parameter.default)

    def _hide(self, names: set[str], start: int) -> None:
        kept = [r for r in self.found[start:] if r.name.partition(".")[0] not in names]
        self.found[start:] = kept

    def add_step(self, step: Step) -> None:
        self._line = step.line
        match step:
            case Assign():
                self._assignment(step)
            case ExpressionStatement():
                self._calls(step.value)
            case Exit(keyword="raise", value=Call(callee=str() as raised) as call):
                self._add("raises", raised)
                self._each([*call.arguments, *(keyword.value for keyword in call.keywords)])
            case Exit(keyword="raise", value=str() as raised):
                self._add("raises", raised)
            case Exit():
                self._calls(step.value)
            case If() | Try():
                for arm in step.arms if isinstance(step, If) else step.handlers:
                    self._line = arm.line
                    for caught in target_names(arm.test) if isinstance(step, Try) else ():
                        self._add("catches", caught)
                    self._calls(arm.test)
            case Loop():
                self._bound.update(target_names(step.target))
                self._each([step.target, step.source])
            case Function():
                self._bound.add(step.name)
                self._each(step.decorators)
                if self._in_function:
                    self.add_defaults(step.line, step.parameters)
            case ClassStatement():
                self._bound.add(step.name)
                self._each([*step.decorators, *step.bases])

    def _assignment(self, step: Assign) -> None:
        for target in step.targets:
            self._bound.update(target_names(target))
        self._each([*step.targets, step.value])
        self._hold(step.targets[0], step.value, step.annotation)

    def _hold(self, holder: Expr, value: Expr | None, annotation: Expr | None = None) -> None:
        if type(holder) is str:
            owner, _, attribute = holder.rpartition(".")
            if self._in_class and not owner:
                for name in type_names(annotation):
                    self._add("holds", name, via=attribute)
            elif owner != self._own:
                return
            for call in _possible_calls(value):
                if callee := self._callee(call):
                    self._add("holds", callee, via=attribute)
        elif type(holder) is Display and type(value) is Display and value.kind == "tuple":
            pairs = zip(holder.items, value.items, strict=False)
            for target, item in pairs if len(holder.items) == len(value.items) else ():
                self._hold(target, item)

    def _add(self, kind: UseKind, name: str, via: str = "") -> None:
        self.found.append(Reference(kind, name, self._line, via))

    def _callee(self, call: Call) -> str | None:
        """The called name, if it can be a class or make one."""
        match call.callee:
            case "type":
                return "type" if _argument_count(call) == 3 else None
            case Call(callee="type") if len(call.arguments) == 3:
                second = call.arguments[1]
                return "type" if isinstance(second, Display) and second.kind == "tuple" else None
            case (str() as name) | Operation(operator="[]", operands=(str() as name, _)):
                known = self._vocabulary
                is_shared = known.has_star or name.partition(".")[0] in known.shared
                return name if is_shared or not self._in_function else None
        return None

    def _each(self, exprs: Iterable[Expr | None]) -> None:
        for expr in exprs:
            if type(expr) is not str:
                self._calls(expr)

    def _calls(self, expr: Expr | None) -> None:
        match expr:
            case Call():
                if callee := self._callee(expr):
                    self._add("constructs", callee)
                self._each([expr.callee, *expr.arguments, *[k.value for k in expr.keywords]])
            case Operation(operator="f"):
                pass  # The scan does not see into strings, so neither may this.
            case Operation():
                if expr.operator == ":=":
                    self._bound.update(target_names(expr.operands[0]))
                self._each(expr.operands)
            case Display():
                self._each(expr.items)
            case Attribute():
                self._calls(expr.owner)
            case Comprehension():
                self._calls(expr.clauses[0].source)
                start = len(self.found)
                self._each([expr.element, *(clause.source for clause in expr.clauses[1:])])
                self._each(condition for clause in expr.clauses for condition in clause.conditions)
                self._hide(
                    {n for clause in expr.clauses for n in target_names(clause.target)}, start
                )
            case Lambda():
                start = len(self.found)
                self._calls(expr.body)
                self._hide({parameter.name for parameter in expr.parameters}, start)


def _possible_calls(value: Expr | None) -> list[Call]:
    """The calls whose result it may be: `given or Clock()`, `Fast() if hurried else Slow()`."""
    if type(value) is Operation and value.operator in ("or", "if"):
        choices = value.operands[::2] if value.operator == "if" else value.operands
        return [call for choice in choices for call in _possible_calls(choice)]
    return [value] if type(value) is Call else []


def _argument_count(call: Call) -> int:
    if any(isinstance(each, Operation) and each.operator == "*x" for each in call.arguments):
        return 3
    return len(call.arguments)


def instance_attributes(
    parameters: Sequence[Parameter], annotations: Mapping[str, Expr], body: Sequence[Step]
) -> tuple[InstanceAttribute, ...]:
    found: dict[str, InstanceAttribute] = {}
    for name, step in _own_attributes(parameters, body):
        declared = step.annotation or _annotation_of(step, annotations)
        callee = step.value.callee if isinstance(step.value, Call) else None
        is_sole = isinstance(step.targets[0], str) and isinstance(callee, str)
        if name not in found or (declared and not found[name].type):
            constructor = str(callee) if is_sole else None
            found[name] = InstanceAttribute(
                name, spell(declared) if declared else None, constructor
            )
    return tuple(found.values())


def _own_attributes(
    parameters: Sequence[Parameter], body: Sequence[Step]
) -> Iterator[tuple[str, Assign]]:
    """Assignments to `self.name`, whatever the first parameter is called."""
    own = parameters[0].name if parameters else None
    for step in flattened(body):
        if type(step) is Assign:
            for target in step.targets:
                for name in target_names(target):
                    owner, _, attribute = name.rpartition(".")
                    if owner == own:
                        yield attribute, step


def _annotation_of(step: Assign, annotations: Mapping[str, Expr]) -> Expr | None:
    """For `self.name = parameter`, the parameter's."""
    is_plain = isinstance(step.targets[0], str) and isinstance(step.value, str)
    return annotations.get(str(step.value)) if is_plain else None
