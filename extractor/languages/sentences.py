"""Where the first sentence of a docstring or a comment ends."""

import re

_SENTENCE_END = re.compile(r"[.!?](?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?= (?![a-z]))")


def first_sentence(text: str) -> str:
    """On one line."""
    line = " ".join(text.split())
    end = _SENTENCE_END.search(line)
    return line[: end.end()] if end else line
