"""The nearest name, for a finding about one that does not exist."""

from collections.abc import Iterable

from extractor.checks.wording import Message


def with_nearest(message: Message, word: str, choices: Iterable[str]) -> Message:
    import difflib

    near = difflib.get_close_matches(word, sorted(set(choices) - {word}), n=1)
    if not near:
        return message
    return Message(f"{message.template}. Did you mean {{}}?", (*message.quoted, near[0]))
