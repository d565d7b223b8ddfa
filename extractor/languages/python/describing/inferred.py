"""The type that a function without annotation is seen to return, as far as that is certain."""

from extractor.languages.python.ledger import Function
from extractor.languages.python.semantics.inferring.inference import Inference
from extractor.languages.python.semantics.inferring.results import inferred_result
from extractor.languages.python.semantics.objects import PyFunction, name_of
from extractor.languages.python.semantics.types import MORE, Instance
from extractor.languages.python.semantics.values import Value, outcomes
from extractor.model.signatures import visibility
from extractor.model.types import Type, union

_ANY = Type("typing.Any")


def inferred_returns(function: PyFunction, inference: Inference) -> Type | None:
    """Only for a public one that may return a tuple, whose length its callers rely on.

    That it may also return None is left out.
    """
    node = function.node
    if type(node) is not Function or node.returns is not None or visibility(node.name) != "public":
        return None
    module, skimming = function.place.scope.module, inference.program.skimming
    if skimming.units and node.name not in skimming.results:
        return None
    if not module.bodies.may_return_a_tuple(node):
        return None
    found = _type_of(inferred_result(inference, function))
    return None if found == _ANY else found


def _type_of(value: Value) -> Type:
    if value is MORE:
        return Type("...", kind="text")
    options = []
    for each in outcomes(value):
        if type(each) is not Instance:
            return _ANY
        name = name_of(each.cls).removeprefix("builtins.")
        options.append(Type(name, tuple([_type_of(inner) for inner in each.arguments])))
    return union(options)
