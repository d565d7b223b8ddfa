"""What the record of a function and that of a method have in common."""

from collections.abc import Sequence
from typing import Any

from extractor.languages.python import ledger
from extractor.languages.python.describing import evaluated
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.annotations import Annotations
from extractor.languages.python.semantics.calls import KINDS
from extractor.languages.python.semantics.methods import definitions
from extractor.languages.python.semantics.modifiers import decorator_names, is_wrapped
from extractor.languages.python.semantics.objects import PyFunction, name_of
from extractor.languages.python.semantics.scopes import Place, PyModule, Scope
from extractor.languages.python.spelling import signature, spell, spell_if_given
from extractor.model.cards import Modifier
from extractor.model.signatures import Parameter, Signature, visibility
from extractor.model.types import Type, text_of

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
    node = function.node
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
        fields["overload_signatures"] = tuple(
            [
                Signature(parameters_of(e, annotations), _result_of(e, annotations))
                for e in overloads
            ]
        )
    if isinstance(node, ledger.Function):
        fields["summary"], fields["deprecated"] = node.summary, deprecation(function)
        fields["doc"] = node.doc
        fields["returns"] = spell_if_given(node.returns)
        fields["returns_value"] = _result_of(function, annotations)
        fields["resolved_returns"] = text_of(fields["returns_value"])
        if node.decorators:
            fields["decorators"] = decorator_names(node.decorators, function.place)
            fields["written_decorators"] = tuple([spell(each) for each in node.decorators])
    # `name = wrap(name)` is a decorator too.
    binding = scope.current[key][0]
    wrapper = binding.value.expr if type(binding.value.expr) is ledger.Call else None
    fields["wrapped"] = wrapper is not None or is_wrapped(function)
    if wrapper and "property" in function.sorts:  # Its kind tells whether it can be assigned.
        fields.setdefault("decorators", decorator_names([wrapper], binding.place))
    return fields


def parameters_of(function: PyFunction, annotations: Annotations) -> tuple[Parameter, ...]:
    node, place, own = function.node, function.place, _type_parameters(function)
    warnings = node.parameter_warnings if isinstance(node, ledger.Function) else ()
    notices = {each.name: _notice_of(each.value, function) for each in warnings}
    return tuple(
        [
            Parameter(
                each.name,
                KINDS[each.kind],
                spell_if_given(each.default),
                spell_if_given(each.annotation),
                text_of(declared := annotations.type_of(each.annotation, place.scope, own)),
                declared,
                evaluated.of_default(each.name, each.default, place),
                notices.get(each.name),
            )
            for each in node.parameters
        ]
    )


def _result_of(function: PyFunction, annotations: Annotations) -> Type | None:
    written = function.node.returns if isinstance(function.node, ledger.Function) else None
    return annotations.type_of(written, function.place.scope, _type_parameters(function))


def _type_parameters(function: PyFunction) -> frozenset[str]:
    own = function.node.type_parameters if type(function.node) is ledger.Function else ()
    return frozenset([each.name for each in own])


def _notice_of(warning: ledger.Expr, function: PyFunction) -> str | None:
    """Of a call that warns of a deprecation, be it through a helper."""
    assert isinstance(warning, ledger.Call)
    place = function.place.scope.module.scope.end()
    if ledger.last_word(warning.callee) != "warn":
        helper = place.evaluate(warning.callee)
        node = helper.node if isinstance(helper, PyFunction) else None
        if isinstance(helper, PyFunction) and isinstance(node, ledger.Function) and node.warning:
            is_meant = is_a_deprecation(node.warning, helper.place.scope.module.scope.end())
            return _first_text(warning) if is_meant else None
    return _text_of(warning, place) if is_a_deprecation(warning, place) else None


def notice_on_import(module: PyModule) -> str | None:
    for step in module.ledger.body if module.ledger else ():
        match step:
            case ledger.ExpressionStatement(
                value=ledger.Call(callee="warnings.warn" | "warn") as call
            ):
                if is_a_deprecation(call, place := module.scope.end()):
                    return _text_of(call, place)
    return None


def _text_of(warning: ledger.Call, place: Place) -> str:
    """Of a text that is put together at run time, the longest part that is written out."""
    written = warning.arguments[0] if warning.arguments else None
    if written is None or type(written) is ledger.Const:
        return _first_text(warning)
    text = place.evaluate(written)
    parts = [p.value for p in ledger.parts_of(written) if type(p) is ledger.Const]
    longest = max([each for each in parts if type(each) is str], key=len, default="")
    return " ".join((text if type(text) is str else longest).split())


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
    if node.warning and (notice := _notice_of(node.warning, function)) is not None:
        return notice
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
        held, where = evaluated.origin(place.defer(written), place)
        named = held.expr.callee if isinstance(held.expr, ledger.Call) else held.expr
        if isinstance(named, str):
            category = where.evaluate(named)
            if ancestry.descends_from(category, _DEPRECATIONS) or "Deprecat" in (
                name_of(category) or named
            ):
                return True
    return False


def _first_text(call: ledger.Call) -> str:
    """A single word, as in `deprecated("1.4", "Use pay.")`, only if there is no other."""
    given = (*call.arguments, *[keyword.value for keyword in call.keywords])
    texts = [a.value for a in given if isinstance(a, ledger.Const) and isinstance(a.value, str)]
    first = min(
        texts, key=lambda text: (" " not in text, text.replace(".", "").isdigit()), default=""
    )
    return " ".join(first.split())
