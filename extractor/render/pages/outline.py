"""Read cards back from pages, so that `check` can say which classes drifted."""

import html
import re
from collections.abc import Mapping

from extractor.model.pages import Outline
from extractor.render.markdown import span

_CARD_START = re.compile(r'^### <a id="class-.*$', re.MULTILINE)
_IDENTITY = re.compile(r"^- (\w+) `([^`]+)` in \[", re.MULTILINE)
_FACT = re.compile(r"- ([A-Z][a-z ]+):(.*)")
_CODE = re.compile(r"(`+) ?(.+?) ?\1")
_HTML_CODE = re.compile(r"<code>(.*?)</code>")
_BACKSLASH = re.compile(r"\\(.)")
_LINK_TARGET = re.compile(r"\]\([^)]*\)")
_MEMBER_NAME = re.compile(r"[^\s(:]*")
_MEMBERS = {
    "Fields": "field",
    "Members": "field",
    "Class attributes": "attribute",
    "Attributes": "attribute",
    "Methods": "method",
}
_MIRRORS = ("Ancestors", "Subclasses", "Mixed into", "Used by", "Used in")


def outlines(pages: Mapping[str, str]) -> dict[str, Outline]:
    """By class name. A card that a user's template laid out differently is not found."""
    found = {}
    for page, text in pages.items():
        for card in _CARD_START.split(text)[1:]:
            if identity := _IDENTITY.search(card):
                found[identity[2]] = _outline(page, identity[1].lower(), card)
    return found


def _as_span(found: re.Match[str]) -> str:
    return span(html.unescape(_BACKSLASH.sub(r"\1", found[1])))


def _outline(page: str, kind: str, card: str) -> Outline:
    texts: dict[str, str] = {}
    members: dict[tuple[str, str], str] = {}
    rest: list[str] = []
    label = ""
    for line in filter(None, _LINK_TARGET.sub("]", card).split("\n")):
        if fact := _FACT.match(line):
            label = fact[1]
            texts[label] = fact[2]
        elif not line.startswith(" "):
            if texts and not line.startswith("<"):
                continue  # Someone wrote it below the card.
            label = ""
        if label in _MEMBERS and (member := _CODE.search(_HTML_CODE.sub(_as_span, line))):
            name = _MEMBER_NAME.findall(member[2])[0]
            members[_MEMBERS[label], name] = member[2]
        if label not in _MIRRORS:
            rest.append(line)
    bases = tuple(found[2] for found in _CODE.finditer(texts.get("Bases", "")))
    flags = tuple(re.findall(r"\w+", texts.get("Flags", "")))
    return Outline(page, kind, bases, flags, members, tuple(rest))
