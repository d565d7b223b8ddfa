"""The summary of a comment."""

from extractor.languages.sentences import first_sentence


def summary(doc: str) -> str:
    """The first sentence of the first paragraph that is more than an RDoc heading."""
    for paragraph in doc.split("\n\n"):
        lines = [line for line in paragraph.split("\n") if not line.startswith(("=", "#"))]
        if sentence := first_sentence(" ".join(lines)):
            return sentence
    return ""
