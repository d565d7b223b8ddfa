"""The summary of a comment."""

import re

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)\s+(?=[A-Z])")


def summary(doc: str) -> str:
    """The first sentence of the first paragraph that is more than an RDoc heading."""
    for paragraph in doc.split("\n\n"):
        lines = [line for line in paragraph.split("\n") if not line.startswith(("=", "#"))]
        if words := " ".join(lines).split():
            return _SENTENCE_END.split(" ".join(words), maxsplit=1)[0]
    return ""
