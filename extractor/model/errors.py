"""The one error that users see."""

import re
from collections.abc import Iterable

_CANDIDATES = 10


class SystemModelError(Exception):
    """The job could not be done. The message names the file, the cause and the remedy."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence, with its leading space, that offers the nearest choice; "" if none is near."""
    import difflib

    separator = "/" if "/" in word else r"\.|::"
    for choice in difflib.get_close_matches(word, sorted(choices), n=_CANDIDATES):
        # A shared start, as of `shop.nope` and `shop.web`, does not make two names alike.
        ours, theirs = re.split(separator, word), re.split(separator, choice)
        has_moved = ours[-1] == theirs[-1]
        while ours and theirs and ours[0] == theirs[0]:
            del ours[0], theirs[0]
        if has_moved or not ours or difflib.get_close_matches(".".join(ours), [".".join(theirs)]):
            return f" Did you mean `{choice}`?"
    return ""


def install_hint(extra: str) -> str:
    """How to get an optional part."""
    return f'install the `{extra}` extra: pip install ".[{extra}]" in a clone of system-model'
