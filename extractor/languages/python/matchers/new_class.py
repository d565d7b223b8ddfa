"""`types.new_class("Name", (Base,), {"metaclass": Meta}, lambda ns: ns.update({...}))`."""

from extractor.languages.python.ledger import Call, Lambda
from extractor.languages.python.matchers.base import build_class
from extractor.languages.python.semantics.matching import Matcher
from extractor.languages.python.semantics.objects import PyFunction
from extractor.languages.python.semantics.scopes import Place
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Arguments,
    Map,
    Seq,
    Value,
    as_map,
    ready,
)


class NewClass(Matcher):
    makers = ("types.new_class",)

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        bases = arguments.get(1, "bases") or ready(Seq((), open=arguments.open))
        namespace = _filled_by(arguments.value(3, "exec_body", default=None))
        cls = build_class(arguments.value(0, "name"), "new-class-call", place, bases, namespace)
        keywords = as_map(arguments.value(2, "kwds")).entries
        cls.keywords = {key: value for key, value in keywords.items() if isinstance(key, str)}
        return cls


def _filled_by(function: Value) -> Value:
    match function:
        case None:
            return Map({})
        case PyFunction(node=Lambda(parameters=(namespace,), body=body)):
            if isinstance(body, Call) and body.callee == f"{namespace.name}.update":
                return function.place.evaluate(Call("dict", body.arguments, body.keywords))
            return UNKNOWN if isinstance(body, Call) else Map({})
    return UNKNOWN
