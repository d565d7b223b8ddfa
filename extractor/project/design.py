"""What people write: the README, and notes and templates in `design/`.

Paths are workspace-relative.
"""

import html
import os
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from extractor.languages.secrets import without_passwords
from extractor.model.errors import SystemModelError
from extractor.model.pages import marked
from extractor.project.git.checkout import not_ignored
from extractor.project.projects import names_in
from extractor.project.validation import read_text

_READMES = ("readme.md", "readme.markdown", "readme.rst", "readme.txt", "readme")
_NO_PROSE = re.compile(
    r"<!--.*?-->|^```.*?^```|^#[^\n]*|^[^\n]+\n[-=~]{3,}$", re.DOTALL | re.MULTILINE
)
_LINK = re.compile(r"(?<!!)\[([^\[\]\n]+)\]\([^()\s]*\)|`([^`<]+) <[^`>]+>`__?")
_FIRST_SENTENCE = re.compile(r"[*`]*[^\W\d_].*?([.!?](?= [A-Z])|$)")
_FEWEST_WORDS = 4
_HEADING = re.compile(
    r"\A---\n.*?\n---$|<!--.*?-->|^(```|~~~)[^\n`~]*\n.*?^\1"  # What holds no heading.
    r"|^#{1,6}[ \t]+(?P<hash>[^\n]*)|<h[1-6][^>]*>(?P<tag>.*?)</h[1-6]>"
    r"|^(?P<line>[^\n]+)\n(?:={3,}|-{3,}|~{4,}|\*{3,}|#{3,})[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
_IMAGE = re.compile(r"\[?!\[[^]]*\](\([^)]*\)|\[[^]]*\])(\](\([^)]*\)|\[[^]]*\]))?|\|[\w-]+\|")
_MARKUP = re.compile(r"<[^>]*>|[*`]|\s#+\s*$")
_QUESTION = re.compile(r"\AWhat is (.+)\?\Z")
_SECTION = re.compile(
    r"about|contributing|features|getting started|install(ation)?|introduction|licen[cs]e"
    r"|overview|quick ?start|readme|requirements|setup|(table of )?contents|usage",
    re.IGNORECASE,
)


def read_readme_summary(root: Path) -> str:
    """The first sentence of the README that is a statement, and no badge, title or notice."""
    for readme in _readmes(root):
        for block in re.split(r"\n\s*\n", _NO_PROSE.sub("", readme)):
            text = _without_links(" ".join(block.split()))
            found = None if block.lstrip("\n")[:1].isspace() else _FIRST_SENTENCE.match(text)
            if found and found[0][-1] not in "?:" and len(found[0].split()) >= _FEWEST_WORDS:
                return without_passwords(found[0], [])
    return ""


def read_readme_title(root: Path) -> str:
    """Its first heading, unless that only opens a section, as "Installation" does."""
    for readme in _readmes(root):
        for found in _HEADING.finditer(readme):
            written = _without_links(
                _IMAGE.sub("", found["hash"] or found["tag"] or found["line"] or "")
            )
            if title := " ".join(html.unescape(_MARKUP.sub("", written)).split()):
                return "" if _SECTION.fullmatch(title) else _QUESTION.sub(r"\1", title)
    return ""


def _readmes(root: Path) -> Iterator[str]:
    names = {name.lower(): name for name in sorted(names_in(root), reverse=True)}
    for path in (root / names[name] for name in _READMES if name in names):
        if path.is_file() and path.resolve().is_relative_to(root):
            with suppress(SystemModelError):  # No design depends on it.
                yield read_text(path)[:20_000]


def _without_links(text: str) -> str:
    return _LINK.sub(lambda link: link[1] or link[2], text)


def read_notes(root: Path, unit_path: str) -> dict[str, str]:
    """The hand-written `design/*.md`, by path."""
    found = _read(root, f"{unit_path}/design", lambda name: name.lower().endswith(".md"))
    return {path: text for path, text in found.items() if not marked(text)}


def read_templates(root: Path, unit_path: str) -> dict[str, str]:
    """Those in one unit's folder, by path."""

    def is_template(name: str) -> bool:
        return not name.endswith("~") and not name.upper().startswith("README")

    return _read(root, f"{unit_path}/design/templates", is_template)


def _read(root: Path, folder: str, wanted: Callable[[str], bool]) -> dict[str, str]:
    folder = posixpath.normpath(folder)
    try:
        names = sorted(os.listdir(f"{root}/{folder}"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise SystemModelError(f"{folder}: {error.strerror}. Make it readable.") from error
    texts = {}
    paths = [f"{folder}/{name}" for name in names if name[0] != "." and wanted(name)]
    for path in not_ignored(root, paths):
        if not Path(os.path.realpath(root / path)).is_relative_to(root):
            raise SystemModelError(
                f"{path}: a link leads out of the workspace, and is not followed."
                " Put the file itself there."
            )
        if not (root / path).is_dir():
            texts[path] = read_text(root / path)
    return texts
