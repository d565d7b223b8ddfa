"""Mermaid flowcharts in which users' names stay text."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple
from zlib import crc32

from extractor.render.terminal import one_line

MAX_LABEL = 80
Direction = Literal["RL", "LR", "TB", "BT"]

_PLAIN = re.compile(r"(?!.*direction\s)[^\W_]+(?:(?:[-._ /]|::)[^\W_]+)*")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]")
_NOT_IN_ID = re.compile(r"[^A-Za-z0-9]+")
_STYLES = {"outside": "fill:none,stroke-dasharray:4 3", "focus": "stroke-width:3px"}
_FEW_NODES = 8
# By default 25 classes are two screens tall.
_COMPACT = "---\nconfig:\n  flowchart: {nodeSpacing: 12, padding: 6}\n---\n"


class Node(NamedTuple):
    label: str
    style: Literal["outside", "focus"] | None = None
    more_labels: tuple[str, ...] = ()
    """For a node that stands for several things."""


def label(text: str) -> str:
    """Text for a place between double quotes, where Mermaid reads HTML and Markdown."""
    text = one_line(text if len(text) <= MAX_LABEL else f"…{text[1 - MAX_LABEL :]}")
    if _PLAIN.fullmatch(text):
        return text
    return _NOT_ALPHANUMERIC.sub(lambda found: f"#{ord(found[0])};", text or " ")


def flowchart(
    nodes: Mapping[str, Node],
    edges: Iterable[tuple[str, str]],
    direction: Direction = "RL",
    *,
    always_compact: bool = False,
) -> str:
    """A diagram without its fence. Edges join keys of `nodes`; for inheritance, child to parent.

    Mermaid refuses over 500 edges or 50,000 characters: the caller keeps it small.
    """
    ids = _ids(nodes)
    lines = [f"flowchart {direction}"]
    for key, node in nodes.items():
        style = f":::{node.style}" if node.style else ""
        text = ", ".join(map(label, (node.label, *node.more_labels)))
        lines.append(f'  {ids[key]}["{text}"]{style}')
    lines += [f"  {ids[source]} --> {ids[target]}" for source, target in edges]
    used = {node.style for node in nodes.values()}
    lines += [f"  classDef {name} {style}" for name, style in _STYLES.items() if name in used]
    return _COMPACT * (always_compact or len(nodes) > _FEW_NODES) + "\n".join(lines)


def _ids(nodes: Mapping[str, Node]) -> dict[str, str]:
    """Ids come from labels, not from a counter, so that a new node changes no other line."""
    # The prefix keeps them apart from keywords such as `end`.
    ids = {key: f"n_{_NOT_IN_ID.sub('_', node.label)[-40:]}" for key, node in nodes.items()}
    uses = Counter(ids.values())
    return {
        key: name if uses[name] == 1 else f"{name}_{crc32(ascii(key).encode()):08x}"
        for key, name in ids.items()
    }
