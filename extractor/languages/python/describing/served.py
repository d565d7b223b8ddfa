"""The names that the `__getattr__` of a module or a class serves, and which of them it warns of."""

from extractor.languages.python.describing.signatures import is_a_deprecation
from extractor.languages.python.semantics.scopes import Scope
from extractor.languages.python.semantics.serving import asked_for, served_names
from extractor.languages.python.spelling import spell


def served_by(scope: Scope) -> dict[str, str | None]:
    return {name: _notice(scope, name) for name in served_names(scope)}


def _notice(scope: Scope, name: str) -> str | None:
    ran = asked_for(scope, name)
    for warning, place in ran.warnings if ran else ():
        if warning.arguments and is_a_deprecation(warning, place):
            text = place.evaluate(warning.arguments[0])
            return " ".join(
                (text if isinstance(text, str) else spell(warning.arguments[0])).split()
            )
    return None
