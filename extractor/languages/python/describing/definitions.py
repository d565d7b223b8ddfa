"""The functions and constants of a module."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from extractor.languages.python import ledger
from extractor.languages.python.describing import evaluated
from extractor.languages.python.describing.inferred import inferred_returns
from extractor.languages.python.describing.signatures import callable_fields
from extractor.languages.python.docstrings import summary
from extractor.languages.python.semantics.annotations import VARIABLE_MAKERS
from extractor.languages.python.semantics.inferring.inference import Inference
from extractor.languages.python.semantics.scopes import Place, PyModule, Scope
from extractor.languages.python.semantics.types import Callee, Symbol
from extractor.languages.python.spelling import spell_if_given
from extractor.model.definitions import Constant, Function
from extractor.model.signatures import visibility
from extractor.model.types import Type, text_of


def functions_of(module: PyModule, inference: Inference) -> Iterator[Function]:
    for name, symbol in _own_symbols(module, inference, "function"):
        assert isinstance(symbol.value, Callee) and symbol.value.function
        function = symbol.value.function
        fields = callable_fields(function, module.scope, name, inference.annotations)
        fields["wrapped"] |= len(module.scope.current[name]) > 1
        fields["inferred_returns"] = inferred_returns(function, inference)
        yield Function(**_identity(symbol, module, function.place), **fields)


def constants_of(module: PyModule, inference: Inference) -> Iterator[Constant]:
    assert module.ledger
    scope, summaries = module.scope, _summaries(ledger.flattened(module.ledger.body))
    for name, symbol in _own_symbols(module, inference, "constant"):
        note, binding = scope.annotations.get(name), symbol.binding
        place = binding.place if binding else scope.annotations[name].place
        if name[:2] != "__" or name[-2:] != "__":
            declared = inference.annotations.type_of(note.expr, scope) if note else None
            yield Constant(
                **_identity(symbol, module, place),
                visibility=visibility(name),
                summary=summaries.get(name, ""),
                type=spell_if_given(note.expr) if note else None,
                resolved_type=text_of(declared),
                type_value=declared,
                value=spell_if_given(binding.value.expr) if binding else None,
                evaluated=evaluated.of_name(name, scope),
                alias=_alias(name, scope, inference),
            )


def _alias(name: str, scope: Scope, inference: Inference) -> Type | None:
    choices, note = scope.at(name), scope.annotations.get(name)
    expr = choices[0].value.expr if len(choices) == 1 else None
    if type(expr) is ledger.Call and ledger.last_word(expr.callee) in VARIABLE_MAKERS:
        return inference.annotations.type_of(name, scope)
    is_marked = note and ledger.last_word(note.expr) == "TypeAlias"
    if expr is not None and (is_marked or evaluated.is_type(expr, choices[0].place)):
        return inference.annotations.type_of(expr, scope)
    return None


def _own_symbols(module: PyModule, inference: Inference, kind: str) -> Iterator[tuple[str, Symbol]]:
    """Those that it defines under their own name, even as a fallback for an import."""
    scope = module.scope
    for name in scope.current | scope.annotations:
        is_imported = all(type(each.step) is ledger.Import for each in scope.at(name))
        if is_imported and name not in scope.annotations:
            continue
        symbol = inference.symbols.global_name(name, scope)
        for each in (symbol, *symbol.others):
            if each.kind == kind and each.name == f"{module.name}.{name}":
                yield name, each
                break


def _identity(symbol: Symbol, module: PyModule, place: Place) -> dict[str, Any]:
    assert module.file
    return {
        "name": symbol.name,
        "id": symbol.id,
        "unit": module.file.unit,
        "language": "python",
        "path": module.file.path,
        "line": place.line,
        "module": module.name,
        "package": module.package,
        "short_name": symbol.name.rpartition(".")[2],
        "public_name": symbol.name,
        "guard": place.branch.guard or None,
    }


def _summaries(steps: Sequence[ledger.Step]) -> dict[ledger.Expr, str]:
    """A string below an assignment documents it."""
    found = {}
    for step, following in pairwise(steps):
        match step, following:
            case ledger.Assign(targets=(target,)), ledger.ExpressionStatement(
                value=ledger.Const(value=str() as text)
            ):
                found[target] = summary(text)
    return found
