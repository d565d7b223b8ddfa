"""The directive by which a docstring marks a deprecation."""

import inspect
import re

_DIRECTIVE = re.compile(r"^\.\. deprecated::(.*(?:\n+[ \t]+\S.*)*)", re.MULTILINE)


def deprecation_note(docstring: str) -> str | None:
    """Its version and text. An indented directive is about a parameter, and does not count."""
    found = _DIRECTIVE.search(inspect.cleandoc(docstring)) if "deprecated::" in docstring else None
    return " ".join(found[1].split()) if found else None
