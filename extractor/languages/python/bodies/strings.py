"""Strings that spell the name of something in the workspace, such as `"shop.pay:Card"`."""

import re

from extractor.languages.python.bodies.sites import Sites
from extractor.languages.python.bodies.symbols import Symbols
from extractor.languages.python.bodies.types import Type
from extractor.languages.python.resolving.scopes import PyModule

MAX_LENGTH = 200

_NAME = r"[A-Za-z_]\w*"
_DOTTED = re.compile(rf"{_NAME}(?:\.{_NAME})*[.:]{_NAME}(?:\.{_NAME})*")
_NAME_TEMPLATE = re.compile(r"(\w+_)(?:%s|\{\w*\})\w*")
_SEPARATOR = re.compile("[.:]")
_CLASS_NAME = re.compile(r"_?[A-Z]\w*[a-z]\w*")


def record_string(text: str, module: PyModule, symbols: Symbols, sites: Sites) -> None:
    if len(text) > MAX_LENGTH:
        return
    if text.isidentifier():
        sites.mentioned.add(text)
        return
    if " " in text:
        return
    if template := _NAME_TEMPLATE.fullmatch(text):
        sites.mentioned.add(template[1])
        return
    if not _DOTTED.fullmatch(text):
        return
    first, *rest = _SEPARATOR.split(text)
    sites.mentioned.add(rest[-1])
    top = module.interpreter.find(first, module)
    if not isinstance(top, PyModule) or top.name != first:
        return
    owner: Type = top
    for name in rest:
        symbol = symbols.attribute(owner, name, module)
        if symbol.kind == "missing":
            # Loggers, settings and files have dotted names too, and Django's models have two parts.
            is_a_path = len(rest) > 1 and (":" in text or bool(_CLASS_NAME.fullmatch(rest[-1])))
            sites.miss(symbol, "string", certain=is_a_path)
        if symbol.kind in ("class", "function", "constant") and symbol.id:
            sites.use("string", symbol)
        if (owner := symbol.type) is None or symbol.kind == "method":
            return
    if isinstance(owner, PyModule):
        sites.mentioned.add(owner.name)
