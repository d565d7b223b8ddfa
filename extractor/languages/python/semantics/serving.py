"""What a `__getattr__` serves, found by following it with the name.

def __getattr__(name):
    if name == "tongs":
        return _tongs            `tongs` is served
    raise AttributeError(name)   and every other name is missing for certain
"""

from collections.abc import Iterator

from extractor.languages.python.ledger import Const, parts_of
from extractor.languages.python.semantics.attributes import attribute
from extractor.languages.python.semantics.calls import call, run
from extractor.languages.python.semantics.modifiers import is_wrapped
from extractor.languages.python.semantics.names import look_up
from extractor.languages.python.semantics.objects import PyClass, PyFunction
from extractor.languages.python.semantics.scopes import Place, PyModule, Scope
from extractor.languages.python.semantics.types import Instance
from extractor.languages.python.semantics.values import (
    Arguments,
    Map,
    Seq,
    Unknown,
    Value,
    as_seq,
    ready,
)

MAX_SERVED = 500
_NO_ONES_NAME = "qz0qz0qz"


def lazily_exported(module: PyModule, name: str, otherwise: Value, place: Place) -> Value:
    """What the module's `__getattr__` gives, if that can be followed."""
    hook = module.scope.at("__getattr__")
    if not hook or module.scope.at(name) or (name.startswith("__") and name != "__version__"):
        return otherwise
    value = call(hook[0].value.get(), Arguments((ready(name),)), place)
    return otherwise if value is None or isinstance(value, Unknown) else value


def asked_for(scope: Scope, name: str) -> Scope | None:
    """The run of the `__getattr__` of a module or class. None if it cannot be followed."""
    hooks = scope.at("__getattr__")
    function = hooks[0].value.get() if len(hooks) == 1 else None
    if type(function) is not PyFunction or is_wrapped(function):
        return None
    own = (ready(Instance(scope.owner)),) if type(scope.owner) is PyClass else ()
    with scope.module.interpreter.reading_bodies_of(None):
        return run(function, Arguments((*own, ready(name))), None)


def refuses(scope: Scope, name: str = _NO_ONES_NAME) -> bool:
    """Whether its `__getattr__` raises for the name. By default, for one that it does not know."""
    ran = asked_for(scope, name)
    return ran is not None and not ran.results


def serves(scope: Scope, name: str) -> bool:
    """Whether the name is one of a fixed set that its `__getattr__` answers."""
    ran = asked_for(scope, name) if "__getattr__" in scope.current else None
    return ran is not None and bool(ran.results) and not ran.may_raise and refuses(scope)


def served_names(scope: Scope) -> list[str]:
    """Those that it serves, among the strings that it has and the tables that it names."""
    if "__getattr__" not in scope.current or not refuses(scope):
        return []
    found = sorted({name for name in _candidates(scope) if name.isidentifier()})
    return [name for name in found[:MAX_SERVED] if not scope.at(name) and serves(scope, name)]


def _candidates(scope: Scope) -> Iterator[str]:
    function = scope.at("__getattr__")[0].value.get()
    assert type(function) is PyFunction
    place = function.place.scope.module.scope.end()
    for part in parts_of(function.steps or ()):
        if type(part) is Const and type(part.value) is str:
            yield part.value
        elif type(part) is str and part.replace(".", "_").isidentifier():
            first, *rest = part.split(".")
            is_own = rest and scope.at(rest[0]) and scope.owner
            table = attribute(scope.owner, rest[0], place) if is_own else look_up(first, place)
            if type(table) is Map or type(table) is Seq:
                names = [item.get() for item in as_seq(table).items[:MAX_SERVED]]
                yield from [name for name in names if type(name) is str]
