"""Where a symbol is written."""

from extractor.languages.python.ledger import Assign, Import, Operation, last_word
from extractor.languages.python.semantics.names import bindings_of, typed_bindings_of
from extractor.languages.python.semantics.objects import PyClass
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.types import Callee, Symbol
from extractor.languages.python.semantics.values import UNKNOWN
from extractor.model.cards import card_id

MAX_REEXPORTS = 10


def path_of(symbol: Symbol) -> str | None:
    module: object = symbol.value
    if symbol.binding:
        module = symbol.binding.place.scope.module
    elif isinstance(module, PyClass):
        module = module.place.scope.module
    elif isinstance(module, Callee) and module.function:
        module = module.function.place.scope.module
    return module.file.path if isinstance(module, PyModule) and module.file else None


def subscripted_alias(module: PyModule, name: str, of: str = "") -> Symbol | None:
    """`CurrentUser = Annotated[User, ...]` as a variable. To all else it is the class."""
    for _ in range(MAX_REEXPORTS):
        place = module.scope.end()
        choices = bindings_of(name, place) or typed_bindings_of(name, place)
        if not choices:
            break
        step, module = choices[0].step, choices[0].place.scope.module
        if type(step) is Assign and type(step.value) is Operation and module.file:
            full = f"{module.name}.{name}"
            found = Symbol("constant", UNKNOWN, full, card_id(module.file.unit, full), choices[0])
            return found if of in ("", *map(last_word, step.value.operands[:1])) else None
        if not (type(step) is Import and step.name):
            break
        if not isinstance(source := module.interpreter.find(step.module, module), PyModule):
            break
        module, name = source, step.name
    return None
