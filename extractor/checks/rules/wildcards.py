"""The wildcards of dependency rules.

shop.pay_*          `*` and `?` stay within one part of a name
shop.**.models      `**` stands for one or more parts
shop.{web,cli}      braces list alternatives
"""

import re
from collections.abc import Callable

_BRACES = re.compile(r"\{([^{}]*)\}")
_WILDCARDS = {"**": ".+", "*": "[^.:/]*", "?": "[^.:/]"}


def alternatives(pattern: str) -> list[str]:
    if not (found := _BRACES.search(pattern)):
        return [pattern]
    before, after = pattern[: found.start()], pattern[found.end() :]
    choices = (before + choice.strip() + after for choice in found[1].split(","))
    return [each for choice in choices for each in alternatives(choice)]


def has_wildcard(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern


def wildcard_matcher(pattern: str) -> Callable[[str], object]:
    """Matches whole names."""
    pieces = (re.split(r"(\*\*|\*|\?)", each) for each in alternatives(pattern))
    expressions = ("".join(_WILDCARDS.get(p) or re.escape(p) for p in each) for each in pieces)
    return re.compile("|".join(expressions)).fullmatch
