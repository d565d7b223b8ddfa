"""Users' text stays text in Markdown, both on GitHub and in MkDocs (Python-Markdown).

`escape`, `code` and `prose` turn plain text into one line of Markdown. `cell` fits such a line
into a table: `cell(code("int | None"))`, `cell(escape(reason))`.
"""

import html
import re
from textwrap import dedent

from extractor.render.terminal import printable

# Python-Markdown knows no backslash escape for these.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "~": "&#126;", "$": "&#36;", "=": "&#61;"}
_MARKUP = re.compile(r"[\\`*{}\[\]|#&<>~$]|(?<![^\W_])_|_(?![^\W_])")
_SPECIAL = re.compile(r"[\\`*{}\[\]|#&<>~$_]")
_BLOCK_START = re.compile(r"[-+=]|\d+[.)](?= |$)")
_TAG_START = re.compile(r"<(?!locals>)[A-Za-z!?/]")
_BACKTICKS = re.compile("`+")
_SPAN_OR_PIPE = re.compile(r"\\.|(`+)(.+?)(?<!`)\1(?!`)|\|")
# Code as docstrings mark it: `x`, ``x`` or :role:`x`.
_DOC_CODE = re.compile(r"((?::[\w-]+){1,2}:)?(``?)([^`]+)\2(?!`)_{0,2}")
_NUMBERED_ROLES = {":pep:": "PEP", ":rfc:": "RFC"}
# Of plain words only, so that it cannot hold other markup.
_EMPHASIS = re.compile(r"(?<!\S)(\*\*?)[A-Za-z0-9](?:[A-Za-z0-9 -]*[A-Za-z0-9])?\1(?![^\s.,;:)])")
_CODE_BLOCK = re.compile(r"^\.\. (?:code-block|sourcecode|code)::.*\n*", re.MULTILINE)
_UNDERLINE = re.compile(r"^([-=~^*#])\1{2,}$", re.MULTILINE)
_BULLET = re.compile(r"^[-*+] +", re.MULTILINE)
_LAID_OUT = re.compile(r"^(?:\s|>>>|```|\.\. |[|+]|\d+\. )", re.MULTILINE)


def escape(text: str) -> str:
    """Plain text, on one line."""
    text = _flat(text)
    if _SPECIAL.search(text):  # Far quicker than finding that there is no markup.
        text = _MARKUP.sub(_escaped, text)
    if start := _BLOCK_START.match(text):
        mark = start[0][-1]
        return start[0][:-1] + _ENTITIES.get(mark, f"\\{mark}") + text[start.end() :]
    return text


def code(text: str) -> str:
    """Code, on one line. MkDocs reads HTML even in a span: it loses anchors there, or crashes."""
    if "<" in text and _TAG_START.search(text):
        return f"<code>{_between_spans(_flat(text))}</code>"
    return span(text)


def span(text: str) -> str:
    """A code span, on one line."""
    text = _flat(text)
    if "`" not in text:
        return f"`{text}`" if text else ""
    ticks = _more_backticks(text, 1)
    return f"{ticks} {text} {ticks}"


def cell(markdown: str) -> str:
    """A line of Markdown as a table cell. The two dialects differ on a pipe in a code span."""

    def without_pipe(found: re.Match[str]) -> str:
        if found[0] == "|":
            return "\\|"
        return f"<code>{escape(found[2])}</code>" if "|" in (found[2] or "") else found[0]

    return _SPAN_OR_PIPE.sub(without_pipe, markdown) if "|" in markdown else markdown


def html_code(text: str) -> str:
    """Code inside a block of HTML, where Markdown is not read."""
    return f"<code>{html.escape(_flat(text), quote=False)}</code>"


def fence(text: str, language: str = "text") -> str:
    ticks = _more_backticks(text, 3)
    return f"{ticks}{language}\n{printable(text)}\n{ticks}"


def prose(text: str) -> str:
    """A sentence from a docstring: its code and emphasis are kept, and the rest is text."""
    if "`" not in text and "*" not in text:
        return escape(text)
    text = _flat(text)
    parts, done = [], 0
    for found in _DOC_CODE.finditer(text):
        before = text[done : found.start()]
        if done and not before:
            before = " "  # Spans that touch would read as one.
        parts += [_stressed(before), code(_named(found)) or escape(found[0])]
        done = found.end()
    return "".join([*parts, _stressed(text[done:])])


def without_roles(text: str) -> str:
    """A sentence from a docstring as plain text, with its code between single backticks."""
    return _DOC_CODE.sub(lambda found: f"`{_named(found)}`", text) if "`" in text else text


def paragraphs(docstring: str) -> str:
    """A whole docstring. What is laid out by hand keeps its layout, in a fence."""
    blocks: list[str] = []
    laid_out: list[str] = []
    for block in [*re.split(r"\n\s*\n", docstring.strip("\n")), ""]:
        is_list = _BULLET.match(block)
        if not is_list and _LAID_OUT.search(block):
            laid_out.append(block)
            continue
        if laid_out:
            example = dedent(_CODE_BLOCK.sub("", "\n\n".join(laid_out)))
            blocks.append(fence(example) if example else "")
            laid_out = []
        if is_list:
            blocks.append("\n".join(f"- {prose(item)}" for item in _BULLET.split(block)[1:]))
            continue
        *titles, body = _UNDERLINE.split(block)[::2]
        blocks += [f"**{prose(title)}**" for title in titles if title.strip()]
        blocks.append(prose(re.sub(r"(?<!:)::$", ":", body)))
    return "\n\n".join(filter(None, blocks))


def _flat(text: str) -> str:
    return text.strip() if text.isprintable() else printable(" ".join(text.split()))


def _escaped(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0]) or f"\\{found[0]}"


def _named(doc_code: re.Match[str]) -> str:
    role, _, text = doc_code.groups()
    shown = text.partition(" <")[0].lstrip("~.!") if role else text
    return f"{_NUMBERED_ROLES[role]} {shown}" if role in _NUMBERED_ROLES else shown


def _stressed(text: str) -> str:
    parts, done = [], 0
    for found in _EMPHASIS.finditer(text):
        parts += [_between_spans(text[done : found.start()]), found[0]]
        done = found.end()
    return "".join([*parts, _between_spans(text[done:])])


def _between_spans(text: str) -> str:
    """`escape`, keeping a space at either end."""
    if not text.strip():
        return text
    # Python-Markdown miscounts backslashes next to a backtick.
    escaped = escape(text).replace("\\\\", "&#92;").replace("\\`", "&#96;")
    return " " * text.startswith(" ") + escaped + " " * text.endswith(" ")


def _more_backticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(text))])
