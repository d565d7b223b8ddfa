"""What a function is promised by the place where it is registered.

    def on_start(hook: Callable[[Job], None]): ...

    on_start(note)                        the first parameter of `note` is a Job,
    on_start(lambda job: job.start())     and so is that of a lambda

A protocol with `__call__` promises as much as a `Callable`, and so does a list of either.
"""

from collections.abc import Sequence

from extractor.languages.python.ledger import Call, Expr, is_starred
from extractor.languages.python.semantics import containers
from extractor.languages.python.semantics.calls import bound_to, signature_of
from extractor.languages.python.semantics.inferring.knowledge import Knowledge, own_value
from extractor.languages.python.semantics.matching import shape_of
from extractor.languages.python.semantics.objects import PyClass, PyFunction, name_of
from extractor.languages.python.semantics.substitution import substituted
from extractor.languages.python.semantics.types import (
    UNSEEN,
    Callee,
    Instance,
    TypeVariable,
    class_of,
    joined,
)
from extractor.languages.python.semantics.values import UNKNOWN, Arguments, Value, outcomes, ready
from extractor.model.binding import POSITIONAL

_ADDERS = (".add", ".append")
_THE_FUNCTION = ready(None)
"""Stands among the arguments for the function that is handed over. Found by identity."""


def promised_by_decorator(
    knowledge: Knowledge, decorator: Value, function: PyFunction, name: str
) -> Value:
    """What the parameter of this name gets."""
    expected = _expected_by(knowledge, decorator, Arguments((_THE_FUNCTION,)))
    return _argument_for(knowledge, function, name, expected)


def promised_by_call(
    knowledge: Knowledge, callee: Value, call: Call, written: Expr, function: PyFunction, name: str
) -> Value:
    """Likewise, where the function is the argument that is `written` so."""
    if any(map(is_starred, call.arguments)):
        return UNKNOWN
    arguments = Arguments(
        tuple([_THE_FUNCTION if each == written else ready(None) for each in call.arguments]),
        {k.name: _THE_FUNCTION for k in call.keywords if k.name and k.value == written},
    )
    return _argument_for(knowledge, function, name, _expected_by(knowledge, callee, arguments))


def function_of(knowledge: Knowledge, callee: Value) -> PyFunction | None:
    """That which gets the arguments of a call."""
    if type(callee) is not Callee and (cls := class_of(callee)):
        method = "__call__" if type(callee) is Instance else "__init__"
        callee = knowledge.symbols.member(Instance(cls), method).value
    return callee.function if type(callee) is Callee else None


def is_bound(callee: Value) -> bool:
    return type(callee) is not Callee or callee.bound


def positional_names(function: PyFunction) -> list[str]:
    """Without `self` or `cls`."""
    cls = function.place.scope.owner
    names = [each.name for each in signature_of(function) if each.kind in POSITIONAL]
    return names[1:] if type(cls) is PyClass and own_value(function, cls) else names


def _expected_by(knowledge: Knowledge, callee: Value, arguments: Arguments) -> Value:
    """The declared type of the parameter that gets the function."""
    values: list[Value] = []
    for each in outcomes(callee):
        if target := function_of(knowledge, each):
            values.append(_declared_for_it(knowledge, each, target, arguments))
        elif listed := _listed_parameters(knowledge, each):
            # What stands beside the bound of a type variable is narrower, and takes no less.
            values += [option for option in outcomes(listed[0]) if option is not UNKNOWN]
        elif type(each) is Callee and type(each.receiver) is Instance:
            is_added = each.name.endswith(_ADDERS)
            values.append(containers.element_of(each.receiver) if is_added else UNKNOWN)
        else:
            values.append(each if each is UNSEEN else UNKNOWN)
    return joined(values)


def _declared_for_it(
    knowledge: Knowledge, callee: Value, target: PyFunction, arguments: Arguments
) -> Value:
    bound = bound_to(target, arguments, is_bound=is_bound(callee))
    names = [name for name, given in bound.items() if given is _THE_FUNCTION]
    declared = knowledge.declared_by(target, names[0]) if names else UNKNOWN
    declared = declared.bound if type(declared) is TypeVariable else declared
    owner = target.place.scope.owner
    if type(callee) is Callee and type(owner) is PyClass:
        return substituted(declared, knowledge.generics.meanings(callee.receiver, owner))
    return declared


def _listed_parameters(knowledge: Knowledge, value: Value) -> Sequence[Value]:
    """Those of `Callable[[Job, int], None]`, or of a protocol's `__call__`."""
    if type(value) is not Instance:
        return ()
    if value.arguments and name_of(value.cls).endswith(".Callable"):
        return listed.arguments if type(listed := value.arguments[0]) is Instance else ()
    is_protocol = type(value.cls) is PyClass and shape_of(value.cls).kind == "protocol"
    if not (is_protocol and (method := function_of(knowledge, value))):
        return ()
    meanings = knowledge.generics.meanings(value, value.cls)
    declared = [knowledge.declared_by(method, name) for name in positional_names(method)]
    return [substituted(each, meanings) for each in declared]


def _argument_for(knowledge: Knowledge, function: PyFunction, name: str, expected: Value) -> Value:
    """What the parameter gets, if the function is taken as one of the expected type."""
    values = []
    for each in outcomes(expected):
        for option in outcomes(each.bound if type(each) is TypeVariable else each):
            listed = _listed_parameters(knowledge, option)
            given = dict(zip(positional_names(function), listed, strict=False))
            values.append(option if option is UNSEEN else given.get(name, UNKNOWN))
    return joined(values)
