"""Put the explorer's parts together in one file."""

import hashlib
import html
import json
from base64 import b64encode
from string import Template

from extractor.graph.graph import Graph
from extractor.model.tree import Model
from extractor.render.explorer.data import explorer_data
from extractor.render.template_folder import TEMPLATES
from extractor.render.terminal import one_line

SIGNATURE = "<!DOCTYPE html><!-- system-model explorer -->"
_SCRIPTS = ("model.js", "dom.js", "picture.js", "card.js", "list.js", "main.js")


def explorer_page(title: str, selected: Model, graph: Graph) -> str:
    style, script = _asset("style.css"), "\n".join(map(_asset, _SCRIPTS))
    data = json.dumps(explorer_data(selected, graph), separators=(",", ":"))
    return SIGNATURE + Template(_asset("page.html")).substitute(
        title=html.escape(one_line(title)),
        # The browser itself then refuses any request, and any script but ours.
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        style=style,
        script=script,
        data=data.replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (TEMPLATES / "explorer" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
