"""What a function's body says about the function itself, and about its class."""

import re
from collections.abc import Collection, Iterator, Sequence

from extractor.languages.python.ledger import (
    OPAQUE,
    Assign,
    Attribute,
    Call,
    ClassStatement,
    Const,
    Display,
    Exit,
    Expr,
    ExpressionStatement,
    Function,
    Import,
    InstanceAttribute,
    Loop,
    Names,
    Operation,
    Parameter,
    Step,
    target_names,
)

_CHANGES_A_CONTAINER = re.compile(
    r"(\w+)\.(?:add|append|extend|insert|pop|remove|setdefault|update)"
)


def local_names(steps: Sequence[Step]) -> set[str]:
    """The variables that the flattened steps of one scope bind."""
    bound: set[str] = set()
    shared: set[str] = set()
    for step in steps:
        if type(step) is Assign:
            for target in step.targets:
                bound.update((target,) if type(target) is str else target_names(target))
        elif type(step) is Loop:
            bound.update(target_names(step.target))
        elif type(step) is Function or type(step) is ClassStatement:
            bound.add(step.name)
        elif type(step) is Import:
            bound.add(step.binds)
        elif type(step) is Names:
            (bound if step.keyword == "del" else shared).update(step.names)
    return {name for name in bound - shared if "." not in name}


def assigned_attributes(
    own: str, parameters: Sequence[Parameter], steps: Sequence[Step], local: Collection[str]
) -> Iterator[InstanceAttribute]:
    """Each assignment to an attribute of the variable `own`, which is usually `self`."""
    annotations = {
        each.name: each.annotation
        for each in parameters
        if each.annotation and each.kind[:1] != "*"
    }
    for step in steps:
        if type(step) is Assign:
            if len(step.targets) == 1 and type(only := step.targets[0]) is str and "." not in only:
                continue
            pairs = [pair for target in step.targets for pair in _paired(target, step.value)]
            declared = step.annotation
        elif type(step) is Loop:
            pairs, declared = list(_paired(step.target, OPAQUE)), None
        else:
            continue
        for target, value in pairs:
            owner, _, name = target.rpartition(".")
            if owner == own:
                annotation = declared or (annotations.get(value) if type(value) is str else None)
                sources = _sources(value, annotations, local, own) if value is not None else ()
                yield InstanceAttribute(step.line, name, annotation, tuple(sources))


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


def _sources(
    value: Expr, annotations: dict[str, Expr], local: Collection[str], own: str
) -> Iterator[Expr]:
    """What the value may be, in terms that mean the same outside the function.

    Arguments are left out, so that editing them changes no declaration.
    """
    match value:
        case Operation(operator="or" | "if", operands=operands):
            for choice in operands[::2] if value.operator == "if" else operands:
                yield from _sources(choice, annotations, local, own)
        case str():
            first, *rest = value.split(".")
            if annotation := annotations.get(first):
                source: Expr = Operation("instance", (annotation,))
                for name in rest:
                    source = Attribute(source, name)
                yield source
            else:
                yield OPAQUE if first in local and first != own else value
        case Call():
            for callee in _sources(value.callee, annotations, local, own):
                yield OPAQUE if callee == OPAQUE else Call(callee)
        case Display():
            yield Display(value.kind)
        case Const(value=str()):
            yield Const("")
        case Const(value=None):
            yield value
        case _:
            yield OPAQUE


def changed_containers(steps: Sequence[Step]) -> Iterator[str]:
    """The names in statements such as `ERRORS.append(x)` and `CODES[x] = y`."""
    for step in steps:
        if type(step) is ExpressionStatement:
            callee = step.value.callee if type(step.value) is Call else None
            if type(callee) is str and (found := _CHANGES_A_CONTAINER.fullmatch(callee)):
                yield found[1]
        elif type(step) is Assign and type(target := step.targets[0]) is Operation:
            yield from target_names(target.operands[0])


def returns_an_object(steps: Sequence[Step]) -> bool:
    """Whether it may return anything but None or a truth value."""
    for step in steps:
        if type(step) is Exit and step.keyword == "return":
            match step.value:
                case None | Const(value=None | bool()) | Operation(operator="not"):
                    continue
            return True
    return False


def always_returns(name: str, steps: Sequence[Step]) -> bool:
    returned = [step.value for step in steps if type(step) is Exit and step.keyword == "return"]
    return bool(returned) and all(value == name for value in returned)


def only_raises_not_implemented(body: Sequence[Step]) -> bool:
    """Its message may be put together first."""
    match body:
        case (*before, Exit(keyword="raise", value=Call(callee=raised) | raised)):
            is_plain = all(
                type(step) is Assign and "." not in str(step.targets[0]) for step in before
            )
            return is_plain and raised == "NotImplementedError"
    return False


def opening_warning(body: Sequence[Step]) -> Call | None:
    """The `warnings.warn(...)` that every call reaches before it does anything else."""
    for step in body:
        match step:
            case ExpressionStatement(value=Call(callee="warn" | "warnings.warn") as call):
                return call
            case Import() | Assign(value=Const() | Operation(operator="f" | "%")):
                continue
        break
    return None
