"""What the record of a function and that of a method have in common."""

from collections.abc import Sequence
from typing import Any

from extractor.languages.python import ledger
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.annotations import Annotations
from extractor.languages.python.semantics.calls import KINDS
from extractor.languages.python.semantics.methods import definitions
from extractor.languages.python.semantics.modifiers import decorator_names, is_wrapped
from extractor.languages.python.semantics.objects import PyFunction, name_of
from extractor.languages.python.semantics.scopes import Place, Scope
from extractor.languages.python.spelling import signature, spell, spell_if_given
from extractor.model.cards import Modifier
from extractor.model.signatures import Parameter, visibility
from extractor.model.types import text_of

_MODIFIERS: tuple[Modifier, ...] = ("abstract", "async", "class", "property", "static")
_DEPRECATIONS = (
    "builtins.DeprecationWarning",
    "builtins.PendingDeprecationWarning",
    "builtins.FutureWarning",
)


def callable_fields(
    function: PyFunction, scope: Scope, key: str, annotations: Annotations
) -> dict[str, Any]:
    """`scope` is the class or module that has the function under the name `key`."""
    node, home = function.node, function.place.scope
    fields: dict[str, Any] = {
        "visibility": visibility(key),
        "signature": signature(node),
        "parameters": parameters_of(function, annotations),
    }
    if function.sorts:
        fields["sorts"] = tuple([each for each in _MODIFIERS if each in function.sorts])
    if len(scope.history[key]) > 1 or "overload" in function.sorts:
        overloads = [each for each in definitions(scope, key) if "overload" in each.sorts]
        fields["overloads"] = tuple([signature(each.node) for each in overloads])
    if isinstance(node, ledger.Function):
        fields["summary"], fields["deprecated"] = node.summary, deprecation(function)
        fields["returns"] = spell_if_given(node.returns)
        fields["returns_value"] = annotations.type_of(node.returns, home)
        fields["resolved_returns"] = text_of(fields["returns_value"])
        if node.decorators:
            fields["decorators"] = decorator_names(node.decorators, function.place)
            fields["written_decorators"] = tuple([spell(each) for each in node.decorators])
    # `name = wrap(name)` is a decorator too.
    fields["wrapped"] = (
        is_wrapped(function) or type(scope.current[key][0].value.expr) is ledger.Call
    )
    return fields


def parameters_of(function: PyFunction, annotations: Annotations) -> tuple[Parameter, ...]:
    scope = function.place.scope
    return tuple(
        [
            Parameter(
                each.name,
                KINDS[each.kind],
                spell_if_given(each.default),
                spell_if_given(each.annotation),
                text_of(declared := annotations.type_of(each.annotation, scope)),
                declared,
            )
            for each in function.node.parameters
        ]
    )


def deprecation(function: PyFunction) -> str | None:
    """The notice of a decorator, of a warning at the top, or of the docstring."""
    node = function.node
    if not isinstance(node, ledger.Function):
        return None
    if (
        node.decorators
        and (notice := notice_of_decorators(node.decorators, function.place)) is not None
    ):
        return notice
    if node.warning and is_a_deprecation(node.warning, function.place.scope.module.scope.end()):
        return _first_text(node.warning)
    return node.deprecation_note


def notice_of_decorators(decorators: Sequence[ledger.Expr], place: Place) -> str | None:
    """Libraries have their own `deprecated`. One such as `deprecate_kwarg` is about a part."""
    for decorator, name in zip(decorators, decorator_names(decorators, place), strict=True):
        if name.rpartition(".")[2].lstrip("_") in ("deprecated", "deprecate"):
            return _first_text(decorator) if isinstance(decorator, ledger.Call) else ""
    return None


def is_a_deprecation(warning: ledger.Call, place: Place) -> bool:
    given = [*warning.arguments[:2], *[k.value for k in warning.keywords if k.name == "category"]]
    for written in given:
        written = written.callee if isinstance(written, ledger.Call) else written
        if isinstance(written, str):
            category = place.evaluate(written)
            if ancestry.descends_from(category, _DEPRECATIONS) or "Deprecat" in (
                name_of(category) or written
            ):
                return True
    return False


def _first_text(call: ledger.Call) -> str:
    for argument in (*call.arguments, *[keyword.value for keyword in call.keywords]):
        if isinstance(argument, ledger.Const) and isinstance(argument.value, str):
            return " ".join(argument.value.split())
    return ""
