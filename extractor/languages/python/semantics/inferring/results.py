"""What a call gives, where only the types of its arguments are known.

def fresh(): return Order()           an Order, as its body shows
def same(thing: T) -> T: ...          `same(order)` is an Order, by its argument
def copy(self): return type(self)()   of the class of its receiver
"""

from functools import partial

from extractor.languages.python.ledger import Call, Const, Function
from extractor.languages.python.semantics import ancestry, containers
from extractor.languages.python.semantics.calls import bound_to
from extractor.languages.python.semantics.frames import Frame
from extractor.languages.python.semantics.inferring.knowledge import Knowledge
from extractor.languages.python.semantics.inferring.standard_results import (
    loaded_by,
    result_of_standard_function,
    result_of_standard_method,
)
from extractor.languages.python.semantics.inferring.surveys import Results
from extractor.languages.python.semantics.members import owners_of
from extractor.languages.python.semantics.modifiers import decorator_names, is_wrapped
from extractor.languages.python.semantics.objects import PyClass, PyFunction, name_of
from extractor.languages.python.semantics.substitution import has_variables, solve, substituted
from extractor.languages.python.semantics.types import (
    LOADED,
    SELF,
    UNSEEN,
    Callee,
    Instance,
    Subclass,
    Symbol,
    TypeVariable,
    Untyped,
    class_of,
    instance_of,
    joined,
    may_be_of_a_subclass,
    possibly,
)
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Alias,
    Arguments,
    Either,
    Outside,
    Value,
    outcomes,
    ready,
)
from extractor.model.hints import Returns


def result_of(knowledge: Knowledge, callee: Value, arguments: Arguments, frame: Frame) -> Value:
    if type(callee) is Either:
        return joined([result_of(knowledge, each, arguments, frame) for each in outcomes(callee)])
    if (hinted := _hinted(knowledge, callee, arguments, frame)) is not None:
        return hinted
    if type(callee) is Callee:
        if callee.function is None:
            return result_of_standard_method(knowledge, callee, arguments)
        return _of_function(knowledge, callee, callee.function, arguments)
    if type(callee) is PyClass:
        return _constructed(knowledge, callee, arguments)
    if type(callee) is Outside:
        return result_of_standard_function(knowledge, callee, arguments, frame)
    if type(callee) is Subclass or type(callee) is Alias:
        return instance_of(callee)
    if type(callee) is Instance:
        if type(callee.cls) is PyClass:
            return result_of_method(knowledge, callee, "__call__", frame, arguments)
        is_callable = name_of(callee.cls) == "collections.abc.Callable"
        return callee.arguments[-1] if is_callable and callee.arguments else instance_of(callee)
    return callee if callee is UNSEEN or callee is LOADED else UNKNOWN


def result_of_method(
    knowledge: Knowledge, receiver: Instance, name: str, frame: Frame, given: Arguments
) -> Value:
    """For those that Python calls itself, such as `__enter__`. None if there is none."""
    symbol = knowledge.symbols.member(receiver, name)
    if symbol.kind != "method" and not knowledge.hints.for_member(receiver.cls, name):
        return None
    return knowledge.result_of(knowledge.value_of(symbol, receiver, name), given, frame)


def _hinted(knowledge: Knowledge, callee: Value, arguments: Arguments, frame: Frame) -> Value:
    """None if no framework speaks of it, or its own annotation does."""
    hints = knowledge.hints
    name = callee.name if type(callee) is Callee else name_of(callee)
    if (word := name.rpartition(".")[2]) not in hints.by_name:
        return None
    receiver = callee.receiver if type(callee) is Callee else None
    hint = hints.for_member(class_of(receiver), word) if receiver else hints.for_function(name)
    function = callee.function if type(callee) is Callee else None
    if type(hint) is not Returns or (function and getattr(function.node, "returns", None)):
        return None
    return hints.value(hint.type, frame.scope.module, receiver, arguments.value(0))


def _constructed(knowledge: Knowledge, cls: PyClass, arguments: Arguments) -> Value:
    if ancestry.TYPED_DICT in ancestry.lineage(cls).markers:
        return UNKNOWN
    made = Instance(cls, exact=True)
    if variables := knowledge.generics.parameters_of(cls):
        constructor = knowledge.symbols.member(made, "__init__").value
        if type(constructor) is Callee and constructor.function:
            meanings = _solved(knowledge, constructor.function, arguments, is_bound=True)
            made = Instance(cls, True, tuple([meanings.get(each, UNKNOWN) for each in variables]))
    has_own_new = PyClass in map(type, owners_of(cls, "__new__", on_import=True))
    return possibly(made) if has_own_new else made


