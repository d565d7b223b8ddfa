"""The one error that users see."""

from collections.abc import Iterable


class SystemModelError(Exception):
    """The job could not be done. The message names the file, the cause and the remedy."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence, with its leading space, that offers the nearest choice; "" if none is near."""
    import difflib

    nearest = difflib.get_close_matches(word, sorted(choices), n=1)
    return f" Did you mean `{nearest[0]}`?" if nearest else ""


def install_hint(extra: str) -> str:
    """How to get an optional part."""
    return f'install the `{extra}` extra: pip install ".[{extra}]" in a clone of system-model'
