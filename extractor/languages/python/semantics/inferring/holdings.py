"""What a constant or an attribute holds: what its annotation says, or else what is assigned."""

from msgspec.structs import replace

from extractor.languages.python.ledger import Call, Function
from extractor.languages.python.semantics import ancestry, containers
from extractor.languages.python.semantics.frames import Frame
from extractor.languages.python.semantics.inferring.knowledge import Knowledge
from extractor.languages.python.semantics.inferring.results import result_of_method
from extractor.languages.python.semantics.inferring.surveys import Stores
from extractor.languages.python.semantics.members import is_unknown, owners_of
from extractor.languages.python.semantics.methods import assigned_attributes
from extractor.languages.python.semantics.objects import PyClass, PyFunction
from extractor.languages.python.semantics.scopes import Binding, PyModule
from extractor.languages.python.semantics.substitution import substituted
from extractor.languages.python.semantics.types import (
    Callee,
    Instance,
    Subclass,
    Super,
    Symbol,
    class_of,
    joined,
    possibly,
)
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Arguments,
    Lazy,
    Outside,
    Value,
    forced,
    outcomes,
)


def constant(knowledge: Knowledge, symbol: Symbol) -> Value:
    binding, name = symbol.binding, symbol.name.rpartition(".")[2]
    module = binding.place.scope.module if binding else symbol.owner
    assert isinstance(module, PyModule)
    note = module.scope.annotations.get(name)
    declared: Value = UNKNOWN
    if note and note.expr:
        declared = knowledge.annotations.meaning(note.expr, module.scope).value
    if binding is None:
        return declared
    value = _assigned(knowledge, binding, declared)
    is_rebound = declared is UNKNOWN and module.ledger and name in module.ledger.global_names
    return possibly(value) if is_rebound else value


def declared_as(knowledge: Knowledge, declared: Value, assigned: Lazy, frame: Frame) -> Value:
    """In `request: Request = LocalProxy(...)` the object has the members of both classes."""
    if type(declared) is not Instance or type(assigned.expr) is not Call:
        return declared
    made = forced(frame.snapshot().evaluate(assigned.expr.callee))
    made = getattr(made, "origin", made)
    if type(made) is Outside:
        is_proxy = is_unknown(made) and made.name.rpartition(".")[2][:1].isupper()
    else:
        is_proxy = type(made) is PyClass and bool(owners_of(made, "__getattr__", on_import=True))
    if is_proxy and isinstance(made, (PyClass, Outside)) and declared.cls not in ancestry.mro(made):
        return replace(declared, proxy=made)
    return declared


def _assigned(knowledge: Knowledge, binding: Binding, declared: Value = UNKNOWN) -> Value:
    """The value of an assignment in a module or a class."""
    expr, scope = binding.value.expr, binding.place.scope

    def work() -> Value:
        frame = knowledge.frame(scope)
        if declared is not UNKNOWN or expr is None:
            return declared_as(knowledge, declared, binding.value, frame)
        if type(expr) is str:  # The interpreter knows what the name meant at that line.
            known = knowledge.symbols.of_value(binding.value.get())
            if known.value is not UNKNOWN:
                return knowledge.value_of(known)
        value = forced(frame.evaluate(expr))
        return value if type(value) is str else containers.settled(value, knowledge.library)

    return knowledge.queries.answer(("assigned", binding, declared), scope.module, work)


def attribute(knowledge: Knowledge, receiver: Value, name: str) -> Value:
    """The nearest annotation decides. Without one, it is what the classes assign."""
    receiver = receiver.receiver if type(receiver) is Super else receiver
    cls = class_of(receiver)
    assert cls is not None
    values: list[Value] = []
    is_bound = False
    for owner in owners_of(cls, name):
        if type(owner) is not PyClass:
            continue
        scope, meanings = owner.body(), knowledge.generics.meanings(receiver, owner)
        if (note := scope.annotations.get(name)) and note.expr:
            declared = knowledge.annotations.meaning(note.expr, note.place.scope).value
            if declared is not UNKNOWN or not scope.at(name):
                for binding in scope.at(name)[:1]:
                    declared = _assigned(knowledge, binding, declared)
                return _through_descriptor(knowledge, substituted(declared, meanings), owner)
        for function, store in assigned_attributes(owner).get(name, ()):
            if store.annotation:
                own = frozenset([p.name for p in getattr(function.node, "type_parameters", ())])
                meaning = knowledge.annotations.meaning(store.annotation, function.place.scope, own)
                if meaning.value is not UNKNOWN and not values:
                    return substituted(meaning.value, meanings)
                values.append(substituted(meaning.value, meanings))
            else:
                values.append(substituted(_stored(knowledge, function, name), meanings))
        for binding in () if is_bound else scope.at(name):
            is_bound = True
            value = _assigned(knowledge, binding)
            value = _through_descriptor(knowledge, value, owner, on_class=receiver is cls)
            # A subclass may well replace a class attribute.
            values.append(Subclass(value) if type(value) is PyClass else value)
    is_fixed = receiver is cls or (type(receiver) is Instance and receiver.exact)
    return possibly(joined(values)) if is_bound and not is_fixed else joined(values)


def _stored(knowledge: Knowledge, method: PyFunction, name: str) -> Value:
    node, scope = method.node, method.place.scope
    if type(node) is not Function or not scope.owner:
        return UNKNOWN

    def work() -> Value:
        found = Stores(knowledge, scope, name).of(node).found
        return joined([containers.settled(each, knowledge.library) for each in found])

    return knowledge.queries.answer(("stored", method.key, name), scope.module, work)


def _through_descriptor(
    knowledge: Knowledge, held: Value, owner: PyClass, *, on_class: bool = False
) -> Value:
    """A class attribute with `__get__`, or of a class that may have it, gives anything.

    Read from the class, as in `Order.objects`, an unknown `__get__` is taken to give itself.
    """
    if type(held) is Instance and knowledge.hints.for_member(held.cls, "__get__"):
        frame = knowledge.frame(owner.place.scope)
        given = (
            None if on_class else result_of_method(knowledge, held, "__get__", frame, Arguments())
        )
        return UNKNOWN if given is None else given
    if type(held) is Instance and type(held.cls) is PyClass:
        if knowledge.symbols.member(held, "__get__").kind == "method":
            return UNKNOWN
        return held if on_class or ancestry.is_complete(held.cls) else possibly(held)
    is_function = any(type(each) is Callee and not each.bound for each in outcomes(held))
    return UNKNOWN if is_function else held