def _of_function(
    knowledge: Knowledge, callee: Callee, function: PyFunction, arguments: Arguments
) -> Value:
    node, owner = function.node, function.place.scope.owner
    if type(node) is not Function:
        return UNKNOWN
    result = knowledge.declared_by(function, None)
    is_inferred = node.returns is None
    if is_inferred:
        result = inferred_result(knowledge, function)
    if is_loader(knowledge, function):
        return loaded_by(knowledge, function, arguments)
    meanings = knowledge.generics.meanings(callee.receiver, owner) if type(owner) is PyClass else {}
    if has_variables(result):
        own = meanings.get(SELF.name) if callee.bound else None
        meanings = (
            _solved(knowledge, function, arguments, is_bound=callee.bound, own=own) | meanings
        )
    is_own = type(result) is Instance and result.is_self
    result = substituted(result, meanings)
    if is_inferred and not is_own and may_be_of_a_subclass(callee.receiver):
        result = possibly(result, UNSEEN)  # An override promises nothing.
    return _as_called(knowledge, function, result)


def _as_called(knowledge: Knowledge, function: PyFunction, result: Value) -> Value:
    """What `async` and the decorators make of what the body gives."""
    node, library = function.node, knowledge.library
    assert type(node) is Function
    names = decorator_names(node.decorators, function.place)
    if any(name.endswith("contextmanager") for name in names):
        yielded = [
            containers.element_of(each) if type(each) is Instance else each
            for each in outcomes(result)
        ]
        manager = library.standard_class("contextlib.AbstractContextManager")
        return Instance(manager, False, (joined(yielded),))
    if node.is_async and not node.is_generator:
        result = Instance(library.standard_class("collections.abc.Awaitable"), False, (result,))
    is_changed = names and is_wrapped(function) and not function.sorts & {"property", "unwrapped"}
    return possibly(result) if is_changed else result


def _solved(
    knowledge: Knowledge,
    function: PyFunction,
    arguments: Arguments,
    *,
    is_bound: bool,
    own: Value = None,
) -> dict[str, Value]:
    """What the type variables of its parameters stand for. One without annotation is its own."""
    given: dict[str, Value] = dict(bound_to(function, arguments, is_bound=is_bound))
    parameters = function.node.parameters
    if own is not None and parameters:
        is_of_class = "class" in function.sorts and type(own) is Instance
        cls = own.cls if type(own) is Instance else None
        given[parameters[0].name] = Subclass(cls) if is_of_class and type(cls) is PyClass else own
    meanings: dict[str, Value] = {}
    for parameter in parameters:
        if (value := given.get(parameter.name)) is None:
            continue
        if parameter.annotation is None:
            meanings[f"({parameter.name})"] = value
        elif has_variables(declared := knowledge.declared_by(function, parameter.name)):
            if type(declared) is not TypeVariable:
                value = knowledge.as_receiver(value)
            solve(declared, value, meanings)
    return meanings


def inferred_result(knowledge: Knowledge, function: PyFunction) -> Value:
    """What its body gives, whoever calls it."""
    module, work = function.place.scope.module, partial(_returned, knowledge, function)
    return knowledge.queries.answer(("result", function.key), module, work)


def _returned(knowledge: Knowledge, function: PyFunction) -> Value:
    node, library = function.node, knowledge.library
    assert type(node) is Function
    if function.place.scope.module.is_stub:
        return UNKNOWN
    survey = Results(knowledge, function.place.scope)
    survey.is_generator = node.is_generator
    survey.of(node)
    plain = [p.name for p in node.parameters if p.annotation is None and p.name != survey.own]
    passed_on = {id(survey.parameters[name]): TypeVariable(f"({name})") for name in plain}
    values = [containers.settled(passed_on.get(id(each), each), library) for each in survey.found]
    # What a caller gave is no concern of other callers.
    result = joined([UNKNOWN if type(v) is Untyped else v for v in outcomes(joined(values))])
    if node.is_generator:
        return Instance(library.standard_class("collections.abc.Generator"), False, (result,))
    return result


def is_loader(knowledge: Knowledge, function: PyFunction) -> bool:
    """Whether it gives what it imports by a computed name."""
    node = function.node
    if not (node.parameters and function.place.scope.module.bodies.may_be_a_loader(node)):
        return False
    return LOADED in outcomes(inferred_result(knowledge, function))


def loaded_by_call(knowledge: Knowledge, callee: Symbol, call: Call) -> list[Symbol]:
    """The classes and functions that a loader may give for the strings in this call."""
    texts = [each.value for each in call.arguments if type(each) is Const]
    function = callee.value.function if type(callee.value) is Callee else None
    if not (function and texts) or len(texts) < len(call.arguments) + len(call.keywords):
        return []
    if not is_loader(knowledge, function):
        return []
    found = loaded_by(knowledge, function, Arguments(tuple(map(ready, texts)), {}))
    values = [each.function if type(each) is Callee else each for each in outcomes(found)]
    symbols = [knowledge.symbols.of_value(each) for each in values]
    return [each for each in symbols if each.id]
