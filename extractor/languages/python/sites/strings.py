"""Strings that may name something of the workspace: `"shop.pay:Card"`, or `"Dear %(name)s"`."""

import re
from collections.abc import Iterator, Sequence

from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.symbols import Symbols
from extractor.languages.python.semantics.types import Symbol
from extractor.languages.python.semantics.values import Unknown, Value

MAX_LENGTH = 200

_NAME = r"[A-Za-z_]\w*"
_DOTTED = re.compile(rf"{_NAME}(?:\.{_NAME})*[.:]{_NAME}(?:\.{_NAME})*")
_NAME_TEMPLATE = re.compile(r"(\w+_)(?:%s|\{\w*\})\w*")
# The fields of `%`, of `format` and `string.Template`, and the tags of Jinja and Django.
_FIELD = re.compile(r"%\(([\w.]+)\)|\$(\w+)|\{[{%]([^{}]*)[%}]\}|\{([\w.\[\]]+)[!:}]")
_WORD = re.compile(_NAME)
_SEPARATOR = re.compile("[.:]")
_CLASS_NAME = re.compile(r"_?[A-Z]\w*[a-z]\w*")


def mentioned_in(text: str) -> Sequence[str]:
    if len(text) <= MAX_LENGTH and " " not in text:
        if text.isidentifier():
            return (text,)
        if template := _NAME_TEMPLATE.fullmatch(text):
            return (template[1],)
        if _DOTTED.fullmatch(text):
            return _SEPARATOR.split(text)[-1:]
    return [word for field in _FIELD.findall(text) for word in _WORD.findall(" ".join(field))]


def named_by(text: str, module: PyModule, symbols: Symbols) -> Iterator[tuple[Symbol, bool]]:
    """What a dotted name leads through, and whether it can only be meant as a path to code."""
    if len(text) > MAX_LENGTH or not _DOTTED.fullmatch(text):
        return
    first, *rest = _SEPARATOR.split(text)
    owner: Value = module.interpreter.find(first, module)
    if not isinstance(owner, PyModule) or owner.name != first:
        return
    # Loggers, settings and files have dotted names too, and Django's models have two parts.
    is_a_path = len(rest) > 1 and (":" in text or bool(_CLASS_NAME.fullmatch(rest[-1])))
    for left, name in enumerate(rest, 1 - len(rest)):
        symbol = symbols.attribute(owner, name, module)
        if type(owner := symbol.value) is not PyModule or not left:
            yield symbol, is_a_path
        if isinstance(owner, Unknown) or symbol.kind in ("method", "property"):
            return
