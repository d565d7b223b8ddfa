"""What a function's body says about the function itself, and about its class."""

import re
from collections.abc import Collection, Iterator, Sequence

from extractor.languages.python.ledger import (
    OPAQUE,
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
    InstanceAttribute,
    Keyword,
    Loop,
    Names,
    Operation,
    Parameter,
    Step,
    blocks_of,
    flattened,
    generic_origin,
    parts_of,
    target_names,
)

_CHANGE_A_CONTAINER = frozenset(
    ["add", "append", "extend", "insert", "pop", "remove", "setdefault", "update"]
)
_WARNS = re.compile(r"(warnings\.)?warn|_warn\w*|warn_\w+|(?!log|self\.)[\w.]*deprecat\w*")


class Survey:
    """What one pass over the steps of a scope finds, within `if`, `try` and loops too."""

    __slots__ = ("_shared", "changed", "local_names", "returned", "stores")

    def __init__(self, steps: Sequence[Step]) -> None:
        self.local_names: set[str] = set()
        self.stores: list[Assign | Loop] = []
        """Those that assign to an attribute."""
        self.changed: set[str] = set()
        """The names in statements such as `ERRORS.append(x)` and `CODES[x] = y`."""
        self.returned: list[Expr | None] = []
        self._shared: tuple[str, ...] = ()
        self._add(steps)
        self.local_names.difference_update(self._shared)

    def _add(self, steps: Sequence[Step]) -> None:
        for step in steps:
            if type(step) is Assign:
                first = step.targets[0]
                if type(first) is str and "." not in first and len(step.targets) == 1:
                    self.local_names.add(first)
                    continue
                self._store(step, step.targets)
                if type(first) is Operation:
                    self.changed.update(target_names(first.operands[0]))
            elif type(step) is Exit:
                if step.keyword == "return":
                    self.returned.append(step.value)
            elif type(step) is ExpressionStatement:
                if type(step.value) is Call and type(step.value.callee) is str:
                    owner, _, method = step.value.callee.partition(".")
                    if method in _CHANGE_A_CONTAINER:
                        self.changed.add(owner)
            elif type(step) is If:
                for arm in step.arms:
                    self._add(arm.body)
            elif type(step) is Function or type(step) is ClassStatement:
                self.local_names.add(step.name)
            elif type(step) is Import:
                self.local_names.add(step.binds)
            elif type(step) is Names:
                if step.keyword == "del":
                    self.local_names.update(step.names)
                else:
                    self._shared += step.names
            else:
                if type(step) is Loop:
                    self._store(step, (step.target,))
                for block in blocks_of(step):
                    self._add(block)

    def _store(self, step: Assign | Loop, targets: Sequence[Expr | None]) -> None:
        names = [name for target in targets for name in target_names(target)]
        plain = [name for name in names if "." not in name]
        self.local_names.update(plain)
        if len(plain) < len(names):
            self.stores.append(step)


def assigned_attributes(
    own: str,
    parameters: Sequence[Parameter],
    stores: Sequence[Assign | Loop],
    local: Collection[str],
) -> Iterator[InstanceAttribute]:
    """Each assignment to an attribute of the variable `own`, which is usually `self`."""
    annotations = {
        each.name: each.annotation
        for each in parameters
        if each.annotation and each.kind[:1] != "*"
    }
    for step in stores:
        if isinstance(step, Assign):
            pairs = [pair for target in step.targets for pair in _paired(target, step.value)]
            declared = step.annotation
        else:
            pairs, declared = list(_paired(step.target, OPAQUE)), None
        for target, value in pairs:
            owner, _, name = target.rpartition(".")
            if owner == own:
                annotation = declared or (annotations.get(value) if type(value) is str else None)
                called = value.callee if type(value) is Call else None
                named = generic_origin(called)
                is_global = type(named) is str and named.partition(".")[0] not in local
                yield InstanceAttribute(step.line, name, annotation, called if is_global else None)


def _paired(target: Expr | None, value: Expr | None) -> Iterator[tuple[str, Expr | None]]:
    """Each name in the target, with its part of the value."""
    if type(target) is str:
        yield target, value
    elif (
        type(target) is Display and type(value) is Display and len(target.items) == len(value.items)
    ):
        for part, item in zip(target.items, value.items, strict=True):
            yield from _paired(part, item)
    else:
        yield from ((name, OPAQUE) for name in target_names(target))


def yields(body: Sequence[Step]) -> bool:
    """A function within it is no part of it, since its statements are kept apart."""
    return any(type(p) is Operation and p.operator.startswith("yield") for p in parts_of(body))


def returns_an_object(returned: Sequence[Expr | None]) -> bool:
    """Whether any of these may be other than None or a truth value."""
    for value in returned:
        if type(value) is Const:
            if value.value is not None and type(value.value) is not bool:
                return True
        elif value is not None and not (type(value) is Operation and value.operator == "not"):
            return True
    return False


def only_raises_not_implemented(body: Sequence[Step]) -> bool:
    """Its message may be put together first."""
    match body:
        case (*before, Exit(keyword="raise", value=Call(callee=raised) | raised)):
            is_plain = all(
                type(step) is Assign and "." not in str(step.targets[0]) for step in before
            )
            return is_plain and raised == "NotImplementedError"
    return False


def sure_warning(body: Sequence[Step]) -> Call | None:
    """The warning that every call reaches, unless it fails."""
    for step in _until_a_return(body):
        match step:
            case ExpressionStatement(value=Call(callee=str(name)) as call) if _WARNS.fullmatch(
                name
            ):
                return call
    return None


def parameter_warnings(
    body: Sequence[Step], parameters: Sequence[Parameter]
) -> tuple[Keyword, ...]:
    """As in `if size is not None: warn(...)`."""
    found = []
    for step in _until_a_return(body):
        for arm in step.arms[:2] if type(step) is If else ():
            if arm.test and (warning := sure_warning(arm.body)):
                found += [Keyword(p.name, warning) for p in parameters if _is_given(p, arm.test)]
    return tuple(found)


def _is_given(parameter: Parameter, test: Expr) -> bool:
    """Whether the test holds whenever the parameter has another value than its default."""
    name, default = parameter.name, parameter.default
    match test:
        case Operation(operator="or", operands=parts):
            return any(_is_given(parameter, each) for each in parts)
        case Operation(operator="is not" | "!=", operands=compared):
            return compared == (name, default)
        case Operation(operator="not", operands=(inner,)):
            return inner == name and default == Const(True)
        case Call(callee=str(function), arguments=(inner,)):
            return inner == name and function.endswith(("given", "is_set"))
    return test == name and type(default) is Const and not default.value


def _until_a_return(body: Sequence[Step]) -> Iterator[Step]:
    for step in body:
        yield step
        if any(type(each) is Exit and each.keyword == "return" for each in flattened([step])):
            return
