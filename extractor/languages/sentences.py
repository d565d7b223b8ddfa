"""Where the first sentence of a docstring or a comment ends."""

import re

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)\s(?![a-z])")


def first_sentence(text: str) -> str:
    """On one line."""
    return _SENTENCE_END.split(" ".join(text.split()), maxsplit=1)[0]
