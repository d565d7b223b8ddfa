"""What a card shows of a docstring."""

import inspect
import re

from extractor.languages.sentences import first_sentence

_RULE = re.compile(r"([-=~^*#+])\1{2,}")
_FIELD_OR_ITEM = re.compile(r":[\w ]+:(\s|$)|\.\. |>>> |[-*] |(Args|Arguments|Returns|Raises):$")


def cleaned(docstring: str) -> str:
    return "\n".join(line.rstrip() for line in inspect.cleandoc(docstring).split("\n")).strip()


def summary(docstring: str) -> str:
    """The first sentence, on one line. An underlined title is passed over if text follows it."""
    paragraph: list[str] = []
    title = ""
    for line in map(str.strip, docstring.split("\n")):
        if _RULE.fullmatch(line):
            title, paragraph = title or " ".join(paragraph), []
        elif line and not _FIELD_OR_ITEM.match(line):
            paragraph.append(line)
        elif line or paragraph:
            break
    return first_sentence(" ".join(paragraph) or title)
