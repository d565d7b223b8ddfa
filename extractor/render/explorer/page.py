"""Put the explorer's parts together in one file."""

import gzip
import hashlib
import html
import re
from base64 import b64encode
from string import Template

import msgspec

from extractor.render.explorer.data import Subject, explorer_data
from extractor.render.template_folder import TEMPLATES
from extractor.render.terminal import one_line

SIGNATURE = "<!DOCTYPE html><!-- system-model explorer -->"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def explorer_page(subject: Subject) -> str:
    style, script = _asset("style.css"), _joined("main.js", set())
    data = gzip.compress(msgspec.json.encode(explorer_data(subject)), compresslevel=6, mtime=0)
    data = data[:9] + b"\xff" + data[10:]  # Before 3.13, Python names the operating system there.
    return SIGNATURE + Template(_asset("page.html")).substitute(
        title=html.escape(one_line(subject.title)),
        # The browser itself then refuses any request, and any script but ours.
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        style=style,
        script=script,
        data=b64encode(data).decode(),
    )


def _joined(name: str, seen: set[str]) -> str:
    """A module after those that it imports. They share one scope, so their names must differ."""
    if name in seen:
        return ""
    seen.add(name)
    source = _asset(name)
    imported = "".join(_joined(each, seen) for each in _IMPORT.findall(source))
    return imported + _EXPORT.sub("", _IMPORT.sub("", source))


def _asset(name: str) -> str:
    return (TEMPLATES / "explorer" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
