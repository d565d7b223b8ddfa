"""The code spans and the HTML of a Markdown text, as GitHub reads it."""

from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, backtick, html_inline
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

Placed = list[tuple[int, str]]
InlineRule = Callable[[StateInline, bool], bool]


def comments_and_spans(text: str) -> tuple[Placed, Placed]:
    """Each with the line that it starts on."""
    parser = MarkdownIt("commonmark").enable("table").use(front_matter_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.inline.ruler.at("backticks", _counting_lines(backtick))
    parser.inline.ruler.at("html_inline", _counting_lines(html_inline))
    found: dict[str, Placed] = {"html_inline": [], "code_inline": []}
    for block in parser.parse(text):
        first = block.map[0] + 1 if block.map else 1
        if block.type == "html_block":
            found["html_inline"].append((first, block.content))
        for child in block.children or ():
            if child.type in found:
                found[child.type].append((first + child.meta["line"], child.content))
    return found["html_inline"], found["code_inline"]


def _counting_lines(rule: InlineRule) -> InlineRule:
    """The parser gives the lines of blocks only. This notes the line within the block."""

    def counting(state: StateInline, silent: bool) -> bool:
        start, before = state.pos, len(state.tokens)
        matched = rule(state, silent)
        for token in state.tokens[before:]:
            token.meta["line"] = state.src.count("\n", 0, start)
        return matched

    return counting
