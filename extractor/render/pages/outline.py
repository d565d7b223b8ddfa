"""Read the design back from pages, so that `check` can say what drifted."""

import re
from collections.abc import Iterator, Mapping

from extractor.model.pages import Outline, OutlinedMember, Subject
from extractor.render.markdown import SPAN_JOINT
from extractor.render.pages.site import HANDLERS

_SPAN = r"(?P<ticks>`+) ?(?P<code>.+?) ?(?P=ticks)(?!`)"
_CODE = re.compile(_SPAN)
_LINK = re.compile(r"\[((?:`[^`]*`|[^\]`])*)\]\([^)\s]*\)")
_HEADING = re.compile(r"^(?=#{1,3} )", re.MULTILINE)
_CONTINUED = re.compile(r"\n(?=[^-\n<]) *")
_IDENTITY = re.compile(r"^- Defined in .* as (\w+) `([^`]+)`$", re.MULTILINE)
_FACT = re.compile(r"(?:- )?([A-Z][a-z ]+):(.*)")
_MEMBER = re.compile(rf"- (?P<noun>[A-Z][a-z ]+) {_SPAN}(?P<remarks>.*)")
_INTERNAL = re.compile(r"- `([^`]+)`(?: extends (.*?))?(?: — (.*))?")
_NAME = re.compile(r"[^\s(\[:]*")
_NOUNS = {"member": "field", "property": "method"}
_MIRRORS = ("ancestors", "subclasses", "mixed into", "used by", "used in")
"""They only follow from other classes."""


def outlines(pages: Mapping[str, str]) -> list[Outline]:
    """What a user's template laid out differently is not found."""
    return [found for page, text in pages.items() for found in _outlines(page, text)]


def _outlines(page: str, text: str) -> Iterator[Outline]:
    title = ""
    for section in _HEADING.split(text.replace(f"`{SPAN_JOINT}`", "")):
        heading, _, body = section.partition("\n")
        lines = _CONTINUED.sub(_joined, body).split("\n")
        if heading.startswith("# "):
            title = heading[2:]
            yield _outline(
                page, title, "title", "", [x for x in lines if not x.startswith("Part of ")]
            )
        elif heading.startswith("## What the root"):
            yield _outline(page, title, "dependencies", "", lines)
        elif heading == "## Entry points":
            entries = [_CODE.findall(line) for line in lines if line.startswith("- ")]
            members = {
                ("entry point", f"{group} {name}"): OutlinedMember(f"{group}: {name} = {to}", "")
                for (_, group), (_, name), (_, to) in (each for each in entries if len(each) == 3)
            }
            yield Outline(page, title, "entry points", members=members)
        elif page == HANDLERS and heading.startswith("## ") and heading != "## Gaps":
            rows = (_unlinked(line[2:]).partition(" — ") for line in lines if line.startswith("- "))
            members = {
                ("handler", key + rest): OutlinedMember(_CODE.sub(r"\g<code>", f"{key} {rest}"), "")
                for key, _, rest in rows
            }
            yield Outline(page, heading[3:], "handlers", members=members)
        elif heading.startswith("### Table `"):
            yield _outline(
                page, f"table {heading[10:].strip('`')}", "table", "", [*map(_unlinked, lines)]
            )
        elif heading == "## Classes of private modules":
            for found in filter(None, (_INTERNAL.fullmatch(_unlinked(line)) for line in lines)):
                facts = {"bases": _items(found[2] or ""), "summary": _summary(found[3] or "")}
                yield Outline(page, found[1], "class", "class", facts)
        elif heading.startswith('### <a id="class-') and (identity := _IDENTITY.search(body)):
            rest = [line for line in lines if not _IDENTITY.match(line)]
            yield _outline(page, identity[2], "class", identity[1], rest)
        elif heading.startswith("### [`"):
            yield _outline(page, _unlinked(heading[4:]).strip("`"), "module", "", lines)


def _joined(found: re.Match[str]) -> str:
    """Items with a line each become one line. A paragraph starts after an empty line."""
    return "\n" if found.string[found.start() - 1 : found.start()] in ("", "\n") else "\t"


def _outline(page: str, name: str, subject: Subject, kind: str, lines: list[str]) -> Outline:
    facts: dict[str, tuple[str, ...]] = {}
    members = {}
    for line in lines:
        if member := _MEMBER.fullmatch(line):
            *sorts, noun = member["noun"].lower().split()
            sorts = [] if noun == "attribute" else [*sorts, *["property"] * (noun == "property")]
            key = _NOUNS.get(noun, noun), _NAME.findall(member["code"])[0]
            written = " ".join([*sorts, member["code"]])
            members[key] = OutlinedMember(written, member["remarks"])
        elif (fact := _FACT.fullmatch(line)) and (line[0] == "-" or fact[2][:1] == "\t"):
            if fact[1].lower() not in _MIRRORS:
                facts[fact[1].lower()] = _items(_unlinked(fact[2]))
        elif line and not (facts or members) and not line.startswith(("<!--", "See also [")):
            facts["summary"] = _summary(line)
    return Outline(page, name, subject, kind, facts, members)


def _unlinked(text: str) -> str:
    return _LINK.sub(r"\1", text)


def _summary(text: str) -> tuple[str, ...]:
    return (text,) if text else ()


def _items(text: str) -> tuple[str, ...]:
    items = text.split("\t") if "\t" in text else re.split(r", (?=[^`]*(?:`[^`]*`[^`]*)*$)", text)
    return tuple(_CODE.sub(r"\g<code>", item.strip()) for item in items if item.strip())
