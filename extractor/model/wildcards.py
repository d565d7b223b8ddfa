"""The wildcards of dependency rules.

shop.pay_*          `*` and `?` stay within one part of a name
shop.**.models      `**` stands for one or more parts
shop.{web,cli}      braces list alternatives
"""

import re
from collections.abc import Callable

MAX_STARS = 5
MAX_ALTERNATIVES = 10_000

_BRACES = re.compile(r"\{([^{}]*)\}")
_WILDCARDS = {"**": ".+", "*": "[^.:/]*", "?": "[^.:/]"}


def alternatives(pattern: str) -> list[str]:
    if not (found := _BRACES.search(pattern)):
        return [pattern]
    before, after = pattern[: found.start()], pattern[found.end() :]
    choices = (before + choice.strip() + after for choice in found[1].split(","))
    return [each for choice in choices for each in alternatives(choice)]


def check_size(pattern: str) -> None:
    """Raises ValueError if matching it could take very long."""
    starriest, count = pattern, 1
    while count <= MAX_ALTERNATIVES and (found := _BRACES.search(starriest)):
        choices = found[1].split(",")
        count *= len(choices)
        starriest = starriest[: found.start()] + max(choices, key=_stars) + starriest[found.end() :]
    if count > MAX_ALTERNATIVES:
        raise ValueError(f"the braces of `{pattern}` give over {MAX_ALTERNATIVES:,} names")
    if _stars(starriest) > MAX_STARS:
        raise ValueError(f"`{pattern}` has more than {MAX_STARS} of `*` and `**`")


def _stars(pattern: str) -> int:
    return pattern.count("*") - pattern.count("**")


def has_wildcard(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern


def wildcard_matcher(pattern: str) -> Callable[[str], object]:
    """Matches whole names."""
    pieces = (re.split(r"(\*\*|\*|\?)", each) for each in alternatives(pattern))
    expressions = ("".join(_WILDCARDS.get(p) or re.escape(p) for p in each) for each in pieces)
    return re.compile("|".join(expressions)).fullmatch
