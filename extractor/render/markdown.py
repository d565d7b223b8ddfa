"""Users' text stays text in Markdown, both on GitHub and in MkDocs (Python-Markdown).

`escape`, `plain`, `code` and `prose` turn text into one line of Markdown. `cell` fits such a line
into a table: `cell(code("int | None"))`, `cell(escape(reason))`.

The two dialects and the formatters disagree about escapes, but all leave a code span alone. So
`plain` and `prose`, which committed pages use, escape nothing: a word with markup becomes code.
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
_WORD_WITH_MARKUP = re.compile(r"[\\`*{}\[\]<~$]|&#?\w+;|(?<![^\W_])_|_(?![^\W_])")
_FIRST_WORD_OF_A_BLOCK = re.compile(r"[-+=#>]|\d+[.)]$")
# MkDocs reads HTML even in a code span, and loses the anchors after what these begin.
_INSIDE_OPEN_TAG = re.compile(
    r"(?<=<)(?=[A-Za-z!?/])"
    r"(?!/?(?!script|style|textarea|title|xmp|iframe|no[esf]|plaintext)[\w:-]+>)",
    re.IGNORECASE,
)
SPAN_JOINT = "<wbr>"
"""Shows nothing. Without it, code spans that touch would read as one."""
_BACKTICKS = re.compile("`+")
_SPAN_OR_PIPE = re.compile(r"\\.|(`+)(.+?)(?<!`)\1(?!`)|\|")
# Code as docstrings mark it: `x`, ``x`` or :role:`x`.
_DOC_CODE = re.compile(r"((?::[\w-]+){1,2}:)?(``?)([^`]+)\2(?!`)_{0,2}")
_DEFAULT_ROLE = re.compile(r"`~\w*(?:\.\w+)+`")  # Sphinx takes it for a reference too.
_NUMBERED_ROLES = {":pep:": "PEP", ":rfc:": "RFC"}
# Of plain words only, so that it cannot hold other markup.
_EMPHASIS = r"(?<!\S)(?P<stars>\*\*?)[A-Za-z0-9](?:[A-Za-z0-9 -]*[A-Za-z0-9])?(?P=stars)"
_CODE_OR_EMPHASIS = re.compile(rf"{_DOC_CODE.pattern}|(?P<emphasis>{_EMPHASIS})(?![^\s.,;:)])")
_CODE_BLOCK = re.compile(r"^\.\. (?:code-block|sourcecode|code)::.*\n*", re.MULTILINE)
_UNDERLINE = re.compile(r"^([-=~^*#])\1{2,}$", re.MULTILINE)
_BULLET = re.compile(r"^[-*+] +", re.MULTILINE)
_LAID_OUT = re.compile(r"^(?:\s|>>>|```|\.\. |[|+]|\d+\. |:\w[^:`\n]*:(?!`))", re.MULTILINE)


def escape(text: str) -> str:
    """Plain text, on one line."""
    text = _flat(text)
    if _SPECIAL.search(text):  # Far quicker than finding that there is no markup.
        text = _MARKUP.sub(_escaped, text)
    if start := _BLOCK_START.match(text):
        mark = start[0][-1]
        return start[0][:-1] + _ENTITIES.get(mark, f"\\{mark}") + text[start.end() :]
    return text


def plain(text: str) -> str:
    """Plain text, on one line, in a form that formatters keep."""
    return _words(" ".join(_flat(text).split()), starts_line=True)


def code(text: str) -> str:
    """Code, on one line."""
    if "<" not in text:
        return span(text)
    return SPAN_JOINT.join(map(span, _INSIDE_OPEN_TAG.split(text)))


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
    text = " ".join(_flat(text).split())
    parts, done = [], 0
    for found in _CODE_OR_EMPHASIS.finditer(text):
        marked = found["emphasis"] or code(_named(found)) or code(found[0])
        parts += [_words(text[done : found.start()], starts_line=not done), marked]
        done = found.end()
    line = ""
    for part in (*parts, _words(text[done:], starts_line=not done)):
        line += SPAN_JOINT * (line[-1:] == part[:1] == "`") + part
    return line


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
            items = [f"- {prose(item)}" for item in _BULLET.split(block) if item.strip()]
            earlier = [blocks.pop()] if blocks and blocks[-1].startswith("- ") else []
            blocks.append("\n".join([*earlier, *items]))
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
    role, text = doc_code[1], doc_code[3]
    is_reference = role or _DEFAULT_ROLE.fullmatch(doc_code[0])
    shown = text.partition(" <")[0].lstrip("~.!") if is_reference else text
    return f"{_NUMBERED_ROLES[role]} {shown}" if role in _NUMBERED_ROLES else shown


def _words(text: str, *, starts_line: bool) -> str:
    words = text.split(" ")
    if _WORD_WITH_MARKUP.search(text):
        words = [_as_code(word) if _WORD_WITH_MARKUP.search(word) else word for word in words]
    if starts_line and _FIRST_WORD_OF_A_BLOCK.match(words[0]):
        words[0] = code(words[0])
    return " ".join(words)


def _as_code(word: str) -> str:
    bare = word.rstrip(".,:")
    return code(bare) + word[len(bare) :]


def _more_backticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(text))])
